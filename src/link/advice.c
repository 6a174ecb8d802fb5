/* What the autopilot and its pilot are told, and may ignore. */
#include "link/session.h"

#include <string.h>

enum { MIN_RANGE_CM = 5, MAX_RANGE_CM = 10000 };

/* No frame suits both autopilots. ArduPilot takes out the tilt itself, and divides by `distance`;
 * PX4 wants the pad's own place, and no offset. */
bool link_send_target(vehicle_link *link, vec3 body_m, vec3 ned_m)
{
    const bool px4 = link->vehicle.autopilot == LINK_PX4;
    const vec3 place_m = px4 ? ned_m : body_m;
    if (!session_may(link, LINK_ADVISE) || !isfinite(vec3_norm(place_m)) ||
        !(px4 || vec3_norm(body_m) > 0))
        return false;
    const mavlink_landing_target_t target = {
        .time_usec = (uint64_t)llround(link->now_s * 1e6), /* the clock that TIMESYNC is given */
        .frame = px4 ? MAV_FRAME_LOCAL_NED : MAV_FRAME_BODY_FRD,
        .position_valid = 1,
        .x = (float)place_m.x,
        .y = (float)place_m.y,
        .z = (float)place_m.z,
        .distance = (float)vec3_norm(body_m),
        .angle_x = (float)atan2(body_m.y, body_m.z),
        .angle_y = (float)atan2(-body_m.x, body_m.z),
        .q = {1, 0, 0, 0},
        .type = LANDING_TARGET_TYPE_VISION_OTHER};
    return SESSION_SEND(link, landing_target, &target);
}

bool link_send_range(vehicle_link *link, double range_m)
{
    const double range_cm = round(range_m * 100);
    if (!session_may(link, LINK_ADVISE) || !link->options.send_range ||
        !(range_cm >= MIN_RANGE_CM && range_cm <= MAX_RANGE_CM))
        return false;
    const mavlink_distance_sensor_t range = {.time_boot_ms = session_time_ms(link),
                                             .min_distance = MIN_RANGE_CM,
                                             .max_distance = MAX_RANGE_CM,
                                             .current_distance = (uint16_t)range_cm,
                                             .type = MAV_DISTANCE_SENSOR_UNKNOWN,
                                             .orientation = MAV_SENSOR_ROTATION_PITCH_270,
                                             .covariance = UINT8_MAX};
    return SESSION_SEND(link, distance_sensor, &range);
}

bool link_send_text(vehicle_link *link, link_severity severity, const char *text)
{
    static const uint8_t severities[] = {[LINK_NOTICE] = MAV_SEVERITY_NOTICE,
                                         [LINK_WARNING] = MAV_SEVERITY_WARNING,
                                         [LINK_CRITICAL] = MAV_SEVERITY_CRITICAL};
    if (!session_may(link, LINK_ADVISE))
        return false;
    short_text whole = {0};
    text_add(&whole, "Alight: %s", text);
    const size_t length = strlen(whole.bytes), room = MAVLINK_MSG_STATUSTEXT_FIELD_TEXT_LEN;
    /* Parts share an id other than 0, and the last is one that is not full. */
    const size_t parts = length <= room ? 1 : length / room + 1;
    link->text_id = link->text_id % UINT16_MAX + 1;
    bool sent = true;
    for (size_t i = 0; i < parts; i++) {
        mavlink_statustext_t part = {
            .severity = severities[severity], .id = parts > 1 ? link->text_id : 0, .chunk_seq = i};
        const char *start = whole.bytes + i * room;
        memcpy(part.text, start, strnlen(start, room));
        sent &= SESSION_SEND(link, statustext, &part);
    }
    return sent;
}
