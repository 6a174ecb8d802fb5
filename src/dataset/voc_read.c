/* One XML file for each picture. As in LabelImg, xmin is the box's edge, counted from 0. */
#include "dataset/paths.h"
#include "dataset/reader.h"
#include "dataset/spelling.h"
#include "dataset/xml_fields.h"

#include <libxml/parser.h>
#include <math.h>
#include <string.h>

static double number_in(const json_t *object, const char *name)
{
    return reader_number(json_object_get(object, name));
}

static alight_status read_object(dataset_reader *reader, int image_index, json_t *object,
                                 alight_error *error)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    const json_t *edges = json_object_get(object, "bndbox");
    const double left = number_in(edges, "xmin"), top = number_in(edges, "ymin");
    dataset_box box = {
        .box = {left, top, number_in(edges, "xmax") - left, number_in(edges, "ymax") - top}};
    if (!name || !*name)
        return REFUSE(error, "has no name; give it its class");
    if (isnan(box.box.width_px + box.box.height_px))
        return REFUSE(error, "has no bndbox of four numbers; give xmin, ymin, xmax and ymax");
    box.class_index = dataset_class_named(reader->set, name);
    if (g_strcmp0(json_string_value(json_object_get(object, "pose")), "Unspecified") == 0)
        json_object_del(object, "pose");
    reader_gather_members(reader, object, (const char *[]){"name", "bndbox", NULL});
    return reader_add_box(reader, image_index, box, error);
}

/* LabelImg pairs files by their names, and <filename> goes stale when they are renamed. */
static int add_image(dataset_reader *reader, json_t *top, const char *relative, GHashTable *splits)
{
    dataset_image image = {0};
    g_autofree char *own_stem = path_stem(relative);
    g_autofree char *stem =
        g_str_has_prefix(own_stem, "Annotations/") && g_hash_table_size(splits) > 0
            ? g_strdup(strchr(own_stem, '/') + 1)
            : path_without_layout(own_stem, &image.split);
    const char *listed = g_hash_table_lookup(splits, stem);
    image.split = listed ? split_from_name(listed) : image.split;
    const char *stated = json_string_value(json_object_get(top, "filename"));
    g_autofree char *leaf = g_strdelimit(g_strdup(stated ? stated : ""), "\\", '/');
    g_autofree char *name =
        *leaf ? g_strdup_printf("%.*s%s", (int)(path_leaf(stem) - stem), stem, path_leaf(leaf))
              : g_strdup(stem);
    g_autofree char *name_stem = path_stem(name);
    const bool agrees = g_str_equal(name_stem, stem);
    g_autofree char *path = agrees ? picture_search_find(&reader->search, name, image.split) : NULL;
    const bool by_stem =
        !path && ((path = picture_search_find(&reader->search, stem, image.split)) ||
                  (path = picture_search_find(&reader->search, own_stem, SPLIT_NONE)));
    if (by_stem && !agrees && *leaf)
        notes_remark(reader->notes, "pictures paired by the XML file's name, not its <filename>");
    const json_t *size = json_object_get(top, "size");
    image.name = by_stem ? stem : name;
    image.path = path;
    image.width_px = reader_side_px(number_in(size, "width"));
    image.height_px = reader_side_px(number_in(size, "height"));
    if (number_in(size, "depth") == 1)
        reader_gather(reader, field_number("depth", 1));
    reader_gather_members(reader, top, (const char *[]){"filename", "size", "object", NULL});
    return reader_add_image(reader, image);
}

static json_t *parse(const char *path, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, DATASET_MAX_LABEL_MEGABYTES, &bytes, error);
    if (!file)
        return NULL;
    xmlDoc *document = xmlReadMemory((const char *)bytes.data, (int)bytes.size, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlNode *root = xmlDocGetRootElement(document);
    const xmlError *failure = xmlGetLastError();
    json_t *top = NULL;
    if (!root)
        REFUSE(error,
               "line %d: is cut short, not XML of up to 256 levels or not in the encoding it "
               "states; save it again",
               failure ? failure->line : 1);
    else if (document->intSubset && document->intSubset->entities)
        REFUSE(error, "defines entities, which are not read; write their text out");
    else if (!g_str_equal((const char *)root->name, "annotation"))
        REFUSE(error, "is not a VOC <annotation>; move it out of the folder");
    else
        top = xml_children_json(root);
    xmlFreeDoc(document);
    xmlResetLastError();
    return top;
}

static alight_status read_file(dataset_reader *reader, const char *relative, GHashTable *splits,
                               alight_error *error)
{
    g_autofree char *path = g_build_filename(reader->folder, relative, NULL);
    json_auto_t *top = parse(path, error);
    if (!top)
        return file_blame(path, error);
    const int index = add_image(reader, top, relative, splits);
    json_t *objects = json_object_get(top, "object");
    const size_t count = json_is_array(objects) ? json_array_size(objects) : objects != NULL;
    for (size_t i = 0; i < count; i++)
        if (read_object(reader, index,
                        json_is_array(objects) ? json_array_get(objects, i) : objects, error)) {
            reader_blame_at("object", (long)i + 1, error);
            return file_blame(path, error);
        }
    return ALIGHT_OK;
}

static alight_status read_split(dataset_reader *reader, dataset_split split, GHashTable *splits,
                                alight_error *error)
{
    g_autofree char *folder = g_canonicalize_filename(reader->folder, NULL);
    const char *up = path_ends_in(folder, "/Annotations") ? "/.." : "";
    g_autofree char *path =
        g_strconcat(reader->folder, up, "/ImageSets/Main/", split_name(split), ".txt", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return ALIGHT_OK;
    g_autofree char *text = reader_text(path, DATASET_MAX_LIST_MEGABYTES, error);
    for (char *rest = text; rest;) {
        char *stem = strsep(&rest, "\n");
        if (*g_strstrip(stem) &&
            !g_hash_table_insert(splits, g_strdup(stem), (char *)split_name(split)))
            notes_loss(reader->notes, "the first split of pictures that are listed twice");
    }
    return text ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

alight_status voc_read(dataset_reader *reader, alight_error *error)
{
    g_autoptr(GHashTable) splits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *classes = g_build_filename(reader->folder, "classes.txt", NULL);
    if (reader_add_class_list(reader, classes, error))
        return ALIGHT_BAD_INPUT;
    if (reader->file)
        return read_file(reader, path_leaf(reader->file), splits, error);
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        if (read_split(reader, split, splits, error))
            return ALIGHT_BAD_INPUT;
    for (guint i = 0; i < reader->tree->len; i++)
        if (path_ends_in(reader->tree->pdata[i], ".xml") &&
            read_file(reader, reader->tree->pdata[i], splits, error))
            return ALIGHT_BAD_INPUT;
    return ALIGHT_OK;
}
