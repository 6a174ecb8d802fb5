/* annotations.json with everything, and a file for each split, which is how trainers take them. */
#include "dataset/coco_writer.h"
#include "dataset/spelling.h"
#include "dataset/writer.h"

#include <math.h>

typedef struct {
    GHashTable *texts;
    GArray *numbers; /* a table of these would take ten times the memory */
    bool usable;
} id_census;

static void count_id(id_census *census, dataset_fields fields)
{
    const dataset_field *id = fields_find(fields, "id");
    if (id && id->kind == FIELD_NUMBER)
        g_array_append_val(census->numbers, id->number);
    else if (!id || !g_hash_table_add(census->texts, (char *)id->text))
        census->usable = false;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Whether every picture, or every box, has an id of its own. */
static bool ids_are_usable(const dataset *set, bool of_boxes)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    id_census census = {texts, numbers, true};
    for (int i = 0; i < set->image_count; i++)
        for (int k = 0; k < (of_boxes ? set->images[i].box_count : 1); k++)
            count_id(&census, of_boxes ? set->images[i].boxes[k].fields : set->images[i].fields);
    g_array_sort(numbers, compare_numbers);
    for (guint i = 1; i < numbers->len; i++)
        if (g_array_index(numbers, double, i) == g_array_index(numbers, double, i - 1))
            return false;
    return census.usable;
}

static void free_names(const dataset_writer *writer)
{
    const dataset *set = writer->set;
    static const char *const of_image[] = {"id", "file_name", "width", "height", NULL};
    static const char *const of_box[] = {"id", "image_id", "category_id", "bbox", NULL};
    const bool keep_image_ids = ids_are_usable(set, false),
               keep_box_ids = ids_are_usable(set, true);
    for (int i = 0; i < set->image_count; i++) {
        writer_free_names(writer, set->images[i].fields, of_image + keep_image_ids);
        for (int k = 0; k < set->images[i].box_count; k++) {
            const dataset_fields fields = set->images[i].boxes[k].fields;
            writer_free_names(writer, fields, of_box + keep_box_ids);
            if (!isfinite(fields_number(fields, "area"))) /* COCO's evaluator sorts boxes by it */
                writer_free_names(writer, fields, (const char *[]){"area", NULL});
        }
    }
}

/* SPLIT_NONE is all of it. */
static alight_status write_part(const dataset_writer *writer, dataset_split split,
                                alight_error *error)
{
    const dataset *set = writer->set;
    g_autofree char *name = g_strconcat(split ? split_name(split) : "annotations", ".json", NULL);
    FILE *stream = staging_open(writer->stage, name, error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    coco_writer *coco = coco_writer_begin(stream, writer->stage->partial, set->classes,
                                          set->class_count, set->fields);
    alight_status status = coco ? ALIGHT_OK : staging_fail(writer->stage, name, error);
    for (int i = 0; i < set->image_count && status == ALIGHT_OK; i++) {
        if (!split || set->images[i].split == split)
            coco_writer_add(coco, &set->images[i]);
        if (!split)
            status = writer_place_picture(writer, i, "images", error);
    }
    if (coco && !coco_writer_end(coco) && status == ALIGHT_OK)
        status = staging_fail(writer->stage, name, error);
    const alight_status closed = staging_close(writer->stage, name, stream, status ? NULL : error);
    return status ? status : closed;
}

alight_status coco_write(const dataset_writer *writer, alight_error *error)
{
    bool present[SPLIT_COUNT] = {[SPLIT_NONE] = true};
    for (int i = 0; i < writer->set->image_count; i++)
        present[writer->set->images[i].split] = true;
    free_names(writer);
    alight_status status = ALIGHT_OK;
    for (dataset_split split = SPLIT_NONE; split < SPLIT_COUNT && status == ALIGHT_OK; split++)
        if (present[split])
            status = write_part(writer, split, error);
    return status;
}
