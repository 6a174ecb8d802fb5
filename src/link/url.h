/* A link's address, as MAVProxy, pymavlink and MAVSDK spell it:
 *
 *   /dev/ttyAMA0[:BAUD]  /dev/ttyAMA0,BAUD  serial:///dev/ttyAMA0:BAUD
 *   udpin:[HOST:]PORT    udp:[HOST:]PORT    HOST:PORT       listen
 *   udpout:[HOST:]PORT                                      send first
 *   tcp:[HOST:]PORT      tcpout:[HOST:]PORT                 connect
 *   tcpin:[HOST:]PORT                                       listen
 *
 * Two slashes may follow the scheme. Without a host it is 127.0.0.1. */
#ifndef ALIGHT_LINK_URL_H
#define ALIGHT_LINK_URL_H

#include <alight/alight.h>

typedef enum { URL_SERIAL, URL_UDP_IN, URL_UDP_OUT, URL_TCP_IN, URL_TCP_OUT } url_kind;

typedef struct {
    url_kind kind;
    char place[256]; /* a device, or a host */
    int number;      /* its baud rate, or its port */
    char name[280];  /* the whole, with nothing left to a default */
} link_url;

alight_status url_parse(const char *text, link_url *url, alight_error *error);

#endif
