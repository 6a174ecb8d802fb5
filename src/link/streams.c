/* Asks for telemetry, one message at a time, and again whenever it is not coming. */
#include "link/session.h"

#include <glib.h>

static const double PATIENCE_S = 0.3, REVIEW_S = 5.0;
enum { ATTITUDE_HZ = 50, POSITION_HZ = 30 };

static const struct {
    int message;
    int hz;              /* 0 asks for it once */
    link_autopilot only; /* or both */
} streams[] = {
    {MAVLINK_MSG_ID_ATTITUDE, ATTITUDE_HZ, LINK_NO_AUTOPILOT},
    {MAVLINK_MSG_ID_LOCAL_POSITION_NED, POSITION_HZ, LINK_NO_AUTOPILOT},
    {MAVLINK_MSG_ID_EXTENDED_SYS_STATE, 5, LINK_NO_AUTOPILOT},
    {MAVLINK_MSG_ID_SYS_STATUS, 1, LINK_NO_AUTOPILOT},
    {MAVLINK_MSG_ID_HEARTBEAT, 4, LINK_ARDUPILOT}, /* the one at a change of mode may be lost */
    {MAVLINK_MSG_ID_RC_CHANNELS, 10, LINK_ARDUPILOT},
    {MAVLINK_MSG_ID_MANUAL_CONTROL, 10, LINK_PX4},
    {MAVLINK_MSG_ID_ESTIMATOR_STATUS, 5, LINK_PX4},
    {MAVLINK_MSG_ID_ODOMETRY, 5, LINK_PX4},
    {MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS, 20, LINK_NO_AUTOPILOT},
    {MAVLINK_MSG_ID_AUTOPILOT_VERSION, 0, LINK_NO_AUTOPILOT},
};

void streams_restart(vehicle_link *link)
{
    link->streams = (stream_state){0};
}

static bool is_wanted(const vehicle_link *link, size_t row)
{
    if (streams[row].message == MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS)
        return link->options.tilting;
    return streams[row].only == LINK_NO_AUTOPILOT || streams[row].only == link->vehicle.autopilot;
}

/* A ground station on the same channel may set its own, slower rates. */
static bool is_lacking(const vehicle_link *link)
{
    const link_vehicle *vehicle = &link->vehicle;
    return link->streams.some_unanswered || vehicle->attitude_hz < ATTITUDE_HZ / 2.0 ||
           (vehicle->armed && vehicle->position_hz < POSITION_HZ / 2.0) ||
           vehicle->ground == LINK_GROUND_UNKNOWN;
}

void streams_poll(vehicle_link *link)
{
    stream_state *state = &link->streams;
    command_repeat(link, &state->command);
    if (state->command.state == COMMAND_PENDING)
        return;
    if (state->command.state != COMMAND_IDLE) {
        state->some_unanswered |= state->command.state == COMMAND_UNANSWERED;
        state->command.state = COMMAND_IDLE;
        state->finished_s = link->now_s;
    }
    while (state->next < G_N_ELEMENTS(streams) && !is_wanted(link, state->next))
        state->next++;
    if (state->next < G_N_ELEMENTS(streams)) {
        const int hz = streams[state->next].hz;
        const mavlink_command_long_t request = {.command = hz ? MAV_CMD_SET_MESSAGE_INTERVAL
                                                              : MAV_CMD_REQUEST_MESSAGE,
                                                .param1 = streams[state->next++].message,
                                                .param2 = hz ? roundf(1e6F / hz) : 0};
        command_start(link, &state->command, request, PATIENCE_S);
    } else if (link->now_s - state->finished_s > REVIEW_S && is_lacking(link)) {
        streams_restart(link);
    }
}
