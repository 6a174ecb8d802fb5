/* Reads parameters by name. An autopilot may say nothing of a name that it lacks, so absence is
 * silence from one whose heartbeat still comes. */
#include "link/session.h"

#include <glib.h>
#include <string.h>

static const double PATIENCE_S = 0.3;
enum { MAX_TRIES = 8, MAX_AT_ONCE = 8, NAME_BYTES = MAVLINK_MSG_PARAM_VALUE_FIELD_PARAM_ID_LEN };

static parameter_entry *find(vehicle_link *link, const char *name)
{
    for (int i = 0; i < link->parameter_count; i++)
        if (strncmp(link->parameters[i].name, name, NAME_BYTES) == 0)
            return &link->parameters[i];
    return NULL;
}

link_parameter link_read_parameter(vehicle_link *link, const char *name, double *value)
{
    *value = NAN;
    parameter_entry *entry = find(link, name);
    if (strlen(name) > NAME_BYTES || (!entry && link->parameter_count == MAX_PARAMETERS))
        return LINK_PARAMETER_ABSENT;
    if (!entry) {
        entry = &link->parameters[link->parameter_count++];
        *entry = (parameter_entry){.value = NAN, .asked_s = -INFINITY};
        g_strlcpy(entry->name, name, sizeof entry->name);
    }
    *value = entry->value;
    return entry->state;
}

double parameters_value_or(vehicle_link *link, const char *name, double fallback)
{
    double value = NAN;
    return link_read_parameter(link, name, &value) == LINK_PARAMETER_KNOWN ? value : fallback;
}

void parameters_hear(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_param_value_t reply;
    mavlink_msg_param_value_decode(message, &reply);
    parameter_entry *entry = find(link, reply.param_id);
    if (!entry)
        return;
    /* ArduPilot converts an integer to a float; PX4 puts its bytes there. */
    const mavlink_param_union_t bytes = {.param_float = reply.param_value};
    const bool raw =
        link->vehicle.autopilot == LINK_PX4 && reply.param_type != MAV_PARAM_TYPE_REAL32;
    entry->value = raw ? (double)bytes.param_int32 : reply.param_value;
    entry->state = LINK_PARAMETER_KNOWN;
}

void parameters_poll(vehicle_link *link)
{
    int waiting = 0;
    for (int i = 0; i < link->parameter_count && waiting < MAX_AT_ONCE; i++) {
        parameter_entry *entry = &link->parameters[i];
        if (entry->state != LINK_PARAMETER_PENDING)
            continue;
        waiting++;
        if (link->now_s - entry->asked_s < PATIENCE_S)
            continue;
        if (entry->tries == MAX_TRIES) {
            if (link->vehicle.heartbeat_time_s > entry->asked_s)
                entry->state = LINK_PARAMETER_ABSENT;
            continue;
        }
        mavlink_param_request_read_t request = {.target_system = link->vehicle.system_id,
                                                .target_component = link->autopilot_component,
                                                .param_index = -1};
        memcpy(request.param_id, entry->name, NAME_BYTES);
        entry->asked_s = link->now_s;
        /* A try into a link that has just gone dead shows nothing. */
        entry->tries += link->now_s - link->vehicle.heartbeat_time_s < 1.0;
        (void)SESSION_SEND(link, param_request_read, &request);
    }
}
