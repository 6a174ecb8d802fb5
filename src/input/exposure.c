#include "input/exposure.h"

#include <math.h>

double exposure_time(exposure_clock *clock, double stream_s, double driver_s, double arrival_s)
{
    /* Most V4L2 drivers stamp with the steady clock. One that does not is far from it. */
    const double max_driver_delay_s = 5.0;
    if (driver_s <= arrival_s && arrival_s - driver_s < max_driver_delay_s)
        return driver_s;
    /* A link only ever adds delay, so the quickest picture so far ties the two clocks. The tie
     * slips by more than two crystals drift apart. */
    const double slip = 0.001;
    const double slipped_s =
        clock->has_begun ? clock->offset_s + slip * (arrival_s - clock->arrival_s) : INFINITY;
    *clock = (exposure_clock){true, fmin(slipped_s, arrival_s - stream_s), arrival_s};
    return stream_s + clock->offset_s;
}
