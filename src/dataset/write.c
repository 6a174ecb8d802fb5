#include "dataset/names.h"
#include "dataset/paths.h"
#include "dataset/reader.h"
#include "dataset/writer.h"
#include "input/still.h"

#include <string.h>

/* A dataset from elsewhere must not get any other file of the user's into the output. */
static bool is_picture(const char *path, byte_span bytes)
{
    return still_has_signature(path) ||
           (bytes.size > 12 &&
            (memcmp(bytes.data, "BM", 2) == 0 || memcmp(bytes.data + 8, "WEBP", 4) == 0));
}

alight_status writer_place_picture(const dataset_writer *writer, int index, const char *folder,
                                   alight_error *error)
{
    const dataset_image *image = &writer->set->images[index];
    if (staging_tick(writer->stage, index, writer->set->image_count, error))
        return ALIGHT_IO_ERROR;
    if (!writer->copy_pictures)
        return ALIGHT_OK;
    if (!image->path) {
        notes_remark(writer->notes, "pictures that were not found, so only their labels are "
                                    "written; --images DIR says where they are");
        return ALIGHT_OK;
    }
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(image->path, DATASET_MAX_MEGABYTES, &bytes, error);
    if (!file)
        return file_blame(image->path, error);
    if (!is_picture(image->path, bytes)) {
        REFUSE(error, "is not a picture; replace it, or give --labels-only");
        return file_blame(image->path, error);
    }
    g_autofree char *name = g_build_filename(folder, image->name, NULL);
    return staging_write(writer->stage, name,
                         &(GString){.str = (char *)bytes.data, .len = bytes.size}, error);
}

alight_status writer_list_classes(const dataset_writer *writer, const char *file,
                                  alight_error *error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < writer->set->class_count; i++)
        g_string_append_printf(lines, "%s\n", writer->set->classes[i].name);
    return lines->len ? staging_write(writer->stage, file, lines, error) : ALIGHT_OK;
}

void writer_lose_outer_fields(const dataset_writer *writer)
{
    const dataset *set = writer->set;
    notes_lose_fields(writer->notes, "dataset's", set->fields);
    for (int i = 0; i < set->class_count; i++)
        for (int k = 0; k < set->classes[i].fields.count; k++) {
            const dataset_fields one = {&set->classes[i].fields.items[k], 1};
            if (fields_number(one, "id") != i + 1)
                notes_lose_fields(writer->notes, "class", one);
        }
}

void writer_free_names(const dataset_writer *writer, dataset_fields fields,
                       const char *const *reserved)
{
    for (int i = 0; i < fields.count; i++) {
        dataset_field *field = (dataset_field *)&fields.items[i]; /* the dataset's own */
        if (!g_strv_contains(reserved, field->name))
            continue;
        g_autoptr(GString) name = g_string_new(field->name);
        while (fields_find(fields, name->str))
            g_string_prepend(name, "original_");
        notes_remark(writer->notes, "fields \"%s\" renamed \"%s\"", field->name, name->str);
        field->name = dataset_keep_text(writer->set, name->str);
    }
}

char *writer_label_path(const char *folder, const dataset_image *image, const char *ending)
{
    g_autofree char *stem = path_stem(image->name);
    return g_strconcat(folder, "/", stem, ending, NULL);
}

/* YOLO and VOC find a picture's labels by its path, in which some words have a meaning. */
static char *name_for_label_files(const char *name)
{
    g_autoptr(GString) path = g_string_prepend_c(g_string_new(name), '/');
    if (g_str_has_prefix(path->str, "/images/"))
        g_string_erase(path, 0, (gssize)strlen("/images"));
    while (g_string_replace(path, "/images/", "/images_/", 0) +
           g_string_replace(path, "/labels/", "/labels_/", 0))
        ;
    if (!path_is_picture(name))
        g_string_append(path, ".jpg");
    g_autofree char *stem = path_stem(path_leaf(path->str));
    if (g_ascii_strcasecmp(stem, "classes") == 0)
        g_string_insert_c(path, strrchr(path->str, '.') - path->str, '_');
    return g_strdup(path->str + 1);
}

static void rename_pictures(const dataset_writer *writer)
{
    dataset *set = writer->set;
    const bool has_label_files = writer->format != FORMAT_COCO && writer->format != FORMAT_CSV;
    g_autoptr(GHashTable) taken = names_taken_create();
    g_autoptr(GHashTable) whole_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < set->image_count; i++) {
        dataset_image *image = &set->images[i];
        g_autofree char *confined = name_confined(image->name);
        g_autofree char *fit =
            has_label_files ? name_for_label_files(confined) : g_strdup(confined);
        /* Without label files, a.jpg and a.png can both stay. */
        g_autofree char *chosen = has_label_files ? name_unique(taken, fit) : g_strdup(fit);
        while (g_hash_table_contains(whole_names, chosen)) {
            g_free(chosen);
            chosen = name_unique(taken, fit);
        }
        if (!g_str_equal(chosen, image->name)) {
            notes_remark(writer->notes, "pictures renamed, as their names were taken, led out of "
                                        "the folder or could not be files");
            g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(dataset_field));
            g_array_append_vals(fields, image->fields.items, (guint)image->fields.count);
            g_autofree char *valid = g_utf8_make_valid(image->name, -1);
            const dataset_field original = field_text("original_name", valid);
            if (!fields_find(image->fields, original.name))
                g_array_append_val(fields, original);
            image->fields =
                dataset_keep_fields(set, (dataset_fields){(void *)fields->data, (int)fields->len});
            image->name = dataset_keep_text(set, chosen);
        }
        g_hash_table_add(whole_names, (char *)image->name);
    }
}

/* VOC and CSV know a class by its name, and list each on a line. */
static void rename_classes(const dataset_writer *writer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < writer->set->class_count; i++) {
        dataset_class *each = &writer->set->classes[i];
        g_autofree char *name = g_strdup(each->name);
        for (char *at = name; *at; at++)
            *at = g_ascii_iscntrl(*at) ? ' ' : *at;
        if (!g_str_equal(g_strstrip(name), each->name)) {
            notes_loss(writer->notes, "control characters and outer spaces in class names");
            each->name = dataset_keep_text(writer->set, *name ? name : "unnamed");
        }
        if (!g_hash_table_add(seen, (char *)each->name) && writer->format != FORMAT_DARKNET)
            notes_loss(writer->notes, "the difference between classes called \"%s\"", each->name);
    }
}

alight_status dataset_write(dataset *set, dataset_format format, bool copy_pictures,
                            const staging *stage, dataset_notes *notes, alight_error *error)
{
    static alight_status (*const writers[FORMAT_COUNT])(const dataset_writer *, alight_error *) = {
        [FORMAT_COCO] = coco_write,
        [FORMAT_YOLO] = yolo_write,
        [FORMAT_DARKNET] = yolo_write,
        [FORMAT_VOC] = voc_write,
        [FORMAT_CSV] = csv_write};
    dataset_writer writer = {set, format, copy_pictures, false, stage, notes};
    const bool is_yolo = format == FORMAT_YOLO || format == FORMAT_DARKNET;
    for (int i = 0; i < set->image_count; i++) {
        const dataset_image *image = &set->images[i];
        writer.has_splits = writer.has_splits || image->split;
        if (format != FORMAT_CSV && (image->box_count > 0 || !is_yolo) &&
            dataset_need_size(image, &dataset_convert_terms, error))
            return ALIGHT_BAD_INPUT;
    }
    /* A field of this name is one that names no split, such as "holdout". */
    for (int i = 0; writer.has_splits && i < set->image_count; i++)
        writer_free_names(&writer, set->images[i].fields, (const char *[]){"split", NULL});
    rename_pictures(&writer);
    if (format != FORMAT_COCO && format != FORMAT_YOLO)
        rename_classes(&writer);
    return writers[format](&writer, error);
}
