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
#include "base/simd.h"
#include "base/statistics.h"
#include "motion/first_guess.h"

#include <string.h>

/* Per key: position (3), turn in NED (3), log of the scale. Then the biases, the lag and the lens's
 * bend, in deviations. A turn is taken into the key's rotation after every step. */
enum { PER_KEY = 7, TURN = 3, SCALE = 6, BIASES = 6, LAG = 4, BEND = 5, MAX_STEPS = 8 };

/* One key's residuals depend on the key before, the key itself and the biases. */
enum { OLD = 0, OWN = PER_KEY, SHARED = 2 * PER_KEY, LOCAL = SHARED + BIASES };

static const double lag_sigma_s = 0.5;

typedef struct {
    const track_log *log;
    first_guess guess;
    telemetry_doubt doubt;
    double unknowns[ALIGNMENT_UNKNOWNS];
    mat3 ned_from_keys[LOG_KEYS];
    int size;
    bool scaled;
} smoother;

typedef enum { OF_HORIZONTAL, OF_VERTICAL, OF_TILT, OF_YAW, OF_LINK } miss_kind;

typedef struct {
    double squares[OF_YAW], counts[OF_YAW];
} scatter;

/* One key's part of the normal equations. */
typedef struct {
    const smoother *s;
    int index;
    double at[LOCAL], gradient[LOCAL], information[LOCAL][LOCAL];
    scatter *sums;
} key_terms;

typedef struct {
    double miss, by[LOCAL]; /* and its derivatives */
} residual;

static vec3 axis_vector(int axis)
{
    return mat3_row(mat3_identity(), axis);
}

/* For a miss of dot(along, vector), where the vector turns with a key. */
static void set_by_turn(residual *r, int key, vec3 vector, vec3 along)
{
    const vec3 by = vec3_cross(vector, along);
    r->by[key + TURN] = by.x;
    r->by[key + TURN + 1] = by.y;
    r->by[key + TURN + 2] = by.z;
}

ALIGHT_VECTORISED static void add_residual(key_terms *restrict terms, const residual *restrict r,
                                           double sigma, miss_kind kind)
{
    const double deviations = r->miss / sigma;
    if (kind < OF_YAW && deviations != 0.0) {
        terms->sums->squares[kind] += square(deviations) < 25.0 ? square(deviations) : 25.0;
        terms->sums->counts[kind] += 1.0;
    }
    /* Cauchy's weights on telemetry. */
    const double excess = kind == OF_LINK ? 0.0 : deviations / (kind == OF_YAW ? 1.0 : 4.0);
    const double weight = 1.0 / (square(sigma) * (1.0 + square(excess)));
    for (int p = 0; p < LOCAL; p++) {
        if (r->by[p] == 0.0)
            continue;
        terms->gradient[p] += weight * r->by[p] * r->miss;
        for (int q = 0; q < LOCAL; q++)
            terms->information[p][q] += weight * r->by[p] * r->by[q];
    }
}

static double travel_sigma_m(const smoother *s, int index, int axis)
{
    const key_record *key = &s->log->keys[index];
    const key_link *link = &key->link;
    const axis_readings *first = &key->positions[0][axis];
    const double elapsed_s = key->time_s - s->log->keys[index - 1].time_s;
    const double sigma_m = s->scaled && first->count ? first->sigma_m / first->count : 0.0;
    const double drift_m2 = square(sigma_m) * fmin(elapsed_s / DRIFT_TIME_S, 2.0);
    const vec3 heading = vec3_unit(vec3_add(link->old_from_new.translation, (vec3){0, 0, 1e-12}));
    const double along =
        square(vec3_dot(mat3_row(s->guess.ned_from_keys[index - 1].rotation, axis), heading));
    const double unit_m = s->scaled ? s->guess.metres_per_unit : 1.0;
    return sqrt(drift_m2 + square(unit_m) * (along * square(link->along_sigma) +
                                             (1.0 - along) * square(link->across_sigma)));
}

static void add_link(key_terms *terms)
{
    const smoother *s = terms->s;
    const double *at = terms->at;
    const key_link *link = &s->log->keys[terms->index].link;
    const mat3 ned_from_old = s->ned_from_keys[terms->index - 1];
    const double scale = exp(at[OWN + SCALE]);
    const double bend_change = NOMINAL_BEND_SIGMA * at[SHARED + BEND] - link->bend;
    const vec3 travel_per_bend_m =
        vec3_scale(mat3_apply(ned_from_old, link->travel_per_bend), scale);
    const vec3 travel_m =
        vec3_step(vec3_scale(mat3_apply(ned_from_old, link->old_from_new.translation), scale),
                  travel_per_bend_m, bend_change);
    const mat3 expected = mat3_mul(ned_from_old, link->old_from_new.rotation);
    const vec3 turn_per_bend_rad = mat3_apply(ned_from_old, link->turn_per_bend_rad);
    const vec3 turn_rad = vec3_step(
        rotation_to_vector(mat3_mul(expected, mat3_transpose(s->ned_from_keys[terms->index]))),
        turn_per_bend_rad, bend_change);
    for (int axis = 0; axis < 3; axis++) {
        const vec3 along = axis_vector(axis);
        residual r = {.miss = vec3_dot(along, travel_m) - (at[OWN + axis] - at[OLD + axis])};
        r.by[OLD + axis] = 1.0;
        r.by[OWN + axis] = -1.0;
        r.by[OWN + SCALE] = vec3_dot(along, travel_m);
        r.by[SHARED + BEND] = NOMINAL_BEND_SIGMA * vec3_dot(along, travel_per_bend_m);
        set_by_turn(&r, OLD, travel_m, along);
        add_residual(terms, &r, travel_sigma_m(s, terms->index, axis), OF_LINK);

        r = (residual){.miss = vec3_dot(along, turn_rad)};
        r.by[OLD + TURN + axis] = 1.0;
        r.by[OWN + TURN + axis] = -1.0;
        r.by[SHARED + BEND] = NOMINAL_BEND_SIGMA * vec3_dot(along, turn_per_bend_rad);
        add_residual(terms, &r, link->turn_sigma_rad, OF_LINK);
    }
    const residual unit = {at[OWN + SCALE] - at[OLD + SCALE],
                           {[OLD + SCALE] = -1.0, [OWN + SCALE] = 1.0}};
    add_residual(terms, &unit, link->unit_sigma, OF_LINK);
    if (link->bend_sigma > 0.0) /* every pair errs alike on the lens */
        add_residual(terms, &(residual){bend_change, {[SHARED + BEND] = NOMINAL_BEND_SIGMA}},
                     link->bend_sigma * sqrt(s->log->count - 1.0), OF_LINK);
}

static void add_tilt(key_terms *terms)
{
    const smoother *s = terms->s;
    const key_record *key = &s->log->keys[terms->index];
    const vec3 down_key = s->guess.has_tilt ? key->down.direction_key : key->mounted_down_key;
    if (!(vec3_norm(down_key) > 1e-6))
        return;
    const double sigma_rad = s->guess.has_tilt
                                 ? s->doubt.tilt * key->down.sigma_rad / key->down.count
                                 : s->doubt.untold_tilt_rad;
    const double bias_rad =
        s->guess.has_tilt ? hypot(sigma_rad, s->doubt.tilt_bias_rad) : sigma_rad;
    const double *biases = terms->at + SHARED;
    const mat3 ned_from_key = s->ned_from_keys[terms->index];
    const vec3 told_key = vec3_unit(down_key), told = mat3_apply(ned_from_key, told_key);
    const vec3 u_key = vec3_unit(vec3_cross((vec3){1, 0, 1e-3}, told_key));
    const vec3 u = vec3_scale(mat3_apply(ned_from_key, u_key), 0.7 * bias_rad);
    const vec3 v = vec3_cross(told, u);
    const vec3 down = vec3_step(vec3_step(told, u, biases[0]), v, biases[1]);
    for (int axis = 0; axis < 2; axis++) {
        const vec3 along = axis_vector(axis);
        residual r = {.miss = vec3_dot(along, down) + 0.5 * bias_rad * biases[2 + axis]};
        r.by[SHARED] = vec3_dot(along, u);
        r.by[SHARED + 1] = vec3_dot(along, v);
        r.by[SHARED + 2 + axis] = 0.5 * bias_rad;
        set_by_turn(&r, OWN, down, along);
        add_residual(terms, &r, 0.6 * sigma_rad, OF_TILT);
    }
}

static void add_yaw(key_terms *terms)
{
    const smoother *s = terms->s;
    const direction_readings *told = &s->log->keys[terms->index].north;
    if (told->count == 0)
        return;
    const vec3 north = mat3_apply(s->ned_from_keys[terms->index], told->direction_key);
    const double level2 = square(north.x) + square(north.y) + 1e-12;
    residual r = {.miss = atan2(north.y, north.x)};
    set_by_turn(&r, OWN, north, (vec3){-north.y / level2, north.x / level2, 0});
    /* A compass errs alike at every key. */
    add_residual(terms, &r, told->sigma_rad / told->count * sqrt(s->log->count), OF_YAW);
}

static void add_positions(key_terms *terms)
{
    const smoother *s = terms->s;
    const key_record *key = &s->log->keys[terms->index];
    const mat3 ned_from_key = s->ned_from_keys[terms->index];
    const double scale = exp(terms->at[OWN + SCALE]);
    for (int i = 0; i < 3 * KEY_STRETCHES; i++) {
        const int axis = i % 3;
        const axis_readings *readings = &key->positions[i / 3][axis];
        if (readings->count == 0)
            continue;
        const double share = 1.0 / readings->count;
        const double samples = fmin(readings->count, 1.0 + (readings->last_s - readings->first_s) /
                                                               READING_INTERVAL_S);
        const double drift = 0.5 * (readings->last_s - key->time_s) / DRIFT_TIME_S;
        const vec3 along = axis_vector(axis);
        const vec3 per_lag_m = vec3_scale(mat3_apply(ned_from_key, readings->velocity_key),
                                          -lag_sigma_s * scale * share);
        const vec3 offset_m =
            vec3_step(vec3_scale(mat3_apply(ned_from_key, readings->offset_key), scale * share),
                      per_lag_m, terms->at[SHARED + LAG]);
        residual r = {.miss = terms->at[OWN + axis] + vec3_dot(along, offset_m) -
                              share * readings->position_m};
        r.by[OWN + axis] = 1.0;
        r.by[OWN + SCALE] = vec3_dot(along, offset_m);
        r.by[SHARED + LAG] = vec3_dot(along, per_lag_m);
        set_by_turn(&r, OWN, offset_m, along);
        add_residual(terms, &r,
                     share * readings->sigma_m * axis_doubt(&s->doubt, axis) *
                         sqrt(1.0 / samples + fmin(drift, 1.0)),
                     axis < 2 ? OF_HORIZONTAL : OF_VERTICAL);
    }
}

static void add_key(const smoother *s, int index, double *information, double *gradient,
                    scatter *sums)
{
    const int first = index ? OLD : OWN;
    int places[LOCAL] = {0};
    key_terms terms = {.s = s, .index = index, .sums = sums};
    for (int p = first; p < LOCAL; p++) {
        places[p] = p < SHARED ? (index - 1) * PER_KEY + p : s->size - LOCAL + p;
        terms.at[p] = s->unknowns[places[p]];
    }
    if (index > 0)
        add_link(&terms);
    add_tilt(&terms);
    add_yaw(&terms);
    if (s->scaled)
        add_positions(&terms);
    const double old_sigma = track_log_old_scale_sigma(s->log);
    if (index == 0 && s->scaled && isfinite(old_sigma))
        add_residual(&terms,
                     &(residual){terms.at[OWN + SCALE] - log(s->log->keys[0].metres_per_unit),
                                 {[OWN + SCALE] = 1.0}},
                     old_sigma, OF_LINK);
    for (int p = first; p < LOCAL; p++) {
        gradient[places[p]] += terms.gradient[p];
        for (int q = first; q <= p; q++)
            information[places[p] * s->size + places[q]] += terms.information[p][q];
    }
}

static void take_turns(smoother *s)
{
    for (ptrdiff_t i = 0; i < s->log->count; i++) {
        double *turn = s->unknowns + i * PER_KEY + TURN;
        s->ned_from_keys[i] =
            mat3_mul(rotation_from_vector((vec3){turn[0], turn[1], turn[2]}), s->ned_from_keys[i]);
        turn[0] = turn[1] = turn[2] = 0.0;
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
    take_turns(s);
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
    alignment world = {.ned_from_key = s->ned_from_keys[s->log->count - 1],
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
        s.ned_from_keys[i] = s.guess.ned_from_keys[i].rotation;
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
