#include "perceive/flags.h"

#include "base/cholesky.h"
#include "base/least_squares.h"
#include "geometry/attitude.h"

/* The diagonal of a flag's box, and the deviation of its logarithm: among flags, and as one waves.
 */
static const double usual_span_m = 1.3, among_flags = 0.5, waving = 0.2;
static const double flutter_spans = 0.08; /* by which the middle of its box moves */
static const double wander_m = 0.15; /* of a position during one approach, whatever its offset */
static const double least_travel_share = 0.05; /* of the range, between looks that are kept */

enum { UNKNOWNS = 4 }; /* two angles off the latest ray, and the logarithms of range and span */

typedef struct {
    const flag_fix *fix;
    double range_m; /* so far */
    double ray_sigma_rad, eye_sigma_m;
} flag_problem;

static vec3 point_at(const flag_fix *fix, const double *p)
{
    const flag_look *latest = &fix->looks[fix->count];
    const vec3 u = vec3_perpendicular(latest->ray), v = vec3_cross(latest->ray, u);
    return vec3_step(latest->eye_m, vec3_step(vec3_step(latest->ray, u, p[0]), v, p[1]), exp(p[2]));
}

static void misses(const void *context, const double *p, double *out)
{
    const flag_problem *problem = context;
    const flag_fix *fix = problem->fix;
    const vec3 point_m = point_at(fix, p);
    for (const flag_look *look = fix->looks; look <= fix->looks + fix->count; look++) {
        const bool cut = isnan(look->log_span_rad);
        const vec3 sight_m = vec3_sub(point_m, look->eye_m);
        const double sigma_rad =
            cut ? 0.2
                : hypot(
                      hypot(problem->ray_sigma_rad,
                            problem->eye_sigma_m / vec3_norm(vec3_sub(fix->point_m, look->eye_m))),
                      flutter_spans * exp(look->log_span_rad));
        const vec3 off = vec3_scale(vec3_sub(vec3_unit(sight_m), look->ray), 1.0 / sigma_rad);
        *out++ = off.x;
        *out++ = off.y;
        *out++ = off.z;
        *out++ = cut ? 0.0 : (p[3] - log(vec3_norm(sight_m)) - look->log_span_rad) / waving;
    }
    *out++ = (p[3] - log(usual_span_m)) / among_flags;
    *out = (p[2] - log(problem->range_m)) / 3.0; /* where every look is cut */
}

static void add_look(flag_fix *fix, flag_look look, const alight_pose *pose)
{
    const double range_m = vec3_norm(vec3_sub(fix->point_m, look.eye_m));
    const flag_problem context = {fix, range_m, pose->tilt_sigma_deg * RAD_PER_DEG,
                                  fmin(pose->horizontal_sigma_m, wander_m)};
    const fit_problem problem = {misses, &context, UNKNOWNS, 4 * (fix->count + 1), 2, 6.0, 1.0};
    double p[UNKNOWNS] = {0, 0, log(range_m), log(fix->span_m)}, factor[UNKNOWNS * UNKNOWNS] = {0};
    fix->looks[fix->count] = look;
    fit_minimise(&problem, p, 4);
    if (!fit_information_factor(&problem, p, factor))
        return;
    double by_range[UNKNOWNS] = {0, 0, 1, 0};
    cholesky_solve(factor, UNKNOWNS, by_range);
    fix->sigma_m = exp(p[2]) * sqrt(by_range[2] + square(pose->yaw_sigma_deg * RAD_PER_DEG));
    fix->span_m = exp(p[3]);
    if (isnan(look.log_span_rad)) {
        fix->point_m = point_at(fix, p);
        return;
    }
    fix->point_m = vec3_step(look.eye_m, look.ray, exp(p[2]));
    if (fix->count > 0 && vec3_norm(vec3_sub(look.eye_m, fix->looks[fix->count - 1].eye_m)) <
                              least_travel_share * exp(p[2]))
        return;
    if (++fix->count < FIX_LOOKS)
        return;
    fix->count /= 2;
    for (ptrdiff_t i = 0; i < fix->count; i++)
        fix->looks[i] = fix->looks[2 * i + 1];
}

static int index_of(const flag_book *book, int id)
{
    for (int i = 0; i < MAX_FIXES; i++)
        if (book->fixes[i].id == id)
            return i;
    return -1;
}

static vec3 eye_of(const alight_pose *pose)
{
    return (vec3){pose->north_m, pose->east_m, pose->down_m};
}

static bool is_placed(const alight_pose *pose)
{
    return !isnan(pose->north_m + pose->down_m + pose->roll_deg + pose->yaw_deg);
}

static vec3 in_camera_m(const flag_fix *fix, const alight_pose *pose)
{
    return mat3_apply(mat3_transpose(attitude_ned_from_camera(pose)),
                      vec3_sub(fix->point_m, eye_of(pose)));
}

static void sight(flag_book *book, const track *flag, const lens *optics, const alight_pose *pose)
{
    const alight_box box = flag->shown->object.box;
    const vec3 ray = vec3_unit(vec2_ray(lens_ideal(optics, flag->shown->centre_px)));
    const double span_rad = vec3_angle_rad(vec2_ray(lens_ideal(optics, box_point(box, 0, 0))),
                                           vec2_ray(lens_ideal(optics, box_point(box, 1, 1))));
    const flag_look look = {eye_of(pose), mat3_apply(attitude_ned_from_camera(pose), ray),
                            box_cut_sides(box, camera_box(&optics->camera), 2.0) ? NAN
                                                                                 : log(span_rad)};
    const int known = index_of(book, flag->id), index = known >= 0 ? known : index_of(book, 0);
    if (index < 0 || isnan(ray.z) || !(span_rad > 0.0))
        return;
    flag_fix *fix = &book->fixes[index];
    if (known < 0)
        *fix = (flag_fix){.id = flag->id,
                          .point_m = vec3_step(look.eye_m, look.ray, usual_span_m / span_rad),
                          .span_m = usual_span_m,
                          .sigma_m = usual_span_m / span_rad};
    add_look(fix, look, pose);
}

void flags_update(flag_book *book, track_book *flags, const ground_frame *ground,
                  const alight_pose *pose)
{
    for (flag_fix *fix = book->fixes; fix < book->fixes + MAX_FIXES; fix++)
        fix->id = tracks_index(flags, fix->id) >= 0 ? fix->id : 0;
    for (track *flag = flags->tracks; is_placed(pose) && flag < flags->tracks + flags->count;
         flag++) {
        if (flag->shown)
            sight(book, flag, &ground->optics, pose);
        const int index = index_of(book, flag->id);
        if (index < 0)
            continue;
        const flag_fix *fix = &book->fixes[index];
        flag->point = rigid_apply(ground->ground_from_now, in_camera_m(fix, pose));
        flag->radius_m = 0.5 * fix->span_m;
        flag->aloft = true;
    }
}

void flags_describe(const flag_book *book, const lens *optics, const alight_pose *pose,
                    alight_track *told)
{
    const int index = index_of(book, told->id);
    if (index < 0 || !is_placed(pose))
        return;
    const flag_fix *fix = &book->fixes[index];
    const vec3 now_m = in_camera_m(fix, pose);
    const vec2 pixel = lens_pixel_clamped(optics, now_m);
    told->place = (alight_place){pixel.x,        pixel.y,        {now_m.x, now_m.y, now_m.z},
                                 fix->point_m.x, fix->point_m.y, fix->point_m.z,
                                 fix->sigma_m};
    told->radius_m = 0.5 * fix->span_m;
}
