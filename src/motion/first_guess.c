#include "motion/first_guess.h"

/* Weighted sums for regressing one axis of telemetry on the chain's positions. */
typedef struct {
    double weight, told_m;
    vec3 seen, product, squares;
} regression;

static regression regress_axis(const track_log *log, const rigid *level_from_keys, int axis,
                               double doubt)
{
    regression r = {0};
    for (int i = 0; i < log->count * KEY_STRETCHES; i++) {
        const axis_readings *readings =
            &log->keys[i / KEY_STRETCHES].positions[i % KEY_STRETCHES][axis];
        if (readings->count == 0)
            continue;
        const double share = 1.0 / readings->count, told_m = readings->position_m * share;
        const double weight = 1.0 / square(doubt * readings->sigma_m * share);
        const vec3 p = rigid_apply(level_from_keys[i / KEY_STRETCHES],
                                   vec3_scale(readings->offset_key, share));
        r.weight += weight;
        r.told_m += weight * told_m;
        r.seen = vec3_step(r.seen, p, weight);
        r.product = vec3_step(r.product, p, weight * told_m);
        r.squares = vec3_step(r.squares, (vec3){p.x * p.x, p.y * p.y, p.z * p.z}, weight);
    }
    if (r.weight > 0.0) { /* to means, and to sums about them */
        r.told_m /= r.weight;
        r.seen = vec3_scale(r.seen, 1.0 / r.weight);
        r.product = vec3_step(r.product, r.seen, -r.weight * r.told_m);
        r.squares = vec3_step(
            r.squares, (vec3){square(r.seen.x), square(r.seen.y), square(r.seen.z)}, -r.weight);
    }
    return r;
}

static void turn_all(rigid *poses, int count, mat3 rotation)
{
    for (int i = 0; i < count; i++)
        poses[i] = rigid_mul((rigid){rotation, {0, 0, 0}}, poses[i]);
}

/* Chains the links, and turns the chain so that z is down and x is north by the tags. */
static void level_chain(const track_log *log, first_guess *out)
{
    rigid *poses = out->ned_from_keys;
    vec3 down = {0, 0, 0}, north = {0, 0, 0};
    for (int i = 0; i < log->count; i++)
        out->has_tilt = out->has_tilt || log->keys[i].down.count > 0;
    for (int i = 0; i < log->count; i++) {
        const key_record *key = &log->keys[i];
        poses[i] = i ? rigid_mul(poses[i - 1], key->link.old_from_new) : rigid_identity();
        down = vec3_add(down, mat3_apply(poses[i].rotation, out->has_tilt ? key->down.direction_key
                                                                          : key->mounted_down_key));
        north = vec3_add(north, mat3_apply(poses[i].rotation, key->north.direction_key));
    }
    down = vec3_norm(down) > 1e-6 ? vec3_unit(down) : (vec3){0, 0, 1};
    vec3 east = vec3_cross(down, north);
    east = vec3_norm(east) > 1e-6 ? vec3_unit(east) : vec3_perpendicular(down);
    turn_all(poses, log->count, mat3_from_rows(vec3_cross(east, down), east, down));
}

void first_guess_make(const track_log *log, telemetry_doubt doubt, first_guess *out)
{
    *out = (first_guess){.metres_per_unit = NAN};
    rigid *poses = out->ned_from_keys;
    level_chain(log, out);
    regression r[3];
    for (int axis = 0; axis < 3; axis++) {
        r[axis] = regress_axis(log, poses, axis, axis_doubt(&doubt, axis));
        out->has_axis[axis] = r[axis].weight > 0.0;
    }
    /* Procrustes in the plane. Once the track is long against the noise, it overrules the yaw tags.
     */
    const double along = r[0].product.x + r[1].product.y, across = r[1].product.x - r[0].product.y;
    const double spread = r[0].squares.x + r[0].squares.y;
    const bool track_tells_yaw = hypot(along, across) > 3.0 * sqrt(fmax(spread, 1e-12));
    const double yaw_rad = track_tells_yaw ? atan2(across, along) : 0.0;
    const mat3 turn = rotation_from_vector((vec3){0, 0, yaw_rad});
    turn_all(poses, log->count, turn);

    double agreement = (track_tells_yaw ? hypot(along, across) : 0.0) + r[2].product.z;
    double information = (track_tells_yaw ? spread : 0.0) + r[2].squares.z;
    const double old_sigma = track_log_old_scale_sigma(log), old = log->keys[0].metres_per_unit;
    if (isfinite(old_sigma)) {
        agreement += old / square(old * old_sigma);
        information += 1.0 / square(old * old_sigma);
    }
    if (!(agreement > 3.0 * sqrt(fmax(information, 1e-12))))
        return;
    const double scale = agreement / information;
    const vec3 origin_m = {r[0].told_m - scale * mat3_apply(turn, r[0].seen).x,
                           r[1].told_m - scale * mat3_apply(turn, r[1].seen).y,
                           r[2].told_m - scale * r[2].seen.z};
    for (int i = 0; i < log->count; i++)
        poses[i].translation = vec3_step(origin_m, poses[i].translation, scale);
    out->metres_per_unit = scale;
}
