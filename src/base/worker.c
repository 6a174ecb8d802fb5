#include "base/worker.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*job)(void *); /* NULL once it is done */
    void *argument;
    bool closing;
};

static void *serve(void *context)
{
    worker *helper = context;
    pthread_mutex_lock(&helper->lock);
    while (helper->job || !helper->closing) {
        if (!helper->job) {
            pthread_cond_wait(&helper->changed, &helper->lock);
            continue;
        }
        pthread_mutex_unlock(&helper->lock);
        helper->job(helper->argument);
        pthread_mutex_lock(&helper->lock);
        helper->job = NULL;
        pthread_cond_signal(&helper->changed);
    }
    pthread_mutex_unlock(&helper->lock);
    return NULL;
}

worker *worker_create(void)
{
    worker *helper = malloc(sizeof *helper);
    if (!helper)
        return NULL;
    *helper = (worker){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&helper->thread, NULL, serve, helper) == 0)
        return helper;
    free(helper);
    return NULL;
}

void worker_destroy(worker *helper)
{
    if (!helper)
        return;
    pthread_mutex_lock(&helper->lock);
    helper->closing = true;
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_signal(&helper->changed);
    pthread_join(helper->thread, NULL);
    pthread_cond_destroy(&helper->changed);
    pthread_mutex_destroy(&helper->lock);
    free(helper);
}

void worker_start(worker *helper, void (*job)(void *), void *argument)
{
    if (!helper) {
        job(argument);
        return;
    }
    pthread_mutex_lock(&helper->lock);
    helper->job = job;
    helper->argument = argument;
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_signal(&helper->changed);
}

void worker_finish(worker *helper)
{
    if (!helper)
        return;
    pthread_mutex_lock(&helper->lock);
    while (helper->job)
        pthread_cond_wait(&helper->changed, &helper->lock);
    pthread_mutex_unlock(&helper->lock);
}
