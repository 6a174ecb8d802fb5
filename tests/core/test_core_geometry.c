#include "checks.h"
#include "geometry/attitude.h"
#include "geometry/homography.h"
#include "geometry/lens.h"
#include "geometry/plane.h"

static const alight_camera pinhole = {640, 480, 500, 490, 330, 235, 0, {0}, true};

static void expect_lens(alight_camera camera, vec2 expected_px)
{
    const vec2 ideal = {0.5, -0.3};
    assert_near(vec2_distance(camera_pixel_from_ideal(&camera, ideal), expected_px), 0, 1e-5);
    assert_near(vec2_distance(camera_ideal_from_pixel(&camera, expected_px), ideal), 0, 1e-6);
    float x = 0.5F, y = -0.3F;
    lens_pixels(&(lens){camera, 0}, &x, &y, 1);
    assert_near(vec2_distance((vec2){x, y}, expected_px), 0, 1e-3);
}

/* The pixels are OpenCV's, from projectPoints and fisheye.projectPoints. */
static void lenses_agree_with_opencv(void **state)
{
    (void)state;
    expect_lens((alight_camera){640,
                                480,
                                500,
                                490,
                                330,
                                235,
                                ALIGHT_LENS_RADIAL_TANGENTIAL,
                                {-0.25, 0.08, 0.002, -0.003, -0.01, 0.02, 0.004, 0.001},
                                true},
                (vec2){557.729536, 101.128353});
    expect_lens(
        (alight_camera){
            640, 480, 500, 490, 330, 235, ALIGHT_LENS_FISHEYE, {-0.03, 0.01, -0.002, 0.001}, true},
        (vec2){554.608995, 102.929911});
}

static void a_folded_lens_does_not_see_behind_its_fold(void **state)
{
    (void)state;
    lens optics = {pinhole, 0};
    optics.camera.distortion[0] = -0.3;
    const vec3 far_off_axis = {1.7, 0, 1};
    assert_true(lens_pixel(&optics, vec3_project(far_off_axis)).x < 640);
    assert_false(lens_sees(&optics, far_off_axis, 0));
    assert_true(lens_sees(&optics, (vec3){0.3, 0, 1}, 0));
    assert_false(lens_sees(&optics, (vec3){0, 0, -1}, 0));
}

static void a_batch_of_pixels_gets_the_rays_of_each(void **state)
{
    (void)state;
    enum { COUNT = 75 };
    for (int kind = 0; kind < 3; kind++) {
        lens optics = {alight_camera_from_fov(640, 480, 90), 0.02};
        optics.camera.lens_model = kind == 2 ? ALIGHT_LENS_FISHEYE : ALIGHT_LENS_RADIAL_TANGENTIAL;
        optics.camera.distortion[0] = kind == 1 ? -0.3 : 0.05; /* the first folds in the picture */
        double x[COUNT], y[COUNT];
        for (int i = 0; i < COUNT; i++) {
            x[i] = 8.5 * i;
            y[i] = 6.0 * i;
        }
        lens_ideals(&optics, x, y, COUNT);
        int with_rays = 0;
        for (int i = 0; i < COUNT; i++) {
            const vec2 alone = lens_ideal(&optics, (vec2){8.5 * i, 6.0 * i});
            assert_true(isnan(alone.x) ? isnan(x[i]) : x[i] == alone.x && y[i] == alone.y);
            with_rays += !isnan(alone.x);
        }
        assert_true(with_rays >= 30 && (kind != 1 || with_rays < COUNT));
    }
}

static void the_top_of_the_picture_is_toward_the_nose(void **state)
{
    (void)state;
    alight_pose pose = alight_pose_unknown();
    pose.yaw_deg = 90;
    assert_near3(mat3_apply(attitude_ned_from_camera(&pose), (vec3){0, -1, 0}), 0, 1, 0, 1e-12);
    pose.mount_pitch_deg = 90;
    assert_near3(mat3_apply(attitude_ned_from_camera(&pose), (vec3){0, 0, 1}), 0, 1, 0, 1e-12);
    /* Right wing down swings the belly to the left: north, when flying east. */
    pose.mount_pitch_deg = pose.pitch_deg = 0;
    pose.roll_deg = 30;
    assert_near3(mat3_apply(attitude_ned_from_camera(&pose), (vec3){0, 0, 1}), 0.5, 0, sqrt(0.75),
                 1e-12);
}

static void rotations_go_by_the_right_hand(void **state)
{
    (void)state;
    assert_near3(mat3_apply(rotation_from_vector((vec3){0, 0, M_PI_2}), (vec3){1, 0, 0}), 0, 1, 0,
                 1e-12);
    assert_near3(rotation_to_vector(attitude_from_euler((euler_angles){0, 170, 0})), 0,
                 170 * RAD_PER_DEG, 0, 1e-9);
}

static void a_homography_gives_its_motion_back(void **state)
{
    (void)state;
    const rigid motion = {rotation_from_vector((vec3){0.1, -0.05, 2.0}), {3, -2, 1}};
    const vec3 plane = {0.005, -0.01, 0.04};
    point_pairs pairs = {0};
    for (int i = 0; i < 100; i++) {
        const vec2 from = {0.1 * (i % 10) - 0.45, 0.1 * floor(i / 10.0) - 0.45};
        const double depth_share = i % 4 ? 1.0 : 0.6; /* a quarter are treetops */
        point_pairs_add(
            &pairs, from,
            vec3_project(rigid_apply(motion, vec3_scale(plane_point(plane, from), depth_share))));
    }
    const mat3 guess = mat3_add_outer(motion.rotation, motion.translation, (vec3){0, 0, 0.04});
    const mat3 found = homography_refine(&pairs, guess, 0.03, 0.001);
    assert_int_equal(homography_count_inliers(&pairs, found, 1e-3), 75);

    plane_motion both[2];
    assert_true(homography_decompose(found, (vec2){0, 0}, both));
    const plane_motion *right =
        &both[vec3_angle_rad(both[1].plane, plane) < vec3_angle_rad(both[0].plane, plane)];
    const double length = sqrt(14);
    assert_near3(vec3_scale(right->plane, 1 / length), plane.x, plane.y, plane.z, 1e-4);
    assert_near3(vec3_scale(right->to_from_from.translation, length), 3, -2, 1, 1e-2);
    assert_near(homography_parallax(motion.rotation), 0, 1e-7);
    assert_false(homography_decompose(motion.rotation, (vec2){0, 0}, both));
}

static void a_plane_seen_from_elsewhere(void **state)
{
    (void)state;
    plane_sums sums = {0};
    const vec3 points[] = {{0, 0, 10}, {4, 0, 14}, {0, 3, 10}, {-2, 1, 8}}; /* z = 10 + x */
    for (int i = 0; i < 4; i++)
        plane_sums_add(&sums, vec3_project(points[i]), 1 / points[i].z, 1);
    assert_near3(plane_fit(&sums), -0.1, 0, 0.1, 1e-12);
    const rigid lower_from_here = {mat3_identity(), {0, 0, -5}};
    assert_near3(plane_moved(lower_from_here, plane_fit(&sums)), -0.2, 0, 0.2, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lenses_agree_with_opencv),
        cmocka_unit_test(a_folded_lens_does_not_see_behind_its_fold),
        cmocka_unit_test(a_batch_of_pixels_gets_the_rays_of_each),
        cmocka_unit_test(the_top_of_the_picture_is_toward_the_nose),
        cmocka_unit_test(rotations_go_by_the_right_hand),
        cmocka_unit_test(a_homography_gives_its_motion_back),
        cmocka_unit_test(a_plane_seen_from_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
