/* EfficientNet-B0 (Tan and Le, 2019), with timm's names and its symmetric padding. */
#include "train/nets/parts.h"

#include <glib.h>

/* The batch norms of a block are numbered in turn. */
static int normalised(graph *net, int x, const char *name, graph_filter filter, int norm)
{
    g_autofree char *norm_name = g_strdup_printf("bn%d", norm);
    x = part_start_he(net, graph_conv(net, x, name, filter));
    return graph_batch_norm(net, x, norm_name, 1e-5, 0.1);
}

static int activated(graph *net, int x, const char *name, graph_filter filter, int norm)
{
    return graph_apply(net, normalised(net, x, name, filter, norm), GRAPH_SILU);
}

static int squeeze_and_excite(graph *net, int x, int squeezed_channels)
{
    const graph_filter reduce = {squeezed_channels, .bias = true};
    const graph_filter expand = {net->nodes[x].shape.channels, .bias = true};
    int gate = graph_apply(net, x, GRAPH_GLOBAL_AVERAGE);
    gate = graph_apply(net, graph_conv(net, gate, "se.conv_reduce", reduce), GRAPH_SILU);
    gate = graph_apply(net, graph_conv(net, gate, "se.conv_expand", expand), GRAPH_SIGMOID);
    return graph_multiply(net, x, gate);
}

typedef struct {
    int depth, expansion, kernel, stride, channels;
} stage;

static int block(graph *net, int input, const stage *form, int stride)
{
    const int channels = net->nodes[input].shape.channels, wide = channels * form->expansion;
    const bool expands = wide != channels;
    const graph_filter depthwise = {wide, form->kernel, stride, .groups = wide};
    int x = input, norm = 1;
    if (expands)
        x = activated(net, x, "conv_pw", (graph_filter){.channels = wide}, norm++);
    x = squeeze_and_excite(net, activated(net, x, "conv_dw", depthwise, norm++), channels / 4);
    x = normalised(net, x, expands ? "conv_pwl" : "conv_pw",
                   (graph_filter){.channels = form->channels}, norm);
    return stride == 1 && channels == form->channels ? graph_add(net, x, input) : x;
}

int define_efficientnet(graph *net, int image, const net_options *options)
{
    static const stage stages[] = {
        {1, 1, 3, 1, 16},  {2, 6, 3, 2, 24},  {2, 6, 5, 2, 40},  {3, 6, 3, 2, 80},
        {3, 6, 5, 1, 112}, {4, 6, 5, 2, 192}, {1, 6, 3, 1, 320},
    };
    int x = part_imagenet_scaled(net, image);
    x = activated(net, x, "conv_stem", (graph_filter){32, 3, .stride = 2}, 1);
    for (size_t s = 0; s < G_N_ELEMENTS(stages); s++)
        for (int i = 0; i < stages[s].depth; i++) {
            graph_enter(net, "blocks.%zu.%d", s, i);
            x = block(net, x, &stages[s], i ? 1 : stages[s].stride);
            graph_leave(net, 3);
        }
    x = activated(net, x, "conv_head", (graph_filter){.channels = 1280}, 2);
    x = graph_apply(net, x, GRAPH_GLOBAL_AVERAGE);
    part_regressor(net, x, "slope_deg", (const int[]){0}, options);
    return x;
}
