/* Ground in view must have been searched just now, and more than once. Low down the circle no
 * longer fits the picture; the part that has left it must have been searched on the way down. */
#include "perceive/search.h"

#include "perceive/close_look.h"
#include "perceive/people.h"

static const double latest_s = 1.0, recent_s = 5.0;

/* A detector misses someone in one frame and finds them in the next. Looks that are further apart
 * are worth more. */
enum { VIDEO_WORTH = 1, SPACED_WORTH = 2, ENOUGH = 4 };
static const double spacing_rad = 0.2;

enum { RINGS = 3, BEARINGS_PER_RING = 8 };

static const double waist_share = 0.15; /* of the height, at most */

/* A circle that takes more of the picture's shorter side is not expected to be all in view. */
static const double fitting_share = 0.7;

static double deepest_m(const ground_frame *ground, double least_person_px)
{
    const alight_camera *camera = &ground->optics.camera;
    return PERSON_SPAN_M * fmin(camera->fx_px, camera->fy_px) / least_person_px /
           ground_stretch(ground);
}

/* Passes over one frame are one look, so only the closest counts. */
static const search_pass *closest_pass(const sightings *seen)
{
    const search_pass *closest = seen->passes;
    for (int i = 1; i < seen->pass_count; i++)
        if (seen->passes[i].least_person_px < closest->least_person_px)
            closest = &seen->passes[i];
    return closest;
}

static search_sweep sweep_of(const ground_frame *ground, alight_box region, double least_person_px)
{
    search_sweep out = {.camera_from_ground = ground->now_from_ground,
                        .low = {-LENS_MAX_IDEAL_RADIUS, -LENS_MAX_IDEAL_RADIUS},
                        .high = {LENS_MAX_IDEAL_RADIUS, LENS_MAX_IDEAL_RADIUS},
                        .deepest_m = deepest_m(ground, least_person_px),
                        .time_s = ground->time_s,
                        .stretch = ground_stretch(ground),
                        .worth = ground->video ? VIDEO_WORTH : SPACED_WORTH};
    for (int k = 0; k < 3; k++) {
        const lens *optics = &ground->optics;
        out.low.x = fmax(out.low.x, lens_ideal(optics, box_point(region, 0, 0.5 * k)).x);
        out.low.y = fmax(out.low.y, lens_ideal(optics, box_point(region, 0.5 * k, 0)).y);
        out.high.x = fmin(out.high.x, lens_ideal(optics, box_point(region, 1, 0.5 * k)).x);
        out.high.y = fmin(out.high.y, lens_ideal(optics, box_point(region, 0.5 * k, 1)).y);
    }
    return out;
}

static bool in_cone(const search_sweep *sweep, vec3 seen)
{
    return seen.x >= sweep->low.x * seen.z && seen.x <= sweep->high.x * seen.z &&
           seen.y >= sweep->low.y * seen.z && seen.y <= sweep->high.y * seen.z &&
           seen.z <= sweep->deepest_m;
}

static bool sweeps(const search_sweep *sweep, vec3 point)
{
    const vec3 feet = rigid_apply(sweep->camera_from_ground, point);
    if (!(feet.z > 0.0 && in_cone(sweep, feet)))
        return false;
    point.z -= fmin(PERSON_WAIST_M, waist_share * feet.z);
    return in_cone(sweep, rigid_apply(sweep->camera_from_ground, point));
}

void search_update(search_log *log, const ground_frame *ground, const sightings *seen,
                   const alight_options *limits)
{
    if (ground->afresh)
        log->recent_count = log->old_count = 0;
    log->in_view = sweep_of(ground, camera_box(&ground->optics.camera), 0.0);
    if (!seen || !ground->measured)
        return;
    const search_pass *closest = closest_pass(seen);
    if (isinf(closest->least_person_px))
        return;
    search_sweep sweep = sweep_of(ground, closest->region, closest->least_person_px);
    log->in_view.deepest_m = sweep.deepest_m;
    log->recent[log->recent_count++ % RECENT_SWEEPS] = sweep;
    const search_sweep *last = &log->old[(log->old_count + OLD_SWEEPS - 1) % OLD_SWEEPS];
    sweep.worth = SPACED_WORTH;
    const mat3 turn = mat3_mul(sweep.camera_from_ground.rotation,
                               mat3_transpose(last->camera_from_ground.rotation));
    /* Half of the ring is for a camera that turns. */
    if (log->old_count == 0 || vec3_norm(rotation_to_vector(turn)) >= spacing_rad ||
        sweep.time_s - last->time_s >= 2.0 * limits->search_lifetime_s / OLD_SWEEPS)
        log->old[log->old_count++ % OLD_SWEEPS] = sweep;
}

/* A point of the circle around a site. Each sweep's scale had its own doubt, by which it is put
 * further out. */
typedef struct {
    vec3 centre, offset;
} circle_point;

static bool sweeps_around(const search_sweep *sweep, circle_point point)
{
    return sweeps(sweep, vec3_step(point.centre, point.offset, sweep->stretch));
}

/* Newest first: whether enough of a ring's sweeps since `oldest_s` cover the point, one of them
 * since `newest_s`. */
static bool ring_covers(const search_sweep *ring, unsigned size, unsigned count, circle_point point,
                        double newest_s, double oldest_s)
{
    int worth = 0;
    for (unsigned back = 1; back <= size && back <= count && worth < ENOUGH; back++) {
        const search_sweep *sweep = &ring[(count - back) % size];
        if (sweep->time_s < (worth ? oldest_s : newest_s))
            break;
        worth += sweeps_around(sweep, point) ? sweep->worth : 0;
    }
    return worth >= ENOUGH;
}

static bool point_covered(const search_log *log, circle_point point, double time_s,
                          double lifetime_s)
{
    const double oldest_s = time_s - lifetime_s;
    const search_sweep *last = &log->recent[(log->recent_count - 1) % RECENT_SWEEPS];
    const bool in_view = sweeps_around(&log->in_view, point);
    if ((!in_view || sweeps_around(last, point)) &&
        ring_covers(log->old, OLD_SWEEPS, log->old_count, point, oldest_s, oldest_s))
        return true;
    return ring_covers(log->recent, RECENT_SWEEPS, log->recent_count, point,
                       in_view ? fmax(time_s - latest_s, oldest_s) : oldest_s, oldest_s);
}

bool search_covers(const search_log *log, const ground_frame *ground, vec3 centre,
                   const alight_options *limits, double since_s, vec3 *gap)
{
    const search_sweep *view = &log->in_view;
    const double reach_m = people_least_gap_m(limits);
    const vec3 ahead =
        ground_on_plane(ground, ground_eye(ground), mat3_row(ground->now_from_ground.rotation, 2));
    /* The search never rests, and a camera that looks elsewhere does not search. */
    if (log->recent_count == 0 ||
        log->recent[(log->recent_count - 1) % RECENT_SWEEPS].time_s < ground->time_s ||
        !(sweeps(view, centre) || ground_distance(ahead, centre) < limits->radius_m)) {
        *gap = centre;
        return false;
    }
    const double across = fmin(view->high.x - view->low.x, view->high.y - view->low.y);
    const bool fits = 2.0 * reach_m * view->stretch <
                      fitting_share * across * rigid_apply(ground->now_from_ground, centre).z;
    const double lifetime_s =
        fmin(fmin(limits->search_lifetime_s, ground->time_s - since_s), fits ? recent_s : INFINITY);
    double nearest_m = INFINITY;
    for (int ring = 0; ring <= RINGS; ring++) {
        const int count = max_int(ring * BEARINGS_PER_RING, 1);
        for (int i = 0; i < count; i++) {
            const circle_point point = {centre,
                                        ground_around((vec3){0, 0, 0}, ground->normal,
                                                      reach_m * ring / RINGS, (double)i / count)};
            const vec3 at = vec3_step(centre, point.offset, view->stretch);
            const double away_m = ground_distance(at, isnan(ahead.x) ? centre : ahead);
            if (away_m < nearest_m && !point_covered(log, point, ground->time_s, lifetime_s)) {
                nearest_m = away_m;
                *gap = at;
            }
        }
    }
    return isinf(nearest_m) && !isnan(centre.x);
}

double search_range_m(const ground_frame *ground, const sightings *seen)
{
    const double least_px = closest_pass(seen)->least_person_px;
    return isinf(least_px) ? NAN : deepest_m(ground, least_px);
}
