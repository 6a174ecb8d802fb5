#include "sim/live/listener.h"

#include "link/port.h"
#include "sim/live/pace.h"
#include "sim/live/truth.h"

#include <glib.h>
#include <poll.h>
#include <stdatomic.h>

enum { WAIT_MS = 100, OWN_COMPONENT = MAV_COMP_ID_USER1 };

struct truth_listener {
    GThread *thread;
    atomic_bool stop;
    link_port *port;
    wire_reader wire;
    truth_reader reader;
    mavlink_status_t encoder;
    double step_s; /* between the last two states, or 0 if none came since the last heartbeat */

    GCond changed; /* this and the rest are under the lock */
    vehicle_state newest;
    double newest_s;
};

static GMutex lock;
static pace_clock pace;

static double wall_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

double listener_now_s(void)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    return pace_now_s(&pace, wall_s());
}

static void ask_for_truth(truth_listener *listener, const mavlink_message_t *heartbeat)
{
    uint32_t ids[TRUTH_MAX_MESSAGES];
    const int count = truth_messages(mavlink_msg_heartbeat_get_autopilot(heartbeat), ids);
    for (int i = 0; i < count; i++) {
        const mavlink_command_long_t command = {.target_system = heartbeat->sysid,
                                                .target_component = heartbeat->compid,
                                                .command = MAV_CMD_SET_MESSAGE_INTERVAL,
                                                .param1 = (float)ids[i],
                                                .param2 = (float)(PACE_TICK_S * G_USEC_PER_SEC)};
        mavlink_message_t message;
        mavlink_msg_command_long_encode_status(heartbeat->sysid, OWN_COMPONENT, &listener->encoder,
                                               &message, &command);
        uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
        (void)port_write(listener->port, bytes, mavlink_msg_to_send_buffer(bytes, &message));
    }
}

static void publish(truth_listener *listener)
{
    const vehicle_state *state = &listener->reader.state;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    listener->step_s = state->time_s - listener->newest.time_s;
    listener->newest = *state;
    listener->newest_s = pace_tick(&pace, state->time_s, wall_s());
    g_cond_signal(&listener->changed);
}

static void hear(truth_listener *listener, const mavlink_message_t *message, port_sender sender)
{
    if (message->compid != MAV_COMP_ID_AUTOPILOT1)
        return;
    if (sender == PORT_FROM_UNCHOSEN)
        port_choose_sender(listener->port);
    if (truth_hear(&listener->reader, message))
        publish(listener);
    if (message->msgid != MAVLINK_MSG_ID_HEARTBEAT)
        return;
    if (!(listener->step_s > 0 && listener->step_s < 2 * PACE_TICK_S))
        ask_for_truth(listener, message);
    listener->step_s = 0;
}

static void *listen_for_truth(void *data)
{
    truth_listener *listener = data;
    while (!listener->stop) {
        struct pollfd wanted = {.fd = port_descriptor(listener->port), .events = POLLIN};
        (void)poll(&wanted, 1, WAIT_MS);
        port_input input = port_read(listener->port, wall_s());
        wire_packet packet;
        while (input.sender != PORT_FROM_STRANGER &&
               wire_next(&listener->wire, &input.bytes, &input.size, &packet))
            hear(listener, &packet.message, input.sender);
    }
    return NULL;
}

truth_listener *listener_start(const char *url, alight_error *error)
{
    link_port *port = NULL;
    if (port_open(url, &port, error))
        return NULL;
    truth_listener *listener = g_new0(truth_listener, 1);
    listener->port = port;
    listener->newest_s = NAN;
    g_cond_init(&listener->changed);
    listener->thread = g_thread_new("truth", listen_for_truth, listener);
    return listener;
}

void listener_stop(truth_listener *listener)
{
    if (!listener)
        return;
    listener->stop = true;
    g_thread_join(listener->thread);
    port_close(listener->port);
    g_cond_clear(&listener->changed);
    g_free(listener);
}

bool listener_await(truth_listener *listener, double from_s, vehicle_state *truth, double *time_s)
{
    const gint64 end_us = g_get_monotonic_time() + G_USEC_PER_SEC;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    while (!(listener->newest_s >= from_s))
        if (!g_cond_wait_until(&listener->changed, &lock, end_us))
            return false;
    *truth = listener->newest;
    *time_s = listener->newest_s;
    return true;
}
