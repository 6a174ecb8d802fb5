#include "task_fixtures.h"

#include "geometry/camera.h"

#include <png.h>

int add_picture(dataset *set, const char *path, int width_px, int height_px, dataset_fields fields)
{
    return dataset_add_image(set, &(dataset_image){.name = path,
                                                   .path = path,
                                                   .width_px = width_px,
                                                   .height_px = height_px,
                                                   .split = SPLIT_TRAIN,
                                                   .fields = fields});
}

static int add_pixels(dataset *set, const uint8_t *rgb, int width_px, int height_px,
                      dataset_fields fields)
{
    g_autofree char *path = g_strdup_printf("%d.png", set->image_count);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = width_px,
                     .height = height_px,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    assert_true(png_image_write_to_file(&png, path, 0, rgb, 0, NULL));
    return add_picture(set, path, width_px, height_px, fields);
}

int add_rectangles(dataset *set, int width_px, int height_px, dataset_fields fields,
                   const dataset_box *boxes, int count)
{
    g_autofree uint8_t *rgb = g_malloc0_n(width_px * height_px, 3);
    for (int i = 0; i < count; i++) {
        const alight_box *box = &boxes[i].box;
        for (int y = (int)box->y_px; y < MIN(box->y_px + box->height_px, height_px); y++)
            for (int x = (int)box->x_px; x < MIN(box->x_px + box->width_px, width_px); x++)
                rgb[3 * (y * width_px + x) + boxes[i].class_index] = 240;
    }
    const int image = add_pixels(set, rgb, width_px, height_px, fields);
    for (int i = 0; i < count; i++)
        dataset_add_box(set, image, &boxes[i]);
    return image;
}

alight_image cone_picture(const alight_camera *camera, double height_m)
{
    uint8_t *rgb = g_malloc_n(camera->width_px * camera->height_px, 3), *out = rgb;
    for (int y = 0; y < camera->height_px; y++)
        for (int x = 0; x < camera->width_px; x++, out += 3) {
            const vec2 ideal = camera_ideal_from_pixel(camera, (vec2){x, y});
            const double level = hypot(ideal.x, ideal.y) * height_m / CONE_M_PER_LEVEL;
            memset(out, (int)lround(fmin(level, 255)), 3);
        }
    return (alight_image){rgb, camera->width_px, camera->height_px, (size_t)camera->width_px * 3,
                          ALIGHT_RGB8};
}

int add_cone(dataset *set, const alight_camera *camera, double height_m, dataset_fields fields)
{
    const alight_image cone = cone_picture(camera, height_m);
    const int image = add_pixels(set, cone.pixels, cone.width_px, cone.height_px, fields);
    g_free((void *)cone.pixels);
    return image;
}

dataset *empty_dataset(void)
{
    dataset *set = dataset_create();
    dataset_class_named(set, "red");
    dataset_class_named(set, "green");
    return set;
}

train_task *must_open(task_options options, dataset *set)
{
    if (set->box_count && !set->images[0].boxes)
        dataset_finish(set);
    dataset_notes notes = {0};
    alight_error error;
    train_task *task = task_open(&options, set, &notes, &error);
    notes_clear(&notes);
    if (!task)
        fail_msg("%s", error.message);
    return task;
}

task_batch *filled_batch(const train_task *task, int size, uint64_t seed)
{
    task_batch *batch = task_batch_create(task, size);
    const random_stream root = random_seeded(seed);
    for (int slot = 0; slot < size; slot++) {
        random_stream random = random_fork(&root, slot);
        assert_int_equal(task_fill(task, SPLIT_TRAIN, slot % task_sample_count(task, SPLIT_TRAIN),
                                   seed ? &random : NULL, batch, slot, NULL),
                         ALIGHT_OK);
    }
    return batch;
}

const uint8_t *slot_pixels(const train_task *task, const task_batch *batch, int slot)
{
    return (const uint8_t *)batch->inputs[0] + 3 * task->width_px * task->height_px * slot;
}

double slot_mean_level(const train_task *task, const task_batch *batch, int slot)
{
    const uint8_t *levels = slot_pixels(task, batch, slot);
    const int count = 3 * task->width_px * task->height_px;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += levels[i];
    return sum / count;
}
