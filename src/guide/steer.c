/* The loop around the autopilot's velocity controller is proportional and slow beside any of them:
 * it stays damped with half a second of lag. */
#include "guide/steer.h"

#include "guide/descent.h"
#include "guide/flag.h"
#include "guide/search.h"

static const double gain_per_s = 1.3, damping = 0.4;
static const double braking_mps2 = 0.8, most_change_mps2 = 1.5; /* keep the camera nearly level */
static const double yaw_gain_per_s = 1.5, most_yaw_dps = 55.0;
static const double take_off_m = 1.5, take_off_mps = 1.0;
static const double clearance_m = 6.0, clearance_share = 0.45, closing_per_s = 0.38,
                    look_ahead_s = 2.5;
static const double pole_m = 1.3, least_pole_m = 0.8, over_pole_m = 1.5;

double steer_take_off_m(const alight_guide *guide)
{
    return fmin(take_off_m, 0.7 * guide->options.ceiling_m);
}

static aim to_flag(alight_guide *guide)
{
    return flag_aim(guide, level_of(guide->flag.point_m));
}

static aim (*const aims[])(alight_guide *guide) = {
    [ALIGHT_STATE_FIND_FLAG] = search_aim,  [ALIGHT_STATE_TO_FLAG] = to_flag,
    [ALIGHT_STATE_SEARCH] = search_aim,     [ALIGHT_STATE_APPROACH] = descent_approach,
    [ALIGHT_STATE_SURVEY] = descent_survey, [ALIGHT_STATE_INSPECT] = descent_inspect,
    [ALIGHT_STATE_CENTRE] = descent_centre, [ALIGHT_STATE_DESCEND] = descent_sink,
    [ALIGHT_STATE_HOLD] = descent_hold,     [ALIGHT_STATE_LAND] = descent_land,
};

/* Stops short of something tall, and climbs over it. The level that this reaches is kept. A camera
 * that looks down sees only the foot of what stands ahead, and more of it as it nears, so the speed
 * goes with the clearance. */
static aim over_obstacles(alight_guide *guide, aim wanted)
{
    const double above_m = guide->sight.clearance_m + guide->sight.down_m - guide->at_m.z;
    const double needed_m = fmin(clearance_m, clearance_share * memory_height_m(guide));
    if (!wanted.travels || isnan(above_m))
        return wanted;
    const double spare_m = above_m - needed_m;
    wanted.down_mps = fmin(wanted.down_mps, spare_m);
    wanted.speed_mps = between(closing_per_s * (above_m - 0.72 * needed_m), 0.0, wanted.speed_mps);
    if (spare_m < 0.0)
        guide->level_down_m = fmin(guide->level_down_m, guide->at_m.z + spare_m);
    return wanted;
}

/* Takes out of a velocity what would close on the pole too fast, and slides round it instead. */
static vec2 clear_of_pole(const alight_guide *guide, vec2 velocity_mps)
{
    const vec2 flag_m = level_of(guide->flag.point_m),
               to_m = vec2_sub(flag_m, level_of(guide->at_m));
    const double away_m = level_length(to_m);
    if (!(away_m > 1e-3) ||
        guide->at_m.z < guide->flag.point_m.z - guide->flag.radius_m - over_pole_m)
        return velocity_mps;
    const double site_m =
        guide->site.id ? vec2_distance(flag_m, level_of(memory_site_m(guide))) : INFINITY;
    const double keep_m = between(site_m - 0.3, least_pole_m, pole_m);
    const vec2 inward = vec2_scale(to_m, 1.0 / away_m), sideways = {-inward.y, inward.x};
    const double excess_mps = fmax(level_dot(velocity_mps, inward) - 0.7 * (away_m - keep_m), 0.0);
    const double slide_mps = copysign(0.5 * excess_mps, level_dot(velocity_mps, sideways));
    return vec2_add(vec2_sub(velocity_mps, vec2_scale(inward, excess_mps)),
                    vec2_scale(sideways, slide_mps));
}

static vec2 level_velocity_mps(const alight_guide *guide, const aim *wanted)
{
    const vec2 home_m = level_of(guide->home_m);
    const vec2 goal_m = vec2_add(
        home_m, level_within(vec2_sub(wanted->point_m, home_m), guide->options.search_radius_m));
    const vec2 off_m = vec2_sub(goal_m, level_of(guide->at_m));
    const vec2 closing_mps =
        level_within(vec2_scale(off_m, gain_per_s), sqrt(2.0 * braking_mps2 * level_length(off_m)));
    const vec2 excess_mps =
        vec2_sub((vec2){guide->vehicle.north_mps, guide->vehicle.east_mps}, wanted->moving_mps);
    const vec2 asked_mps = level_within(
        vec2_sub(vec2_add(wanted->moving_mps, closing_mps), vec2_scale(excess_mps, damping)),
        wanted->speed_mps);
    const vec2 last_mps = {guide->last.north_mps, guide->last.east_mps};
    const vec2 change_mps = vec2_sub(clear_of_pole(guide, asked_mps), last_mps);
    return level_within(
        vec2_add(last_mps, level_within(change_mps, most_change_mps2 * guide->step_s)),
        guide->options.max_speed_mps);
}

/* Indoors the floor that it left is surer than any site. A hold never sinks. */
static double down_mps(const alight_guide *guide, const aim *wanted)
{
    const alight_guide_options *options = &guide->options;
    const double height_m = options_indoors(options) && !isnan(guide->floor_down_m)
                                ? guide->floor_down_m - guide->at_m.z
                                : memory_height_m(guide);
    /* A site may be on a roof, or placed by guesses and rise with the vehicle. The ground that is
     * guessed may be twice as far, so the local frame's zero, where it took off, counts too. */
    const double ground_down_m =
        guide->ground_measured ? guide->ground_down_m : fmax(guide->ground_down_m, 0.0);
    const double highest_m = fmax(height_m, ground_down_m - guide->at_m.z);
    const double climb_mps = between(options->ceiling_m - highest_m, 0.0, options->max_climb_mps);
    return between(wanted->down_mps, -climb_mps,
                   guide->state == ALIGHT_STATE_HOLD ? 0.0 : aim_fastest_sink_mps(guide));
}

static double yaw_rate_dps(const alight_guide *guide, const aim *wanted)
{
    const double off_deg = remainder(
        wanted->facing_deg - options_azimuth_deg(&guide->options) - guide->vehicle.yaw_deg, 360.0);
    return between(isnan(off_deg) ? wanted->turn_dps : yaw_gain_per_s * off_deg, -most_yaw_dps,
                   most_yaw_dps);
}

static void fly(alight_guide *guide, alight_guide_output *out)
{
    const aim wanted = over_obstacles(guide, aims[guide->state](guide));
    const vec2 velocity_mps = level_velocity_mps(guide, &wanted);
    out->north_mps = velocity_mps.x;
    out->east_mps = velocity_mps.y;
    out->down_mps = down_mps(guide, &wanted);
    out->yaw_rate_dps = yaw_rate_dps(guide, &wanted);
    if (guide->options.tilting)
        out->mount_pitch_deg = wanted.tilt_deg;
    if (wanted.travels) {
        const vec2 way_m = level_within(vec2_sub(wanted.point_m, level_of(guide->at_m)),
                                        look_ahead_s * guide->options.max_speed_mps);
        out->way_north_m = guide->at_m.x + way_m.x;
        out->way_east_m = guide->at_m.y + way_m.y;
    }
}

static alight_command command_of(const alight_guide *guide)
{
    switch (guide->state) {
    case ALIGHT_STATE_STANDBY:
        return ALIGHT_COMMAND_READY;
    case ALIGHT_STATE_TAKE_OFF:
        return ALIGHT_COMMAND_TAKE_OFF;
    case ALIGHT_STATE_LAND:
        return ALIGHT_COMMAND_LAND;
    case ALIGHT_STATE_HANDED_BACK:
        return ALIGHT_COMMAND_HAND_BACK;
    case ALIGHT_STATE_ADVISE:
    case ALIGHT_STATE_LANDED:
    case ALIGHT_STATE_OVERRIDDEN:
        return ALIGHT_COMMAND_NONE;
    default:
        return ALIGHT_COMMAND_VELOCITY;
    }
}

void steer(alight_guide *guide, alight_guide_output *out)
{
    out->command = command_of(guide);
    const bool adrift = guide->state == ALIGHT_STATE_HOLD &&
                        (fault_is_blindness(guide->cause) || guide->site.id == 0);
    if (out->command == ALIGHT_COMMAND_TAKE_OFF) {
        out->take_off_m = steer_take_off_m(guide);
        out->down_mps =
            guide->has_telemetry ? -fmin(take_off_mps, guide->options.max_climb_mps) : 0.0;
    } else if (guide->has_telemetry && !adrift &&
               (out->command == ALIGHT_COMMAND_VELOCITY ||
                (out->command == ALIGHT_COMMAND_LAND && guide->site.id))) {
        fly(guide, out);
    }
}
