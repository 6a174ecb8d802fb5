/* Alight's own network: a plain encoder and decoder, shaped for int8 on a CPU. Dense 3x3 filters
 * with a ReLU keep the integer units full and lose little to rounding. Most of the weights are at
 * the coarsest stride, where each is used least often. infer/cells.h says what the outputs hold. */
#include "train/nets/parts.h"

#include "infer/cells.h"

enum { FINE = 48, MIDDLE = 64, COARSE = 128 }; /* channels at strides of 8, 16 and 32 */

/* Adds `inner`, once more filtered, to the shortcut. */
static int joined(graph *net, int shortcut, int inner, const char *name, int kernel)
{
    const graph_filter filter = {net->nodes[shortcut].shape.channels, .kernel = kernel};
    const int x = graph_add(net, part_normalised(net, inner, name, filter), shortcut);
    return graph_apply(net, x, GRAPH_RELU);
}

/* Gives a finer map what the next coarser one knows. */
static int informed(graph *net, int finer, int coarser, const char *name)
{
    const int channels = net->nodes[finer].shape.channels;
    return graph_add(net, finer,
                     graph_upsample(net, part_relu_layer(net, coarser, name, channels, 1, 1), 2));
}

static int head(graph *net, int x, const char *name, int channels)
{
    const graph_filter filter = {channels, .kernel = 1, .bias = true};
    return part_start(net, graph_conv(net, x, name, filter), GRAPH_NORMAL, 0.01);
}

/* Each cell starts with a box of four strides, and calls it background. */
static void add_level(graph *net, int x, const char *name, int class_count)
{
    x = head(net, x, name, CELL_FIRST_CLASS + class_count);
    float *bias = part_given_bias(net, x);
    for (int side = 0; side < 4; side++)
        bias[CELL_LEFT + side] = 2;
    for (int i = 0; i < class_count; i++)
        bias[CELL_FIRST_CLASS + i] = -6;
    part_add_level(net, x);
}

int define_alight(graph *net, int image, const net_options *options)
{
    int x = part_relu_layer(net, part_centred(net, image), "stem", 32, 4, 4);
    x = part_relu_layer(net, x, "fine1", FINE, 3, 2);
    const int fine = part_relu_layer(net, x, "fine2", FINE, 3, 1);

    x = part_relu_layer(net, fine, "middle1", MIDDLE, 3, 2);
    const int middle =
        joined(net, x, part_relu_layer(net, x, "middle2", MIDDLE, 3, 1), "middle3", 3);

    x = part_relu_layer(net, middle, "coarse1", COARSE, 3, 2);
    x = joined(net, x, part_relu_layer(net, x, "coarse2", COARSE, 3, 1), "coarse3", 3);
    const int backbone =
        joined(net, x, part_relu_layer(net, x, "coarse4", COARSE, 3, 1), "coarse5", 3);

    const int coarse_out = part_relu_layer(net, backbone, "coarse_out", 2 * COARSE, 1, 1);
    x = informed(net, middle, backbone, "to_middle");
    const int middle_out = part_relu_layer(net, x, "middle_out", MIDDLE, 3, 1);
    x = informed(net, fine, middle_out, "to_fine");
    const int fine_out = part_relu_layer(net, x, "fine_out", 32, 3, 1);

    add_level(net, fine_out, "head.0", options->class_count);
    add_level(net, part_relu_layer(net, middle_out, "middle_boxes", COARSE, 1, 1), "head.1",
              options->class_count);
    add_level(net, coarse_out, "head.2", options->class_count);
    graph_add_output(net, head(net, middle_out, "hazards_head", ALIGHT_HAZARD_KINDS), "hazards");
    graph_add_output(net, head(net, coarse_out, "scale_head", SCALE_CHANNELS), "scale");
    return backbone;
}
