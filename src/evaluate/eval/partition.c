#include "evaluate/eval/partition.h"

#include "base/statistics.h"
#include "dataset/spelling.h"
#include "input/files.h"
#include "input/numbers.h"
#include "run/scratch.h"

#include <math.h>

enum { MAX_DISTINCT = 12, BIN_COUNT = 6, MAX_PARTS = 2000 };

/* A picture, or one of its boxes. */
typedef struct {
    int picture, box;
} item;

typedef struct {
    const ground_truth *truth;
    char *name;
    bool of_boxes;
    GArray *edges; /* of double, rising; empty if each value stands for itself */
} field_choice;

static dataset_field field_of(const field_choice *choice, item at)
{
    const dataset *set = choice->truth->set;
    const dataset_image *image = &set->images[at.picture];
    const dataset_box *box = choice->of_boxes ? truth_label(choice->truth, at.box) : NULL;
    const dataset_field *field = fields_find(box ? box->fields : image->fields, choice->name);
    if (field)
        return *field;
    if (box && g_str_equal(choice->name, "class"))
        return field_text("", set->classes[box->class_index].name);
    if (box && g_str_equal(choice->name, "area"))
        return field_number("", box->box.width_px * box->box.height_px);
    if (!box && g_str_equal(choice->name, "group") && image->group)
        return field_text("", image->group);
    if (!box && g_str_equal(choice->name, "split") && image->split)
        return field_text("", split_name(image->split));
    return field_number("", NAN);
}

static GArray *list_items(const ground_truth *truth, const GArray *pictures, bool of_boxes)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(item));
    for (guint i = 0; i < pictures->len; i++) {
        item at = {g_array_index(pictures, int, i), -1};
        if (!of_boxes)
            g_array_append_val(items, at);
        for (at.box = truth->first_box[at.picture];
             of_boxes && at.box < truth->first_box[at.picture + 1]; at.box++)
            if (!truth->boxes[at.box].crowd && !truth->boxes[at.box].difficult)
                g_array_append_val(items, at);
    }
    return items;
}

static bool is_present(const field_choice *choice, const GArray *pictures)
{
    g_autoptr(GArray) items = list_items(choice->truth, pictures, choice->of_boxes);
    for (guint i = 0; i < items->len; i++) {
        const dataset_field field = field_of(choice, g_array_index(items, item, i));
        if (!field_is_empty(&field))
            return true;
    }
    return false;
}

static alight_status refuse_field(const ground_truth *truth, const char *name, alight_error *error)
{
    g_autoptr(GString) known = g_string_new("class, area");
    const dataset_fields none = {0};
    const dataset_fields lists[] = {truth->set->images[0].fields,
                                    truth->set->box_count ? truth_label(truth, 0)->fields : none};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (int k = 0; k < lists[i].count; k++)
            if (!g_strv_contains((const char *[]){"id", "area", NULL}, lists[i].items[k].name))
                g_string_append_printf(known, ", %s", lists[i].items[k].name);
    REFUSE(error, "has no field \"%.40s\"; give --by one of %.250s", name,
           known->str + (truth->set->box_count ? 0 : MIN(known->len, strlen("class, area, "))));
    return file_blame(truth->path, error);
}

/* "height" is height_m, "angle" the camera's, and "box.type" the box's where both have one. */
static bool resolve(field_choice *choice, const GArray *pictures, const char *typed)
{
    const bool only_boxes = g_str_has_prefix(typed, "box.");
    typed += only_boxes ? strlen("box.") : 0;
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(typed, -1), "- ", '_');
    const bool is_angle = g_strv_contains((const char *[]){"angle", "camera_angle", NULL}, lower);
    const char *const forms[][2] = {{typed, ""},
                                    {lower, ""},
                                    {lower, "_m"},
                                    {lower, "_deg"},
                                    {is_angle ? "pitch_deg" : lower, ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        for (int of_boxes = only_boxes; of_boxes < 2; of_boxes++) {
            g_free(choice->name);
            choice->name = g_strconcat(forms[i][0], forms[i][1], NULL);
            choice->of_boxes = of_boxes;
            if (is_present(choice, pictures))
                return true;
        }
    return false;
}

/* To so many digits, as the nearest double to that decimal. */
static double tidy(double value, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL) + 0.0;
}

static void add_edge(GArray *edges, double edge, double low, double high)
{
    const double last = edges->len ? g_array_index(edges, double, edges->len - 1) : low;
    if (edge > last && edge < high)
        g_array_append_val(edges, edge);
}

/* Round steps; or, where most values would share a bin, round quantiles. */
static void choose_edges(double *values, int count, GArray *edges)
{
    double distinct[MAX_DISTINCT + 1], low = INFINITY, high = -INFINITY;
    int distinct_count = 0;
    for (int i = 0; i < count; i++) {
        int k = 0;
        while (k < distinct_count && distinct[k] != values[i])
            k++;
        if (k == distinct_count && k <= MAX_DISTINCT)
            distinct[distinct_count++] = values[i];
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    if (distinct_count <= MAX_DISTINCT)
        return;
    const double least = high / (BIN_COUNT + 2) - low / (BIN_COUNT + 2);
    const double decade = pow(10, floor(log10(least)));
    const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    const double spread = quantile(values, count, 0.8) - quantile(values, count, 0.1);
    for (int i = 1; spread < step && i < BIN_COUNT; i++)
        add_edge(edges, tidy(quantile(values, count, (double)i / BIN_COUNT), "%.2g"), low, high);
    const bool by_steps = edges->len == 0;
    for (int i = 1; by_steps && i <= BIN_COUNT + 2; i++)
        add_edge(edges, tidy((floor(low / step) + i) * step, "%.12g"), low, high);
}

static alight_status set_edges(field_choice *choice, const GArray *pictures, const char *typed,
                               alight_error *error)
{
    g_autoptr(GArray) items = list_items(choice->truth, pictures, choice->of_boxes);
    g_autofree double *values = SCRATCH(double, items->len);
    int count = 0;
    for (guint i = 0; i < items->len; i++) {
        const dataset_field field = field_of(choice, g_array_index(items, item, i));
        if (field.kind == FIELD_NUMBER && isfinite(field.number))
            values[count++] = field.number;
    }
    if (!typed) {
        if (!g_str_has_suffix(choice->name, "_id") && !g_str_equal(choice->name, "id"))
            choose_edges(values, count, choice->edges);
        return ALIGHT_OK;
    }
    text_numbers(typed, choice->edges);
    const double *edges = (void *)choice->edges->data;
    bool is_sound = count > 0 && choice->edges->len > 0;
    for (guint i = 0; i < choice->edges->len; i++)
        is_sound = is_sound && edges[i] > (i ? edges[i - 1] : -INFINITY);
    return is_sound ? ALIGHT_OK
                    : REFUSE(error,
                             "--by %.40s:%.60s needs a field of numbers and rising edges, such "
                             "as height_m:10,20,40",
                             choice->name, typed);
}

/* Appends the value's label, and to key what sorts it: numbers rising, then text, then unknown. */
static void describe(const field_choice *choice, item at, GString *label, GString *key)
{
    const dataset_field field = field_of(choice, at);
    if (field.kind != FIELD_NUMBER || !isfinite(field.number)) {
        const bool is_known = !field_is_empty(&field);
        g_string_append(label, is_known ? field.text : "unknown");
        g_string_append_printf(key, "%d%s\001", is_known ? 1 : 2, is_known ? field.text : "");
        return;
    }
    const double *edges = (void *)choice->edges->data;
    const guint count = choice->edges->len;
    guint bin = 0;
    while (bin < count && field.number >= edges[bin])
        bin++;
    g_string_append(label, count && bin == 0 ? "under " : "");
    spell_number(label, count ? edges[bin ? bin - 1 : 0] : field.number);
    g_string_append(label, count && bin == count ? " and over" : "");
    if (bin > 0 && bin < count)
        spell_number(g_string_append(label, " to "), edges[bin]);
    const double rank = count ? bin : field.number + 0.0;
    guint64 bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    g_string_append_printf(key, "0%016" G_GINT64_MODIFIER "x",
                           bits >> 63 ? ~bits : bits | G_GUINT64_CONSTANT(1) << 63);
}

typedef struct {
    char *label;
    int index;
} part;

static int compare_keys(const void *first, const void *second, void *unused)
{
    (void)unused;
    return strcmp(first, second);
}

static gboolean number_part(void *key, void *value, void *labels)
{
    (void)key;
    ((part *)value)->index = (int)((GPtrArray *)labels)->len;
    g_ptr_array_add(labels, ((part *)value)->label);
    return FALSE;
}

static void divide(partition *parts, const GArray *pictures, const field_choice *choices, int count)
{
    const ground_truth *truth = choices[0].truth;
    g_autoptr(GArray) items = list_items(truth, pictures, parts->of_boxes);
    g_autoptr(GTree) by_key = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    g_autoptr(GString) label = g_string_new(NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autofree part **owners = SCRATCH(part *, items->len);
    for (guint i = 0; i < items->len; i++) {
        g_string_truncate(label, 0);
        g_string_truncate(key, 0);
        for (int k = 0; k < count; k++)
            describe(&choices[k], g_array_index(items, item, i),
                     g_string_append(label, k ? ", " : ""), key);
        owners[i] = g_tree_lookup(by_key, key->str);
        if (owners[i])
            continue;
        owners[i] = g_new0(part, 1);
        owners[i]->label = g_strdup(label->str);
        g_tree_insert(by_key, g_strdup(key->str), owners[i]);
    }
    g_tree_foreach(by_key, number_part, parts->labels);
    const int total = parts->of_boxes ? truth->set->box_count : truth->set->image_count;
    parts->part_of = g_new(int, total + 1);
    for (int i = 0; i < total; i++)
        parts->part_of[i] = -1;
    for (guint i = 0; i < items->len; i++) {
        const item at = g_array_index(items, item, i);
        parts->part_of[parts->of_boxes ? at.box : at.picture] = owners[i]->index;
    }
}

static alight_status choose_field(field_choice *choice, const GArray *pictures, char *term,
                                  alight_error *error)
{
    char *edges = strchr(term, ':');
    if (edges)
        *edges++ = '\0';
    if (!resolve(choice, pictures, g_strstrip(term)))
        return refuse_field(choice->truth, term, error);
    return set_edges(choice, pictures, edges, error);
}

partition *partition_create(const ground_truth *truth, const GArray *pictures, const char *by,
                            alight_error *error)
{
    g_auto(GStrv) terms = g_strsplit(*by ? by : " ", "+", -1);
    const int count = (int)g_strv_length(terms);
    g_autofree field_choice *choices = SCRATCH(field_choice, count);
    g_autoptr(partition) parts = g_new0(partition, 1);
    parts->labels = g_ptr_array_new_with_free_func(g_free);
    GString *name = g_string_new(NULL);
    alight_status status = ALIGHT_OK;
    for (int i = 0; i < count; i++) {
        choices[i] = (field_choice){truth, .edges = g_array_new(FALSE, FALSE, sizeof(double))};
        status = status ? status : choose_field(&choices[i], pictures, terms[i], error);
        parts->of_boxes = parts->of_boxes || choices[i].of_boxes;
        g_string_append_printf(name, "%s%s", i ? "+" : "", status ? "" : choices[i].name);
    }
    parts->name = g_string_free(name, FALSE);
    if (status == ALIGHT_OK)
        divide(parts, pictures, choices, count);
    if (parts->labels->len > MAX_PARTS)
        status = REFUSE(error, "--by %.60s makes %u parts; give a field with at most %d values",
                        parts->name, parts->labels->len, MAX_PARTS);
    for (int i = 0; i < count; i++) {
        g_free(choices[i].name);
        g_array_unref(choices[i].edges);
    }
    return status ? NULL : g_steal_pointer(&parts);
}

void partition_free(partition *parts)
{
    if (!parts)
        return;
    g_free(parts->name);
    g_ptr_array_unref(parts->labels);
    g_free(parts->part_of);
    g_free(parts);
}
