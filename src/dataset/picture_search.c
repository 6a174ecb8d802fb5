#include "dataset/picture_search.h"

#include "dataset/paths.h"
#include "input/files.h"

#include <string.h>

static const char *const endings[] = {".jpg", ".png",  ".jpeg", ".JPG", ".PNG",
                                      ".tif", ".tiff", ".bmp",  ".webp"};

static void add_root(picture_search *search, const char *folder, const char *under)
{
    g_autofree char *root = g_build_filename(folder, under, NULL);
    if (g_file_test(root, G_FILE_TEST_IS_DIR))
        g_ptr_array_add(search->roots, g_steal_pointer(&root));
}

static void find_roots(picture_search *search, const dataset_read_options *options,
                       const char *folder, const char *file)
{
    if (options->without_pictures && options->format == FORMAT_COCO)
        return;
    if (options->pictures_folder) {
        add_root(search, options->pictures_folder, NULL);
        return;
    }
    /* COCO keeps the pictures of annotations/instances_val2017.json in val2017/. */
    g_autofree char *stem = path_stem(path_leaf(file ? file : ""));
    const char *tail = strrchr(stem, '_');
    if (tail && tail[1]) {
        g_autofree char *beside = g_build_filename("..", tail + 1, NULL);
        g_autofree char *below = g_build_filename("..", "images", tail + 1, NULL);
        add_root(search, folder, beside);
        add_root(search, folder, below);
    }
    static const char *const usual[] = {"images", "JPEGImages", ".", "../images", "../JPEGImages"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        add_root(search, folder, usual[i]);
}

picture_search picture_search_begin(const dataset_read_options *options, const char *folder,
                                    const char *file, dataset_notes *notes)
{
    picture_search search = {
        g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        notes};
    find_roots(&search, options, folder, file);
    return search;
}

void picture_search_clear(picture_search *search)
{
    g_clear_pointer(&search->roots, g_ptr_array_unref);
    g_clear_pointer(&search->listings, g_hash_table_unref);
}

static char *picture_at(const char *path)
{
    if (path_is_picture(path))
        return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_strdup(path) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *longer = g_strconcat(path, endings[i], NULL);
        if (g_file_test(longer, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&longer);
    }
    return NULL;
}

/* A folder's pictures by their keys; NULL where several share one, or the folder is unlistable. */
static GHashTable *pictures_in(const picture_search *search, const char *folder)
{
    GHashTable *names = g_hash_table_lookup(search->listings, folder);
    if (names)
        return names;
    names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(search->listings, g_strdup(folder), names);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing && g_file_test(folder, G_FILE_TEST_IS_DIR))
        g_hash_table_insert(names, g_strdup(""), NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!path_is_picture(name))
            continue;
        char *key = file_name_key(name);
        g_hash_table_insert(names, key, g_hash_table_contains(names, key) ? NULL : g_strdup(name));
    }
    return names;
}

/* Windows and macOS take a.jpg for A.JPG, so labels that were made there may say either. */
static const char *spelled_otherwise(GHashTable *names, const char *name)
{
    g_autofree char *key = file_name_key(name);
    const char *found = g_hash_table_lookup(names, key);
    for (size_t i = 0; !found && !path_is_picture(name) && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *longer = g_strconcat(key, endings[i], NULL);
        found = g_hash_table_lookup(names, longer);
    }
    return found;
}

static char *picture_in(const picture_search *search, const char *folder, const char *name,
                        bool exact)
{
    GHashTable *names = pictures_in(search, folder);
    if (g_hash_table_size(names) == 0)
        return NULL;
    name = exact ? name : spelled_otherwise(names, name);
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
    return path ? picture_at(path) : NULL;
}

/* In each root's folder for the split, and then in the root. within may be NULL. */
static char *picture_under_roots(const picture_search *search, dataset_split split,
                                 const char *within, const char *leaf, bool exact)
{
    char *found = NULL;
    for (guint i = 0; !found && i < search->roots->len; i++)
        for (int in_split = split != SPLIT_NONE; !found && in_split >= 0; in_split--) {
            const char *root = g_ptr_array_index(search->roots, i);
            g_autofree char *deeper =
                in_split || within
                    ? g_build_filename(root, in_split ? split_name(split) : "", within, NULL)
                    : NULL;
            found = picture_in(search, deeper ? deeper : root, leaf, exact);
        }
    return found;
}

static char *find_relative(const picture_search *search, const char *relative, dataset_split split)
{
    const char *leaf = path_leaf(relative);
    g_autofree char *within = leaf == relative ? NULL : g_path_get_dirname(relative);
    char *found = picture_under_roots(search, split, within, leaf, true);
    if (found)
        return found;
    found = picture_under_roots(search, split, within, leaf, false);
    if (found)
        notes_remark(search->notes, "pictures found under another letter case or spelling");
    return found;
}

char *picture_search_find(const picture_search *search, const char *name, dataset_split split)
{
    g_autofree char *path = g_strdelimit(g_strdup(name), "\\", '/');
    if (*path != '/' && !(*path && path[1] == ':'))
        return find_relative(search, path, split);
    char *found = *path == '/' ? picture_at(path) : NULL;
    for (const char *tail = path; !found && (tail = strchr(tail, '/'));)
        found = find_relative(search, ++tail, split);
    return found;
}

alight_status picture_search_check(const dataset *set, alight_error *error)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const dataset_image *image = set->images; image < set->images + set->image_count;
         image++) {
        if (!image->path)
            continue;
        g_autofree char *path = g_canonicalize_filename(image->path, "/");
        const char *other = g_hash_table_lookup(by_path, path);
        if (other && !g_str_equal(other, image->name))
            return REFUSE(
                error,
                "\"%.80s\" and \"%.80s\" both lead to the file %.80s; give one picture one "
                "name, or put the other in its folder",
                other, image->name, path_leaf(image->path));
        g_hash_table_insert(by_path, g_steal_pointer(&path), (char *)image->name);
    }
    return ALIGHT_OK;
}
