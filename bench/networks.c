/* Writes an untrained network with a free input size, to be timed.
 *
 *     bench_networks ARCH FLOAT.onnx INT8.onnx
 */
#include "infer/keys.h"
#include "train/net_trial.h"

int main(int argc, char **argv)
{
    const net_architecture *architecture = argc == 4 ? net_find(argv[1]) : NULL;
    if (!architecture) {
        g_printerr("usage: bench_networks ARCH FLOAT.onnx INT8.onnx\n");
        return 2;
    }
    net_options options = architecture->published;
    options.width_px = options.height_px = 64;
    alight_error error;
    graph *net = net_build(architecture, &options, NULL, &error);
    trial_require(net, &error);
    trial_enliven(net, 1);
    const bool own = architecture->task == ALIGHT_TASK_ALL;
    json_auto_t *metadata =
        own ? json_pack("{ss}", KEY_NAMES, "[\"surface\", \"person\", \"pad\", \"flag\"]")
            : json_object();
    net_describe(architecture, &options, metadata);
    const export_options how = {.metadata = metadata, .free_size = true, .takes_bytes = true};
    const trial_inputs inputs = trial_inputs_for(net, 1);
    trial_export(argv[2], net, NULL, how);
    trial_export(argv[3], net, &inputs, how);
    g_free(inputs.planes);
    graph_destroy(net);
    return 0;
}
