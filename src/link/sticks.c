/* Whether the pilot is moving the roll or pitch stick. In GUIDED and LAND, ArduPilot changes no
 * mode for that, and PX4 does in OFFBOARD only if it is set to. */
#include "link/session.h"

#include <glib.h>
#include <stdlib.h>

static const double MOVED = 0.2; /* of the way from the centre to the end */
enum { CENTRE_US = 1500, TRAVEL_US = 500, LEAST_US = 800, MOST_US = 2200, PX4_TRAVEL = 1000 };

/* NAN without a signal. */
static double channel_travel(vehicle_link *link, const mavlink_rc_channels_t *radio,
                             const char *map_parameter, int usual_channel)
{
    const uint16_t pulses_us[] = {
        radio->chan1_raw,  radio->chan2_raw,  radio->chan3_raw,  radio->chan4_raw,
        radio->chan5_raw,  radio->chan6_raw,  radio->chan7_raw,  radio->chan8_raw,
        radio->chan9_raw,  radio->chan10_raw, radio->chan11_raw, radio->chan12_raw,
        radio->chan13_raw, radio->chan14_raw, radio->chan15_raw, radio->chan16_raw};
    double mapped = NAN;
    /* Until it is known, the channel may be the throttle's. */
    if (link_read_parameter(link, map_parameter, &mapped) == LINK_PARAMETER_PENDING)
        return NAN;
    mapped = isnan(mapped) ? usual_channel : mapped;
    if (!(mapped >= 1 && mapped <= min_int(radio->chancount, G_N_ELEMENTS(pulses_us))))
        return NAN;
    const int channel = (int)mapped, pulse_us = pulses_us[channel - 1];
    if (pulse_us < LEAST_US || pulse_us > MOST_US)
        return NAN;
    char trim[24];
    g_snprintf(trim, sizeof trim, "RC%d_TRIM", channel);
    return (pulse_us - parameters_value_or(link, trim, CENTRE_US)) / TRAVEL_US;
}

static double axis_travel(int value)
{
    return abs(value) <= PX4_TRAVEL ? (double)value / PX4_TRAVEL : NAN;
}

void sticks_hear(vehicle_link *link, const mavlink_message_t *message)
{
    double roll = NAN, pitch = NAN;
    if (message->msgid == MAVLINK_MSG_ID_MANUAL_CONTROL) {
        mavlink_manual_control_t manual;
        mavlink_msg_manual_control_decode(message, &manual);
        roll = axis_travel(manual.y);
        pitch = axis_travel(manual.x);
    } else if (link->vehicle.autopilot == LINK_ARDUPILOT) {
        mavlink_rc_channels_t radio;
        mavlink_msg_rc_channels_decode(message, &radio);
        roll = channel_travel(link, &radio, "RCMAP_ROLL", 1);
        pitch = channel_travel(link, &radio, "RCMAP_PITCH", 2);
    }
    const double travel = fmax(fabs(roll), fabs(pitch));
    if (isnan(travel))
        return;
    link->vehicle.sticks_moved = travel > MOVED;
    control_hear_sticks(link);
}
