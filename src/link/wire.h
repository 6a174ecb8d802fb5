/* Finds MAVLink packets in a stream of bytes. The official parser, left to itself, loses every good
 * packet within the length that a false start claims; this goes back and finds them. */
#ifndef ALIGHT_LINK_WIRE_H
#define ALIGHT_LINK_WIRE_H

#include <ardupilotmega/mavlink.h>
#include <stdbool.h>

/* Zero is a new one. */
typedef struct {
    uint8_t bytes[2 * MAVLINK_MAX_PACKET_LEN];
    size_t start, end;
    unsigned long garbage_bytes;
    /* Optional. This sender's messages of other dialects, which cannot be checked, are passed on.
     */
    uint8_t trusted_system, trusted_component;
} wire_reader;

typedef struct {
    const uint8_t *bytes; /* the reader's, until its next call */
    size_t size;
    mavlink_message_t message; /* of another dialect's, only the header is filled in */
} wire_packet;

/* Takes input, advancing *bytes and *size, until it has a packet. False when it needs more. */
bool wire_next(wire_reader *reader, const uint8_t **bytes, size_t *size, wire_packet *packet);

#endif
