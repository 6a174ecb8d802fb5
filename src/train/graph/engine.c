#include "base/status.h"
#include "train/graph/process.h"
#include "train/graph/state.h"

#include <glib.h>

alight_status engine_create(const graph *net, const engine_options *options, engine **out,
                            alight_error *error)
{
    *out = NULL;
    alight_status status = graph_check(net, error);
    if (status != ALIGHT_OK)
        return status;
    process_prepare();
    const int gpus = options->device == ENGINE_CPU ? 0 : bridge_gpu_count();
    if (options->device == ENGINE_CUDA && gpus == 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "libtorch finds no CUDA GPU; train on the CPU, or build with a libtorch "
                           "that has CUDA, as docs/building.md describes");
    const int gpu = gpus > 0 ? options->gpu % gpus : -1;
    const int threads = options->threads > 0 ? options->threads : (int)g_get_num_processors();
    bridge *torch = bridge_create(gpu, threads);
    if (!torch)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");

    const bool half = options->precision == ENGINE_BFLOAT16 ||
                      (options->precision == ENGINE_FASTEST && bridge_has_bfloat16(torch));
    const char *precision = half ? "bfloat16" : "float32";
    engine *runner = g_new(engine, 1);
    *runner = (engine){
        .net = graph_copy(net),
        .torch = torch,
        .on_cpu = gpu < 0,
        .seed = options->seed,
        .description = gpu < 0 ? g_strdup_printf("CPU, %d thread%s, %s", threads,
                                                 threads == 1 ? "" : "s", precision)
                               : g_strdup_printf("CUDA GPU %d, %s", gpu, precision),
        .type = half ? BRIDGE_BFLOAT16 : BRIDGE_FLOAT32,
        .threads = threads,
        .tracked = g_new(bridge_pair, net->tensor_count),
    };
    state_create(runner);
    status = bridge_status(torch, error);
    if (status == ALIGHT_OK)
        *out = runner;
    else
        engine_destroy(runner);
    return status;
}

void engine_destroy(engine *runner)
{
    if (!runner)
        return;
    bridge_destroy(runner->torch);
    graph_destroy(runner->net);
    g_free(runner->description);
    g_free(runner->offsets);
    g_free(runner->tracked);
    g_free(runner);
}

const char *engine_description(const engine *runner)
{
    return runner->description;
}
