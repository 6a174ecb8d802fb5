/* Flights' paths, and the errors of their telemetry. */
#include "sim/synth/frames.h"
#include "sim/synth/telemetry.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const vec3 pad_m = {12, -7, 0};

/* Level ground with a pad, and a wall of this height all around the origin. */
static sim_scene *walled_field(double wall_m)
{
    sim_scene *scene = scene_new(NULL);
    const int ground = scene_object(scene, (object_label){.kind = CLASS_GROUND});
    scene_add_ground(
        scene, &(ground_grid){.half_side_m = 999, .cell_m = 99, .cells = 4, .object = ground});
    scene_object(scene, (object_label){.kind = CLASS_PAD, .has_centre = true, .centre = pad_m});
    g_autoptr(sim_mesh) wall = mesh_new();
    mesh_tube(wall, (vec3){0, 0, 0}, (vec3){0, 0, wall_m}, 5, 5, 12);
    scene_add(scene, wall, 0);
    assert_int_equal(scene_commit(scene, NULL), ALIGHT_OK);
    return scene;
}

static alight_status plan_over(double wall_m, flight_path path, double wobble_deg,
                               flight_plan *plan)
{
    sim_scene *scene = walled_field(wall_m);
    random_stream random = random_seeded(3);
    const alight_status status =
        flight_plan_make(scene, &(flight_options){path, 10, 4, wobble_deg}, 60, 20, INFINITY,
                         path == PATH_ORBIT ? 50 : 90, &random, plan, NULL);
    scene_free(scene);
    return status;
}

static void level_paths_keep_their_height_and_speed(void **state)
{
    (void)state;
    for (int path = PATH_LINE; path <= PATH_ORBIT; path++) {
        flight_plan plan;
        assert_int_equal(plan_over(1, (flight_path)path, 0, &plan), ALIGHT_OK);
        for (int step = 0; step < 600; step++) {
            sim_shot shot;
            flight_move(&plan, 0.1 * step, &shot);
            const rigid pose = shot.world_from_camera, next = flight_pose(&plan, 0.1 * step + 0.1);
            assert_double_equal(pose.translation.z, 20, 1e-9);
            assert_double_equal(vec3_norm(shot.velocity_mps), 4, 1e-3);
            assert_double_equal(vec3_norm(vec3_sub(next.translation, pose.translation)), 0.4, 1e-3);
            const vec3 ahead = mat3_apply(pose.rotation, (vec3){0, 0, 1});
            const vec3 top = mat3_apply(pose.rotation, (vec3){0, -1, 0});
            if (path == PATH_ORBIT)
                assert_true(vec3_angle_rad(ahead, vec3_scale(pose.translation, -1)) < 1e-9);
            else
                assert_true(vec3_angle_rad(top, shot.velocity_mps) < 0.01);
        }
    }
}

static void a_descent_ends_over_the_pad(void **state)
{
    (void)state;
    flight_plan plan;
    assert_int_equal(plan_over(1, PATH_DESCENT, 0, &plan), ALIGHT_OK);
    assert_double_equal(flight_pose(&plan, 0).translation.z, 20, 1e-9);
    const vec3 end_m = vec3_sub(flight_pose(&plan, 60).translation, pad_m);
    assert_true(vec3_norm(vec3_sub(end_m, (vec3){0, 0, 2})) < 1e-9);
}

static void a_flight_through_a_wall_is_refused(void **state)
{
    (void)state;
    flight_plan plan;
    assert_int_equal(plan_over(25, PATH_LINE, 1, &plan), ALIGHT_BAD_INPUT);
}

static void a_flight_past_the_edge_of_the_ground_is_refused(void **state)
{
    (void)state;
    sim_scene *scene = walled_field(1);
    const flight_options options = {PATH_LINE, 10, 10, 0};
    random_stream random = random_seeded(3);
    flight_plan plan;
    assert_int_equal(flight_plan_make(scene, &options, 190, 20, INFINITY, 90, &random, &plan, NULL),
                     ALIGHT_OK);
    assert_int_equal(flight_plan_make(scene, &options, 290, 20, INFINITY, 90, &random, &plan, NULL),
                     ALIGHT_BAD_INPUT);
    scene_free(scene);
}

static void fly_in_the_corridor(flight_path path, double height_m, uint64_t seed)
{
    synth_options options = synth_defaults();
    options.fly = true;
    options.world = "corridor";
    options.flight.path = path;
    options.height_m = (recipe_range){height_m, height_m};
    options.seed = seed;
    synth_source *source = synth_open(&options, NULL);
    synth_worker *worker = synth_worker_new(source);
    synth_frame frame = {0};
    for (long index = 0; index < synth_source_options(source)->count; index++) {
        assert_int_equal(synth_stage(worker, index, &frame, NULL), ALIGHT_OK);
        const vec3 eye = frame.shot.world_from_camera.translation;
        assert_true(scene_cast(frame.scene, eye, (vec3){0, 0, 1}).distance_m < 6);
        assert_true(scene_cast(frame.scene, eye, (vec3){0, 0, -1}).distance_m < 6);
    }
    /* Nobody is under the end of a descent. */
    for (int i = 0; i < 100 && path == PATH_DESCENT; i++) {
        const vec3 aside = {0.1 * sqrt(i) * cos(i), 0.1 * sqrt(i) * sin(i), 1};
        const vec3 from = vec3_add(frame.shot.world_from_camera.translation, aside);
        assert_true(scene_cast(frame.scene, from, (vec3){0, 0, -1}).position.z < 0.01);
    }
    synth_worker_free(worker);
    synth_close(source);
}

static void flights_stay_inside_the_corridor(void **state)
{
    (void)state;
    for (int path = PATH_LINE; path <= PATH_DESCENT; path++) {
        fly_in_the_corridor((flight_path)path, NAN, 1);
        fly_in_the_corridor((flight_path)path, 10, 2);
    }
}

static void a_level_camera_has_the_documented_pose(void **state)
{
    (void)state;
    const alight_pose pose = pose_from_camera(shot_pose((vec3){1, 2, 3}, 40, 75, 0), 0);
    assert_true(pose.north_m == 2 && pose.east_m == 1 && pose.down_m == -3);
    assert_double_equal(pose.roll_deg, 0, 1e-9);
    assert_double_equal(pose.pitch_deg, 15, 1e-9);
    assert_double_equal(pose.yaw_deg, 40, 1e-9);
}

static void telemetry_errs_by_as_much_as_was_asked(void **state)
{
    (void)state;
    enum { FLIGHTS = 3000 };
    flight_plan plan;
    assert_int_equal(plan_over(1, PATH_LINE, 2, &plan), ALIGHT_OK);
    const telemetry_noise noise = {0.5, 0.2, 0.3, 2, 0};
    const alight_pose truth = pose_from_camera(flight_pose(&plan, 5), 5);
    random_stream random = random_seeded(5);
    double squares[5] = {0};
    for (int i = 0; i < FLIGHTS; i++) {
        const autopilot pilot = autopilot_random(&noise, &random);
        const alight_pose told = autopilot_report(&pilot, &plan, 50);
        squares[0] += square((told.north_m - truth.north_m) / 0.5);
        squares[1] += square((told.down_m - truth.down_m) / 0.2);
        squares[2] += square((told.roll_deg - truth.roll_deg) / 0.3);
        squares[3] += square((told.pitch_deg - truth.pitch_deg) / 0.3);
        squares[4] += square(remainder(told.yaw_deg - truth.yaw_deg, 360) / 2);
    }
    for (int k = 0; k < 5; k++)
        assert_double_equal(sqrt(squares[k] / FLIGHTS), 1, 0.05);
}

static void late_telemetry_trails_the_camera(void **state)
{
    (void)state;
    flight_plan plan;
    assert_int_equal(plan_over(1, PATH_LINE, 0, &plan), ALIGHT_OK);
    random_stream random = random_seeded(5);
    const autopilot pilot = autopilot_random(&(telemetry_noise){.latency_s = 0.1}, &random);
    double behind_m = 0;
    for (long frame = 0; frame < 500; frame++) {
        const alight_pose told = autopilot_report(&pilot, &plan, frame);
        const vec3 offset = vec3_sub(flight_pose(&plan, told.time_s).translation,
                                     (vec3){told.east_m, told.north_m, 20});
        behind_m +=
            offset.x * sin(told.yaw_deg * RAD_PER_DEG) + offset.y * cos(told.yaw_deg * RAD_PER_DEG);
    }
    assert_double_equal(behind_m / 500, 4 * 0.1, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_paths_keep_their_height_and_speed),
        cmocka_unit_test(a_descent_ends_over_the_pad),
        cmocka_unit_test(a_flight_through_a_wall_is_refused),
        cmocka_unit_test(a_flight_past_the_edge_of_the_ground_is_refused),
        cmocka_unit_test(flights_stay_inside_the_corridor),
        cmocka_unit_test(a_level_camera_has_the_documented_pose),
        cmocka_unit_test(telemetry_errs_by_as_much_as_was_asked),
        cmocka_unit_test(late_telemetry_trails_the_camera)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
