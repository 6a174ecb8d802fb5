#include "evaluate/fly/run.h"

#include "run/parallel.h"

typedef struct {
    const trials_plan *plan;
    trial_result *results;
    bool *ended;
    texture_store *store;
    GMutex lock;
    int done, share;
    alight_status status;
    alight_error *error;
} trials_run;

/* Ranks take the trials in turn. The first failure stands, and no more are begun. */
static void fly_one(void *context, int own_index, int worker)
{
    trials_run *run = context;
    const trials_plan *plan = run->plan;
    const int index = plan->ranks->rank + own_index * plan->ranks->count;
    const trial_watcher unwatched = {.goes_on = plan->watcher->goes_on};
    g_mutex_lock(&run->lock);
    const bool has_failed = run->status != ALIGHT_OK;
    g_mutex_unlock(&run->lock);
    if (has_failed)
        return;
    alight_error error;
    const alight_status status =
        trial_fly(plan->settings, plan->first + index, &plan->scanning[worker], run->store,
                  index ? &unwatched : plan->watcher, &run->results[index], &error);
    g_mutex_lock(&run->lock);
    if (status == ALIGHT_OK) {
        run->ended[index] = true;
        plan->ended(&run->results[index], ++run->done, run->share);
    } else if (run->status == ALIGHT_OK) {
        run->status = status;
        *run->error = error;
    }
    g_mutex_unlock(&run->lock);
}

alight_status trials_fly(const trials_plan *plan, trial_result *results, int *flown,
                         alight_error *error)
{
    const rank_group *ranks = plan->ranks;
    trials_run run = {.plan = plan,
                      .results = results,
                      .ended = g_new0(bool, plan->count),
                      .store = texture_store_new(),
                      .share = (plan->count - ranks->rank + ranks->count - 1) / ranks->count,
                      .error = error};
    g_mutex_init(&run.lock);
    parallel_run(plan->threads, run.share, fly_one, &run);
    g_mutex_clear(&run.lock);
    texture_store_free(run.store);
    const alight_status status = ranks_agree(ranks, run.status, error);
    for (*flown = 0; *flown < plan->count; ++*flown) {
        const int owner = *flown % ranks->count;
        ranks_share(ranks, &run.ended[*flown], sizeof *run.ended, owner);
        if (!run.ended[*flown])
            break;
        ranks_share(ranks, &results[*flown], sizeof *results, owner);
    }
    g_free(run.ended);
    return status;
}
