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

/* Fills each tensor that the model has under the same name and shape; the others stay as they are.
 * The two lists, which end with NULL or are NULL for a regressor, name the model's classes and the
 * graph's: box outputs are kept, as are those of each class that is in both. Fails and changes
 * nothing unless the whole backbone is there; the message does not name the file. */
alight_status weights_load_model(graph *net, int backbone_end, const safetensors *model,
                                 const char *const *model_classes, const char *const *classes,
                                 weights_tally *tally, alight_error *error);

#endif
