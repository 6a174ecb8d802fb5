#include "dataset/yolo_layout.h"

#include "dataset/paths.h"

#include <string.h>

static void free_item(void *data)
{
    yolo_item *item = data;
    g_free(item->key);
    g_free(item->picture);
    g_free(item);
}

/* Takes key. */
static yolo_item *item_for(yolo_layout *layout, char *key)
{
    yolo_item *item = g_hash_table_lookup(layout->by_key, key);
    if (item) {
        g_free(key);
        return item;
    }
    item = g_new0(yolo_item, 1);
    item->key = key;
    g_hash_table_insert(layout->by_key, key, item);
    g_ptr_array_add(layout->items, item);
    return item;
}

/* A label file lies beside its picture, or under labels/ where that is under images/. */
static char *key_of_labels(const yolo_layout *layout, const char *relative)
{
    g_autofree char *stem = path_stem(relative);
    g_autofree char *rooted = g_strconcat("/", stem, NULL);
    char *holder = g_strrstr(rooted, "/labels/");
    if (holder && !g_hash_table_contains(layout->by_key, stem))
        for (int i = 0; i < 6; i++)
            holder[i + 1] = "images"[i];
    return g_strdup(rooted + 1);
}

/* Settings give paths from wherever the trainer ran, so leading folders go until one exists. */
static const char *existing_tail(const yolo_layout *layout, const char *written)
{
    for (const char *tail = written; tail && *tail;) {
        g_autofree char *path = g_build_filename(layout->folder, tail, NULL);
        if (*tail != '/' && !g_str_has_prefix(tail, "./") && !g_str_has_prefix(tail, "../") &&
            g_file_test(path, G_FILE_TEST_EXISTS))
            return tail;
        tail = strchr(tail, '/');
        tail = tail ? tail + 1 : NULL;
    }
    return NULL;
}

static bool is_label_file(const yolo_layout *layout, const char *relative)
{
    g_autofree char *leaf = g_ascii_strdown(path_leaf(relative), -1);
    g_autofree char *stem = path_stem(leaf);
    const bool on_top = !strchr(relative, '/');
    if (!g_str_has_suffix(leaf, ".txt") || g_str_equal(stem, "classes") ||
        g_strcmp0(relative, existing_tail(layout, layout->config.names_file)) == 0)
        return false;
    for (int split = 0; on_top && split < SPLIT_COUNT; split++)
        for (guint i = 0; i < layout->config.places[split]->len; i++)
            if (g_str_equal(path_leaf(layout->config.places[split]->pdata[i]), relative))
                return false;
    return !on_top || !(split_from_name(stem) || g_str_has_prefix(stem, "readme") ||
                        g_str_has_prefix(stem, "licen"));
}

static void assign(dataset_reader *reader, yolo_item *item, dataset_split split)
{
    if (item->split && item->split != split)
        notes_loss(reader->notes, "the second split of pictures that are in two");
    else
        item->split = split;
}

static alight_status apply_list(dataset_reader *reader, yolo_layout *layout, const char *relative,
                                dataset_split split, alight_error *error)
{
    g_autofree char *path = g_build_filename(layout->folder, relative, NULL);
    g_autofree char *text = reader_text(path, DATASET_MAX_LIST_MEGABYTES, error);
    if (!text)
        return ALIGHT_BAD_INPUT;
    char *state = NULL;
    for (char *line = strtok_r(text, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        if (!*g_strdelimit(g_strstrip(line), "\\", '/'))
            continue;
        g_autofree char *stem = path_stem(line);
        yolo_item *item = NULL;
        for (const char *tail = stem; tail && !item; tail = strchr(tail, '/'))
            item = g_hash_table_lookup(layout->by_key, tail += *tail == '/');
        if (!item) {
            notes_loss(reader->notes, "pictures in %s that have neither a file nor labels",
                       relative);
            continue;
        }
        if (!item->picture)
            item->picture = g_strconcat(item->key, line + strlen(stem), NULL);
        assign(reader, item, split);
    }
    return ALIGHT_OK;
}

static void apply_folder(dataset_reader *reader, yolo_layout *layout, const char *written,
                         dataset_split split)
{
    g_autofree char *tidy = g_canonicalize_filename(written, "/");
    g_autofree char *folder = g_build_filename(tidy, "/", NULL);
    bool found = false;
    for (const char *tail = folder; !found && tail[1]; tail = strchr(tail + 1, '/'))
        for (guint i = 0; i < layout->items->len; i++) {
            yolo_item *item = layout->items->pdata[i];
            if (g_str_has_prefix(item->key, tail + 1)) {
                assign(reader, item, split);
                found = true;
            }
        }
    if (!found)
        notes_remark(reader->notes, "nothing was found for the %s split at %s", split_name(split),
                     written);
}

static alight_status find_splits(dataset_reader *reader, yolo_layout *layout, alight_error *error)
{
    const bool has_settings = layout->config.places[SPLIT_TRAIN]->len > 0;
    for (guint i = 0; !has_settings && i < layout->tree->len; i++) {
        g_autofree char *stem = path_stem(layout->tree->pdata[i]);
        if (split_from_name(stem) && path_ends_in(layout->tree->pdata[i], ".txt"))
            g_ptr_array_add(layout->config.places[split_from_name(stem)],
                            g_strdup(layout->tree->pdata[i]));
    }
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        for (guint i = 0; i < layout->config.places[split]->len; i++) {
            const char *written = layout->config.places[split]->pdata[i];
            const char *list =
                path_ends_in(written, ".txt") ? existing_tail(layout, written) : NULL;
            if (!list)
                apply_folder(reader, layout, written, split);
            else if (apply_list(reader, layout, list, split, error))
                return ALIGHT_BAD_INPUT;
        }
    return ALIGHT_OK;
}

/* The only file with one of these endings, or NULL. Shallow ones win. option would settle a tie. */
static alight_status only_file(const GPtrArray *tree, const char *folder,
                               const char *const *endings, bool on_top, const char *option,
                               char **found, alight_error *error)
{
    const char *first = NULL;
    for (; *endings && !first; endings++)
        for (guint i = 0; i < tree->len; i++) {
            const char *relative = tree->pdata[i];
            if (!path_ends_in(relative, *endings) || (on_top && strchr(relative, '/')))
                continue;
            g_autofree char *path = g_build_filename(folder, relative, NULL);
            g_autofree char *text = first ? file_text(path, 1, NULL) : NULL;
            g_autofree char *first_text = first ? file_text(*found, 1, NULL) : NULL;
            if (g_strcmp0(text, first_text) != 0) {
                REFUSE(error, "%.80s and %.80s differ; name the one to read%s%s", first, relative,
                       option ? " with " : "", option ? option : "");
                return file_blame(folder, error);
            }
            if (!first)
                *found = g_steal_pointer(&path);
            first = first ? first : relative;
        }
    return ALIGHT_OK;
}

static alight_status find_classes(dataset_reader *reader, const yolo_layout *layout,
                                  alight_error *error)
{
    const GPtrArray *names = layout->config.names;
    if (names->len > 0 && !reader->options->classes_path) {
        for (guint i = 0; i < names->len; i++)
            dataset_add_class(reader->set, &(dataset_class){.name = names->pdata[i]});
        return ALIGHT_OK;
    }
    const char *named = existing_tail(layout, layout->config.names_file);
    g_autofree char *path = named ? g_build_filename(layout->folder, named, NULL) : NULL;
    if (!path && !reader->options->classes_path &&
        only_file(layout->tree, layout->folder,
                  (const char *[]){".names", "classes.txt", ".labels", NULL}, false,
                  reader->terms->classes, &path, error))
        return ALIGHT_BAD_INPUT;
    return reader_add_class_list(reader, path, error);
}

static alight_status find_folder(dataset_reader *reader, yolo_layout *layout, alight_error *error)
{
    const bool is_settings = reader->file && !path_ends_in(reader->file, ".txt");
    g_autofree char *settings = is_settings ? g_strdup(reader->file) : NULL;
    alight_status status = ALIGHT_OK;
    if (!reader->file)
        status = only_file(reader->tree, reader->folder,
                           (const char *[]){"data.yaml", ".data", ".yaml", ".yml", NULL}, true,
                           NULL, &settings, error);
    if (yolo_config_read(status ? NULL : settings, &layout->config, error) || status)
        return ALIGHT_BAD_INPUT;
    if (reader->file && !is_settings) {
        REFUSE(error, "is only part of a YOLO dataset; give its folder, or %s csv for a table",
               reader->terms->format);
        return file_blame(reader->file, error);
    }
    /* A dataset that was copied still has the path of its original, so labels beside it win. */
    g_autofree char *beside = g_build_filename(reader->folder, "labels", NULL);
    if (layout->config.root && !g_file_test(beside, G_FILE_TEST_IS_DIR)) {
        g_autofree char *base = g_canonicalize_filename(reader->folder, NULL);
        g_autofree char *root = g_canonicalize_filename(layout->config.root, base);
        if (g_file_test(root, G_FILE_TEST_IS_DIR))
            layout->folder = g_steal_pointer(&root);
    }
    layout->tree = !layout->folder && reader->tree ? g_ptr_array_ref(reader->tree) : NULL;
    if (!layout->folder)
        layout->folder = g_strdup(reader->folder);
    if (!layout->tree)
        layout->tree = path_list_tree(layout->folder, error);
    return layout->tree ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

/* A key's last part, in any letter case, and the split that its folders name. */
static char *loose_key(const char *key)
{
    dataset_split split = SPLIT_NONE;
    g_autofree char *name = path_without_layout(key, &split);
    g_autofree char *leaf = file_name_key(name);
    return g_strdup_printf("%d %s", (int)split, leaf);
}

/* The pictures that have no labels yet, by loose key; NULL where several have one key. */
static GHashTable *index_unlabelled(const yolo_layout *layout)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < layout->items->len; i++) {
        yolo_item *item = layout->items->pdata[i];
        char *key = item->labels ? NULL : loose_key(item->key);
        if (key)
            g_hash_table_insert(index, key, g_hash_table_contains(index, key) ? NULL : item);
    }
    return index;
}

/* Label files whose picture is not in the usual place take the only spare one of their name. */
static alight_status pair_labels(yolo_layout *layout, alight_error *error)
{
    g_autoptr(GPtrArray) strays = g_ptr_array_new();
    g_autoptr(GHashTable) spare = NULL;
    for (const GPtrArray *files = layout->tree; files; files = files == strays ? NULL : strays) {
        spare = files == strays ? index_unlabelled(layout) : NULL;
        for (guint i = 0; i < files->len; i++) {
            char *relative = files->pdata[i];
            if (!is_label_file(layout, relative))
                continue;
            g_autofree char *key = key_of_labels(layout, relative);
            g_autofree char *loose = spare ? loose_key(key) : NULL;
            yolo_item *item = spare ? g_hash_table_lookup(spare, loose)
                                    : g_hash_table_lookup(layout->by_key, key);
            if (!item && !spare) {
                g_ptr_array_add(strays, relative);
                continue;
            }
            item = item ? item : item_for(layout, g_steal_pointer(&key));
            if (item->labels) {
                REFUSE(error, "%.80s and %.80s label one picture; remove one", item->labels,
                       relative);
                return file_blame(layout->folder, error);
            }
            item->labels = relative;
        }
    }
    return ALIGHT_OK;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp((*(yolo_item *const *)a)->key, (*(yolo_item *const *)b)->key);
}

alight_status yolo_layout_read(dataset_reader *reader, yolo_layout *layout, alight_error *error)
{
    *layout = (yolo_layout){.items = g_ptr_array_new_with_free_func(free_item),
                            .by_key = g_hash_table_new(g_str_hash, g_str_equal)};
    if (find_folder(reader, layout, error) || find_classes(reader, layout, error))
        return ALIGHT_BAD_INPUT;
    for (guint i = 0; i < layout->tree->len; i++) {
        const char *relative = layout->tree->pdata[i];
        yolo_item *item = path_is_picture(relative) ? item_for(layout, path_stem(relative)) : NULL;
        if (item && item->picture) {
            REFUSE(error, "%.80s and %.80s would share one label file; rename or remove one",
                   item->picture, relative);
            return file_blame(layout->folder, error);
        }
        if (item) {
            item->picture = g_strdup(relative);
            item->is_present = true;
        }
    }
    if (pair_labels(layout, error))
        return ALIGHT_BAD_INPUT;
    g_ptr_array_sort(layout->items, compare_items);
    return find_splits(reader, layout, error);
}

void yolo_layout_clear(yolo_layout *layout)
{
    yolo_config_clear(&layout->config);
    g_clear_pointer(&layout->tree, g_ptr_array_unref);
    g_hash_table_unref(layout->by_key);
    g_ptr_array_unref(layout->items);
    g_free(layout->folder);
}
