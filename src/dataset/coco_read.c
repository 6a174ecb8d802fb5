/* Reads COCO's JSON one picture or box at a time. */
#include "dataset/coco_writer.h"
#include "dataset/ids.h"
#include "dataset/json_cursor.h"
#include "dataset/reader.h"
#include "dataset/spelling.h"

#include <math.h>

typedef struct {
    dataset_reader *reader;
    json_cursor cursor;
    id_table classes, images;
    GArray *about; /* of dataset_field */
} coco_file;

typedef alight_status element_reader(coco_file *file, alight_error *error);

static alight_status read_array(coco_file *file, const char *what, element_reader *read_element,
                                alight_error *error)
{
    json_cursor *cursor = &file->cursor;
    if (cursor_peek(cursor) != '[' && cursor->at < cursor->end)
        return REFUSE(error, "its %s list is not a JSON array; export it again as COCO", what);
    long number = 1;
    for (bool more = cursor_enter(cursor, '['); more; more = cursor_next(cursor, ']'), number++)
        if (read_element(file, error) && !cursor->fault)
            return reader_blame_at(what, number, error);
    return cursor_check(cursor, error);
}

static bool is_wanted(const coco_file *file, const json_token *value)
{
    return value->kind != TOKEN_NESTED || !file->reader->options->plain_fields_only;
}

static void gather(coco_file *file, const json_token *name, const json_token *value)
{
    GStringChunk *texts = file->reader->texts;
    if (file->cursor.fault || !is_wanted(file, value))
        return;
    if (value->length > (size_t)DATASET_MAX_LABEL_MEGABYTES * 1000000)
        file->reader->is_past_limits = true;
    else
        reader_gather(file->reader, token_field(token_text(name, texts), value, texts));
}

/* Gathers an object's members as fields, but for the known ones, which go to values. The id is
 * both. */
static void read_members(coco_file *file, const char *const *known, json_token *values,
                         json_token *id)
{
    json_cursor *cursor = &file->cursor;
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        json_token name, value;
        cursor_name(cursor, &name);
        cursor_value(cursor, &value);
        int i = 0;
        while (known[i] && !token_is(&name, known[i]))
            i++;
        if (known[i])
            values[i] = value;
        else
            gather(file, &name, &value);
        if (token_is(&name, "id"))
            *id = value;
    }
}

static bool is_id(const json_token *id)
{
    return id->kind == TOKEN_NUMBER || id->kind == TOKEN_TEXT;
}

static alight_status claim_id(coco_file *file, id_table *ids, const json_token *id, int index,
                              alight_error *error)
{
    if (!is_id(id))
        return REFUSE(error, "has no id; give it one");
    const dataset_field field = token_field("id", id, file->reader->texts);
    if (ids_add(ids, &field, index))
        return ALIGHT_OK;
    g_autofree char *spelled = id_spelled(&field);
    return REFUSE(error, "its id %.40s is used twice; give each its own", spelled);
}

static alight_status look_up(coco_file *file, const id_table *ids, const json_token *id,
                             const char *member, int *index, alight_error *error)
{
    const dataset_field field = token_field(member, id, file->reader->texts);
    *index = is_id(id) ? ids_find(ids, &field) : -1;
    if (*index >= 0)
        return ALIGHT_OK;
    g_autofree char *spelled = id_spelled(&field);
    return REFUSE(error, "its %s (%.40s) is not listed; list it, or remove the annotation", member,
                  is_id(id) ? spelled : "none");
}

/* NULL if there is none. */
static const char *name_of(const coco_file *file, const json_token *name, const json_token *id)
{
    GStringChunk *texts = file->reader->texts;
    const char *text = token_text(name, texts);
    if (text && *text)
        return text;
    if (!file->reader->options->for_scoring || !is_id(id))
        return NULL;
    const dataset_field field = token_field("id", id, texts);
    g_autofree char *spelled = id_spelled(&field);
    return g_string_chunk_insert(texts, spelled);
}

static alight_status read_class(coco_file *file, alight_error *error)
{
    json_token value = {0}, id = {0};
    read_members(file, (const char *[]){"name", NULL}, &value, &id);
    const char *name = name_of(file, &value, &id);
    if (!name)
        return REFUSE(error, "has no name; give it one");
    const int index = dataset_add_class(file->reader->set,
                                        &(dataset_class){name, reader_take_fields(file->reader)});
    return claim_id(file, &file->classes, &id, index, error);
}

static alight_status read_image(coco_file *file, alight_error *error)
{
    json_token values[3] = {0}, id = {0};
    g_string_chunk_clear(file->reader->texts);
    read_members(file, (const char *[]){"file_name", "width", "height", NULL}, values, &id);
    const dataset_image image = {.name = name_of(file, &values[0], &id),
                                 .width_px = reader_side_px(token_number(&values[1])),
                                 .height_px = reader_side_px(token_number(&values[2]))};
    if (!image.name)
        return REFUSE(error, "has no file_name; give it one");
    return claim_id(file, &file->images, &id, reader_add_image(file->reader, image), error);
}

/* An area that the box itself tells is not kept. */
static void drop_plain_area(GArray *fields, const alight_box *box)
{
    const dataset_field *items = (void *)fields->data;
    const dataset_field *area = fields_find((dataset_fields){items, (int)fields->len}, "area");
    if (area && area->kind == FIELD_NUMBER && area->number == box->width_px * box->height_px)
        g_array_remove_index(fields, (guint)(area - items));
}

static alight_status read_box(coco_file *file, alight_error *error)
{
    json_cursor *cursor = &file->cursor;
    json_token image_id = {0}, class_id = {0}, name, value;
    dataset_box box = {0};
    bool has_box = false;
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        cursor_name(cursor, &name);
        if (token_is(&name, "bbox")) {
            has_box = cursor_box(cursor, &box.box);
        } else if (token_is(&name, "image_id")) {
            cursor_value(cursor, &image_id);
        } else if (token_is(&name, "category_id")) {
            cursor_value(cursor, &class_id);
        } else {
            cursor_value(cursor, &value);
            if (value.kind == TOKEN_TEXT && (token_is(&name, "area") || token_is(&name, "score")) &&
                fabs(token_number(&value)) < EXACT_LIMIT)
                value = (json_token){.kind = TOKEN_NUMBER, .number = token_number(&value)};
            gather(file, &name, &value);
        }
    }
    if (!has_box)
        return REFUSE(error, "has no bbox of four numbers; give [x, y, width, height]");
    int image = 0;
    if (look_up(file, &file->images, &image_id, "image_id", &image, error) ||
        look_up(file, &file->classes, &class_id, "category_id", &box.class_index, error))
        return ALIGHT_BAD_INPUT;
    drop_plain_area(file->reader->fields, &box.box);
    return reader_add_box(file->reader, image, box, error);
}

/* Sets *later if the boxes come before what they refer to, and must be read again. */
static alight_status read_member(coco_file *file, const json_token *name, const char **later,
                                 alight_error *error)
{
    dataset *set = file->reader->set;
    if (token_is(name, "categories"))
        return read_array(file, "category", read_class, error);
    if (token_is(name, "images"))
        return read_array(file, "image", read_image, error);
    const bool is_boxes = token_is(name, "annotations");
    if (is_boxes && set->class_count > 0 && set->image_count > 0)
        return read_array(file, "annotation", read_box, error);
    json_token value;
    cursor_value(&file->cursor, &value);
    if (token_is(name, COCO_VERSION_KEY) && !file->cursor.fault)
        return file_check_version("a dataset", token_number(&value), COCO_VERSION, error);
    if (is_boxes) {
        *later = value.text;
    } else {
        gather(file, name, &value);
        const dataset_fields kept = dataset_keep_fields(set, reader_take_fields(file->reader));
        g_array_append_vals(file->about, kept.items, (guint)kept.count);
    }
    return ALIGHT_OK;
}

static alight_status read_top(coco_file *file, alight_error *error)
{
    json_cursor *cursor = &file->cursor;
    if (cursor_peek(cursor) == '[')
        return REFUSE(error, "is a list, as detections are; give a COCO file with images, "
                             "annotations and categories");
    const char *later = NULL;
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        json_token name;
        cursor_name(cursor, &name);
        if (read_member(file, &name, &later, error))
            return ALIGHT_BAD_INPUT;
    }
    if (cursor_finish(cursor, error))
        return ALIGHT_BAD_INPUT;
    cursor->at = later;
    return later ? read_array(file, "annotation", read_box, error) : ALIGHT_OK;
}

alight_status coco_read(dataset_reader *reader, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) map = file_map(reader->file, DATASET_MAX_MEGABYTES, &bytes, error);
    if (!map)
        return file_blame(reader->file, error);
    g_autoptr(GArray) about = g_array_new(FALSE, FALSE, sizeof(dataset_field));
    coco_file file = {reader, cursor_begin(bytes), ids_create(), ids_create(), about};
    const alight_status status = read_top(&file, error);
    ids_clear(&file.classes);
    ids_clear(&file.images);
    if (status)
        return file_blame(reader->file, error);
    reader->set->fields =
        dataset_keep_fields(reader->set, (dataset_fields){(void *)about->data, (int)about->len});
    return ALIGHT_OK;
}
