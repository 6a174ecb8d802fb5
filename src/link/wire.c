#include "link/wire.h"

#include <string.h>

typedef enum { FRAME_SHORT, FRAME_FALSE, FRAME_WHOLE } frame_verdict;

enum { V1_HEADER_BYTES = 1 + MAVLINK_CORE_HEADER_MAVLINK1_LEN };

static bool decode(wire_packet *packet)
{
    mavlink_message_t working = {0};
    mavlink_status_t status = {0};
    uint8_t framing = MAVLINK_FRAMING_INCOMPLETE;
    for (size_t i = 0; i < packet->size && framing == MAVLINK_FRAMING_INCOMPLETE; i++)
        framing =
            mavlink_frame_char_buffer(&working, &status, packet->bytes[i], &packet->message, NULL);
    return framing == MAVLINK_FRAMING_OK;
}

/* Whether a packet starts at the first byte held. */
static frame_verdict frame(const wire_reader *reader, wire_packet *packet)
{
    const uint8_t *at = reader->bytes + reader->start;
    const size_t held = reader->end - reader->start;
    if (!held)
        return FRAME_SHORT;
    const bool v2 = at[0] == MAVLINK_STX;
    if (!v2 && at[0] != MAVLINK_STX_MAVLINK1)
        return FRAME_FALSE;
    const size_t header = v2 ? MAVLINK_NUM_HEADER_BYTES : V1_HEADER_BYTES;
    if (held < header)
        return FRAME_SHORT;

    const uint32_t id = v2 ? at[7] | (uint32_t)at[8] << 8 | (uint32_t)at[9] << 16 : at[5];
    const mavlink_msg_entry_t *known = mavlink_get_msg_entry(id);
    const bool trusted = v2 && reader->trusted_system && at[5] == reader->trusted_system &&
                         at[6] == reader->trusted_component;
    if (!known && !trusted)
        return FRAME_FALSE;
    if (v2 ? at[2] & ~MAVLINK_IFLAG_MASK : at[1] > known->max_msg_len)
        return FRAME_FALSE;

    const bool is_signed = v2 && (at[2] & MAVLINK_IFLAG_SIGNED);
    packet->bytes = at;
    packet->size =
        header + at[1] + MAVLINK_NUM_CHECKSUM_BYTES + (is_signed ? MAVLINK_SIGNATURE_BLOCK_LEN : 0);
    if (held < packet->size)
        return FRAME_SHORT;
    if (known)
        return decode(packet) ? FRAME_WHOLE : FRAME_FALSE;
    packet->message =
        (mavlink_message_t){.seq = at[4], .sysid = at[5], .compid = at[6], .msgid = id};
    return FRAME_WHOLE;
}

static void refill(wire_reader *reader, const uint8_t **bytes, size_t *size)
{
    const size_t held = reader->end - reader->start, room = sizeof reader->bytes - held;
    const size_t taken = *size < room ? *size : room;
    memmove(reader->bytes, reader->bytes + reader->start, held);
    memcpy(reader->bytes + held, *bytes, taken);
    reader->start = 0;
    reader->end = held + taken;
    *bytes += taken;
    *size -= taken;
}

bool wire_next(wire_reader *reader, const uint8_t **bytes, size_t *size, wire_packet *packet)
{
    for (;;) {
        switch (frame(reader, packet)) {
        case FRAME_WHOLE:
            reader->start += packet->size;
            return true;
        case FRAME_FALSE:
            reader->start++;
            reader->garbage_bytes++;
            break;
        case FRAME_SHORT:
            if (!*size)
                return false;
            refill(reader, bytes, size);
        }
    }
}
