#include "train/export/export.h"

#include "infer/keys.h"
#include "train/export/operators.h"
#include "train/export/unfold.h"

#include <math.h>

static bool all_finite(const graph *net, alight_error *error)
{
    for (const graph_tensor *tensor = net->tensors; tensor < net->tensors + net->tensor_count;
         tensor++)
        for (size_t i = 0; i < tensor->count; i++)
            if (!isfinite(tensor->values[i])) {
                REFUSE(error, "the weights %s are not finite; train again at a lower rate",
                       tensor->name);
                return false;
            }
    return true;
}

static void add_axis(const draft *file, Onnx__TensorShapeProto *shape, int size,
                     const char *free_name)
{
    Onnx__TensorShapeProto__Dimension *axis = DRAFT_NEW(file, tensor_shape_proto__dimension);
    if (free_name) {
        axis->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        axis->dim_param = (char *)free_name;
    } else {
        axis->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        axis->dim_value = size;
    }
    DRAFT_APPEND(file, shape, dim, axis);
}

static Onnx__ValueInfoProto *describe_port(const draft *file, const graph *net,
                                           const graph_port *port, const export_options *options)
{
    const graph_shape shape = net->nodes[port->node].shape;
    Onnx__TypeProto__Tensor *tensor = DRAFT_NEW(file, type_proto__tensor);
    tensor->has_elem_type = true;
    const bool bytes = port == net->inputs && options->feed && options->takes_bytes;
    tensor->elem_type = bytes ? DRAFT_UINT8 : DRAFT_FLOAT;
    tensor->shape = DRAFT_NEW(file, tensor_shape_proto);
    add_axis(file, tensor->shape, 1, options->free_batch ? "batch" : NULL);
    if (!bytes)
        add_axis(file, tensor->shape, shape.channels, NULL);
    if (!shape.flat) {
        const bool free_size = options->free_size;
        add_axis(file, tensor->shape, shape.height,
                 free_size ? draft_text(file, "%s_height", port->name) : NULL);
        add_axis(file, tensor->shape, shape.width,
                 free_size ? draft_text(file, "%s_width", port->name) : NULL);
    }
    if (bytes)
        add_axis(file, tensor->shape, shape.channels, NULL);
    Onnx__ValueInfoProto *info = DRAFT_NEW(file, value_info_proto);
    info->name = (char *)port->name;
    info->type = DRAFT_NEW(file, type_proto);
    info->type->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    info->type->tensor_type = tensor;
    return info;
}

static void add_entry(const draft *file, Onnx__ModelProto *model, const char *key,
                      const char *value)
{
    Onnx__StringStringEntryProto *entry = DRAFT_NEW(file, string_string_entry_proto);
    entry->key = (char *)key;
    entry->value = (char *)value;
    DRAFT_APPEND(file, model, metadata_props, entry);
}

static void add_metadata(const draft *file, Onnx__ModelProto *model, const json_t *metadata)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)metadata, key, value)
    {
        if (!g_str_equal(key, KEY_FORMAT))
            add_entry(file, model, key, json_string_value(value));
    }
}

/* Releases the draft. */
static GBytes *pack(draft *file, const Onnx__ModelProto *model)
{
    uint8_t *bytes = g_malloc(onnx__model_proto__get_packed_size(model));
    const size_t size = onnx__model_proto__pack(model, bytes);
    draft_release(file);
    return g_bytes_new_take(bytes, size);
}

static Onnx__ModelProto *describe_model(const draft *file, const json_t *metadata)
{
    Onnx__ModelProto *model = DRAFT_NEW(file, model_proto);
    model->has_ir_version = true;
    model->ir_version = OPERATORS_IR_VERSION;
    model->producer_name = "alight";
    model->producer_version = (char *)alight_version();
    model->graph = file->graph;

    Onnx__OperatorSetIdProto *opset = DRAFT_NEW(file, operator_set_id_proto);
    opset->domain = "";
    opset->has_version = true;
    opset->version = OPERATORS_OPSET;
    DRAFT_APPEND(file, model, opset_import, opset);

    add_entry(file, model, KEY_FORMAT, MODEL_FORMAT);
    add_metadata(file, model, metadata);
    return model;
}

static GBytes *serialise(const graph *original, const folding *folded, const node_plan *plan,
                         const export_options *options)
{
    const graph *net = folded->net;
    draft file = draft_begin("alight");
    for (int i = 0; i < net->input_count; i++)
        DRAFT_APPEND(&file, file.graph, input, describe_port(&file, net, &net->inputs[i], options));
    for (int i = 0; i < net->output_count; i++)
        DRAFT_APPEND(&file, file.graph, output,
                     describe_port(&file, net, &net->outputs[i], options));
    operators_write(&file, net, plan, plan && options->takes_bytes);
    draft_prune(&file);
    Onnx__ModelProto *model = describe_model(&file, options->metadata);
    DRAFT_APPEND(&file, model, training_info, unfold_describe(&file, original, folded));
    return pack(&file, model);
}

static GBytes *export_folded(const graph *original, const folding *folded,
                             const export_options *options, alight_error *error)
{
    if (graph_check(folded->net, error) != ALIGHT_OK || !all_finite(folded->net, error))
        return NULL;
    if (!options->feed)
        return serialise(original, folded, NULL, options);
    calibration *seen = calibration_run(folded->net, options, error);
    if (!seen)
        return NULL;
    node_plan *plan = quantise_plan(folded->net, seen, options);
    calibration_destroy(seen);
    GBytes *bytes = serialise(original, folded, plan, options);
    quantise_release(folded->net, plan);
    return bytes;
}

GBytes *export_onnx(const graph *net, const export_options *options, alight_error *error)
{
    if (graph_check(net, error) != ALIGHT_OK || !all_finite(net, error))
        return NULL;
    folding folded = fold_graph(net);
    GBytes *bytes = export_folded(net, &folded, options, error);
    fold_release(&folded);
    return bytes;
}

GBytes *export_postscript(const json_t *metadata)
{
    draft file = draft_begin("");
    Onnx__ModelProto *model = DRAFT_NEW(&file, model_proto);
    add_metadata(&file, model, metadata);
    return pack(&file, model);
}
