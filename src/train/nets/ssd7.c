/* The seven-layer single-shot detector of Pierluigi Ferrari's ssd_keras. */
#include "train/nets/parts.h"

enum { LAYERS = 7, LEVELS = 4, BOXES_PER_CELL = 4, BACKGROUND_FIELD = 4 };

/* One convolution gives both offsets and classes. It starts out calling everything background, as
 * nearly everything is. */
static void add_head(graph *net, int x, int level, int class_count)
{
    const int fields = NET_BOX_FIELDS + class_count;
    const graph_filter filter = {BOXES_PER_CELL * fields, .kernel = 3, .bias = true};
    graph_enter(net, "head.%d", level);
    x = part_start(net, graph_conv(net, x, "", filter), GRAPH_NORMAL, 0.01);
    graph_leave(net, 2);
    float *bias = part_given_bias(net, x);
    for (int box = 0; box < BOXES_PER_CELL; box++)
        bias[box * fields + BACKGROUND_FIELD] = 5;
    part_add_level(net, x);
}

int define_ssd7(graph *net, int image, const net_options *options)
{
    static const int channels[LAYERS] = {32, 48, 64, 64, 48, 48, 32};
    int levels[LEVELS];
    int x = part_centred(net, image);
    for (int layer = 0; layer < LAYERS; layer++) {
        const int level = layer - (LAYERS - LEVELS);
        const graph_filter filter = {channels[layer], .kernel = layer ? 3 : 5, .bias = true};
        if (level > 0)
            x = graph_max_pool(net, x, 2, 2);
        graph_enter(net, "layer%d", layer + 1);
        x = part_start_he(net, graph_conv(net, x, "conv", filter));
        x = graph_batch_norm(net, x, "bn", 1e-3, 0.1);
        graph_leave(net, 1);
        /* ELU keeps the order of its inputs, so where no head reads the layer, pooling first gives
         * the same values for a quarter of the exponentials. */
        if (level < 0)
            x = graph_max_pool(net, x, 2, 2);
        x = graph_apply(net, x, GRAPH_ELU);
        if (level >= 0)
            levels[level] = x;
    }
    for (int level = 0; level < LEVELS; level++)
        add_head(net, levels[level], level, options->class_count);
    return x;
}
