#include "train/nets/parts.h"

#include <glib.h>
#include <math.h>

static int standardised(graph *net, int x, const char *name, int channels, const float *mean,
                        const float *deviation)
{
    float shift[3], gain[3];
    for (int c = 0; c < channels; c++) {
        shift[c] = -mean[c];
        gain[c] = 1 / deviation[c];
    }
    graph_enter(net, "%s", name);
    x = graph_add(net, x, graph_constant(net, "shift", channels, shift));
    x = graph_multiply(net, x, graph_constant(net, "gain", channels, gain));
    graph_leave(net, 1);
    return x;
}

int part_centred(graph *net, int image)
{
    static const float half[3] = {0.5f, 0.5f, 0.5f};
    return standardised(net, image, "pixels", 3, half, half);
}

int part_imagenet_scaled(graph *net, int image)
{
    static const float mean[3] = {0.485f, 0.456f, 0.406f}, deviation[3] = {0.229f, 0.224f, 0.225f};
    return standardised(net, image, "pixels", 3, mean, deviation);
}

int part_start(graph *net, int layer, graph_distribution distribution, double scale)
{
    const graph_node *node = &net->nodes[layer];
    net->tensors[node->weight].start = (graph_start){distribution, scale};
    if (node->bias != GRAPH_NONE)
        net->tensors[node->bias].start = (graph_start){GRAPH_FILL, 0};
    return layer;
}

int part_start_he(graph *net, int layer)
{
    const graph_tensor *weight = &net->tensors[net->nodes[layer].weight];
    return part_start(net, layer, GRAPH_UNIFORM, sqrt(6.0 * weight->sides[0] / weight->count));
}

int part_normalised(graph *net, int x, const char *name, graph_filter filter)
{
    graph_enter(net, "%s", name);
    x = part_start_he(net, graph_conv(net, x, "conv", filter));
    x = graph_batch_norm(net, x, "bn", 1e-3, 0.05);
    graph_leave(net, 1);
    return x;
}

int part_relu_layer(graph *net, int x, const char *name, int channels, int kernel, int stride)
{
    const graph_filter filter = {channels, .kernel = kernel, .stride = stride};
    return graph_apply(net, part_normalised(net, x, name, filter), GRAPH_RELU);
}

float *part_given_bias(graph *net, int layer)
{
    graph_tensor *bias = &net->tensors[net->nodes[layer].bias];
    bias->start = (graph_start){GRAPH_GIVEN, 0};
    return bias->values;
}

void part_add_level(graph *net, int head)
{
    g_autofree char *name = g_strdup_printf("level%d", net->output_count);
    graph_add_output(net, head, name);
}

/* The same as one more input to the dense layer, but its weights start large enough to be heard
 * among thousands of features, and int8 leaves it exact. */
static int add_camera_angle(graph *net, int layer)
{
    const int width = net->nodes[layer].shape.channels;
    int x = graph_input(net, "camera_angle_deg", (graph_shape){1, 1, 1, .flat = true});
    x = standardised(net, x, "angle", 1, (const float[]){75}, (const float[]){15});
    x = graph_linear(net, x, "regressor.angle", width);
    return graph_add(net, layer, part_start(net, x, GRAPH_UNIFORM, 0.5));
}

void part_regressor(graph *net, int features, const char *output, const int *widths,
                    const net_options *options)
{
    /* Without a hidden layer the angle could only shift the answer. */
    static const int for_the_angle[] = {256, 0};
    if (options->camera_angle && !widths[0])
        widths = for_the_angle;
    int x = graph_apply(net, features, GRAPH_FLATTEN);
    for (int i = 0; widths[i]; i++) {
        graph_enter(net, "regressor.%d", i);
        x = part_start_he(net, graph_linear(net, x, "", widths[i]));
        graph_leave(net, 2);
        if (options->camera_angle && i == 0)
            x = add_camera_angle(net, x);
        x = graph_apply(net, x, GRAPH_RELU);
    }
    x = part_start(net, graph_linear(net, x, "regressor.out", 1), GRAPH_NORMAL, 0.002);
    const float scale = options->target_scale ? (float)options->target_scale : 1;
    const float mean = (float)options->target_mean;
    x = graph_multiply(net, x, graph_constant(net, "regressor.scale", 1, &scale));
    x = graph_add(net, x, graph_constant(net, "regressor.mean", 1, &mean));
    graph_add_output(net, x, output);
}
