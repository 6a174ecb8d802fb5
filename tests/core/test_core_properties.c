/* What must hold of any lens, attitude, place or motion, on seeded random ones. */
#include "base/random.h"
#include "checks.h"
#include "geometry/attitude.h"
#include "geometry/camera.h"
#include "geometry/geodesy.h"
#include "geometry/homography.h"
#include "geometry/plane.h"

enum { DRAWS = 2000 };

static double within(random_stream *random, double size)
{
    return random_uniform(random, -size, size);
}

static vec3 draw_vector(random_stream *random, double size)
{
    vec3 drawn;
    drawn.x = within(random, size);
    drawn.y = within(random, size);
    drawn.z = within(random, size);
    return drawn;
}

static double turn_between_rad(mat3 a, mat3 b)
{
    return vec3_norm(rotation_to_vector(mat3_mul(a, mat3_transpose(b))));
}

static void a_lens_that_is_accepted_has_a_ray_for_each_pixel(void **state)
{
    (void)state;
    random_stream random = random_seeded(1);
    int accepted = 0;
    for (int i = 0; i < DRAWS; i++) {
        alight_camera camera = alight_camera_from_fov(1280, 720, random_uniform(&random, 10, 100));
        camera.lens_model = i % 2 ? ALIGHT_LENS_FISHEYE : ALIGHT_LENS_RADIAL_TANGENTIAL;
        camera.cx_px += within(&random, 30);
        const double sizes[] = {0.15, 0.03, 0.002, 0.002};
        for (int k = 0; k < 4; k++)
            camera.distortion[k] = within(&random, sizes[k]);
        if (camera_check(&camera, NULL))
            continue;
        accepted++;
        const vec3 shift = draw_vector(&random, 0.4);
        const vec2 pixel = {1280 * (0.5 + shift.x), 720 * (0.5 + shift.y)};
        const vec2 ideal = camera_ideal_from_pixel(&camera, pixel);
        assert_near(vec2_distance(camera_pixel_from_ideal(&camera, ideal), pixel), 0, 1e-3);
        const alight_camera half = camera_resized(&camera, 640, 360);
        const vec2 halved = {(pixel.x + 0.5) / 2 - 0.5, (pixel.y + 0.5) / 2 - 0.5};
        assert_near(vec2_distance(camera_pixel_from_ideal(&half, ideal), halved), 0, 1e-3);
    }
    assert_true(accepted > DRAWS / 2);
}

static void angles_are_yaw_then_pitch_then_roll_and_come_back(void **state)
{
    (void)state;
    random_stream random = random_seeded(2);
    for (int i = 0; i < DRAWS; i++) {
        const vec3 drawn_deg = draw_vector(&random, 360);
        const double pitch_deg = i % 10 ? drawn_deg.y : copysign(90, drawn_deg.y);
        const mat3 turned =
            attitude_from_euler((euler_angles){drawn_deg.x, pitch_deg, drawn_deg.z});
        const mat3 in_turn =
            mat3_mul(rotation_from_vector((vec3){0, 0, drawn_deg.z * RAD_PER_DEG}),
                     mat3_mul(rotation_from_vector((vec3){0, pitch_deg * RAD_PER_DEG, 0}),
                              rotation_from_vector((vec3){drawn_deg.x * RAD_PER_DEG, 0, 0})));
        assert_near(turn_between_rad(turned, in_turn), 0, 1e-7);
        assert_near(turn_between_rad(turned, attitude_from_euler(attitude_to_euler(turned))), 0,
                    1e-6);
    }
}

static void offsets_come_back_anywhere_on_earth(void **state)
{
    (void)state;
    random_stream random = random_seeded(3);
    for (int i = 0; i < DRAWS; i++) {
        const vec3 place = draw_vector(&random, 1), step_m = draw_vector(&random, 70e3);
        const geo_point origin = {90 * place.x, 180 * place.y};
        const geo_point point = geodesy_point(origin, (geo_offset){step_m.x, step_m.y});
        assert_true(fabs(point.lat_deg) <= 90 && fabs(point.lon_deg) <= 180);
        const geo_offset back = geodesy_offset(origin, point);
        assert_near(hypot(back.north_m - step_m.x, back.east_m - step_m.y), 0,
                    1e-6 * hypot(step_m.x, step_m.y));
    }
}

static void two_views_of_a_plane_give_it_and_the_motion(void **state)
{
    (void)state;
    random_stream random = random_seeded(4);
    for (int i = 0; i < DRAWS; i++) {
        const vec3 turn_rad = draw_vector(&random, 0.4), lean = draw_vector(&random, 0.01);
        const rigid motion = {rotation_from_vector(turn_rad), draw_vector(&random, 4)};
        const vec3 plane = {lean.x, lean.y, 0.04 + lean.z};
        const vec3 moved = rigid_apply(motion, plane_point(plane, (vec2){0.3, -0.2}));
        assert_near(vec3_dot(plane_moved(motion, plane), moved), 1, 1e-9);

        plane_motion both[2];
        assert_true(homography_decompose(mat3_add_outer(motion.rotation, motion.translation, plane),
                                         (vec2){0, 0}, both));
        const plane_motion *right =
            &both[vec3_angle_rad(both[1].plane, plane) < vec3_angle_rad(both[0].plane, plane)];
        assert_near3(vec3_scale(right->plane, 1 / vec3_norm(motion.translation)), plane.x, plane.y,
                     plane.z, 1e-6);
        assert_near(turn_between_rad(right->to_from_from.rotation, motion.rotation), 0, 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_that_is_accepted_has_a_ray_for_each_pixel),
        cmocka_unit_test(angles_are_yaw_then_pitch_then_roll_and_come_back),
        cmocka_unit_test(offsets_come_back_anywhere_on_earth),
        cmocka_unit_test(two_views_of_a_plane_give_it_and_the_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
