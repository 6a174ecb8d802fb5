/* YOLOv7 and YOLOv7-tiny in their training form (Wang, Bochkovskiy and Liao, 2022). Layers are
 * numbered as in the makers' configuration files, where pools, joins and upsampling count too, so
 * that the tensors have the names that theirs do. */
#include "train/nets/parts.h"

#include <math.h>

enum { LEVELS = 3, ANCHORS_PER_CELL = 3, OBJECT_FIELD = 4, FINEST_STRIDE_PX = 8 };

typedef struct {
    graph *net;
    bool tiny;
    int layer; /* the next one's number */
} builder;

static void enter_layer(builder *b)
{
    graph_enter(b->net, "model.%d", b->layer++);
}

static int leave_layer(builder *b, int node)
{
    graph_leave(b->net, 2);
    return node;
}

/* For a layer that has no tensors. */
static int counted(builder *b, int node)
{
    b->layer++;
    return node;
}

static int normalised(graph *net, int x, graph_filter filter, const char *conv, const char *norm)
{
    return graph_batch_norm(net, graph_conv(net, x, conv, filter), norm, 1e-3, 0.03);
}

static int activated(builder *b, int x, graph_filter filter)
{
    x = normalised(b->net, x, filter, "conv", "bn");
    return b->tiny ? graph_apply_rate(b->net, x, GRAPH_LEAKY_RELU, 0.1)
                   : graph_apply(b->net, x, GRAPH_SILU);
}

static int conv(builder *b, int x, int channels, int kernel, int stride)
{
    enter_layer(b);
    return leave_layer(b, activated(b, x, (graph_filter){channels, kernel, .stride = stride}));
}

static int join(builder *b, int first, int second)
{
    return counted(b, graph_concat(b->net, (const int[]){first, second}, 2));
}

/* Efficient layer aggregation: two 1x1 branches, a chain of 3x3 convolutions after the second, and
 * a 1x1 convolution over both branches and every `tap`-th link of the chain, last first. */
typedef struct {
    int branch_channels, chain_channels, links, tap, channels;
} aggregation;

static int aggregate(builder *b, int x, aggregation form)
{
    int taps[GRAPH_MAX_SOURCES];
    const int count = 2 + form.links / form.tap;
    int place = count;
    taps[--place] = conv(b, x, form.branch_channels, 1, 1);
    taps[--place] = x = conv(b, x, form.branch_channels, 1, 1);
    for (int link = 1; link <= form.links; link++) {
        x = conv(b, x, form.chain_channels, 3, 1);
        if (link % form.tap == 0)
            taps[--place] = x;
    }
    return conv(b, counted(b, graph_concat(b->net, taps, count)), form.channels, 1, 1);
}

static int backbone_block(builder *b, int x, int inner, int channels)
{
    return aggregate(b, x, (aggregation){inner, inner, 4, 2, channels});
}

/* The tiny network has the same block in its backbone. */
static int neck_block(builder *b, int x, int channels)
{
    return aggregate(b, x,
                     b->tiny ? (aggregation){channels / 2, channels / 2, 2, 1, channels}
                             : (aggregation){channels, channels / 2, 4, 1, channels});
}

/* Halves the size by a strided convolution beside a pool, and joins them to `skip`, if any. */
static int descend(builder *b, int x, int branch_channels, int skip)
{
    const int pooled = conv(b, counted(b, graph_max_pool(b->net, x, 2, 2)), branch_channels, 1, 1);
    const int strided = conv(b, conv(b, x, branch_channels, 1, 1), branch_channels, 3, 2);
    const int parts[] = {strided, pooled, skip};
    return counted(b, graph_concat(b->net, parts, skip == GRAPH_NONE ? 2 : 3));
}

/* Joins x to its maxima over 5, 9 and 13 cells, which are those over 5 taken again and again. */
static int pyramid(builder *b, int x)
{
    int parts[4];
    for (int i = 0; i < 4; i++)
        parts[b->tiny ? 3 - i : i] = x = i ? graph_max_pool(b->net, x, 5, 1) : x;
    return graph_concat(b->net, parts, 4);
}

static int inner_conv(builder *b, int x, int number, int kernel)
{
    graph_enter(b->net, "cv%d", number);
    x = activated(b, x, (graph_filter){512, .kernel = kernel});
    graph_leave(b->net, 1);
    return x;
}

/* SPPCSPC */
static int pool_context(builder *b, int x)
{
    enter_layer(b);
    int path = inner_conv(b, x, 1, 1);
    const int bypass = inner_conv(b, x, 2, 1);
    path = inner_conv(b, inner_conv(b, path, 3, 3), 4, 1);
    path = inner_conv(b, inner_conv(b, pyramid(b, path), 5, 1), 6, 3);
    const int both = graph_concat(b->net, (const int[]){path, bypass}, 2);
    return leave_layer(b, inner_conv(b, both, 7, 1));
}

static int pool_context_tiny(builder *b, int x)
{
    const int bypass = conv(b, x, 256, 1, 1);
    const int pools = pyramid(b, conv(b, x, 256, 1, 1));
    b->layer += 4; /* three pools and their join */
    return conv(b, join(b, conv(b, pools, 256, 1, 1), bypass), 256, 1, 1);
}

/* RepConv. It changes the width, so it has no identity branch. */
static int branched_conv(builder *b, int x, int channels)
{
    enter_layer(b);
    const graph_filter wide = {channels, .kernel = 3}, narrow = {channels, .kernel = 1};
    const int dense = normalised(b->net, x, wide, "rbr_dense.0", "rbr_dense.1");
    const int point = normalised(b->net, x, narrow, "rbr_1x1.0", "rbr_1x1.1");
    return leave_layer(b, graph_apply(b->net, graph_add(b->net, dense, point), GRAPH_SILU));
}

/* Implicit knowledge: a learned vector to add or to multiply by. */
static int implicit(graph *net, const char *kind, int level, int channels, graph_start start)
{
    graph_enter(net, "%s.%d", kind, level);
    const int node = graph_parameter(net, "implicit", channels, start);
    graph_leave(net, 2);
    return node;
}

static void add_head(graph *net, int x, int level, int class_count)
{
    const int fields = NET_BOX_FIELDS + class_count, channels = ANCHORS_PER_CELL * fields;
    const graph_start near_zero = {GRAPH_NORMAL, 0.02}, ones = {GRAPH_FILL, 1};
    x = graph_add(net, x, implicit(net, "ia", level, net->nodes[x].shape.channels, near_zero));
    graph_enter(net, "m.%d", level);
    x = graph_conv(net, x, "", (graph_filter){channels, .bias = true});
    graph_leave(net, 2);

    /* The makers' priors: 8 objects in 640x640 pixels, and classes that share 0.6 between them. */
    const double cells_across = 640.0 / (FINEST_STRIDE_PX << level);
    float *bias = part_given_bias(net, x);
    for (float *box = bias; box < bias + channels; box += fields) {
        box[OBJECT_FIELD] = (float)log(8 / (cells_across * cells_across));
        for (int field = NET_BOX_FIELDS; field < fields; field++)
            box[field] = (float)log(0.6 / (class_count - 0.99));
    }
    part_add_level(net, graph_multiply(net, x, implicit(net, "im", level, channels, ones)));
}

/* Passes the backbone's three levels from coarse to fine and back, and adds the heads. */
static void add_neck(builder *b, int levels[LEVELS], int class_count)
{
    const int finest = b->tiny ? 64 : 128;
    levels[2] = b->tiny ? pool_context_tiny(b, levels[2]) : pool_context(b, levels[2]);
    for (int level = 1; level >= 0; level--) {
        const int channels = finest << level;
        const int coarse = conv(b, levels[level + 1], channels, 1, 1);
        const int enlarged = counted(b, graph_upsample(b->net, coarse, 2));
        const int lateral = conv(b, levels[level], channels, 1, 1);
        levels[level] = neck_block(b, join(b, lateral, enlarged), channels);
    }
    for (int level = 1; level < LEVELS; level++) {
        const int channels = finest << level, fine = levels[level - 1];
        const int both = b->tiny ? join(b, conv(b, fine, channels, 3, 2), levels[level])
                                 : descend(b, fine, channels / 2, levels[level]);
        levels[level] = neck_block(b, both, channels);
    }
    for (int level = 0; level < LEVELS; level++) {
        const int channels = 2 * finest << level;
        levels[level] = b->tiny ? conv(b, levels[level], channels, 3, 1)
                                : branched_conv(b, levels[level], channels);
    }
    enter_layer(b);
    for (int level = 0; level < LEVELS; level++)
        add_head(b->net, levels[level], level, class_count);
    leave_layer(b, GRAPH_NONE);
}

int define_yolov7(graph *net, int image, const net_options *options)
{
    static const struct {
        int inner, channels;
    } stages[LEVELS] = {{128, 512}, {256, 1024}, {256, 1024}};
    builder b = {net, .tiny = false};
    int x = conv(&b, conv(&b, image, 32, 3, 1), 64, 3, 2);
    x = conv(&b, conv(&b, x, 64, 3, 1), 128, 3, 2);
    x = backbone_block(&b, x, 64, 256);
    int levels[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        x = descend(&b, x, 128 << level, GRAPH_NONE);
        levels[level] = x = backbone_block(&b, x, stages[level].inner, stages[level].channels);
    }
    add_neck(&b, levels, options->class_count);
    return x;
}

int define_yolov7_tiny(graph *net, int image, const net_options *options)
{
    builder b = {net, .tiny = true};
    int x = neck_block(&b, conv(&b, conv(&b, image, 32, 3, 2), 64, 3, 2), 64);
    int levels[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        levels[level] = x = neck_block(&b, counted(&b, graph_max_pool(net, x, 2, 2)), 128 << level);
    add_neck(&b, levels, options->class_count);
    return x;
}
