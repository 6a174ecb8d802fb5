/* Poses, the estimator's health, and the rest of what the autopilot reports unasked. */
#include "link/session.h"

#include <glib.h>
#include <string.h>

/* A position is a jump if it is so far from where the last one and their velocities lead. */
static const double JUMP_M = 0.3, MAX_ACCELERATION_MPS2 = 10.0;
static const double RATE_WINDOW_S = 1.0;

void telemetry_forget(vehicle_link *link)
{
    const vec3 nowhere = {NAN, NAN, NAN};
    const euler_angles unknown = {NAN, NAN, NAN};
    link_pose *pose = &link->vehicle.pose;
    *pose = (link_pose){NAN, unknown, unknown, NAN, nowhere, nowhere, pose->resets};
    link->vehicle.battery_share = NAN;
    link->vehicle.ground = LINK_GROUND_UNKNOWN;
    link->telemetry = (telemetry_state){.counted_since_s = NAN};
    link->gimbal = (gimbal_state){.asked_deg = NAN, .reported_s = -INFINITY};
}

static void put_pose(vehicle_link *link)
{
    telemetry_state *state = &link->telemetry;
    state->poses[state->poses_put++ % MAX_POSES] = link->vehicle.pose;
    if (state->poses_put - state->poses_taken > MAX_POSES)
        state->poses_taken++;
}

bool link_next_pose(vehicle_link *link, link_pose *pose)
{
    telemetry_state *state = &link->telemetry;
    if (state->poses_taken == state->poses_put)
        return false;
    *pose = state->poses[state->poses_taken++ % MAX_POSES];
    return true;
}

static void count_reset(vehicle_link *link)
{
    link->vehicle.pose.resets++;
    session_news(link, "the autopilot's estimate has jumped");
}

static void hear_attitude(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_attitude_t attitude;
    mavlink_msg_attitude_decode(message, &attitude);
    const double time_s = timesync_stamp(link, attitude.time_boot_ms);
    link_pose *pose = &link->vehicle.pose;
    if (!isfinite(attitude.roll + attitude.pitch + attitude.yaw) || time_s <= pose->time_s)
        return;
    pose->time_s = time_s;
    pose->attitude = (euler_angles){attitude.roll / RAD_PER_DEG, attitude.pitch / RAD_PER_DEG,
                                    attitude.yaw / RAD_PER_DEG};
    pose->mount = gimbal_mount(link, pose->attitude);
    link->telemetry.attitudes++;
    put_pose(link);
}

static void hear_position(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_local_position_ned_t local;
    mavlink_msg_local_position_ned_decode(message, &local);
    const double time_s = timesync_stamp(link, local.time_boot_ms);
    const vec3 position_m = {local.x, local.y, local.z};
    const vec3 velocity_mps = {local.vx, local.vy, local.vz};
    telemetry_state *state = &link->telemetry;
    link_pose *pose = &link->vehicle.pose;
    if (!isfinite(vec3_norm(position_m) + vec3_norm(velocity_mps)) || state->position_invalid ||
        time_s <= pose->position_time_s)
        return;

    /* ArduPilot does not count its resets. The step is on its clock, whose match may have moved. */
    const double step_s = ((double)local.time_boot_ms - state->position_ms) * 1e-3;
    const vec3 expected_m =
        vec3_step(pose->position_ned_m, vec3_add(pose->velocity_ned_mps, velocity_mps), step_s / 2);
    if (vec3_norm(vec3_sub(position_m, expected_m)) >
        JUMP_M + MAX_ACCELERATION_MPS2 * square(step_s) / 2)
        count_reset(link);
    state->position_ms = local.time_boot_ms;
    pose->position_time_s = time_s;
    pose->position_ned_m = position_m;
    pose->velocity_ned_mps = velocity_mps;
    state->positions++;
    put_pose(link);
}

static void hear_odometry(vehicle_link *link, const mavlink_message_t *message)
{
    telemetry_state *state = &link->telemetry;
    const uint8_t counter = mavlink_msg_odometry_get_reset_counter(message);
    if (state->has_reset_counter && counter != state->reset_counter)
        count_reset(link);
    state->has_reset_counter = true;
    state->reset_counter = counter;
}

/* PX4 sends a position even when it has none; ArduPilot then sends none. */
static void hear_estimator(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_estimator_status_t status;
    mavlink_msg_estimator_status_decode(message, &status);
    link->telemetry.position_invalid =
        !(status.flags & (ESTIMATOR_POS_HORIZ_REL | ESTIMATOR_POS_HORIZ_ABS));
}

static link_ground ground_from(uint8_t landed_state)
{
    switch (landed_state) {
    case MAV_LANDED_STATE_ON_GROUND:
        return LINK_ON_GROUND;
    case MAV_LANDED_STATE_TAKEOFF:
        return LINK_TAKING_OFF;
    case MAV_LANDED_STATE_IN_AIR:
        return LINK_IN_AIR;
    case MAV_LANDED_STATE_LANDING:
        return LINK_LANDING;
    default:
        return LINK_GROUND_UNKNOWN;
    }
}

static void hear_text(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_statustext_t status;
    mavlink_msg_statustext_decode(message, &status);
    char text[sizeof status.text + 1] = "";
    memcpy(text, status.text, sizeof status.text);
    if (status.severity <= MAV_SEVERITY_WARNING)
        session_news(link, "%s says: %s", link_autopilot_name(link->vehicle.autopilot), text);
    if (g_str_has_prefix(text, "EKF primary changed") || strstr(text, "emergency yaw reset"))
        count_reset(link);
}

static void hear_version(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_autopilot_version_t version;
    mavlink_msg_autopilot_version_decode(message, &version);
    const uint32_t number = version.flight_sw_version;
    g_snprintf(link->vehicle.version, sizeof link->vehicle.version, "%u.%u.%u", number >> 24,
               number >> 16 & 0xFF, number >> 8 & 0xFF);
}

void telemetry_hear(vehicle_link *link, const mavlink_message_t *message)
{
    switch (message->msgid) {
    case MAVLINK_MSG_ID_ATTITUDE:
        hear_attitude(link, message);
        break;
    case MAVLINK_MSG_ID_LOCAL_POSITION_NED:
        hear_position(link, message);
        break;
    case MAVLINK_MSG_ID_ODOMETRY:
        hear_odometry(link, message);
        break;
    case MAVLINK_MSG_ID_ESTIMATOR_STATUS:
        hear_estimator(link, message);
        break;
    case MAVLINK_MSG_ID_EXTENDED_SYS_STATE:
        link->vehicle.ground =
            ground_from(mavlink_msg_extended_sys_state_get_landed_state(message));
        break;
    case MAVLINK_MSG_ID_SYS_STATUS: {
        const uint8_t percent = mavlink_msg_sys_status_get_battery_remaining(message);
        link->vehicle.battery_share = percent <= 100 ? percent / 100.0 : NAN;
        break;
    }
    case MAVLINK_MSG_ID_STATUSTEXT:
        hear_text(link, message);
        break;
    case MAVLINK_MSG_ID_AUTOPILOT_VERSION:
        hear_version(link, message);
        break;
    default:
        break;
    }
}

void telemetry_poll(vehicle_link *link)
{
    telemetry_state *state = &link->telemetry;
    const double span_s = link->now_s - state->counted_since_s;
    if (span_s < RATE_WINDOW_S)
        return;
    link->vehicle.attitude_hz = isnan(span_s) ? 0 : state->attitudes / span_s;
    link->vehicle.position_hz = isnan(span_s) ? 0 : state->positions / span_s;
    state->attitudes = state->positions = 0;
    state->counted_since_s = link->now_s;
}
