#include "sim/live/truth.h"

/* Both autopilots round positions to about a centimetre, which would shake a picture taken from
 * close by. So the position follows the true velocity, and is drawn to the reported one. */
static const double settle_s = 0.3;

typedef struct {
    double time_s;
    int32_t lat_e7, lon_e7;
    double altitude_m;
    vec3 velocity_mps, body_spin_radps;
    euler_angles attitude;
} true_report;

static void take(truth_reader *reader, const true_report *report)
{
    const geo_point point = {report->lat_e7 * 1e-7, report->lon_e7 * 1e-7};
    if (!reader->has_state) {
        reader->origin = point;
        reader->origin_altitude_m = report->altitude_m;
    }
    const geo_offset offset = geodesy_offset(reader->origin, point);
    vec3 at_m = {offset.north_m, offset.east_m, reader->origin_altitude_m - report->altitude_m};
    vehicle_state *state = &reader->state;
    const double step_s = report->time_s - state->time_s;
    if (reader->has_state && step_s >= 0 && step_s < settle_s) {
        const vec3 carried_m = vec3_step(
            state->position_m, vec3_add(state->velocity_mps, report->velocity_mps), step_s / 2);
        at_m = vec3_step(carried_m, vec3_sub(at_m, carried_m), step_s / settle_s);
    }
    *state = (vehicle_state){
        .time_s = report->time_s,
        .position_m = at_m,
        .velocity_mps = report->velocity_mps,
        .attitude = report->attitude,
        .spin_radps = mat3_apply(attitude_from_euler(report->attitude), report->body_spin_radps)};
    reader->has_state = true;
}

static euler_angles in_degrees(double roll_rad, double pitch_rad, double yaw_rad)
{
    return (euler_angles){roll_rad / RAD_PER_DEG, pitch_rad / RAD_PER_DEG, yaw_rad / RAD_PER_DEG};
}

static true_report from_ardupilot(const mavlink_message_t *message, double time_s)
{
    mavlink_sim_state_t sent;
    mavlink_msg_sim_state_decode(message, &sent);
    return (true_report){.time_s = time_s,
                         .lat_e7 = sent.lat_int,
                         .lon_e7 = sent.lon_int,
                         .altitude_m = sent.alt,
                         .velocity_mps = {sent.vn, sent.ve, sent.vd},
                         .body_spin_radps = {sent.xgyro, sent.ygyro, sent.zgyro},
                         .attitude = in_degrees(sent.roll, sent.pitch, sent.yaw)};
}

static true_report from_px4(const mavlink_message_t *message)
{
    mavlink_hil_state_quaternion_t sent;
    mavlink_msg_hil_state_quaternion_decode(message, &sent);
    float quaternion[4], roll_rad = 0, pitch_rad = 0, yaw_rad = 0;
    memcpy(quaternion, sent.attitude_quaternion, sizeof quaternion); /* out of a packed struct */
    mavlink_quaternion_to_euler(quaternion, &roll_rad, &pitch_rad, &yaw_rad);
    return (true_report){.time_s = (double)sent.time_usec * 1e-6,
                         .lat_e7 = sent.lat,
                         .lon_e7 = sent.lon,
                         .altitude_m = sent.alt * 1e-3,
                         .velocity_mps = {sent.vx * 0.01, sent.vy * 0.01, sent.vz * 0.01},
                         .body_spin_radps = {sent.rollspeed, sent.pitchspeed, sent.yawspeed},
                         .attitude = in_degrees(roll_rad, pitch_rad, yaw_rad)};
}

/* Before their first step, both report a latitude and longitude of zero. */
static bool is_sound(const true_report *report)
{
    const euler_angles *turn = &report->attitude;
    return report->time_s > 0 && (report->lat_e7 || report->lon_e7) &&
           isfinite(report->altitude_m + vec3_norm(report->velocity_mps) +
                    vec3_norm(report->body_spin_radps) + turn->roll_deg + turn->pitch_deg +
                    turn->yaw_deg);
}

bool truth_hear(truth_reader *reader, const mavlink_message_t *message)
{
    true_report report = {0};
    if (message->msgid == MAVLINK_MSG_ID_SYSTEM_TIME) {
        mavlink_system_time_t sent;
        mavlink_msg_system_time_decode(message, &sent);
        reader->stamp_s = sent.time_boot_ms * 1e-3;
    } else if (message->msgid == MAVLINK_MSG_ID_SIM_STATE) {
        report = from_ardupilot(message, reader->stamp_s);
        reader->stamp_s = 0;
    } else if (message->msgid == MAVLINK_MSG_ID_HIL_STATE_QUATERNION) {
        report = from_px4(message);
    }
    if (!is_sound(&report))
        return false;
    take(reader, &report);
    return true;
}

/* ArduPilot sends messages of one rate together, and SYSTEM_TIME before SIM_STATE. */
int truth_messages(uint8_t autopilot, uint32_t ids[TRUTH_MAX_MESSAGES])
{
    const bool px4 = autopilot == MAV_AUTOPILOT_PX4;
    ids[0] = px4 ? MAVLINK_MSG_ID_HIL_STATE_QUATERNION : MAVLINK_MSG_ID_SIM_STATE;
    ids[1] = MAVLINK_MSG_ID_SYSTEM_TIME;
    return px4 ? 1 : 2;
}
