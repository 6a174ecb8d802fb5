#include "train/loop/train.h"

#include "dataset/mix.h"
#include "input/files.h"
#include "run/claim.h"
#include "train/loop/checkpoint.h"
#include "train/loop/data.h"
#include "train/loop/deliver.h"
#include "train/loop/network.h"
#include "train/loop/record.h"
#include "train/loop/results.h"
#include "train/loop/steps.h"

#include <glib/gstdio.h>

static void tell_notes(const train_run *run, const dataset_notes *notes)
{
    for (guint i = 0; notes->items && i < notes->items->len; i++) {
        const dataset_note *note = notes->items->pdata[i];
        g_autofree char *count = g_strdup_printf(" (%ld)", note->count);
        run_note(run, "%s: %s%s", note->is_loss ? "Not used" : "Note", note->text,
                 note->count > 1 ? count : "");
    }
}

static alight_status open_task(train_run *run, dataset_notes *notes, alight_error *error)
{
    const train_settings *settings = &run->settings;
    g_auto(GStrv) only = settings->only ? g_strsplit(settings->only, ",", -1) : NULL;
    for (char **name = only; name && *name; name++)
        g_strstrip(*name);
    task_options options = {.task = settings->task,
                            .arch = settings->arch,
                            .augment = settings->augment,
                            .loss = settings->loss,
                            .camera_angle = settings->camera_angle,
                            .crop_padding = settings->crop_padding,
                            .class_names = (const char *const *)only,
                            .inherited = run->inherited,
                            .cache_bytes = (size_t)settings->cache_mb * 1000000 /
                                           (size_t)run->ranks->local_count,
                            .threads = run->threads};
    settings_size(settings, &options.width_px, &options.height_px);
    run->task = task_open(&options, run->set, notes, error);
    if (!run->task)
        return ALIGHT_BAD_INPUT;
    const int samples = task_sample_count(run->task, SPLIT_TRAIN);
    run->judged = task_sample_count(run->task, SPLIT_VAL) > 0 ? SPLIT_VAL : SPLIT_TRAIN;
    if (samples == 0 || (run->judged != SPLIT_VAL && !settings->split))
        return REFUSE(error, "%s: its %s split has no samples; add labels, or give another --split",
                      settings->data, samples == 0 ? "training" : "validation");
    if (run->architecture->task != ALIGHT_TASK_ALL && mix_is_file(settings->data))
        notes_loss(notes, "the parts' shares and keep_px, which are for --arch alight");
    if (run->judged != SPLIT_VAL)
        notes_remark(notes,
                     "nothing is set aside for validation, so training samples choose the model");
    run->epoch_steps = settings->epoch_steps ? settings->epoch_steps
                                             : (samples + settings->batch - 1) / settings->batch;
    run->total_steps = run->epoch_steps * settings->epochs;
    return ALIGHT_OK;
}

/* All that can be refused without writing anything. A finished run gets no network. */
static alight_status prepare(train_run *run, alight_error *error)
{
    if (record_settle(run, error))
        return ALIGHT_BAD_INPUT;
    dataset_notes notes = {0};
    run->set = data_read(&run->settings, &notes, error);
    alight_status status = run->set ? record_data(run, error) : ALIGHT_BAD_INPUT;
    const bool is_finished = run_has(run, RUN_RESULTS);
    status = status || is_finished ? status : open_task(run, &notes, error);
    if (status == ALIGHT_OK)
        tell_notes(run, &notes);
    notes_clear(&notes);
    return status || is_finished ? status : network_prepare(run, error);
}

static alight_status foresee_delivery(train_run *run, alight_error *error)
{
    const alight_status status = deliver_rehearse(run, error);
    const double needed_s = run_spent_s(run) + budget_reserve_s(&run->state.clock);
    if (status || needed_s < 60 * run->settings.minutes)
        return status;
    return REFUSE(error,
                  "--minutes %g leaves no time to train: reading the data, export and scoring "
                  "take about %.2g here; give more",
                  run->settings.minutes, needed_s / 60);
}

static alight_status take_folder(train_run *run, int *lock, alight_error *error)
{
    const char *folder = run->request->folder;
    const bool is_new = !run_has(run, RUN_RECORD);
    alight_status status = claim_folder(folder, "train", run->record, lock, error);
    if (status == ALIGHT_OK && run->settings.minutes > 0 && !run_has(run, RUN_CHECKPOINT)) {
        status = foresee_delivery(run, error);
        if (status && is_new)
            claim_remove(folder, RUN_RECORD);
    }
    return status ? status : data_write_splits(run->set, folder, error);
}

static alight_status check_ranks_alike(const train_run *run, alight_error *error)
{
    char own[128] = "", first[sizeof own];
    (void)g_snprintf(own, sizeof own, "%s %" JSON_INTEGER_FORMAT " %d", run->identity,
                     run->state.step, !run->runner);
    memcpy(first, own, sizeof own);
    ranks_broadcast(run->ranks, first, sizeof first);
    alight_status status = ALIGHT_OK;
    if (!g_str_equal(own, first))
        status = REFUSE(error,
                        "rank %d sees other data, options or checkpoints than rank 0; give "
                        "every rank the same --data and a shared --out",
                        run->ranks->rank);
    return ranks_agree(run->ranks, status, error);
}

static alight_status pick_up(train_run *run, alight_error *error)
{
    if (run_has(run, RUN_CHECKPOINT) && checkpoint_load(run, error))
        return ALIGHT_BAD_INPUT;
    run->earlier_s = run->state.clock.spent_s;
    run_note(run, "%s: %zu parameters; %d train, %d val, %d test samples; %s", run->settings.arch,
             graph_trainable_count(run->net), task_sample_count(run->task, SPLIT_TRAIN),
             task_sample_count(run->task, SPLIT_VAL), task_sample_count(run->task, SPLIT_TEST),
             run->machine);
    if (run->state.step > 0)
        run_note(run, "Resuming after step %" JSON_INTEGER_FORMAT ".", run->state.step);
    return ALIGHT_OK;
}

static alight_status deliver(train_run *run, json_t **out, alight_error *error)
{
    g_clear_pointer(&run->runner, engine_destroy);
    run_note(run, "Exporting and scoring the best model.");
    json_auto_t *results = results_create(run);
    alight_status status = deliver_models(run, results, error);
    json_object_set_new(results, "seconds", json_real(run_spent_s(run)));
    status = status ? status : results_save(run, results, error);
    *out = status ? NULL : g_steal_pointer(&results);
    return status;
}

static alight_status recall(const train_run *run, json_t **results, alight_error *error)
{
    *results = claim_load_json(run->request->folder, RUN_RESULTS);
    if (json_integer_value(json_object_get(*results, "train_format")) == RUN_FORMAT) {
        run_note(run, "The run has finished already; --from trains its model further.");
        return ALIGHT_OK;
    }
    g_clear_pointer(results, json_decref);
    return REFUSE(error, "%s/" RUN_RESULTS ": is damaged; delete it, and --resume writes it again",
                  run->request->folder);
}

static alight_status carry_out(train_run *run, int *lock, json_t **results, alight_error *error)
{
    const rank_group *ranks = run->ranks;
    const bool leads = ranks->rank == 0;
    alight_status status = ranks_agree(ranks, prepare(run, error), error);
    status = status ? status : check_ranks_alike(run, error);
    if (status == ALIGHT_OK && !run->runner)
        return ranks_agree(ranks, leads ? recall(run, results, error) : ALIGHT_OK, error);
    status = status ? status
                    : ranks_agree(ranks, leads ? take_folder(run, lock, error) : ALIGHT_OK, error);
    status = status ? status : ranks_agree(ranks, pick_up(run, error), error);
    status = status ? status : check_ranks_alike(run, error);
    bool stopped = false;
    status = status ? status : steps_run(run, &stopped, error);
    if (status == ALIGHT_OK && stopped)
        run_note(run,
                 "Stopped and saved after step %" JSON_INTEGER_FORMAT ". Give --resume to go on, "
                 "or --resume --finish to export the best model so far.",
                 run->state.step);
    if (status || stopped)
        return status;
    return ranks_agree(ranks, leads ? deliver(run, results, error) : ALIGHT_OK, error);
}

alight_status train(const train_request *request, const rank_group *ranks, json_t **results,
                    alight_error *error)
{
    train_run run = {.request = request,
                     .ranks = ranks,
                     .began_us = g_get_monotonic_time(),
                     .state = {.losses = json_array(), .validations = json_array(), .best = -1}};
    g_autofd int lock = -1;
    *results = NULL;
    const alight_status status = carry_out(&run, &lock, results, error);
    if (lock >= 0)
        claim_remove_unfinished(request->folder);
    json_decref(run.state.losses);
    json_decref(run.state.validations);
    json_decref(run.record);
    engine_destroy(run.runner);
    graph_destroy(run.net);
    task_close(run.task);
    json_decref(run.inherited);
    dataset_destroy(run.set);
    safetensors_close(run.parent);
    g_free(run.identity);
    g_free(run.machine);
    return status;
}
