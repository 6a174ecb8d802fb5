#include "infer/session.h"

#include "base/half.h"
#include "base/simd.h"
#include "base/status.h"
#include "infer/runtime.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    ONNXTensorElementDataType onnx;
    size_t bytes;
} elements[] = {
    [ELEMENT_FLOAT32] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, 4},
    [ELEMENT_FLOAT16] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, 2},
    [ELEMENT_UINT8] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, 1},
    [ELEMENT_INT8] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, 1},
    [ELEMENT_INT32] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, 4},
    [ELEMENT_INT64] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, 8},
    [ELEMENT_FLOAT64] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE, 8},
};

/* The values of one run. */
typedef struct {
    OrtValue *given[SESSION_MAX_PORTS], *taken[SESSION_MAX_PORTS];
    tensor given_shapes[SESSION_MAX_PORTS], results[SESSION_MAX_PORTS];
    float *widened[SESSION_MAX_PORTS]; /* outputs of other types */
    int64_t widened_capacity[SESSION_MAX_PORTS];
    uint64_t last_use;
} binding;

struct onnx_session {
    runtime ort;
    OrtAllocator *allocator;
    session_ports inputs, outputs;
    char **keys, **values; /* of the metadata */
    int64_t key_count;
    bool keeps_shapes;
    binding bindings[SESSION_MAX_SHAPES], *bound;
};

static bool same_shape(const tensor *a, const tensor *b)
{
    return a->rank == b->rank && memcmp(a->dims, b->dims, sizeof *a->dims * a->rank) == 0;
}

static OrtStatus *read_shape(const OrtApi *api, const OrtTensorTypeAndShapeInfo *info,
                             tensor *shape)
{
    size_t rank = 0;
    OrtStatus *result = api->GetDimensionsCount(info, &rank);
    if (result)
        return result;
    if (rank > TENSOR_MAX_RANK)
        return api->CreateStatus(ORT_FAIL, "one has more than six axes");
    *shape = (tensor){.rank = (int)rank};
    return api->GetDimensions(info, shape->dims, rank);
}

static OrtStatus *read_port(const OrtApi *api, const OrtTypeInfo *type, session_ports *ports)
{
    const OrtTensorTypeAndShapeInfo *info = NULL;
    ONNXTensorElementDataType element = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    OrtStatus *result = api->CastTypeInfoToTensorInfo(type, &info);
    if (!result && info)
        result = api->GetTensorElementType(info, &element);
    if (result)
        return result;
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++) {
        if (elements[i].onnx == element) {
            ports->types[ports->count] = (element_type)i;
            return read_shape(api, info, &ports->shapes[ports->count]);
        }
    }
    return api->CreateStatus(ORT_FAIL, "one is not a tensor of numbers, as a detector's are");
}

static OrtStatus *read_ports(onnx_session *session, bool inputs)
{
    const OrtApi *api = session->ort.api;
    const OrtSession *graph = session->ort.session;
    session_ports *ports = inputs ? &session->inputs : &session->outputs;
    size_t count = 0;
    OrtStatus *result =
        (inputs ? api->SessionGetInputCount : api->SessionGetOutputCount)(graph, &count);
    if (!result && count > SESSION_MAX_PORTS)
        return api->CreateStatus(ORT_FAIL, "there are more than any known layout has");
    for (size_t i = 0; !result && i < count; i++, ports->count++) {
        char *name = NULL;
        OrtTypeInfo *type = NULL;
        result = (inputs ? api->SessionGetInputName
                         : api->SessionGetOutputName)(graph, i, session->allocator, &name);
        ports->names[i] = name;
        if (!result)
            result = (inputs ? api->SessionGetInputTypeInfo
                             : api->SessionGetOutputTypeInfo)(graph, i, &type);
        if (!result)
            result = read_port(api, type, ports);
        api->ReleaseTypeInfo(type);
    }
    return result;
}

static OrtStatus *read_metadata(onnx_session *session)
{
    const OrtApi *api = session->ort.api;
    OrtModelMetadata *metadata = NULL;
    OrtStatus *result = api->SessionGetModelMetadata(session->ort.session, &metadata);
    if (!result)
        result = api->ModelMetadataGetCustomMetadataMapKeys(metadata, session->allocator,
                                                            &session->keys, &session->key_count);
    session->values = (char **)calloc(session->key_count + 1, sizeof *session->values);
    if (!result && !session->values)
        result = api->CreateStatus(ORT_FAIL, "out of memory");
    for (int64_t i = 0; !result && session->values && i < session->key_count; i++)
        result = api->ModelMetadataLookupCustomMetadataMap(metadata, session->allocator,
                                                           session->keys[i], &session->values[i]);
    api->ReleaseModelMetadata(metadata);
    return result;
}

alight_status session_open(const char *path, const char *provider, int threads, onnx_session **out,
                           alight_error *error)
{
    *out = NULL;
    onnx_session *session = calloc(1, sizeof *session);
    if (!session)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    session->bound = session->bindings;
    alight_status status = runtime_start(&session->ort, path, provider, threads, error);
    if (status == ALIGHT_OK) {
        OrtStatus *result = session->ort.api->GetAllocatorWithDefaultOptions(&session->allocator);
        if (!result)
            result = read_ports(session, true);
        if (!result)
            result = read_ports(session, false);
        if (!result)
            result = read_metadata(session);
        status = runtime_check(&session->ort, result, "use its inputs and outputs", error);
    }
    if (status == ALIGHT_OK)
        *out = session;
    else
        session_close(session);
    return status;
}

static void give_back(const onnx_session *session, const void *memory)
{
    if (memory)
        session->allocator->Free(session->allocator, (void *)memory);
}

static void drop_value(const onnx_session *session, OrtValue **value)
{
    if (*value)
        session->ort.api->ReleaseValue(*value);
    *value = NULL;
}

void session_close(onnx_session *session)
{
    if (!session)
        return;
    for (int i = 0; i < SESSION_MAX_PORTS; i++) {
        give_back(session, session->inputs.names[i]);
        give_back(session, session->outputs.names[i]);
        for (binding *run = session->bindings; run < session->bindings + SESSION_MAX_SHAPES;
             run++) {
            drop_value(session, &run->given[i]);
            drop_value(session, &run->taken[i]);
            free(run->widened[i]);
        }
    }
    for (int64_t i = 0; i < session->key_count; i++) {
        give_back(session, session->keys[i]);
        give_back(session, session->values ? session->values[i] : NULL);
    }
    give_back(session, session->keys);
    free(session->values);
    runtime_stop(&session->ort);
    free(session);
}

const session_ports *session_inputs(const onnx_session *session)
{
    return &session->inputs;
}

const session_ports *session_outputs(const onnx_session *session)
{
    return &session->outputs;
}

const char *session_metadata(const onnx_session *session, const char *key)
{
    for (int64_t i = 0; i < session->key_count; i++)
        if (strcmp(session->keys[i], key) == 0)
            return session->values[i];
    return NULL;
}

void session_keep_shapes(onnx_session *session)
{
    session->keeps_shapes = true;
}

/* Turns to the binding that has this shape, or else empties the one that was used longest ago. */
static void bind_shape(onnx_session *session, const tensor *shape)
{
    binding *chosen = session->bindings;
    for (int i = 1; i < SESSION_MAX_SHAPES && !same_shape(shape, chosen->given_shapes); i++) {
        binding *run = &session->bindings[i];
        if (run->last_use < chosen->last_use || same_shape(shape, run->given_shapes))
            chosen = run;
    }
    for (int i = 0; i < session->outputs.count && !same_shape(shape, chosen->given_shapes); i++)
        drop_value(session, &chosen->taken[i]);
    chosen->last_use = session->bound->last_use + 1;
    session->bound = chosen;
}

void *session_input(onnx_session *session, int index, const tensor *shape, alight_error *error)
{
    const OrtApi *api = session->ort.api;
    const element_type type = session->inputs.types[index];
    if (session->keeps_shapes)
        bind_shape(session, shape);
    binding *run = session->bound;
    const bool fresh = !run->given[index] || !same_shape(shape, &run->given_shapes[index]);
    OrtStatus *result = NULL;
    if (fresh) {
        drop_value(session, &run->given[index]);
        run->given_shapes[index] = *shape;
        result = api->CreateTensorAsOrtValue(session->allocator, shape->dims, shape->rank,
                                             elements[type].onnx, &run->given[index]);
    }
    void *values = NULL;
    if (!result)
        result = api->GetTensorMutableData(run->given[index], &values);
    if (runtime_check(&session->ort, result, "make its input", error) != ALIGHT_OK)
        return NULL;
    if (fresh && values)
        memset(values, 0, elements[type].bytes * tensor_size(shape));
    return values;
}

alight_status session_set_input(onnx_session *session, int index, const tensor *numbers,
                                alight_error *error)
{
    void *values = session_input(session, index, numbers, error);
    if (!values)
        return ALIGHT_BAD_INPUT;
    for (int64_t i = 0; i < tensor_size(numbers); i++) {
        const float value = numbers->values[i];
        switch (session->inputs.types[index]) {
        case ELEMENT_FLOAT32:
            ((float *)values)[i] = value;
            break;
        case ELEMENT_FLOAT16:
            ((uint16_t *)values)[i] = half_from_float(value);
            break;
        case ELEMENT_INT32:
            ((int32_t *)values)[i] = (int32_t)value;
            break;
        case ELEMENT_INT64:
            ((int64_t *)values)[i] = (int64_t)value;
            break;
        case ELEMENT_FLOAT64:
            ((double *)values)[i] = value;
            break;
        default:
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "its input %s has 8 bits; export it with a float input",
                               session->inputs.names[index]);
        }
    }
    return ALIGHT_OK;
}

ALIGHT_VECTORISED static void widen(const void *from, element_type type, int64_t count,
                                    float *restrict to)
{
    if (type == ELEMENT_FLOAT16) {
        for (int64_t i = 0; i < count; i++)
            to[i] = float_from_half(((const uint16_t *)from)[i]);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        to[i] = type == ELEMENT_UINT8   ? (float)((const uint8_t *)from)[i]
                : type == ELEMENT_INT8  ? (float)((const int8_t *)from)[i]
                : type == ELEMENT_INT32 ? (float)((const int32_t *)from)[i]
                : type == ELEMENT_INT64 ? (float)((const int64_t *)from)[i]
                                        : (float)((const double *)from)[i];
}

static OrtStatus *take_output(onnx_session *session, int index, bool shape_known)
{
    const OrtApi *api = session->ort.api;
    binding *run = session->bound;
    tensor *output = &run->results[index];
    OrtStatus *result = NULL;
    if (!shape_known) {
        OrtTensorTypeAndShapeInfo *info = NULL;
        result = api->GetTensorTypeAndShape(run->taken[index], &info);
        if (!result)
            result = read_shape(api, info, output);
        api->ReleaseTensorTypeAndShapeInfo(info);
    }
    void *values = NULL;
    if (!result)
        result = api->GetTensorMutableData(run->taken[index], &values);
    output->values = values;
    if (result || session->outputs.types[index] == ELEMENT_FLOAT32)
        return result;
    const int64_t count = tensor_size(output);
    if (count > run->widened_capacity[index]) {
        free(run->widened[index]);
        run->widened[index] = malloc(sizeof(float) * count);
        run->widened_capacity[index] = run->widened[index] ? count : 0;
        if (!run->widened[index])
            return api->CreateStatus(ORT_FAIL, "out of memory");
    }
    widen(values, session->outputs.types[index], count, run->widened[index]);
    output->values = run->widened[index];
    return NULL;
}

alight_status session_run(onnx_session *session, const tensor **outputs, alight_error *error)
{
    /* The runtime writes into the last run's output where its shape is fixed. */
    bool reused[SESSION_MAX_PORTS] = {0};
    const int count = session->outputs.count;
    binding *run = session->bound;
    for (int i = 0; i < count; i++) {
        reused[i] = run->taken[i] && (session->keeps_shapes ||
                                      same_shape(&run->results[i], &session->outputs.shapes[i]));
        if (!reused[i])
            drop_value(session, &run->taken[i]);
    }
    OrtStatus *result = session->ort.api->Run(
        session->ort.session, NULL, session->inputs.names, (const OrtValue *const *)run->given,
        session->inputs.count, session->outputs.names, count, run->taken);
    for (int i = 0; !result && i < count; i++)
        result = take_output(session, i, reused[i]);
    for (int i = 0; result && i < count; i++)
        drop_value(session, &run->taken[i]);
    *outputs = run->results;
    return runtime_check(&session->ort, result, "run it", error);
}
