#include "sim/live/pace.h"

#include <math.h>

double pace_now_s(pace_clock *clock, double wall_s)
{
    const double waited_s = wall_s - clock->wall_s;
    const double ahead_s = fmin(waited_s, PACE_TICK_S) + fmax(waited_s - PACE_SILENT_S, 0);
    return clock->read_s = fmax(clock->read_s, clock->tick_s + ahead_s);
}

double pace_tick(pace_clock *clock, double simulator_s, double wall_s)
{
    const double step_s = simulator_s - clock->simulator_s;
    if (clock->wall_s > 0 && step_s >= 0 && wall_s - clock->wall_s <= PACE_SILENT_S)
        clock->tick_s += step_s;
    else
        clock->tick_s = pace_now_s(clock, wall_s);
    clock->simulator_s = simulator_s;
    clock->wall_s = wall_s;
    return clock->tick_s;
}
