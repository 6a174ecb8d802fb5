/* VGG16 (Simonyan and Zisserman, 2014), with timm's names. */
#include "train/nets/parts.h"

#include <glib.h>

int define_vgg16(graph *net, int image, const net_options *options)
{
    static const struct {
        int channels, depth;
    } stages[] = {{64, 2}, {128, 2}, {256, 3}, {512, 3}, {512, 3}};
    int x = part_imagenet_scaled(net, image);
    int number = 0; /* ReLUs and pools have one too */
    for (size_t stage = 0; stage < G_N_ELEMENTS(stages); stage++, number++) {
        const graph_filter filter = {stages[stage].channels, .kernel = 3, .bias = true};
        for (int i = 0; i < stages[stage].depth; i++, number += 2) {
            graph_enter(net, "features.%d", number);
            x = graph_apply(net, part_start_he(net, graph_conv(net, x, "", filter)), GRAPH_RELU);
            graph_leave(net, 2);
        }
        x = graph_max_pool(net, x, 2, 2);
    }
    part_regressor(net, x, "slope_deg", (const int[]){4096, 4096, 0}, options);
    return x;
}
