#include "toy.h"

#include "base/random.h"
#include "train/weights/safetensors.h"

#include <cairo.h>

enum { SIDE_PX = 96 };

static void paint_ground(cairo_t *pen, random_stream *random, double height_m)
{
    const int cell_px = (int)(2400 / height_m);
    for (int y = 0; y < SIDE_PX; y += cell_px)
        for (int x = 0; x < SIDE_PX; x += cell_px) {
            const double grey = random_uniform(random, 0, 0.25);
            cairo_set_source_rgb(pen, grey, grey, grey);
            cairo_rectangle(pen, x, y, cell_px, cell_px);
            cairo_fill(pen);
        }
}

static json_t *paint_box(cairo_t *pen, random_stream *random, int left_px, int picture, int kind)
{
    const int width_px = 28 + random_below(random, 14), height_px = 28 + random_below(random, 20);
    const int x_px = left_px + random_below(random, 6), y_px = 4 + random_below(random, 40);
    const double slope_deg = 10 * (picture % 5) + random_uniform(random, 0, 5);
    const double level = 0.5 + slope_deg / 100;
    cairo_set_source_rgb(pen, kind == 0 ? level : 0, kind == 1 ? level : 0, kind == 2 ? level : 0);
    cairo_rectangle(pen, x_px, y_px, width_px, height_px);
    cairo_fill(pen);
    return json_pack("{si si si s[iiii] sf}", "id", picture * 100 + left_px + 1, "image_id",
                     picture + 1, "category_id", kind + 1, "bbox", x_px, y_px, width_px, height_px,
                     "slope_deg", slope_deg);
}

void toy_write(const char *folder, toy_plan plan)
{
    static const char *const splits[] = {"train", "train", "val", "test"};
    const char *const *names =
        plan.classes[0] ? plan.classes : (const char *[]){"pad", "flag", NULL};
    json_t *classes = json_array(), *images = json_array(), *boxes = json_array();
    for (int i = 0; names[i]; i++)
        json_array_append_new(classes, json_pack("{si ss}", "id", i + 1, "name", names[i]));
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    for (int i = 0; i < plan.count; i++) {
        random_stream random = random_seeded(i + (i % 4 == 3 ? 1000 * plan.test_seed : 0));
        const double height_m = 100 + 70 * (i % 4) + random_uniform(&random, 0, 60);
        cairo_surface_t *canvas = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SIDE_PX, SIDE_PX);
        cairo_t *pen = cairo_create(canvas);
        paint_ground(pen, &random, height_m);
        const int kind = i % (int)json_array_size(classes);
        for (int k = 0; k < (i % 3 == 2 ? 2 : 1); k++)
            json_array_append_new(boxes, paint_box(pen, &random, (i + k) % 2 * 48, i, kind));
        g_autofree char *name = g_strdup_printf("%d.png", i);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        assert_int_equal(cairo_surface_write_to_png(canvas, path), CAIRO_STATUS_SUCCESS);
        cairo_destroy(pen);
        cairo_surface_destroy(canvas);
        json_array_append_new(images,
                              json_pack("{si ss si si ss sf si si ss*}", "id", i + 1, "file_name",
                                        name, "width", SIDE_PX, "height", SIDE_PX, "group", name,
                                        "height_m", height_m, "fov_deg", 60, "pitch_deg", 90,
                                        "split", plan.has_split ? splits[i % 4] : NULL));
    }
    json_auto_t *all =
        json_pack("{so so so}", "categories", classes, "images", images, "annotations", boxes);
    g_autofree char *path = g_build_filename(folder, "annotations.json", NULL);
    assert_int_equal(json_dump_file(all, path, 0), 0);
}

const outcome *expect_run(int status, const char *format, ...)
{
    va_list words;
    va_start(words, format);
    g_autofree char *arguments = g_strdup_vprintf(format, words);
    va_end(words);
    const outcome *result = run(arguments);
    if (result->status != status)
        fail_msg("%s: status %d, not %d\n%s", arguments, result->status, status, result->err);
    return result;
}

json_t *json_at(const json_t *root, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    for (char **key = keys; *key; key++)
        root = json_is_array(root) ? json_array_get(root, g_ascii_strtoull(*key, NULL, 10))
                                   : json_object_get(root, *key);
    if (!root)
        fail_msg("there is no %s", path);
    return (json_t *)root;
}

double figure_at(const json_t *root, const char *path)
{
    assert_true(json_is_number(json_at(root, path)));
    return json_number_value(json_at(root, path));
}

GArray *checkpoint_values(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, "checkpoint.safetensors", NULL);
    safetensors *file = NULL;
    assert_int_equal(safetensors_open(path, &file, NULL), ALIGHT_OK);
    const safetensor *found = safetensors_find(file, name);
    assert_non_null(found);
    GArray *values =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(float)), (guint)safetensor_count(found));
    safetensors_read(found, (void *)values->data);
    safetensors_close(file);
    return values;
}

bool same_bytes(const char *path, const char *other_path)
{
    g_autofree char *one = NULL, *other = NULL;
    gsize size = 0, other_size = 0;
    assert_true(g_file_get_contents(path, &one, &size, NULL));
    assert_true(g_file_get_contents(other_path, &other, &other_size, NULL));
    return size == other_size && memcmp(one, other, size) == 0;
}
