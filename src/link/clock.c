#include "link/clock.h"

#include <math.h>

static const double DRIFT = 3e-4;    /* several times a poor crystal's */
static const double REORDER_S = 2.0; /* no message is overtaken by so much */
static const double LEAP_S = 5.0;

link_clock clock_unknown(void)
{
    return (link_clock){.low_s = -INFINITY, .high_s = INFINITY, .newest_s = -INFINITY};
}

bool clock_is_matched(const link_clock *clock)
{
    return isfinite(clock->low_s);
}

bool clock_observe(link_clock *clock, double theirs_s, double sent_s, double now_s)
{
    const double low_s = sent_s - theirs_s, high_s = now_s - theirs_s;
    const bool same = theirs_s > clock->newest_s - REORDER_S && high_s > clock->low_s - LEAP_S &&
                      low_s < clock->high_s + LEAP_S;
    if (!same)
        *clock = clock_unknown();

    const double drift_s = DRIFT * fabs(now_s - clock->updated_s);
    clock->low_s = fmax(clock->low_s - drift_s, low_s);
    clock->high_s = fmin(clock->high_s + drift_s, high_s);
    if (clock->low_s > clock->high_s) { /* one of the clocks has slipped: believe the newest */
        clock->low_s = isfinite(low_s) ? low_s : high_s;
        clock->high_s = high_s;
    }
    clock->updated_s = now_s;
    clock->newest_s = fmax(clock->newest_s, theirs_s);
    return same;
}

double clock_to_ours(const link_clock *clock, double theirs_s)
{
    return theirs_s +
           (clock_is_matched(clock) ? (clock->low_s + clock->high_s) / 2 : clock->high_s);
}
