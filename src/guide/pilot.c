#include "base/status.h"
#include "geometry/attitude.h"
#include "geometry/rigid.h"
#include "guide/digest.h"
#include "guide/latency.h"
#include "guide/level.h"
#include "guide/options.h"

#include <pthread.h>
#include <stdlib.h>

static const double mount_dps = 60.0; /* of a tilting mount that does not report */
static const double way_margin_m = 1.5, indoor_way_margin_m = 0.6; /* there are no gusts there */
/* A height from the floor that it left: the camera's own as it stood, the altimeter's drift, and
 * the ground's slope. */
static const double standing_m = 0.15, indoor_sigma_m = 0.12, outdoor_sigma_m = 0.25;
static const double indoor_slope = 0.005, outdoor_slope = 0.025;

struct alight_pilot {
    alight_guide_options options;

    /* The seeing thread's own. */
    alight_scanner *scanner;
    int held_id, avoided, frames;
    double exposed_s;

    pthread_mutex_t lock; /* of all below; never held during a scan */
    alight_guide *guide;
    alight_guide_input input;
    alight_guide_output output;
    pose_history history;
    latency_meter meter;
    double mount_deg;
    vec3 floor_m; /* where it last stood, or NAN */
};

alight_status alight_pilot_create(const alight_guide_options *options,
                                  const alight_options *scanning, alight_pilot **out,
                                  alight_error *error)
{
    if (!out)
        return alight_fail(error, ALIGHT_BAD_INPUT, "out is NULL; give a place for the pilot");
    *out = NULL;
    alight_pilot *pilot = calloc(1, sizeof *pilot);
    if (!pilot)
        return alight_fail(error, ALIGHT_NO_MEMORY, "no memory for a pilot");
    pthread_mutex_init(&pilot->lock, NULL);
    alight_status status = alight_guide_create(options, scanning, &pilot->guide, error);
    if (status == ALIGHT_OK) {
        alight_options wanted = *scanning;
        wanted.pads_only = wanted.pads_only || options->target != ALIGHT_TARGET_SITE;
        wanted.radius_m += options_margin_m(options);
        status = alight_scanner_create(&wanted, &pilot->scanner, error);
    }
    if (status != ALIGHT_OK) {
        alight_pilot_destroy(pilot);
        return status;
    }
    pilot->options = *options;
    pilot->exposed_s = -INFINITY;
    pilot->input.vehicle = alight_vehicle_unknown();
    pilot->mount_deg = pilot->output.mount_pitch_deg = options->mount_pitch_deg;
    pilot->output.way_north_m = pilot->output.way_east_m = NAN;
    pilot->floor_m = (vec3){NAN, NAN, NAN};
    latency_start(&pilot->meter, options);
    *out = pilot;
    return ALIGHT_OK;
}

void alight_pilot_destroy(alight_pilot *pilot)
{
    if (!pilot)
        return;
    alight_scanner_destroy(pilot->scanner);
    alight_guide_destroy(pilot->guide);
    pthread_mutex_destroy(&pilot->lock);
    free(pilot);
}

static euler_angles mount_of(const alight_pilot *pilot, const alight_vehicle *v)
{
    const alight_guide_options *options = &pilot->options;
    const euler_angles set = {options->mount_roll_deg, pilot->mount_deg, options->mount_yaw_deg};
    if (!options->tilting)
        return set;
    return (euler_angles){isnan(v->mount_roll_deg) ? set.roll_deg : v->mount_roll_deg,
                          isnan(v->mount_pitch_deg) ? set.pitch_deg : v->mount_pitch_deg,
                          isnan(v->mount_yaw_deg) ? set.yaw_deg : v->mount_yaw_deg};
}

void alight_pilot_sense(alight_pilot *pilot, const alight_vehicle *vehicle)
{
    pthread_mutex_lock(&pilot->lock);
    const alight_vehicle *last = &pilot->input.vehicle;
    const double most_deg =
        mount_dps * between(vehicle->attitude_time_s - last->attitude_time_s, 0.0, 1.0);
    pilot->mount_deg +=
        between(pilot->output.mount_pitch_deg - pilot->mount_deg, -most_deg, most_deg);
    if (vehicle->resets != last->resets)
        pilot->floor_m = (vec3){NAN, NAN, NAN};
    if (vehicle->on_ground)
        pilot->floor_m = (vec3){vehicle->north_m, vehicle->east_m, vehicle->down_m};
    poses_add(&pilot->history, vehicle, mount_of(pilot, vehicle));
    pilot->input.vehicle = *vehicle;
    pthread_mutex_unlock(&pilot->lock);
}

/* What the doubt about the latency adds to the attitude's, at the rate that the camera turns. */
static void widen_for_latency(const alight_pilot *pilot, alight_pose *pose)
{
    const alight_pose before =
        poses_at(&pilot->history, &pilot->options, pose->time_s - pilot->meter.sigma_s);
    const double tilt_deg =
        hypot(pose->roll_deg - before.roll_deg,
              pose->pitch_deg + pose->mount_pitch_deg - before.pitch_deg - before.mount_pitch_deg);
    const double yaw_deg = fabs(remainder(pose->yaw_deg - before.yaw_deg, 360.0));
    pose->tilt_sigma_deg = hypot(pose->tilt_sigma_deg, between(tilt_deg, 0.0, 45.0));
    pose->yaw_sigma_deg = hypot(pose->yaw_sigma_deg, between(yaw_deg, 0.0, 45.0));
}

static void give_spin(const alight_pilot *pilot, alight_frame *frame)
{
    const double half_s = 0.02, time_s = frame->pose.time_s;
    const alight_pose a = poses_at(&pilot->history, &pilot->options, time_s - half_s);
    const alight_pose b = poses_at(&pilot->history, &pilot->options, time_s + half_s);
    const mat3 turn =
        mat3_mul(mat3_transpose(attitude_ned_from_camera(&a)), attitude_ned_from_camera(&b));
    const vec3 spin_radps =
        vec3_scale(rotation_to_vector(turn), isnan(a.roll_deg + b.roll_deg) ? NAN : 0.5 / half_s);
    frame->spin_radps[0] = spin_radps.x;
    frame->spin_radps[1] = spin_radps.y;
    frame->spin_radps[2] = spin_radps.z;
}

/* Only a camera that may look ahead needs it, and it is a guess anywhere but near the start. */
static void give_height(const alight_pilot *pilot, alight_frame *frame)
{
    const alight_guide_options *options = &pilot->options;
    const alight_pose *pose = &frame->pose;
    const double height_m = pilot->floor_m.z + options->camera_down_m + standing_m - pose->down_m;
    if (frame->height_m > 0.0 || !(height_m > 0.0) ||
        !(options->target == ALIGHT_TARGET_FLAG || options_looks_ahead(options)))
        return;
    const double away_m =
        vec2_distance(level_of(pilot->floor_m), (vec2){pose->north_m, pose->east_m});
    frame->height_m = height_m;
    frame->height_sigma_m = options_indoors(options)
                                ? hypot(indoor_sigma_m, indoor_slope * away_m)
                                : hypot(outdoor_sigma_m, outdoor_slope * away_m);
}

static void obey(alight_pilot *pilot, const alight_guide_output *guided)
{
    const bool avoid = guided->avoided != pilot->avoided;
    pilot->avoided = guided->avoided;
    if (pilot->held_id && (avoid || guided->hold_id != pilot->held_id)) {
        alight_scanner_release_site(pilot->scanner, avoid);
        pilot->held_id = 0;
    }
    if (guided->hold_id != pilot->held_id &&
        alight_scanner_hold_site(pilot->scanner, guided->hold_id))
        pilot->held_id = guided->hold_id;
}

static alight_sight sight_of(alight_pilot *pilot, const alight_frame *frame,
                             const alight_result *result, const alight_guide_output *guided)
{
    alight_sight sight = digest_frame(frame, result, pilot->held_id, guided);
    sight.frame = ++pilot->frames;
    if (isnan(guided->way_north_m))
        return sight;
    const alight_path way =
        alight_scanner_path(pilot->scanner, guided->way_north_m, guided->way_east_m, NAN,
                            options_indoors(&pilot->options) ? indoor_way_margin_m : way_margin_m);
    sight.clearance_m = way.below_m;
    sight.free_m = way.clear_m;
    return sight;
}

alight_status alight_pilot_see(alight_pilot *pilot, const alight_frame *frame, double now_s,
                               alight_seen *seen, alight_error *error)
{
    alight_seen unwanted;
    seen = seen ? seen : &unwanted;
    *seen = (alight_seen){.pose = alight_pose_unknown(),
                          .result = {.height_m = NAN, .height_sigma_m = NAN}};
    if (!pilot || !frame || !isfinite(frame->pose.time_s))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "pilot or frame is NULL, or the frame has no time; set pose.time_s");
    alight_frame posed = *frame;
    pthread_mutex_lock(&pilot->lock);
    const bool in_order = !(frame->pose.time_s <= pilot->meter.stamp_s);
    /* A new latency must not turn time back. */
    const double exposed_s =
        fmax(frame->pose.time_s - pilot->meter.latency_s,
             pilot->exposed_s + 0.5 * (frame->pose.time_s - pilot->meter.stamp_s));
    posed.pose = poses_at(&pilot->history, &pilot->options, exposed_s);
    widen_for_latency(pilot, &posed.pose);
    give_spin(pilot, &posed);
    give_height(pilot, &posed);
    posed.resets = pilot->history.resets;
    const alight_guide_output guided = pilot->output;
    seen->latency_s = pilot->meter.latency_s;
    seen->latency_sigma_s = pilot->meter.sigma_s;
    pthread_mutex_unlock(&pilot->lock);
    seen->pose = posed.pose;
    if (!in_order || isnan(posed.pose.roll_deg) ||
        !(now_s - exposed_s <= pilot->options.max_frame_age_s))
        return ALIGHT_OK;

    obey(pilot, &guided);
    const alight_status status = alight_scanner_scan(pilot->scanner, &posed, &seen->result, error);
    if (status != ALIGHT_OK)
        return status;
    seen->scanned = true;
    pilot->exposed_s = exposed_s;
    const alight_sight sight = sight_of(pilot, &posed, &seen->result, &guided);
    const double *turn_rad = seen->result.turn_rad;

    pthread_mutex_lock(&pilot->lock);
    pilot->input.sight = sight;
    latency_add(&pilot->meter, &pilot->history, &pilot->options, frame->pose.time_s,
                (vec3){turn_rad[0], turn_rad[1], turn_rad[2]});
    pthread_mutex_unlock(&pilot->lock);
    return ALIGHT_OK;
}

alight_guide_output alight_pilot_step(alight_pilot *pilot, double now_s, alight_guide_input *input)
{
    pthread_mutex_lock(&pilot->lock);
    pilot->input.time_s = now_s;
    const alight_guide_output output = alight_guide_step(pilot->guide, &pilot->input);
    pilot->output = output;
    if (input)
        *input = pilot->input;
    pthread_mutex_unlock(&pilot->lock);
    return output;
}

const alight_scanner *alight_pilot_scanner(const alight_pilot *pilot)
{
    return pilot->scanner;
}
