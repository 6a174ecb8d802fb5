/* LabelImg's XML in VOC's folders. Fields become further elements, which other tools pass over. */
#include "dataset/paths.h"
#include "dataset/writer.h"
#include "dataset/xml_fields.h"

#include <math.h>

static void put_number(GString *xml, int depth, const char *name, double number)
{
    const dataset_field field = field_number(name, number);
    xml_put_field(xml, depth, &field);
}

/* The field of this name if there is one, or else the value that LabelImg would write. */
static void put_usual(GString *xml, int depth, dataset_fields fields, dataset_field usual)
{
    const dataset_field *own = fields_find(fields, usual.name);
    xml_put_field(xml, depth, own ? own : &usual);
}

static void put_others(const dataset_writer *writer, GString *xml, int depth, dataset_fields fields,
                       const char *const *written)
{
    for (int i = 0; i < fields.count; i++) {
        const dataset_field *field = &fields.items[i];
        if (field_is_empty(field) || g_strv_contains(written, field->name))
            continue;
        if (xml_holds_name(field->name))
            xml_put_field(xml, depth, field);
        else
            notes_loss(writer->notes, "the field \"%s\", as no XML element has such a name",
                       field->name);
    }
}

static void put_box(const dataset_writer *writer, const dataset_image *image,
                    const dataset_box *box, GString *xml)
{
    static const char *const names[] = {"xmin", "ymin", "xmax", "ymax"};
    const alight_box *at = &box->box;
    const double exact[] = {at->x_px, at->y_px, at->x_px + at->width_px, at->y_px + at->height_px};
    double edges[4], moved_px = 0;
    for (int i = 0; i < 4; i++) {
        edges[i] = round(exact[i]);
        if (i >= 2 && edges[i] == edges[i - 2] && exact[i] > exact[i - 2])
            edges[i]++;
        moved_px = fmax(moved_px, fabs(edges[i] - exact[i]));
    }
    if (moved_px > 1e-6)
        notes_loss(writer->notes, "fractions of a pixel in boxes");
    const bool at_border = fmin(edges[0], edges[1]) <= 1 || edges[2] >= image->width_px ||
                           edges[3] >= image->height_px;
    writer_free_names(writer, box->fields, (const char *[]){"name", "bndbox", NULL});
    g_string_append(xml, "\t<object>\n");
    xml_put_text(xml, 2, "name", writer->set->classes[box->class_index].name);
    put_usual(xml, 2, box->fields, field_text("pose", "Unspecified"));
    put_usual(xml, 2, box->fields, field_number("truncated", at_border));
    put_number(xml, 2, "difficult", box->difficult || box->crowd);
    g_string_append(xml, "\t\t<bndbox>\n");
    for (int i = 0; i < 4; i++)
        put_number(xml, 3, names[i], edges[i]);
    g_string_append(xml, "\t\t</bndbox>\n");
    if (box->crowd) {
        put_number(xml, 2, "iscrowd", 1);
        notes_remark(writer->notes, "crowd boxes also marked difficult, so that other tools do not "
                                    "count them");
    }
    put_others(writer, xml, 2, box->fields, (const char *[]){"pose", "truncated", NULL});
    g_string_append(xml, "\t</object>\n");
}

static alight_status write_image(const dataset_writer *writer, const dataset_image *image,
                                 alight_error *error)
{
    g_autoptr(GString) xml = g_string_new("<annotation>\n");
    writer_free_names(writer, image->fields, (const char *[]){"filename", "size", "object", NULL});
    put_usual(xml, 1, image->fields, field_text("folder", "JPEGImages"));
    xml_put_text(xml, 1, "filename", path_leaf(image->name));
    put_usual(xml, 1, image->fields, field_json("source", "{\"database\":\"Unknown\"}"));
    g_string_append(xml, "\t<size>\n");
    put_number(xml, 2, "width", image->width_px);
    put_number(xml, 2, "height", image->height_px);
    const bool grey = fields_number(image->fields, "depth") == 1;
    put_number(xml, 2, "depth", grey ? 1 : 3);
    g_string_append(xml, "\t</size>\n");
    put_usual(xml, 1, image->fields, field_number("segmented", 0));
    const dataset_field group = field_text("group", image->group);
    if (image->group)
        xml_put_field(xml, 1, &group);
    put_others(writer, xml, 1, image->fields,
               (const char *[]){"folder", "source", "segmented", grey ? "depth" : NULL, NULL});
    for (int i = 0; i < image->box_count; i++)
        put_box(writer, image, &image->boxes[i], xml);
    g_autofree char *name = writer_label_path("Annotations", image, ".xml");
    return staging_write(writer->stage, name, g_string_append(xml, "</annotation>\n"), error);
}

static alight_status write_split(const dataset_writer *writer, dataset_split split,
                                 alight_error *error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < writer->set->image_count; i++)
        if (writer->set->images[i].split == split) {
            g_autofree char *stem = path_stem(writer->set->images[i].name);
            g_string_append_printf(lines, "%s\n", stem);
        }
    g_autofree char *name = g_strconcat("ImageSets/Main/", split_name(split), ".txt", NULL);
    return lines->len ? staging_write(writer->stage, name, lines, error) : ALIGHT_OK;
}

alight_status voc_write(const dataset_writer *writer, alight_error *error)
{
    writer_lose_outer_fields(writer);
    alight_status status = writer_list_classes(writer, "classes.txt", error);
    for (int i = 0; i < writer->set->image_count && status == ALIGHT_OK; i++) {
        status = writer_place_picture(writer, i, "JPEGImages", error);
        status = status ? status : write_image(writer, &writer->set->images[i], error);
    }
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT && status == ALIGHT_OK; split++)
        status = write_split(writer, split, error);
    return status;
}
