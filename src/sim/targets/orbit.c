#include "sim/targets/orbit.h"

#include "base/status.h"
#include "sim/targets/model.h"
#include "sim/targets/person.h"
#include "sim/targets/stage.h"

const orbit_grid orbit_published = {.axes = {{0, 1, LOOK_CHARACTERS, NULL},
                                             {POSE_STANDING, 1, 3, NULL},
                                             {10, 25, 4, NULL},
                                             {5, 5, 10, NULL},
                                             {5, 5, 6, NULL},
                                             {0, 2, 180, NULL}},
                                    .fov_deg = 60,
                                    .sun_azimuth_deg = 60};

/* The frames in one step of an axis; in the whole grid for -1. */
static long stride(const orbit_grid *grid, int axis)
{
    long frames = 1;
    while (++axis < ORBIT_AXES)
        frames *= grid->axes[axis].count;
    return frames;
}

recipe_preset orbit_preset(const orbit_grid *grid)
{
    return (recipe_preset){
        "orbit", "a grid of views", stride(grid, -1), stride(grid, ORBIT_POSE), 512, 512, grid};
}

int orbit_index_at(const orbit_grid *grid, long frame, orbit_coordinate axis)
{
    return (int)(frame / stride(grid, (int)axis) % grid->axes[axis].count);
}

orbit_cell orbit_cell_at(const orbit_grid *grid, long frame)
{
    orbit_cell cell;
    for (orbit_coordinate i = 0; i < ORBIT_AXES; i++)
        cell.at[i] = orbit_value(&grid->axes[i], orbit_index_at(grid, frame, i));
    return cell;
}

const char *orbit_region(double pitch_deg, double range_m)
{
    if (pitch_deg > 60)
        return "nadir";
    if (pitch_deg < 20)
        return "eye level";
    return range_m <= 25 ? "large target" : "small target";
}

alight_status orbit_build(const recipe_options *options, recipe_world *world, alight_error *error)
{
    const orbit_grid *grid = options->preset->settings;
    const orbit_cell cell = orbit_cell_at(grid, world->index * stride(grid, ORBIT_POSE));
    const int character = (int)cell.at[ORBIT_CHARACTER];
    const orbit_axis *radii = &grid->axes[ORBIT_RADIUS_M];
    const double clearing_m = fmax(orbit_value(radii, radii->count - 1), 30) + 1;
    const double nearest_m = fmin(orbit_value(&grid->axes[ORBIT_HEIGHT_M], 0), 5);

    if (g_strcmp0(options->world, "corridor") == 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the orbit does not fit in the corridor; choose an outdoor world");

    /* All trials share one desert, so that they differ by the person alone. */
    random_stream random = random_seeded(options->seed);
    stage *set = stage_build(options, "desert", clearing_m, nearest_m, &random, world, error);
    if (!set)
        return ALIGHT_BAD_INPUT;
    random = random_fork(&random, 1 + (uint64_t)character);
    const target_spot spot = {.turn_rad = M_PI / 2};
    if (grid->empty) {
        set->subjects[0].centre = (vec3){0, 0, 0.9};
    } else if (options->models) {
        g_auto(target_model) model = {0};
        if (model_load(world->scene, model_in_turn(options->models, world->index), CLASS_PERSON,
                       &model, error) != ALIGHT_OK)
            return ALIGHT_BAD_INPUT;
        stage_feature(set, world->scene, model_add(world->scene, &model, spot), 1.75);
    } else {
        const person_look look =
            character < LOOK_CHARACTERS ? look_character(character) : look_random(&random);
        const person_pose pose = {(pose_kind)cell.at[ORBIT_POSE], random_bits(&random), 0};
        stage_feature(set, world->scene, person_add(world->scene, &look, pose, spot),
                      look.height_m);
    }
    return ALIGHT_OK;
}

/* With a wide lens, two turns that each keep the subject in the picture lose it together. */
static mat3 turn_within_view(const alight_camera *camera, vec3 turn_rad)
{
    for (;; turn_rad = vec3_scale(turn_rad, 0.95)) {
        const mat3 turn = rotation_from_vector(turn_rad);
        const vec3 subject = mat3_apply(mat3_transpose(turn), (vec3){0, 0, 1});
        if (fabs(subject.x) * camera->fx_px <= 0.92 * camera->cx_px * subject.z &&
            fabs(subject.y) * camera->fy_px <= 0.92 * camera->cy_px * subject.z)
            return turn;
    }
}

void orbit_shoot(const recipe_options *options, const recipe_world *world, long index,
                 random_stream *random, sim_shot *shot, json_t *fields)
{
    const orbit_grid *grid = options->preset->settings;
    const orbit_cell cell = orbit_cell_at(grid, index);
    const vec3 centre = ((const stage *)world->plan)->subjects[0].centre;
    const double height_m = recipe_pick(random, options->height_m, cell.at[ORBIT_HEIGHT_M]);
    const double asked_rad = RAD_PER_DEG * recipe_pick(random, options->pitch_deg, NAN);
    const double drop_m = height_m - centre.z, bearing_deg = cell.at[ORBIT_BEARING_DEG];
    const double radius_m =
        drop_m * asked_rad > 0 ? drop_m / tan(asked_rad) : cell.at[ORBIT_RADIUS_M];
    const vec3 at = {centre.x + radius_m * sin(RAD_PER_DEG * bearing_deg),
                     centre.y + radius_m * cos(RAD_PER_DEG * bearing_deg), height_m};
    const double pitch_deg = atan2(drop_m, radius_m) / RAD_PER_DEG;
    const double fov_deg = recipe_pick(random, options->fov_deg, grid->fov_deg);

    *shot =
        (sim_shot){.camera = alight_camera_from_fov(options->width_px, options->height_px, fov_deg),
                   .world_from_camera = shot_pose(at, fmod(bearing_deg + 180, 360), pitch_deg, 0),
                   .light = light_clear(12),
                   .sensor = sensor_clean()};
    shot->light.sun_elevation_deg = cell.at[ORBIT_SUN_DEG];
    shot->light.sun_azimuth_deg = grid->sun_azimuth_deg;
    shot->sensor.noise_seed = (uint32_t)random_bits(random);
    vec3 turn_rad = {random_uniform(random, -1, 1) * atan(shot->camera.cy_px / shot->camera.fy_px),
                     0, 0};
    turn_rad.y = random_uniform(random, -1, 1) * atan(shot->camera.cx_px / shot->camera.fx_px);
    shot->world_from_camera.rotation =
        mat3_mul(shot->world_from_camera.rotation,
                 turn_within_view(&shot->camera, vec3_scale(turn_rad, 0.85 * grid->off_centre)));

    json_object_set_new(fields, "orbit_height_m", json_real(height_m));
    json_object_set_new(fields, "radius_m", json_real(radius_m));
    json_object_set_new(fields, "bearing_deg", json_real(bearing_deg));
    json_object_set_new(fields, "region",
                        json_string(orbit_region(pitch_deg, hypot(drop_m, radius_m))));
}
