/* Chooses the one vehicle, and hands its messages to the parts that read them. */
#include "link/session.h"

#include "base/status.h"

#include <glib.h>
#include <stdarg.h>

static const double HEARTBEAT_S = 1.0, LOST_S = 3.0;
enum { MAX_READS = 256 }; /* in one poll, so that a flood cannot hold up the caller */

alight_status link_open(const char *url, const link_options *options, vehicle_link **out,
                        alight_error *error)
{
    *out = NULL;
    if (options->system_id < 0 || options->system_id > UINT8_MAX)
        return alight_fail(error, ALIGHT_BAD_INPUT, "a system id is from 1 to 255, and not %d",
                           options->system_id);
    link_port *port = NULL;
    const alight_status status = port_open(url, &port, error);
    if (status != ALIGHT_OK)
        return status;

    vehicle_link *link = g_new0(vehicle_link, 1);
    link->options = *options;
    link->port = port;
    /* A companion shares its vehicle's id, and never poses as a ground station. */
    link->own_system = options->system_id ? options->system_id : 1;
    link->heartbeat_sent_s = link->timesync.asked_s = link->notice.due_s = -INFINITY;
    link->timesync.clock = clock_unknown();
    link->vehicle.heartbeat_time_s = link->vehicle.round_trip_s = NAN;
    link->control = (control_state){.needs_switch = options->await_switch,
                                    .parting_until_s = -INFINITY,
                                    .setpoint_s = -INFINITY,
                                    .mode_asked_s = -INFINITY};
    telemetry_forget(link);
    *out = link;
    return ALIGHT_OK;
}

void link_close(vehicle_link *link)
{
    if (link)
        port_close(link->port);
    g_free(link);
}

const char *link_name(const vehicle_link *link)
{
    return port_name(link->port);
}

int link_descriptor(const vehicle_link *link)
{
    return port_descriptor(link->port);
}

const link_vehicle *link_state(const vehicle_link *link)
{
    return &link->vehicle;
}

bool session_transmit(vehicle_link *link)
{
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    const size_t size = mavlink_msg_to_send_buffer(bytes, &link->outgoing);
    if (!port_write(link->port, bytes, size))
        return false;
    if (link->options.on_packet)
        link->options.on_packet(link->options.context, true, bytes, size);
    return true;
}

bool session_may(const vehicle_link *link, link_rights rights)
{
    return link->vehicle.autopilot != LINK_NO_AUTOPILOT && link->options.rights >= rights;
}

void session_news(vehicle_link *link, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        if (!g_ascii_isprint(*at))
            *at = ' ';
    if (link->options.on_news)
        link->options.on_news(link->options.context, g_strchomp(line));
}

bool session_due(const vehicle_link *link, double *last_s, double period_s)
{
    if (link->now_s - *last_s < period_s)
        return false;
    /* Keeps the rate, but makes up for no pause. */
    *last_s = link->now_s - *last_s < 1.5 * period_s ? *last_s + period_s : link->now_s;
    return true;
}

void session_restarted(vehicle_link *link)
{
    session_news(link, "the autopilot has restarted");
    link->vehicle.pose.resets++;
    link->parameter_count = 0;
    telemetry_forget(link);
    streams_restart(link);
    control_hear_restart(link);
}

/* ---- Whose messages count ---- */

/* A plane or a rover numbers its modes otherwise, and peripherals too name an autopilot. */
static link_autopilot recognise(const mavlink_heartbeat_t *heartbeat)
{
    switch (heartbeat->type) {
    case MAV_TYPE_QUADROTOR:
    case MAV_TYPE_COAXIAL:
    case MAV_TYPE_HELICOPTER:
    case MAV_TYPE_HEXAROTOR:
    case MAV_TYPE_OCTOROTOR:
    case MAV_TYPE_TRICOPTER:
    case MAV_TYPE_DECAROTOR:
    case MAV_TYPE_DODECAROTOR:
    case MAV_TYPE_GENERIC_MULTIROTOR:
        if (heartbeat->autopilot == MAV_AUTOPILOT_ARDUPILOTMEGA)
            return LINK_ARDUPILOT;
        return heartbeat->autopilot == MAV_AUTOPILOT_PX4 ? LINK_PX4 : LINK_NO_AUTOPILOT;
    default:
        return LINK_NO_AUTOPILOT;
    }
}

static bool is_autopilot(const vehicle_link *link, const mavlink_message_t *message)
{
    return link->vehicle.autopilot != LINK_NO_AUTOPILOT &&
           message->sysid == link->vehicle.system_id &&
           message->compid == link->autopilot_component;
}

static void tell_of_stranger(vehicle_link *link, const mavlink_message_t *message, const char *why)
{
    if (!link->told_of_stranger)
        session_news(link, "ignoring system %d: %s", message->sysid, why);
    link->told_of_stranger = true;
}

/* Whether this is the heartbeat of the vehicle, or of one that becomes it. A vehicle that has
 * fallen silent may come back from another port, as behind a router that was restarted. */
static bool accept_heartbeat(vehicle_link *link, const mavlink_message_t *message,
                             const mavlink_heartbeat_t *heartbeat, port_sender sender)
{
    link_vehicle *vehicle = &link->vehicle;
    const link_autopilot autopilot = recognise(heartbeat);
    const bool first = vehicle->autopilot == LINK_NO_AUTOPILOT;
    if (autopilot == LINK_NO_AUTOPILOT) {
        if (first && heartbeat->autopilot != MAV_AUTOPILOT_INVALID)
            tell_of_stranger(link, message, "it is not a multirotor with ArduPilot or PX4");
        return false;
    }
    const int wanted = first ? link->options.system_id : vehicle->system_id;
    const bool same =
        is_autopilot(link, message) && autopilot == vehicle->autopilot &&
        (sender == PORT_FROM_PEER || (sender == PORT_FROM_UNCHOSEN && !vehicle->connected));
    if (first ? !message->sysid || (wanted && message->sysid != wanted) : !same) {
        tell_of_stranger(link, message, "it is another vehicle");
        return false;
    }
    if (first) {
        vehicle->autopilot = autopilot;
        vehicle->system_id = link->own_system = link->reader.trusted_system = message->sysid;
        link->autopilot_component = link->reader.trusted_component = message->compid;
        link->told_of_stranger = false;
    }
    if (!vehicle->connected) {
        session_news(link, "%s %s, system %d, on %s", first ? "found" : "hearing again from",
                     link_autopilot_name(autopilot), vehicle->system_id, link_name(link));
        port_choose_sender(link->port);
        vehicle->connected = true;
        link->sequence = message->seq - 1;
        link->heartbeat_sent_s = -INFINITY;
        streams_restart(link);
    }
    vehicle->heartbeat_time_s = link->now_s;
    return true;
}

/* ---- Reading ---- */

static void hear_answer(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_command_ack_t answer;
    mavlink_msg_command_ack_decode(message, &answer);
    if ((answer.target_system && answer.target_system != link->own_system) ||
        (answer.target_component && answer.target_component != OWN_COMPONENT))
        return;
    command_answer(&link->streams.command, &answer);
    command_answer(&link->control.command, &answer);
    command_answer(&link->gimbal.command, &answer);
}

static void hear_autopilot(vehicle_link *link, const mavlink_message_t *message)
{
    const uint8_t skipped = message->seq - link->sequence - 1;
    link->vehicle.lost_packets += skipped < 128 ? skipped : 0; /* or it is a late one */
    link->sequence = message->seq;
    link->heard_s = link->now_s;
    switch (message->msgid) {
    case MAVLINK_MSG_ID_TIMESYNC:
        timesync_hear(link, message);
        break;
    case MAVLINK_MSG_ID_COMMAND_ACK:
        hear_answer(link, message);
        break;
    case MAVLINK_MSG_ID_PARAM_VALUE:
        parameters_hear(link, message);
        break;
    case MAVLINK_MSG_ID_RC_CHANNELS:
    case MAVLINK_MSG_ID_MANUAL_CONTROL:
        sticks_hear(link, message);
        break;
    default:
        telemetry_hear(link, message);
    }
}

/* Gives who the packet's sender is, now that it has been heard. */
static port_sender hear(vehicle_link *link, const wire_packet *packet, port_sender sender)
{
    const mavlink_message_t *message = &packet->message;
    mavlink_heartbeat_t heartbeat;
    bool vehicles_heartbeat = false;
    if (message->msgid == MAVLINK_MSG_ID_HEARTBEAT) {
        mavlink_msg_heartbeat_decode(message, &heartbeat);
        vehicles_heartbeat = accept_heartbeat(link, message, &heartbeat, sender);
    }
    sender = vehicles_heartbeat ? PORT_FROM_PEER : sender;
    const bool chosen = link->vehicle.autopilot != LINK_NO_AUTOPILOT;
    if (!chosen || sender != PORT_FROM_PEER || message->sysid != link->vehicle.system_id) {
        link->vehicle.strangers_packets += chosen;
        return sender;
    }
    link->vehicle.packets++;
    if (link->options.on_packet)
        link->options.on_packet(link->options.context, false, packet->bytes, packet->size);
    if (vehicles_heartbeat)
        control_hear_heartbeat(link, &heartbeat);
    if (message->msgid == MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS)
        gimbal_hear(link, message);
    if (is_autopilot(link, message))
        hear_autopilot(link, message);
    return sender;
}

static void read_input(vehicle_link *link)
{
    for (int i = 0; i < MAX_READS; i++) {
        port_input input = port_read(link->port, link->now_s);
        if (!input.size)
            break;
        /* The peer's packets may span datagrams, so nobody else's bytes may come between. */
        wire_reader others = {0};
        wire_reader *reader = input.sender == PORT_FROM_PEER ? &link->reader : &others;
        wire_packet packet;
        while (wire_next(reader, &input.bytes, &input.size, &packet))
            input.sender = hear(link, &packet, input.sender);
    }
    link->vehicle.garbage_bytes = link->reader.garbage_bytes;
}

void link_poll(vehicle_link *link, double now_s)
{
    link->now_s = now_s;
    control_hear_silence(link, now_s - link->heard_s); /* first, so that our own stall counts */
    read_input(link);
    if (link->vehicle.connected && now_s - link->vehicle.heartbeat_time_s > LOST_S) {
        link->vehicle.connected = false;
        session_news(link, "no heartbeat from the autopilot for %.0f s", LOST_S);
    }
    if (session_due(link, &link->heartbeat_sent_s, HEARTBEAT_S)) {
        const mavlink_heartbeat_t heartbeat = {.type = MAV_TYPE_ONBOARD_CONTROLLER,
                                               .autopilot = MAV_AUTOPILOT_INVALID,
                                               .system_status = MAV_STATE_ACTIVE};
        (void)SESSION_SEND(link, heartbeat, &heartbeat);
    }
    telemetry_poll(link);
    control_poll(link);
    if (!link->vehicle.connected)
        return;
    timesync_poll(link);
    streams_poll(link);
    parameters_poll(link);
}
