/* TIMESYNC both ways: ours tells when telemetry was true, and PX4's lets it read our stamps. */
#include "link/session.h"

static const double PERIOD_S = 0.2;

static int64_t now_ns(const vehicle_link *link)
{
    const int64_t time_ns = llround(link->now_s * 1e9);
    return time_ns ? time_ns : 1; /* 0 marks a request */
}

static void observe(vehicle_link *link, double theirs_s, double sent_s)
{
    if (!clock_observe(&link->timesync.clock, theirs_s, sent_s, link->now_s))
        session_restarted(link);
    link->vehicle.clock_matched = clock_is_matched(&link->timesync.clock);
}

void timesync_hear(vehicle_link *link, const mavlink_message_t *message)
{
    mavlink_timesync_t sync;
    mavlink_msg_timesync_decode(message, &sync);
    if (!sync.tc1) {
        const mavlink_timesync_t reply = {.tc1 = now_ns(link), .ts1 = sync.ts1};
        (void)SESSION_SEND(link, timesync, &reply);
        return;
    }
    for (int i = 0; i < MAX_TIME_REQUESTS; i++) {
        if (!sync.ts1 || link->timesync.asked_ns[i] != sync.ts1)
            continue;
        link->timesync.asked_ns[i] = 0;
        const double sent_s = (double)sync.ts1 * 1e-9, trip_s = link->now_s - sent_s;
        double *best_s = &link->vehicle.round_trip_s;
        *best_s = fmin(trip_s, *best_s + 0.05 * (trip_s - *best_s));
        observe(link, (double)sync.tc1 * 1e-9, sent_s);
    }
}

void timesync_poll(vehicle_link *link)
{
    timesync_state *state = &link->timesync;
    if (!session_due(link, &state->asked_s, PERIOD_S))
        return;
    const mavlink_timesync_t request = {.ts1 = now_ns(link)};
    state->asked_ns[state->asked_count++ % MAX_TIME_REQUESTS] = request.ts1;
    (void)SESSION_SEND(link, timesync, &request);
}

double timesync_stamp(vehicle_link *link, uint32_t time_boot_ms)
{
    observe(link, time_boot_ms * 1e-3, -INFINITY);
    return clock_to_ours(&link->timesync.clock, time_boot_ms * 1e-3);
}
