/* What the architectures share, and each one's definition for the list in nets.c. */
#ifndef ALIGHT_TRAIN_NETS_PARTS_H
#define ALIGHT_TRAIN_NETS_PARTS_H

#include "train/graph/layers.h"
#include "train/nets/nets.h"

int define_alight(graph *net, int image, const net_options *options);
int define_confirmer(graph *net, int image, const net_options *options);
int define_ssd7(graph *net, int image, const net_options *options);
int define_yolov7(graph *net, int image, const net_options *options);
int define_yolov7_tiny(graph *net, int image, const net_options *options);
int define_mlp(graph *net, int image, const net_options *options);
int define_vgg16(graph *net, int image, const net_options *options);
int define_convnext(graph *net, int image, const net_options *options);
int define_efficientnet(graph *net, int image, const net_options *options);
int define_resnet50(graph *net, int image, const net_options *options);

/* RGB in 0..1 to -1..1, and to the deviations from ImageNet's mean that its weights expect. */
int part_centred(graph *net, int image);
int part_imagenet_scaled(graph *net, int image);

/* These two return the layer. Its bias, if any, starts at zero. */
int part_start(graph *net, int layer, graph_distribution distribution, double scale);
/* A variance of 2 / inputs, which a ReLU passes on unchanged (He and others, 2015). */
int part_start_he(graph *net, int layer);

/* A convolution and a batch norm; the second adds a ReLU. */
int part_normalised(graph *net, int x, const char *name, graph_filter filter);
int part_relu_layer(graph *net, int x, const char *name, int channels, int kernel, int stride);

/* The bias of a detector's head, to be given its values box by box. */
float *part_given_bias(graph *net, int layer);
/* Makes the node a detector's next output, finest first. */
void part_add_level(graph *net, int head);

/* One number from features: a dense layer with a ReLU for each width, up to a 0, and a linear
 * output. The camera angle joins the first of them, and brings one where there is none. */
void part_regressor(graph *net, int features, const char *output, const int *widths,
                    const net_options *options);

#endif
