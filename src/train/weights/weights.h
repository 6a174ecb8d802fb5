/* Starting a network from weights that were trained before. */
#ifndef ALIGHT_TRAIN_WEIGHTS_WEIGHTS_H
#define ALIGHT_TRAIN_WEIGHTS_WEIGHTS_H

#include "train/graph/graph.h"
#include "train/weights/safetensors.h"

/* Fills every tensor up to the node backbone_end, or fails and changes nothing. `source` is a
 * safetensors file with timm's names, or a hub name such as timm/resnet50.a1_in1k. */
alight_status weights_load_backbone(graph *net, int backbone_end, const char *source,
                                    alight_error *error);

/* The trainable weights and the metadata of an Alight model: its ONNX file, float or int8, or the
 * folder that holds model.onnx. A .safetensors file is opened as it is. */
alight_status weights_open_model(const char *path, safetensors **out, alight_error *error);

typedef struct {
    int loaded, fresh; /* tensors */
    int classes_kept;
} weights_tally;

/* A detector's outputs named level0 and so on have, for each box, box_fields channels and then one
 * for each class. The lists end with NULL. */
typedef struct {
    int box_fields;
    const char *const *of_model, *const *of_graph;
} weights_classes;

/* Fills each tensor that the model has under the same name and shape; the others stay as they are.
 * classes is NULL for a regressor; box outputs are kept, as are those of each class that is in both
 * lists. Fails and changes nothing unless the whole backbone is there; the message does not name
 * the file. */
alight_status weights_load_model(graph *net, int backbone_end, const safetensors *model,
                                 const weights_classes *classes, weights_tally *tally,
                                 alight_error *error);

#endif
