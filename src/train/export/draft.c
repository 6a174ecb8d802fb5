#include "train/export/draft.h"

static void *keep(const draft *file, void *block)
{
    g_hash_table_add(file->memory, block);
    return block;
}

draft draft_begin(const char *name)
{
    return draft_beside(&(draft){g_hash_table_new_full(NULL, NULL, g_free, NULL), NULL}, name);
}

draft draft_beside(const draft *owner, const char *name)
{
    const draft file = {owner->memory, DRAFT_NEW(owner, graph_proto)};
    file.graph->name = (char *)name;
    return file;
}

void draft_release(draft *file)
{
    g_hash_table_unref(file->memory);
}

void *draft_alloc(const draft *file, size_t bytes)
{
    return keep(file, g_malloc0(bytes));
}

void *draft_copy(const draft *file, const void *bytes, size_t count)
{
    return keep(file, g_memdup2(bytes, count));
}

char *draft_text(const draft *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(file, text);
}

void *draft_message(const draft *file, const ProtobufCMessageDescriptor *kind)
{
    void *message = draft_alloc(file, kind->sizeof_message);
    protobuf_c_message_init(kind, message);
    return message;
}

void *draft_grow(const draft *file, void *items, size_t count)
{
    g_hash_table_steal(file->memory, items);
    return keep(file, g_renew(void *, items, count + 1));
}

const char *draft_tensor(const draft *file, const char *name, draft_type type, draft_shape shape,
                         const void *values)
{
    static const size_t sizes[] = {[DRAFT_FLOAT] = 4,
                                   [DRAFT_UINT8] = 1,
                                   [DRAFT_INT8] = 1,
                                   [DRAFT_INT32] = 4,
                                   [DRAFT_INT64] = 8};
    Onnx__TensorProto *tensor = DRAFT_NEW(file, tensor_proto);
    tensor->name = (char *)name;
    tensor->has_data_type = tensor->has_raw_data = true;
    tensor->data_type = (int32_t)type;
    tensor->raw_data = (ProtobufCBinaryData){sizes[type], (uint8_t *)values};
    tensor->n_dims = (size_t)shape.rank;
    tensor->dims = draft_alloc(file, tensor->n_dims * sizeof *tensor->dims);
    for (int axis = 0; axis < shape.rank; axis++) {
        tensor->dims[axis] = shape.sides[axis];
        tensor->raw_data.len *= (size_t)shape.sides[axis];
    }
    DRAFT_APPEND(file, file->graph, initializer, tensor);
    return name;
}

const char *draft_scalar(const draft *file, float value)
{
    return draft_tensor(file, draft_text(file, "scalar_%zu", file->graph->n_initializer),
                        DRAFT_FLOAT, (draft_shape){0}, draft_copy(file, &value, sizeof value));
}

Onnx__NodeProto *draft_node(const draft *file, const char *op, const char *const *inputs)
{
    Onnx__NodeProto *node = DRAFT_NEW(file, node_proto);
    node->op_type = (char *)op;
    node->name = draft_text(file, "%s_%zu", op, file->graph->n_node);
    for (; *inputs; inputs++)
        DRAFT_APPEND(file, node, input, (char *)*inputs);
    DRAFT_APPEND(file, node, output, node->name);
    DRAFT_APPEND(file, file->graph, node, node);
    return node;
}

void draft_prune(const draft *file)
{
    Onnx__GraphProto *graph = file->graph;
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < graph->n_output; i++)
        g_hash_table_add(needed, graph->output[i]->name);
    for (size_t i = graph->n_node; i-- > 0;) {
        const Onnx__NodeProto *node = graph->node[i];
        for (size_t k = 0; k < node->n_input && g_hash_table_contains(needed, *node->output); k++)
            g_hash_table_add(needed, node->input[k]);
    }
    size_t nodes = 0, tensors = 0;
    for (size_t i = 0; i < graph->n_node; i++)
        if (g_hash_table_contains(needed, *graph->node[i]->output))
            graph->node[nodes++] = graph->node[i];
    for (size_t i = 0; i < graph->n_initializer; i++)
        if (g_hash_table_contains(needed, graph->initializer[i]->name))
            graph->initializer[tensors++] = graph->initializer[i];
    graph->n_node = nodes;
    graph->n_initializer = tensors;
}

static Onnx__AttributeProto *add_attribute(const draft *file, Onnx__NodeProto *node,
                                           const char *name,
                                           Onnx__AttributeProto__AttributeType type)
{
    Onnx__AttributeProto *attribute = DRAFT_NEW(file, attribute_proto);
    attribute->name = (char *)name;
    attribute->has_type = true;
    attribute->type = type;
    DRAFT_APPEND(file, node, attribute, attribute);
    return attribute;
}

#define ADD_ATTRIBUTE(type)                                                                        \
    add_attribute(file, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##type)

void draft_int(const draft *file, Onnx__NodeProto *node, const char *name, int64_t value)
{
    Onnx__AttributeProto *attribute = ADD_ATTRIBUTE(INT);
    attribute->has_i = true;
    attribute->i = value;
}

void draft_ints(const draft *file, Onnx__NodeProto *node, const char *name, const int64_t *values,
                int count)
{
    Onnx__AttributeProto *attribute = ADD_ATTRIBUTE(INTS);
    attribute->n_ints = (size_t)count;
    attribute->ints = draft_copy(file, values, attribute->n_ints * sizeof *values);
}

void draft_float(const draft *file, Onnx__NodeProto *node, const char *name, double value)
{
    Onnx__AttributeProto *attribute = ADD_ATTRIBUTE(FLOAT);
    attribute->has_f = true;
    attribute->f = (float)value;
}

void draft_string(const draft *file, Onnx__NodeProto *node, const char *name, const char *value)
{
    Onnx__AttributeProto *attribute = ADD_ATTRIBUTE(STRING);
    attribute->has_s = true;
    attribute->s = (ProtobufCBinaryData){strlen(value), (uint8_t *)value};
}
