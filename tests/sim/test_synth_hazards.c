/* The text of a hazard grid, hazards that are only paint, and water that moves. */
#include "dataset/hazards.h"
#include "sim/synth/frames.h"
#include "sim/synth/hazard_grid.h"
#include "sim/targets_rig.h"

static void text_goes_both_ways(G_GNUC_UNUSED void **state)
{
    const char cells[] = "..........ww?tvvvv";
    g_autofree char *text = hazards_encode((const uint8_t *)cells, 6, 3);
    assert_string_equal(text, "6x3:10.2w1?1t4v");
    int columns = 0, rows = 0;
    g_autofree uint8_t *decoded = hazards_decode(text, &columns, &rows, NULL);
    assert_true(decoded && columns == 6 && rows == 3);
    assert_memory_equal(decoded, cells, 18);
}

static void bad_text_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const texts[] = {
        "",         "2x2",      "2x2:",     "0x2:",         "-2x2:4.",
        "2x2:3.",   "2x2:5.",   "2x2:4.1w", "2x2:4",        "2x2:4x",
        "2x2:0w4.", "2x2:....", "2x2:4. ",  "1025x1:1025.", "2x2:18446744073709551620."};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        int columns, rows;
        alight_error error = {0};
        assert_null(hazards_decode(texts[i], &columns, &rows, &error));
        assert_non_null(strstr(error.message, "hazards"));
    }
}

static ground_shows wood_to_the_east(vec2 at_m, G_GNUC_UNUSED const void *context)
{
    return at_m.x > 0 ? SHOWS_TREES : at_m.y > 0 ? SHOWS_UNSURE : SHOWS_OPEN_GROUND;
}

static void painted_ground_is_read_where_it_shows(G_GNUC_UNUSED void **state)
{
    g_auto(rig) set = rig_new();
    const int ground = scene_object(set.scene, (object_label){.kind = CLASS_GROUND});
    scene_add_ground(set.scene,
                     &(ground_grid){.half_side_m = 99, .cell_m = 9, .cells = 4, .object = ground});
    scene_describe_ground(set.scene, wood_to_the_east, NULL);
    assert_int_equal(scene_commit(set.scene, NULL), ALIGHT_OK);
    const sim_shot shot = {.camera = alight_camera_from_fov(128, 96, 60),
                           .world_from_camera = shot_pose((vec3){0, 0, 20}, 0, 90, 0),
                           .light = light_clear(12)};
    bool shows_photo = true;
    g_autofree char *text = hazard_grid_text(
        set.scene, &shot, renderer_expose(set.renderer, set.scene, &shot, QUALITY_DRAFT, NULL),
        &shows_photo);
    assert_string_equal(text, "16x12:8?8t8?8t8?8t8?8t8?8t8?8t8.8t8.8t8.8t8.8t8.8t8.8t");
    assert_false(shows_photo);
}

enum { SIDE_PX = 128 };

/* The correlation between two pictures' steps from pixel to pixel, within one class. */
static double likeness(const synth_frame *frame, const float *before, object_class kind)
{
    const sim_film *film = frame->film;
    double both = 0, first = 0, second = 0;
    int count = 0;
    for (int y = 0; y < SIDE_PX; y++)
        for (int at = y * film->stride + 2; at < y * film->stride + SIDE_PX; at++) {
            if (film->object[at] != film->object[at - 2] ||
                scene_label(frame->scene, film->object[at])->kind != kind)
                continue;
            const double then = before[at] - before[at - 2],
                         now = film->light[1][at] - film->light[1][at - 2];
            both += then * now;
            first += then * then;
            second += now * now;
            count++;
        }
    assert_true(count > 1000);
    return both / sqrt(first * second);
}

static void only_water_moves_in_a_flight(G_GNUC_UNUSED void **state)
{
    synth_options options = synth_defaults();
    options.fly = true;
    options.world = "water";
    options.width_px = options.height_px = SIDE_PX;
    options.quality = QUALITY_DRAFT;
    synth_source *source = synth_open(&options, NULL);
    assert_non_null(source);
    synth_worker *worker = synth_worker_new(source);
    g_autofree float *before = NULL;
    const long frames[] = {0, 1, 30};
    for (int i = 0; i < 3; i++) {
        synth_frame frame;
        assert_int_equal(synth_stage(worker, frames[i], &frame, NULL), ALIGHT_OK);
        vec3 deep_m = {0, 0, 25};
        for (int k = 0; scene_ground_m(frame.scene, deep_m.x, deep_m.y) > -2; k++) {
            assert_true(k < 2000);
            deep_m = (vec3){0.1 * k * cos(k), 0.1 * k * sin(k), 25};
        }
        frame.shot = (sim_shot){.camera = frame.shot.camera,
                                .world_from_camera = shot_pose(deep_m, 0, 90, 0),
                                .time_s = frame.shot.time_s,
                                .light = light_clear(9),
                                .sensor = sensor_clean()};
        assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
        if (!before) {
            before = g_memdup2(frame.film->light[1], sizeof(float) * SIDE_PX * frame.film->stride);
            continue;
        }
        const double water = likeness(&frame, before, CLASS_WATER);
        print_message("after %.2f s the water's likeness is %.2f\n", frame.shot.time_s, water);
        assert_between(water, i == 1 ? 0.9 : -0.5, i == 1 ? 0.999 : 0.5);
        assert_close(likeness(&frame, before, CLASS_GROUND), 1, 1e-6);
    }
    synth_worker_free(worker);
    synth_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_goes_both_ways),
                                       cmocka_unit_test(bad_text_is_refused),
                                       cmocka_unit_test(painted_ground_is_read_where_it_shows),
                                       cmocka_unit_test(only_water_moves_in_a_flight)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
