/* The processes that mpirun started together; without mpirun, this one alone. */
#ifndef ALIGHT_SIM_SYNTH_RANKS_H
#define ALIGHT_SIM_SYNTH_RANKS_H

#include <alight/alight.h>

typedef struct {
    int rank, count;
    bool launched;
} rank_group;

/* Once in a process, and on one thread. */
rank_group ranks_join(void);
void ranks_leave(const rank_group *group);

/* Each waits for every rank. All get the first failure, with its message; and the sum. */
alight_status ranks_agree(const rank_group *group, alight_status status, alight_error *error);
long ranks_sum(const rank_group *group, long value);

#endif
