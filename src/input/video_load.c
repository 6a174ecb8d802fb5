#include "input/files.h"
#include "input/video.h"

#include <gmodule.h>

const video_functions *video_load(alight_error *error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *path = g_canonicalize_filename(ALIGHT_VIDEO_MODULE, folder);
    GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    const video_functions *(*functions)(void) = NULL;
    if (!module || !g_module_symbol(module, "alight_video_functions", (void **)&functions)) {
        REFUSE(error, "the video reader did not load (%.250s); install Alight again",
               g_module_error());
        return NULL;
    }
    g_module_make_resident(module);
    return functions();
}
