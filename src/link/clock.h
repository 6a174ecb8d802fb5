/* Puts the autopilot's clock on ours. Every exchange bounds the offset between them; the bounds are
 * intersected, and widened as the clocks may drift. So one quick round trip among many slow ones
 * is enough, and nothing is averaged. */
#ifndef ALIGHT_LINK_CLOCK_H
#define ALIGHT_LINK_CLOCK_H

#include <stdbool.h>

typedef struct {
    double low_s, high_s; /* ours minus theirs; low_s is infinite until a round trip */
    double updated_s;     /* ours */
    double newest_s;      /* theirs */
} link_clock;

link_clock clock_unknown(void);
bool clock_is_matched(const link_clock *clock);

/* Their clock read theirs_s at some time from sent_s to now_s; sent_s is -INFINITY for a message
 * that we did not ask for. False, and it starts afresh, if that cannot be the same clock. */
bool clock_observe(link_clock *clock, double theirs_s, double sent_s, double now_s);

double clock_to_ours(const link_clock *clock, double theirs_s);

#endif
