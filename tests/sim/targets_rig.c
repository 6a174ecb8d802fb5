#include "sim/targets_rig.h"

void rig_check(double value, double low, double high, const char *what, int line)
{
    if (!(value >= low && value <= high))
        fail_msg("line %d: %s is %g, not %g to %g", line, what, value, low, high);
}

rig rig_new(void)
{
    const recipe_range any = {NAN, NAN};
    rig set = {.store = texture_store_new(),
               .renderer = renderer_new(),
               .fields = json_object(),
               .options = {.seed = 11, .height_m = any, .pitch_deg = any, .fov_deg = any}};
    set.scene = scene_new(set.store);
    return set;
}

void rig_clear(rig *set)
{
    json_decref(set->fields);
    g_free(set->world.plan);
    renderer_free(set->renderer);
    scene_free(set->scene);
    texture_store_free(set->store);
}

const recipe_preset *rig_preset(const sim_recipe *recipe, const char *name)
{
    const recipe_preset *preset = recipe->presets;
    while (preset->name && !g_str_equal(preset->name, name))
        preset++;
    assert_non_null(preset->name);
    return preset;
}

void rig_build(rig *set, const sim_recipe *recipe, const recipe_preset *preset, long world)
{
    set->recipe = recipe;
    set->options.preset = preset;
    set->options.width_px = preset->width_px;
    set->options.height_px = preset->height_px;
    set->world = (recipe_world){world, set->scene, NULL};
    random_stream random = random_seeded(set->options.seed + (uint64_t)world);
    assert_int_equal(recipe->build(&set->options, &random, &set->world, NULL), ALIGHT_OK);
    assert_int_equal(scene_commit(set->scene, NULL), ALIGHT_OK);
}

sim_shot rig_shoot(rig *set, long frame)
{
    random_stream random = random_seeded(~(uint64_t)frame);
    sim_shot shot = {.camera =
                         alight_camera_from_fov(set->options.width_px, set->options.height_px, 70),
                     .light = light_clear(10),
                     .sensor = sensor_clean()};
    json_object_clear(set->fields);
    set->recipe->shoot(&set->options, &set->world, frame, &random, &shot, set->fields);
    return shot;
}

int rig_count(const rig *set, object_class kind)
{
    int count = 0;
    for (int object = 1; object < scene_object_count(set->scene); object++)
        count += scene_label(set->scene, object)->kind == kind;
    return count;
}

int rig_find(const rig *set, object_class kind)
{
    for (int object = 1; object < scene_object_count(set->scene); object++)
        if (scene_label(set->scene, object)->kind == kind)
            return object;
    fail_msg("no %s", object_class_name(kind));
    return 0;
}

vec2 rig_project(const sim_shot *shot, vec3 point)
{
    const vec3 seen = rigid_apply(rigid_inverse(shot->world_from_camera), point);
    return (vec2){shot->camera.cx_px + shot->camera.fx_px * seen.x / seen.z,
                  shot->camera.cy_px + shot->camera.fy_px * seen.y / seen.z};
}

const sim_film *rig_view(rig *set, vec3 centre, double width_m, double heading_deg,
                         double pitch_deg)
{
    assert_int_equal(scene_commit(set->scene, NULL), ALIGHT_OK);
    sim_shot shot = {
        .camera = alight_camera_from_fov(RIG_VIEW_PX, RIG_VIEW_PX, 2 * atan(0.05) / RAD_PER_DEG),
        .world_from_camera = shot_pose(centre, heading_deg, pitch_deg, 0),
        .light = {fmax(pitch_deg, 40), heading_deg + 180, .visibility_m = INFINITY}};
    shot.world_from_camera.translation =
        rigid_apply(shot.world_from_camera, (vec3){0, 0, -10 * width_m});
    alight_error error;
    const sim_film *film = renderer_expose(set->renderer, set->scene, &shot, QUALITY_DRAFT, &error);
    if (!film)
        fail_msg("%s", error.message);
    return film;
}

rig_mask rig_measure(const sim_film *film, int object)
{
    rig_mask mask = {INT_MAX, INT_MAX, 0, 0, 0};
    for (int y = 0; y < film->height_px; y++)
        for (int x = 0; x < film->width_px; x++)
            if (film->object[y * film->stride + x] == object)
                mask = (rig_mask){min_int(mask.left, x), min_int(mask.top, y),
                                  max_int(mask.right, x + 1), max_int(mask.bottom, y + 1),
                                  mask.area + 1};
    return mask;
}

rgb rig_light(const sim_film *film, int x_px, int y_px)
{
    const int at = y_px * film->stride + x_px;
    return (rgb){film->light[0][at], film->light[1][at], film->light[2][at]};
}
