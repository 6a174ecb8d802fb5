#include "evaluate/sweep/run.h"

#include "base/status.h"
#include "run/claim.h"

#include <glib/gstdio.h>

static alight_status describe(sweep_run *run, alight_error *error)
{
    json_t *models = panel_describe(crew_panel(run->crew), error);
    if (!models)
        return ALIGHT_BAD_INPUT;
    run->about = json_pack("{ss ss si}", "alight", alight_version(), "command", "sweep", "version",
                           SWEEP_LOG_VERSION);
    json_object_update_new(run->about, plan_describe(run->options.plan));
    json_object_set_new(run->about, "models", models);
    return ALIGHT_OK;
}

/* Each machine reads its own copy of the models. */
static alight_status check_ranks_alike(const sweep_run *run, alight_error *error)
{
    char *text = json_dumps(run->about, 0);
    g_autofree char *own = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *leaders = g_strdup(own);
    free(text);
    ranks_broadcast(run->options.ranks, leaders, (int)strlen(leaders));
    return g_str_equal(own, leaders)
               ? ALIGHT_OK
               : alight_fail(error, ALIGHT_BAD_INPUT,
                             "rank %d has other models or settings than rank 0; give all the same",
                             run->options.ranks->rank);
}

static alight_status take_over_folder(sweep_run *run, alight_error *error)
{
    const sweep_options *options = &run->options;
    sweep_log stored = run->log;
    stored.folder = options->folder;
    json_t *owner = options->folder ? claim_load_json(options->folder, "run.json") : NULL;
    run->is_new = !json_equal(owner, run->about);
    json_decref(owner);
    const alight_status status =
        options->dry ? ALIGHT_OK
                     : claim_folder(options->folder, "sweep", run->about, &run->lock, error);
    if (status == ALIGHT_OK && !run->is_new)
        log_find_done(&stored, run->done);
    return status;
}

alight_status run_open(sweep_run *run, const sweep_options *options, alight_error *error)
{
    const rank_group *ranks = options->ranks;
    const int frame_count = options->plan->frame_count;
    *run = (sweep_run){
        .options = *options,
        .log = {options->dry ? NULL : options->folder, options->plan, options->model_count},
        .done = g_new0(bool, frame_count),
        .lock = -1};
    run->crew = crew_open(&run->log, options->models, options->threads, error);
    alight_status status =
        ranks_agree(ranks, run->crew ? describe(run, error) : ALIGHT_BAD_INPUT, error);
    status = status ? status : ranks_agree(ranks, check_ranks_alike(run, error), error);
    if (status == ALIGHT_OK)
        status = ranks_agree(ranks, ranks->rank ? ALIGHT_OK : take_over_folder(run, error), error);
    if (status)
        return status;
    ranks_broadcast(ranks, run->done, frame_count * (int)sizeof *run->done);
    for (int frame = 0; frame < frame_count; frame++)
        run->done_before += run->done[frame];
    return ALIGHT_OK;
}

/* A run that has stored no frame leaves nothing behind, so that a corrected command may follow. */
void run_close(sweep_run *run)
{
    const char *folder = run->log.folder;
    if (run->lock >= 0 && log_is_merged(&run->log))
        claim_remove_unfinished(folder);
    else if (run->lock >= 0 && claim_remove(folder, CLAIM_UNFINISHED) && run->is_new)
        claim_remove(folder, "run.json");
    g_clear_fd(&run->lock, NULL);
    crew_close(run->crew);
    json_decref(run->about);
    g_free(run->done);
}

static GArray *frames_left(const sweep_run *run)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(int));
    for (int frame = 0; frame < run->options.plan->frame_count; frame++)
        if (!run->done[frame])
            g_array_append_val(frames, frame);
    return frames;
}

/* Ranks take the frames in turn, so that each gets the same mix of cheap and dear ones. */
static alight_status fly(sweep_run *run, const int *frames, int count, crew_progress *progress,
                         double *took_s, alight_error *error)
{
    const rank_group *ranks = run->options.ranks;
    const gint64 began_us = g_get_monotonic_time();
    g_autofree int *own = g_new(int, count / ranks->count + 1);
    int own_count = 0;
    for (int i = 0; i < count; i++) {
        run->done[frames[i]] = true;
        if (i % ranks->count == ranks->rank)
            own[own_count++] = frames[i];
    }
    const alight_status status =
        ranks_agree(ranks, crew_fly(run->crew, own, own_count, progress, error), error);
    *took_s = (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
    return status;
}

static int trial_of(const sweep_plan *plan, int frame)
{
    return (int)(plan->shots[frame].view / orbit_preset(&plan->grid).frames_per_world);
}

/* Three flights: one that opens the models and builds the worlds, one that is spread over a trial,
 * and one frame of the next trial, which tells what a change of world costs. */
alight_status run_estimate(sweep_run *run, crew_progress *progress, sweep_estimate *estimate,
                           alight_error *error)
{
    enum { TIMED_EACH = 4, LEAST_TIMED = 24 };
    const sweep_plan *plan = run->options.plan;
    const int hands = (int)ranks_sum(run->options.ranks, run->options.threads);
    g_autoptr(GArray) list = frames_left(run);
    const int *left = (const int *)list->data, count = (int)list->len;
    const int warm = MIN(2 * hands, count / 2);
    const int timed = MIN(MAX(TIMED_EACH * hands, LEAST_TIMED), count - warm);
    *estimate = (sweep_estimate){NAN, 0};
    if (count == 0)
        return ALIGHT_OK;
    int end = warm + timed;
    while (end < count && trial_of(plan, left[end]) == trial_of(plan, left[warm]))
        end++;
    int *spread = g_new(int, timed);
    for (int i = 0; i < timed; i++) { /* one from each stretch, in time with no axis */
        const long from = (long)(end - warm) * i / timed, to = (long)(end - warm) * (i + 1) / timed;
        spread[i] = left[warm + from + random_hash((uint32_t)i, 0, 0) % (to - from)];
    }
    const int later_trials =
        end < count ? trial_of(plan, left[count - 1]) - trial_of(plan, left[end]) : 0;
    double warm_s = 0, timed_s = 0, change_s = 0;
    alight_status status = fly(run, left, warm, progress, &warm_s, error);
    status = status ? status : fly(run, spread, timed, progress, &timed_s, error);
    g_free(spread);
    if (status == ALIGHT_OK && end < count)
        status = fly(run, left + end, 1, progress, &change_s, error);
    const int taken = warm + timed + (end < count);
    estimate->frames_per_s = timed / timed_s;
    estimate->left_s = (count - taken) / estimate->frames_per_s + later_trials * change_s;
    if (run->options.dry)
        estimate->left_s += warm_s + timed_s + change_s;

    return status;
}

alight_status run_finish(sweep_run *run, crew_progress *progress, alight_error *error)
{
    const rank_group *ranks = run->options.ranks;
    g_autoptr(GArray) left = frames_left(run);
    double took_s = 0;
    const alight_status status =
        fly(run, (const int *)left->data, (int)left->len, progress, &took_s, error);
    return status
               ? status
               : ranks_agree(ranks, ranks->rank ? ALIGHT_OK : log_merge(&run->log, error), error);
}
