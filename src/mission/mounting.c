#include "mission/mounting.h"

#include "base/least_squares.h"
#include "base/statistics.h"
#include "motion/resection.h"

#include <glib.h>

static const double longest_gap_s = 0.3;     /* between attitudes */
static const double least_turning_rad = 0.6; /* root of the spans' summed squares, on each axis */
static const double latency_step_s = 0.005;
enum { LEAST_LATENCY_STEPS = -20, MOST_LATENCY_STEPS = 160, READINGS = 2 };

typedef struct {
    double time_s;
    mat3 ned_from_body;
} body_sample;

struct mounting {
    GArray *attitudes, *spans;
};

mounting *mounting_create(void)
{
    mounting *record = g_new(mounting, 1);
    *record = (mounting){.attitudes = g_array_new(FALSE, FALSE, sizeof(body_sample)),
                         .spans = g_array_new(FALSE, FALSE, sizeof(picture_span))};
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

void mounting_add_span(mounting *record, const picture_span *span)
{
    g_array_append_vals(record->spans, span, 1);
}

static const picture_span *span_at(const mounting *record, guint index)
{
    return &g_array_index(record->spans, picture_span, index);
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

/* At the exposures of a span's two ends. */
static bool attitudes_of(const mounting *record, guint index, double latency_s, guint *next,
                         mat3 *before, mat3 *after)
{
    const picture_span *span = span_at(record, index);
    return attitude_at(record->attitudes, span->from_s - latency_s, next, before) &&
           attitude_at(record->attitudes, span->to_s - latency_s, next, after);
}

typedef struct {
    vec3 body_rad, camera_rad;
} turn_pair;

/* camera_rad has a turn for each span, or is NULL if only the body's are wanted. */
static GArray *pair_turns(const mounting *record, const vec3 *camera_rad, double latency_s)
{
    GArray *pairs = g_array_sized_new(FALSE, FALSE, sizeof(turn_pair), record->spans->len);
    guint next = 1;
    for (guint i = 0; i < record->spans->len; i++) {
        mat3 before, after;
        if (!attitudes_of(record, i, latency_s, &next, &before, &after))
            continue;
        const turn_pair pair = {turn_between(before, after),
                                camera_rad ? camera_rad[i] : (vec3){0}};
        if (isfinite(vec3_norm(pair.camera_rad)))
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
    g_autoptr(GArray) pairs = pair_turns(record, NULL, 0.0);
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

/* Fits again without the worst tenth, twice: a hand may have crossed the picture, or a stamp been
 * late. Gives the share that is unexplained. */
static double fit_turns(GArray *pairs, mat3 *camera_from_body)
{
    *camera_from_body = regress(pairs);
    if (pairs->len < 10)
        return 1.0;
    g_autofree double *misses_rad = g_new(double, pairs->len);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < pairs->len; i++)
            misses_rad[i] = miss_rad(pairs, i, *camera_from_body);
        const double limit_rad = quantile(misses_rad, (int)pairs->len, 0.9);
        for (guint i = pairs->len; i-- > 0;)
            if (miss_rad(pairs, i, *camera_from_body) > limit_rad)
                g_array_remove_index_fast(pairs, i);
        *camera_from_body = regress(pairs);
    }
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

static euler_angles mount_of(mat3 mounted_body_from_camera)
{
    const mat3 unturned = body_from_camera((euler_angles){0});
    return attitude_to_euler(mat3_mul(mounted_body_from_camera, mat3_transpose(unturned)));
}

/* The focal ratio is over the one that the turns were read with. */
static mounting_fit fit_best_latency(const mounting *record, const vec3 *camera_rad)
{
    mounting_fit fit = {{NAN, NAN, NAN}, NAN, NAN, 1.0};
    for (int step = LEAST_LATENCY_STEPS; step <= MOST_LATENCY_STEPS; step++) {
        mat3 a;
        g_autoptr(GArray) pairs = pair_turns(record, camera_rad, step * latency_step_s);
        const double unexplained = fit_turns(pairs, &a);
        if (!(unexplained < fit.unexplained))
            continue;
        fit = (mounting_fit){.mount = mount_of(mat3_transpose(nearest_rotation(a))),
                             .latency_s = step * latency_step_s,
                             .focal_ratio =
                                 2.0 / (vec3_norm(mat3_row(a, 0)) + vec3_norm(mat3_row(a, 1))),
                             .unexplained = unexplained};
    }
    return fit;
}

/* The homography between true ideal points, whose focal length is `ratio` times the given one. */
static mat3 with_focal_ratio(mat3 to_from_from, double ratio)
{
    const mat3 given_from_true = {{{ratio, 0, 0}, {0, ratio, 0}, {0, 0, 1}}};
    return mat3_mul(mat3_inverse(given_from_true), mat3_mul(to_from_from, given_from_true));
}

/* Until there is a mount, or if it looks ahead or up, the main plane is taken to face the camera.
 */
static vec3 plane_in_camera(mat3 ned_from_camera)
{
    const vec3 down = mat3_row(ned_from_camera, 2);
    return down.z > 0.5 ? down : (vec3){0, 0, 1};
}

static void read_turns(const mounting *record, const mat3 *homographies, const mounting_fit *fit,
                       vec3 *camera_rad)
{
    guint next = 1;
    for (guint i = 0; i < record->spans->len; i++) {
        mat3 ned_from_body;
        const bool mounted =
            isfinite(fit->latency_s) &&
            attitude_at(record->attitudes, span_at(record, i)->from_s - fit->latency_s, &next,
                        &ned_from_body);
        const vec3 plane = plane_in_camera(
            mounted ? mat3_mul(ned_from_body, body_from_camera(fit->mount)) : mat3_identity());
        const rigid motion =
            resection_by_plane(with_focal_ratio(homographies[i], fit->focal_ratio), plane);
        camera_rad[i] = rotation_to_vector(mat3_transpose(motion.rotation));
    }
}

typedef struct {
    mat3 homography, ned_from_before, ned_from_after;
    vec3 plane_ned;
} posed_span;

enum { SLOPES = 2, MOST_POSED = (FIT_MAX_RESIDUALS - SLOPES) / 6 };

typedef struct {
    mat3 body_from_camera; /* the start */
    double focal_ratio;
    int count;
    posed_span spans[MOST_POSED];
} joint_fit;

/* The parameters: a turn of the mount, the log of a factor on the focal length, and the ground's
 * slope. Whatever the travel, a homography turns directions within its plane as the camera turned,
 * and stretches them alike. */
static void direction_misses(const void *context, const double *p, double *out)
{
    const joint_fit *joint = context;
    const double slope_sigma = 0.05;
    const mat3 mounted =
        mat3_mul(joint->body_from_camera, rotation_from_vector((vec3){p[0], p[1], p[2]}));
    for (const posed_span *span = joint->spans; span < joint->spans + joint->count; span++) {
        const mat3 h = with_focal_ratio(span->homography, joint->focal_ratio * exp(p[3]));
        const mat3 after_from_ned = mat3_transpose(mat3_mul(span->ned_from_after, mounted));
        const mat3 before_from_ned = mat3_transpose(mat3_mul(span->ned_from_before, mounted));
        const vec3 normal = vec3_unit(vec3_add(span->plane_ned, (vec3){p[4], p[5], 0}));
        const vec3 across = vec3_unit(vec3_cross(normal, vec3_perpendicular(span->plane_ned)));
        const vec3 within[] = {across, vec3_cross(normal, across)};
        const vec3 seen[] = {mat3_apply(h, mat3_apply(before_from_ned, within[0])),
                             mat3_apply(h, mat3_apply(before_from_ned, within[1]))};
        const double gain =
            copysign(1.0 / sqrt(vec3_norm(seen[0]) * vec3_norm(seen[1])), mat3_determinant(h));
        for (int k = 0; k < 2; k++) {
            const vec3 miss =
                vec3_sub(vec3_scale(seen[k], gain), mat3_apply(after_from_ned, within[k]));
            *out++ = miss.x;
            *out++ = miss.y;
            *out++ = miss.z;
        }
    }
    out[0] = p[4] / slope_sigma;
    out[1] = p[5] / slope_sigma;
}

static void refine(const mounting *record, const mat3 *homographies, mounting_fit *fit)
{
    g_autofree joint_fit *joint = g_new(joint_fit, 1);
    joint->body_from_camera = body_from_camera(fit->mount);
    joint->focal_ratio = fit->focal_ratio;
    joint->count = 0;
    guint next = 1;
    for (guint i = 0; i < record->spans->len; i += 1 + record->spans->len / MOST_POSED) {
        posed_span *posed = &joint->spans[joint->count];
        if (!attitudes_of(record, i, fit->latency_s, &next, &posed->ned_from_before,
                          &posed->ned_from_after))
            continue;
        const mat3 ned_from_camera = mat3_mul(posed->ned_from_before, joint->body_from_camera);
        posed->plane_ned = mat3_apply(ned_from_camera, plane_in_camera(ned_from_camera));
        posed->homography = homographies[i];
        joint->count++;
    }
    double p[6] = {0};
    const double outlier_scales_rad[] = {0.1, 0.02};
    for (size_t i = 0; i < G_N_ELEMENTS(outlier_scales_rad); i++)
        fit_minimise(&(fit_problem){direction_misses, joint, 6, 6 * joint->count, SLOPES,
                                    outlier_scales_rad[i], 0.5 * outlier_scales_rad[i]},
                     p, 10);
    fit->mount =
        mount_of(mat3_mul(joint->body_from_camera, rotation_from_vector((vec3){p[0], p[1], p[2]})));
    fit->focal_ratio *= exp(p[3]);
}

mounting_fit mounting_solve(const mounting *record)
{
    g_autofree mat3 *homographies = g_new(mat3, record->spans->len);
    g_autofree vec3 *camera_rad = g_new(vec3, record->spans->len);
    spans_homographies(span_at(record, 0), (int)record->spans->len, homographies);
    mounting_fit fit = {.latency_s = NAN, .focal_ratio = 1.0};
    for (int reading = 0; reading < READINGS; reading++) {
        const double assumed = fit.focal_ratio;
        read_turns(record, homographies, &fit, camera_rad);
        fit = fit_best_latency(record, camera_rad);
        if (isnan(fit.latency_s))
            break;
        fit.focal_ratio *= assumed;
        refine(record, homographies, &fit);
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
