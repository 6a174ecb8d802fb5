/* YOLO's label files: a class, then shares of the picture's width and height. */
#include "dataset/paths.h"
#include "dataset/spelling.h"
#include "dataset/yolo_layout.h"
#include "input/numbers.h"

#include <math.h>
#include <string.h>

/* Six decimals of a share leave a thousandth of a pixel of noise, which is not worth keeping. */
static double to_px(double share, int side_px)
{
    return round(share * side_px * 100.0) / 100.0;
}

static alight_box gather_outline(dataset_reader *reader, const dataset_image *image,
                                 const double *shares, guint count)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    g_autoptr(GString) json = g_string_new("[[");
    for (guint i = 0; i < count; i++) {
        const double px = to_px(shares[i], i % 2 ? image->height_px : image->width_px);
        low[i % 2] = fmin(low[i % 2], px);
        high[i % 2] = fmax(high[i % 2], px);
        spell_number(json, px);
        g_string_append(json, i + 1 < count ? "," : "]]");
    }
    reader_gather(reader,
                  field_json("segmentation", g_string_chunk_insert(reader->texts, json->str)));
    return (alight_box){low[0], low[1], to_px(high[0] - low[0], 1), to_px(high[1] - low[1], 1)};
}

static alight_status read_class(dataset_reader *reader, bool named, double number, int *index,
                                alight_error *error)
{
    const int limit = named ? reader->set->class_count : 10000;
    if (!(number >= 0 && number < limit) || number != floor(number))
        return REFUSE(error,
                      "class %g is not one of the %d classes, which count from 0; correct "
                      "it, or give %s FILE",
                      number, limit, reader->terms->classes);
    *index = (int)number;
    while (reader->set->class_count <= *index) {
        g_autofree char *name = g_strdup_printf("class%d", reader->set->class_count);
        dataset_class_named(reader->set, name);
        notes_remark(reader->notes, "classes named by their number; give %s FILE",
                     reader->terms->classes);
    }
    return ALIGHT_OK;
}

typedef struct {
    dataset_reader *reader;
    const yolo_layout *layout;
    bool has_names;
    GArray *numbers;
} yolo_files;

static alight_status read_line(yolo_files *files, int image_index, const char *line,
                               alight_error *error)
{
    dataset_reader *reader = files->reader;
    const dataset_image *image = &reader->set->images[image_index];
    text_numbers(line, g_array_set_size(files->numbers, 0));
    const double *numbers = (void *)files->numbers->data;
    guint count = files->numbers->len;
    if (count == 0)
        return ALIGHT_OK;
    if (strchr(line, ',') && !strchr(line, '.'))
        return REFUSE(error, "has decimal commas; write 0.5, not 0,5");
    if (files->layout->config.has_keypoints && count > 5) {
        notes_loss(reader->notes, "keypoints");
        count = 5;
    }
    const bool is_outline = count > 6, has_score = count % 2 == 0;
    bool plausible = count >= 5 && !isnan(numbers[count - 1]);
    for (guint i = 1; i < count - has_score; i++)
        plausible = plausible && numbers[i] >= -0.5 && numbers[i] <= DATASET_MAX_SHARE;
    if (!plausible)
        return REFUSE(error,
                      "is \"%.60s\"; give a class number, then the centre's x and y, the "
                      "width and the height, each from 0 to 1",
                      line);
    dataset_box box = {0};
    if (read_class(reader, files->has_names, numbers[0], &box.class_index, error) ||
        dataset_need_size(image, reader->terms, error))
        return ALIGHT_BAD_INPUT;
    if (has_score)
        reader_gather(reader, field_number("score", numbers[count - 1]));
    box.box = is_outline ? gather_outline(reader, image, numbers + 1, count - 1 - has_score)
                         : (alight_box){to_px(numbers[1] - numbers[3] / 2, image->width_px),
                                        to_px(numbers[2] - numbers[4] / 2, image->height_px),
                                        to_px(numbers[3], image->width_px),
                                        to_px(numbers[4], image->height_px)};
    return reader_add_box(reader, image_index, box, error);
}

static alight_status read_labels(yolo_files *files, int image_index, const char *relative,
                                 alight_error *error)
{
    g_autofree char *path = g_build_filename(files->layout->folder, relative, NULL);
    g_autofree char *text = reader_text(path, DATASET_MAX_LABEL_MEGABYTES, error);
    char *rest = text;
    for (long number = 1; rest; number++)
        if (read_line(files, image_index, strsep(&rest, "\n"), error)) {
            reader_blame_at("line", number, error);
            return file_blame(path, error);
        }
    return text ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

static int add_image(dataset_reader *reader, const yolo_layout *layout, const yolo_item *item)
{
    dataset_split split = SPLIT_NONE;
    g_autofree char *name = path_without_layout(item->picture ? item->picture : item->key, &split);
    split = item->split ? item->split : split;
    g_autofree char *path = item->is_present ? g_build_filename(layout->folder, item->picture, NULL)
                                             : picture_search_find(&reader->search, name, split);
    g_autofree char *guess = NULL;
    if (!path && !item->picture) {
        const dataset_image *twin = g_hash_table_lookup(reader->sizes, name);
        guess = twin ? g_strdup(twin->name) : g_strconcat(name, ".jpg", NULL);
        if (!twin)
            notes_remark(reader->notes, "pictures that are not there, taken to end in .jpg");
    }
    return reader_add_image(
        reader, (dataset_image){.name = guess ? guess : name, .path = path, .split = split});
}

static alight_status read_items(dataset_reader *reader, const yolo_layout *layout,
                                alight_error *error)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    yolo_files files = {reader, layout, reader->set->class_count > 0, numbers};
    const bool has_splits = layout->config.places[SPLIT_TRAIN]->len > 0;
    bool all_train = true;
    for (guint i = 0; i < layout->items->len; i++) {
        const yolo_item *item = layout->items->pdata[i];
        if (!item->labels && has_splits && !item->split) {
            notes_loss(reader->notes, "pictures that have no label file and are in no split");
            continue;
        }
        if (!item->labels)
            notes_remark(reader->notes, "pictures without a label file, taken to show nothing");
        const int index = add_image(reader, layout, item);
        all_train = all_train && reader->set->images[index].split == SPLIT_TRAIN;
        if (item->labels && read_labels(&files, index, item->labels, error))
            return ALIGHT_BAD_INPUT;
    }
    /* YOLO has no other way to say that a dataset is not split. */
    for (int i = 0; all_train && i < reader->set->image_count; i++)
        reader->set->images[i].split = SPLIT_NONE;
    return ALIGHT_OK;
}

alight_status yolo_read(dataset_reader *reader, alight_error *error)
{
    yolo_layout layout;
    alight_status status = yolo_layout_read(reader, &layout, error);
    if (status == ALIGHT_OK)
        status = read_items(reader, &layout, error);
    yolo_layout_clear(&layout);
    return status;
}
