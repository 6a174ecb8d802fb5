#include "run/parallel.h"

#include "run/scratch.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    parallel_job *job;
    void *context;
    int count;
    atomic_int next_index, next_worker;
} job_queue;

static void drain(job_queue *queue, int worker)
{
    for (int index = queue->next_index++; index < queue->count; index = queue->next_index++)
        queue->job(queue->context, index, worker);
}

static void *work(void *data)
{
    job_queue *queue = data;
    drain(queue, ++queue->next_worker);
    return NULL;
}

void parallel_run(int threads, int count, parallel_job *job, void *context)
{
    job_queue queue = {.job = job, .context = context, .count = count};
    const int helper_count = MAX(MIN(threads, count) - 1, 0);
    g_autofree GThread **helpers = SCRATCH(GThread *, helper_count);
    for (int i = 0; i < helper_count; i++)
        helpers[i] = g_thread_new("worker", work, &queue);
    drain(&queue, 0);
    for (int i = 0; i < helper_count; i++)
        g_thread_join(helpers[i]);
}
