/* People have real sizes and rest on the ground; the orbit preset is the published grid. */
#include "sim/synth/frames.h"
#include "sim/targets/orbit.h"
#include "sim/targets/person.h"
#include "sim/targets_rig.h"

static bounds part_bounds(const sim_mesh *mesh, vec3 low, vec3 high)
{
    g_autoptr(sim_mesh) part = mesh_new();
    for (guint i = 0; i < mesh->points->len; i++) {
        const vec3 at = vec3_from_floats(mesh_point_at(mesh, i)->position);
        if (at.x > low.x && at.y > low.y && at.z > low.z && at.x < high.x && at.y < high.y &&
            at.z < high.z)
            mesh_vertex(part, at, (vec3){0}, (vec2){0});
    }
    return bounds_of(part);
}

static double lowest_m(const sim_mesh *mesh, double from_x_m, double to_x_m, double from_y_m,
                       double to_y_m)
{
    return part_bounds(mesh, (vec3){from_x_m, from_y_m, -9}, (vec3){to_x_m, to_y_m, 9}).low.z;
}

/* Sizes are shares of stature, with the spread of anthropometric tables and some for clothes. */
static void bodies_have_real_sizes_and_touch_the_ground(G_GNUC_UNUSED void **state)
{
    random_stream random = random_seeded(5);
    for (int i = 0; i < 160; i++) {
        const person_look look = i < 32 ? look_character(i / 4) : look_random(&random);
        const person_pose pose = {(pose_kind)(i % POSE_COUNT), random_bits(&random), 0.013 * i};
        g_autoptr(sim_mesh) mesh = person_mesh(&look, pose);
        const bounds box = bounds_of(mesh);
        const double tall_m = look.height_m;
        assert_between(tall_m, 1.05, 2);
        if (pose.kind == POSE_PRONE) {
            assert_between((box.high.x - box.low.x) / tall_m, 0.9, 1.35);
            assert_between(box.high.z / tall_m, 0.1, 0.4);
            assert_between(lowest_m(mesh, 0, 0.2 * tall_m, -0.05, 0.05), -0.06, 0.015); /* belly */
            assert_between(lowest_m(mesh, -9, -0.3 * tall_m, 0, 9), -0.06, 0.03);       /* legs */
            assert_between(lowest_m(mesh, -9, -0.3 * tall_m, -9, 0), -0.06, 0.03);
            continue;
        }
        assert_between(box.low.z, -0.012, 0.003);
        if (pose.kind != POSE_WALKING) {
            assert_between(lowest_m(mesh, -9, 9, 0.03, 9), -0.012, 0.003);
            assert_between(lowest_m(mesh, -9, 9, -9, -0.03), -0.012, 0.003);
        }
        if (pose.kind == POSE_SQUATTING) {
            assert_between(box.high.z / tall_m, 0.45, 0.75);
            continue;
        }
        const double head_m = part_bounds(mesh, (vec3){-9, -0.12, 0}, (vec3){9, 0.12, 9}).high.z;
        assert_between(head_m / tall_m, 0.95, 1.04);
        const bounds chest = part_bounds(mesh, (vec3){-0.08, -0.2 * tall_m, 0.76 * tall_m},
                                         (vec3){0.08, 0.2 * tall_m, 0.8 * tall_m});
        assert_between((chest.high.y - chest.low.y) / tall_m, 0.2, 0.36);
    }
}

static double hillside_m(double x_m, double y_m, G_GNUC_UNUSED const void *context)
{
    return 3 + 0.2 * x_m - 0.15 * y_m;
}

static void feet_and_bodies_follow_a_slope(G_GNUC_UNUSED void **state)
{
    for (int kind = POSE_STANDING; kind <= POSE_PRONE; kind++) {
        g_auto(rig) set = rig_new();
        scene_add_ground(set.scene,
                         &(ground_grid){.height_m = hillside_m,
                                        .half_side_m = 8,
                                        .cell_m = 1,
                                        .cells = 16,
                                        .object = scene_object(
                                            set.scene, (object_label){.kind = CLASS_GROUND})});
        const person_look look = look_character(3);
        const int person = person_add(set.scene, &look, (person_pose){.kind = (pose_kind)kind},
                                      (target_spot){1, 2, 0});
        assert_int_equal(scene_commit(set.scene, NULL), ALIGHT_OK);
        /* Rays that skim 2 cm over the ground meet both feet, or the whole length of the body. */
        const vec3 along = vec3_unit(kind == POSE_PRONE ? (vec3){0, 1, -0.15} : (vec3){1, 0, 0.2});
        for (int side = -1; side <= 1; side += 2) {
            int hits = 0;
            for (int cm = 3; cm < 90; cm++) {
                vec3 from = kind == POSE_PRONE ? (vec3){1 + side * cm * 0.01, 0, 0}
                                               : (vec3){-1, 2 + side * cm * 0.01, 0};
                from.z = hillside_m(from.x, from.y, NULL) + 0.02;
                hits += scene_cast(set.scene, from, along).object == person;
            }
            assert_between(hits, kind == POSE_PRONE ? 25 : 6, kind == POSE_PRONE ? 87 : 25);
        }
    }
}

static rgb mean_colour(const sim_mesh *mesh, double from_m, double to_m)
{
    rgb sum = {0};
    int count = 0;
    for (guint i = 0; i < mesh->points->len; i++) {
        const mesh_point *point = mesh_point_at(mesh, i);
        if (point->position[2] > from_m && point->position[2] < to_m) {
            sum = rgb_add(
                sum, (rgb){sqrtf(point->colour.r), sqrtf(point->colour.g), sqrtf(point->colour.b)});
            count++;
        }
    }
    return rgb_scale(sum, 1.0 / count);
}

static void characters_differ_at_a_glance(G_GNUC_UNUSED void **state)
{
    rgb tops[LOOK_CHARACTERS];
    for (int i = 0; i < LOOK_CHARACTERS; i++) {
        const person_look look = look_character(i);
        g_autoptr(sim_mesh) mesh = person_mesh(&look, (person_pose){.kind = POSE_WALKING});
        tops[i] = mean_colour(mesh, 0.62 * look.height_m, 0.78 * look.height_m);
        for (int other = 0; other < i; other++) {
            const vec3 gap = {tops[i].r - tops[other].r, tops[i].g - tops[other].g,
                              tops[i].b - tops[other].b};
            assert_between(vec3_norm(gap), 0.1, 2);
            assert_string_not_equal(look.name, look_character(other).name);
        }
    }
}

static long published_frame_of(orbit_cell cell)
{
    long frame = 0;
    for (int i = 0; i < ORBIT_AXES; i++) {
        const orbit_axis *axis = &orbit_published.axes[i];
        int index = 0;
        while (orbit_value(axis, index) != cell.at[i])
            assert_true(++index < axis->count);
        frame = frame * axis->count + index;
    }
    return frame;
}

static void orbit_is_the_published_grid(G_GNUC_UNUSED void **state)
{
    const recipe_preset *preset = rig_preset(&recipe_people, "orbit");
    assert_int_equal(preset->frames_per_world, 43200);
    assert_int_equal(preset->count, 24 * 43200);
    assert_int_equal(preset->width_px, 512);
    assert_int_equal(preset->height_px, 512);
    long frame = 23L * 43200;
    for (int sun = 10; sun <= 85; sun += 25)
        for (int height = 5; height <= 50; height += 5)
            for (int radius = 5; radius <= 30; radius += 5)
                for (int bearing = 0; bearing <= 358; bearing += 2, frame++) {
                    const orbit_cell cell = {{7, POSE_PRONE, sun, height, radius, bearing}};
                    const orbit_cell back = orbit_cell_at(preset->settings, frame);
                    assert_memory_equal(&back, &cell, sizeof cell);
                }
    assert_int_equal(frame, preset->count);
    for (const recipe_preset *other = recipe_people.presets; other->name; other++)
        if (other->settings) {
            assert_int_equal(other->count, orbit_preset(other->settings).count);
            assert_int_equal(other->frames_per_world,
                             orbit_preset(other->settings).frames_per_world);
        }
}

static void orbit_circles_the_persons_centre(G_GNUC_UNUSED void **state)
{
    static const struct {
        double height_m, radius_m, bearing_deg;
        const char *region;
    } views[] = {{5, 5, 0, "large target"},
                 {50, 5, 90, "nadir"},
                 {5, 30, 226, "eye level"},
                 {30, 30, 358, "small target"}};
    g_auto(rig) set = rig_new();
    rig_build(&set, &recipe_people, rig_preset(&recipe_people, "orbit"), 3 * 3 + POSE_SQUATTING);
    assert_string_equal(scene_name(set.scene), "desert");
    assert_int_equal(rig_count(&set, CLASS_PERSON), 1);
    const object_label *person = scene_label(set.scene, rig_find(&set, CLASS_PERSON));
    assert_string_equal(person->character, "clerk");
    assert_string_equal(person->pose, "squatting");
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        const orbit_cell cell = {
            {3, POSE_SQUATTING, 35, views[i].height_m, views[i].radius_m, views[i].bearing_deg}};
        const sim_shot shot = rig_shoot(&set, published_frame_of(cell));
        const vec3 at = shot.world_from_camera.translation, out = vec3_sub(at, person->centre);
        assert_close(at.z - scene_ground_m(set.scene, at.x, at.y), views[i].height_m, 1e-3);
        assert_close(hypot(out.x, out.y), views[i].radius_m, 1e-9);
        assert_close(remainder(atan2(out.x, out.y) / RAD_PER_DEG - views[i].bearing_deg, 360), 0,
                     1e-9);
        assert_close(shot.camera.fx_px, 256 * sqrt(3), 1e-9);
        assert_close(vec2_distance(rig_project(&shot, person->centre), (vec2){255.5, 255.5}), 0,
                     1e-6);
        assert_close(shot.light.sun_elevation_deg, 35, 0);
        assert_string_equal(json_string_value(json_object_get(set.fields, "region")),
                            views[i].region);
    }
}

static void a_sweep_sets_its_own_grid(G_GNUC_UNUSED void **state)
{
    orbit_grid grid = {.axes = {{100, 1, 1, NULL},
                                {POSE_WALKING, 1, 1, NULL},
                                {42, 0, 1, NULL},
                                {7.5, 0, 1, NULL},
                                {3, 0, 1, NULL},
                                {1, 7, 40, NULL}},
                       .fov_deg = 45,
                       .off_centre = 1};
    const recipe_preset preset = orbit_preset(&grid);
    g_auto(rig) set = rig_new();
    rig_build(&set, &recipe_people, &preset, 0);
    const object_label *person = scene_label(set.scene, rig_find(&set, CLASS_PERSON));
    assert_string_equal(person->pose, "walking");
    double off_px = 0;
    for (long frame = 0; frame < preset.count; frame++) {
        const sim_shot shot = rig_shoot(&set, frame);
        const vec2 pixel = rig_project(&shot, person->centre);
        assert_close(shot.world_from_camera.translation.z, 7.5, 0);
        assert_between(fmax(fabs(pixel.x - 255.5), fabs(pixel.y - 255.5)), 0, 256);
        off_px += vec2_distance(pixel, (vec2){255.5, 255.5}) / 40;
    }
    assert_between(off_px, 100, 220);

    grid.empty = true;
    synth_options options = synth_defaults();
    options.recipe = "people";
    options.own_preset = &preset;
    options.width_px = options.height_px = 128;
    synth_source *source = synth_open(&options, NULL);
    assert_non_null(source);
    synth_worker *worker = synth_worker_new(source);
    synth_frame frame;
    assert_int_equal(synth_stage(worker, 3, &frame, NULL), ALIGHT_OK);
    assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
    assert_close(json_real_value(json_object_get(frame.fields, "bearing_deg")), 22, 0);
    assert_int_equal(frame.object_count, 0);
    synth_worker_free(worker);
    synth_close(source);
}

static void the_default_has_crowds_empty_worlds_and_no_favourite_place(G_GNUC_UNUSED void **state)
{
    int fewest = INT_MAX, most = 0, frames = 0, shown = 0, central = 0;
    for (long world = 0; world < 12; world++) {
        g_auto(rig) set = rig_new();
        set.options.world = world % 6 ? "corridor" : "park"; /* mostly the quickest to build */
        set.options.height_m = (recipe_range){4, 4};
        rig_build(&set, &recipe_people, recipe_people.presets, world);
        const int count = rig_count(&set, CLASS_PERSON);
        fewest = min_int(fewest, count);
        most = max_int(most, count);
        for (long i = 0; count && i < 10; i++, frames++) {
            const sim_shot shot = rig_shoot(&set, 10 * world + i);
            const vec3 at = shot.world_from_camera.translation;
            assert_close(at.z - scene_ground_m(set.scene, at.x, at.y), 4, 1e-6);
            double nearest_px = INFINITY;
            for (int object = 1; object < scene_object_count(set.scene); object++)
                if (scene_label(set.scene, object)->kind == CLASS_PERSON) {
                    const vec2 pixel = rig_project(&shot, scene_label(set.scene, object)->centre);
                    nearest_px =
                        fmin(nearest_px, fmax(fabs(pixel.x - 255.5), fabs(pixel.y - 255.5)));
                }
            shown += nearest_px < 256;
            central += nearest_px < 50;
        }
    }
    assert_int_equal(fewest, 0);
    assert_between(most, 6, 24);
    assert_between((double)shown / frames, 0.9, 1);
    assert_between((double)central / frames, 0, 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_have_real_sizes_and_touch_the_ground),
        cmocka_unit_test(feet_and_bodies_follow_a_slope),
        cmocka_unit_test(characters_differ_at_a_glance),
        cmocka_unit_test(orbit_is_the_published_grid),
        cmocka_unit_test(orbit_circles_the_persons_centre),
        cmocka_unit_test(a_sweep_sets_its_own_grid),
        cmocka_unit_test(the_default_has_crowds_empty_worlds_and_no_favourite_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
