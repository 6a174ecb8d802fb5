#include "perceive/pad_lock.h"

static const double least_span_px = 24.0;
static const double least_likeness = 0.55, worn_likeness = 0.8;
static const double longest_loss_s = 2.0, retaking_s = 0.5;
static const double most_zoom = 1.2, most_travel = 0.15; /* before the pattern is taken again */
static const double pattern_radii = 1.15, inner_radii = 0.75;
static const double plain_share = 0.2;
static const double raised_sigma_m = 0.08; /* a pad's top, over the ground that was measured */

enum { MOST_VAIN_LOOKS = 7 };

static double spread_of(const pad_lock *lock)
{
    return lock->radius * lock->frame.half_side;
}

static bool is_whole(const pad_look *look, const sighting *found)
{
    return !sighting_is_cut(found, &look->view.optics->camera);
}

/* The model's sighting of what is at about this frame, or NULL. */
static const sighting *sighting_near(const pad_look *look, vec2 centre, double spread)
{
    const sighting *nearest = NULL;
    double least = 1.5 * spread + 0.05;
    for (const sighting *s = look->seen->things; s < look->seen->things + look->seen->thing_count;
         s++) {
        const double apart = s->kind == THING_PAD
                                 ? vec2_distance(patch_of_sighting(&look->view, s).centre, centre)
                                 : NAN;
        nearest = apart < least ? s : nearest;
        least = fmin(least, apart);
    }
    return nearest;
}

/* The same frame if telemetry or the range cannot tell. */
static patch_frame moved_by_telemetry(const pad_lock *lock, const alight_pose *pose)
{
    const alight_pose *from = &lock->found_pose;
    const double height_m = gauge_radius_m(&lock->gauge).value / spread_of(lock);
    const vec3 offset_m =
        vec3_step((vec3){from->north_m - pose->north_m, from->east_m - pose->east_m,
                         from->down_m - pose->down_m},
                  vec2_ray(lock->frame.centre), height_m);
    if (isnan(offset_m.x + pose->yaw_deg) || !(offset_m.z > 0.0))
        return lock->frame;
    return (patch_frame){vec3_project(offset_m), lock->frame.half_side * height_m / offset_m.z,
                         lock->frame.turn_rad};
}

/* found, which may be NULL, mends the centre of a pad that has no symmetry. */
static void take_pattern(pad_lock *lock, const pad_look *look, const sighting *found)
{
    const double spread = spread_of(lock), room = patch_room(&look->view, lock->frame.centre);
    patch_frame inner = {lock->frame.centre, fmin(inner_radii * spread, room), 0.0};
    const bool was_centred = lock->centred;
    const bool centred = patch_centre(&look->view, &inner);
    if (!centred && !was_centred && found && is_whole(look, found))
        inner.centre =
            vec2_scale(vec2_add(inner.centre, patch_of_sighting(&look->view, found).centre), 0.5);
    lock->centred = was_centred || centred;
    lock->frame = lock->taken =
        (patch_frame){inner.centre, fmin(pattern_radii * spread, room), 0.0};
    lock->radius = spread / lock->frame.half_side;
    lock->taken_s = look->time_s;
    lock->takes++;
    patch_take(&look->view, lock->frame, &lock->pattern);
}

static bool is_worn(const pad_lock *lock, double time_s)
{
    return fabs(log(lock->frame.half_side / lock->taken.half_side)) > log(most_zoom) ||
           (time_s - lock->taken_s >= retaking_s && !(lock->fills && lock->match.marred) &&
            (lock->match.likeness < worn_likeness || !lock->centred ||
             vec2_distance(lock->frame.centre, lock->taken.centre) > most_travel));
}

void pad_lock_follow(pad_lock *lock, const pad_look *look, int id)
{
    const double step_s = look->time_s - lock->found_s;
    lock->locked = false;
    const bool strayed = step_s > longest_loss_s;
    lock->fills = lock->fills && !strayed;
    if (lock->vain_looks >= MOST_VAIN_LOOKS || (id != 0 && id != lock->id))
        lock->id = 0;
    if (id == 0 || lock->id == 0)
        return;
    patch_frame guesses[3] = {lock->frame, moved_by_telemetry(lock, look->pose)};
    guesses[0].centre =
        vec2_add(lock->frame.centre, vec2_scale(lock->drift_per_s, fmin(step_s, VIDEO_STEP_S)));
    const sighting *found = sighting_near(look, guesses[1].centre, spread_of(lock));
    const patch_frame seen = found ? patch_of_sighting(&look->view, found) : guesses[1];
    guesses[2] = (patch_frame){seen.centre, guesses[strayed].half_side, lock->frame.turn_rad};
    lock->vain_looks += strayed && found;
    /* After a long loss only the model can tell where to look. What is known of its size is kept.
     */
    for (patch_frame *guess = strayed ? guesses + 2 : guesses;
         guess < guesses + 2 + (found != NULL); guess++) {
        lock->match = patch_find(&look->view, &lock->pattern, guess);
        /* Where the model sees all of the pad, it is not wrong by half of it. */
        if (lock->match.likeness < least_likeness ||
            (found && is_whole(look, found) &&
             vec2_distance(guess->centre, seen.centre) > 0.7 * lock->radius * guess->half_side))
            continue;
        if (step_s > 0.0)
            lock->drift_per_s =
                vec2_scale(vec2_sub(guess->centre, lock->frame.centre), 1.0 / step_s);
        lock->frame = *guess;
        lock->locked = true;
        lock->vain_looks = 0;
        lock->fills = spread_of(lock) > 1.1 * patch_room(&look->view, guess->centre);
        lock->found_s = look->time_s;
        lock->found_pose = *look->pose;
        if (hypot(guess->centre.x, guess->centre.y) < 1.2)
            gauge_descend(&lock->gauge, spread_of(lock), look->pose, step_s);
        if (is_worn(lock, look->time_s))
            take_pattern(lock, look, found);
        return;
    }
}

bool pad_lock_blinds(const pad_lock *lock, const relief_map *map)
{
    if (lock->id == 0 || !lock->fills || map->newest < 0)
        return false;
    const relief *ground = &map->sheets[map->newest].ground;
    const int count = ground->grid.columns * ground->grid.rows;
    int blank = 0;
    for (int i = 0; i < count; i++)
        blank += ground->states[i] == CELL_BLANK;
    return blank > plain_share * count;
}

/* Seen aslant, a tilt of the camera or of the pad changes its size. */
static double slant_share(const pad_lock *lock, const pad_look *look)
{
    const double tilt_rad = ground_gravity(NULL, look->pose).sigma_rad;
    return hypot(lock->frame.centre.x, lock->frame.centre.y) *
           hypot(1.5 * tilt_rad, 0.5 * UNSEEN_SLOPE_SIGMA);
}

estimate pad_lock_height_m(const pad_lock *lock, const pad_look *look, bool by_size)
{
    if (!lock->locked)
        return (estimate){NAN, NAN};
    const estimate radius_m =
        by_size ? gauge_radius_by_m(&lock->gauge.by_size) : gauge_radius_m(&lock->gauge);
    const double height_m = radius_m.value / spread_of(lock);
    return (estimate){height_m,
                      height_m * hypot(radius_m.sigma / radius_m.value, slant_share(lock, look))};
}

static void take_hold(pad_lock *lock, const pad_look *look, int id, const sighting *found)
{
    const patch_frame frame = patch_of_sighting(&look->view, found);
    const double span_px = fmin(found->object.box.width_px, found->object.box.height_px) *
                           look->view.picture->width_px / look->view.optics->camera.width_px;
    if (isnan(frame.half_side) || span_px < least_span_px)
        return;
    *lock = (pad_lock){.frame = frame,
                       .match = {1.0, true},
                       .radius = 1.0,
                       .found_s = look->time_s,
                       .found_pose = *look->pose};
    take_pattern(lock, look, found);
    patch_frame again = lock->frame; /* a blank pattern cannot be found even in its own picture */
    lock->locked = (lock->centred || is_whole(look, found)) &&
                   patch_find(&look->view, &lock->pattern, &again).likeness >= least_likeness;
    lock->id = lock->locked ? id : 0;
}

void pad_lock_place(pad_lock *lock, const pad_look *look, const ground_frame *ground, track *pad,
                    estimate by_size_m)
{
    const bool lost =
        lock->id != pad->id || (!lock->locked && look->time_s - lock->found_s > retaking_s &&
                                pad->shown && is_whole(look, pad->shown));
    if (lost && pad->shown && ground->video)
        take_hold(lock, look, pad->id, pad->shown);
    if (!lock->locked || lock->id != pad->id)
        return;
    const vec3 eye = ground_eye(ground);
    const vec3 sight = mat3_apply(ground->ground_from_now.rotation,
                                  patch_in_camera(&look->view, lock->frame.centre));
    vec3 point = ground_meet(ground, vec3_unit(sight));
    const double by_ground_m = vec3_norm(vec3_sub(point, eye)) / vec3_norm(sight);
    const double spread = spread_of(lock), slant = slant_share(lock, look);
    if (pad->shown && is_whole(look, pad->shown))
        gauge_read(&lock->gauge.by_size, spread, by_size_m);
    /* Ground that was carried here by this very pad teaches nothing new. */
    if (ground->measured && (!ground->carried || lock->gauge.by_ground.weight == 0.0))
        gauge_read(&lock->gauge.by_ground, spread,
                   (estimate){by_ground_m, hypot(hypot(raised_sigma_m, ground->floor_sigma_m),
                                                 by_ground_m * hypot(ground->scale_share, slant))});
    const estimate height_m = pad_lock_height_m(lock, look, false);
    if (ground->metric && height_m.sigma < WORST_RELATIVE_SIGMA * height_m.value)
        point = vec3_step(eye, sight, height_m.value);
    if (isnan(point.z))
        return;
    const double above_m = vec3_norm(vec3_sub(point, eye)) / vec3_norm(sight);
    track_pin(pad, ground, point, spread * above_m);
    pad->pattern = (pad_pattern){lock->match.marred ? 0.0 : lock->frame.half_side * above_m,
                                 lock->fills, lock->takes};
}
