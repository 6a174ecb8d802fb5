/* The architectures that `alight train` knows. docs/models.md describes their tensors. */
#ifndef ALIGHT_TRAIN_NETS_NETS_H
#define ALIGHT_TRAIN_NETS_NETS_H

#include "train/graph/graph.h"

#include <alight/model.h>
#include <jansson.h>

/* In a detector's outputs each box has this many channels, and then one for each class. */
enum { NET_BOX_FIELDS = 5, NET_MAX_CLASSES = 2000, NET_ANCHORS = 9 };

typedef struct {
    int width_px, height_px;
    int class_count;   /* of a detector, without the background */
    bool camera_angle; /* a slope network takes it, in degrees, as a second input */
    /* A regressor gives mean + scale * its last layer. A scale of 0 means 1. */
    double target_mean, target_scale;
} net_options;

typedef struct {
    const char *name;
    alight_task task;
    net_options published;
    int min_side_px, max_side_px, side_step_px; /* a side is a multiple of the step */
    const char *imagenet; /* the hub name of weights for its backbone, or NULL */
    const char *layout;   /* how src/infer decodes a detector; else NULL */
    const float (
        *anchors_px)[2]; /* YOLO's NET_ANCHORS widths and heights, finest first; else NULL */
    double float_share;  /* for export_options: what its int8 file should leave float */
    /* Adds the layers and outputs after `image`, and returns the backbone's last node. */
    int (*define)(graph *net, int image, const net_options *options);
} net_architecture;

extern const net_architecture net_architectures[];
extern const int net_architecture_count;

const net_architecture *net_find(const char *name); /* NULL if there is none */

/* A graph that graph_initialise() has yet to fill, or NULL. *backbone_end, if asked for, is the
 * node for graph_freeze_through(). */
graph *net_build(const net_architecture *architecture, const net_options *options,
                 int *backbone_end, alight_error *error);

/* Adds to a model's metadata what follows from the architecture: its name, task, layout and
 * anchors, and the options. */
void net_describe(const net_architecture *architecture, const net_options *options,
                  json_t *metadata);
/* The reverse, for a model that is trained further: its architecture, or NULL, with the size and
 * camera_angle in *options. */
const net_architecture *net_described(const json_t *metadata, net_options *options);

/* Trainable values at the published settings. */
size_t net_parameter_count(const net_architecture *architecture);

#endif
