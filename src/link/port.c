#define _GNU_SOURCE /* accept4 */
#include "link/port.h"

#include "base/status.h"
#include "link/serial.h"
#include "link/url.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const double RETRY_S = 0.5, CONNECT_S = 3.0, SILENCE_S = 10.0;
enum { SOCKET_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC, UNDELIVERED_MS = 2000 };

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size; /* 0 for none */
} endpoint;

struct link_port {
    link_url url;
    endpoint address, peer, sender;
    int descriptor, listener;
    bool connecting;
    double tried_s, heard_s;
    uint8_t unsent[512]; /* the tail of a packet that a stream took in part */
    size_t unsent_size;
    uint8_t input[PORT_READ_BYTES];
};

static bool is_udp(const link_port *port)
{
    return port->url.kind == URL_UDP_IN || port->url.kind == URL_UDP_OUT;
}

static bool same_host(const endpoint *a, const endpoint *b)
{
    return a->any.sa_family == AF_INET ? a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr
                                       : IN6_ARE_ADDR_EQUAL(&a->v6.sin6_addr, &b->v6.sin6_addr);
}

static void set_option(int descriptor, int level, int name, int value)
{
    (void)setsockopt(descriptor, level, name, &value, sizeof value);
}

/* Autopilots speak IPv4, so it is preferred where a name such as localhost has both. */
static alight_status resolve(link_port *port, alight_error *error)
{
    char service[8];
    g_snprintf(service, sizeof service, "%d", port->url.number);
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int fault = getaddrinfo(port->url.place, service, &hints, &found);
    if (fault)
        return alight_fail(error, ALIGHT_IO_ERROR, "%s: %s; check the host's name", port->url.name,
                           gai_strerror(fault));
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        if (port->address.any.sa_family != AF_INET && each->ai_addrlen <= sizeof port->address.v6) {
            memcpy(&port->address.v6, each->ai_addr, each->ai_addrlen);
            port->address.size = each->ai_addrlen;
        }
    }
    freeaddrinfo(found);
    return ALIGHT_OK;
}

static bool open_socket(link_port *port)
{
    const endpoint *address = &port->address;
    const int opened =
        socket(address->any.sa_family, (is_udp(port) ? SOCK_DGRAM : SOCK_STREAM) | SOCKET_FLAGS, 0);
    if (opened < 0)
        return false;
    *(port->url.kind == URL_TCP_IN ? &port->listener : &port->descriptor) = opened;
    switch (port->url.kind) {
    case URL_UDP_IN:
        return bind(opened, &address->any, address->size) == 0;
    case URL_TCP_IN:
        set_option(opened, SOL_SOCKET, SO_REUSEADDR, 1);
        return bind(opened, &address->any, address->size) == 0 && listen(opened, 1) == 0;
    default:
        port->connecting = port->url.kind == URL_TCP_OUT;
        return connect(opened, &address->any, address->size) == 0 || errno == EINPROGRESS;
    }
}

static alight_status open_network(link_port *port, alight_error *error)
{
    const alight_status status = resolve(port, error);
    if (status != ALIGHT_OK || port->url.kind == URL_TCP_OUT || open_socket(port))
        return status;
    const int cause = errno;
    const char *remedy = "check the address and the network";
    if (cause == EADDRINUSE)
        remedy = "stop the program that listens there, or take another port";
    else if (cause == EADDRNOTAVAIL)
        remedy =
            "listen on one of this computer's addresses, or reach another with udpout: or tcp:";
    return alight_fail(error, ALIGHT_IO_ERROR, "%s: %s; %s", port->url.name, g_strerror(cause),
                       remedy);
}

alight_status port_open(const char *url, link_port **out, alight_error *error)
{
    link_port *port = g_new0(link_port, 1);
    port->descriptor = port->listener = -1;
    port->tried_s = -INFINITY;
    alight_status status = url_parse(url, &port->url, error);
    if (status == ALIGHT_OK)
        status = port->url.kind == URL_SERIAL
                     ? serial_open(port->url.place, port->url.number, &port->descriptor, error)
                     : open_network(port, error);
    if (status != ALIGHT_OK)
        port_close(g_steal_pointer(&port));
    *out = port;
    return status;
}

static void hang_up(link_port *port)
{
    if (port->descriptor >= 0)
        close(port->descriptor);
    port->descriptor = -1;
    port->connecting = false;
    port->unsent_size = 0;
}

void port_close(link_port *port)
{
    if (!port)
        return;
    hang_up(port);
    if (port->listener >= 0)
        close(port->listener);
    g_free(port);
}

const char *port_name(const link_port *port)
{
    return port->url.name;
}

int port_descriptor(const link_port *port)
{
    if (port->connecting)
        return -1;
    return port->descriptor >= 0 ? port->descriptor : port->listener;
}

static void begin_connection(link_port *port, double now_s)
{
    set_option(port->descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    /* Or setpoints from before an outage would be delivered after it. */
    set_option(port->descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, UNDELIVERED_MS);
    port->connecting = false;
    port->heard_s = now_s;
}

static void keep_stream_open(link_port *port, double now_s)
{
    if (port->descriptor < 0 && port->url.kind == URL_TCP_IN) {
        port->descriptor = accept4(port->listener, NULL, NULL, SOCKET_FLAGS);
        if (port->descriptor >= 0)
            begin_connection(port, now_s);
    } else if (port->descriptor < 0 && now_s - port->tried_s >= RETRY_S) {
        port->tried_s = now_s;
        if (port->url.kind == URL_SERIAL)
            (void)serial_open(port->url.place, port->url.number, &port->descriptor, NULL);
        else if (!open_socket(port))
            hang_up(port);
    }
    if (!port->connecting)
        return;
    struct pollfd wait = {.fd = port->descriptor, .events = POLLOUT};
    if (poll(&wait, 1, 0) > 0 && !(wait.revents & (POLLERR | POLLHUP)))
        begin_connection(port, now_s);
    else if (wait.revents || now_s - port->tried_s > CONNECT_S)
        hang_up(port);
}

static bool may_retry(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static port_input read_stream(link_port *port, double now_s)
{
    keep_stream_open(port, now_s);
    if (port->descriptor < 0 || port->connecting)
        return (port_input){0};
    const ssize_t size = read(port->descriptor, port->input, sizeof port->input);
    if (size > 0) {
        port->heard_s = now_s;
        return (port_input){port->input, (size_t)size, PORT_FROM_PEER};
    }
    const bool silent = port->url.kind != URL_SERIAL && now_s - port->heard_s > SILENCE_S;
    if (size == 0 || !may_retry() || silent)
        hang_up(port);
    return (port_input){0};
}

static port_input read_datagram(link_port *port)
{
    endpoint *sender = &port->sender;
    sender->size = sizeof sender->v6;
    const ssize_t size =
        recvfrom(port->descriptor, port->input, sizeof port->input, 0, &sender->any, &sender->size);
    port_input input = {port->input, size > 0 ? (size_t)size : 0, PORT_FROM_PEER};
    if (!input.size || port->url.kind == URL_UDP_OUT)
        return input;
    if (port->peer.size && !same_host(&port->peer, sender))
        input.sender = PORT_FROM_STRANGER;
    else if (!port->peer.size || port->peer.v4.sin_port != sender->v4.sin_port) /* IPv6's too */
        input.sender = PORT_FROM_UNCHOSEN;
    return input;
}

port_input port_read(link_port *port, double now_s)
{
    return is_udp(port) ? read_datagram(port) : read_stream(port, now_s);
}

void port_choose_sender(link_port *port)
{
    port->peer = port->sender;
}

/* Writes what it can of the unsent bytes. True if none are left. */
static bool flush(link_port *port)
{
    if (!port->unsent_size)
        return true;
    const ssize_t size =
        port->url.kind == URL_SERIAL
            ? write(port->descriptor, port->unsent, port->unsent_size)
            : send(port->descriptor, port->unsent, port->unsent_size, MSG_NOSIGNAL);
    if (size <= 0) /* a broken stream is closed by the next read */
        return false;
    port->unsent_size -= (size_t)size;
    memmove(port->unsent, port->unsent + size, port->unsent_size);
    return !port->unsent_size;
}

bool port_write(link_port *port, const uint8_t *bytes, size_t size)
{
    if (port->descriptor < 0 || port->connecting || size > sizeof port->unsent)
        return false;
    if (port->url.kind == URL_UDP_OUT)
        return send(port->descriptor, bytes, size, 0) >= 0;
    if (port->url.kind == URL_UDP_IN)
        return port->peer.size &&
               sendto(port->descriptor, bytes, size, 0, &port->peer.any, port->peer.size) >= 0;
    if (!flush(port))
        return false;
    memcpy(port->unsent, bytes, size);
    port->unsent_size = size;
    if (flush(port) || port->unsent_size < size)
        return true;
    port->unsent_size = 0;
    return false;
}
