/* Bytes to and from one peer over serial, UDP or TCP, without blocking. A device that goes away is
 * opened again, and a connection that ends or falls silent is made again. */
#ifndef ALIGHT_LINK_PORT_H
#define ALIGHT_LINK_PORT_H

#include <alight/alight.h>

typedef struct link_port link_port;

enum { PORT_READ_BYTES = 65536 }; /* holds any datagram */

alight_status port_open(const char *url, link_port **out, alight_error *error);
void port_close(link_port *port); /* accepts NULL */
const char *port_name(const link_port *port);
int port_descriptor(const link_port *port); /* to wait on; -1 between connections */

/* Who sent a datagram to a listening port. All else is from the peer. */
typedef enum {
    PORT_FROM_PEER,
    PORT_FROM_UNCHOSEN, /* anyone before there is a peer; afterwards, another port of its host */
    PORT_FROM_STRANGER
} port_sender;

typedef struct {
    const uint8_t *bytes; /* the port's, until the next read */
    size_t size;          /* 0 if nothing has come */
    port_sender sender;
} port_input;

port_input port_read(link_port *port, double now_s);

/* Makes the sender of the last input the peer. A listening UDP port writes to nobody else. */
void port_choose_sender(link_port *port);

/* Takes a packet whole or not at all: one that cannot go now would be stale later. */
bool port_write(link_port *port, const uint8_t *bytes, size_t size);

#endif
