#include "sim/synth/summary.h"

#include "dataset/coco_writer.h"
#include "dataset/spelling.h"

typedef void record_writer(const run_folder *folder, long index, json_t *record, void *context);

static alight_status each_record(const run_folder *folder, record_writer *write, void *context,
                                 alight_error *error)
{
    for (long index = 0; index < synth_source_options(folder->source)->count; index++) {
        json_t *record = folder_load_record(folder, index);
        if (!record)
            return alight_fail(error, ALIGHT_IO_ERROR,
                               "%s: frame %ld is missing; run this again, with a folder that every "
                               "rank shares",
                               folder->path, index);
        write(folder, index, record, context);
        json_decref(record);
    }
    return ALIGHT_OK;
}

/* The fields borrow from the object and from texts, and last as long as `keep`. */
static dataset_fields fields_of(json_t *object, GStringChunk *texts, GPtrArray *keep)
{
    dataset_field *items = g_new0(dataset_field, json_object_size(object));
    g_ptr_array_add(keep, items);
    int count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        items[count++] =
            field_from_json(json_object_iter_key(at), json_object_iter_value(at), texts);
    return (dataset_fields){items, count};
}

static void write_image(const run_folder *folder, long index, json_t *record, void *writer)
{
    const synth_options *options = synth_source_options(folder->source);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func(g_free);
    const json_t *objects = json_object_get(record, "objects");
    const size_t count = json_array_size(objects);
    g_autofree dataset_box *boxes = g_new0(dataset_box, count);
    for (size_t i = 0; i < count; i++) {
        json_t *object = json_array_get(objects, i);
        alight_box *box = &boxes[i].box;
        int kind = CLASS_SURFACE;
        json_unpack(object, "{si s[FFFF]}", "class", &kind, "box", &box->x_px, &box->y_px,
                    &box->width_px, &box->height_px);
        json_object_del(object, "class");
        json_object_del(object, "box");
        boxes[i].class_index = kind - CLASS_SURFACE;
        boxes[i].fields = fields_of(object, texts, keep);
    }
    g_autofree char *name = folder_frame_name(folder, index, "jpg");
    coco_writer_add(
        writer, &(dataset_image){.name = name,
                                 .width_px = options->width_px,
                                 .height_px = options->height_px,
                                 .group = json_string_value(json_object_get(record, "group")),
                                 .fields = fields_of(json_object_get(record, "image"), texts, keep),
                                 .boxes = boxes,
                                 .box_count = (int)count});
}

alight_status summary_write_annotations(const run_folder *folder, alight_error *error)
{
    static const char name[] = "annotations.json";
    dataset_class classes[CLASS_FLAG] = {0};
    for (int kind = CLASS_SURFACE; kind <= CLASS_FLAG; kind++)
        classes[kind - CLASS_SURFACE].name = object_class_name((object_class)kind);
    const dataset_field info =
        field_json("info", "{\"description\":\"Simulated by alight synth\"}");
    FILE *stream = claim_open(folder->path, name, error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    coco_writer *writer =
        coco_writer_begin(stream, folder->path, classes, CLASS_FLAG, (dataset_fields){&info, 1});
    alight_status status = writer ? each_record(folder, write_image, writer, error)
                                  : claim_fail(folder->path, name, error);
    if (writer && !coco_writer_end(writer) && status == ALIGHT_OK)
        status = claim_fail(folder->path, name, error);
    return claim_close(folder->path, name, stream, status, error);
}

typedef struct {
    const char *key;
    FILE *stream;
} pose_table;

static void write_row(const run_folder *folder, long index, json_t *record, void *context)
{
    const pose_table *table = context;
    json_t *row = json_object_get(record, table->key);
    g_autofree char *name = folder_frame_name(folder, index, "jpg");
    g_autoptr(GString) heading = g_string_new("image");
    g_autoptr(GString) line = g_string_new(name);
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        g_string_append_printf(heading, ",%s", json_object_iter_key(at));
        g_string_append_c(line, ',');
        if (json_is_number(json_object_iter_value(at)))
            spell_number(line, json_number_value(json_object_iter_value(at)));
    }
    if (index == 0)
        (void)fprintf(table->stream, "%s\n", heading->str);
    (void)fprintf(table->stream, "%s\n", line->str);
}

static alight_status write_table(const run_folder *folder, const char *key, alight_error *error)
{
    g_autofree char *name = g_strconcat(key, ".csv", NULL);
    pose_table table = {key, claim_open(folder->path, name, error)};
    const alight_status status =
        table.stream ? each_record(folder, write_row, &table, error) : ALIGHT_IO_ERROR;
    return claim_close(folder->path, name, table.stream, status, error);
}

static void add_matrix(GString *text, const char *name, int rows, int columns, const double *values)
{
    g_string_append_printf(text, "%s:\n  rows: %d\n  cols: %d\n  data: [", name, rows, columns);
    for (int i = 0; i < rows * columns; i++) {
        spell_number(text, values[i]);
        g_string_append(text, i + 1 < rows * columns ? ", " : "]\n");
    }
}

/* As ROS's camera_info. */
static alight_status write_camera(const run_folder *folder, const alight_camera *camera,
                                  alight_error *error)
{
    const double *k = camera->distortion, fx = camera->fx_px, fy = camera->fy_px;
    const double cx = camera->cx_px, cy = camera->cy_px;
    const bool fisheye = camera->lens_model == ALIGHT_LENS_FISHEYE;
    const bool rational = k[5] != 0 || k[6] != 0 || k[7] != 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "image_width: %d\nimage_height: %d\ncamera_name: simulated\n"
                    "distortion_model: %s\n",
                    camera->width_px, camera->height_px,
                    fisheye    ? "equidistant"
                    : rational ? "rational_polynomial"
                               : "plumb_bob");
    add_matrix(text, "camera_matrix", 3, 3, (double[]){fx, 0, cx, 0, fy, cy, 0, 0, 1});
    add_matrix(text, "distortion_coefficients", 1, fisheye ? 4 : rational ? 8 : 5, k);
    add_matrix(text, "rectification_matrix", 3, 3, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
    add_matrix(text, "projection_matrix", 3, 4, (double[]){fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0});
    FILE *stream = claim_open(folder->path, "camera.yaml", error);
    if (stream)
        (void)fputs(text->str, stream);
    return claim_close(folder->path, "camera.yaml", stream, ALIGHT_OK, error);
}

alight_status summary_write_flight(const run_folder *folder, const alight_camera *camera,
                                   alight_error *error)
{
    const bool failed = write_camera(folder, camera, error) ||
                        write_table(folder, "telemetry", error) ||
                        write_table(folder, "truth", error);
    return failed ? ALIGHT_IO_ERROR : ALIGHT_OK;
}
