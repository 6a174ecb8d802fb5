/* Reads the parts of a mix, and merges them. */
#include "dataset/mix.h"

#include "dataset/mix_parts.h"
#include "dataset/names.h"
#include "input/files.h"

bool mix_labels_class(const dataset_image *image, const char *class_name)
{
    const dataset_field *field = fields_find(image->fields, MIX_FIELD_UNLABELLED);
    if (!field || field->kind != FIELD_TEXT)
        return true;
    g_auto(GStrv) names = g_strsplit(field->text, ",", -1);
    return !g_strv_contains((const char *const *)names, class_name);
}

static dataset *read_data(const mix_part *part, dataset_notes *notes, alight_error *error)
{
    static const dataset_terms keys = {.format = "the part's \"format\":",
                                       .origin = "the part's \"origin\":",
                                       .images = "the part's \"images\":",
                                       .classes = "the part's \"classes\":",
                                       .or_sizes = "",
                                       .or_bare = ", or \"absent\" for bare pictures"};
    dataset_read_options options = {.format = part->format,
                                    .origin = part->origin,
                                    .pictures_folder = part->images,
                                    .classes_path = part->classes,
                                    .labels_optional = part->absent != NULL,
                                    .terms = &keys};
    dataset *set = NULL;
    return dataset_read(part->data, &options, &set, notes, error) ? NULL : set;
}

static alight_status divide(const mix_part *part, dataset *set, const split_plan *plan,
                            dataset_notes *notes, alight_error *error)
{
    const bool is_split = split_count(set, SPLIT_VAL) + split_count(set, SPLIT_TEST) > 0;
    for (dataset_image *image = set->images; image < set->images + set->image_count; image++)
        image->split = part->split ? part->split
                       : is_split  ? MAX(image->split, SPLIT_TRAIN)
                                   : SPLIT_NONE;
    if (part->split || is_split || split_apply(set, plan, notes, error) == ALIGHT_OK)
        return ALIGHT_OK;
    g_autofree char *cause = g_strdup(error->message);
    return REFUSE(error, "%s, or give the part \"split\": \"train\"", cause);
}

/* A class's name in the mix: empty if it is dropped. */
static const char *new_name(const mix_part *part, const char *name, bool *doubtful)
{
    const char *renamed = json_string_value(json_object_get(part->rename, name));
    const bool has_mark = renamed && *renamed == '?';
    if (doubtful)
        *doubtful = has_mark;
    return renamed ? renamed + has_mark : name;
}

static bool lists_absent(const mix_part *part, const char *name)
{
    for (size_t i = 0; i < json_array_size(part->absent); i++)
        if (g_str_equal(json_string_value(json_array_get(part->absent, i)), name))
            return true;
    return false;
}

static alight_status check_renames(const mix_part *part, const dataset *set, alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (int i = 0; i < set->class_count; i++)
        g_ptr_array_add(names, (char *)set->classes[i].name);
    for (void *at = json_object_iter(part->rename); at;
         at = json_object_iter_next(part->rename, at)) {
        if (g_strv_contains((const char *const *)names->pdata, json_object_iter_key(at)))
            continue;
        g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
        return REFUSE(error, "has no class \"%.40s\" to rename; give one of its own (%.200s)",
                      json_object_iter_key(at), *list ? list : "it has none");
    }
    return ALIGHT_OK;
}

/* by_letters has the mix's classes under their folded names. */
static alight_status add_classes(dataset *mix, const mix_part *part, const dataset *set,
                                 GHashTable *by_letters, alight_error *error)
{
    for (int i = 0; i < set->class_count; i++) {
        const char *name = new_name(part, set->classes[i].name, NULL);
        if (!*name)
            continue;
        if (strchr(name, ','))
            return REFUSE(error, "its class \"%.60s\" has a comma; \"rename\" it", name);
        g_autofree char *letters = name_folded(name);
        const char *other = g_hash_table_lookup(by_letters, letters);
        if (other && !g_str_equal(other, name))
            return REFUSE(error,
                          "its class \"%.60s\" is \"%.60s\" in another spelling; \"rename\" it to "
                          "that, or to a clearly different name",
                          name, other);
        dataset_class_named(mix, name);
        g_hash_table_insert(by_letters, g_steal_pointer(&letters), (char *)name);
    }
    return ALIGHT_OK;
}

static void remark_on_absent(const mix_part *part, GHashTable *by_letters, dataset_notes *notes)
{
    for (size_t i = 0; i < json_array_size(part->absent); i++) {
        const char *name = json_string_value(json_array_get(part->absent, i));
        g_autofree char *letters = name_folded(name);
        if (g_strcmp0(g_hash_table_lookup(by_letters, letters), name) != 0)
            notes_remark(notes, "\"%.60s\" is listed as absent, but is no class of any part", name);
    }
}

/* A picture may itself say which of its part's classes it does not label. */
static char *list_unlabelled(const dataset *mix, const mix_part *part, const dataset *set,
                             const dataset_image *image)
{
    GString *list = g_string_new(NULL);
    for (int i = 0; i < mix->class_count; i++) {
        const char *name = mix->classes[i].name;
        bool named = lists_absent(part, name), whole = true;
        for (int own = 0; own < set->class_count; own++)
            if (g_str_equal(new_name(part, set->classes[own].name, NULL), name)) {
                named = true;
                whole = whole && mix_labels_class(image, set->classes[own].name);
            }
        if (!named || !whole)
            g_string_append_printf(list, "%s%s", list->len ? "," : "", name);
    }
    return g_string_free(list, FALSE);
}

static int add_image(dataset *mix, const mix_part *part, const dataset *set, dataset_image image,
                     double weight)
{
    g_autofree char *unlabelled = list_unlabelled(mix, part, set, &image);
    const dataset_field added[] = {field_text(MIX_FIELD_PART, part->name),
                                   field_number(MIX_FIELD_WEIGHT, weight),
                                   field_number(MIX_FIELD_KEEP_PX, part->keep_px),
                                   field_text(MIX_FIELD_UNLABELLED, unlabelled)};
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(dataset_field));
    g_array_append_vals(fields, added, G_N_ELEMENTS(added));
    for (int i = 0; i < image.fields.count; i++)
        if (!fields_find((dataset_fields){added, G_N_ELEMENTS(added)}, image.fields.items[i].name))
            g_array_append_val(fields, image.fields.items[i]);
    g_autofree char *name = g_strconcat(part->name, "/", image.name, NULL);
    g_autofree char *group = image.group ? g_strconcat(part->name, "/", image.group, NULL) : NULL;
    image.name = name;
    image.group = group;
    image.fields = (dataset_fields){(void *)fields->data, (int)fields->len};
    return dataset_add_image(mix, &image);
}

static alight_status add_pictures(dataset *mix, const mix_part *part, const dataset *set,
                                  dataset_notes *notes, alight_error *error)
{
    const int trained = split_count(set, SPLIT_TRAIN);
    notes_remark(notes, "part \"%.40s\" has %d train, %d val and %d test pictures", part->name,
                 trained, split_count(set, SPLIT_VAL), split_count(set, SPLIT_TEST));
    for (const dataset_image *image = set->images; image < set->images + set->image_count;
         image++) {
        const int index = add_image(mix, part, set, *image, trained ? part->share / trained : 0);
        for (int i = 0; i < image->box_count; i++) {
            dataset_box box = image->boxes[i];
            bool doubtful = false;
            const char *name = new_name(part, set->classes[box.class_index].name, &doubtful);
            if (!*name)
                continue;
            box.class_index = dataset_class_named(mix, name);
            box.difficult = box.difficult || doubtful;
            if (!box.difficult && !box.crowd && lists_absent(part, name))
                return REFUSE(error, "%.100s has a \"%.60s\"; take that class out of \"absent\"",
                              image->name, name);
            dataset_add_box(mix, index, &box);
        }
    }
    return ALIGHT_OK;
}

/* Two parts may share pictures, but not train on what the other holds out. */
static alight_status check_sides(const dataset *mix, alight_error *error)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (dataset_image *image = mix->images; image < mix->images + mix->image_count; image++) {
        if (!image->path)
            continue;
        g_autofree char *path = g_canonicalize_filename(image->path, NULL);
        const dataset_image *other = g_hash_table_lookup(by_path, path);
        if (other && other->split != image->split)
            return REFUSE(error,
                          "one file is %.100s in %s and %.100s in %s; give those parts one "
                          "\"split\", or take it out of one",
                          other->name, split_name(other->split), image->name,
                          split_name(image->split));
        g_hash_table_insert(by_path, g_steal_pointer(&path), image);
    }
    return ALIGHT_OK;
}

static void keep_credits(dataset *mix, const GArray *parts)
{
    json_auto_t *credits = json_object();
    for (const mix_part *part = (void *)parts->data; part < (mix_part *)parts->data + parts->len;
         part++)
        if (part->credit)
            json_object_set_new(credits, part->name, json_string(part->credit));
    g_autofree char *text = json_dumps(credits, JSON_COMPACT);
    const dataset_field field = field_json("credits", text);
    mix->fields = dataset_keep_fields(mix, (dataset_fields){&field, 1});
}

static alight_status merge(dataset *mix, const GArray *parts, const split_plan *plan,
                           dataset_notes *notes, alight_error *error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_destroy);
    g_autoptr(GHashTable) by_letters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < parts->len; i++) {
        const mix_part *part = &g_array_index(parts, mix_part, i);
        dataset *set = read_data(part, notes, error);
        g_ptr_array_add(sets, set);
        if (!set || divide(part, set, plan, notes, error) || check_renames(part, set, error) ||
            add_classes(mix, part, set, by_letters, error))
            return mix_part_blame(part, error);
    }
    for (guint i = 0; i < parts->len; i++) {
        const mix_part *part = &g_array_index(parts, mix_part, i);
        remark_on_absent(part, by_letters, notes);
        if (add_pictures(mix, part, sets->pdata[i], notes, error))
            return mix_part_blame(part, error);
    }
    keep_credits(mix, parts);
    dataset_finish(mix);
    return check_sides(mix, error);
}

dataset *mix_read(const char *path, const split_plan *plan, dataset_notes *notes,
                  alight_error *error)
{
    json_auto_t *file = NULL;
    g_autoptr(GArray) parts = mix_parts_read(path, &file, error);
    g_autoptr(dataset) mix = dataset_create();
    if (parts && merge(mix, parts, plan, notes, error) == ALIGHT_OK)
        return g_steal_pointer(&mix);
    file_blame(path, error);
    return NULL;
}
