/* One ONNX file in ONNX Runtime. Messages do not name the file. */
#ifndef ALIGHT_INFER_SESSION_H
#define ALIGHT_INFER_SESSION_H

#include "infer/tensor.h"
#include <alight/alight.h>

enum { SESSION_MAX_PORTS = 16, SESSION_MAX_SHAPES = 8 };

typedef enum {
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT16,
    ELEMENT_UINT8,
    ELEMENT_INT8,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_FLOAT64
} element_type;

/* The inputs or the outputs, as the file declares them. A free axis is -1. */
typedef struct {
    int count;
    const char *names[SESSION_MAX_PORTS];
    element_type types[SESSION_MAX_PORTS];
    tensor shapes[SESSION_MAX_PORTS];
} session_ports;

typedef struct onnx_session onnx_session; /* one thread at a time */

/* provider is NULL for the CPU. On failure *out is NULL. */
alight_status session_open(const char *path, const char *provider, int threads, onnx_session **out,
                           alight_error *error);
void session_close(onnx_session *session); /* accepts NULL */

const session_ports *session_inputs(const onnx_session *session);
const session_ports *session_outputs(const onnx_session *session);

/* The session's own string, or NULL if the file has no such key. */
const char *session_metadata(const onnx_session *session, const char *key);

/* For a network of one input, whose shape settles those of the outputs. The input and the outputs
 * are then kept for each of the last SESSION_MAX_SHAPES shapes. */
void session_keep_shapes(onnx_session *session);

/* Gives an input this shape, and returns its elements to be filled in, in the input's own type.
 * They are kept until the shape changes, and are zero after that. NULL on failure. */
void *session_input(onnx_session *session, int index, const tensor *shape, alight_error *error);

/* The same, filled from numbers->values. For small inputs. */
alight_status session_set_input(onnx_session *session, int index, const tensor *numbers,
                                alight_error *error);

/* Every output, as floats whatever its type. They are the session's until its next run. */
alight_status session_run(onnx_session *session, const tensor **outputs, alight_error *error);

#endif
