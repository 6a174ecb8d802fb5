#include "evaluate/fly/judge.h"

#include "sim/targets/corridor.h"

const char *const fault_names[FAULTS] = {"none",      "person", "water",     "obstacle",    "slope",
                                         "roughness", "hard",   "collision", "nowhere safe"};

enum { FINE_STEPS = 30, COARSE_STEPS = 2, FAN_RAYS = 1440 };

static const double grid_m = 2, sky_m = 200, airframe_half_height_m = 0.1;

/* The static functions work in the scene's axes. */
typedef struct {
    vec2 offset_m;
    double height_m;
    object_class kind;
} sample;

static scene_hit look_down(const landing_world *world, double x_m, double y_m)
{
    const double from_m =
        world->indoors ? CORRIDOR_FREE_Z_M : scene_ground_m(world->scene, x_m, y_m) + sky_m;
    return landing_cast(world, (vec3){x_m, y_m, from_m}, (vec3){0, 0, -1});
}

/* The top of whatever is in the column, on a square grid that is symmetric about the centre. A pad
 * counts as the ground that it lies on. */
static GArray *sample_disc(const landing_world *world, vec3 centre, double radius_m, int steps)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(sample));
    for (int row = -steps; row <= steps; row++)
        for (int column = -steps; column <= steps; column++) {
            if (row * row + column * column > steps * steps)
                continue;
            const vec2 offset_m = {radius_m * column / steps, radius_m * row / steps};
            const vec2 at_m = {centre.x + offset_m.x, centre.y + offset_m.y};
            const scene_hit hit = look_down(world, at_m.x, at_m.y);
            sample found = {offset_m, hit.position.z, scene_label(world->scene, hit.object)->kind};
            if (found.kind == CLASS_PAD)
                found.height_m = scene_ground_m(world->scene, at_m.x, at_m.y);
            g_array_append_val(samples, found);
        }
    return samples;
}

/* Least squares, whose three unknowns the symmetry sets apart: the rise east, the rise north, and
 * the height at the centre. */
static vec3 fit_plane(const GArray *samples)
{
    vec3 sums = {0, 0, 0};
    double spread = 0;
    for (guint i = 0; i < samples->len; i++) {
        const sample *at = &g_array_index(samples, sample, i);
        sums = vec3_step(sums, vec2_ray(at->offset_m), at->height_m);
        spread += square(at->offset_m.x);
    }
    return (vec3){sums.x / spread, sums.y / spread, sums.z / samples->len};
}

/* Poles fall between the samples, so rays also fan out just over the tallest allowed obstacle. */
static double nearest_upright_m(const landing_world *world, const alight_options *limits,
                                vec3 centre, vec3 plane)
{
    const vec3 origin = {centre.x, centre.y, plane.z + limits->max_obstacle_m};
    double nearest_m = INFINITY;
    for (int i = 0; i < FAN_RAYS; i++) {
        const double x = cos(2 * M_PI * i / FAN_RAYS), y = sin(2 * M_PI * i / FAN_RAYS);
        const vec3 way = vec3_unit((vec3){x, y, plane.x * x + plane.y * y});
        const scene_hit hit = landing_cast(world, origin, way);
        const double out_m = hit.distance_m * hypot(way.x, way.y);
        if (out_m <= limits->radius_m && scene_label(world->scene, hit.object)->kind != CLASS_PAD)
            nearest_m = fmin(nearest_m, out_m);
    }
    return nearest_m;
}

double judge_nearest_person_m(const landing_world *world, vec3 at_m)
{
    double nearest_m = INFINITY;
    for (int i = 0; i < world->person_count; i++) {
        const vec3 apart = vec3_sub(world->people[i].feet_m, at_m);
        nearest_m = fmin(nearest_m, hypot(apart.x, apart.y)); /* which passes over NAN */
    }
    return nearest_m;
}

static place_verdict judge_disc(const landing_world *world, const alight_options *limits, vec3 feet,
                                int steps)
{
    g_autoptr(GArray) samples = sample_disc(world, feet, limits->radius_m, steps);
    const vec3 plane = fit_plane(samples);
    double water_m = INFINITY, obstacle_m = INFINITY, squares = 0;
    for (guint i = 0; i < samples->len; i++) {
        const sample *at = &g_array_index(samples, sample, i);
        const double off_m = at->height_m - vec3_dot(plane, vec2_ray(at->offset_m));
        const double out_m = hypot(at->offset_m.x, at->offset_m.y);
        squares += square(off_m);
        if (at->kind == CLASS_WATER)
            water_m = fmin(water_m, out_m);
        if (fabs(off_m) > limits->max_obstacle_m || at->kind == CLASS_SKY)
            obstacle_m = fmin(obstacle_m, out_m);
    }
    const bool is_covered = plane.z - feet.z > limits->max_obstacle_m;
    if (is_covered || scene_ground_shows(world->scene, (vec2){feet.x, feet.y}) == SHOWS_TREES)
        obstacle_m = 0;
    if (steps == FINE_STEPS)
        obstacle_m = fmin(obstacle_m, nearest_upright_m(world, limits, feet, plane));

    place_verdict verdict = {.slope_deg = atan(hypot(plane.x, plane.y)) / RAD_PER_DEG,
                             .roughness_m = sqrt(squares / samples->len),
                             .person_m = judge_nearest_person_m(world, landing_swap_axes(feet)),
                             .clearance_m = fmin(water_m, obstacle_m)};
    const bool faults[] = {
        [FAULT_PERSON] =
            verdict
                .person_m<
                    limits->person_distance_m, [FAULT_WATER] = isfinite(water_m),
                    [FAULT_OBSTACLE] = isfinite(obstacle_m), [FAULT_SLOPE] = verdict.slope_deg>
                    limits->max_slope_deg,
        [FAULT_ROUGHNESS] = verdict.roughness_m > limits->max_roughness_m};
    for (landing_fault fault = FAULT_ROUGHNESS; fault > FAULT_NONE; fault--)
        verdict.fault = faults[fault] ? fault : verdict.fault;
    return verdict;
}

place_verdict judge_place(const landing_world *world, const alight_options *limits, vec3 feet_m)
{
    return judge_disc(world, limits, landing_swap_axes(feet_m), FINE_STEPS);
}

/* A few rays refuse most places. */
static bool is_safe(const landing_world *world, const alight_options *limits, vec2 at_m)
{
    const vec3 top = {at_m.x, at_m.y, look_down(world, at_m.x, at_m.y).position.z};
    return !judge_disc(world, limits, top, COARSE_STEPS).fault &&
           !judge_disc(world, limits, top, FINE_STEPS).fault;
}

bool judge_landable(const landing_world *world, const alight_options *limits, double reach_m)
{
    const bool stays = world->story == STORY_STAYER;
    if (world->target != LANDING_SITE)
        return world->has_pad && !stays && !judge_place(world, limits, world->pad_m).fault;
    const vec3 start = landing_swap_axes(world->start_m);
    const int steps = (int)(reach_m / grid_m);
    vec2 first_m = {NAN, NAN};
    for (int row = -steps; row <= steps; row++)
        for (int column = -steps; column <= steps; column++) {
            const vec2 at_m = {start.x + grid_m * column, start.y + grid_m * row};
            if (hypot(row, column) > steps ||
                vec2_distance(at_m, first_m) < 2 * limits->person_distance_m ||
                !is_safe(world, limits, at_m))
                continue;
            if (!stays || !isnan(first_m.x))
                return true;
            first_m = at_m;
        }
    return false;
}

/* The airframe is a flattened ball on top of the camera, so what the legs clear is no contact. */
int judge_contact(const landing_world *world, vec3 vehicle_m)
{
    const vec3 centre =
        vec3_add(landing_swap_axes(vehicle_m), (vec3){0, 0, airframe_half_height_m});
    return scene_touch(world->scene, centre,
                       (vec3){VEHICLE_RADIUS_M, VEHICLE_RADIUS_M, airframe_half_height_m});
}
