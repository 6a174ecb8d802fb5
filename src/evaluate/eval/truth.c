#include "evaluate/eval/truth.h"

#include "dataset/names.h"
#include "dataset/paths.h"
#include "dataset/split.h"
#include "input/files.h"
#include "run/scratch.h"

#include <math.h>

enum { AMBIGUOUS = -1 };

static void list_boxes(ground_truth *truth)
{
    const dataset *set = truth->set;
    truth->boxes = g_new(true_box, set->box_count + 1);
    truth->slopes = g_new(true_slope, set->box_count + set->image_count);
    truth->first_box = g_new0(int, set->image_count + 1);
    truth->first_slope = g_new0(int, set->image_count + 1);
    for (int i = 0, boxes = 0, slopes = 0; i < set->image_count; i++) {
        const dataset_image *image = &set->images[i];
        for (int k = 0; k < image->box_count; k++, boxes++) {
            const dataset_box *box = &image->boxes[k];
            const double area_px2 = fields_number(box->fields, "area");
            const double slope_deg = fields_number(box->fields, "slope_deg");
            const bool ignored = box->difficult || !truth->class_wanted[box->class_index];
            truth->boxes[boxes] = (true_box){
                box->box, i, box->class_index, area_px2 >= 0 ? area_px2 : NAN, box->crowd, ignored};
            if (isfinite(slope_deg) && !box->crowd && !ignored)
                truth->slopes[slopes++] = (true_slope){i, boxes, slope_deg};
        }
        if (image->box_count == 0 && isfinite(fields_number(image->fields, "slope_deg")))
            truth->slopes[slopes++] =
                (true_slope){i, -1, fields_number(image->fields, "slope_deg")};
        truth->first_box[i + 1] = boxes;
        truth->first_slope[i + 1] = slopes;
    }
}

/* A picture of no group is one by itself, unless none has any. */
static void number_groups(ground_truth *truth)
{
    const dataset *set = truth->set;
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    truth->groups = g_new(int, set->image_count);
    for (int i = 0; i < set->image_count; i++) {
        const char *group =
            split_key(&set->images[i], NULL, g_string_truncate(key, 0)) ? key->str : NULL;
        const int *first = group ? g_hash_table_lookup(firsts, group) : NULL;
        truth->groups[i] = first ? *first : i;
        if (group && !first)
            g_hash_table_insert(firsts, g_strdup(group), &truth->groups[i]);
    }
    for (int i = 0; g_hash_table_size(firsts) == 0 && i < set->image_count; i++)
        truth->groups[i] = 0;
}

static void list_ids(ground_truth *truth)
{
    const dataset *set = truth->set;
    truth->picture_ids = ids_create();
    truth->class_ids = ids_create();
    for (int i = 0; truth->has_ids && i < set->image_count; i++)
        ids_add(&truth->picture_ids, fields_find(set->images[i].fields, "id"), i);
    for (int i = 0; truth->has_ids && i < set->class_count; i++)
        ids_add(&truth->class_ids, fields_find(set->classes[i].fields, "id"), i);
}

int truth_find_class(const ground_truth *truth, const char *name)
{
    void *found = g_hash_table_lookup(truth->classes_by_name, name);
    g_autofree char *letters = found ? NULL : name_folded(name);
    return GPOINTER_TO_INT(found ? found : g_hash_table_lookup(truth->classes_by_name, letters)) -
           1;
}

static void name_class(ground_truth *truth, const char *name, bool loosely, int index)
{
    g_hash_table_insert(truth->classes_by_name, loosely ? name_folded(name) : g_strdup(name),
                        GINT_TO_POINTER(index + 1));
}

/* Some exporters list a class twice, first as a heading without boxes. The one with boxes gets the
 * name. */
static void name_classes(ground_truth *truth)
{
    const dataset *set = truth->set;
    g_autofree bool *has_boxes = SCRATCH(bool, set->class_count);
    for (int i = 0; i < set->image_count; i++)
        for (int k = 0; k < set->images[i].box_count; k++)
            has_boxes[set->images[i].boxes[k].class_index] = true;
    truth->classes_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = set->class_count - 1; i >= 0; i--)
        name_class(truth, set->classes[i].name, true, i);
    for (int loosely = 1; loosely >= 0; loosely--)
        for (int i = set->class_count - 1; i >= 0; i--)
            if (has_boxes[i])
                name_class(truth, set->classes[i].name, loosely, i);
}

/* All are looked up before any is given its other name, which may be that of a later one. */
static alight_status choose_classes(ground_truth *truth, const char *const *classes,
                                    alight_error *error)
{
    const guint count = classes ? g_strv_length((char **)classes) : 0;
    g_autofree const char **marks = SCRATCH(const char *, count);
    g_autofree int *indices = SCRATCH(int, count);
    truth->class_wanted = g_new0(bool, truth->set->class_count + 1);
    for (int i = 0; i < truth->set->class_count; i++)
        truth->class_wanted[i] = !classes;
    for (guint i = 0; i < count; i++) {
        marks[i] = truth_find_class(truth, classes[i]) < 0 ? strrchr(classes[i], '=') : NULL;
        g_autofree char *ours =
            g_strndup(classes[i], marks[i] ? (size_t)(marks[i] - classes[i]) : strlen(classes[i]));
        indices[i] = truth_find_class(truth, ours);
        if (indices[i] < 0) {
            g_autofree char *listed = truth_class_list(truth);
            REFUSE(error, "has no class \"%.60s\"; give --class one of its own (%s)", ours, listed);
            return file_blame(truth->path, error);
        }
        truth->class_wanted[indices[i]] = true;
    }
    for (guint i = 0; i < count; i++)
        for (int loosely = 0; marks[i] && loosely < 2; loosely++)
            name_class(truth, marks[i] + 1, loosely, indices[i]);
    return ALIGHT_OK;
}

alight_status truth_read(const char *path, dataset_read_options options, const char *const *classes,
                         ground_truth *truth, dataset_notes *notes, alight_error *error)
{
    *truth = (ground_truth){.path = path};
    if (dataset_read(path, &options, &truth->set, notes, error))
        return ALIGHT_BAD_INPUT;
    name_classes(truth);
    if (choose_classes(truth, classes, error))
        return ALIGHT_BAD_INPUT;
    truth->has_ids = options.format == FORMAT_COCO;
    list_boxes(truth);
    number_groups(truth);
    list_ids(truth);
    return ALIGHT_OK;
}

void truth_clear(ground_truth *truth)
{
    dataset_destroy(truth->set);
    g_free(truth->boxes);
    g_free(truth->first_box);
    g_free(truth->slopes);
    g_free(truth->first_slope);
    g_free(truth->groups);
    g_free(truth->class_wanted);
    ids_clear(&truth->picture_ids);
    ids_clear(&truth->class_ids);
    g_clear_pointer(&truth->classes_by_name, g_hash_table_unref);
    g_clear_pointer(&truth->pictures_by_name, g_hash_table_unref);
}

/* What a picture is known by, best first: its whole name, each ending of that down to the last
 * part, and that without the extension. Each starts with a spare byte, and a mark of its kind. */
static GPtrArray *name_keys(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *path = g_strdelimit(g_utf8_normalize(valid, -1, G_NORMALIZE_NFC), "\\", '/');
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(keys, g_strconcat(" =", path, NULL));
    g_ptr_array_add(keys, g_strconcat(" /", path, NULL));
    for (const char *rest = path; (rest = strchr(rest, '/')); rest++)
        g_ptr_array_add(keys, g_strconcat(" ", rest, NULL));
    g_autofree char *stem = path_is_picture(path) ? path_stem(path_leaf(path)) : NULL;
    g_ptr_array_add(keys, g_strconcat(" .", stem ? stem : path_leaf(path), NULL));
    return keys;
}

/* A key's spare byte is + for a picture of the splits that were asked for, else -. */
static void index_pictures(ground_truth *truth)
{
    truth->pictures_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < truth->set->image_count; i++) {
        const dataset_image *image = &truth->set->images[i];
        g_autoptr(GPtrArray) keys = name_keys(image->name);
        for (guint k = 0; k < keys->len; k++) {
            char *key = g_steal_pointer(&keys->pdata[k]);
            *key = truth->asked_splits >> image->split & 1 ? '+' : '-';
            const bool taken = g_hash_table_contains(truth->pictures_by_name, key);
            g_hash_table_insert(truth->pictures_by_name, key,
                                GINT_TO_POINTER(taken ? AMBIGUOUS : i + 1));
        }
    }
}

alight_status truth_find_picture(ground_truth *truth, const char *name, int *picture,
                                 alight_error *error)
{
    if (!truth->pictures_by_name)
        index_pictures(truth);
    g_autoptr(GPtrArray) keys = name_keys(name);
    int found = 0;
    for (guint i = 0; i < 2 * keys->len && !found; i++) {
        char *key = keys->pdata[i / 2];
        *key = i % 2 ? '-' : '+';
        found = GPOINTER_TO_INT(g_hash_table_lookup(truth->pictures_by_name, key));
    }
    *picture = found - 1;
    if (found == AMBIGUOUS)
        return REFUSE(error,
                      "the truth has several pictures called \"%.80s\"; name each with its folder, "
                      "give the --split that they are from, or use --model",
                      name);
    return found ? ALIGHT_OK
                 : REFUSE(error,
                          "the picture \"%.80s\" is not in the truth, whose first is \"%.80s\"; "
                          "give the truth that these predictions were made for",
                          name, truth->set->images[0].name);
}

char *name_list(const char *const *names, int count)
{
    enum { SHOWN = 5 };
    GString *list = g_string_new(count ? "" : "none");
    for (int i = 0; i < MIN(count, SHOWN); i++) {
        g_autofree char *valid = g_utf8_make_valid(names[i], -1);
        g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), 24));
        g_string_append_printf(list, "%s%s", i ? ", " : "", start);
    }
    if (count > SHOWN)
        g_string_append_printf(list, " and %d more", count - SHOWN);
    return g_string_free(list, FALSE);
}

char *truth_class_list(const ground_truth *truth)
{
    g_autofree const char **names = SCRATCH(const char *, truth->set->class_count);
    for (int i = 0; i < truth->set->class_count; i++)
        names[i] = truth->set->classes[i].name;
    return name_list(names, truth->set->class_count);
}

const dataset_box *truth_label(const ground_truth *truth, int index)
{
    const int picture = truth->boxes[index].picture;
    return &truth->set->images[picture].boxes[index - truth->first_box[picture]];
}

bool truth_has_number(const ground_truth *truth, const char *field)
{
    for (int i = 0; i < truth->set->image_count; i++)
        if (isfinite(fields_number(truth->set->images[i].fields, field)))
            return true;
    return false;
}

static int compare_ids(const void *first, const void *second, void *context)
{
    const dataset_field *const *ids = context;
    const dataset_field *a = ids[*(const int *)first], *b = ids[*(const int *)second];
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->kind == FIELD_NUMBER)
        return (a->number > b->number) - (a->number < b->number);
    const size_t lengths[] = {strlen(a->text), strlen(b->text)};
    if (a->kind == FIELD_JSON && lengths[0] != lengths[1]) /* the digits of long numbers */
        return lengths[0] < lengths[1] ? -1 : 1;
    return strcmp(a->text, b->text);
}

GArray *truth_choose(const ground_truth *truth, unsigned splits)
{
    const dataset *set = truth->set;
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree const dataset_field **ids = SCRATCH(const dataset_field *, set->image_count);
    for (int i = 0; i < set->image_count; i++) {
        ids[i] = fields_find(set->images[i].fields, "id");
        if (splits >> set->images[i].split & 1)
            g_array_append_val(chosen, i);
    }
    if (truth->has_ids)
        g_array_sort_with_data(chosen, compare_ids, ids);
    return chosen;
}

unsigned truth_splits(const ground_truth *truth)
{
    unsigned splits = 0;
    for (int i = 0; i < truth->set->image_count; i++)
        splits |= 1U << truth->set->images[i].split;
    return splits;
}
