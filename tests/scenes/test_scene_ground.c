/* The ground and a pad on it, from sheets and sightings that are written by hand. The camera starts
 * 4 m up and looks down, and the map's unit is the metre. */
#include "core/checks.h"
#include "perceive/pad_ground.h"

#include <stdlib.h>

typedef struct {
    alight_options limits;
    alight_pose pose;
    relief_map map;
    change_watch changes;
    alignment world;
    frame_view view;
    ground_frame ground;
    ground_step step;
    track_book pads;
    sightings seen;
} rig;

static void advance(rig *r)
{
    r->step.time_s += 0.1;
    ground_advance(&r->ground, &r->step);
}

/* The newest sheet claims a slope toward the picture's right, and a sideways pass. */
static void add_sheet(rig *r, vec3 slope, double sigma_deg, double passed_m)
{
    sheet *layer = &r->map.sheets[r->map.newest = (r->map.newest + 1) % MAP_SHEETS];
    layer->serial = ++r->map.serial;
    layer->key_from_sheet = rigid_identity();
    layer->view.plane = vec3_scale(slope, 0.25);
    layer->view.best.old_from_new = (rigid){mat3_identity(), {passed_m, 0, 0}};
    layer->shape.tilt_rad = sigma_deg * RAD_PER_DEG;
}

static int open_rig(void **state)
{
    rig *r = *state = calloc(1, sizeof *r);
    if (!r)
        return -1;
    const lens optics = {
        {.width_px = 320, .height_px = 240, .fx_px = 200, .fy_px = 200, .cx_px = 160, .cy_px = 120},
        0};
    r->limits = alight_options_defaults();
    r->pose = alight_pose_unknown();
    r->pose.north_m = r->pose.east_m = r->pose.down_m = 0;
    r->pose.roll_deg = r->pose.pitch_deg = r->pose.yaw_deg = 0;
    r->world = (alignment){mat3_identity(), .metres_per_unit = 1, .scale_sigma = 0.03,
                           .tilt_sigma_rad = 0.01};
    r->view =
        (frame_view){&r->limits, &r->map, &r->changes, &r->world, rigid_identity(), optics, 1, 0};
    r->step = (ground_step){.view = &r->view,
                            .pose = &r->pose,
                            .optics = optics,
                            .height = {{4, 0.1}, ALIGHT_FROM_MOTION, 0},
                            .video = true,
                            .landing = true};
    add_sheet(r, (vec3){0, 0, 1}, 0.3, 0.8);
    advance(r);
    return 0;
}

static int close_rig(void **state)
{
    free(*state);
    return 0;
}

static double slope_of(const rig *r)
{
    return hypot(r->ground.normal.x, r->ground.normal.y);
}

static void only_a_sharp_sheet_of_a_true_pass_tilts_the_ground(void **state)
{
    rig *r = *state;
    const struct {
        double sigma_deg, flown_m, slope;
    } sheets[] = {{8, 0.8, 0}, {0.3, 0.05, 0}, {0.3, 0.8, 0.3}};
    for (int i = 0; i < 3; i++) {
        r->pose.north_m += sheets[i].flown_m;
        add_sheet(r, (vec3){0.3, 0, 1}, sheets[i].sigma_deg, 0.8);
        advance(r);
        assert_near(slope_of(r), sheets[i].slope, 0.005);
    }
    r->step.view = NULL;
    advance(r);
    assert_near(slope_of(r), 0.3, 0.005);
}

static void a_camera_that_looks_ahead_takes_the_floor_and_not_its_blend_with_a_wall(void **state)
{
    rig *r = *state;
    r->world.ned_from_key = rotation_from_vector((vec3){0.8, 0, 0});
    const vec3 down = alignment_down_key(&r->world);
    r->ground.started = false;
    add_sheet(r, vec3_add(down, (vec3){0.3, 0, 0}), 0.3, 0.8);
    facet_set *faces = &r->map.sheets[r->map.newest].faces;
    faces->count = 2;
    faces->facets[0].plane = (vec3){0.25, 0, 0};
    faces->facets[1].plane = vec3_scale(down, 0.25);
    advance(r);
    assert_near(slope_of(r), 0, 1e-6);
}

static void telemetry_overrules_a_leap_of_the_pictures(void **state)
{
    rig *r = *state;
    r->view.now_from_key.translation.x = 0.1;
    advance(r);
    assert_near(vec3_norm(ground_eye(&r->ground)), 0.1, 1e-9);
    r->view.now_from_key.translation.x = 12;
    advance(r);
    assert_near(vec3_norm(ground_eye(&r->ground)), 0.1, 1e-9);
}

static void a_coarse_height_yields_to_the_one_that_is_carried(void **state)
{
    rig *r = *state;
    const estimate none = {NAN, NAN};
    height_sources sources = {none, none, {4, 0.2}, none, {3.9, 0.1}};
    assert_int_equal(fusion_height(&sources, 0.01).from, ALIGHT_FROM_GIVEN);
    sources.given_m.sigma = 0.7;
    assert_int_equal(fusion_height(&sources, 0.01).from, ALIGHT_FROM_CARRIED);

    sources.carried_m = none;
    r->step.height = fusion_height(&sources, 0.01);
    r->step.view = NULL;
    for (int frame = 1; frame <= 90; frame++) {
        advance(r);
        assert_true(frame == 80 || r->ground.measured == (frame < 80));
    }
}

static void a_box_that_the_picture_cuts_does_not_move_a_pinned_pad(void **state)
{
    rig *r = *state;
    int last_id = 0;
    const track_rules rules = {.kind = THING_PAD, .lifetime_s = 60, .last_id = &last_id};
    r->seen.thing_count = 1;
    r->seen.things[0] = sighting_of(
        (alight_object){.class_name = "pad", .box = {130, 200, 60, 40}, .score = 0.9}, 0);
    tracks_update(&r->pads, &r->ground, &r->seen, &rules);
    track *pad = r->pads.tracks;
    const vec3 centre = vec3_add(pad->point, (vec3){0.2, 0, 0});
    track_pin(pad, &r->ground, centre, 0.6);
    for (int frame = 1; frame <= 60; frame++) {
        advance(r);
        tracks_update(&r->pads, &r->ground, &r->seen, &rules);
        assert_true(frame == 50 || (ground_distance(pad->point, centre) < 0.01) == (frame < 50));
    }
}

/* Shows one person's box, and returns how many are followed. */
static int show_person(rig *r, alight_box box, double score, const track *held_pad)
{
    int last_id = 0;
    const track_rules rules = {
        .kind = THING_PERSON, .lifetime_s = 60, .last_id = &last_id, .held_pad = held_pad};
    r->seen.thing_count = 1;
    r->seen.things[0] =
        sighting_of((alight_object){.class_name = "person", .box = box, .score = score}, 0);
    r->seen.things[0].zoom = 1;
    advance(r);
    tracks_update(&r->pads, &r->ground, &r->seen, &rules);
    return r->pads.count;
}

/* A pixel is 2 cm. */
static void what_is_smaller_than_a_head_or_is_the_held_pad_is_nobody(void **state)
{
    rig *r = *state;
    const track pad = {.point = {0, 0, 4}, .radius_m = 0.25, .confirmed = true};
    const struct {
        alight_box box;
        double score;
        const track *held_pad;
        int people;
    } cases[] = {{{156, 116, 7, 7}, 0.9, NULL, 0},    {{0, 116, 5, 5}, 0.9, NULL, 1},
                 {{148, 108, 24, 24}, 0.35, NULL, 1}, {{148, 108, 24, 24}, 0.35, &pad, 0},
                 {{148, 108, 24, 24}, 0.9, &pad, 1},  {{154, 114, 12, 12}, 0.35, &pad, 1},
                 {{140, 100, 40, 40}, 0.35, &pad, 1}, {{180, 108, 24, 24}, 0.35, &pad, 1}};
    for (int i = 0; i < 8; i++) {
        r->pads.count = 0;
        assert_int_equal(show_person(r, cases[i].box, cases[i].score, cases[i].held_pad),
                         cases[i].people);
    }
}

/* From 10 m up they are 17 m off, and a pixel is 0.25 m. */
static void someone_far_off_rests_through_jitter_in_range_but_not_across(void **state)
{
    rig *r = *state;
    r->step.optics.camera.fx_px = r->step.optics.camera.fy_px = 40;
    r->view.optics = r->step.optics;
    r->step.height.height_m.value = 10;
    add_sheet(r, (vec3){0, 0, 0.4}, 0.3, 2);
    const struct {
        double right_px, down_px;
        bool rests;
    } moves[] = {{4, 0, true}, {-4, 0, false}, {0, 4, false}, {7, 0, false}};
    for (int i = 0; i < 4; i++) {
        r->pads.count = 0;
        show_person(r, (alight_box){226, 121, 6, 6}, 0.9, NULL);
        const double first_s = r->pads.tracks[0].rest_s;
        const alight_box moved = {226 + moves[i].right_px, 121 + moves[i].down_px, 6, 6};
        assert_int_equal(show_person(r, moved, 0.9, NULL), 1);
        assert_int_equal(r->pads.tracks[0].rest_s == first_s, moves[i].rests);
    }
}

static void a_speck_of_change_at_the_rim_of_an_unchanged_pad_is_excused(void **state)
{
    rig *r = *state;
    track pad = {.point = {0, 0, 1}, .radius_m = 0.5, .pattern.unchanged_m = 0.4};
    r->changes.reach = 0.06;
    for (int i = 0; i < 4; i++)
        r->changes.points_key[i] = (vec3){0.6 + 0.08 * (i & 1), 0.04 * (i & 2), 1};
    r->changes.count = 2;
    assert_true(pad_ground_excused_m(&pad, &r->ground) > 0.7);
    r->changes.count = 4;
    assert_near(pad_ground_excused_m(&pad, &r->ground), 0.4, 0);
    r->changes.count = 2;
    pad.pattern.unchanged_m = 0;
    assert_near(pad_ground_excused_m(&pad, &r->ground), 0, 0);
}

/* The newest sheet gets level ground, in cells 0.1 m apart with the middle one under the camera. */
static sheet *measure_floor(rig *r)
{
    sheet *layer = &r->map.sheets[r->map.newest];
    layer->ground.grid = (cell_grid){41, 41, {-0.5, -0.5}, 0.025};
    for (int i = 0; i < 41 * 41; i++) {
        layer->ground.states[i] = CELL_MEASURED;
        layer->ground.inverse_depths[i] = 0.25F;
        layer->faces.labels[i] = NO_REGION;
    }
    return layer;
}

/* Of 5 by 5 cells, this many to the right of the middle. */
static void set_cells(sheet *layer, int right, cell_state state, double height_m)
{
    for (int i = 0; i < 25; i++) {
        const int cell = (18 + i / 5) * 41 + 18 + right + i % 5;
        layer->ground.states[cell] = (uint8_t)state;
        layer->ground.inverse_depths[cell] = (float)(1 / (4 - height_m));
    }
}

static void a_wrong_plane_makes_no_obstacle_and_hides_none(void **state)
{
    rig *r = *state;
    const track pad = {.point = {0, 0, 4}, .radius_m = 0.3};
    sheet *layer = measure_floor(r);
    layer->view.plane.x = 0.1;
    set_cells(layer, 0, CELL_MEASURED, 0.155); /* within the scale's doubt of the limit */
    assert_int_equal(pad_ground_examine(&pad, &r->ground, layer).why, ALIGHT_WHY_NONE);
    set_cells(layer, 10, CELL_MEASURED, 0.25);
    const pad_finding found = pad_ground_examine(&pad, &r->ground, layer);
    assert_int_equal(found.why, ALIGHT_WHY_OBSTACLE);
    assert_near(found.where_m.low.y, 0.75, 0.05);
    assert_near(found.where_m.high.y, 1.13, 0.05);
}

static void a_fault_is_gone_only_if_its_own_place_shows(void **state)
{
    rig *r = *state;
    const track pad = {.point = {0, 0, 4}, .radius_m = 0.3};
    const level_box right_m = {{0, 1}, {0, 1}}, left_m = {{0, -1}, {0, -1}};
    sheet *layer = measure_floor(r);
    const cell_state states[] = {CELL_BLANK, CELL_UNSEEN, CELL_UNMATCHED};
    for (int i = 0; i < 3; i++) {
        set_cells(layer, 10, states[i], 0);
        assert_int_equal(pad_ground_shows(&pad, &r->ground, layer, right_m), i ? 0 : ALL_QUARTERS);
        assert_int_equal(pad_ground_shows(&pad, &r->ground, layer, left_m), ALL_QUARTERS);
    }
    assert_int_equal(pad_ground_shows(&pad, &r->ground, layer, LEVEL_BOX_ALL), 3);
    layer->view.best.old_from_new.translation = (vec3){0, 0, 0.8};
    assert_false(pad_ground_shows(&pad, &r->ground, layer, left_m));
}

static void a_descent_cannot_repeat_a_fault_on_the_pad_that_a_pass_has_disproved(void **state)
{
    rig *r = *state;
    sheet *layer = measure_floor(r);
    set_cells(layer, 10, CELL_MEASURED, 0.25); /* 0.75 to 1.13 m from the centre */
    const struct {
        bool acquitted, descends;
        double pad_radius_m;
        alight_why why;
    } cases[] = {{true, true, 0.9, ALIGHT_WHY_NONE},
                 {false, true, 0.9, ALIGHT_WHY_OBSTACLE},
                 {true, false, 0.9, ALIGHT_WHY_OBSTACLE},
                 {true, true, 0.3, ALIGHT_WHY_OBSTACLE}};
    for (int i = 0; i < 4; i++) {
        const track pad = {.point = {0, 0, 4},
                           .radius_m = cases[i].pad_radius_m,
                           .relief.acquitted = cases[i].acquitted};
        layer->view.best.old_from_new.translation =
            cases[i].descends ? (vec3){0, 0, 0.8} : (vec3){0.8, 0, 0};
        assert_int_equal(pad_ground_examine(&pad, &r->ground, layer).why, cases[i].why);
    }
}

#define RIGGED(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(only_a_sharp_sheet_of_a_true_pass_tilts_the_ground),
        RIGGED(a_camera_that_looks_ahead_takes_the_floor_and_not_its_blend_with_a_wall),
        RIGGED(telemetry_overrules_a_leap_of_the_pictures),
        RIGGED(a_coarse_height_yields_to_the_one_that_is_carried),
        RIGGED(a_box_that_the_picture_cuts_does_not_move_a_pinned_pad),
        RIGGED(what_is_smaller_than_a_head_or_is_the_held_pad_is_nobody),
        RIGGED(someone_far_off_rests_through_jitter_in_range_but_not_across),
        RIGGED(a_speck_of_change_at_the_rim_of_an_unchanged_pad_is_excused),
        RIGGED(a_wrong_plane_makes_no_obstacle_and_hides_none),
        RIGGED(a_descent_cannot_repeat_a_fault_on_the_pad_that_a_pass_has_disproved),
        RIGGED(a_fault_is_gone_only_if_its_own_place_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
