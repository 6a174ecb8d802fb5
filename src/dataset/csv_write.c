/* labels.csv: a row for each box, and one for each picture without any. */
#include "dataset/csv_cells.h"
#include "dataset/spelling.h"
#include "dataset/writer.h"

#include <string.h>

enum { MAX_FIELD_COLUMNS = 400 }; /* of pictures, and again of boxes */

typedef struct {
    GPtrArray *of_boxes, *of_images; /* the names of fields, in order of first use */
    bool has_boxes, crowd, difficult, group;
} table_shape;

static void collect(const dataset_writer *writer, GPtrArray *names, dataset_fields fields)
{
    for (int i = 0; i < fields.count; i++) {
        const dataset_field *field = &fields.items[i];
        if (field->kind == FIELD_TEXT && strchr(field->text, '\r'))
            notes_loss(writer->notes, "carriage returns in text, which read back as line feeds");
        if ((field->kind != FIELD_NUMBER && field_is_empty(field)) ||
            g_ptr_array_find_with_equal_func(names, field->name, g_str_equal, NULL))
            continue;
        if (names->len < MAX_FIELD_COLUMNS)
            g_ptr_array_add(names, (char *)field->name);
        else
            notes_loss(writer->notes, "fields past the first %d", MAX_FIELD_COLUMNS);
    }
}

static void survey(const dataset_writer *writer, table_shape *shape)
{
    g_ptr_array_add(shape->of_boxes, "slope_deg");
    for (int i = 0; i < writer->set->image_count; i++) {
        const dataset_image *image = &writer->set->images[i];
        shape->group = shape->group || image->group;
        collect(writer, shape->of_images, image->fields);
        for (int k = 0; k < image->box_count; k++) {
            shape->crowd = shape->crowd || image->boxes[k].crowd;
            shape->difficult = shape->difficult || image->boxes[k].difficult;
            collect(writer, shape->of_boxes, image->boxes[k].fields);
        }
    }
}

static void put_header(const dataset_writer *writer, const table_shape *shape, GString *row)
{
    g_string_append(row, shape->has_boxes ? "image_name,x,y,w,h,angle,class,origin" : "image");
    g_string_append(row, shape->crowd ? ",iscrowd" : "");
    g_string_append(row, shape->difficult ? ",difficult" : "");
    for (guint i = 1; i < shape->of_boxes->len; i++) {
        g_autofree char *heading = column_heading(shape->of_boxes->pdata[i], false);
        cell_put_text(g_string_append_c(row, ','), heading);
    }
    for (guint i = 0; i < shape->of_images->len; i++) {
        const char *name = shape->of_images->pdata[i];
        g_autofree char *bare = column_heading(name, false), *heading = column_heading(name, true);
        const bool needs_no_prefix = !shape->has_boxes && g_str_equal(bare, name);
        cell_put_text(g_string_append_c(row, ','), needs_no_prefix ? name : heading);
    }
    g_string_append(row, shape->group ? ",group" : "");
    g_string_append(row, writer->has_splits ? ",split" : "");
    g_string_append(row, ",image_width,image_height\n");
}

/* box may be NULL. */
static void put_box_cells(const dataset_writer *writer, const table_shape *shape,
                          const dataset_box *box, GString *row)
{
    if (!box) {
        for (guint i = 0; i < 6 + shape->crowd + shape->difficult + shape->of_boxes->len; i++)
            g_string_append_c(row, ',');
        return;
    }
    const double numbers[] = {box->box.x_px, box->box.y_px, box->box.width_px, box->box.height_px};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        spell_number(g_string_append_c(row, ','), numbers[i]);
    cell_put_field(g_string_append_c(row, ','), fields_find(box->fields, "slope_deg"));
    cell_put_text(g_string_append_c(row, ','), writer->set->classes[box->class_index].name);
    g_string_append(row, ",corner");
    if (shape->crowd)
        g_string_append(row, box->crowd ? ",1" : ",0");
    if (shape->difficult)
        g_string_append(row, box->difficult ? ",1" : ",0");
    for (guint i = 1; i < shape->of_boxes->len; i++)
        cell_put_field(g_string_append_c(row, ','),
                       fields_find(box->fields, shape->of_boxes->pdata[i]));
}

static void put_rows(const dataset_writer *writer, const table_shape *shape,
                     const dataset_image *image, GString *rows)
{
    g_autoptr(GString) tail = g_string_new(NULL);
    for (guint i = 0; i < shape->of_images->len; i++)
        cell_put_field(g_string_append_c(tail, ','),
                       fields_find(image->fields, shape->of_images->pdata[i]));
    if (shape->group)
        cell_put_text(g_string_append_c(tail, ','), image->group ? image->group : "");
    if (writer->has_splits)
        cell_put_text(g_string_append_c(tail, ','), image->split ? split_name(image->split) : "");
    if (image->width_px)
        g_string_append_printf(tail, ",%d,%d\n", image->width_px, image->height_px);
    else
        g_string_append(tail, ",,\n");
    for (int i = 0; i < MAX(image->box_count, 1); i++) {
        cell_put_text(rows, image->name);
        if (shape->has_boxes)
            put_box_cells(writer, shape, image->box_count ? &image->boxes[i] : NULL, rows);
        g_string_append(rows, tail->str);
    }
}

alight_status csv_write(const dataset_writer *writer, alight_error *error)
{
    static const char name[] = "labels.csv";
    const dataset *set = writer->set;
    g_autoptr(GPtrArray) of_boxes = g_ptr_array_new();
    g_autoptr(GPtrArray) of_images = g_ptr_array_new();
    table_shape shape = {
        .of_boxes = of_boxes, .of_images = of_images, .has_boxes = set->box_count > 0};
    survey(writer, &shape);
    writer_lose_outer_fields(writer);
    FILE *stream = staging_open(writer->stage, name, error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    g_autoptr(GString) rows = g_string_new(NULL);
    put_header(writer, &shape, rows);
    alight_status status = writer_list_classes(writer, "classes.txt", error);
    for (int i = 0; i < set->image_count && status == ALIGHT_OK; i++) {
        put_rows(writer, &shape, &set->images[i], rows);
        (void)fwrite(rows->str, 1, rows->len, stream);
        g_string_truncate(rows, 0);
        status = writer_place_picture(writer, i, "images", error);
    }
    const alight_status closed = staging_close(writer->stage, name, stream, status ? NULL : error);
    return status ? status : closed;
}
