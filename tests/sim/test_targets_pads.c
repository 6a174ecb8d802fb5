/* Pads, flags and look-alikes as a camera sees them, and the published corridor sets. */
#include "sim/targets/corridor.h"
#include "sim/targets/decoy.h"
#include "sim/targets/flag.h"
#include "sim/targets/pad.h"
#include "sim/targets_rig.h"

enum { MIDDLE_PX = RIG_VIEW_PX / 2 };

static float unlikeness(rgb a, rgb b)
{
    return fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b);
}

/* More like the middle than like the gap between an H's legs. */
static bool is_ink(const sim_film *film, int right_px, int down_px)
{
    const rgb here = rig_light(film, MIDDLE_PX + right_px, MIDDLE_PX + down_px);
    return unlikeness(here, rig_light(film, MIDDLE_PX, MIDDLE_PX)) <
           unlikeness(here, rig_light(film, MIDDLE_PX, MIDDLE_PX + 15));
}

/* How far the colour in the middle runs in one direction. */
static int ink_run_px(const sim_film *film, int from_right_px, int right, int down)
{
    int run = 0;
    while (run < MIDDLE_PX - 1 && is_ink(film, from_right_px + run * right, run * down))
        run++;
    return run;
}

static void a_pad_has_its_size_and_an_h_on_its_labelled_centre(G_GNUC_UNUSED void **state)
{
    static const double sizes_m[PAD_KINDS][2] = {
        {1.5, 8}, {0.5, 1.1}, {0.5, 1.1}, {0.2, 1.2}, {0.8, 1.2}};
    random_stream random = random_seeded(3);
    for (int i = 0; i < 3 * PAD_KINDS; i++) {
        g_auto(rig) set = rig_new();
        pad_look look = pad_random(&random, (pad_kind)(i % PAD_KINDS));
        assert_between(look.size_m, sizes_m[look.kind][0], sizes_m[look.kind][1]);
        look.wear = 0;
        const int pad = pad_add(set.scene, &look, (target_spot){2, -1, 0});
        const vec3 centre = scene_label(set.scene, pad)->centre;
        /* Turned a hair, so that no ray runs exactly along a triangle's edge. */
        const sim_film *film = rig_view(&set, centre, 1.25 * look.size_m, 0.01, 90);
        assert_close(scene_cast(set.scene, (vec3){2.0001, -1, 9}, (vec3){0, 0, -1}).position.z,
                     centre.z, 1e-3);
        const rig_mask mask = rig_measure(film, pad);
        assert_close(mask.left, 20, 1);
        assert_close(mask.top, 20, 1);
        assert_close(mask.right, 180, 1);
        assert_close(mask.bottom, 180, 1);

        /* A short, thin crossbar is centred there, and ends in uprights. */
        const int right_px = ink_run_px(film, 0, 1, 0), down_px = ink_run_px(film, 0, 0, 1);
        assert_close(ink_run_px(film, 0, -1, 0), right_px + 1, 1);
        assert_close(ink_run_px(film, 0, 0, -1), down_px + 1, 1);
        assert_between((double)down_px / right_px, 0.08, 0.4);
        assert_between((double)ink_run_px(film, right_px - 2, 0, 1) / right_px, 1, 1.75);
        assert_between((double)ink_run_px(film, 1 - right_px, 0, -1) / right_px, 1, 1.75);
    }
}

static void look_alikes_are_not_labelled(G_GNUC_UNUSED void **state)
{
    random_stream random = random_seeded(4);
    for (int kind = 0; kind < DECOY_KINDS; kind++) {
        g_auto(rig) set = rig_new();
        const int decoy =
            decoy_add(set.scene, (decoy_kind)kind, &random, (target_spot){0, 0, M_PI / 4});
        const sim_film *film = rig_view(&set, scene_label(set.scene, decoy)->centre,
                                        2 * DECOY_REACH_M, 0, kind == DECOY_SIGN ? 0 : 90);
        const rig_mask mask = rig_measure(film, decoy);
        assert_between(mask.area, 400, 20000);
        assert_between(mask.left, 1, 99);
        assert_int_equal(rig_count(&set, CLASS_PAD) + rig_count(&set, CLASS_FLAG), 0);
    }
}

/* From the south, at 80 pixels a metre. */
static rig_mask view_flag(double wind, double time_s, rgb bands[3])
{
    g_auto(rig) set = rig_new();
    const flag_look look = {FLAG_TRICOLOUR, .hoist_m = 0.8, .fly_m = 1.4,
                            .pole_m = 3,    .wind = wind,   .time_s = time_s};
    const int flag = flag_add(set.scene, &look, (target_spot){0});
    const sim_film *film = rig_view(&set, (vec3){0.75, 0, 2.25}, 2.5, 0, 0);
    for (int band = 0; band < 3; band++)
        bands[band] = rig_light(film, 57 + 36 * band, 60);
    return rig_measure(film, flag);
}

static void a_flag_flies_hangs_and_waves(G_GNUC_UNUSED void **state)
{
    rgb bands[3];
    const rig_mask limp = view_flag(0, 0, bands), later = view_flag(1, 0.4, bands),
                   flying = view_flag(1, 0, bands);
    assert_between((flying.right - flying.left) / 80.0, 1.25, 1.42);
    assert_between((flying.bottom - flying.top) / 80.0, 0.78, 0.92);
    assert_between(bands[0].g / bands[0].r, 2, INFINITY);
    assert_between(bands[1].r / bands[1].g, 0.8, 1.3);
    assert_between(bands[2].r / bands[2].g, 4, INFINITY);
    assert_between((limp.right - limp.left) / 80.0, 0.2, 0.5);
    assert_between((limp.bottom - limp.top) / 80.0, 1.4, hypot(0.8, 1.4) + 0.02);
    assert_int_not_equal(later.area, flying.area);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Measures each change from the shot itself. One corridor serves, as the targets stand alike. */
static void check_test_set(const char *name, object_class kind, double size_m,
                           const double ranges[3][2])
{
    static const char *const changes[] = {"rotated", "scaled", "light"};
    const recipe_preset *preset = rig_preset(&recipe_pads, name);
    assert_int_equal(preset->count, 999);
    assert_int_equal(preset->width_px, 320);
    assert_int_equal(preset->height_px, 240);
    g_auto(rig) set = rig_new();
    rig_build(&set, &recipe_pads, preset, 0);
    assert_string_equal(scene_name(set.scene), "corridor");
    const int target = rig_find(&set, kind);
    const vec3 centre = scene_label(set.scene, target)->centre;
    for (int change = 0; change < 3; change++) {
        double varied[333];
        for (int i = 0; i < 333; i++) {
            const sim_shot shot = rig_shoot(&set, 333 * change + i);
            assert_string_equal(json_string_value(json_object_get(set.fields, "change")),
                                changes[change]);
            const vec3 east = mat3_row(shot.world_from_camera.rotation, 0);
            const double range_m = vec3_norm(vec3_sub(centre, shot.world_from_camera.translation));
            const double found[] = {-atan2(east.y, east.x) / RAD_PER_DEG,
                                    size_m * shot.camera.fx_px / range_m / 108,
                                    shot.sensor.exposure_ev + 0.7};
            for (int other = 0; other < 3; other++)
                if (other != change)
                    assert_close(found[other], other == 1, 1e-6);
            assert_close(
                remainder(json_real_value(json_object_get(set.fields, "change_by")) - found[change],
                          360),
                0, 1e-6);
            varied[i] = found[change];
            if (i % 111 == 0) {
                const sim_film *film =
                    renderer_expose(set.renderer, set.scene, &shot, QUALITY_DRAFT, NULL);
                assert_between(rig_measure(film, target).area, 250, 320 * 240);
            }
        }
        qsort(varied, 333, sizeof varied[0], by_value);
        assert_between(varied[0], ranges[change][0] - 1e-6, 0.99 * ranges[change][0] + 0.02);
        assert_between(varied[332], 0.99 * ranges[change][1], ranges[change][1] + 1e-6);
        for (int i = 1; i < 333; i++)
            assert_true(varied[i] > varied[i - 1]);
    }
}

static void test_sets_change_one_thing_in_333_steps(G_GNUC_UNUSED void **state)
{
    check_test_set("flag-test", CLASS_FLAG, 1.05,
                   (const double[3][2]){{-45, 45}, {0.3, 1.6}, {-3, 2}});
    check_test_set("pad-test", CLASS_PAD, 1,
                   (const double[3][2]){{-180, 180}, {0.6, 1.6}, {-3, 2}});
}

static void the_training_set_has_9000_flags_and_5000_platforms(G_GNUC_UNUSED void **state)
{
    const recipe_preset *preset = rig_preset(&recipe_pads, "corridor");
    g_auto(rig) set = rig_new();
    rig_build(&set, &recipe_pads, preset, 0);
    const object_label *flag = scene_label(set.scene, rig_find(&set, CLASS_FLAG));
    const object_label *pad = scene_label(set.scene, rig_find(&set, CLASS_PAD));
    assert_string_equal(flag->type, "tricolour");
    assert_between(pad->centre.x - flag->centre.x, 1, 3); /* to its right */
    int flags = 0;
    for (long frame = 0; frame < preset->count; frame++) {
        const sim_shot shot = rig_shoot(&set, frame);
        const bool is_flag =
            g_str_equal(json_string_value(json_object_get(set.fields, "target")), "flag");
        const vec2 pixel = rig_project(&shot, (is_flag ? flag : pad)->centre);
        const vec3 at = shot.world_from_camera.translation;
        flags += is_flag;
        assert_between(pixel.x, 0, 319);
        assert_between(pixel.y, 0, 239);
        assert_between(fabs(at.x), 0, CORRIDOR_FREE_X_M + 1e-9);
        assert_between(at.z, 0.3, CORRIDOR_FREE_Z_M + 1e-9);
    }
    assert_int_equal(flags, 9000);
    assert_int_equal(preset->count - flags, 5000);

    /* The same seed gives the test set another corridor. */
    g_auto(rig) other = rig_new();
    rig_build(&other, &recipe_pads, rig_preset(&recipe_pads, "flag-test"), 0);
    const vec3 eye = {0, 5, 4.3}, east = {1, 0, 0};
    assert_true(scene_cast(set.scene, eye, east).distance_m !=
                scene_cast(other.scene, eye, east).distance_m);
}

static void the_default_has_worlds_without_a_pad(G_GNUC_UNUSED void **state)
{
    int pads = 0, flags = 0;
    for (long world = 0; world < 8; world++) {
        g_auto(rig) set = rig_new();
        set.options.world = "desert";
        rig_build(&set, &recipe_pads, recipe_pads.presets, world);
        pads += rig_count(&set, CLASS_PAD);
        flags += rig_count(&set, CLASS_FLAG);
        if (rig_count(&set, CLASS_PAD)) /* nothing stands on it, and no ground shows through */
            assert_int_equal(scene_cast(set.scene, (vec3){0.02, 0.03, 1}, (vec3){0, 0, -1}).object,
                             rig_find(&set, CLASS_PAD));
    }
    assert_int_equal(pads, 7);
    assert_between(flags, 2, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_has_its_size_and_an_h_on_its_labelled_centre),
        cmocka_unit_test(look_alikes_are_not_labelled),
        cmocka_unit_test(a_flag_flies_hangs_and_waves),
        cmocka_unit_test(test_sets_change_one_thing_in_333_steps),
        cmocka_unit_test(the_training_set_has_9000_flags_and_5000_platforms),
        cmocka_unit_test(the_default_has_worlds_without_a_pad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
