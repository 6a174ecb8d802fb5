#include "dataset/dataset.h"

#include <math.h>
#include <string.h>

struct dataset_storage {
    GArray *images, *classes, *boxes;
    GArray *owners; /* of int: each box's image */
    GHashTable *class_by_name;
    GStringChunk *texts;
    GPtrArray *field_blocks;
    dataset_field *spare_fields; /* the unused end of the last block */
    int spare_count;
};

const dataset_field *fields_find(dataset_fields fields, const char *name)
{
    for (int i = 0; i < fields.count; i++)
        if (g_str_equal(fields.items[i].name, name))
            return &fields.items[i];
    return NULL;
}

double fields_number(dataset_fields fields, const char *name)
{
    const dataset_field *field = fields_find(fields, name);
    return field && field->kind == FIELD_NUMBER ? field->number : NAN;
}

bool field_is_empty(const dataset_field *field)
{
    if (field->kind == FIELD_NUMBER)
        return !isfinite(field->number);
    if (field->kind == FIELD_TEXT)
        return !*field->text;
    return g_strv_contains((const char *[]){"[]", "{}", "null", NULL}, field->text);
}

const char *split_name(dataset_split split)
{
    static const char *const names[SPLIT_COUNT] = {NULL, "train", "val", "test"};
    return names[split];
}

dataset_split split_from_name(const char *name)
{
    static const struct {
        const char *name;
        dataset_split split;
    } names[] = {{"train", SPLIT_TRAIN}, {"training", SPLIT_TRAIN}, {"val", SPLIT_VAL},
                 {"valid", SPLIT_VAL},   {"validation", SPLIT_VAL}, {"test", SPLIT_TEST},
                 {"testing", SPLIT_TEST}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i].name) == 0)
            return names[i].split;
    return SPLIT_NONE;
}

dataset *dataset_create(void)
{
    dataset *set = g_new0(dataset, 1);
    set->storage = g_new(dataset_storage, 1);
    *set->storage = (dataset_storage){.images = g_array_new(FALSE, FALSE, sizeof(dataset_image)),
                                      .classes = g_array_new(FALSE, FALSE, sizeof(dataset_class)),
                                      .boxes = g_array_new(FALSE, FALSE, sizeof(dataset_box)),
                                      .owners = g_array_new(FALSE, FALSE, sizeof(int)),
                                      .class_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                      .texts = g_string_chunk_new(1 << 16),
                                      .field_blocks = g_ptr_array_new_with_free_func(g_free)};
    return set;
}

void dataset_destroy(dataset *set)
{
    if (!set)
        return;
    dataset_storage *storage = set->storage;
    g_array_unref(storage->images);
    g_array_unref(storage->classes);
    g_array_unref(storage->boxes);
    g_array_unref(storage->owners);
    g_hash_table_unref(storage->class_by_name);
    g_string_chunk_free(storage->texts);
    g_ptr_array_unref(storage->field_blocks);
    g_free(storage);
    g_free(set);
}

const char *dataset_keep_text(dataset *set, const char *text)
{
    return text ? g_string_chunk_insert(set->storage->texts, text) : NULL;
}

dataset_fields dataset_keep_fields(dataset *set, dataset_fields fields)
{
    dataset_storage *storage = set->storage;
    if (fields.count == 0)
        return (dataset_fields){0};
    if (fields.count > storage->spare_count) {
        storage->spare_count = MAX(fields.count, 4096);
        storage->spare_fields = g_new(dataset_field, storage->spare_count);
        g_ptr_array_add(storage->field_blocks, storage->spare_fields);
    }
    dataset_field *kept = storage->spare_fields;
    storage->spare_fields += fields.count;
    storage->spare_count -= fields.count;
    for (int i = 0; i < fields.count; i++) {
        kept[i] = fields.items[i];
        kept[i].name = g_string_chunk_insert_const(storage->texts, kept[i].name);
        if (kept[i].kind != FIELD_NUMBER)
            kept[i].text = dataset_keep_text(set, kept[i].text);
    }
    return (dataset_fields){kept, fields.count};
}

int dataset_add_class(dataset *set, const dataset_class *added)
{
    dataset_storage *storage = set->storage;
    const dataset_class kept = {dataset_keep_text(set, added->name),
                                dataset_keep_fields(set, added->fields)};
    set->classes = (void *)g_array_append_val(storage->classes, kept)->data;
    if (!g_hash_table_contains(storage->class_by_name, kept.name))
        g_hash_table_insert(storage->class_by_name, (char *)kept.name,
                            GINT_TO_POINTER(set->class_count));
    return set->class_count++;
}

int dataset_class_named(dataset *set, const char *name)
{
    void *index = NULL;
    if (g_hash_table_lookup_extended(set->storage->class_by_name, name, NULL, &index))
        return GPOINTER_TO_INT(index);
    return dataset_add_class(set, &(dataset_class){.name = name});
}

int dataset_add_image(dataset *set, const dataset_image *added)
{
    const dataset_image kept = {.name = dataset_keep_text(set, added->name),
                                .path = dataset_keep_text(set, added->path),
                                .width_px = added->width_px,
                                .height_px = added->height_px,
                                .group = dataset_keep_text(set, added->group),
                                .split = added->split,
                                .fields = dataset_keep_fields(set, added->fields)};
    set->images = (void *)g_array_append_val(set->storage->images, kept)->data;
    return set->image_count++;
}

void dataset_add_box(dataset *set, int image_index, const dataset_box *added)
{
    dataset_box kept = *added;
    kept.fields = dataset_keep_fields(set, added->fields);
    g_array_append_val(set->storage->boxes, kept);
    g_array_append_val(set->storage->owners, image_index);
    set->images[image_index].box_count++;
    set->box_count++;
}

void dataset_finish(dataset *set)
{
    dataset_storage *storage = set->storage;
    if (set->box_count == 0)
        return;
    dataset_box *boxes = (void *)storage->boxes->data;
    int *places = (void *)storage->owners->data;
    for (int i = 0, first = 0; i < set->image_count; i++) {
        set->images[i].boxes = boxes + first;
        first += set->images[i].box_count;
        set->images[i].box_count = 0;
    }
    /* A counting sort in place: each owner becomes the box's place, and cycles are followed. */
    for (int i = 0; i < set->box_count; i++) {
        dataset_image *owner = &set->images[places[i]];
        places[i] = (int)(owner->boxes - boxes) + owner->box_count++;
    }
    for (int i = 0; i < set->box_count; i++)
        while (places[i] != i) {
            const int place = places[i];
            const dataset_box displaced = boxes[place];
            boxes[place] = boxes[i];
            boxes[i] = displaced;
            places[i] = places[place];
            places[place] = place;
        }
}
