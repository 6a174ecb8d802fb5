#include "input/errand.h"

#include <glib.h>

struct errand {
    void (*run)(void *data);
    void *data;
    GThread *thread;
    GAsyncQueue *finished;
};

static void *run_errand(void *data)
{
    errand *task = data;
    task->run(task->data);
    g_async_queue_push(task->finished, task);
    return NULL;
}

errand *errand_start(const char *name, void (*run)(void *data), void *data)
{
    errand *task = g_new(errand, 1);
    *task = (errand){.run = run, .data = data, .finished = g_async_queue_new()};
    task->thread = g_thread_new(name, run_errand, task);
    return task;
}

bool errand_finish(errand *task)
{
    if (!g_async_queue_timeout_pop(task->finished, (guint64)ERRAND_PATIENCE_S * G_USEC_PER_SEC))
        return false;
    g_thread_join(task->thread);
    g_async_queue_unref(task->finished);
    g_free(task);
    return true;
}
