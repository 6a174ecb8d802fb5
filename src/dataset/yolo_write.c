/* Ultralytics: images/, labels/ and data.yaml. Darknet: labels beside the pictures, and lists. */
#include "dataset/spelling.h"
#include "dataset/writer.h"

#include <math.h>

static void put_box(const dataset_writer *writer, const dataset_image *image,
                    const dataset_box *box, GString *lines)
{
    const double sides_px[] = {image->width_px, image->height_px};
    const double low_px[] = {box->box.x_px, box->box.y_px};
    const double high_px[] = {low_px[0] + box->box.width_px, low_px[1] + box->box.height_px};
    double shares[4];
    bool clipped = false;
    for (int i = 0; i < 2; i++) {
        const double low = fmax(low_px[i] / sides_px[i], 0),
                     high = fmin(high_px[i] / sides_px[i], 1);
        shares[i] = (low + high) / 2;
        shares[i + 2] = high - low;
        clipped = clipped || low_px[i] < -0.02 || high_px[i] > sides_px[i] + 0.02;
    }
    if (box->crowd || shares[2] <= 0 || shares[3] <= 0) {
        notes_loss(writer->notes, box->crowd ? "crowd boxes, which would be learned as one object"
                                             : "boxes with no area inside their picture");
        return;
    }
    if (clipped)
        notes_loss(writer->notes, "the parts of boxes outside their picture");
    if (box->difficult)
        notes_loss(writer->notes, "the difficult mark of boxes");
    notes_lose_fields(writer->notes, "box", box->fields);
    spell_number(lines, box->class_index);
    for (int i = 0; i < 4; i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_c(lines, ' ');
        g_string_append(lines, g_ascii_formatd(text, sizeof text, "%.7f", shares[i]));
    }
    g_string_append_c(lines, '\n');
}

static const char *darknet_word(dataset_split split)
{
    return split == SPLIT_VAL ? "valid" : split_name(split);
}

/* Where pictures of this split go, or their labels. */
static char *folder_for(const dataset_writer *writer, dataset_split split, const char *holder)
{
    if (writer->format == FORMAT_DARKNET)
        return g_strdup_printf("obj_%s_data", split ? darknet_word(split) : "unsplit");
    return g_build_filename(holder, writer->has_splits ? split_name(split) : NULL, NULL);
}

static alight_status write_image(const dataset_writer *writer, int index, GString *const *lists,
                                 alight_error *error)
{
    const dataset_image *image = &writer->set->images[index];
    const dataset_split split = writer->has_splits ? image->split : SPLIT_TRAIN;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < image->box_count; i++)
        put_box(writer, image, &image->boxes[i], lines);
    notes_lose_fields(writer->notes, "picture", image->fields);
    if (image->group)
        notes_loss(writer->notes, "the group of pictures");
    if (image->width_px && !(writer->copy_pictures && image->path))
        notes_loss(writer->notes, "the size of pictures that are not copied");
    g_autofree char *pictures = folder_for(writer, split, "images");
    g_autofree char *labels = folder_for(writer, split, "labels");
    g_autofree char *name = writer_label_path(labels, image, ".txt");
    g_string_append_printf(lists[split], "%s/%s\n", pictures, image->name);
    const alight_status status = writer_place_picture(writer, index, pictures, error);
    return status ? status : staging_write(writer->stage, name, lines, error);
}

static alight_status write_darknet_settings(const dataset_writer *writer, GString *const *lists,
                                            alight_error *error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "classes = %d\n", writer->set->class_count);
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++) {
        g_autofree char *name = g_strconcat(darknet_word(split), ".txt", NULL);
        if (lists[split]->len == 0)
            continue;
        g_string_append_printf(text, "%s = %s\n", darknet_word(split), name);
        if (staging_write(writer->stage, name, lists[split], error))
            return ALIGHT_IO_ERROR;
    }
    g_string_append(text, "names = obj.names\nbackup = backup/\n");
    const alight_status status = writer_list_classes(writer, "obj.names", error);
    return status ? status : staging_write(writer->stage, "obj.data", text, error);
}

/* As JSON has it, but YAML also forbids what cannot be printed. */
static void put_quoted(GString *text, const char *name)
{
    g_autoptr(GString) json = g_string_new(NULL);
    spell_quoted(json, name);
    for (const char *at = json->str; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isprint(letter))
            g_string_append_unichar(text, letter);
        else
            g_string_append_printf(text, "\\U%08X", letter);
    }
}

static alight_status write_yaml(const dataset_writer *writer, GString *const *lists,
                                alight_error *error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++) {
        g_autofree char *folder = folder_for(writer, split, "images");
        g_string_append_printf(text, "%s:%s%s\n", split_name(split), lists[split]->len ? " " : "",
                               lists[split]->len ? folder : "");
    }
    if (lists[SPLIT_VAL]->len == 0)
        notes_remark(writer->notes, "there is no val split, which Ultralytics needs to train; "
                                    "--split 80/20 makes one");
    g_string_append(text, writer->set->class_count ? "names:\n" : "names: []\n");
    for (int i = 0; i < writer->set->class_count; i++) {
        g_string_append_printf(text, "  %d: ", i);
        put_quoted(text, writer->set->classes[i].name);
        g_string_append_c(text, '\n');
    }
    return staging_write(writer->stage, "data.yaml", text, error);
}

alight_status yolo_write(const dataset_writer *writer, alight_error *error)
{
    GString *lists[SPLIT_COUNT];
    for (int i = 0; i < SPLIT_COUNT; i++)
        lists[i] = g_string_new(NULL);
    writer_lose_outer_fields(writer);
    alight_status status = ALIGHT_OK;
    for (int i = 0; i < writer->set->image_count && status == ALIGHT_OK; i++)
        status = write_image(writer, i, lists, error);
    if (status == ALIGHT_OK)
        status = writer->format == FORMAT_DARKNET ? write_darknet_settings(writer, lists, error)
                                                  : write_yaml(writer, lists, error);
    for (int i = 0; i < SPLIT_COUNT; i++)
        g_string_free(lists[i], TRUE);
    return status;
}
