#include "train/net_trial.h"

#include "base/random.h"
#include "infer/session.h"

void trial_require(bool succeeded, const alight_error *error)
{
    if (!succeeded)
        g_error("%s", error->message);
}

trial_inputs trial_inputs_for(const graph *net, uint64_t seed)
{
    const graph_shape shape = graph_input_shape(net, 0);
    trial_inputs inputs = {g_new(float, TRIAL_SAMPLES *graph_shape_count(shape)), {90, 75, 60, 81}};
    random_stream dice = random_seeded(seed);
    float *value = inputs.planes;
    for (int plane = 0; plane < TRIAL_SAMPLES * shape.channels; plane++) {
        const double across = random_normal(&dice, 0, 0.2), down = random_normal(&dice, 0, 0.2);
        const double level = random_uniform(&dice, 0.35, 0.65);
        for (int y = 0; y < shape.height; y++)
            for (int x = 0; x < shape.width; x++)
                *value++ = (float)(round(255 * (level + 0.25 * sin(across * x + down * y) +
                                                random_uniform(&dice, -0.1, 0.1))) /
                                   255);
    }
    return inputs;
}

net_options trial_options(const net_architecture *architecture)
{
    const bool detects = architecture->layout;
    if (architecture->min_side_px == architecture->max_side_px)
        return architecture->published;
    return (net_options){.width_px = detects ? 96 : 64,
                         .height_px = detects ? 64 : 32,
                         .class_count = 2,
                         .camera_angle = architecture->task == ALIGHT_TASK_SLOPE,
                         .target_mean = 3,
                         .target_scale = 2};
}

static engine_batch batch_of(const trial_inputs *inputs, engine_mode mode)
{
    return (engine_batch){.mode = mode,
                          .samples = TRIAL_SAMPLES,
                          .inputs = {{.planes = inputs->planes}, {.planes = inputs->angles_deg}}};
}

static engine *after_a_pass(const graph *net, const trial_inputs *inputs, engine_mode mode)
{
    const engine_options exact = {ENGINE_CPU, .precision = ENGINE_FLOAT32, .threads = 1};
    const engine_batch batch = batch_of(inputs, mode);
    alight_error error;
    engine *runner;
    trial_require(!engine_create(net, &exact, &runner, &error) &&
                      !engine_forward(runner, &batch, &error),
                  &error);
    return runner;
}

static void redraw(graph_tensor *flat, random_stream *dice)
{
    const bool zero_gain = flat->start.scale < 0.5 && !g_str_has_suffix(flat->name, ".bias");
    for (size_t i = 0; i < flat->count; i++)
        flat->values[i] +=
            (float)(zero_gain ? random_uniform(dice, 0.05, 0.2) : random_uniform(dice, -0.3, 0.3));
}

graph *trial_enliven(graph *net, uint64_t seed)
{
    const int last = graph_find_tensor(net, "regressor.out.weight");
    if (last != GRAPH_NONE)
        net->tensors[last].start.scale = 1 / sqrt(net->tensors[last].count);
    graph_initialise(net, seed);
    random_stream dice = random_seeded(seed);
    for (int i = 0; i < net->tensor_count; i++)
        if (net->tensors[i].start.distribution == GRAPH_FILL && !net->tensors[i].buffer)
            redraw(&net->tensors[i], &dice);

    /* Random layers with batch norm amplify every rounding, as trained ones do not. Starting their
     * activations in the straight part tames that. */
    bool normalises = false;
    for (graph_node *node = net->nodes; node < net->nodes + net->node_count; node++)
        if (node->op == GRAPH_BATCH_NORM) {
            normalises = true;
            node->rate = 1;
            for (int c = 0; c < node->shape.channels; c++)
                net->tensors[node->bias].values[c] += 1.5f * net->tensors[node->weight].values[c];
        }
    if (normalises) {
        const trial_inputs inputs = trial_inputs_for(net, seed);
        engine *runner = after_a_pass(net, &inputs, ENGINE_TRAIN);
        alight_error error;
        trial_require(!engine_store(runner, false, net, &error), &error);
        engine_destroy(runner);
        g_free(inputs.planes);
    }
    return net;
}

GArray *trial_run_graph(const graph *net, const trial_inputs *inputs)
{
    engine *runner = after_a_pass(net, inputs, ENGINE_EVALUATE);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(float));
    for (int i = 0; i < net->output_count; i++)
        g_array_append_vals(values, engine_output(runner, i),
                            TRIAL_SAMPLES * graph_shape_count(graph_output_shape(net, i)));
    engine_destroy(runner);
    return values;
}

static void feed_bytes(onnx_session *session, const tensor *planes)
{
    const int64_t *dims = planes->dims, area = dims[2] * dims[3];
    alight_error error;
    uint8_t *bytes =
        session_input(session, 0, &(tensor){NULL, 4, {dims[0], dims[2], dims[3], 3}}, &error);
    trial_require(bytes, &error);
    for (int64_t i = 0; i < tensor_size(planes); i++)
        bytes[(i / (3 * area) * area + i % area) * 3 + i / area % 3] =
            (uint8_t)lroundf(255 * planes->values[i]);
}

GArray *trial_run_onnx(const char *path, const graph *net, const trial_inputs *inputs)
{
    const graph_shape shape = graph_input_shape(net, 0);
    const tensor fed[] = {
        {inputs->planes, 4, {TRIAL_SAMPLES, shape.channels, shape.height, shape.width}},
        {inputs->angles_deg, 2, {TRIAL_SAMPLES, 1}}};
    alight_error error;
    onnx_session *session;
    trial_require(!session_open(path, NULL, 1, &session, &error), &error);
    const bool takes_bytes = session_inputs(session)->types[0] == ELEMENT_UINT8;
    if (takes_bytes)
        feed_bytes(session, &fed[0]);
    for (int i = takes_bytes; i < MIN(net->input_count, 2); i++)
        trial_require(!session_set_input(session, i, &fed[i], &error), &error);
    const tensor *outputs;
    trial_require(!session_run(session, &outputs, &error), &error);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(float));
    for (int i = 0; i < session_outputs(session)->count; i++)
        g_array_append_vals(values, outputs[i].values, tensor_size(&outputs[i]));
    session_close(session);
    return values;
}

static alight_status feed_once(void *inputs, int index, engine_batch *batch,
                               G_GNUC_UNUSED alight_error *error)
{
    if (index == 0) {
        const engine_batch whole = batch_of(inputs, ENGINE_EVALUATE);
        batch->samples = whole.samples;
        memcpy(batch->inputs, whole.inputs, sizeof whole.inputs);
    }
    return ALIGHT_OK;
}

const char *trial_export(const char *path, const graph *net, const trial_inputs *calibration,
                         export_options options)
{
    options.free_batch = true;
    options.threads = 1;
    options.feed = calibration ? feed_once : NULL;
    options.feed_context = (void *)calibration;
    alight_error error;
    g_autoptr(GBytes) bytes = export_onnx(net, &options, &error);
    trial_require(bytes, &error);
    if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE, 0666,
                                  NULL))
        g_error("%s cannot be written", path);
    return path;
}

static double difference_at(const GArray *a, const GArray *b, guint i)
{
    return a->len == b->len ? fabs((double)g_array_index(a, float, i) - g_array_index(b, float, i))
                            : NAN;
}

double trial_largest_difference(const GArray *a, const GArray *b)
{
    double largest = 0;
    for (guint i = 0; i < a->len && !isnan(largest); i++)
        largest = MAX(largest, difference_at(a, b, i));
    return largest;
}

double trial_rms_difference(const GArray *a, const GArray *b)
{
    double sum = 0;
    for (guint i = 0; i < a->len; i++)
        sum += pow(difference_at(a, b, i), 2);
    return sqrt(sum / a->len);
}
