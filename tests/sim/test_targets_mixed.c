/* What the mixed recipe adds: poses, coarse bodies and markers. */
#include "sim/synth/frames.h"
#include "sim/targets/marker.h"
#include "sim/targets/person.h"
#include "sim/targets_rig.h"

static void further_poses_are_as_tall_as_in_life(G_GNUC_UNUSED void **state)
{
    /* The top and the lowest point, as shares of stature. Clothes and packs may sink in. */
    static const double bounds_by_pose[POSE_KINDS][4] = {
        [POSE_SITTING] = {0.42, 0.62, -0.08, 0.02}, [POSE_SEATED] = {0.68, 0.86, -0.02, 0.02},
        [POSE_SUPINE] = {0.1, 0.36, -0.16, 0.01},   [POSE_ON_SIDE] = {0.17, 0.32, -0.1, 0.01},
        [POSE_BENDING] = {0.55, 0.98, -0.03, 0.01}, [POSE_KNEELING] = {0.3, 0.8, -0.12, 0.02},
        [POSE_REACHING] = {0.95, 1.3, -0.01, 0.01}, [POSE_RUNNING] = {0.9, 1.03, -0.04, 0.1},
        [POSE_CYCLING] = {0.9, 1.1, 0.01, 0.2}};
    random_stream random = random_seeded(6);
    for (int kind = POSE_COUNT; kind < POSE_KINDS; kind++)
        for (int i = 0; i < 12; i++) {
            const person_look look = look_any(&random);
            assert_null(look.name);
            g_autoptr(sim_mesh) mesh =
                person_mesh(&look, (person_pose){(pose_kind)kind, random_bits(&random), 0.09 * i});
            for (guint k = 0; k < mesh->points->len; k++)
                assert_true(vec3_norm(vec3_from_floats(mesh_point_at(mesh, k)->position)) <
                            1.4 * look.height_m);
            const bounds box = bounds_of(mesh);
            const double *allowed = bounds_by_pose[kind];
            assert_between(box.high.z / look.height_m, allowed[0], allowed[1]);
            assert_between(box.low.z / look.height_m, allowed[2], allowed[3]);
        }
}

static void a_coarse_body_keeps_its_outline(G_GNUC_UNUSED void **state)
{
    int areas[2];
    for (int coarse = 0; coarse < 2; coarse++) {
        g_auto(rig) set = rig_new();
        const person_look look = look_character(3);
        const int person =
            person_add_coarse(set.scene, &look, (person_pose){0}, (target_spot){0}, 0.045 * coarse);
        areas[coarse] = rig_measure(rig_view(&set, (vec3){0, 0, 0.9}, 2.2, 270, 30), person).area;
        g_autoptr(sim_mesh) mesh = person_mesh(&look, (person_pose){0});
        const guint faces = mesh->faces->len;
        mesh_coarsen(mesh, 0.045);
        assert_true(mesh->faces->len < faces / 3);
    }
    assert_between((double)areas[1] / areas[0], 0.88, 1.02);
}

static void markers_lie_around_their_centres_at_their_size(G_GNUC_UNUSED void **state)
{
    random_stream random = random_seeded(7);
    for (int i = 0; i < 4 * MARKER_KINDS; i++) {
        g_auto(rig) set = rig_new();
        const marker_look look = {(marker_kind)(i % MARKER_KINDS), 2, i >= MARKER_KINDS, 64};
        const int object = marker_add(set.scene, &look, &random, (target_spot){3, -4, 0});
        const object_label *label = scene_label(set.scene, object);
        assert_int_equal(label->kind, look.is_pad ? CLASS_PAD : CLASS_CLUTTER);
        if (!look.is_pad)
            continue;
        const sim_film *film = rig_view(&set, label->centre, 4, 0, 90);
        const rig_mask mask = rig_measure(film, object);
        assert_close(mask.left + mask.right, RIG_VIEW_PX, 5);
        assert_close(mask.top + mask.bottom, RIG_VIEW_PX, 5);
        assert_between(mask.bottom - mask.top, look.kind >= MARKER_TAPE ? 85 : 98,
                       look.kind >= MARKER_TAPE ? 116 : 102);
        assert_int_equal(film->object[RIG_VIEW_PX / 2 * (film->stride + 1)], object); /* the bar */
    }
}

static void frames_are_crowded_and_leave_out_the_named_characters(G_GNUC_UNUSED void **state)
{
    synth_options options = synth_defaults();
    options.recipe = "mixed";
    options.width_px = options.height_px = 192;
    options.quality = QUALITY_DRAFT;
    synth_source *source = synth_open(&options, NULL);
    assert_non_null(source);
    synth_worker *worker = synth_worker_new(source);
    int seen[CLASS_COUNT] = {0};
    for (long index = 0; index < 20; index++) {
        synth_frame frame;
        assert_int_equal(synth_stage(worker, index, &frame, NULL), ALIGHT_OK);
        assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
        for (int i = 0; i < frame.object_count; i++) {
            seen[frame.objects[i].label->kind]++;
            assert_null(frame.objects[i].label->character);
        }
    }
    synth_worker_free(worker);
    synth_close(source);
    assert_true(seen[CLASS_PERSON] >= 100 && seen[CLASS_PAD] >= 40);
    assert_true(seen[CLASS_FLAG] >= 10 && seen[CLASS_SURFACE] >= 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(further_poses_are_as_tall_as_in_life),
        cmocka_unit_test(a_coarse_body_keeps_its_outline),
        cmocka_unit_test(markers_lie_around_their_centres_at_their_size),
        cmocka_unit_test(frames_are_crowded_and_leave_out_the_named_characters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
