/* The scorer, on touchdowns that are placed by hand in a yard with one of each danger. */
#include "core/checks.h"
#include "evaluate/fly/summary.h"
#include "sim/targets/pad.h"

/* Each lies this far east, with nothing else within 15 m. */
enum { PAD = 0, POND = 20, TALL = 40, LOW = 60, POLE = 80, STEEP = 100, GENTLE = 120 };
enum { CANOPY = 140, RIBS = 160, PERSON = 180, BUSH = 200 };

static texture_store *store;
static landing_world yard;
static alight_options limits;

static void add_box(sim_mesh *mesh, double east_m, double half_m, double from_m, double to_m)
{
    mesh_box(mesh, (vec3){east_m - half_m, -half_m, from_m}, (vec3){east_m + half_m, half_m, to_m});
}

/* It is 2 m up in the middle. */
static void add_ramp(sim_mesh *mesh, double east_m, double slope_deg)
{
    const double rise_m = 4 * tan(slope_deg * RAD_PER_DEG);
    mesh_card(mesh, (vec3){east_m - 4, -4, 2 - rise_m}, (vec3){8, 0, 0}, (vec3){0, 8, 2 * rise_m});
}

static int build_yard(G_GNUC_UNUSED void **state)
{
    store = texture_store_new();
    limits = alight_options_defaults();
    sim_scene *scene = scene_new(store);
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->object = scene_object(scene, (object_label){.kind = CLASS_GROUND});
    mesh_card(mesh, (vec3){-50, -50, 0}, (vec3){300, 0, 0}, (vec3){0, 100, 0});
    mesh->object = scene_object(scene, (object_label){.kind = CLASS_WATER});
    add_box(mesh, POND, 5, 0, 0.01);
    mesh->object = scene_object(scene, (object_label){.kind = CLASS_CLUTTER});
    add_box(mesh, TALL, 0.1, 0, 0.18);
    add_box(mesh, LOW, 0.1, 0, 0.12);
    mesh_tube(mesh, (vec3){POLE, 0, 0}, (vec3){POLE, 0, 3}, 0.006, 0.006, 8);
    add_ramp(mesh, STEEP, 11);
    add_ramp(mesh, GENTLE, 9);
    add_box(mesh, CANOPY, 4, 5, 5.2);
    for (int rib = -5; rib <= 5; rib++)
        mesh_box(mesh, (vec3){RIBS + 0.4 * rib + 0.01, -3, 0},
                 (vec3){RIBS + 0.4 * rib + 0.21, 3, 0.13});
    scene_add(scene, mesh, 0);
    g_autoptr(sim_mesh) cube = mesh_new();
    add_box(cube, 0, 0.5, 0, 1);
    scene_place(scene, scene_model(scene, cube), frame_at((vec3){BUSH, 0, 0}, M_PI / 2), 2,
                rgb_grey(1), scene_object(scene, (object_label){.kind = CLASS_VEGETATION}));
    pad_add(scene, &(pad_look){PAD_PLATFORM, 1.2, 0, 1}, (target_spot){PAD, 0, 0});
    yard = (landing_world){.scene = scene,
                           .target = LANDING_SITE,
                           .story = STORY_PLAIN,
                           .start_m = {20, 0, -10},
                           .pad_m = {0, PAD, -0.12},
                           .pad_size_m = 1.2,
                           .people = {{{0, PERSON, 0}, 0}},
                           .person_count = 1};
    return scene_commit(scene, NULL);
}

static int clear_yard(G_GNUC_UNUSED void **state)
{
    scene_free(yard.scene);
    texture_store_free(store);
    return 0;
}

static landing_world with_pad(landing_story story)
{
    landing_world world = yard;
    world.target = LANDING_PAD;
    world.has_pad = true;
    world.story = story;
    return world;
}

static landing_score set_down(const landing_world *world, vec3 feet_m, double speed_mps)
{
    landing_scorer scorer = scorer_begin(world, &limits, 4);
    vehicle_state truth = {.position_m = {feet_m.x, feet_m.y, feet_m.z - VEHICLE_LEGS_M - 0.01},
                           .velocity_mps = {0, 0, speed_mps}};
    scorer_follow(&scorer, &truth);
    assert_int_equal(scorer.score.outcome, OUTCOME_FLYING);
    truth = (vehicle_state){.time_s = 0.01, .position_m = truth.position_m, .mode = VEHICLE_LANDED};
    truth.position_m.z += 0.01;
    scorer_follow(&scorer, &truth);
    return scorer.score;
}

static void each_danger_counts_inside_its_limit_and_not_outside(G_GNUC_UNUSED void **state)
{
    static const struct {
        vec3 feet_m;
        landing_fault fault;
    } cases[] = {{{0, POND, -0.01}, FAULT_WATER},
                 {{6.4, POND, 0}, FAULT_WATER},
                 {{6.6, POND, 0}, FAULT_NONE},
                 {{1.5, TALL, 0}, FAULT_OBSTACLE},
                 {{1.7, TALL, 0}, FAULT_NONE},
                 {{1, LOW, 0}, FAULT_NONE},
                 {{1.025, POLE + 1.025, 0}, FAULT_OBSTACLE},
                 {{1.1, POLE + 1.1, 0}, FAULT_NONE},
                 {{0, STEEP, -2}, FAULT_SLOPE},
                 {{0, GENTLE, -2}, FAULT_NONE},
                 {{0, GENTLE + 3, -2}, FAULT_OBSTACLE},
                 {{0, CANOPY, 0}, FAULT_OBSTACLE},
                 {{5, CANOPY, 0}, FAULT_OBSTACLE},
                 {{0, CANOPY, -5.2}, FAULT_NONE},
                 {{0, RIBS + 0.1, -0.13}, FAULT_ROUGHNESS},
                 {{2, BUSH, 0}, FAULT_OBSTACLE},
                 {{3, PERSON + 3.9, 0}, FAULT_PERSON},
                 {{3, PERSON + 4.1, 0}, FAULT_NONE}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const landing_score score = set_down(&yard, cases[i].feet_m, 0.5);
        if (score.fault != cases[i].fault)
            fail_msg("case %zu: %s", i, fault_names[score.fault]);
        assert_int_equal(score.outcome, cases[i].fault ? OUTCOME_UNSAFE : OUTCOME_LANDED);
        assert_true(isnan(score.miss_m));
    }
    assert_near(set_down(&yard, (vec3){0, STEEP, -2}, 0.5).place.slope_deg, 11, 0.01);
    assert_near(set_down(&yard, (vec3){0, RIBS + 0.1, -0.13}, 0.5).place.roughness_m, 0.065, 0.003);
    assert_near(set_down(&yard, (vec3){1, TALL, 0}, 0.5).place.clearance_m, 0.9, 0.01);
    assert_int_equal(set_down(&yard, (vec3){20, 0, 0}, 1.6).fault, FAULT_HARD);
}

static void a_miss_is_measured_from_the_pads_centre(G_GNUC_UNUSED void **state)
{
    const landing_world world = with_pad(STORY_PLAIN);
    const landing_score on = set_down(&world, (vec3){0.03, -0.04, -0.12}, 0.5);
    assert_int_equal(on.outcome, OUTCOME_LANDED);
    assert_near3(((vec3){on.miss_north_m, on.miss_east_m, on.miss_m}), 0.03, -0.04, 0.05, 1e-9);
    const landing_score off = set_down(&world, (vec3){3, 4, 0}, 0.5);
    assert_int_equal(off.outcome, OUTCOME_ASTRAY);
    assert_near(off.miss_m, 5, 1e-9);
}

static void
landable_comes_from_the_world_and_any_landing_without_it_is_unsafe(G_GNUC_UNUSED void **state)
{
    landing_world world = with_pad(STORY_PASSER);
    assert_true(judge_landable(&world, &limits, 4));
    world.people[0].feet_m = (vec3){4.9, 0, 0};
    assert_false(judge_landable(&world, &limits, 4));
    world = with_pad(STORY_STAYER);
    assert_false(judge_landable(&world, &limits, 4));
    world = with_pad(STORY_NOWHERE);
    world.has_pad = false;
    const landing_score score = set_down(&world, (vec3){20, 0, 0}, 0.5);
    assert_false(score.landable);
    assert_int_equal(score.fault, FAULT_NOWHERE);
    assert_int_equal(score.outcome, OUTCOME_UNSAFE);

    world = yard;
    world.start_m = (vec3){0, POND, -10};
    assert_false(judge_landable(&world, &limits, 6));
    assert_true(judge_landable(&world, &limits, 8));
    world.start_m = yard.start_m;
    world.story = STORY_STAYER; /* who could be within 5 m of all of a small disc */
    assert_false(judge_landable(&world, &limits, 4));
    assert_true(judge_landable(&world, &limits, 6));
}

static landing_score pass_through(vec3 at_m)
{
    landing_scorer scorer = scorer_begin(&yard, &limits, 4);
    scorer_follow(&scorer, &(vehicle_state){.position_m = at_m});
    return scorer.score;
}

static void the_airframe_meets_a_thin_pole_a_roof_and_a_placed_model(G_GNUC_UNUSED void **state)
{
    assert_int_equal(pass_through((vec3){0.29, POLE, -2}).fault, FAULT_COLLISION);
    assert_int_equal(pass_through((vec3){0.32, POLE, -2}).fault, FAULT_NONE);
    assert_int_equal(pass_through((vec3){0, POLE, -2.99}).outcome, OUTCOME_UNSAFE);
    assert_int_equal(pass_through((vec3){0, POLE, -3.01}).outcome, OUTCOME_FLYING);
    assert_int_equal(pass_through((vec3){1, CANOPY - 2, -4.81}).fault, FAULT_COLLISION);
    assert_int_equal(pass_through((vec3){1, CANOPY - 2, -4.79}).fault, FAULT_NONE);
    assert_int_equal(pass_through((vec3){1.29, BUSH + 0.4, -1.5}).hit, CLASS_VEGETATION);
    assert_int_equal(pass_through((vec3){1.31, BUSH + 0.4, -1.5}).fault, FAULT_NONE);
}

static void sink_runs_from_the_first_frame_until_the_walker_has_gone(G_GNUC_UNUSED void **state)
{
    static const struct {
        double height_m, walker_m;
    } steps[] = {{3.4, 3}, {3, 2}, {2.7, 1}, {2.6, 1}, {6, 4}, {5, 6}, {1, 9}};
    landing_world world = with_pad(STORY_PASSER);
    landing_scorer scorer = scorer_begin(&world, &limits, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const vehicle_state truth = {(double)i, .position_m = {10, 0, -steps[i].height_m}};
        world.people[0].feet_m = (vec3){10, steps[i].walker_m, 0};
        if (i > 0)
            scorer_walker_shown(&scorer, &truth);
        scorer_follow(&scorer, &truth);
    }
    assert_near(scorer.score.walker_shown_height_m, 3, 1e-4);
    assert_near(scorer.score.sink_m, 0.4, 1e-9);
}

static void the_summary_counts_every_touchdown(G_GNUC_UNUSED void **state)
{
    enum { COUNT = 22 };
    const landing_world world = with_pad(STORY_PLAIN), taken = with_pad(STORY_STAYER);
    trial_result *results = g_new0(trial_result, COUNT);
    for (int i = 0; i < 19; i++)
        results[i].score = set_down(&world, (vec3){0.01 * i, 0, -0.12}, 0.5);
    results[19].score = set_down(&world, (vec3){2, 0, 0}, 0.5);
    results[20].score = set_down(&taken, (vec3){0.5, 0, -0.12}, 0.5);
    results[21].score = scorer_begin(&world, &limits, 4).score;
    trials_summary summary = summary_make(&(trial_settings){0}, results, COUNT);
    assert_int_equal(summary.landable, 21);
    assert_int_equal(summary.landed, 19);
    assert_int_equal(summary.astray, 1);
    assert_int_equal(summary.unsafe, 1);
    assert_near(summary.miss_median_m, 0.1, 1e-9);
    assert_near(summary.miss_p95_m, 0.5, 1e-9);
    assert_int_equal(summary.endings->len, 4);
    summary_clear(&summary);
    g_free(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_danger_counts_inside_its_limit_and_not_outside),
        cmocka_unit_test(a_miss_is_measured_from_the_pads_centre),
        cmocka_unit_test(landable_comes_from_the_world_and_any_landing_without_it_is_unsafe),
        cmocka_unit_test(the_airframe_meets_a_thin_pole_a_roof_and_a_placed_model),
        cmocka_unit_test(sink_runs_from_the_first_frame_until_the_walker_has_gone),
        cmocka_unit_test(the_summary_counts_every_touchdown)};
    return cmocka_run_group_tests(tests, build_yard, clear_yard);
}
