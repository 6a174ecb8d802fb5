/* Spreads independent jobs over threads. */
#ifndef ALIGHT_RUN_PARALLEL_H
#define ALIGHT_RUN_PARALLEL_H

/* worker is below the number of threads, and no two jobs have the same one at once. */
typedef void parallel_job(void *context, int index, int worker);

/* Runs jobs 0 to count - 1. The caller is worker 0; threads of 1 or less start none. */
void parallel_run(int threads, int count, parallel_job *job, void *context);

#endif
