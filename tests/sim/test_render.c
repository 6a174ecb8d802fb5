/* Light and the sensor, on scenes whose pictures can be worked out by hand. */
#include "sim/render/renderer.h"
#include "sim/render/sensor.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* From 10 m up with north at the top, a pixel is 0.1 m of ground. */
enum { SIDE = 128, MIDDLE = SIDE / 2 };

typedef struct {
    sim_scene *scene;
    sim_mesh *mesh;
    sim_shot shot;
    sim_renderer *renderer;
    sim_developer *developer;
    const sim_film *film;
} studio;

static int open_studio(void **state)
{
    studio *s = *state = g_new(studio, 1);
    *s = (studio){scene_new(NULL), mesh_new(), .renderer = renderer_new(),
                  .developer = developer_new()};
    s->shot = (sim_shot){
        .camera = {SIDE, SIDE, 100, 100, MIDDLE, .cy_px = MIDDLE},
        .world_from_camera = shot_pose((vec3){0, 0, 10}, 0, 90, 0),
        .light = {.sun_elevation_deg = 45, .sun_azimuth_deg = 90, .visibility_m = INFINITY},
        .sensor = {.saturation = 1, .jpeg_quality = 100}};
    return 0;
}

static int close_studio(void **state)
{
    studio *s = *state;
    scene_free(s->scene);
    mesh_free(s->mesh);
    renderer_free(s->renderer);
    developer_free(s->developer);
    g_free(s);
    return 0;
}

static void lay_floor(studio *s, sim_material material)
{
    s->mesh->material = scene_material(s->scene, &material);
    mesh_card(s->mesh, (vec3){-500, -500, 0}, (vec3){1000, 0, 0}, (vec3){0, 1000, 0});
    s->mesh->material = 0;
}

static sim_material plain(double level)
{
    return (sim_material){.layers = {{.tint = rgb_grey(level)}}};
}

static void expose(studio *s)
{
    if (!s->film) {
        scene_add(s->scene, s->mesh, 0);
        assert_int_equal(scene_commit(s->scene, NULL), ALIGHT_OK);
    }
    s->film = renderer_expose(s->renderer, s->scene, &s->shot, QUALITY_NORMAL, NULL);
    assert_non_null(s->film);
}

static double light_at(const studio *s, int x, int y)
{
    return s->film->light[1][y * s->film->stride + x];
}

static const uint8_t *develop(studio *s)
{
    byte_span jpeg;
    alight_image image;
    expose(s);
    assert_int_equal(developer_jpeg(s->developer, s->film, &s->shot, &jpeg, NULL), ALIGHT_OK);
    assert_int_equal(developer_pixels(s->developer, &image, NULL), ALIGHT_OK);
    return image.pixels;
}

static int code_at(const uint8_t *pixels, int x, int y, int channel)
{
    return pixels[3 * (y * SIDE + x) + channel];
}

static void a_shadow_is_as_long_as_the_sun_says(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.3));
    mesh_box(s->mesh, (vec3){0, -3, 0}, (vec3){1, 3, 2});
    s->shot.light.sun_elevation_deg = 30; /* from the east: 3.46 m to the west */
    expose(s);
    const double lit = light_at(s, 5, MIDDLE);
    assert_true(light_at(s, MIDDLE - 36, MIDDLE) > 0.9 * lit);
    assert_true(light_at(s, MIDDLE - 33, MIDDLE) < 0.35 * lit);
    assert_true(light_at(s, MIDDLE + 30, MIDDLE) > 0.9 * lit);

    s->shot.light.overcast = 1; /* then only the sky that the wall hides is missing */
    expose(s);
    const double open = light_at(s, 2, 2);
    assert_true(light_at(s, MIDDLE - 33, MIDDLE) > 0.85 * open);
    assert_double_equal(light_at(s, MIDDLE - 3, MIDDLE) / open, 0.65, 0.15);
}

static void a_far_edge_casts_a_smooth_penumbra(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.3));
    mesh_card(s->mesh, (vec3){0, -50, 200}, (vec3){50, 0, 0}, (vec3){0, 100, 0});
    s->shot.light.sun_elevation_deg = 90; /* its 0.53 degrees are 1.9 m, or 19 pixels */
    expose(s);
    const double lit = light_at(s, MIDDLE - 11, 9), dark = light_at(s, MIDDLE + 11, 9);
    assert_double_equal(lit, light_at(s, MIDDLE - 30, 9), 1e-3);
    assert_double_equal(dark, light_at(s, MIDDLE + 30, 9), 1e-3);
    for (int y = 0; y < SIDE; y++)
        assert_double_equal((light_at(s, MIDDLE, y) - dark) / (lit - dark), 0.5, 0.25);
}

static void the_sun_rises_in_the_east_and_culminates_in_the_south(void **state)
{
    (void)state;
    assert_double_equal(light_clear(6).sun_azimuth_deg, 90, 1e-9);
    assert_double_equal(light_clear(6).sun_elevation_deg, 0, 1e-9);
    assert_double_equal(light_clear(12).sun_azimuth_deg, 180, 1e-9);
    assert_double_equal(light_clear(12).sun_elevation_deg, 90 - 35, 1e-9);
}

static void a_lamp_falls_off_with_the_square_of_distance(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.5));
    scene_add_lamp(s->scene, (sim_lamp){{0, 0, 3}, rgb_grey(9)});
    s->shot.light.indoor_light = 1e-4;
    expose(s);
    assert_double_equal(light_at(s, MIDDLE, MIDDLE), 0.5, 0.005);
    assert_double_equal(light_at(s, MIDDLE + 40, MIDDLE), 0.5 * 9 / 25 * 0.6, 0.002);
}

static void haze_takes_contrast_as_koschmieder_says(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.1));
    mesh_card(s->mesh, (vec3){0, -5, 0.01}, (vec3){5, 0, 0}, (vec3){0, 10, 0});
    s->shot.light.overcast = 1;
    expose(s);
    const double clear = light_at(s, MIDDLE + 4, MIDDLE) - light_at(s, MIDDLE - 4, MIDDLE);
    s->shot.light.visibility_m = 39.12;
    expose(s);
    const double hazy = light_at(s, MIDDLE + 4, MIDDLE) - light_at(s, MIDDLE - 4, MIDDLE);
    assert_double_equal(hazy / clear, exp(-1), 0.015);
}

static void a_slanted_edge_is_shaded_by_its_coverage(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.01));
    s->mesh->frame = frame_at((vec3){0, 0, 1e-4}, atan(0.05));
    mesh_card(s->mesh, (vec3){-20, 0, 0}, (vec3){40, 0, 0}, (vec3){0, 20, 0});
    expose(s);
    const double white = light_at(s, MIDDLE, 10);
    double squares = 0;
    for (int x = 0; x < SIDE; x++) {
        double covered_px = 0;
        for (int y = MIDDLE - 10; y < MIDDLE + 10; y++)
            covered_px += (light_at(s, x, y) / white - 0.01) / 0.99;
        squares += square(covered_px - (10.5 - 0.05 * (x - MIDDLE)));
    }
    assert_true(sqrt(squares / SIDE) < 0.13); /* one ray for each pixel gives 0.29 */
}

static texel paint_checks(float u, float v, const void *context)
{
    (void)context;
    const bool white = (u < 0.5F) == (v < 0.5F);
    return (texel){rgb_grey(white), white};
}

static const sim_texture *checks(studio *s)
{
    return scene_own_texture(s->scene, texture_paint(64, 64, paint_checks, NULL));
}

static void a_texture_is_sharp_near_by_and_its_mean_far_off(void **state)
{
    studio *s = *state;
    lay_floor(s,
              (sim_material){.layers = {{.image = checks(s), .place = {MAP_WORLD, .size_m = 2}}}});
    expose(s);
    const double white = light_at(s, MIDDLE + 5, MIDDLE - 5);
    assert_true(light_at(s, MIDDLE + 2, MIDDLE - 2) > 0.98 * white);
    assert_true(light_at(s, MIDDLE - 2, MIDDLE - 2) < 0.01 * white);
    s->shot.world_from_camera.translation.z = 437;
    expose(s);
    for (int x = 0; x < SIDE; x++)
        assert_double_equal(light_at(s, x, 17) / white, 0.5, 0.02);
}

static void a_layer_shows_where_its_mask_says(void **state)
{
    studio *s = *state;
    const layer_mask mask = {0.4, 0.6, checks(s), 3, {MAP_WORLD, .size_m = 4}, .noise = 0.2};
    lay_floor(s, (sim_material){.layers = {{.tint = rgb_grey(0.8)},
                                           {.tint = rgb_grey(0.2), .mask = mask},
                                           {.tint = rgb_grey(0.5), .blend = BLEND_DETAIL}}});
    s->shot.light.indoor_light = 1;
    expose(s);
    assert_double_equal(light_at(s, MIDDLE + 10, MIDDLE - 10), 0.1, 1e-3);
    assert_double_equal(light_at(s, MIDDLE - 10, MIDDLE - 10), 0.4, 1e-3);
}

static void rays_pass_through_a_cutout(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.3));
    const sim_material leaf = {.layers = {{.image = checks(s)}}, .cutout = true};
    s->mesh->material = scene_material(s->scene, &leaf);
    mesh_card(s->mesh, (vec3){-1, -1, 5}, (vec3){2, 0, 0}, (vec3){0, 2, 0});
    expose(s);
    const float *row = s->film->depth_m + (MIDDLE + 10) * s->film->stride;
    assert_double_equal(row[MIDDLE - 10], 5, 1e-4);
    assert_double_equal(row[MIDDLE + 10], 10, 1e-4);
    assert_true(light_at(s, MIDDLE - 55, MIDDLE + 5) < 0.4 * light_at(s, MIDDLE - 45, MIDDLE + 5));
}

static double ripples_m(double x_m, double y_m, const void *context)
{
    (void)context;
    return sin(x_m) * cos(0.7 * y_m);
}

static void the_grounds_height_is_that_of_its_triangles(void **state)
{
    studio *s = *state;
    scene_add_ground(s->scene, &(ground_grid){ripples_m, NULL, 300, 1, .cells = 40});
    expose(s);
    random_stream random = random_seeded(1);
    for (int i = 0; i < 200; i++) {
        const double x_m = random_uniform(&random, -290, 290), y_m = random_normal(&random, 0, 5);
        const scene_hit hit = scene_cast(s->scene, (vec3){x_m, y_m, 5}, (vec3){0, 0, -1});
        assert_double_equal(scene_ground_m(s->scene, x_m, y_m), hit.position.z, 1e-4);
    }
}

static void motion_smears_an_edge_by_the_distance_flown(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.02));
    s->mesh->colour = rgb_grey(0.1);
    mesh_card(s->mesh, (vec3){0.05, -9, 1e-4}, (vec3){9, 0, 0}, (vec3){0, 18, 0});
    s->shot.sensor.exposure_s = 0.05;
    for (int speed_mps = 0; speed_mps <= 20; speed_mps += 20) {
        s->shot.velocity_mps.x = speed_mps;
        const uint8_t *pixels = develop(s);
        const int dark = code_at(pixels, 20, MIDDLE, 1), bright = code_at(pixels, 110, MIDDLE, 1);
        int between = 0;
        for (int x = 20; x < 110; x++)
            between += code_at(pixels, x, MIDDLE, 1) > dark + 2 &&
                       code_at(pixels, x, MIDDLE, 1) < bright - 2;
        assert_double_equal(between, speed_mps * 0.05 / 0.1, 2);
    }
}

static void the_sensor_does_what_its_settings_say(void **state)
{
    studio *s = *state;
    lay_floor(s, plain(0.3));
    s->shot.light.indoor_light = 0.01;
    const int grey = code_at(develop(s), MIDDLE, MIDDLE, 1);
    assert_double_equal(linear_from_srgb((uint8_t)grey), 0.19, 0.015);

    s->shot.sensor = (sim_sensor){-1, 0.1, .saturation = 1, .vignette = 0.3, .jpeg_quality = 100};
    const uint8_t *pixels = develop(s);
    const double green = linear_from_srgb((uint8_t)code_at(pixels, MIDDLE, MIDDLE, 1));
    assert_double_equal(green, 0.095, 0.01);
    assert_double_equal(linear_from_srgb((uint8_t)code_at(pixels, MIDDLE, MIDDLE, 0)) / green, 1.1,
                        0.05);
    assert_double_equal(linear_from_srgb((uint8_t)code_at(pixels, 0, 0, 1)) / green, 0.7, 0.05);

    s->shot.sensor = (sim_sensor){.saturation = 1, .noise = 0.02, .jpeg_quality = 100};
    pixels = develop(s);
    double squares = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        squares += square(pixels[3 * i + 1] - grey);
    assert_double_equal(sqrt(squares / (SIDE * SIDE)) / 255, 0.02, 0.003);
}

int main(void)
{
#define IN_STUDIO(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)
    const struct CMUnitTest tests[] = {
        IN_STUDIO(a_shadow_is_as_long_as_the_sun_says),
        cmocka_unit_test(the_sun_rises_in_the_east_and_culminates_in_the_south),
        IN_STUDIO(a_far_edge_casts_a_smooth_penumbra),
        IN_STUDIO(a_lamp_falls_off_with_the_square_of_distance),
        IN_STUDIO(haze_takes_contrast_as_koschmieder_says),
        IN_STUDIO(a_slanted_edge_is_shaded_by_its_coverage),
        IN_STUDIO(a_texture_is_sharp_near_by_and_its_mean_far_off),
        IN_STUDIO(a_layer_shows_where_its_mask_says),
        IN_STUDIO(rays_pass_through_a_cutout),
        IN_STUDIO(the_grounds_height_is_that_of_its_triangles),
        IN_STUDIO(motion_smears_an_edge_by_the_distance_flown),
        IN_STUDIO(the_sensor_does_what_its_settings_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
