#include "train/loop/steps.h"

#include "evaluate/figures_json.h"
#include "input/files.h"
#include "run/scratch.h"
#include "train/loop/checkpoint.h"
#include "train/loop/loader.h"

enum { LOSS_POINTS = 200 };

typedef struct {
    train_run *run;
    loader *source;
    float *output_gradients[GRAPH_MAX_PORTS];
    float *weight_gradients; /* under MPI */
    double rate, loss, shown_loss;
    int64_t first_step, saved_step;
    double first_share, first_s, saved_s;
    double share_before; /* the latest step */
    bool unsaved;
} stepper;

static double epoch_of(const train_run *run, int64_t step)
{
    return (double)step / (double)run->epoch_steps;
}

static void gather_outputs(const train_run *run, const float **outputs)
{
    for (int i = 0; i < run->net->output_count; i++)
        outputs[i] = engine_output(run->runner, i);
}

static alight_status diverged(const stepper *loop, const char *what, alight_error *error)
{
    g_autofree char *kept =
        loop->saved_step > 0
            ? g_strdup_printf("The checkpoint of step %" G_GINT64_FORMAT " is kept, and --resume "
                              "--finish exports the best model so far",
                              loop->saved_step)
            : g_strdup("No checkpoint was due yet");
    return REFUSE(error,
                  "%s is NaN or infinite at step %" JSON_INTEGER_FORMAT "; start a new run with a "
                  "--rate below %g, or with --clip. %s",
                  what, loop->run->state.step, loop->run->settings.rate, kept);
}

/* Each rank's gradient is that of its part of the joined loss, so they simply add up. */
static alight_status join_gradients(stepper *loop, alight_status status, alight_error *error)
{
    train_run *run = loop->run;
    if (!loop->weight_gradients)
        return status;
    status =
        status ? status : engine_get(run->runner, ENGINE_GRADIENTS, loop->weight_gradients, error);
    status = ranks_agree(run->ranks, status, error);
    if (status)
        return status;
    ranks_add_floats(run->ranks, loop->weight_gradients,
                     (int)engine_part_size(run->runner, ENGINE_GRADIENTS));
    return engine_set(run->runner, ENGINE_GRADIENTS, loop->weight_gradients, error);
}

static engine_optimiser optimiser_named(const char *name)
{
    if (g_str_equal(name, "muon"))
        return ENGINE_MUON;
    return g_str_equal(name, "adamw") ? ENGINE_ADAMW : ENGINE_ADAM;
}

static alight_status update_weights(stepper *loop, alight_error *error)
{
    const train_run *run = loop->run;
    const train_settings *settings = &run->settings;
    const engine_update update = {.number = run->state.step,
                                  .rate = loop->rate,
                                  .beta1 = settings->beta1,
                                  .beta2 = 0.999,
                                  .epsilon = 1e-8,
                                  .weight_decay = settings->weight_decay,
                                  .optimiser = optimiser_named(settings->optimiser),
                                  .max_norm = settings->clip};
    double norm = 0;
    const alight_status status = engine_step(run->runner, &update, &norm, error);
    if (status || !isfinite(norm))
        return status ? status : diverged(loop, "the loss's gradient", error);
    if (settings->average == 0 || run->ranks->rank > 0)
        return ALIGHT_OK;
    return engine_average(run->runner, schedule_average(settings, run->state.step), error);
}

static alight_status take_step(stepper *loop, alight_error *error)
{
    train_run *run = loop->run;
    const double share = run_share(run);
    const double stride = run->total_steps ? 1 / (double)run->total_steps
                                           : fmax(share / (double)(run->state.step + 1), 1e-5);
    loop->rate = schedule_rate(&run->settings, share, stride);
    loop->share_before = share;
    loop->unsaved = true;
    run->state.step++;

    const task_batch *batch = NULL;
    /* Batch norm's running figures soon forget their first values, however short the run. */
    engine_batch pass = {.mode = ENGINE_TRAIN, .min_momentum = 10 / (double)(run->state.step + 9)};
    alight_status status = loader_next(loop->source, &batch, &pass, error);
    status =
        ranks_agree(run->ranks, status ? status : engine_forward(run->runner, &pass, error), error);
    if (status)
        return status;
    const float *outputs[GRAPH_MAX_PORTS];
    gather_outputs(run, outputs);
    loop->loss = task_loss(run->task, batch, outputs, loop->output_gradients, run->ranks);
    ranks_add(run->ranks, &loop->loss, 1);
    if (!isfinite(loop->loss))
        return diverged(loop, "the loss", error);
    status = engine_backward(run->runner, (const float *const *)loop->output_gradients, error);
    status = join_gradients(loop, status, error);
    return ranks_agree(run->ranks, status ? status : update_weights(loop, error), error);
}

static double take_mean(loss_mean *mean)
{
    const double loss = mean->steps > 0 ? mean->sum / mean->steps : NAN;
    *mean = (loss_mean){0};
    return loss;
}

static void record_loss(stepper *loop)
{
    run_state *state = &loop->run->state;
    loss_mean *means[] = {&state->since_point, &state->since_validation};
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        *means[i] = (loss_mean){means[i]->sum + loop->loss, means[i]->steps + 1};
    loop->shown_loss +=
        (loop->loss - loop->shown_loss) / (double)MIN(state->step - loop->first_step, 20);
    if (floor(run_share(loop->run) * LOSS_POINTS) > floor(loop->share_before * LOSS_POINTS))
        json_array_append_new(state->losses, json_pack("[fff]", epoch_of(loop->run, state->step),
                                                       take_mean(&state->since_point), loop->rate));
}

static void tell_progress(const stepper *loop, bool just_validated)
{
    const train_run *run = loop->run;
    const run_state *state = &run->state;
    const double share = run_share(run), spent_s = run_spent_s(run);
    const int last = (int)json_array_size(state->validations) - 1;
    const bool is_paced = state->clock.pace_s > 0 && share > loop->first_share;
    double left_s = (spent_s - loop->first_s) * (1 - share) / (share - loop->first_share);
    if (run->settings.minutes > 0)
        left_s = fmin(left_s + budget_reserve_s(&state->clock),
                      fmax(60 * run->settings.minutes - spent_s, 0));
    run->request->listener.progress(&(train_progress){
        .share = share,
        .epoch = epoch_of(run, state->step),
        .loss = loop->shown_loss,
        .samples_per_s = is_paced ? run->settings.batch / state->clock.pace_s : NAN,
        .left_s = is_paced ? left_s : NAN,
        .validation = json_array_get(state->validations, (size_t)last),
        .just_validated = just_validated,
        .is_best = state->best == last});
}

/* The later of two equals wins, and anything beats a score that is not known. */
static bool is_best(const run_state *state, const task_score *score)
{
    const json_t *best = json_array_get(state->validations, (size_t)state->best);
    const json_t *figure = json_object_get(json_object_get(best, "score"), score->figures[0].name);
    const double lead = score->figures[0].value - json_number_value(figure);
    return !json_is_number(figure) || (score->lower_is_better ? lead <= 0 : lead >= 0);
}

static alight_status score_weights(train_run *run, task_score *score, alight_error *error)
{
    g_autoptr(loader) source = loader_start(
        run->task, &(loader_plan){.split = run->judged,
                                  .batch = MAX(run->settings.batch / run->ranks->count, 1),
                                  .threads = run->threads});
    engine_batch pass = {.mode = run->settings.average > 0 ? ENGINE_EVALUATE_AVERAGED
                                                           : ENGINE_EVALUATE};
    for (;;) {
        const task_batch *batch = NULL;
        alight_status status = loader_next(source, &batch, &pass, error);
        status = status || !batch ? status : engine_forward(run->runner, &pass, error);
        if (status || !batch) {
            *score = task_tally_score(run->task);
            return status;
        }
        const float *outputs[GRAPH_MAX_PORTS];
        gather_outputs(run, outputs);
        task_tally(run->task, batch, outputs);
    }
}

static alight_status validate(stepper *loop, alight_error *error)
{
    train_run *run = loop->run;
    run_state *state = &run->state;
    const gint64 began_us = g_get_monotonic_time();
    task_score score;
    alight_status status = score_weights(run, &score, error);
    if (status == ALIGHT_OK && is_best(state, &score)) {
        state->best = (int)json_array_size(state->validations);
        status = engine_store(run->runner, run->settings.average > 0, run->net, error);
    }
    if (status)
        return status;
    state->clock.validation_s = seconds_since(began_us);
    state->validated_share = run_share(run);
    state->validated_s = run_spent_s(run);
    json_array_append_new(state->validations,
                          json_pack("{sI sf sf so so so so}", "step", state->step, "epoch",
                                    epoch_of(run, state->step), "seconds", state->validated_s,
                                    "rate", figure_json(loop->rate), "loss",
                                    figure_json(take_mean(&state->since_validation)), "score",
                                    score_json(&score), "sigma", figure_json(score.sigma)));
    tell_progress(loop, true);
    return ALIGHT_OK;
}

static bool ends_epoch(const train_run *run)
{
    return run->state.step % run->epoch_steps == 0;
}

/* Against the clock, long epochs still get ten validations, and short ones do not eat the time. */
static bool validation_is_due(const train_run *run)
{
    const run_state *state = &run->state;
    if (run->settings.minutes == 0)
        return ends_epoch(run);
    const double rest = state->best < 0 ? 1 : 10; /* the first one's time is only a guess */
    return (ends_epoch(run) || run_share(run) >= state->validated_share + 0.1) &&
           run_spent_s(run) >= state->validated_s + rest * state->clock.validation_s;
}

static alight_status save(stepper *loop, alight_error *error)
{
    run_state *state = &loop->run->state;
    const gint64 began_us = g_get_monotonic_time();
    bool finite = true;
    if (!loop->unsaved)
        return ALIGHT_OK;
    budget_spend(&state->clock, run_spent_s(loop->run), 60 * loop->run->settings.minutes);
    const alight_status status = checkpoint_save(loop->run, &finite, error);
    if (status || !finite)
        return status ? status : diverged(loop, "a weight", error);
    state->clock.checkpoint_s = seconds_since(began_us);
    loop->unsaved = false;
    loop->saved_step = state->step;
    loop->saved_s = run_spent_s(loop->run);
    return ALIGHT_OK;
}

/* Rank 0's work between two steps. */
static alight_status look_after(stepper *loop, double step_s, alight_error *error)
{
    train_run *run = loop->run;
    run_state *state = &run->state;

    budget_pace(&state->clock, state->step - loop->first_step, step_s);
    budget_spend(&state->clock, run_spent_s(run), 60 * run->settings.minutes);
    record_loss(loop);
    tell_progress(loop, false);
    if (run_share(run) >= 1)
        return ALIGHT_OK;
    const bool validates = validation_is_due(run);
    const alight_status status = validates ? validate(loop, error) : ALIGHT_OK;
    /* Epochs may be shorter than a large network takes to save, or take hours. */
    const double unsaved_s = run_spent_s(run) - loop->saved_s;
    const bool is_cheap = unsaved_s >= 20 * state->clock.checkpoint_s;
    const int every = run->settings.checkpoint_steps;
    const bool saves =
        every > 0 && (state->step % every == 0 ||
                      ((validates || ends_epoch(run) || unsaved_s > 300) && is_cheap));
    return status || !saves ? status : save(loop, error);
}

static alight_status conclude(stepper *loop, bool stopped, alight_error *error)
{
    const run_state *state = &loop->run->state;
    const json_t *last =
        json_array_get(state->validations, json_array_size(state->validations) - 1);
    const bool validates =
        !stopped && json_integer_value(json_object_get(last, "step")) != state->step;
    const alight_status status = validates ? validate(loop, error) : ALIGHT_OK;
    loop->unsaved = loop->unsaved || validates;
    return status || !(stopped || loop->run->settings.checkpoint_steps > 0) ? status
                                                                            : save(loop, error);
}

static alight_status step_until_done(stepper *loop, bool *stopped, alight_error *error)
{
    train_run *run = loop->run;
    const bool leads = run->ranks->rank == 0;
    alight_status status = ALIGHT_OK;
    while (status == ALIGHT_OK) {
        ranks_broadcast(run->ranks, &run->state.clock, sizeof run->state.clock);
        if (run->request->finish || run_share(run) >= 1)
            break;
        *stopped = ranks_sum(run->ranks, run->request->listener.wants_stop()) > 0;
        if (*stopped)
            break;
        const gint64 began_us = g_get_monotonic_time();
        status = take_step(loop, error);
        if (status == ALIGHT_OK)
            status = ranks_agree(
                run->ranks, leads ? look_after(loop, seconds_since(began_us), error) : ALIGHT_OK,
                error);
    }
    return status ? status
                  : ranks_agree(run->ranks, leads ? conclude(loop, *stopped, error) : ALIGHT_OK,
                                error);
}

alight_status steps_run(train_run *run, bool *stopped, alight_error *error)
{
    const int ranks = run->ranks->count;
    const double now_s = run_spent_s(run);
    run->state.clock.spent_s = now_s; /* setting up uses time, but none of the schedule */
    g_autoptr(loader) source =
        loader_start(run->task, &(loader_plan){.split = SPLIT_TRAIN,
                                               .shuffled = true,
                                               .augmented = true,
                                               .seed = (uint64_t)run->settings.seed,
                                               .batch = run->settings.batch,
                                               .rank = run->ranks->rank,
                                               .ranks = ranks,
                                               .first_batch = run->state.step,
                                               .threads = run->threads});
    stepper loop = {.run = run,
                    .source = source,
                    .rate = NAN,
                    .first_step = run->state.step,
                    .saved_step = run->state.step,
                    .first_share = run_share(run),
                    .first_s = now_s,
                    .saved_s = now_s};
    const size_t most_samples = (size_t)(run->settings.batch + ranks - 1) / (size_t)ranks;
    for (int i = 0; i < run->net->output_count; i++)
        loop.output_gradients[i] =
            SCRATCH(float, most_samples *graph_shape_count(graph_output_shape(run->net, i)));
    if (ranks > 1)
        loop.weight_gradients = SCRATCH(float, engine_part_size(run->runner, ENGINE_GRADIENTS));
    const alight_status status = step_until_done(&loop, stopped, error);
    for (int i = 0; i < run->net->output_count; i++)
        g_free(loop.output_gradients[i]);
    g_free(loop.weight_gradients);
    return status;
}
