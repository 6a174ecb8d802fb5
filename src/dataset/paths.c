#include "dataset/paths.h"

#include "input/still.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *path_list_tree(const char *folder, alight_error *error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *root = g_build_filename(folder, ".", NULL);
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    int cause = tree ? 0 : errno;
    g_autofree char *culprit = g_strdup(folder);
    for (FTSENT *entry = NULL; !cause && (entry = fts_read(tree));) {
        const int kind = entry->fts_info;
        if (entry->fts_level > 0 &&
            (entry->fts_name[0] == '.' || g_str_equal(entry->fts_name, "__MACOSX"))) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_F || kind == FTS_SLNONE) {
            g_ptr_array_add(files, g_strdup(entry->fts_path + strlen(root) + 1));
        } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            cause = entry->fts_errno;
            g_free(culprit);
            culprit = g_strdup(entry->fts_path);
        }
    }
    if (tree)
        fts_close(tree);
    if (cause) {
        REFUSE(error, "cannot be read (%s); check its permissions", g_strerror(cause));
        file_blame(culprit, error);
        return NULL;
    }
    g_ptr_array_sort(files, compare_paths);
    return g_steal_pointer(&files);
}

const char *path_leaf(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_ends_in(const char *path, const char *ending)
{
    const size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length &&
           g_ascii_strcasecmp(path + length - ending_length, ending) == 0;
}

bool path_is_picture(const char *path)
{
    return still_has_extension(path) || path_ends_in(path, ".bmp") || path_ends_in(path, ".webp");
}

char *path_stem(const char *path)
{
    const char *dot = strrchr(path_leaf(path), '.');
    return dot ? g_strndup(path, (size_t)(dot - path)) : g_strdup(path);
}

char *path_without_layout(const char *path, dataset_split *split)
{
    static const char *const holders[] = {"images", "labels", "annotations", "jpegimages", NULL};
    bool has_holder = false, has_split = false;
    GString *rest = g_string_new(NULL);
    for (const char *slash = NULL; (slash = strchr(path, '/')); path = slash + 1) {
        g_autofree char *folder = g_ascii_strdown(path, slash - path);
        if (!has_holder &&
            (g_strv_contains(holders, folder) || g_pattern_match_simple("obj_*_data", folder))) {
            has_holder = true;
            has_split = has_split || *folder == 'o'; /* Darknet's folder stands for the split too */
        } else if (!has_split && split_from_name(folder)) {
            has_split = true;
            *split = split_from_name(folder);
        } else {
            g_string_append_len(rest, path, slash - path + 1);
        }
    }
    return g_string_free(g_string_append(rest, path), FALSE);
}
