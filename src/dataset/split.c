#include "dataset/split.h"

#include "dataset/spelling.h"
#include "input/files.h"
#include "input/numbers.h"

#include <math.h>
#include <string.h>

typedef struct {
    char *key, *lot; /* the lot, a hash of the seed and the key, shuffles the groups */
    int size;
    dataset_split split;
} picture_group;

alight_status split_parse(const char *text, split_plan *plan, alight_error *error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "/:,", -1);
    const guint count = g_strv_length(parts);
    double sum = count == 2 || count == 3 ? 0 : NAN;
    for (guint i = 0; i < count && !isnan(sum); i++) {
        const double percent = text_number(parts[i]);
        plan->percent[SPLIT_TRAIN + i] = percent;
        sum += percent >= 0 ? percent : NAN;
    }
    if (fabs(sum - 100) < 1e-6)
        return ALIGHT_OK;
    return REFUSE(error,
                  "--split is \"%.40s\"; give two or three percentages that add up to 100, "
                  "such as 70/10/20 or 80/20",
                  text);
}

int split_count(const dataset *set, dataset_split split)
{
    int count = 0;
    for (int i = 0; i < set->image_count; i++)
        count += set->images[i].split == split;
    return count;
}

static void free_group(void *data)
{
    picture_group *group = data;
    g_free(group->key);
    g_free(group->lot);
    g_free(group);
}

bool split_key(const dataset_image *image, const char *by, GString *key)
{
    const dataset_field *field = by ? fields_find(image->fields, by) : NULL;
    if (!by && image->group)
        return g_string_append(key, image->group);
    static const char *const stand_ins[] = {"world_id", "source"};
    for (size_t i = 0; !by && !field && i < G_N_ELEMENTS(stand_ins); i++) {
        field = fields_find(image->fields, stand_ins[i]);
        field = field && field->kind != FIELD_JSON ? field : NULL; /* VOC's source is a credit */
    }
    if (!field || field_is_empty(field))
        return false;
    spell_plain(key, field);
    return true;
}

static int compare_lots(const void *a, const void *b)
{
    return strcmp((*(picture_group *const *)a)->lot, (*(picture_group *const *)b)->lot);
}

/* Each group goes to the side that is furthest short of its share, and no side stays empty. */
static void deal(const GPtrArray *groups, const split_plan *plan, int sides, int image_count)
{
    int sizes[SPLIT_COUNT] = {0}, empty_sides = sides;
    for (guint i = 0; i < groups->len; i++) {
        picture_group *group = groups->pdata[i];
        double most = -INFINITY;
        for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++) {
            const double shortfall = plan->percent[split] / 100 * image_count - sizes[split];
            const bool open = (int)(groups->len - i) > empty_sides || sizes[split] == 0;
            if (plan->percent[split] > 0 && open && shortfall > most) {
                most = shortfall;
                group->split = split;
            }
        }
        empty_sides -= sizes[group->split] == 0;
        sizes[group->split] += group->size;
    }
}

alight_status split_apply(dataset *set, const split_plan *plan, dataset_notes *notes,
                          alight_error *error)
{
    const int sides = (plan->percent[SPLIT_TRAIN] > 0) + (plan->percent[SPLIT_VAL] > 0) +
                      (plan->percent[SPLIT_TEST] > 0);
    if (sides == 0)
        return ALIGHT_OK;
    const bool at_random = g_strcmp0(plan->by, "random") == 0;
    const char *by = g_strcmp0(plan->by, "group") == 0 ? NULL : plan->by;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GPtrArray) group_of = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) key = g_string_new(NULL);
    for (int i = 0; i < set->image_count; i++) {
        const dataset_image *image = &set->images[i];
        g_string_printf(key, "%u ", plan->seed);
        if (at_random || !split_key(image, by, key)) {
            if (!at_random && by)
                return REFUSE(error,
                              "\"%.100s\" has no field \"%.40s\"; give --split-by group, "
                              "random or a field that every picture has",
                              image->name, by);
            if (!at_random)
                notes_remark(notes,
                             "pictures that name no world or source photo, split one by one");
            g_string_append_printf(key, "\n%s", image->name);
        }
        picture_group *group = g_hash_table_lookup(by_key, key->str);
        if (!group) {
            group = g_new0(picture_group, 1);
            group->key = g_strdup(key->str);
            group->lot = g_compute_checksum_for_string(G_CHECKSUM_MD5, key->str, -1);
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, group->key, group);
        }
        group->size++;
        g_ptr_array_add(group_of, group);
    }
    if ((int)groups->len < sides)
        return REFUSE(error, "%u %s cannot be split %d ways; add more%s", groups->len,
                      at_random ? "pictures" : "worlds or source photos", sides,
                      at_random ? "" : ", or give --split-by random");
    g_ptr_array_sort(groups, compare_lots);
    deal(groups, plan, sides, set->image_count);
    for (int i = 0; i < set->image_count; i++) {
        if (set->images[i].split)
            notes_loss(notes, "the split that pictures had before");
        set->images[i].split = ((picture_group *)group_of->pdata[i])->split;
    }
    return ALIGHT_OK;
}
