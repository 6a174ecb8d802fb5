#include "dataset/reader.h"

#include "dataset/paths.h"
#include "dataset/spelling.h"
#include "input/numbers.h"
#include "input/still.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_COORDINATE_PX 1e7

void reader_begin(dataset_reader *reader)
{
    reader->set = dataset_create();
    reader->fields = g_array_new(FALSE, FALSE, sizeof(dataset_field));
    reader->texts = g_string_chunk_new(1 << 12);
    reader->search =
        picture_search_begin(reader->options, reader->folder, reader->file, reader->notes);
    reader->sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const dataset *other = reader->options->sizes_from;
    for (int i = 0; other && i < other->image_count; i++)
        g_hash_table_insert(reader->sizes, path_stem(other->images[i].name), &other->images[i]);
}

void reader_clear(dataset_reader *reader)
{
    dataset_destroy(reader->set);
    g_clear_pointer(&reader->tree, g_ptr_array_unref);
    picture_search_clear(&reader->search);
    g_clear_pointer(&reader->sizes, g_hash_table_unref);
    g_clear_pointer(&reader->fields, g_array_unref);
    g_clear_pointer(&reader->texts, g_string_chunk_free);
}

char *reader_text(const char *path, int max_megabytes, alight_error *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size == 0)
        return g_strdup("");
    char *text = file_text(path, max_megabytes, error);
    byte_span bytes;
    g_autoptr(GMappedFile) file =
        text && strstr(text, "\uFFFD") ? file_map(path, max_megabytes, &bytes, NULL) : NULL;
    if (file && !g_utf8_validate_len((const char *)bytes.data, bytes.size, NULL)) {
        REFUSE(error, "has bytes that are not UTF-8, so its names would be garbled; save it as "
                      "UTF-8 text");
        g_clear_pointer(&text, g_free);
    }
    if (!text)
        file_blame(path, error);
    return text;
}

alight_status reader_add_class_list(dataset_reader *reader, const char *path, alight_error *error)
{
    if (reader->options->classes_path)
        path = reader->options->classes_path;
    else if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        return ALIGHT_OK;
    g_autofree char *text = reader_text(path, DATASET_MAX_NAMES_MEGABYTES, error);
    if (!text)
        return ALIGHT_BAD_INPUT;
    g_auto(GStrv) names = g_strsplit(g_strchomp(text), "\n", -1);
    for (int i = 0; names[i]; i++) {
        if (!*g_strstrip(names[i])) {
            REFUSE(error,
                   "line %d is empty, so the classes after it may be numbered either way; "
                   "remove it, or name that class",
                   i + 1);
            return file_blame(path, error);
        }
        dataset_add_class(reader->set, &(dataset_class){.name = names[i]});
    }
    return ALIGHT_OK;
}

bool reader_is_label(const char *name)
{
    return g_strv_contains((const char *[]){"slope_deg", "height_m", "adjusted_height_m", NULL},
                           name);
}

void reader_gather(dataset_reader *reader, dataset_field field)
{
    reader->is_past_limits = reader->is_past_limits || reader->fields->len == DATASET_MAX_FIELDS;
    if (reader->is_past_limits)
        return;
    if (field.kind != FIELD_NUMBER && reader_is_label(field.name)) {
        const double number = text_number(field.text);
        if (isnan(number) && !field_is_empty(&field))
            notes_loss(reader->notes, "values of %s that are not numbers", field.name);
        field = field_number(field.name, number);
    }
    const dataset_fields so_far = {(void *)reader->fields->data, (int)reader->fields->len};
    if (fields_find(so_far, field.name))
        notes_loss(reader->notes, "a second field called \"%s\"", field.name);
    else
        g_array_append_val(reader->fields, field);
}

void reader_gather_members(dataset_reader *reader, json_t *object, const char *const *known)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        if (!g_strv_contains(known, name))
            reader_gather(reader, field_from_json(name, json_object_iter_value(at), reader->texts));
    }
}

double reader_number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : text_number(json_string_value(value));
}

dataset_fields reader_take_fields(dataset_reader *reader)
{
    const dataset_fields fields = {(void *)reader->fields->data, (int)reader->fields->len};
    g_array_set_size(reader->fields, 0);
    return fields;
}

int reader_side_px(double side_px)
{
    return side_px >= 1 && side_px <= MAX_COORDINATE_PX ? (int)lround(side_px) : 0;
}

/* Labelling tools show a picture turned as its EXIF says, and boxes are drawn on that. */
static void measure(dataset_reader *reader, dataset_image *image)
{
    stored_header header;
    int width_px = reader->options->width_px, height_px = reader->options->height_px;
    g_autofree char *stem = path_stem(image->name);
    const dataset_image *twin = g_hash_table_lookup(reader->sizes, stem);
    const bool stated = image->width_px && image->height_px;
    if (image->path && still_read_stored(image->path, &header, NULL) == ALIGHT_OK) {
        const bool on_its_side = header.tags.orientation >= 5;
        width_px = reader_side_px((double)(on_its_side ? header.height_px : header.width_px));
        height_px = reader_side_px((double)(on_its_side ? header.width_px : header.height_px));
        if (stated && (width_px != image->width_px || height_px != image->height_px))
            notes_remark(reader->notes, "pictures of another size than their labels state, which "
                                        "was taken; were they resized or turned?");
    } else if (twin) {
        width_px = twin->width_px;
        height_px = twin->height_px;
    }
    if (!stated) {
        image->width_px = width_px;
        image->height_px = height_px;
    }
}

int reader_add_image(dataset_reader *reader, dataset_image image)
{
    g_autoptr(GString) group = NULL;
    for (guint i = reader->fields->len; i-- > 0;) {
        const dataset_field *field = &g_array_index(reader->fields, dataset_field, i);
        if (g_str_equal(field->name, "group") && !field_is_empty(field)) {
            group = g_string_new(NULL);
            spell_plain(group, field);
            image.group = group->str;
        } else if (g_str_equal(field->name, "split") && field->kind == FIELD_TEXT &&
                   split_from_name(field->text)) {
            image.split = split_from_name(field->text);
        } else {
            continue;
        }
        g_array_remove_index(reader->fields, i);
    }
    image.fields = reader_take_fields(reader);
    g_autofree char *found =
        image.path ? NULL : picture_search_find(&reader->search, image.name, image.split);
    image.path = found ? found : image.path;
    const bool lacks_ending = image.path && !path_is_picture(image.name);
    g_autofree char *name =
        g_strconcat(image.name, lacks_ending ? strrchr(image.path, '.') : "", NULL);
    image.name = name;
    measure(reader, &image);
    return dataset_add_image(reader->set, &image);
}

static alight_status read_flag(const dataset_field *field, bool *flag, alight_error *error)
{
    if (field->kind == FIELD_NUMBER && (field->number == 0 || field->number == 1)) {
        *flag = field->number == 1;
        return ALIGHT_OK;
    }
    g_autoptr(GString) value = g_string_new(NULL);
    spell_plain(value, field);
    g_string_ascii_down(value);
    *flag = g_strv_contains((const char *[]){"1", "true", "yes", NULL}, value->str);
    if (*flag || field_is_empty(field) ||
        g_strv_contains((const char *[]){"0", "false", "no", "unspecified", NULL}, value->str))
        return ALIGHT_OK;
    return REFUSE(error, "%s is \"%.40s\"; give 0 or 1", field->name, value->str);
}

alight_status reader_add_box(dataset_reader *reader, int image_index, dataset_box box,
                             alight_error *error)
{
    const alight_box *at = &box.box;
    const dataset_image *image = &reader->set->images[image_index];
    if (!(fabs(at->x_px) + fabs(at->y_px) + at->width_px + at->height_px <= MAX_COORDINATE_PX))
        return REFUSE(error, "the box is not four numbers of a picture's size; correct it");
    if (at->width_px < 0 || at->height_px < 0)
        return REFUSE(error, "the box is %g by %g pixels; give it a positive width and height",
                      at->width_px, at->height_px);
    if (at->width_px == 0 || at->height_px == 0)
        notes_remark(reader->notes, "boxes without any area");
    if (image->width_px &&
        (fmin(at->x_px, at->y_px) < -1 || at->x_px + at->width_px > image->width_px + 1 ||
         at->y_px + at->height_px > image->height_px + 1))
        notes_remark(reader->notes, "boxes that reach outside their picture");
    for (guint i = reader->fields->len; i-- > 0;) {
        const dataset_field *field = &g_array_index(reader->fields, dataset_field, i);
        const bool is_crowd = g_str_equal(field->name, "iscrowd");
        if (!is_crowd && !g_str_equal(field->name, "difficult"))
            continue;
        if (read_flag(field, is_crowd ? &box.crowd : &box.difficult, error))
            return ALIGHT_BAD_INPUT;
        g_array_remove_index(reader->fields, i);
    }
    box.fields = reader_take_fields(reader);
    dataset_add_box(reader->set, image_index, &box);
    g_string_chunk_clear(reader->texts);
    return ALIGHT_OK;
}

alight_status dataset_need_size(const dataset_image *image, const dataset_terms *terms,
                                alight_error *error)
{
    if (image->width_px && image->height_px)
        return ALIGHT_OK;
    return REFUSE(error, "the size of \"%.100s\" is needed, and %s; give %s DIR%s", image->name,
                  image->path ? "it is not a readable JPEG, PNG or TIFF"
                              : "the picture is not there",
                  terms->images, terms->or_sizes);
}

alight_status reader_blame_at(const char *what, long number, alight_error *error)
{
    g_autofree char *where = g_strdup_printf("%s %ld", what, number);
    return file_blame(where, error);
}
