/* What a link hears, with this file in the port's place, and a pilot that acts on it. The first
 * byte is the link's rights. Then each datagram is a byte of flags, the time since the last in
 * hundredths of a second, a message id, a length and that many bytes. Those are framed with a true
 * checksum, unless the flags say RAW. Accepted is what makes a vehicle known. */
#include "fuzz.h"
#include "link/guidance.h"
#include "link/session.h"
#include "link/settings.h"

enum { RAW = 1, STRANGER = 2, OTHER_PORT = 4, OTHER_COMPONENT = 8, HIGH_ID = 16, HEAD_BYTES = 4 };

struct link_port {
    port_input waiting;
    link_rights rights;
};

static link_port only_port;

alight_status port_open(G_GNUC_UNUSED const char *url, link_port **out,
                        G_GNUC_UNUSED alight_error *error)
{
    *out = &only_port;
    return ALIGHT_OK;
}

void port_close(G_GNUC_UNUSED link_port *port)
{
}

const char *port_name(G_GNUC_UNUSED const link_port *port)
{
    return "nowhere";
}

int port_descriptor(G_GNUC_UNUSED const link_port *port)
{
    return -1;
}

port_input port_read(link_port *port, G_GNUC_UNUSED double now_s)
{
    const port_input input = port->waiting;
    port->waiting.size = 0;
    return input;
}

void port_choose_sender(G_GNUC_UNUSED link_port *port)
{
}

/* Whatever is heard, nothing goes out above the link's rights, and no velocity is unknown. */
bool port_write(link_port *port, const uint8_t *bytes, size_t size)
{
    wire_reader reader = {0};
    wire_packet sent;
    REQUIRE(wire_next(&reader, &bytes, &size, &sent));
    const mavlink_message_t *message = &sent.message;
    if (message->msgid == MAVLINK_MSG_ID_SET_POSITION_TARGET_LOCAL_NED) {
        mavlink_set_position_target_local_ned_t target;
        mavlink_msg_set_position_target_local_ned_decode(message, &target);
        REQUIRE(port->rights >= LINK_GUIDE && isfinite(target.vx + target.vy + target.vz));
    } else if (message->msgid == MAVLINK_MSG_ID_COMMAND_LONG) {
        const int command = mavlink_msg_command_long_get_command(message);
        REQUIRE(command != MAV_CMD_DO_SET_MODE || port->rights >= LINK_GUIDE);
        REQUIRE(command != MAV_CMD_COMPONENT_ARM_DISARM || port->rights >= LINK_LAUNCH);
    }
    return true;
}

static void on_news(G_GNUC_UNUSED void *context, const char *line)
{
    for (; *line; line++)
        REQUIRE(g_ascii_isprint(*line));
}

static size_t frame(const uint8_t *head, byte_span payload, mavlink_status_t *encoder, uint8_t *out)
{
    mavlink_message_t message = {.msgid = head[2] + (head[0] & HIGH_ID ? 256 : 0)};
    const mavlink_msg_entry_t *known = mavlink_get_msg_entry(message.msgid);
    memcpy(_MAV_PAYLOAD_NON_CONST(&message), payload.data, payload.size);
    mavlink_finalize_message_buffer(&message, 1, head[0] & OTHER_COMPONENT ? MAV_COMP_ID_GIMBAL : 1,
                                    encoder, 0, (uint8_t)MAX(payload.size, 1),
                                    known ? known->crc_extra : 0);
    return mavlink_msg_to_send_buffer(out, &message);
}

static void converse(vehicle_link *link, alight_pilot *pilot, byte_span input)
{
    mavlink_status_t encoder = {0};
    for (double now_s = 100; input.size >= HEAD_BYTES;) {
        const uint8_t *head = input.data;
        const byte_span payload = {head + HEAD_BYTES, MIN(head[3], input.size - HEAD_BYTES)};
        input = (byte_span){payload.data + payload.size, input.size - HEAD_BYTES - payload.size};
        uint8_t packet[MAVLINK_MAX_PACKET_LEN];
        const byte_span datagram =
            head[0] & RAW ? payload : (byte_span){packet, frame(head, payload, &encoder, packet)};
        only_port.waiting = (port_input){datagram.data, datagram.size,
                                         head[0] & STRANGER     ? PORT_FROM_STRANGER
                                         : head[0] & OTHER_PORT ? PORT_FROM_UNCHOSEN
                                                                : PORT_FROM_PEER};
        now_s += head[1] / 100.0;
        link_poll(link, now_s);
        setting_finding findings[SETTINGS_MAX];
        (void)settings_review(link, &(settings_use){true, true, true, false, 0.5}, findings);
        link_feed_pilot(link, pilot);
        const alight_guide_output output = alight_pilot_step(pilot, now_s, NULL);
        link_follow(link, &output);
    }
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    if (input.size == 0)
        return REFUSE(error, "is empty");
    only_port = (link_port){.rights = (link_rights)(*input.data % (LINK_LAUNCH + 1))};
    alight_guide_options guiding = alight_guide_defaults();
    guiding.control = guiding.take_off = guiding.tilting = true; /* more than the link may allow */
    alight_options scanning = alight_options_defaults();
    scanning.builtin_model = false;
    const link_options options = {
        .rights = only_port.rights, .send_range = true, .tilting = true, .on_news = on_news};
    alight_pilot *pilot = NULL;
    vehicle_link *link = NULL;
    REQUIRE(alight_pilot_create(&guiding, &scanning, &pilot, error) == ALIGHT_OK);
    REQUIRE(link_open("", &options, &link, error) == ALIGHT_OK);
    converse(link, pilot, (byte_span){input.data + 1, input.size - 1});
    const bool found = link_state(link)->autopilot != LINK_NO_AUTOPILOT;
    link_close(link);
    alight_pilot_destroy(pilot);
    return found ? ALIGHT_OK : REFUSE(error, "no vehicle was heard");
}
