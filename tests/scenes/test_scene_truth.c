/* The truth itself, against cases that can be worked out on paper. */
#include "support/judge.h"
#include "tally.h"
#include <stdio.h>

static void expect_point(trace_hit hit, double north_m, double east_m, double down_m)
{
    const xyz miss_m = xyz_along(hit.point_m, (xyz){north_m, east_m, down_m}, -1);
    assert_true(xyz_dot(miss_m, miss_m) < 1e-6);
}

static void axes_are_those_of_the_header(void **state)
{
    (void)state;
    scene *world = scene_create(0, 0, 0);
    const alight_camera camera = optics_pinhole(200, 200, 90); /* edges are 45 degrees out */
    const double middle = 99.5;
    const alight_pose level = {.down_m = -10};
    const alight_pose east = {.down_m = -10, .yaw_deg = 90};
    const alight_pose right_wing_down = {.down_m = -10, .roll_deg = 45};
    const alight_pose east_nose_up = {.down_m = -10, .pitch_deg = 45, .yaw_deg = 90};
    const alight_pose mount_right = {.down_m = -10, .mount_pitch_deg = 45, .mount_yaw_deg = 90};
    expect_point(trace_pixel(world, &camera, &level, middle, -0.5), 10, 0, 0);
    expect_point(trace_pixel(world, &camera, &level, 199.5, middle), 0, 10, 0);
    expect_point(trace_pixel(world, &camera, &east, middle, -0.5), 0, 10, 0);
    expect_point(trace_pixel(world, &camera, &right_wing_down, middle, middle), 0, -10, 0);
    expect_point(trace_pixel(world, &camera, &east_nose_up, middle, middle), 0, 10, 0);
    expect_point(trace_pixel(world, &camera, &mount_right, middle, middle), 0, 10, 0);
    free(world);
}

static void barrel_distortion_pulls_the_picture_inward(void **state)
{
    (void)state;
    alight_camera camera = optics_pinhole(200, 200, 90);
    camera.distortion[0] = -0.2; /* 0.5 * (1 - 0.2 * 0.5^2) = 0.475 */
    const xyz ray = optics_ray(&camera, 99.5 + 47.5, 99.5);
    assert_true(fabs(ray.x / ray.z - 0.5) < 1e-6);
}

static trace_hit from_above(const scene *world, double north_m, double east_m)
{
    return trace_ray(world, (xyz){north_m, east_m, -50}, (xyz){0, 0, 1});
}

static void the_judge_finds_every_hazard(void **state)
{
    (void)state;
    const alight_options limits = {.max_slope_deg = 10, .max_obstacle_m = 0.15};
    scene *world = scene_create(0, 0, 0);
    scene_add_house(world, (scene_plot){20, 0, 12, 8, 0}, 3, 45);
    scene_add_box(world, (scene_plot){-20, 0, 1, 1, 0}, 0.5);
    scene_add_overhang(world, (scene_plot){0, 20, 6, 6, 0}, 4);
    scene_add_tree(world, 0, -20, 4, 10);
    scene_add_pond(world, (scene_pond){COVER_STILL_WATER, 20, 20, 3});
    expect_point(from_above(world, 20, 1), 20, 1, -6);
    assert_true(fabs(from_above(world, 20, 1).slope_deg - 45) < 1e-3);
    const trace_hit sheltered = trace_ray(world, (xyz){0, 20, -1}, (xyz){0, 0, 1});

    assert_null(judge_spot(world, from_above(world, 0, 0), 1.5, &limits));
    assert_null(judge_spot(world, from_above(world, -17.9, 0), 1.5, &limits));
    assert_non_null(judge_spot(world, from_above(world, -18.1, 0), 1.5, &limits));
    assert_string_equal(judge_spot(world, from_above(world, 20, 2), 1.5, &limits), "too steep");
    assert_string_equal(judge_spot(world, sheltered, 1.5, &limits), "under something");
    assert_string_equal(judge_spot(world, from_above(world, 0, -20), 1.5, &limits), "on a tree");
    assert_string_equal(judge_spot(world, from_above(world, 16, 20), 1.5, &limits),
                        "on still water");
    free(world);
}

static double grey_at(const alight_image *image, int x, int y)
{
    return image->pixels[y * image->stride_bytes + x];
}

/* In a picture without aliasing, a shift by half a pixel can be had by interpolation. White noise
 * leaves an error as large as the step between neighbours. */
static void textures_are_filtered_at_every_height(void **state)
{
    (void)state;
    enum { SIDE = 128 };
    scene *world = scene_create(tally_seed(0), 0, 0);
    alight_camera camera = optics_pinhole(SIDE, SIDE, 16);
    renderer *whole = render_create(&camera, 1);
    camera.cx_px -= 0.5;
    renderer *half = render_create(&camera, 1);
    const double heights_m[] = {2, 7, 30, 120, 500};
    for (size_t i = 0; i < sizeof heights_m / sizeof *heights_m; i++) {
        const alight_pose pose = {.north_m = 300, .down_m = -heights_m[i]};
        const alight_image a = render_frame(whole, world, &pose, (render_exposure){.gain = 1});
        const alight_image b = render_frame(half, world, &pose, (render_exposure){.gain = 1});
        double steps = 0;
        double errors = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x + 1 < SIDE; x++) {
                steps += fabs(grey_at(&a, x + 1, y) - grey_at(&a, x, y));
                errors += fabs((grey_at(&a, x + 1, y) + grey_at(&a, x, y)) / 2 - grey_at(&b, x, y));
            }
        printf("%g m: step %.1f grey levels, interpolation error %.2f of it\n", heights_m[i],
               steps / (SIDE * SIDE), errors / steps);
        assert_true(steps > 2 * SIDE * SIDE);
        assert_true(errors < 0.25 * steps);
    }
    render_destroy(whole);
    render_destroy(half);
    free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_are_those_of_the_header),
        cmocka_unit_test(barrel_distortion_pulls_the_picture_inward),
        cmocka_unit_test(the_judge_finds_every_hazard),
        cmocka_unit_test(textures_are_filtered_at_every_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
