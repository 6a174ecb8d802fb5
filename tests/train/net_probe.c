/* Shows the networks to check_nets.py.
 *
 *     net_probe count ARCH SIDE            prints the trainable parameters
 *     net_probe features ARCH SIDE SOURCE  writes ARCH.safetensors: pictures and the backbone's
 * output net_probe export ARCH                writes the same with all outputs, and two ONNX files
 */
#include "train/net_trial.h"
#include "train/weights/weights.h"

enum { SKIPPED = 77 };

static void write_pass(const char *name, const graph *net)
{
    const trial_inputs inputs = trial_inputs_for(net, 1);
    g_autoptr(GArray) outputs = trial_run_graph(net, &inputs);
    const graph_shape shape = graph_input_shape(net, 0);
    const safetensor tensors[] = {
        {"images", 4, {TRIAL_SAMPLES, 3, shape.height, shape.width}, inputs.planes},
        {"camera_angle_deg", 2, {TRIAL_SAMPLES, 1}, inputs.angles_deg},
        {"outputs", 1, {outputs->len}, outputs->data}};
    g_autofree char *path = g_strconcat(name, ".safetensors", NULL);
    FILE *stream = fopen(path, "wb");
    const bool written = stream && safetensors_write(stream, tensors, G_N_ELEMENTS(tensors), NULL);
    if (!stream || fclose(stream) != 0 || !written)
        g_error("%s cannot be written", path);
    g_free(inputs.planes);
}

static void export_both(const net_architecture *architecture)
{
    const net_options options = trial_options(architecture);
    graph *net = trial_enliven(net_build(architecture, &options, NULL, NULL), 1);
    const trial_inputs inputs = trial_inputs_for(net, 1);
    trial_export("float.onnx", net, NULL, (export_options){0});
    trial_export("int8.onnx", net, &inputs, (export_options){0});
    write_pass(architecture->name, net);
    g_free(inputs.planes);
    graph_destroy(net);
}

static int show_features(const char *name, graph *net, int backbone_end, const char *source)
{
    alight_error error;
    const alight_status status = weights_load_backbone(net, backbone_end, source, &error);
    if (status != ALIGHT_OK) {
        g_printerr("%s\n", error.message);
        return status == ALIGHT_IO_ERROR ? SKIPPED : 1;
    }
    net->outputs[0].node = backbone_end;
    write_pass(name, net);
    return 0;
}

int main(int argc, char **argv)
{
    const net_architecture *architecture = argc > 2 ? net_find(argv[2]) : NULL;
    if (!architecture)
        return 2;
    if (argc == 3) {
        export_both(architecture);
        return 0;
    }
    const int side = (int)g_ascii_strtoll(argv[3], NULL, 10);
    alight_error error;
    int backbone_end, code = 0;
    graph *net = net_build(architecture, &(net_options){side, side, .class_count = 1},
                           &backbone_end, &error);
    trial_require(net, &error);
    if (argc == 4)
        g_print("%zu\n", graph_trainable_count(net));
    else
        code = show_features(architecture->name, net, backbone_end, argv[4]);
    graph_destroy(net);
    return code;
}
