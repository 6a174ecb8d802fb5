/* A line that names a file of a run, and then that file. After the line "state" comes the JSON of a
 * checkpoint, which is saved with a true checksum: no fuzzer gets past one by chance. */
#include "fuzz.h"
#include "run/claim.h"
#include "train/graph/layers.h"
#include "train/loop/checkpoint.h"
#include "train/loop/record.h"

static graph *net;
static engine *runner;

static void make_network(void)
{
    net = graph_create();
    const int input = graph_input(net, "in", (graph_shape){.channels = 2, .height = 1, .width = 1});
    graph_add_output(net, graph_linear(net, input, "head", 1), "out");
    graph_initialise(net, 1);
    const engine_options options = {
        .device = ENGINE_CPU, .precision = ENGINE_FLOAT32, .threads = 1};
    REQUIRE(engine_create(net, &options, &runner, NULL) == ALIGHT_OK);
}

static alight_status save_state(train_run run, byte_span text, alight_error *error)
{
    json_auto_t *given = json_loadb((const char *)text.data, text.size, 0, NULL);
    run_state *state = &run.state;
    if (json_unpack(given, "{sI so so si}", "step", &state->step, "losses", &state->losses,
                    "validations", &state->validations, "best", &state->best) != 0)
        return REFUSE(error, "is no state");
    bool finite = true;
    REQUIRE(claim_subfolder(run.request->folder, CLAIM_UNFINISHED, error) == ALIGHT_OK);
    return checkpoint_save(&run, &finite, error);
}

/* What the steps and the export take for granted. */
static void require_usable(const run_state *state)
{
    REQUIRE(state->step >= 0 && state->step < G_MAXINT64 / 2);
    REQUIRE(json_is_array(state->losses) && json_is_array(state->validations));
    REQUIRE(state->best >= -1 && state->best < (int)json_array_size(state->validations));
    for (size_t i = 0; i < json_array_size(state->validations); i++) {
        const size_t figures =
            json_object_size(json_object_get(json_array_get(state->validations, i), "score"));
        REQUIRE(figures >= 1 && figures <= TASK_MAX_FIGURES);
    }
}

static void ignore_note(G_GNUC_UNUSED const char *text)
{
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    if (!runner)
        make_network();
    graph_initialise(net, 1);
    const train_request request = {
        .folder = fuzz_path("."), .resume = true, .listener.note = ignore_note};
    train_run run = {.request = &request,
                     .ranks = &(rank_group){.count = 1, .local_count = 1},
                     .identity = "run",
                     .machine = "machine",
                     .net = net,
                     .runner = runner};
    const char *kind = fuzz_take_line(&input);
    fuzz_put(RUN_CHECKPOINT, input);
    alight_status status = ALIGHT_OK;
    if (g_str_equal(kind, RUN_RECORD)) {
        fuzz_put(RUN_RECORD, input);
        status = record_settle(&run, error);
    } else {
        status = g_str_equal(kind, "state") ? save_state(run, input, error) : ALIGHT_OK;
        status = status ? status : checkpoint_load(&run, error);
        if (status == ALIGHT_OK)
            require_usable(&run.state);
    }
    json_decref(run.record);
    json_decref(run.inherited);
    json_decref(run.state.losses);
    json_decref(run.state.validations);
    return status;
}
