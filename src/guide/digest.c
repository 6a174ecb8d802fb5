/* Places are taken relative to the camera, and put in the autopilot's frame by the pose at
 * exposure. The scanner's own are smoothed over that frame's drift, which the vehicle follows. */
#include "guide/digest.h"

#include "geometry/attitude.h"
#include "geometry/camera.h"
#include "guide/level.h"

static const double untold_range_m = 10.0; /* with no height at all, the bearing still steers */
/* Looser than the scanner asks of the ground that it searches: this only steers. */
static const double steering_share = 0.2;

static alight_mark mark_of(const alight_frame *frame, int id, const alight_place *place,
                           double radius_m)
{
    const alight_pose *pose = &frame->pose;
    vec3 seen_m = {place->camera_m[0], place->camera_m[1], place->camera_m[2]};
    if (isnan(seen_m.z)) {
        const vec2 ideal =
            camera_ideal_from_pixel(&frame->camera, (vec2){place->x_px, place->y_px});
        seen_m = vec3_scale(vec3_unit(vec2_ray(ideal)), untold_range_m);
    }
    const vec3 offset_m = mat3_apply(attitude_ned_from_camera(pose), seen_m);
    return (alight_mark){.id = id,
                         .north_m = pose->north_m + offset_m.x,
                         .east_m = pose->east_m + offset_m.y,
                         .down_m = pose->down_m + offset_m.z,
                         .radius_m = radius_m};
}

static alight_mark mark_of_track(const alight_frame *frame, const alight_track *track)
{
    alight_mark mark = mark_of(frame, track->id, &track->place, track->radius_m);
    mark.unseen_s = track->unseen_s;
    mark.confirmed = track->confirmed;
    mark.proven = track->proven;
    mark.veto = track->veto;
    return mark;
}

/* Keeps `marks` as the `size` of least cost, in order. */
static void rank(alight_mark *marks, double *costs, int size, alight_mark mark, double cost)
{
    for (int i = 0; i < size && !isnan(cost); i++) {
        if (marks[i].id && costs[i] <= cost)
            continue;
        const alight_mark displaced = marks[i];
        const double its_cost = displaced.id ? costs[i] : NAN;
        marks[i] = mark;
        costs[i] = cost;
        mark = displaced;
        cost = its_cost;
    }
}

static void list_marks(const alight_frame *frame, const alight_result *result, vec2 near_m,
                       alight_sight *sight)
{
    double costs[ALIGHT_SIGHT_MARKS] = {0};
    for (int i = 0; i < result->pad_count; i++) {
        const alight_mark pad = mark_of_track(frame, &result->pads[i]);
        const double cost = vec2_distance(level_of(mark_point(&pad)), near_m) + pad.unseen_s +
                            (pad.veto == ALIGHT_WHY_NONE ? 0.0 : 100.0) +
                            (pad.proven ? 0.0 : 200.0) + (pad.confirmed ? 0.0 : 1000.0);
        rank(sight->pads, costs, ALIGHT_SIGHT_MARKS, pad, pad.id == sight->held_id ? -1 : cost);
    }
    for (int i = 0; i < result->flag_count; i++) {
        const alight_mark flag = mark_of_track(frame, &result->flags[i]);
        rank(sight->flags, costs, ALIGHT_SIGHT_MARKS, flag,
             flag.unseen_s + (flag.confirmed ? 0.0 : 1000.0));
    }
    for (int i = 0; i < result->person_count; i++) {
        const alight_mark person = mark_of_track(frame, &result->people[i]);
        rank(&sight->person, costs, 1, person,
             vec2_distance(level_of(mark_point(&person)), near_m) - person.radius_m);
    }
}

alight_sight digest_frame(const alight_frame *frame, const alight_result *result, int held_id,
                          const alight_guide_output *guided)
{
    const alight_camera *camera = &frame->camera;
    const alight_pose *pose = &frame->pose;
    const double measured_px = (double)frame->image.width_px /
                               alight_shrink_factor(frame->image.width_px, frame->image.height_px);
    alight_sight sight = {
        .time_s = pose->time_s,
        .frozen = result->why_no_site == ALIGHT_WHY_FROZEN,
        .north_m = pose->north_m,
        .east_m = pose->east_m,
        .down_m = pose->down_m,
        .half_view =
            0.5 * fmin(camera->width_px / camera->fx_px, camera->height_px / camera->fy_px),
        .focal_px = camera->fx_px * measured_px / camera->width_px,
        .search_range_m = result->search_range_m,
        .height_m = result->height_m,
        .height_measured = result->height_from != ALIGHT_FROM_STILL &&
                           result->height_sigma_m < steering_share * result->height_m,
        .pad_height_m = result->pad_height_m,
        .clearance_m = NAN,
        .free_m = NAN,
        .held_id = held_id,
        .why_no_site = result->why_no_site};
    if (result->has_site) {
        const alight_site *site = &result->site;
        sight.site = mark_of(frame, site->id, &site->place, site->radius_m);
        sight.site_missing = (int)site->missing;
        sight.site_on_pad = site->on_pad;
    }
    list_marks(frame, result,
               guided->hold_id ? (vec2){guided->target_north_m, guided->target_east_m}
                               : (vec2){pose->north_m, pose->east_m},
               &sight);
    return sight;
}
