#include "train/loop/norms.h"

#include "train/loop/loader.h"
#include "train/loop/network.h"

enum { FEW_SAMPLES = 64, BATCHES = 16 };

static bool trains_norms(const graph *net)
{
    for (const graph_node *node = net->nodes; node < net->nodes + net->node_count; node++)
        if (node->op == GRAPH_BATCH_NORM && !net->tensors[node->weight].frozen)
            return true;
    return false;
}

alight_status norms_remeasure(const train_run *run, alight_error *error)
{
    if (task_sample_count(run->task, SPLIT_TRAIN) > FEW_SAMPLES || !trains_norms(run->net))
        return ALIGHT_OK;
    engine_options options = network_engine_options(run);
    options.precision = ENGINE_FLOAT32;
    engine *runner = NULL;
    alight_status status = engine_create(run->net, &options, &runner, error);
    g_autoptr(loader) source =
        loader_start(run->task, &(loader_plan){.split = SPLIT_TRAIN,
                                               .shuffled = true,
                                               .augmented = true,
                                               .seed = options.seed,
                                               .batch = run->settings.batch / run->ranks->count,
                                               .threads = run->threads});
    for (int count = 1; count <= BATCHES && status == ALIGHT_OK; count++) {
        const task_batch *batch = NULL;
        engine_batch pass = {.mode = ENGINE_TRAIN, .min_momentum = 1.0 / count};
        status = loader_next(source, &batch, &pass, error);
        status = status ? status : engine_forward(runner, &pass, error);
    }
    status = status ? status : engine_store_part(runner, ENGINE_BUFFERS, run->net, error);
    engine_destroy(runner);
    return status;
}
