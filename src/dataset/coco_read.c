/* Jansson parses one picture or box at a time: a tree of the whole file would take ten times the
 * file's size. */
#include "dataset/reader.h"
#include "dataset/spelling.h"

#include <math.h>
#include <string.h>

typedef struct {
    dataset_reader *reader;
    const char *text, *end, *at;
    GHashTable *class_by_id, *image_by_id; /* ids as text, to an index */
    GString *key;
    GArray *about; /* of dataset_field */
} coco_file;

typedef alight_status element_reader(coco_file *file, json_t *element, alight_error *error);

static alight_status bad_json(const coco_file *file, const char *cause, alight_error *error)
{
    long line = 1;
    for (const char *at = file->text; at < file->at; at++)
        line += *at == '\n';
    return REFUSE(error, "line %ld: is cut short or not JSON (%s); export it again", line, cause);
}

static bool take(coco_file *file, char mark)
{
    file->at += strspn(file->at, " \t\n");
    const bool found = *file->at == mark;
    file->at += found && mark;
    return found;
}

static json_t *take_value(coco_file *file, alight_error *error)
{
    json_error_t failure;
    json_t *value = json_loadb(file->at, (size_t)(file->end - file->at),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &failure);
    file->at += failure.position;
    if (!value)
        bad_json(file, failure.text, error);
    return value;
}

static alight_status read_array(coco_file *file, const char *what, element_reader *read_element,
                                alight_error *error)
{
    if (!take(file, '['))
        return REFUSE(error, "its %s list is not a JSON array; export it again as COCO", what);
    if (take(file, ']'))
        return ALIGHT_OK;
    long number = 0;
    do {
        json_auto_t *element = take_value(file, error);
        if (!element)
            return ALIGHT_BAD_INPUT;
        number++;
        if (read_element && read_element(file, element, error))
            return reader_blame_at(what, number, error);
    } while (take(file, ','));
    return take(file, ']') ? ALIGHT_OK : bad_json(file, "',' or ']' expected", error);
}

/* 7 and "7" are one id. NULL if it is neither a number nor text. */
static const char *id_key(coco_file *file, const json_t *id)
{
    if (!json_is_number(id) && !json_is_string(id))
        return NULL;
    const dataset_field field = field_from_json("id", id, file->reader->texts);
    spell_plain(g_string_truncate(file->key, 0), &field);
    return file->key->str;
}

static alight_status claim_id(coco_file *file, GHashTable *by_id, const json_t *element, int index,
                              alight_error *error)
{
    const char *key = id_key(file, json_object_get(element, "id"));
    if (!key)
        return REFUSE(error, "has no id; give it one");
    if (!g_hash_table_insert(by_id, g_strdup(key), GINT_TO_POINTER(index)))
        return REFUSE(error, "its id %.40s is used twice; give each its own", key);
    return ALIGHT_OK;
}

static alight_status look_up(coco_file *file, GHashTable *by_id, const json_t *element,
                             const char *member, int *index, alight_error *error)
{
    const char *key = id_key(file, json_object_get(element, member));
    void *found = NULL;
    if (!key || !g_hash_table_lookup_extended(by_id, key, NULL, &found))
        return REFUSE(error, "its %s (%.40s) is not listed; list it, or remove the annotation",
                      member, key ? key : "none");
    *index = GPOINTER_TO_INT(found);
    return ALIGHT_OK;
}

static alight_status read_class(coco_file *file, json_t *element, alight_error *error)
{
    const char *name = json_string_value(json_object_get(element, "name"));
    if (!name || !*name)
        return REFUSE(error, "has no name; give it one");
    reader_gather_members(file->reader, element, (const char *[]){"name", NULL});
    const int index = dataset_add_class(file->reader->set,
                                        &(dataset_class){name, reader_take_fields(file->reader)});
    return claim_id(file, file->class_by_id, element, index, error);
}

static alight_status read_image(coco_file *file, json_t *element, alight_error *error)
{
    const dataset_image image = {
        .name = json_string_value(json_object_get(element, "file_name")),
        .width_px = reader_side_px(reader_number(json_object_get(element, "width"))),
        .height_px = reader_side_px(reader_number(json_object_get(element, "height")))};
    if (!image.name || !*image.name)
        return REFUSE(error, "has no file_name; give it one");
    reader_gather_members(file->reader, element,
                          (const char *[]){"file_name", "width", "height", NULL});
    return claim_id(file, file->image_by_id, element, reader_add_image(file->reader, image), error);
}

static void unquote_number(json_t *element, const char *name)
{
    const json_t *value = json_object_get(element, name);
    if (json_is_string(value) && isfinite(reader_number(value)))
        json_object_set_new(element, name, json_real(reader_number(value)));
}

static alight_status read_box(coco_file *file, json_t *element, alight_error *error)
{
    const json_t *bbox = json_object_get(element, "bbox");
    if (json_array_size(bbox) != 4)
        return REFUSE(error, "has no bbox of four numbers; give [x, y, width, height]");
    dataset_box box = {
        .box = {reader_number(json_array_get(bbox, 0)), reader_number(json_array_get(bbox, 1)),
                reader_number(json_array_get(bbox, 2)), reader_number(json_array_get(bbox, 3))}};
    int image = 0;
    if (look_up(file, file->image_by_id, element, "image_id", &image, error) ||
        look_up(file, file->class_by_id, element, "category_id", &box.class_index, error))
        return ALIGHT_BAD_INPUT;
    unquote_number(element, "area");
    unquote_number(element, "score");
    if (reader_number(json_object_get(element, "area")) == box.box.width_px * box.box.height_px)
        json_object_del(element, "area");
    reader_gather_members(file->reader, element,
                          (const char *[]){"bbox", "image_id", "category_id", NULL});
    return reader_add_box(file->reader, image, box, error);
}

/* Sets *later if the boxes come before what they refer to, and must be read again. */
static alight_status read_member(coco_file *file, const char *name, const char **later,
                                 alight_error *error)
{
    dataset *set = file->reader->set;
    if (g_str_equal(name, "categories"))
        return read_array(file, "category", read_class, error);
    if (g_str_equal(name, "images"))
        return read_array(file, "image", read_image, error);
    if (g_str_equal(name, "annotations")) {
        const bool ready = set->class_count > 0 && set->image_count > 0;
        *later = ready ? NULL : file->at;
        return read_array(file, "annotation", ready ? read_box : NULL, error);
    }
    json_auto_t *value = take_value(file, error);
    if (!value)
        return ALIGHT_BAD_INPUT;
    const dataset_field field = field_from_json(name, value, file->reader->texts);
    g_array_append_vals(file->about, dataset_keep_fields(set, (dataset_fields){&field, 1}).items,
                        1);
    return ALIGHT_OK;
}

static alight_status read_top(coco_file *file, alight_error *error)
{
    if (take(file, '['))
        return REFUSE(error, "is a list, as detections are; give a COCO file with images, "
                             "annotations and categories");
    if (!take(file, '{'))
        return bad_json(file, "'{' expected", error);
    const char *later = NULL;
    do {
        json_auto_t *name = take_value(file, error);
        if (!json_is_string(name) || !take(file, ':'))
            return bad_json(file, "a name and ':' expected", error);
        if (read_member(file, json_string_value(name), &later, error))
            return ALIGHT_BAD_INPUT;
    } while (take(file, ','));
    if (!take(file, '}') || !take(file, '\0'))
        return bad_json(file, "',' or a final '}' expected", error);
    file->at = later;
    return later ? read_array(file, "annotation", read_box, error) : ALIGHT_OK;
}

alight_status coco_read(dataset_reader *reader, alight_error *error)
{
    g_autofree char *text = reader_text(reader->file, error);
    if (!text)
        return ALIGHT_BAD_INPUT;
    g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) about = g_array_new(FALSE, FALSE, sizeof(dataset_field));
    coco_file file = {reader, text, text + strlen(text), text, classes, images, key, about};
    if (read_top(&file, error))
        return file_blame(reader->file, error);
    reader->set->fields =
        dataset_keep_fields(reader->set, (dataset_fields){(void *)about->data, (int)about->len});
    return ALIGHT_OK;
}
