/* A clock that keeps a simulator's pace. A busy machine then slows a flight down, and does not make
 * its telemetry late. While the simulator is silent it keeps the wall's pace, so time-outs work. */
#ifndef ALIGHT_SIM_LIVE_PACE_H
#define ALIGHT_SIM_LIVE_PACE_H

#define PACE_TICK_S 0.01  /* between the simulator's reports */
#define PACE_SILENT_S 2.0 /* of the wall: a longer pause is no longer waited out */

/* Zero is a new one. */
typedef struct {
    double tick_s, simulator_s, wall_s; /* on the three clocks, at the last report */
    double read_s;
} pace_clock;

/* Gives the report's time on this clock. */
double pace_tick(pace_clock *clock, double simulator_s, double wall_s);

/* Never less than before. */
double pace_now_s(pace_clock *clock, double wall_s);

#endif
