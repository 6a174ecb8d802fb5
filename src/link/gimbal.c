/* A tilting camera, on a gimbal that the autopilot manages. */
#include "link/session.h"

static const double PATIENCE_S = 0.5, PERIOD_S = 0.1, STALE_S = 1.0, LEAST_CHANGE_DEG = 0.5;
enum { ARDUPILOT_SERVO_MOUNT = 1 };

void link_tilt_camera(vehicle_link *link, double mount_pitch_deg)
{
    gimbal_state *state = &link->gimbal;
    link_command *command = &state->command;
    if (!session_may(link, LINK_ADVISE) || !link->options.tilting || !link->vehicle.connected ||
        link->vehicle.control == LINK_CONTROL_ENDED || !isfinite(mount_pitch_deg))
        return;
    command_repeat(link, command);
    if (command->state == COMMAND_PENDING)
        return;
    if (command->state == COMMAND_REFUSED || command->state == COMMAND_UNANSWERED) {
        if (link->now_s - command->sent_s < STALE_S)
            return;
        if (!state->refused)
            session_news(link, "the autopilot does not tilt the camera; is its gimbal set up?");
        state->refused = true;
        state->claimed = false;
        state->asked_deg = NAN;
    }
    if (link->vehicle.autopilot == LINK_PX4 && !state->claimed) { /* it obeys one controller */
        state->claimed = true;
        const mavlink_command_long_t claim = {.command = MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE,
                                              .param1 = link->own_system,
                                              .param2 = OWN_COMPONENT,
                                              .param3 = -1,
                                              .param4 = -1};
        command_start(link, command, claim, PATIENCE_S);
        return;
    }
    if (fabs(mount_pitch_deg - state->asked_deg) < LEAST_CHANGE_DEG ||
        (!isnan(state->asked_deg) && link->now_s - command->sent_s < PERIOD_S))
        return;
    state->asked_deg = mount_pitch_deg;
    const mavlink_command_long_t tilt = {.command = MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW,
                                         .param1 = (float)(mount_pitch_deg - 90),
                                         .param3 = NAN,
                                         .param4 = NAN,
                                         .param5 = GIMBAL_MANAGER_FLAGS_ROLL_LOCK |
                                                   GIMBAL_MANAGER_FLAGS_PITCH_LOCK};
    command_start(link, command, tilt, PATIENCE_S);
}

/* Gimbals report from the horizon, but each autopilot reports its own servos' angles on the body.
 */
static bool reports_on_body(vehicle_link *link, const mavlink_message_t *message, unsigned flags)
{
    if (message->compid != link->autopilot_component)
        return false;
    if (link->vehicle.autopilot == LINK_PX4)
        return !(flags & GIMBAL_DEVICE_FLAGS_PITCH_LOCK);
    return parameters_value_or(link, "MNT1_TYPE", NAN) == ARDUPILOT_SERVO_MOUNT;
}

void gimbal_hear(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_gimbal_device_attitude_status_t status;
    mavlink_msg_gimbal_device_attitude_status_decode(message, &status);
    const float *q = status.q;
    const double norm = square(q[0]) + square(q[1]) + square(q[2]) + square(q[3]);
    if (!link->options.tilting || !(fabs(norm - 1) < 0.01))
        return;
    gimbal_state *state = &link->gimbal;
    float matrix[3][3];
    mavlink_quaternion_to_dcm(q, matrix);
    for (int i = 0; i < 9; i++)
        state->attitude.m[i / 3][i % 3] = matrix[i / 3][i % 3];
    state->on_body = reports_on_body(link, message, status.flags);
    state->from_north =
        !(status.flags & GIMBAL_DEVICE_FLAGS_YAW_IN_VEHICLE_FRAME) &&
        (status.flags & (GIMBAL_DEVICE_FLAGS_YAW_IN_EARTH_FRAME | GIMBAL_DEVICE_FLAGS_YAW_LOCK));
    state->reported_s = link->now_s;
}

euler_angles gimbal_mount(const vehicle_link *link, euler_angles body)
{
    const gimbal_state *state = &link->gimbal;
    if (link->now_s - state->reported_s > STALE_S)
        return (euler_angles){NAN, NAN, NAN};
    mat3 body_from_gimbal = state->attitude;
    if (!state->on_body) {
        body.yaw_deg = state->from_north ? body.yaw_deg : 0;
        body_from_gimbal = mat3_mul(mat3_transpose(attitude_from_euler(body)), state->attitude);
    }
    /* At rest a gimbal looks forward, and a mount down. */
    return attitude_to_euler(
        mat3_mul(body_from_gimbal, attitude_from_euler((euler_angles){.pitch_deg = 90})));
}
