/* One more thread, which runs one job at a time beside its owner. It sleeps between jobs. */
#ifndef ALIGHT_BASE_WORKER_H
#define ALIGHT_BASE_WORKER_H

typedef struct worker worker;

/* NULL if there is no memory or no thread to be had. */
worker *worker_create(void);
void worker_destroy(worker *helper); /* accepts NULL */

/* The job before must have been finished. With NULL for helper, the job runs here and now. */
void worker_start(worker *helper, void (*job)(void *), void *argument);

/* Waits for the job, if there is one. Accepts NULL. */
void worker_finish(worker *helper);

#endif
