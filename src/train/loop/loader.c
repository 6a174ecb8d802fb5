#include "train/loop/loader.h"

enum { DEPTH = 3 };
enum { STREAM_OF_ORDER, STREAM_OF_SAMPLES };

typedef struct shelf shelf;

typedef struct {
    shelf *owner;
    int sample;
    random_stream random;
    alight_status status;
    alight_error error;
} slot_job;

struct shelf {
    task_batch *batch;
    slot_job *jobs;
    int64_t first_position; /* among the samples of the whole run */
    int unfilled;
};

struct loader {
    const train_task *task;
    loader_plan plan;
    int first_slot, slots; /* this rank's part of a batch */
    int *order, sample_count;
    int64_t ordered_pass, next_batch;
    shelf shelves[DEPTH];
    GThreadPool *pool;
    GMutex lock;
    GCond filled;
};

static void fill_slot(void *item, void *context)
{
    loader *source = context;
    slot_job *job = item;
    job->status = task_fill(source->task, source->plan.split, job->sample,
                            source->plan.augmented ? &job->random : NULL, job->owner->batch,
                            (int)(job - job->owner->jobs), &job->error);
    g_mutex_lock(&source->lock);
    if (--job->owner->unfilled == 0)
        g_cond_signal(&source->filled);
    g_mutex_unlock(&source->lock);
}

static random_stream stream_for(const loader *source, int purpose, int64_t key)
{
    const random_stream root = random_seeded(source->plan.seed);
    const random_stream branch = random_fork(&root, (uint64_t)purpose);
    return random_fork(&branch, (uint64_t)key);
}

static int sample_at(loader *source, int64_t position)
{
    const int64_t pass = position / source->sample_count;
    if (!source->plan.shuffled)
        return (int)position;
    if (pass != source->ordered_pass) {
        random_stream random = stream_for(source, STREAM_OF_ORDER, pass);
        for (int i = 0; i < source->sample_count; i++) {
            const int other = random_below(&random, i + 1);
            source->order[i] = source->order[other];
            source->order[other] = i;
        }
        source->ordered_pass = pass;
    }
    return source->order[position % source->sample_count];
}

static void order_batch(loader *source, int64_t number)
{
    shelf *place = &source->shelves[number % DEPTH];
    place->first_position = number * source->plan.batch + source->first_slot;
    const int64_t left = source->sample_count - place->first_position;
    const int size = source->plan.shuffled ? source->slots : (int)CLAMP(left, 0, source->slots);
    place->batch->size = place->unfilled = size;
    for (int slot = 0; slot < size; slot++) {
        const int64_t position = place->first_position + slot;
        place->jobs[slot] = (slot_job){.owner = place,
                                       .sample = sample_at(source, position),
                                       .random = stream_for(source, STREAM_OF_SAMPLES, position)};
        g_thread_pool_push(source->pool, &place->jobs[slot], NULL);
    }
}

loader *loader_start(const train_task *task, const loader_plan *plan)
{
    const int ranks = MAX(plan->ranks, 1), first_slot = plan->batch * plan->rank / ranks;
    loader *source = g_new(loader, 1);
    *source = (loader){.task = task,
                       .plan = *plan,
                       .first_slot = first_slot,
                       .slots = plan->batch * (plan->rank + 1) / ranks - first_slot,
                       .sample_count = task_sample_count(task, plan->split),
                       .ordered_pass = -1,
                       .next_batch = plan->first_batch};
    source->order = g_new0(int, source->sample_count);
    g_mutex_init(&source->lock);
    g_cond_init(&source->filled);
    source->pool = g_thread_pool_new(fill_slot, source, plan->threads, TRUE, NULL);
    for (int i = 0; i < DEPTH; i++)
        source->shelves[i] = (shelf){.batch = task_batch_create(task, source->slots),
                                     .jobs = g_new(slot_job, source->slots)};
    for (int i = 0; i < DEPTH - 1; i++)
        order_batch(source, plan->first_batch + i);
    return source;
}

void loader_stop(loader *source)
{
    g_thread_pool_free(source->pool, TRUE, TRUE);
    for (int i = 0; i < DEPTH; i++) {
        task_batch_destroy(source->shelves[i].batch);
        g_free(source->shelves[i].jobs);
    }
    g_mutex_clear(&source->lock);
    g_cond_clear(&source->filled);
    g_free(source->order);
    g_free(source);
}

alight_status loader_next(loader *source, const task_batch **batch, engine_batch *pass,
                          alight_error *error)
{
    const shelf *place = &source->shelves[source->next_batch % DEPTH];
    order_batch(source, source->next_batch++ + DEPTH - 1);
    g_mutex_lock(&source->lock);
    while (place->unfilled > 0)
        g_cond_wait(&source->filled, &source->lock);
    g_mutex_unlock(&source->lock);

    *batch = place->batch->size > 0 ? place->batch : NULL;
    pass->samples = place->batch->size;
    pass->first_sample = (uint64_t)place->first_position;
    pass->inputs[0].pixels = place->batch->inputs[0];
    for (int i = 1; i < TASK_MAX_INPUTS; i++)
        pass->inputs[i].planes = place->batch->inputs[i];
    for (int slot = 0; slot < place->batch->size; slot++)
        if (place->jobs[slot].status != ALIGHT_OK) {
            *error = place->jobs[slot].error;
            return place->jobs[slot].status;
        }
    return ALIGHT_OK;
}
