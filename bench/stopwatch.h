#ifndef ALIGHT_BENCH_STOPWATCH_H
#define ALIGHT_BENCH_STOPWATCH_H

#include <time.h>

typedef struct {
    double cpu_ms, wall_ms;
} cost;

static inline double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* -1 starts the stopwatch and 1 stops it. */
static inline void mark(cost *watch, int sign)
{
    watch->cpu_ms += sign * clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    watch->wall_ms += sign * clock_ms(CLOCK_MONOTONIC);
}

#endif
