/* The processes that mpirun started together; without mpirun, this one alone. */
#ifndef ALIGHT_RUN_RANKS_H
#define ALIGHT_RUN_RANKS_H

#include <alight/alight.h>

/* What the MPI module gives. Its reductions and its broadcast wait for every rank. */
typedef struct {
    void (*join)(int *rank, int *count, int *local_rank, int *local_count);
    long (*least)(long value);
    long (*sum)(long value);
    void (*broadcast)(void *bytes, int size, int from_rank);
    void (*leave)(void);
    void (*add)(double *values, int count);
    void (*add_floats)(float *values, int count);
} mpi_functions;

ALIGHT_API const mpi_functions *alight_mpi_functions(void);

typedef struct {
    int rank, count;
    const mpi_functions *mpi;    /* NULL when alone */
    int local_rank, local_count; /* among those on this machine */
} rank_group;

/* Once in a process, and on one thread. On failure the group is this process alone. */
alight_status ranks_join(rank_group *group, alight_error *error);
void ranks_leave(const rank_group *group);

/* Each waits for every rank. All get the first failure, with its message; and the sum. */
alight_status ranks_agree(const rank_group *group, alight_status status, alight_error *error);
long ranks_sum(const rank_group *group, long value);

/* These wait too, and take a NULL group as this process alone. Each value becomes its sum over the
 * ranks; the bytes become rank 0's. */
void ranks_add(const rank_group *group, double *values, int count);
void ranks_add_floats(const rank_group *group, float *values, int count);
void ranks_broadcast(const rank_group *group, void *bytes, int size);

/* The same from any rank. */
void ranks_share(const rank_group *group, void *bytes, int size, int from_rank);

#endif
