/* A simulated vehicle's true state, out of MAVLink: ArduPilot's SIM_STATE or PX4's
 * HIL_STATE_QUATERNION. No estimate is read. */
#ifndef ALIGHT_SIM_LIVE_TRUTH_H
#define ALIGHT_SIM_LIVE_TRUTH_H

#include "geometry/geodesy.h"
#include "link/wire.h"
#include "sim/vehicle/vehicle.h"

/* Zero is a new one. */
typedef struct {
    /* Its time is since the autopilot started, and its position is from where it was first heard.
     */
    vehicle_state state;
    bool has_state;
    geo_point origin;
    double origin_altitude_m;
    double stamp_s; /* for the next SIM_STATE, which has none; or 0 */
} truth_reader;

/* True if the message has changed the state. */
bool truth_hear(truth_reader *reader, const mavlink_message_t *message);

enum { TRUTH_MAX_MESSAGES = 2 };

/* Which messages to ask this autopilot for, all at one rate. Gives their count. */
int truth_messages(uint8_t autopilot, uint32_t ids[TRUTH_MAX_MESSAGES]);

#endif
