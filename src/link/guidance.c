#include "link/guidance.h"

#include "link/session.h"

static const double NOTICE_GAP_S = 1.0; /* changes that come faster are not all told */
static const double ALARM_GAP_S = 3.0;
enum { ALARM_REPEATS = 3 };

static alight_mode mode_for_guide(const vehicle_link *link)
{
    const link_vehicle *vehicle = &link->vehicle;
    if (vehicle->mode == LINK_MODE_GUIDED) {
        /* A take-off that a ground station began is left to finish. */
        const bool others_take_off =
            vehicle->ground == LINK_TAKING_OFF && link->control.take_off == TAKE_OFF_UNASKED;
        return vehicle->control == LINK_CONTROL_OURS && !others_take_off ? ALIGHT_MODE_OFFERED
                                                                         : ALIGHT_MODE_OTHER;
    }
    return vehicle->mode == LINK_MODE_LAND || vehicle->ground == LINK_LANDING ? ALIGHT_MODE_LAND
                                                                              : ALIGHT_MODE_OTHER;
}

alight_vehicle link_as_vehicle(const vehicle_link *link, const link_pose *pose)
{
    const link_vehicle *state = &link->vehicle;
    alight_vehicle vehicle = alight_vehicle_unknown();
    vehicle.attitude_time_s = pose->time_s;
    vehicle.roll_deg = pose->attitude.roll_deg;
    vehicle.pitch_deg = pose->attitude.pitch_deg;
    vehicle.yaw_deg = pose->attitude.yaw_deg;
    vehicle.mount_roll_deg = pose->mount.roll_deg;
    vehicle.mount_pitch_deg = pose->mount.pitch_deg;
    vehicle.mount_yaw_deg = pose->mount.yaw_deg;
    vehicle.position_time_s = pose->position_time_s;
    vehicle.north_m = pose->position_ned_m.x;
    vehicle.east_m = pose->position_ned_m.y;
    vehicle.down_m = pose->position_ned_m.z;
    vehicle.north_mps = pose->velocity_ned_mps.x;
    vehicle.east_mps = pose->velocity_ned_mps.y;
    vehicle.down_mps = pose->velocity_ned_mps.z;
    vehicle.resets = (int)pose->resets;
    vehicle.mode_time_s = state->heartbeat_time_s;
    vehicle.mode = mode_for_guide(link);
    vehicle.armed = state->armed;
    vehicle.on_ground =
        state->ground == LINK_ON_GROUND || (state->ground == LINK_GROUND_UNKNOWN && !state->armed);
    vehicle.overridden = state->overridden;
    vehicle.battery = state->battery_share;
    return vehicle;
}

void link_feed_pilot(vehicle_link *link, alight_pilot *pilot)
{
    link_pose pose;
    bool more = true;
    while (more) {
        more = link_next_pose(link, &pose);
        const alight_vehicle vehicle = link_as_vehicle(link, more ? &pose : &link->vehicle.pose);
        alight_pilot_sense(pilot, &vehicle);
    }
}

/* The vehicle still waits for setpoints, as after a stick's bump or a failsafe with no action. */
static bool is_abandoned(const vehicle_link *link, const alight_guide_output *output)
{
    return output->state == ALIGHT_STATE_OVERRIDDEN && link->vehicle.armed &&
           link->vehicle.mode == LINK_MODE_GUIDED;
}

static link_severity severity_of(const vehicle_link *link, const alight_guide_output *output)
{
    if (output->state == ALIGHT_STATE_HANDED_BACK || is_abandoned(link, output))
        return LINK_CRITICAL;
    const bool warning =
        output->state == ALIGHT_STATE_HOLD || output->state == ALIGHT_STATE_OVERRIDDEN ||
        output->reason == ALIGHT_REASON_PERSON || output->reason == ALIGHT_REASON_UNSAFE ||
        output->reason == ALIGHT_REASON_NO_PICTURES || output->reason == ALIGHT_REASON_NO_TELEMETRY;
    return warning ? LINK_WARNING : LINK_NOTICE;
}

static void note_change(vehicle_link *link, const alight_guide_output *output)
{
    notice_state *notice = &link->notice;
    const link_severity severity = severity_of(link, output);
    if (severity > notice->severity)
        notice->due_s = link->now_s;
    notice->severity = severity;
    notice->repeats = severity == LINK_CRITICAL ? ALARM_REPEATS : 1;
    notice->text = (short_text){0};
    text_add(&notice->text, "%s",
             severity == LINK_CRITICAL ? "TAKE OVER" : alight_state_name(output->state));
    if (is_abandoned(link, output) && link->vehicle.why_ended)
        text_add(&notice->text, ": %s", link->vehicle.why_ended);
    else if (output->why != ALIGHT_WHY_NONE)
        text_add(&notice->text, ": %s", alight_why_text(output->why));
    else if (output->reason != ALIGHT_REASON_NONE)
        text_add(&notice->text, ": %s", alight_reason_text(output->reason));
}

static void tell_pilot(vehicle_link *link, const alight_guide_output *output)
{
    notice_state *notice = &link->notice;
    if (output->changed)
        note_change(link, output);
    if (!notice->repeats || link->now_s < notice->due_s || !link->vehicle.connected)
        return;
    (void)link_send_text(link, notice->severity, notice->text.bytes);
    notice->due_s = link->now_s + (--notice->repeats ? ALARM_GAP_S : NOTICE_GAP_S);
}

void link_follow(vehicle_link *link, const alight_guide_output *output)
{
    const vec3 velocity_mps = {output->north_mps, output->east_mps, output->down_mps};
    if (output->command != ALIGHT_COMMAND_LAND)
        link_withdraw_land(link);
    switch (output->command) {
    case ALIGHT_COMMAND_NONE:
        break;
    case ALIGHT_COMMAND_READY:
        link_stand_by(link);
        break;
    case ALIGHT_COMMAND_TAKE_OFF:
        link_take_off(link, output->take_off_m, fabs(output->down_mps));
        break;
    case ALIGHT_COMMAND_VELOCITY:
        link_fly(link, velocity_mps, output->yaw_rate_dps);
        break;
    case ALIGHT_COMMAND_LAND:
        link_land(link, velocity_mps, output->yaw_rate_dps);
        break;
    case ALIGHT_COMMAND_HAND_BACK:
        link_let_go(link);
        break;
    }
    if (output->advise)
        (void)link_send_target(
            link, (vec3){output->target_forward_m, output->target_right_m, output->target_below_m},
            (vec3){output->target_north_m, output->target_east_m, output->target_down_m});
    (void)link_send_range(link, output->range_m);
    link_tilt_camera(link, output->mount_pitch_deg);
    tell_pilot(link, output);
}
