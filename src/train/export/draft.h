/* An ONNX graph while it is put together. All that it makes lasts as long as the draft; the names
 * and the values that it is given must too. */
#ifndef ALIGHT_TRAIN_EXPORT_DRAFT_H
#define ALIGHT_TRAIN_EXPORT_DRAFT_H

#include <glib.h>
#include <onnx.pb-c.h>
#include <stdbool.h>

typedef struct {
    GHashTable *memory; /* the set of its blocks */
    Onnx__GraphProto *graph;
} draft;

/* Starts with an empty graph. */
draft draft_begin(const char *name);
/* Another graph in the same memory, which is not released by itself. */
draft draft_beside(const draft *owner, const char *name);
void draft_release(draft *file);

void *draft_alloc(const draft *file, size_t bytes); /* zeroed */
void *draft_copy(const draft *file, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) char *draft_text(const draft *file, const char *format, ...);

/* An empty message, as in DRAFT_NEW(file, node_proto). */
void *draft_message(const draft *file, const ProtobufCMessageDescriptor *kind);
#define DRAFT_NEW(file, kind) draft_message(file, &onnx__##kind##__descriptor)

/* Appends to a repeated field of strings or messages. */
void *draft_grow(const draft *file, void *items, size_t count);
#define DRAFT_APPEND(file, message, field, item)                                                   \
    do {                                                                                           \
        (message)->field = draft_grow(file, (message)->field, (message)->n_##field);               \
        (message)->field[(message)->n_##field++] = (item);                                         \
    } while (0)

typedef enum {
    DRAFT_FLOAT = ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT,
    DRAFT_UINT8 = ONNX__TENSOR_PROTO__DATA_TYPE__UINT8,
    DRAFT_INT8 = ONNX__TENSOR_PROTO__DATA_TYPE__INT8,
    DRAFT_INT32 = ONNX__TENSOR_PROTO__DATA_TYPE__INT32,
    DRAFT_INT64 = ONNX__TENSOR_PROTO__DATA_TYPE__INT64
} draft_type;

typedef struct {
    int rank, sides[4];
} draft_shape;

/* Adds an initializer and returns its name. */
const char *draft_tensor(const draft *file, const char *name, draft_type type, draft_shape shape,
                         const void *values);
/* The same for one float, under a name that it makes up. */
const char *draft_scalar(const draft *file, float value);

/* Adds an operator, whose inputs end with NULL, and makes up its output's name. */
Onnx__NodeProto *draft_node(const draft *file, const char *op, const char *const *inputs);
#define DRAFT_NODE(file, op, ...) draft_node(file, op, (const char *const[]){__VA_ARGS__, NULL})
/* The same, giving that name. */
#define DRAFT_VALUE(file, op, ...) (DRAFT_NODE(file, op, __VA_ARGS__)->output[0])

/* Removes the operators and initializers that no output of the graph needs. */
void draft_prune(const draft *file);

/* Attributes. */
void draft_int(const draft *file, Onnx__NodeProto *node, const char *name, int64_t value);
void draft_ints(const draft *file, Onnx__NodeProto *node, const char *name, const int64_t *values,
                int count);
void draft_float(const draft *file, Onnx__NodeProto *node, const char *name, double value);
void draft_string(const draft *file, Onnx__NodeProto *node, const char *name, const char *value);

#endif
