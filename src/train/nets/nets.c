#include "train/nets/parts.h"

#include "base/status.h"

#include <glib.h>

enum { MAX_SIDE_PX = 4096, MAX_DENSE_SIDE_PX = 256 };

static const float yolov7_anchors_px[NET_ANCHORS][2] = {
    {12, 16}, {19, 36}, {40, 28}, {36, 75}, {76, 55}, {72, 146}, {142, 110}, {192, 243}, {459, 401},
};
static const float yolov7_tiny_anchors_px[NET_ANCHORS][2] = {
    {10, 13}, {16, 30}, {33, 23}, {30, 61}, {62, 45}, {59, 119}, {116, 90}, {156, 198}, {373, 326},
};

/* clang-format off */
const net_architecture net_architectures[] = {
    {"alight", ALIGHT_TASK_ALL, {384, 384, .class_count = 4}, 64, MAX_SIDE_PX, 32,
     .layout = "alight", .define = define_alight},
    {"confirmer", ALIGHT_TASK_CONFIRM, {48, 48, .class_count = 0}, 48, 48, 1,
     .define = define_confirmer},
    {"ssd7", ALIGHT_TASK_DETECT, {320, 240, .class_count = 2}, 64, MAX_SIDE_PX, 1,
     .layout = "ssd", .define = define_ssd7},
    {"yolov7", ALIGHT_TASK_DETECT, {640, 640, .class_count = 1}, 32, MAX_SIDE_PX, 32,
     .layout = "yolov7", .anchors_px = yolov7_anchors_px, .define = define_yolov7},
    {"yolov7-tiny", ALIGHT_TASK_DETECT, {640, 640, .class_count = 1}, 32, MAX_SIDE_PX, 32,
     .layout = "yolov7", .anchors_px = yolov7_tiny_anchors_px, .define = define_yolov7_tiny},
    {"mlp", ALIGHT_TASK_SLOPE, {64, 64, .class_count = 0}, 8, MAX_DENSE_SIDE_PX, 1,
     .define = define_mlp},
    {"vgg16", ALIGHT_TASK_SLOPE, {64, 64, .class_count = 0}, 32, MAX_DENSE_SIDE_PX, 1,
     .imagenet = "timm/vgg16.tv_in1k", .define = define_vgg16},
    {"convnext", ALIGHT_TASK_SLOPE, {64, 64, .class_count = 0}, 32, MAX_SIDE_PX, 1,
     .imagenet = "timm/convnext_tiny.fb_in1k", .define = define_convnext},
    {"efficientnet", ALIGHT_TASK_SLOPE, {64, 64, .class_count = 0}, 32, MAX_SIDE_PX, 1,
     .imagenet = "timm/efficientnet_b0.ra_in1k", .float_share = 0.125, .define = define_efficientnet},
    {"resnet50", ALIGHT_TASK_HEIGHT, {512, 512, .class_count = 0}, 32, MAX_SIDE_PX, 1,
     .imagenet = "timm/resnet50.a1_in1k", .float_share = 0.125, .define = define_resnet50},
};
/* clang-format on */
const int net_architecture_count = G_N_ELEMENTS(net_architectures);

const net_architecture *net_find(const char *name)
{
    for (int i = 0; i < net_architecture_count; i++)
        if (g_ascii_strcasecmp(name, net_architectures[i].name) == 0)
            return &net_architectures[i];
    return NULL;
}

static alight_status check_options(const net_architecture *architecture, const net_options *options,
                                   alight_error *error)
{
    const int width = options->width_px, height = options->height_px;
    const int step = architecture->side_step_px;
    if (MIN(width, height) < architecture->min_side_px ||
        MAX(width, height) > architecture->max_side_px)
        return alight_fail(error, ALIGHT_BAD_INPUT, "%s cannot take %dx%d; give sides of %d to %d",
                           architecture->name, width, height, architecture->min_side_px,
                           architecture->max_side_px);
    if (width % step || height % step)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "%s cannot take %dx%d; give sides that are multiples of %d",
                           architecture->name, width, height, step);
    if (architecture->layout &&
        (options->class_count < 1 || options->class_count > NET_MAX_CLASSES))
        return alight_fail(error, ALIGHT_BAD_INPUT, "%s cannot learn %d classes; give 1 to %d",
                           architecture->name, options->class_count, NET_MAX_CLASSES);
    if (options->camera_angle && architecture->task != ALIGHT_TASK_SLOPE)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "%s has no input for the camera angle; only slope networks do",
                           architecture->name);
    return ALIGHT_OK;
}

graph *net_build(const net_architecture *architecture, const net_options *options,
                 int *backbone_end, alight_error *error)
{
    if (check_options(architecture, options, error) != ALIGHT_OK)
        return NULL;
    graph *net = graph_create();
    const graph_shape picture = {3, options->height_px, options->width_px, .flat = false};
    const int end = architecture->define(net, graph_input(net, "images", picture), options);
    if (graph_check(net, error) != ALIGHT_OK) {
        graph_destroy(net);
        return NULL;
    }
    if (backbone_end)
        *backbone_end = end;
    return net;
}

size_t net_parameter_count(const net_architecture *architecture)
{
    graph *net = net_build(architecture, &architecture->published, NULL, NULL);
    const size_t count = graph_trainable_count(net);
    graph_destroy(net);
    return count;
}
