#include "dataset/coco_writer.h"

#include "dataset/spelling.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>

struct coco_writer {
    FILE *stream;
    FILE *boxes; /* they follow all the pictures, so they wait here */
    const dataset_class *classes;
    GString *line;
    long image_count, box_count;
};

static void put_member(GString *line, dataset_field field)
{
    g_string_append_c(line, ',');
    spell_quoted(line, field.name);
    g_string_append_c(line, ':');
    spell_json(line, &field);
}

static void put_id(GString *line, const char *lead, dataset_fields fields, long number)
{
    const dataset_field *id = fields_find(fields, "id");
    g_string_append(line, lead);
    if (id)
        spell_json(line, id);
    else
        spell_number(line, (double)number);
}

static void put_fields_and_close(GString *line, dataset_fields fields)
{
    for (int i = 0; i < fields.count; i++)
        if (!g_str_equal(fields.items[i].name, "id"))
            put_member(line, fields.items[i]);
    g_string_append_c(line, '}');
}

static void send(GString *line, FILE *stream)
{
    (void)fwrite(line->str, 1, line->len, stream);
    g_string_truncate(line, 0);
}

static FILE *open_nameless(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, ".boxes-XXXXXX", NULL);
    g_autofd int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    return file >= 0 && g_unlink(path) == 0 ? fdopen(g_steal_fd(&file), "w+b") : NULL;
}

coco_writer *coco_writer_begin(FILE *stream, const char *folder, const dataset_class *classes,
                               int class_count, dataset_fields about)
{
    FILE *boxes = open_nameless(folder);
    if (!boxes)
        return NULL;
    coco_writer *writer = g_new(coco_writer, 1);
    GString *line =
        g_string_new("{\"" COCO_VERSION_KEY "\":" G_STRINGIFY(COCO_VERSION) ",\"categories\":[");
    *writer = (coco_writer){.stream = stream, .boxes = boxes, .classes = classes, .line = line};
    for (int i = 0; i < class_count; i++) {
        put_id(line, i ? ",\n{\"id\":" : "\n{\"id\":", classes[i].fields, i + 1);
        put_member(line, field_text("name", classes[i].name));
        put_fields_and_close(line, classes[i].fields);
    }
    g_string_append(line, "]");
    if (!fields_find(about, "info")) /* pycocotools needs it to load detections */
        put_member(line, field_json("info", "{}"));
    for (int i = 0; i < about.count; i++)
        put_member(line, about.items[i]);
    send(g_string_append(line, ",\n\"images\":["), stream);
    return writer;
}

static void add_box(coco_writer *writer, const dataset_image *image, const dataset_box *box)
{
    GString *line = writer->line;
    const char *lead = writer->box_count++ ? ",\n{\"id\":" : "\n{\"id\":";
    put_id(line, lead, box->fields, writer->box_count);
    put_id(line, ",\"image_id\":", image->fields, writer->image_count);
    put_id(line, ",\"category_id\":", writer->classes[box->class_index].fields,
           box->class_index + 1);
    const double numbers[] = {box->box.x_px, box->box.y_px, box->box.width_px, box->box.height_px};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        spell_number(g_string_append(line, i ? "," : ",\"bbox\":["), numbers[i]);
    g_string_append(line, box->crowd ? "],\"iscrowd\":1" : "],\"iscrowd\":0");
    if (!fields_find(box->fields, "area"))
        spell_number(g_string_append(line, ",\"area\":"),
                     rint(numbers[2] * numbers[3] * 1e6) / 1e6);
    if (box->difficult)
        g_string_append(line, ",\"difficult\":1");
    put_fields_and_close(line, box->fields);
    send(line, writer->boxes);
}

void coco_writer_add(coco_writer *writer, const dataset_image *image)
{
    GString *line = writer->line;
    const char *lead = writer->image_count++ ? ",\n{\"id\":" : "\n{\"id\":";
    put_id(line, lead, image->fields, writer->image_count);
    put_member(line, field_text("file_name", image->name));
    put_member(line, field_number("width", image->width_px));
    put_member(line, field_number("height", image->height_px));
    if (image->group)
        put_member(line, field_text("group", image->group));
    if (image->split)
        put_member(line, field_text("split", split_name(image->split)));
    put_fields_and_close(line, image->fields);
    send(line, writer->stream);
    for (int i = 0; i < image->box_count; i++)
        add_box(writer, image, &image->boxes[i]);
}

bool coco_writer_end(coco_writer *writer)
{
    FILE *stream = writer->stream, *boxes = writer->boxes;
    (void)fputs("],\n\"annotations\":[", stream);
    bool whole = fseek(boxes, 0, SEEK_SET) == 0;
    while (whole && !feof(boxes)) {
        char block[1 << 16];
        const size_t size = fread(block, 1, sizeof block, boxes);
        whole = !ferror(boxes) && fwrite(block, 1, size, stream) == size;
    }
    whole = whole && fputs("]}\n", stream) >= 0 && fflush(stream) == 0 && !ferror(stream);
    const int cause = errno;
    (void)fclose(boxes);
    g_string_free(writer->line, TRUE);
    g_free(writer);
    errno = cause;
    return whole;
}
