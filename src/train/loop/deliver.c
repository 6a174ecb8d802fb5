#include "train/loop/deliver.h"

#include "evaluate/figures_json.h"
#include "run/claim.h"
#include "train/export/export.h"
#include "train/loop/loader.h"
#include "train/loop/norms.h"

enum { CALIBRATION_BATCH = 4 };

typedef struct {
    const train_run *run;
    loader *source;
    int samples;
    gint64 fed_us;
    double batch_s; /* that the second batch took, over all passes */
} calibration;

static alight_status feed(void *context, int index, engine_batch *pass, alight_error *error)
{
    calibration *data = context;
    const train_run *run = data->run;
    data->batch_s += index == 2 ? seconds_since(data->fed_us) : 0;
    data->fed_us = g_get_monotonic_time();
    if (index == 0) {
        g_clear_pointer(&data->source, loader_stop);
        data->source = loader_start(run->task, &(loader_plan){.split = SPLIT_TRAIN,
                                                              .shuffled = true,
                                                              .seed = (uint64_t)run->settings.seed,
                                                              .batch = CALIBRATION_BATCH,
                                                              .threads = run->threads});
    }
    const int left = data->samples - index * CALIBRATION_BATCH;
    const task_batch *batch = NULL;
    const alight_status status =
        left > 0 ? loader_next(data->source, &batch, pass, error) : ALIGHT_OK;
    pass->samples = CLAMP(left, 0, CALIBRATION_BATCH);
    return status;
}

static int calibration_samples(const train_run *run)
{
    return MIN(run->settings.calibration, task_sample_count(run->task, SPLIT_TRAIN));
}

static json_t *describe(const train_run *run)
{
    const json_t *best = json_array_get(run->state.validations, (size_t)run->state.best);
    const json_t *sigma = json_object_get(best, "sigma");
    json_t *figures = json_object_get(best, "score");
    task_score score = {.sigma = json_is_number(sigma) ? json_number_value(sigma) : best ? NAN : 1};
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at)) {
        const json_t *value = json_object_iter_value(at);
        score.figures[score.count].name = json_object_iter_key(at);
        score.figures[score.count++].value = json_is_number(value) ? json_number_value(value) : NAN;
    }
    json_t *metadata = task_metadata(run->task, &score);
    net_describe(run->architecture, &run->shape, metadata);
    return metadata;
}

/* The postscript may be NULL. */
static alight_status save(const train_run *run, const char *name, GBytes *model, GBytes *postscript,
                          alight_error *error)
{
    FILE *stream = claim_open(run->request->folder, name, error);
    GBytes *const parts[] = {model, postscript};
    for (size_t i = 0; stream && i < G_N_ELEMENTS(parts) && parts[i]; i++)
        (void)fwrite(g_bytes_get_data(parts[i], NULL), 1, g_bytes_get_size(parts[i]), stream);
    return claim_close(run->request->folder, name, stream, ALIGHT_OK, error);
}

/* int8 if it is given data. The caller frees *bytes, whatever the result. */
static alight_status write_model(const train_run *run, const char *name, calibration *data,
                                 GBytes **bytes, alight_error *error)
{
    json_auto_t *metadata = describe(run);
    const export_options options = {.metadata = metadata,
                                    .free_batch = run->architecture->task == ALIGHT_TASK_SLOPE,
                                    .free_size = run->architecture->task == ALIGHT_TASK_ALL,
                                    .takes_bytes = run->architecture->task == ALIGHT_TASK_ALL ||
                                                   run->architecture->task == ALIGHT_TASK_CONFIRM,
                                    .float_share = run->architecture->float_share,
                                    .feed = data ? feed : NULL,
                                    .feed_context = data,
                                    .threads = run->threads};
    *bytes = export_onnx(run->net, &options, error);
    if (data)
        g_clear_pointer(&data->source, loader_stop);
    return *bytes ? save(run, name, *bytes, NULL, error) : ALIGHT_BAD_INPUT;
}

/* A file clears sites by what it found itself, in pictures that it was not trained on. */
static alight_status state_findings(const train_run *run, const char *name, GBytes *bytes,
                                    const task_score scored[SPLIT_COUNT], json_t *record,
                                    alight_error *error)
{
    json_auto_t *findings = task_findings(&scored[SPLIT_VAL], &scored[SPLIT_TEST]);
    if (json_object_size(findings) == 0)
        return ALIGHT_OK;
    g_autoptr(GBytes) postscript = export_postscript(findings);
    json_integer_set(json_object_get(record, "bytes"),
                     (json_int_t)g_bytes_get_size(bytes) +
                         (json_int_t)g_bytes_get_size(postscript));
    return save(run, name, bytes, postscript, error);
}

static bool is_scored(const train_run *run, dataset_split split)
{
    return split == run->judged || (split == SPLIT_TEST && task_sample_count(run->task, split) > 0);
}

static alight_status deliver_one(const train_run *run, const char *name, calibration *data,
                                 json_t *results, alight_error *error)
{
    g_autoptr(GBytes) bytes = NULL;
    alight_status status = write_model(run, name, data, &bytes, error);
    if (status)
        return status;
    json_t *scores = json_object(), *losses = json_object();
    json_t *model =
        json_pack("{ss sI so so}", "file", name, "bytes", (json_int_t)g_bytes_get_size(bytes),
                  "scores", scores, "lost", losses);
    const json_t *float_scores = json_object_get(json_object_get(results, "float"), "scores");
    json_object_set_new(results, data ? "int8" : "float", model);
    g_autofree char *path = run_path(run, name);
    task_score scored[SPLIT_COUNT] = {0};
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT && status == ALIGHT_OK; split++) {
        if (!is_scored(run, split))
            continue;
        task_score score;
        status = task_score_model(run->task, path, split, 0, &score, error);
        if (status)
            break;
        scored[split] = score;
        json_object_set_new(scores, split_name(split), score_json(&score));
        const json_t *before = json_object_get(json_object_get(float_scores, split_name(split)),
                                               score.figures[0].name);
        const double gain =
            score.figures[0].value - (json_is_number(before) ? json_number_value(before) : NAN);
        json_object_set_new(losses, split_name(split),
                            figure_json(score.lower_is_better ? gain : 0 - gain));
    }
    if (!data)
        json_object_del(model, "lost");
    return status ? status : state_findings(run, name, bytes, scored, model, error);
}

alight_status deliver_models(const train_run *run, json_t *results, alight_error *error)
{
    calibration data = {.run = run, .samples = calibration_samples(run)};
    alight_status status = norms_remeasure(run, error);
    status = status ? status : deliver_one(run, RUN_MODEL, NULL, results, error);
    return status || data.samples == 0 ? status
                                       : deliver_one(run, RUN_INT8_MODEL, &data, results, error);
}

static alight_status time_scoring(const train_run *run, const char *path, int samples,
                                  double *taken_s, alight_error *error)
{
    const gint64 began_us = g_get_monotonic_time();
    task_score score;
    const alight_status status =
        task_score_model(run->task, path, run->judged, samples, &score, error);
    *taken_s = seconds_since(began_us);
    return status;
}

/* More samples are tried until their time stands out from that of opening the file. */
static alight_status rehearse_one(const train_run *run, calibration *data, double *total_s,
                                  double *validation_s, alight_error *error)
{
    static const char name[] = CLAIM_UNFINISHED "/rehearsal.onnx";
    g_autofree char *path = run_path(run, name);
    const gint64 began_us = g_get_monotonic_time();
    g_autoptr(GBytes) bytes = NULL;
    alight_status status = write_model(run, name, data, &bytes, error);
    *total_s += seconds_since(began_us);
    const int available = task_sample_count(run->task, run->judged);
    double one_s = 0, many_s = 0;
    int many = 1;
    status = status ? status : time_scoring(run, path, 1, &one_s, error);
    while (status == ALIGHT_OK && many < available && many_s < 2 * one_s + 0.05) {
        many = MIN(4 * many, available);
        status = time_scoring(run, path, many, &many_s, error);
    }
    const double sample_s = many > 1 ? fmax(many_s - one_s, 0) / (many - 1) : one_s;
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        *total_s +=
            is_scored(run, split) ? one_s + sample_s * task_sample_count(run->task, split) : 0;
    if (!data)
        *validation_s = sample_s * available;
    claim_remove(run->request->folder, name);
    return status;
}

alight_status deliver_rehearse(train_run *run, alight_error *error)
{
    time_budget *clock = &run->state.clock;
    const int samples = calibration_samples(run);
    calibration data = {.run = run, .samples = MIN(samples, 2 * CALIBRATION_BATCH)};
    const gint64 began_us = g_get_monotonic_time();
    alight_status status = norms_remeasure(run, error);
    clock->delivery_s += seconds_since(began_us);
    status =
        status ? status : rehearse_one(run, NULL, &clock->delivery_s, &clock->validation_s, error);
    if (status == ALIGHT_OK && samples > 0)
        status = rehearse_one(run, &data, &clock->delivery_s, &clock->validation_s, error);
    clock->delivery_s += data.batch_s * (samples - data.samples) / CALIBRATION_BATCH;
    return status;
}
