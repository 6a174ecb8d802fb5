/* The pose at exposure, and the latency from painted pictures through the real scanner. */
#include "base/random.h"
#include "core/checks.h"
#include "geometry/attitude.h"
#include "guide/digest.h"
#include "guide/level.h"
#include "guide/poses.h"

#include <stdio.h>

enum { WIDTH = 240, HEIGHT = 180 };

static alight_vehicle vehicle_at(double time_s, vec3 at_m, euler_angles attitude)
{
    alight_vehicle v = alight_vehicle_unknown();
    v.attitude_time_s = v.position_time_s = v.mode_time_s = time_s;
    v.north_m = at_m.x;
    v.east_m = at_m.y;
    v.down_m = at_m.z;
    v.roll_deg = attitude.roll_deg;
    v.pitch_deg = attitude.pitch_deg;
    v.yaw_deg = attitude.yaw_deg;
    return v;
}

/* Halfway from 170 to -170 degrees is south, where a lens ahead of the centre is south of it. */
static void a_pose_is_interpolated_and_moved_to_the_lens(void **unused)
{
    (void)unused;
    static pose_history history;
    alight_guide_options options = alight_guide_defaults();
    options.camera_forward_m = 0.2;
    alight_vehicle v = vehicle_at(10.0, (vec3){1, 2, -5}, (euler_angles){0, 0, 170});
    poses_add(&history, &v, (euler_angles){0, 10, 0});
    v = vehicle_at(10.1, (vec3){2, 2, -6}, (euler_angles){0, 0, -170});
    poses_add(&history, &v, (euler_angles){0, 20, 0});
    const alight_pose pose = poses_at(&history, &options, 10.05);
    assert_near(fabs(pose.yaw_deg), 180.0, 1e-6);
    assert_near(pose.mount_pitch_deg, 15.0, 1e-6);
    assert_near3(((vec3){pose.north_m, pose.east_m, pose.down_m}), 1.3, 2.0, -5.5, 1e-6);
    assert_true(isnan(poses_at(&history, &options, 9.99).roll_deg));
    assert_true(isnan(poses_at(&history, &options, 10.4).roll_deg));
    v.resets++;
    poses_add(&history, &v, (euler_angles){0, 20, 0});
    assert_true(isnan(poses_at(&history, &options, 10.05).north_m));
}

/* Facing east and looking down, the top of the picture is east and its right is south. */
static void a_pad_is_placed_by_the_pose(void **unused)
{
    (void)unused;
    alight_frame frame = {.camera = alight_camera_from_fov(WIDTH, HEIGHT, 90),
                          .image = {.width_px = WIDTH, .height_px = HEIGHT},
                          .pose = {.north_m = 10, .east_m = 20, .down_m = -4, .yaw_deg = 90}};
    const alight_track pads[] = {{.id = 3, .place.camera_m = {3, 3, 4}, .confirmed = true},
                                 {.id = 4, .place.camera_m = {0, 0, 4}},
                                 {.id = 5, .place.camera_m = {1, -2, 4}, .confirmed = true}};
    const alight_result result = {.pads = pads, .pad_count = 3};
    const alight_sight sight = digest_frame(&frame, &result, 0, &(alight_guide_output){0});
    assert_int_equal(sight.pads[0].id, 5);
    assert_near3(mark_point(&sight.pads[0]), 9.0, 22.0, 0.0, 1e-9);
    assert_int_equal(sight.pads[1].id, 3);
    assert_int_equal(sight.pads[2].id, 4); /* the nearest, but not confirmed */
    assert_near(sight.half_view, 0.75, 1e-9);
}

static alight_vehicle swaying(double time_s)
{
    return vehicle_at(time_s, (vec3){0.5 * time_s, 0, -8},
                      (euler_angles){3.0 * sin(3.1 * time_s), 2.0 * sin(4.3 * time_s + 1), 40.0});
}

static double mottle(double x, double y)
{
    const double u = x - floor(x), v = y - floor(y);
    double sum = 0.0;
    for (int k = 0; k < 4; k++)
        sum += (k & 1 ? u : 1 - u) * (k & 2 ? v : 1 - v) *
               (random_hash((uint32_t)(x + (k & 1)), (uint32_t)(y + (k >> 1)), 1) >> 24);
    return sum;
}

static alight_frame paint(uint8_t *pixels, double exposed_s, double stamp_s)
{
    const alight_vehicle v = swaying(exposed_s);
    const mat3 ned_from_body =
        attitude_from_euler((euler_angles){v.roll_deg, v.pitch_deg, v.yaw_deg});
    const alight_camera camera = alight_camera_from_fov(WIDTH, HEIGHT, 70);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const vec3 ray =
                mat3_apply(ned_from_body, (vec3){camera.cy_px - y, x - camera.cx_px, camera.fx_px});
            const vec2 ground_m = {100 + v.north_m - v.down_m * ray.x / ray.z,
                                   100 - v.down_m * ray.y / ray.z};
            pixels[y * WIDTH + x] = (uint8_t)(0.5 * mottle(5 * ground_m.x, 5 * ground_m.y) +
                                              0.5 * mottle(1.3 * ground_m.x, 1.3 * ground_m.y));
        }
    alight_frame frame = {.camera = camera,
                          .image = {pixels, WIDTH, HEIGHT, WIDTH, ALIGHT_GREY8},
                          .pose = alight_pose_unknown()};
    frame.pose.time_s = stamp_s;
    return frame;
}

static alight_pilot *pilot_without_model(void)
{
    const alight_guide_options options = alight_guide_defaults();
    alight_options scanning = alight_options_defaults();
    scanning.builtin_model = false;
    alight_pilot *pilot = NULL;
    assert_int_equal(alight_pilot_create(&options, &scanning, &pilot, NULL), ALIGHT_OK);
    return pilot;
}

static void the_latency_is_measured_from_the_pictures(void **unused)
{
    (void)unused;
    static uint8_t pixels[WIDTH * HEIGHT];
    const double latencies_s[] = {0.053, 0.197, 0.35};
    for (int i = 0; i < 3; i++) {
        alight_pilot *pilot = pilot_without_model();
        alight_seen seen = {0};
        for (int tick = 0; tick <= 200; tick++) {
            const double now_s = 0.02 * tick;
            const alight_vehicle v = swaying(now_s);
            alight_pilot_sense(pilot, &v);
            if (tick % 5 != 0)
                continue;
            const alight_frame frame = paint(pixels, now_s - latencies_s[i], now_s);
            assert_int_equal(alight_pilot_see(pilot, &frame, now_s, &seen, NULL), ALIGHT_OK);
        }
        printf("latency %.3f s, measured %.3f s\n", latencies_s[i], seen.latency_s);
        assert_true(seen.scanned);
        assert_near(seen.latency_s, latencies_s[i], 0.01);
        assert_near(seen.pose.roll_deg, swaying(4.0 - latencies_s[i]).roll_deg, 0.1);
        alight_pilot_destroy(pilot);
    }
}

static bool is_scanned(alight_pilot *pilot, double stamp_s, double now_s)
{
    static uint8_t pixels[WIDTH * HEIGHT];
    const alight_frame frame = paint(pixels, stamp_s, stamp_s);
    alight_seen seen;
    assert_int_equal(alight_pilot_see(pilot, &frame, now_s, &seen, NULL), ALIGHT_OK);
    return seen.scanned;
}

static void stale_and_unposed_frames_are_dropped(void **unused)
{
    (void)unused;
    alight_pilot *pilot = pilot_without_model();
    assert_false(is_scanned(pilot, 0.5, 0.5));
    for (int tick = 0; tick <= 100; tick++) {
        const alight_vehicle v = swaying(0.02 * tick);
        alight_pilot_sense(pilot, &v);
    }
    assert_false(is_scanned(pilot, 1.3, 2.0));
    assert_true(is_scanned(pilot, 1.9, 2.0));
    assert_false(is_scanned(pilot, 1.8, 2.0));
    assert_false(is_scanned(pilot, 3.0, 3.0));
    alight_guide_input input;
    alight_pilot_step(pilot, 3.0, &input);
    assert_int_equal(input.sight.frame, 1);
    alight_pilot_destroy(pilot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_is_interpolated_and_moved_to_the_lens),
        cmocka_unit_test(a_pad_is_placed_by_the_pose),
        cmocka_unit_test(the_latency_is_measured_from_the_pictures),
        cmocka_unit_test(stale_and_unposed_frames_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
