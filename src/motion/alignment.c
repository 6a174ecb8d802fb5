/* A smoother over the log. Each key has a position, an attitude and a scale, which the links hold
 * together and telemetry pulls on; two tilt biases, one in the camera and one in the world, keep
 * many readings of one wrong attitude from passing for certainty. It is solved afresh each time
 * from a closed-form guess, so nothing depends on when scale or gravity first became observable.
 *
 * An unheeded lens distortion bends the chain into an arc, which telemetry shows far better than
 * any one pair of pictures can. So the bend is solved here too.
 *
 * A key's position is in telemetry's own frame, which drifts: that drift is noise on the links. */
#include "motion/alignment.h"

#include "base/cholesky.h"
#include "base/statistics.h"
#include "motion/first_guess.h"

#include <string.h>

/* Per key: position (3), turn in NED (3), log of the scale. Then the biases, the lag and the lens's
 * bend, in deviations. */
enum { PER_KEY = 7, BIASES = 6, LAG = 4, BEND = 5, LOCAL = 2 * PER_KEY + BIASES, MAX_STEPS = 8 };

/* One key's residuals. */
enum { LINK = 0, TILT = 8, YAW = 10, FIXES = 11, RESIDUALS = FIXES + 3 * KEY_STRETCHES };

static const double lag_sigma_s = 0.5;
static const double reading_interval_s = 0.1; /* readings closer than this share their noise */

typedef struct {
    const track_log *log;
    first_guess guess;
    telemetry_doubt doubt;
    double unknowns[ALIGNMENT_UNKNOWNS];
    int size;
    bool scaled;
} smoother;

static mat3 key_rotation(const smoother *s, int key, const double *unknowns)
{
    return mat3_mul(rotation_from_vector((vec3){unknowns[3], unknowns[4], unknowns[5]}),
                    s->guess.ned_from_keys[key].rotation);
}

static void link_residuals(const smoother *s, int index, const double *old, const double *new,
                           mat3 ned_from_new, double *out)
{
    const key_record *key = &s->log->keys[index];
    const mat3 ned_from_old = key_rotation(s, index - 1, old);
    const key_link *link = &key->link;
    const double bend_change = NOMINAL_BEND_SIGMA * new[PER_KEY + BEND] - link->bend;
    const vec3 travel =
        vec3_step(link->old_from_new.translation, link->travel_per_bend, bend_change);
    const vec3 travel_m = vec3_scale(mat3_apply(ned_from_old, travel), exp(new[6]));
    const mat3 expected = mat3_mul(ned_from_old, link->old_from_new.rotation);
    const vec3 turn =
        vec3_step(rotation_to_vector(mat3_mul(expected, mat3_transpose(ned_from_new))),
                  mat3_apply(ned_from_old, link->turn_per_bend_rad), bend_change);
    const double travels_m[3] = {travel_m.x, travel_m.y, travel_m.z};
    const double turns_rad[3] = {turn.x, turn.y, turn.z};
    const double elapsed_s = key->time_s - s->log->keys[index - 1].time_s;
    const vec3 heading = vec3_unit(vec3_add(link->old_from_new.translation, (vec3){0, 0, 1e-12}));
    const double unit_m = s->scaled ? s->guess.metres_per_unit : 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const axis_readings *first = &key->positions[0][axis];
        const double sigma_m = s->scaled && first->count ? first->sigma_m / first->count : 0.0;
        const double drift_m2 = square(sigma_m) * fmin(elapsed_s / DRIFT_TIME_S, 2.0);
        const double along =
            square(vec3_dot(mat3_row(s->guess.ned_from_keys[index - 1].rotation, axis), heading));
        const double travel_m2 = square(unit_m) * (along * square(link->along_sigma) +
                                                   (1.0 - along) * square(link->across_sigma));
        out[axis] = (new[axis] - old[axis] - travels_m[axis]) / sqrt(travel_m2 + drift_m2);
        out[3 + axis] = turns_rad[axis] / key->link.turn_sigma_rad;
    }
    out[6] = (new[6] - old[6]) / link->unit_sigma;
    if (link->bend_sigma > 0.0) /* every pair errs alike on the lens */
        out[7] = bend_change / (link->bend_sigma * sqrt(s->log->count - 1.0));
}

static void attitude_residuals(const smoother *s, const key_record *key, mat3 ned_from_key,
                               const double *biases, double *out)
{
    const vec3 down_key = s->guess.has_tilt ? key->down.direction_key : key->mounted_down_key;
    if (vec3_norm(down_key) > 1e-6) {
        const double sigma_rad = s->guess.has_tilt
                                     ? s->doubt.tilt * key->down.sigma_rad / key->down.count
                                     : s->doubt.untold_tilt_rad;
        const vec3 told = vec3_unit(down_key), u = vec3_unit(vec3_cross((vec3){1, 0, 1e-3}, told));
        const vec3 bias = vec3_step(vec3_scale(u, biases[0]), vec3_cross(told, u), biases[1]);
        const double bias_rad =
            s->guess.has_tilt ? hypot(sigma_rad, s->doubt.tilt_bias_rad) : sigma_rad;
        const vec3 down = mat3_apply(ned_from_key, vec3_step(told, bias, 0.7 * bias_rad));
        out[TILT] = (down.x + 0.5 * bias_rad * biases[2]) / (0.6 * sigma_rad);
        out[TILT + 1] = (down.y + 0.5 * bias_rad * biases[3]) / (0.6 * sigma_rad);
    }
    if (key->north.count > 0) { /* a compass errs alike at every key */
        const vec3 north = mat3_apply(ned_from_key, key->north.direction_key);
        out[YAW] = atan2(north.y, north.x) /
                   (key->north.sigma_rad / key->north.count * sqrt(s->log->count));
    }
}

static void position_residuals(const smoother *s, const key_record *key, mat3 ned_from_key,
                               const double *unknowns, double *out)
{
    const double scale = exp(unknowns[6]);
    for (int i = 0; i < 3 * KEY_STRETCHES; i++) {
        const int axis = i % 3;
        const axis_readings *readings = &key->positions[i / 3][axis];
        if (readings->count == 0)
            continue;
        const double share = 1.0 / readings->count;
        const double samples = fmin(readings->count, 1.0 + (readings->last_s - readings->first_s) /
                                                               reading_interval_s);
        const double drift = 0.5 * (readings->last_s - key->time_s) / DRIFT_TIME_S;
        const vec3 offset_key = vec3_step(readings->offset_key, readings->velocity_key,
                                          -lag_sigma_s * unknowns[PER_KEY + LAG]);
        const double offset_m = scale * share * vec3_dot(mat3_row(ned_from_key, axis), offset_key);
        out[FIXES + i] = (unknowns[axis] + offset_m - share * readings->position_m) /
                         (share * readings->sigma_m * axis_doubt(&s->doubt, axis) *
                          sqrt(1.0 / samples + fmin(drift, 1.0)));
    }
}

/* local holds the key before, this key and the biases. */
static void key_residuals(const smoother *s, int index, const double *local, double *out)
{
    const double *own = local + PER_KEY;
    const mat3 ned_from_key = key_rotation(s, index, own);
    memset(out, 0, RESIDUALS * sizeof *out);
    if (index > 0)
        link_residuals(s, index, local, own, ned_from_key, out);
    attitude_residuals(s, &s->log->keys[index], ned_from_key, own + PER_KEY, out);
    if (s->scaled)
        position_residuals(s, &s->log->keys[index], ned_from_key, own, out);
}

typedef struct {
    double squares[3], counts[3]; /* horizontal, vertical, tilt */
} scatter;

static void add_scatter(scatter *sums, const double *residuals)
{
    for (int r = TILT; r < RESIDUALS; r++) {
        const int kind = r < YAW ? 2 : (r - FIXES) % 3 == 2;
        if (r != YAW && residuals[r] != 0.0) {
            sums->squares[kind] += fmin(square(residuals[r]), 25.0);
            sums->counts[kind] += 1.0;
        }
    }
}

static void add_key(const smoother *s, int index, double *information, double *gradient,
                    scatter *sums)
{
    const int first = index ? 0 : PER_KEY;
    const double step = 1e-6;
    int places[LOCAL] = {0};
    double local[LOCAL] = {0}, residuals[RESIDUALS], weights[RESIDUALS], jacobian[LOCAL][RESIDUALS];
    for (int p = first; p < LOCAL; p++) {
        places[p] = p < 2 * PER_KEY ? (index - 1) * PER_KEY + p : s->size - LOCAL + p;
        local[p] = s->unknowns[places[p]];
    }
    key_residuals(s, index, local, residuals);
    add_scatter(sums, residuals);
    for (int r = 0; r < RESIDUALS; r++) /* Cauchy's weights on telemetry */
        weights[r] = r < TILT ? 1.0 : 1.0 / (1.0 + square(residuals[r] / (r == YAW ? 1.0 : 4.0)));
    for (int p = first; p < LOCAL; p++) {
        local[p] += step;
        key_residuals(s, index, local, jacobian[p]);
        local[p] = s->unknowns[places[p]];
        for (int r = 0; r < RESIDUALS; r++) {
            const double slope = (jacobian[p][r] - residuals[r]) / step;
            jacobian[p][r] = slope;
            gradient[places[p]] += weights[r] * slope * residuals[r];
            for (int q = first; q <= p && slope != 0.0; q++)
                information[places[p] * s->size + places[q]] += weights[r] * slope * jacobian[q][r];
        }
    }
}

/* A few residuals say little, so the expected doubt counts as much as four of them. */
static double updated_doubt(double doubt, double expected, double squares, double freedom)
{
    return sqrt(
        fmax((4.0 * square(expected) + squares * square(doubt)) / (4.0 + fmax(freedom, 0.0)), 1.0));
}

/* One Gauss-Newton step. Returns how far the newest key's scale and attitude moved, or NAN. */
static double improve(smoother *s, telemetry_doubt expected, bool judge_telemetry,
                      double *information)
{
    /* What nothing else fixes is held loosely where it is. The biases are held at zero. */
    static const double loose_sigmas[PER_KEY + BIASES] = {1e3, 1e3, 1e3, 3, 3, 3, 3,
                                                          1,   1,   1,   1, 1, 1};
    const int size = s->size, newest = size - BIASES - PER_KEY;
    double gradient[ALIGNMENT_UNKNOWNS] = {0};
    scatter sums = {0};
    memset(information, 0, sizeof *information * size * size);
    for (int i = 0; i < s->log->count; i++)
        add_key(s, i, information, gradient, &sums);
    for (int p = newest; p < size; p++) {
        information[p * size + p] += 1.0 / square(loose_sigmas[p - newest]);
        gradient[p] += p >= size - BIASES ? s->unknowns[p] : 0.0;
    }
    if (!cholesky_factor(information, size))
        return NAN;
    cholesky_solve(information, size, gradient);
    double moved = 0.0;
    for (int p = newest + 3; p < newest + PER_KEY; p++)
        moved = fmax(moved, fabs(gradient[p]));
    for (int p = 0; p < size; p++)
        s->unknowns[p] -= gradient[p] / fmax(moved / 0.3, 1.0);
    if (!judge_telemetry)
        return 1.0;
    const telemetry_doubt was = s->doubt;
    s->doubt = (telemetry_doubt){
        updated_doubt(was.horizontal, expected.horizontal, sums.squares[0],
                      0.8 * sums.counts[0] - 3),
        updated_doubt(was.vertical, expected.vertical, sums.squares[1], 0.8 * sums.counts[1] - 1),
        updated_doubt(was.tilt, expected.tilt, sums.squares[2], sums.counts[2] - 2),
        was.untold_tilt_rad, was.tilt_bias_rad};
    const double doubt_change = fabs(s->doubt.horizontal / was.horizontal - 1.0) +
                                fabs(s->doubt.vertical / was.vertical - 1.0) +
                                fabs(s->doubt.tilt / was.tilt - 1.0);
    return fmax(moved, 0.01 * doubt_change);
}

static alignment read_newest(const smoother *s, const double *factor)
{
    const int first = s->size - BIASES - PER_KEY;
    ASSUME(first >= 0 && first <= ALIGNMENT_UNKNOWNS - BIASES - PER_KEY);
    const double *newest = s->unknowns + first;
    double covariance[PER_KEY + BIASES][PER_KEY + BIASES];
    for (int p = 3; p < PER_KEY + BIASES; p++) {
        if (p >= PER_KEY && p != PER_KEY + LAG)
            continue;
        double column[ALIGNMENT_UNKNOWNS] = {0};
        column[first + p] = 1.0;
        cholesky_solve(factor, s->size, column);
        memcpy(covariance[p], column + first, sizeof covariance[p]);
    }
    alignment world = {.ned_from_key = key_rotation(s, s->log->count - 1, newest),
                       .has_tilt = s->guess.has_tilt,
                       .metres_per_unit = s->scaled ? exp(newest[6]) : NAN,
                       .scale_sigma = s->scaled ? sqrt(covariance[6][6]) : NAN,
                       .tilt_sigma_rad =
                           worst_sigma(covariance[3][3], covariance[3][4], covariance[4][4]),
                       .yaw_sigma_rad = sqrt(covariance[5][5]),
                       .tilt_covariance = {covariance[3][3], covariance[3][4], covariance[4][4]},
                       .lag_s = lag_sigma_s * newest[PER_KEY + LAG],
                       .lag_sigma_s = lag_sigma_s * sqrt(covariance[PER_KEY + LAG][PER_KEY + LAG]),
                       .bend = NOMINAL_BEND_SIGMA * s->unknowns[s->size - 1],
                       .bend_sigma = NOMINAL_BEND_SIGMA / factor[s->size * s->size - 1]};
    for (int axis = 0; axis < 3; axis++)
        world.position_m[axis] = s->scaled && s->guess.has_axis[axis] ? newest[axis] : NAN;
    return world;
}

alignment alignment_solve(const track_log *keys, telemetry_doubt expected, alignment_memory *memory,
                          telemetry_doubt *found)
{
    smoother s = {.log = keys, .doubt = expected, .size = keys->count * PER_KEY + BIASES};
    first_guess_make(keys, expected, &s.guess);
    s.scaled = isfinite(s.guess.metres_per_unit);
    for (ptrdiff_t i = 0; i < keys->count; i++) {
        double *unknowns = s.unknowns + i * PER_KEY;
        const vec3 position = s.guess.ned_from_keys[i].translation;
        unknowns[0] = position.x;
        unknowns[1] = position.y;
        unknowns[2] = position.z;
        unknowns[6] = s.scaled ? log(s.guess.metres_per_unit) : 0.0;
    }
    double moved = 1.0;
    for (int step = 0; step < MAX_STEPS && moved > 5e-4; step++)
        moved = improve(&s, expected, step > 0, memory->information);
    *found = s.doubt;
    if (isnan(moved))
        return (alignment){.ned_from_key = mat3_identity(),
                           .position_m = {NAN, NAN, NAN},
                           .metres_per_unit = NAN,
                           .scale_sigma = NAN,
                           .tilt_sigma_rad = M_PI,
                           .yaw_sigma_rad = M_PI,
                           .bend = NAN};
    return read_newest(&s, memory->information);
}
