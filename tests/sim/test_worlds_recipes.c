/* The roofs, slabs and terrain recipes against the papers' settings, which are written out here. */
#include "sim/synth/frames.h"
#include "sim/worlds/aerial.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static synth_options small(const char *recipe, const char *preset)
{
    synth_options options = synth_defaults();
    options.recipe = recipe;
    options.preset = preset;
    options.seed = 1;
    options.width_px = options.height_px = 128;
    options.quality = QUALITY_DRAFT;
    return options;
}

typedef void frame_check(const synth_frame *frame, view_labels view, void *context);

static void each_frame(synth_options options, long count, long step, frame_check *check,
                       void *context)
{
    synth_source *source = synth_open(&options, NULL);
    assert_non_null(source);
    synth_worker *worker = synth_worker_new(source);
    for (long i = 0; i < count; i++) {
        synth_frame frame;
        assert_int_equal(synth_stage(worker, i * step, &frame, NULL), ALIGHT_OK);
        assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
        check(&frame, labels_of_view(frame.scene, &frame.shot), context);
    }
    synth_worker_free(worker);
    synth_close(source);
}

/* The value's place in a list that ends with a negative number; it must be there. */
static int place_in(double value, const double *list)
{
    for (int i = 0; list[i] >= 0; i++)
        if (fabs(value - list[i]) < 0.01)
            return i;
    fail_msg("%g is not one of the published values", value);
    return 0;
}

static const struct {
    const char *name, *materials;
    double percent, slopes_deg[10];
} method_1[] = {{"urban", "concrete wood", 51, {0, 15, 20, 25, 30, 35, 45, 55, 57, -1}},
                {"semi-urban", "brick concrete", 12, {55, 57, -1}},
                {"rural", "straw", 37, {15, 30, 45, 60, -1}}};
static const double heights_m[] = {25, 40, 50, -1}, pitches_deg[] = {90, 75, 60, -1};

static int published_world(const sim_scene *scene)
{
    for (int i = 0; i < 3; i++)
        if (strcmp(scene_name(scene), method_1[i].name) == 0)
            return i;
    fail_msg("%s is not a published world", scene_name(scene));
    return 0;
}

/* The whole set is staged, but not traced. */
static void the_roofs_preset_has_the_published_shares(void **state)
{
    (void)state;
    const recipe_preset *preset = &recipe_roofs.presets[1];
    assert_string_equal(preset->name, "method-1");
    assert_int_equal(preset->count, 1767);
    const recipe_range any = {NAN, NAN};
    const recipe_options options = {.preset = preset,
                                    .width_px = 640,
                                    .height_px = 640,
                                    .height_m = any,
                                    .pitch_deg = any,
                                    .fov_deg = any};
    texture_store *store = texture_store_new();
    random_stream random = random_seeded(1);
    double worlds[3] = {0}, heights[3] = {0}, pitches[3] = {0};
    int slopes_seen[3] = {0};
    for (long first = 0; first < preset->count; first += preset->frames_per_world) {
        recipe_world world = {first / preset->frames_per_world, scene_new(store), NULL};
        assert_int_equal(recipe_roofs.build(&options, &random, &world, NULL), ALIGHT_OK);
        const int kind = published_world(world.scene);
        int count = 0;
        const world_building *buildings =
            world_buildings(((aerial_plan *)world.plan)->world, &count);
        for (int i = 0; i < count; i++)
            slopes_seen[kind] |= 1 << place_in(buildings[i].slope_deg, method_1[kind].slopes_deg);
        for (long i = first; i < MIN(first + preset->frames_per_world, preset->count); i++) {
            sim_shot shot = {0};
            recipe_roofs.shoot(&options, &world, i, &random, &shot, NULL);
            const vec3 at = shot.world_from_camera.translation;
            const double percent = 100.0 / (double)preset->count;
            worlds[kind] += percent;
            heights[place_in(at.z - scene_ground_m(world.scene, at.x, at.y), heights_m)] += percent;
            pitches[place_in(asin(fmin(-shot.world_from_camera.rotation.m[2][2], 1)) / RAD_PER_DEG,
                             pitches_deg)] += percent;
        }
        g_free(world.plan);
        scene_free(world.scene);
    }
    texture_store_free(store);
    for (int i = 0; i < 3; i++) {
        assert_true(fabs(worlds[i] - method_1[i].percent) < 1);
        assert_true(fabs(pitches[i] - (const double[]){58, 27, 15}[i]) < 0.5);
        assert_true(heights[i] > 33);
        assert_int_equal(slopes_seen[i], (1 << (const int[]){9, 2, 4}[i]) - 1);
    }
}

static void check_published_roofs(const synth_frame *frame, view_labels view, void *context)
{
    (void)context;
    const int kind = published_world(frame->scene);
    place_in(view.height_m, heights_m);
    assert_int_in_range(frame->object_count, 1, 8);
    for (int i = 0; i < frame->object_count; i++) {
        place_in(frame->objects[i].slope_deg, method_1[kind].slopes_deg);
        assert_non_null(strstr(method_1[kind].materials, frame->objects[i].label->material));
    }
}

static void published_frames_hold_one_to_eight_published_roofs(void **state)
{
    (void)state;
    each_frame(small("roofs", "method-1"), 40, 2, check_published_roofs, NULL);
}

static void check_boards(const synth_frame *frame, view_labels view, void *steepest_deg)
{
    assert_true(fabs(view.height_m - 3 * (double)(1 + frame->index % 9)) < 0.01);
    assert_true(fabs(view.pitch_deg - 90) < 0.01);
    assert_int_in_range(frame->object_count, 1, 6);
    for (int i = 0; i < frame->object_count; i++) {
        const seen_object *board = &frame->objects[i];
        const double side_m = fmax(board->box.width_px, board->box.height_px) * board->depth_m /
                              frame->shot.camera.fx_px;
        assert_true(board->truncated || (side_m > 0.5 && side_m < 2.8));
        assert_true(board->slope_deg < 60.01);
        *(double *)steepest_deg = fmax(*(double *)steepest_deg, board->slope_deg);
    }
}

static void boards_are_seen_from_3_to_27_metres(void **state)
{
    (void)state;
    double steepest_deg = 0;
    each_frame(small("slabs", "method-1"), 45, 1, check_boards, &steepest_deg);
    assert_true(steepest_deg > 45);
}

static void widen(const synth_frame *frame, view_labels view, void *context)
{
    recipe_range *range_m = context;
    *range_m =
        (recipe_range){fmin(range_m->low, view.height_m), fmax(range_m->high, view.height_m)};
    assert_true(view.clearance_m > 0.6);
    assert_true(frame->film->depth_m[64 * frame->film->stride + 64] > 0.6);
}

static void terrain_covers_its_heights(void **state)
{
    (void)state;
    recipe_range range_m = {INFINITY, 0};
    each_frame(small("terrain", "method-2"), 20, 1, widen, &range_m);
    assert_true(range_m.low >= 100 && range_m.low < 160 && range_m.high > 340 &&
                range_m.high <= 400);
    range_m = (recipe_range){INFINITY, 0};
    each_frame(small("terrain", NULL), 26, 4, widen, &range_m);
    assert_true(range_m.low >= 2 && range_m.low < 4 && range_m.high > 250 && range_m.high <= 500);

    synth_options low = small("terrain", NULL);
    low.world = "forest";
    low.height_m = (recipe_range){3, 3};
    range_m = (recipe_range){INFINITY, 0};
    each_frame(low, 8, 3, widen, &range_m);
    assert_true(range_m.low > 2.99 && range_m.high < 3.01);
}

static void count_magenta(const synth_frame *frame, view_labels view, void *counts)
{
    (void)view;
    const sim_film *film = frame->film;
    for (int y = 0; y < film->height_px; y++)
        for (int at = y * film->stride; at < y * film->stride + film->width_px; at++)
            if (fminf(film->light[0][at], film->light[2][at]) > 3 * film->light[1][at])
                ((int *)counts)[scene_label(frame->scene, film->object[at])->kind]++;
}

static void photos_cover_ground_and_roofs(void **state)
{
    (void)state;
    g_autofree char *folder = g_dir_make_tmp("alight-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "magenta.png", NULL);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 256, 256);
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 0.8, 0, 0.8);
    cairo_paint(pen);
    assert_int_equal(cairo_surface_write_to_png(surface, path), CAIRO_STATUS_SUCCESS);
    cairo_destroy(pen);
    cairo_surface_destroy(surface);

    synth_options options = small("roofs", NULL);
    options.world = "village";
    int without[CLASS_COUNT] = {0}, with[CLASS_COUNT] = {0};
    each_frame(options, 6, 1, count_magenta, without);
    options.photo_folder = folder;
    each_frame(options, 6, 1, count_magenta, with);
    assert_int_equal(without[CLASS_GROUND] + without[CLASS_SURFACE], 0);
    assert_true(with[CLASS_GROUND] > 5000 && with[CLASS_SURFACE] > 1000);
    assert_int_equal(g_remove(path) + g_rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_roofs_preset_has_the_published_shares),
        cmocka_unit_test(published_frames_hold_one_to_eight_published_roofs),
        cmocka_unit_test(boards_are_seen_from_3_to_27_metres),
        cmocka_unit_test(terrain_covers_its_heights),
        cmocka_unit_test(photos_cover_ground_and_roofs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
