#include "mission/mounting.h"

#include "base/statistics.h"
#include "geometry/rigid.h"

#include <glib.h>

static const double span_s = 0.2;            /* long against the jitter of stamps */
static const double longest_gap_s = 0.3;     /* between attitudes */
static const double least_turning_rad = 0.5; /* root of the spans' summed squares, on each axis */
static const double latency_step_s = 0.005;
enum { LEAST_LATENCY_STEPS = -20, MOST_LATENCY_STEPS = 160 };

typedef struct {
    double time_s;
    mat3 ned_from_body;
} body_sample;

typedef struct {
    double from_s, to_s;
    vec3 turn_rad;
} camera_span;

struct mounting {
    GArray *attitudes, *spans;
    double from_s; /* of the span in the making */
    mat3 from_from_now;
};

mounting *mounting_create(void)
{
    mounting *record = g_new(mounting, 1);
    *record = (mounting){.attitudes = g_array_new(FALSE, FALSE, sizeof(body_sample)),
                         .spans = g_array_new(FALSE, FALSE, sizeof(camera_span)),
                         .from_s = NAN};
    return record;
}

void mounting_destroy(mounting *record)
{
    g_array_unref(record->attitudes);
    g_array_unref(record->spans);
    g_free(record);
}

void mounting_add_attitude(mounting *record, double time_s, euler_angles attitude)
{
    const body_sample sample = {time_s, attitude_from_euler(attitude)};
    if (isfinite(time_s + attitude.roll_deg + attitude.pitch_deg + attitude.yaw_deg))
        g_array_append_val(record->attitudes, sample);
}

void mounting_add_frame(mounting *record, double time_s, vec3 turn_rad)
{
    if (isfinite(vec3_norm(turn_rad) + record->from_s)) {
        record->from_from_now = mat3_mul(record->from_from_now, rotation_from_vector(turn_rad));
        if (time_s - record->from_s < span_s)
            return;
        const camera_span span = {record->from_s, time_s,
                                  rotation_to_vector(record->from_from_now)};
        g_array_append_val(record->spans, span);
    }
    record->from_s = time_s;
    record->from_from_now = mat3_identity();
}

static vec3 turn_between(mat3 before, mat3 after)
{
    return rotation_to_vector(mat3_mul(mat3_transpose(before), after));
}

/* *next only moves forward, from 1. */
static bool attitude_at(const GArray *attitudes, double time_s, guint *next, mat3 *ned_from_body)
{
    while (*next < attitudes->len && g_array_index(attitudes, body_sample, *next).time_s < time_s)
        ++*next;
    if (*next >= attitudes->len)
        return false;
    const body_sample *after = &g_array_index(attitudes, body_sample, *next), *before = after - 1;
    const double gap_s = after->time_s - before->time_s;
    if (time_s < before->time_s || gap_s > longest_gap_s || !(gap_s > 0.0))
        return false;
    const vec3 turn_rad = vec3_scale(turn_between(before->ned_from_body, after->ned_from_body),
                                     (time_s - before->time_s) / gap_s);
    *ned_from_body = mat3_mul(before->ned_from_body, rotation_from_vector(turn_rad));
    return true;
}

typedef struct {
    vec3 body_rad, camera_rad;
} turn_pair;

static GArray *pair_turns(const mounting *record, double latency_s)
{
    GArray *pairs = g_array_sized_new(FALSE, FALSE, sizeof(turn_pair), record->spans->len);
    guint next = 1;
    for (guint i = 0; i < record->spans->len; i++) {
        const camera_span *span = &g_array_index(record->spans, camera_span, i);
        mat3 before, after;
        if (!attitude_at(record->attitudes, span->from_s - latency_s, &next, &before) ||
            !attitude_at(record->attitudes, span->to_s - latency_s, &next, &after))
            continue;
        const turn_pair pair = {turn_between(before, after), span->turn_rad};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

/* The inverse of the body turns' scatter; finite even if they lack an axis. */
static mat3 inverse_scatter(const GArray *pairs)
{
    mat3 scatter = mat3_scale(mat3_identity(), 1e-6);
    for (guint i = 0; i < pairs->len; i++) {
        const vec3 body_rad = g_array_index(pairs, turn_pair, i).body_rad;
        scatter = mat3_add_outer(scatter, body_rad, body_rad);
    }
    return mat3_inverse(scatter);
}

/* Turning about two axes in step tells no more than about one, and counts for no more. */
int mounting_lacking_axis(const mounting *record)
{
    g_autoptr(GArray) pairs = pair_turns(record, 0.0);
    const mat3 inverse = inverse_scatter(pairs);
    for (int axis = 0; axis < 3; axis++)
        if (!(inverse.m[axis][axis] * square(least_turning_rad) < 1.0))
            return axis;
    return -1;
}

static mat3 regress(const GArray *pairs)
{
    mat3 cross = {0};
    for (guint i = 0; i < pairs->len; i++) {
        const turn_pair *pair = &g_array_index(pairs, turn_pair, i);
        cross = mat3_add_outer(cross, pair->camera_rad, pair->body_rad);
    }
    return mat3_mul(cross, inverse_scatter(pairs));
}

static double miss_rad(const GArray *pairs, guint index, mat3 camera_from_body)
{
    const turn_pair *pair = &g_array_index(pairs, turn_pair, index);
    return vec3_norm(vec3_sub(pair->camera_rad, mat3_apply(camera_from_body, pair->body_rad)));
}

/* Fits again without the worst tenth, such as where a hand crossed the picture. Gives the share
 * that is unexplained. */
static double fit_at(const mounting *record, double latency_s, mat3 *camera_from_body)
{
    g_autoptr(GArray) pairs = pair_turns(record, latency_s);
    *camera_from_body = regress(pairs);
    if (pairs->len < 10)
        return 1.0;
    g_autofree double *misses_rad = g_new(double, pairs->len);
    for (guint i = 0; i < pairs->len; i++)
        misses_rad[i] = miss_rad(pairs, i, *camera_from_body);
    const double limit_rad = quantile(misses_rad, (int)pairs->len, 0.9);
    for (guint i = pairs->len; i-- > 0;)
        if (miss_rad(pairs, i, *camera_from_body) > limit_rad)
            g_array_remove_index_fast(pairs, i);
    *camera_from_body = regress(pairs);
    double missed = 0.0, turned = 0.0;
    for (guint i = 0; i < pairs->len; i++) {
        missed += square(miss_rad(pairs, i, *camera_from_body));
        turned += square(vec3_norm(g_array_index(pairs, turn_pair, i).camera_rad));
    }
    /* A turn about the line of sight is measured without the focal length, so no true fit
     * shrinks everything, and none is a reflection. */
    return mat3_determinant(*camera_from_body) > 0.05 ? sqrt(missed / turned) : 1.0;
}

/* The rotation of the polar decomposition, by Newton's iteration. */
static mat3 nearest_rotation(mat3 a)
{
    for (int pass = 0; pass < 20; pass++) {
        const mat3 other = mat3_transpose(mat3_inverse(a));
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                a.m[row][column] = 0.5 * (a.m[row][column] + other.m[row][column]);
    }
    return a;
}

static mat3 body_from_camera(euler_angles mount)
{
    alight_pose pose = alight_pose_unknown();
    pose.mount_roll_deg = mount.roll_deg;
    pose.mount_pitch_deg = mount.pitch_deg;
    pose.mount_yaw_deg = mount.yaw_deg;
    return attitude_ned_from_camera(&pose);
}

mounting_fit mounting_solve(const mounting *record)
{
    mounting_fit fit = {{NAN, NAN, NAN}, NAN, NAN, 1.0};
    for (int step = LEAST_LATENCY_STEPS; step <= MOST_LATENCY_STEPS; step++) {
        mat3 a;
        const double unexplained = fit_at(record, step * latency_step_s, &a);
        if (!(unexplained < fit.unexplained))
            continue;
        const mat3 unturned = body_from_camera((euler_angles){0});
        fit = (mounting_fit){
            .mount = attitude_to_euler(mat3_transpose(mat3_mul(unturned, nearest_rotation(a)))),
            .latency_s = step * latency_step_s,
            .focal_ratio = 2.0 / (vec3_norm(mat3_row(a, 0)) + vec3_norm(mat3_row(a, 1))),
            .unexplained = unexplained};
    }
    return fit;
}

double mounting_gap_deg(euler_angles a, euler_angles b)
{
    const mat3 gap = mat3_mul(mat3_transpose(body_from_camera(a)), body_from_camera(b));
    const double cosine = 0.5 * (gap.m[0][0] + gap.m[1][1] + gap.m[2][2] - 1.0);
    return acos(fmax(fmin(cosine, 1.0), -1.0)) / RAD_PER_DEG;
}

double mounting_view_gap_deg(euler_angles a, euler_angles b)
{
    const vec3 view = {0, 0, 1};
    return vec3_angle_rad(mat3_apply(body_from_camera(a), view),
                          mat3_apply(body_from_camera(b), view)) /
           RAD_PER_DEG;
}
