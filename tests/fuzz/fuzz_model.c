/* A model's shapes, metadata and outputs, with this file in ONNX Runtime's place:
 *
 *   in 1 3 -1 -1        an input; -1 is a free axis
 *   out 1 6 -8 -8       an output; -8 is a free axis that is an eighth of the picture's side
 *   names=["person"]    metadata
 *                       after an empty line, bytes that fill the outputs again and again
 */
#include "fuzz.h"
#include "infer/session.h"

#include <alight/model.h>

enum { MAX_VALUES = 1 << 18, WIDTH_PX = 128, HEIGHT_PX = 96 };

struct onnx_session {
    GHashTable *metadata;
    session_ports inputs, outputs;
    tensor stated[SESSION_MAX_PORTS], given[SESSION_MAX_PORTS], results[SESSION_MAX_PORTS];
    void *given_values[SESSION_MAX_PORTS];
    byte_span fill;
};

static byte_span description;

/* Gives the shape as it is written. */
static tensor add_port(session_ports *ports, char *text)
{
    tensor stated = {0}, *declared = &ports->shapes[ports->count];
    for (char *end = NULL; stated.rank < TENSOR_MAX_RANK; text = end) {
        const gint64 side = g_ascii_strtoll(text, &end, 10);
        if (end == text)
            break;
        declared->dims[stated.rank] = MAX(side, -1);
        stated.dims[stated.rank++] = MAX(side, -1024);
    }
    declared->rank = stated.rank;
    ports->names[ports->count++] = "port";
    return stated;
}

alight_status session_open(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *provider,
                           G_GNUC_UNUSED int threads, onnx_session **out,
                           G_GNUC_UNUSED alight_error *error)
{
    onnx_session *session = *out = g_new0(onnx_session, 1);
    session->metadata = g_hash_table_new(g_str_hash, g_str_equal);
    session->fill = description;
    for (char *line; *(line = fuzz_take_line(&session->fill));) {
        const int outputs = session->outputs.count;
        if (strchr(line, '=')) {
            const char *key = strsep(&line, "=");
            g_hash_table_insert(session->metadata, (char *)key, line);
        } else if (g_str_has_prefix(line, "in") && session->inputs.count < SESSION_MAX_PORTS) {
            add_port(&session->inputs, line + 2);
        } else if (g_str_has_prefix(line, "out") && outputs < SESSION_MAX_PORTS) {
            session->stated[outputs] = add_port(&session->outputs, line + 3);
        }
    }
    return ALIGHT_OK;
}

void session_close(onnx_session *session)
{
    for (int i = 0; i < SESSION_MAX_PORTS; i++) {
        g_free(session->given_values[i]);
        g_free((float *)session->results[i].values);
    }
    g_hash_table_unref(session->metadata);
    g_free(session);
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
    return g_hash_table_lookup(session->metadata, key);
}

void session_keep_shapes(G_GNUC_UNUSED onnx_session *session)
{
}

/* Zeros, or NULL. */
static float *allocate(const tensor *shape, alight_error *error)
{
    double most = 1;
    for (int i = 0; i < shape->rank; i++)
        most *= (double)MAX(shape->dims[i], 1);
    if (most <= MAX_VALUES)
        return g_new0(float, MAX(tensor_size(shape), 1));
    REFUSE(error, "out of memory");
    return NULL;
}

void *session_input(onnx_session *session, int index, const tensor *shape, alight_error *error)
{
    REQUIRE(index >= 0 && index < session->inputs.count);
    if (session->given_values[index] && session->given[index].rank == shape->rank &&
        memcmp(session->given[index].dims, shape->dims, sizeof *shape->dims * shape->rank) == 0)
        return session->given_values[index];
    g_free(session->given_values[index]);
    session->given[index] = *shape;
    return session->given_values[index] = allocate(shape, error);
}

alight_status session_set_input(onnx_session *session, int index, const tensor *numbers,
                                alight_error *error)
{
    return session_input(session, index, numbers, error) ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

/* Digits are whole numbers, letters run from 0 to 1, and the top bytes are the extremes. */
static float value_of(uint8_t byte)
{
    static const float extremes[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-40F, 1e10F, 88};
    if (byte >= 248)
        return extremes[byte - 248];
    return g_ascii_islower(byte) ? (float)(byte - 'a') / 25 : (float)(byte - '0');
}

alight_status session_run(onnx_session *session, const tensor **outputs, alight_error *error)
{
    for (int i = 0; i < session->outputs.count; i++) {
        tensor *result = &session->results[i];
        g_free((float *)result->values);
        *result = session->stated[i];
        for (int axis = 0; axis < result->rank; axis++)
            if (result->dims[axis] < 0)
                result->dims[axis] = session->given[0].dims[axis] / -result->dims[axis];
        float *values = allocate(result, error);
        result->values = values;
        if (!values)
            return ALIGHT_NO_MEMORY;
        for (int64_t k = 0; session->fill.size > 0 && k < tensor_size(result); k++)
            values[k] = value_of(session->fill.data[(size_t)k % session->fill.size]);
    }
    *outputs = session->results;
    return ALIGHT_OK;
}

static alight_status detect(alight_model *model, const alight_image *image, alight_error *error)
{
    const alight_object *objects = NULL;
    int count = 0;
    if (alight_model_detect(model, image, &objects, &count, error))
        return ALIGHT_BAD_INPUT;
    for (int i = 0; i < count; i++) {
        const alight_box box = objects[i].box;
        REQUIRE(objects[i].class_name && isfinite(objects[i].score));
        REQUIRE(box.x_px >= 0 && box.width_px >= 0 && box.x_px + box.width_px <= WIDTH_PX + 0.01);
        REQUIRE(box.y_px >= 0 && box.height_px >= 0 &&
                box.y_px + box.height_px <= HEIGHT_PX + 0.01);
    }
    return ALIGHT_OK;
}

static alight_status use(alight_model *model, alight_error *error)
{
    static const uint8_t pixels[HEIGHT_PX][WIDTH_PX];
    const alight_image image = {pixels[0], WIDTH_PX, HEIGHT_PX, WIDTH_PX, ALIGHT_GREY8};
    const alight_camera camera = alight_camera_from_fov(WIDTH_PX, HEIGHT_PX, 60);
    const alight_task task = alight_model_describe(model)->task;
    const bool all = task == ALIGHT_TASK_ALL;
    alight_guess guess;
    const bool failed =
        ((all || task == ALIGHT_TASK_DETECT) && detect(model, &image, error)) ||
        ((all || task == ALIGHT_TASK_SLOPE) &&
         alight_model_slopes(model, &image, &(alight_box){8, 8, 40, 30}, 1, 90, &guess, error)) ||
        ((all || task == ALIGHT_TASK_HEIGHT) &&
         alight_model_height(model, &image, &camera, &guess, error));
    return failed ? ALIGHT_BAD_INPUT : ALIGHT_OK;
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    description = input;
    const alight_model_options options = alight_model_defaults();
    alight_model *model = NULL;
    alight_status status = alight_model_open("a.onnx", &options, &model, error);
    status = status ? status : use(model, error);
    alight_model_close(model);
    return status;
}
