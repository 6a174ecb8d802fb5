/* The landing worlds: their stories, their walker and their camera. */
#include "core/checks.h"
#include "evaluate/fly/judge.h"
#include "sim/landing/camera.h"

enum { SEED = 2000 };

static texture_store *store;

static int open_store(G_GNUC_UNUSED void **state)
{
    store = texture_store_new();
    return 0;
}

static int close_store(G_GNUC_UNUSED void **state)
{
    texture_store_free(store);
    return 0;
}

static landing_world *build(landing_target target, long trial, landing_story story)
{
    const landing_request request = {target, SEED, trial, story, .width_px = 128, .height_px = 96};
    landing_world *world = landing_build(&request, store, NULL);
    assert_non_null(world);
    return world;
}

/* Where the middle of the picture and its top lie, in north, east and down. */
static void the_camera_looks_where_the_attitude_and_the_mount_say(G_GNUC_UNUSED void **state)
{
    const double half = 0.5, most = sqrt(0.75);
    const struct {
        euler_angles attitude;
        double mount_deg;
        vec3 view, top;
    } cases[] = {{{0, 0, 0}, 0, {0, 0, 1}, {1, 0, 0}},
                 {{0, 0, 90}, 90, {0, 1, 0}, {0, 0, -1}},
                 {{0, 30, 180}, 0, {-half, 0, most}, {-most, 0, -half}},
                 {{30, 0, 0}, 0, {0, -half, most}, {1, 0, 0}},
                 {{30, 0, 90}, 90, {0, 1, 0}, {-half, 0, -most}},
                 {{0, -30, -90}, 60, {0, -half, most}, {0, -most, -half}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const vehicle_state truth = {.attitude = cases[i].attitude,
                                     .mount_deg = cases[i].mount_deg};
        const mat3 turn = landing_camera_pose(&truth).rotation;
        const vec3 view = landing_swap_axes(mat3_apply(turn, (vec3){0, 0, 1}));
        const vec3 top = landing_swap_axes(mat3_apply(turn, (vec3){0, -1, 0}));
        assert_near3(vec3_sub(view, cases[i].view), 0, 0, 0, 1e-9);
        assert_near3(vec3_sub(top, cases[i].top), 0, 0, 0, 1e-9);
    }
}

static void each_story_is_landable_or_not_as_it_is_meant_to_be(G_GNUC_UNUSED void **state)
{
    const alight_options limits = alight_options_defaults();
    for (landing_target target = 0; target < LANDING_TARGETS; target++)
        for (long trial = 0; trial < 4; trial++) {
            const landing_story story = trial % 2 ? STORY_NOWHERE : STORY_PLAIN;
            landing_world *world = build(target, trial, story);
            assert_int_equal(judge_landable(world, &limits, 40), story == STORY_PLAIN);
            assert_int_equal(judge_contact(world, world->start_m), 0);
            const double height_m = landing_floor_m(world, world->start_m) - world->start_m.z;
            assert_true(world->starts_on_ground ? fabs(height_m - VEHICLE_LEGS_M) < 1e-3
                                                : height_m > 4.8);
            if (world->has_flag && world->has_pad) {
                const vec3 ahead = vec3_sub(world->pole_m, world->start_m);
                const vec3 aside = vec3_sub(world->pad_m, world->pole_m);
                assert_true(vec3_cross(ahead, aside).z > 7 * 2); /* clockwise: to the right */
            }
            landing_free(world);
        }
}

/* Sinks on to the pad from 4 m and stops at 2.5 m. Returns the height at which the walker shows. */
static double meet_walker(landing_world *world, vehicle_state *truth)
{
    landing_camera *camera = landing_camera_new(QUALITY_DRAFT);
    *truth = (vehicle_state){.position_m = world->pad_m, .mount_deg = world->mount_deg};
    truth->velocity_mps.z = 0.5;
    double shown_m = NAN;
    for (int frame = 0; frame < 30 && isnan(shown_m); frame++) {
        const bool was_out = !isnan(world->people[0].feet_m.x);
        const double height_m = 4 - 0.05 * frame;
        truth->time_s = 0.1 * frame;
        truth->position_m.z = world->pad_m.z - height_m;
        landing_advance(world, truth);
        if (isnan(world->people[0].feet_m.x))
            continue;
        alight_image picture;
        assert_int_equal(landing_camera_shoot(camera, world, truth, &picture, NULL), ALIGHT_OK);
        if (landing_camera_count(camera, world->people[0].object) > 0) {
            assert_true(was_out); /* they walk in, and do not appear */
            shown_m = height_m;
        }
    }
    landing_camera_free(camera);
    return shown_m;
}

static void a_walker_steps_into_the_picture_and_leaves_or_stays(G_GNUC_UNUSED void **state)
{
    for (long trial = 0; trial < 6; trial++) {
        const bool stays = trial % 3 == 0;
        landing_world *world = build(trial % 2 ? LANDING_FLAG : LANDING_PAD, trial,
                                     stays ? STORY_STAYER : STORY_PASSER);
        vehicle_state truth;
        assert_near(meet_walker(world, &truth), 2.9, 0.26);
        double nearest_m = INFINITY;
        for (int tenth = 0; tenth < 300; tenth++) {
            const vec3 before_m = world->people[0].feet_m;
            truth.time_s += 0.1;
            landing_advance(world, &truth);
            const vec3 feet_m = world->people[0].feet_m;
            assert_true(hypot(feet_m.x - before_m.x, feet_m.y - before_m.y) < 0.17);
            const double away_m = hypot(feet_m.x - world->pad_m.x, feet_m.y - world->pad_m.y);
            nearest_m = fmin(nearest_m, away_m);
            /* The scene has them where the truth says. Far off, a bush may be touched first. */
            const int touched = judge_contact(world, vec3_add(feet_m, (vec3){0, 0, -0.8}));
            assert_true(away_m < 2 ? touched == world->people[0].object : touched != 0);
        }
        assert_true(nearest_m > 0.7 && nearest_m < 2);
        const vec3 feet_m = world->people[0].feet_m;
        assert_int_equal(hypot(feet_m.x - world->pad_m.x, feet_m.y - world->pad_m.y) < 5, stays);
        landing_free(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_looks_where_the_attitude_and_the_mount_say),
        cmocka_unit_test(each_story_is_landable_or_not_as_it_is_meant_to_be),
        cmocka_unit_test(a_walker_steps_into_the_picture_and_leaves_or_stays)};
    return cmocka_run_group_tests(tests, open_store, close_store);
}
