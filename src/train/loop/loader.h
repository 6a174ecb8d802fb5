/* Fills batches ahead of their use, on threads. A batch depends on the plan and its number alone.
 */
#ifndef ALIGHT_TRAIN_LOOP_LOADER_H
#define ALIGHT_TRAIN_LOOP_LOADER_H

#include "train/graph/engine.h"
#include "train/tasks/task.h"

typedef struct {
    dataset_split split;
    bool shuffled; /* endless passes, each in a new order; else one pass, in order */
    bool augmented;
    uint64_t seed;
    int batch;           /* of all ranks together */
    int rank, ranks;     /* which part of each batch; a single pass is not divided */
    int64_t first_batch; /* the number to begin with */
    int threads;
} loader_plan;

typedef struct loader loader;

loader *loader_start(const train_task *task, const loader_plan *plan);
void loader_stop(loader *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(loader, loader_stop)

/* Gives the next batch, or NULL after a single pass, and sets the samples, inputs and first_sample
 * of `pass` to it. It lasts until the next call. */
alight_status loader_next(loader *source, const task_batch **batch, engine_batch *pass,
                          alight_error *error);

#endif
