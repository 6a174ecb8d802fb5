#include "input/module.h"

#include "input/files.h"

#include <gmodule.h>

alight_status module_load(const char *what, const char *relative_path, const char *symbol,
                          void **address, alight_error *error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *name = g_path_get_basename(relative_path);
    const bool is_sibling = g_str_has_suffix(folder, "/lib/alight"); /* it lies among them */
    g_autofree char *path = g_canonicalize_filename(is_sibling ? name : relative_path, folder);
    GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (!module || !g_module_symbol(module, symbol, address))
        return REFUSE(error, "%s did not load (%.250s); install Alight again", what,
                      g_module_error());
    g_module_make_resident(module);
    return ALIGHT_OK;
}
