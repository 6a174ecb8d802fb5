/* Tells a dataset's format from its files. */
#include "dataset/mix.h"
#include "dataset/names.h"
#include "dataset/paths.h"
#include "dataset/reader.h"
#include "dataset/staging.h"
#include "run/claim.h"

#include <string.h>

static const char *const names[FORMAT_COUNT] = {"", "coco", "yolo", "darknet", "voc", "csv"};

const dataset_terms dataset_convert_terms = {.format = "--from",
                                             .origin = "--origin",
                                             .images = "--images",
                                             .classes = "--classes",
                                             .or_sizes = ", --sizes-from DATASET or --size WxH",
                                             .or_bare = ""};

const char *format_name(dataset_format format)
{
    return names[format];
}

dataset_format format_from_name(const char *name)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return (dataset_format)i;
    return FORMAT_UNKNOWN;
}

box_origin origin_from_name(const char *name)
{
    if (g_ascii_strcasecmp(name, "corner") == 0)
        return ORIGIN_CORNER;
    return g_ascii_strcasecmp(name, "centre") == 0 || g_ascii_strcasecmp(name, "center") == 0
               ? ORIGIN_CENTRE
               : ORIGIN_UNKNOWN;
}

static dataset_format format_of_file(const char *path)
{
    static const struct {
        const char *ending;
        dataset_format format;
    } endings[] = {{".json", FORMAT_COCO}, {".xml", FORMAT_VOC},   {".csv", FORMAT_CSV},
                   {".tsv", FORMAT_CSV},   {".yaml", FORMAT_YOLO}, {".yml", FORMAT_YOLO},
                   {".data", FORMAT_YOLO}, {".txt", FORMAT_YOLO}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (path_ends_in(path, endings[i].ending))
            return endings[i].format;
    return FORMAT_UNKNOWN;
}

/* Whether a file in a folder holds labels, rather than settings or a list of names. */
static bool holds_labels(const char *relative, dataset_format format)
{
    g_autofree char *stem = path_stem(path_leaf(relative));
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    if (format == FORMAT_YOLO)
        return g_str_equal(relative, "data.yaml") || path_ends_in(relative, ".data") ||
               (path_ends_in(relative, ".txt") && !strstr(relative, "ImageSets/") &&
                !split_from_name(stem) && !g_str_has_prefix(lower, "readme") &&
                !g_str_has_prefix(lower, "licen") && !g_str_has_suffix(lower, "classes"));
    return format != FORMAT_UNKNOWN;
}

/* Sets the format and, of those that are one file, *file. */
static alight_status survey(dataset_reader *reader, dataset_format *format, char **file,
                            alight_error *error)
{
    const GPtrArray *tree = reader->tree;
    const char *first[FORMAT_COUNT] = {0}, *second[FORMAT_COUNT] = {0};
    for (guint i = 0; i < tree->len; i++) {
        const char *relative = g_ptr_array_index(tree, i);
        const dataset_format its = format_of_file(relative);
        if (holds_labels(relative, its) && !second[its])
            *(first[its] ? &second[its] : &first[its]) = relative;
    }
    if (!*format) {
        for (int i = FORMAT_COCO; i < FORMAT_COUNT; i++) {
            if (first[i] && *format)
                return REFUSE(error,
                              "has both %s (%.80s) and %s (%.80s); name a file, or give "
                              "%s FORMAT",
                              names[*format], first[*format], names[i], first[i],
                              reader->terms->format);
            *format = first[i] ? (dataset_format)i : *format;
        }
    }
    if (!first[*format] && (*format || !reader->options->labels_optional))
        return REFUSE(error, "has no %s labels; give the folder or file that holds them%s",
                      *format ? names[*format] : "COCO, YOLO, VOC or CSV", reader->terms->or_bare);
    if (second[*format] && (*format == FORMAT_COCO || *format == FORMAT_CSV))
        return REFUSE(error, "has both %.80s and %.80s; name the file to read", first[*format],
                      second[*format]);
    if (*format == FORMAT_COCO || *format == FORMAT_CSV)
        *file = g_build_filename(reader->folder, first[*format], NULL);
    return ALIGHT_OK;
}

/* The one file that describes a folder which Alight wrote, or NULL. */
static char *own_file(const char *folder, dataset_format format)
{
    static const char *const own[] = {"annotations.json", "labels.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        g_autofree char *path = g_build_filename(folder, own[i], NULL);
        if ((!format || format == format_of_file(path)) && g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static alight_status choose(dataset_reader *reader, const char *path, dataset_format *format,
                            char **file, alight_error *error)
{
    *format = *format == FORMAT_DARKNET ? FORMAT_YOLO : *format;
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    if (staging_check_finished(folder, error))
        return ALIGHT_BAD_INPUT;
    *file = is_folder ? own_file(path, *format) : g_strdup(path);
    if (!*file && claim_is_unfinished(path)) {
        REFUSE(error, "is unfinished; run the command that began it again, and it will go on");
        return file_blame(path, error);
    }
    if (!*file) {
        reader->folder = path;
        reader->tree = path_list_tree(path, error);
        if (!reader->tree)
            return ALIGHT_BAD_INPUT;
        return survey(reader, format, file, error) ? file_blame(path, error) : ALIGHT_OK;
    }
    size_t size_bytes = 0;
    if (file_check(*file, &size_bytes, error))
        return file_blame(*file, error);
    *format = *format ? *format : format_of_file(*file);
    if (*format)
        return ALIGHT_OK;
    REFUSE(error, "its name does not tell its format; give %s coco, yolo, voc or csv",
           reader->terms->format);
    return file_blame(path, error);
}

static alight_status bare_read(dataset_reader *reader, G_GNUC_UNUSED alight_error *error)
{
    for (guint i = 0; i < reader->tree->len; i++) {
        const char *relative = g_ptr_array_index(reader->tree, i);
        g_autofree char *path = g_build_filename(reader->folder, relative, NULL);
        if (path_is_picture(relative))
            reader_add_image(reader, (dataset_image){.name = relative, .path = path});
    }
    return ALIGHT_OK;
}

static void remark_on_classes(const dataset *set, dataset_notes *notes)
{
    g_autoptr(GHashTable) by_letters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < set->class_count; i++) {
        const char *name = set->classes[i].name;
        char *letters = name_folded(name);
        const char *other = g_hash_table_lookup(by_letters, letters);
        if (other && !g_str_equal(other, name))
            notes_remark(notes, "\"%s\" and \"%s\" are two classes; is one a slip?", other, name);
        g_hash_table_insert(by_letters, letters, (char *)name);
    }
}

alight_status dataset_read(const char *path, dataset_read_options *options, dataset **out,
                           dataset_notes *notes, alight_error *error)
{
    static alight_status (*const readers[FORMAT_COUNT])(dataset_reader *, alight_error *) = {
        [FORMAT_UNKNOWN] = bare_read,
        [FORMAT_COCO] = coco_read,
        [FORMAT_YOLO] = yolo_read,
        [FORMAT_VOC] = voc_read,
        [FORMAT_CSV] = csv_read};
    *out = NULL;
    const dataset_terms *terms = options->terms ? options->terms : &dataset_convert_terms;
    if (options->pictures_folder && !g_file_test(options->pictures_folder, G_FILE_TEST_IS_DIR)) {
        REFUSE(error, "is not a folder; give %s the folder of the pictures", terms->images);
        return file_blame(options->pictures_folder, error);
    }
    dataset_reader reader = {.options = options, .terms = terms, .notes = notes};
    g_autofree char *file = NULL;
    alight_status status = choose(&reader, path, &options->format, &file, error);
    g_autofree char *folder = file ? g_path_get_dirname(file) : g_strdup(path);
    if (status == ALIGHT_OK) {
        reader.folder = folder;
        reader.file = file;
        reader_begin(&reader);
        status = readers[options->format](&reader, error);
    }
    if (reader.is_past_limits) {
        REFUSE(error,
               "has a picture, box or class with over %d fields, or a field of over %d MB; leave "
               "those out",
               DATASET_MAX_FIELDS, DATASET_MAX_LABEL_MEGABYTES);
        status = file_blame(path, error);
    }
    if (status == ALIGHT_OK && reader.set->image_count == 0) {
        if (fields_find(reader.set->fields, MIX_KEY))
            REFUSE(error, "is a mix, which only `alight train --data` reads; give one of its "
                          "parts, or a split that a run wrote");
        else
            REFUSE(error, "lists no pictures; give a dataset that has some");
        status = file_blame(path, error);
    }
    if (status == ALIGHT_OK && picture_search_check(reader.set, error))
        status = file_blame(path, error);
    if (status == ALIGHT_OK) {
        dataset_finish(reader.set);
        remark_on_classes(reader.set, notes);
        *out = g_steal_pointer(&reader.set);
    }
    reader_clear(&reader);
    return status;
}
