/* Targets that Cairo draws at known places, turns and sizes. */
#include "cli/program.h"
#include "evaluate/baselines/baseline.h"
#include "evaluate/baselines/ncc.h"
#include "infer/boxes.h"

#include <cairo.h>
#include <math.h>

enum { TARGET_WIDTH_PX = 90, TARGET_HEIGHT_PX = 60, TARGET_SEED = 1, GROUND_SEED = 2 };

static const char *const methods[] = {"template", "features"};

typedef struct {
    double x_px, y_px, zoom, turn_deg; /* of the target's centre */
} placing;

static void draw_spots(cairo_t *pen, int seed, int width_px, int height_px)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)seed);
    cairo_rectangle(pen, 0, 0, width_px, height_px);
    cairo_clip(pen);
    cairo_set_source_rgb(pen, 0.5, 0.5, 0.5);
    cairo_paint(pen);
    for (int i = 0; i < MIN(width_px * height_px / 50, 3000); i++) {
        const double level = g_rand_double(dice), radius_px = g_rand_double_range(dice, 2, 7);
        const double x_px = g_rand_double(dice) * width_px, y_px = g_rand_double(dice) * height_px;
        cairo_set_source_rgb(pen, level, level, level);
        cairo_arc(pen, x_px, y_px, radius_px, 0, 2 * G_PI);
        cairo_fill(pen);
    }
    cairo_reset_clip(pen);
}

static cairo_surface_t *draw_scene(int width_px, int height_px, const placing *targets, int count)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width_px, height_px);
    cairo_t *pen = cairo_create(surface);
    draw_spots(pen, GROUND_SEED, width_px, height_px);
    for (int i = 0; i < count; i++) {
        cairo_identity_matrix(pen);
        cairo_translate(pen, targets[i].x_px, targets[i].y_px);
        cairo_rotate(pen, targets[i].turn_deg * G_PI / 180);
        cairo_scale(pen, targets[i].zoom, targets[i].zoom);
        cairo_translate(pen, -TARGET_WIDTH_PX / 2.0, -TARGET_HEIGHT_PX / 2.0);
        draw_spots(pen, TARGET_SEED, TARGET_WIDTH_PX, TARGET_HEIGHT_PX);
    }
    cairo_destroy(pen);
    return surface;
}

static void save(cairo_surface_t *surface, const char *path)
{
    assert_int_equal(cairo_surface_write_to_png(surface, path), CAIRO_STATUS_SUCCESS);
    cairo_surface_destroy(surface);
}

static int set_up(void **state)
{
    const int status = scratch_enter(state);
    const placing whole = {TARGET_WIDTH_PX / 2.0, TARGET_HEIGHT_PX / 2.0, 1, 0};
    save(draw_scene(TARGET_WIDTH_PX, TARGET_HEIGHT_PX, &whole, 1), "my.mark.png");
    return status;
}

/* In RGB with padded rows, at `gain` times the contrast. */
static int detect(baseline *finder, int width_px, int height_px, const placing *targets, int count,
                  double gain, const alight_object **objects)
{
    cairo_surface_t *scene = draw_scene(width_px, height_px, targets, count);
    const uint8_t *drawn = cairo_image_surface_get_data(scene);
    const size_t stride_bytes = 3 * (size_t)width_px + 5;
    g_autofree uint8_t *pixels = g_malloc(stride_bytes * (size_t)height_px);
    for (int y = 0; y < height_px; y++)
        for (int x = 0; x < width_px; x++)
            memset(pixels + y * stride_bytes + 3 * x,
                   (int)(gain * drawn[y * cairo_image_surface_get_stride(scene) + 4 * x + 1]), 3);
    cairo_surface_destroy(scene);
    const alight_image image = {pixels, width_px, height_px, stride_bytes, ALIGHT_RGB8};
    int found = -1;
    assert_int_equal(baseline_detect(finder, &image, objects, &found, NULL), ALIGHT_OK);
    return found;
}

static void expect_at(const alight_object *object, placing target, double least_iou)
{
    const double along = fabs(cos(target.turn_deg * G_PI / 180)) * target.zoom;
    const double across = fabs(sin(target.turn_deg * G_PI / 180)) * target.zoom;
    const scored_box truth =
        box_around((float)target.x_px, (float)target.y_px,
                   (float)(along * TARGET_WIDTH_PX + across * TARGET_HEIGHT_PX),
                   (float)(across * TARGET_WIDTH_PX + along * TARGET_HEIGHT_PX), 1, 0);
    const scored_box box = corners_from_box(object->box);
    if (scored_box_iou(&box, &truth) < least_iou)
        fail_msg("IoU %.2f at zoom %g, turn %g", scored_box_iou(&box, &truth), target.zoom,
                 target.turn_deg);
}

static baseline *open_for(const char *method, int max_objects)
{
    alight_model_options options = alight_model_defaults();
    options.max_objects = max_objects;
    baseline *finder = baseline_open(method, "my.mark.png", &options, NULL);
    assert_non_null(finder);
    return finder;
}

static double by_definition(grey patch, grey image, int left, int top)
{
    const int area = patch.width_px * patch.height_px;
    double a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < area; i++) {
        const double p = patch.pixels[i];
        const uint8_t *row = grey_row(image, top + i / patch.width_px);
        const double w = row[left + i % patch.width_px];
        a += p;
        b += w;
        aa += p * p;
        bb += w * w;
        ab += p * w;
    }
    const double spreads = (area * aa - a * a) * (area * bb - b * b);
    return spreads > 0 ? (area * ab - a * b) / sqrt(spreads) : 0;
}

static void correlation_follows_its_definition(void **state)
{
    (void)state;
    enum { WIDTH_PX = 83, HEIGHT_PX = 41, SIDE_PX = 9, BLANK_ROWS = 12 };
    uint8_t patch_pixels[SIDE_PX * (SIDE_PX - 2)], pixels[WIDTH_PX * HEIGHT_PX];
    const grey patch = {patch_pixels, SIDE_PX, SIDE_PX - 2}, image = {pixels, WIDTH_PX, HEIGHT_PX};
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++)
        pixels[i] = i < BLANK_ROWS * WIDTH_PX ? 255 : (uint8_t)g_rand_int_range(dice, 0, 200);
    for (int i = 0; i < (int)sizeof patch_pixels; i++) {
        patch_pixels[i] = (uint8_t)g_rand_int_range(dice, 0, 100);
        grey_row(image, 20 + i / SIDE_PX)[70 + i % SIDE_PX] = (uint8_t)(2 * patch_pixels[i] + 30);
    }
    ncc *matcher = ncc_new(patch);
    const ncc_map map = ncc_correlate(matcher, image);
    assert_int_equal(map.columns, WIDTH_PX - patch.width_px + 1);
    assert_int_equal(map.rows, HEIGHT_PX - patch.height_px + 1);
    for (int y = 0; y < map.rows; y++)
        for (int x = 0; x < map.columns; x++)
            assert_true(fabs(map.scores[y * map.stride + x] - by_definition(patch, image, x, y)) <
                        1e-4);
    assert_true(map.scores[20 * map.stride + 70] > 0.9999);
    ncc_free(matcher);
}

static void both_find_any_size_in_any_light(void **state)
{
    (void)state;
    for (int m = 0; m < 2; m++) {
        baseline *finder = open_for(methods[m], 0);
        for (int i = 0; i < 12; i++) {
            const placing target = {150 + 1.7 * i, 110 + 1.3 * i, 0.55 * pow(1.15, i), 0};
            const alight_object *objects = NULL;
            assert_int_equal(detect(finder, 320, 240, &target, 1, i % 2 ? 0.4 : 1, &objects), 1);
            expect_at(objects, target, m ? 0.9 : 0.8);
            assert_string_equal(objects->class_name, "my.mark");
        }
        baseline_close(finder);
    }
}

static void features_find_any_turn(void **state)
{
    (void)state;
    baseline *finder = open_for("features", 0);
    for (int turn_deg = 0; turn_deg < 360; turn_deg += 23) {
        const placing target = {170, 100, 1.1, turn_deg};
        const alight_object *objects = NULL;
        assert_int_equal(detect(finder, 320, 240, &target, 1, 1, &objects), 1);
        expect_at(objects, target, 0.9);
    }
    baseline_close(finder);
}

static void none_or_several_are_counted(void **state)
{
    (void)state;
    const placing targets[] = {{70, 60, 1, 0}, {220, 160, 1.45, 0}};
    for (int m = 0; m < 2; m++) {
        baseline *finder = open_for(methods[m], 10);
        const alight_object *objects = NULL;
        assert_int_equal(detect(finder, 320, 240, NULL, 0, 1, &objects), 0);
        assert_int_equal(detect(finder, 320, 240, NULL, 0, 0, &objects), 0);
        assert_int_equal(detect(finder, 320, 240, targets, 2, 1, &objects), 2);
        const bool left_first = objects[0].box.x_px < objects[1].box.x_px;
        expect_at(&objects[!left_first], targets[0], 0.8);
        expect_at(&objects[left_first], targets[1], 0.8);
        baseline_close(finder);
    }
}

static void pictures_of_any_shape_are_searched(void **state)
{
    (void)state;
    for (int m = 0; m < 2; m++) {
        baseline *finder = open_for(methods[m], 0);
        const alight_object *objects = NULL;
        const placing large = {1900, 1100, 5, 0}, filling = {72, 48, 1.6, 0};
        assert_int_equal(detect(finder, 2601, 1701, &large, 1, 1, &objects), 1);
        expect_at(objects, large, 0.8);
        assert_int_equal(detect(finder, 144, 96, &filling, 1, 1, &objects), 1);
        expect_at(objects, filling, 0.8);
        assert_int_equal(detect(finder, 6000, 96, NULL, 0, 0, &objects), 0);
        assert_int_equal(detect(finder, 96, 6000, NULL, 0, 0, &objects), 0);
        assert_int_equal(detect(finder, 5, 3, NULL, 0, 1, &objects), 0);
        baseline_close(finder);
    }
}

static void unfit_templates_are_refused(void **state)
{
    (void)state;
    save(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 50, 50), "black.png");
    save(draw_scene(15, 40, NULL, 0), "tiny.png");
    save(draw_scene(300, 20, NULL, 0), "strip.png");
    assert_true(g_file_set_contents("words.png", "not a picture", -1, NULL));
    const char *const cases[][2] = {{NULL, "give --template"},
                                    {"absent.png", "absent.png: "},
                                    {"words.png", "words.png: is not a JPEG"},
                                    {"black.png", "give a picture of the target"},
                                    {"tiny.png", "sides of 16 to"},
                                    {"strip.png", "strip.png: is over 8 times"}};
    const alight_model_options options = alight_model_defaults();
    for (int m = 0; m < 2; m++)
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            alight_error error;
            assert_null(baseline_open(methods[m], cases[i][0], &options, &error));
            expect_text(error.message, cases[i][1]);
        }
}

static void the_program_runs_them(void **state)
{
    (void)state;
    save(draw_scene(320, 240, &(placing){200, 90, 1, 0}, 1), "scene.png");
    assert_true(g_file_set_contents("names.txt", "flag\n", -1, NULL));
    for (int m = 0; m < 2; m++) {
        g_autofree char *arguments = g_strdup_printf(
            "detect scene.png --json --model %s --template my.mark.png --names names.txt",
            methods[m]);
        const outcome *ran = run(arguments);
        assert_int_equal(ran->status, 0);
        json_auto_t *lines = parse_lines(ran->out);
        const char *name = NULL;
        double x_px = 0, y_px = 0;
        assert_int_equal(
            json_unpack(lines, "[{s[{ss s[FF]}]}]", "objects", "class", &name, "box", &x_px, &y_px),
            0);
        assert_string_equal(name, "flag");
        assert_true(hypot(x_px - 155, y_px - 60) < 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(correlation_follows_its_definition),
                                       cmocka_unit_test(both_find_any_size_in_any_light),
                                       cmocka_unit_test(features_find_any_turn),
                                       cmocka_unit_test(none_or_several_are_counted),
                                       cmocka_unit_test(pictures_of_any_shape_are_searched),
                                       cmocka_unit_test(unfit_templates_are_refused),
                                       cmocka_unit_test(the_program_runs_them)};
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
