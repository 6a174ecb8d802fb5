/* int8 files: that they are right, that they run on integer kernels, and that no sum saturates. */
#include "graph_edits.h"
#include "input/harness.h"
#include "train/graph/layers.h"
#include "train/net_trial.h"
#include "train/nets/parts.h"
#include "train/weights/weights.h"

#include <math.h>
#include <onnx.pb-c.h>
#include <onnxruntime_c_api.h>

static Onnx__ModelProto *read_model(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    Onnx__ModelProto *model = onnx__model_proto__unpack(NULL, size, (const uint8_t *)bytes);
    assert_non_null(model);
    return model;
}

/* The graph that ONNX Runtime really runs. */
static Onnx__ModelProto *read_as_optimised(const char *path, GraphOptimizationLevel level)
{
    const OrtApi *ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    OrtEnv *environment;
    OrtSessionOptions *options;
    OrtSession *session;
    assert_null(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "test", &environment));
    assert_null(ort->CreateSessionOptions(&options));
    assert_null(ort->SetIntraOpNumThreads(options, 1));
    assert_null(ort->SetSessionGraphOptimizationLevel(options, level));
    assert_null(ort->SetOptimizedModelFilePath(options, "optimised.onnx"));
    assert_null(ort->CreateSession(environment, path, options, &session));
    ort->ReleaseSession(session);
    ort->ReleaseSessionOptions(options);
    ort->ReleaseEnv(environment);
    return read_model("optimised.onnx");
}

static int count_operators(const Onnx__ModelProto *model, const char *pattern)
{
    int count = 0;
    for (size_t i = 0; i < model->graph->n_node; i++)
        count += g_regex_match_simple(pattern, model->graph->node[i]->op_type, 0, 0);
    return count;
}

/* Any two products of a byte and a weight must fit into 16 signed bits, and any whole sum with its
 * bias into 32. */
static void assert_no_sum_can_overflow(const Onnx__ModelProto *model)
{
    int64_t widest_sum = 0, largest_bias = 0;
    int largest_weight = 0;
    for (size_t t = 0; t < model->graph->n_initializer; t++) {
        const Onnx__TensorProto *stored = model->graph->initializer[t];
        const ProtobufCBinaryData raw = stored->raw_data;
        if (stored->data_type == ONNX__TENSOR_PROTO__DATA_TYPE__INT8) {
            for (size_t i = 0; i < raw.len; i++)
                largest_weight = MAX(largest_weight, abs((int8_t)raw.data[i]));
            widest_sum = MAX(widest_sum, (int64_t)raw.len / stored->dims[0]);
        }
        if (stored->data_type == ONNX__TENSOR_PROTO__DATA_TYPE__INT32)
            for (int64_t i = 0; i < stored->dims[0]; i++)
                largest_bias = MAX(largest_bias, llabs(((const int32_t *)raw.data)[i]));
    }
    assert_true(largest_weight > 0);
    assert_true(2 * UINT8_MAX * largest_weight <= INT16_MAX);
    assert_true(widest_sum * UINT8_MAX * largest_weight + largest_bias <= INT32_MAX);
}

static void assert_fused(const Onnx__ModelProto *written, int float_filters, int float_stretches)
{
    Onnx__ModelProto *run = read_as_optimised("int8.onnx", ORT_ENABLE_EXTENDED);
    assert_int_equal(count_operators(run, "^(Fused)?(Conv|Gemm|MatMul)$"), float_filters);
    assert_int_equal(count_operators(run, "^(QLinearConv|QGemm)$"),
                     count_operators(written, "^(Conv|Gemm)$") - float_filters);
    assert_int_equal(count_operators(run, "^QuantizeLinear$"), float_stretches);
    onnx__model_proto__free_unpacked(run, NULL);
}

/* A regressor gets 64 answers in place of one, which would be too few to measure an error on. */
static graph *network_to_measure(const char *name)
{
    const net_options options = trial_options(net_find(name));
    graph *net = net_build(net_find(name), &options, NULL, NULL);
    const int last = graph_find_node(net, "regressor.out");
    if (last != GRAPH_NONE)
        net->outputs[0].node = graph_linear(net, net->nodes[last].sources[0], "many", 64);
    return trial_enliven(net, 1);
}

TEST(every_architecture_fuses_and_stays_close)
{
    /* Float filters are the heads and the angle's. Bytes are made once from the pixels, and again
     * after each float layer: ELU, layer norm, GELU, and the sum with the angle. */
    static const struct {
        const char *name;
        int float_filters, float_stretches;
        double error_share; /* about 1 for a graph that is wired or scaled wrongly */
    } expected[] = {
        {"ssd7", 4, 7, 0.045},        {"yolov7", 3, 1, 0.17},   {"yolov7-tiny", 3, 1, 0.17},
        {"mlp", 2, 2, 0.03},          {"vgg16", 2, 2, 0.15},    {"convnext", 2, 44, 0.11},
        {"efficientnet", 2, 1, 0.36}, {"resnet50", 1, 1, 0.08}, {"alight", 5, 1, 0.06},
        {"confirmer", 1, 1, 0.06},
    };
    assert_int_equal(G_N_ELEMENTS(expected), net_architecture_count);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        graph *net = network_to_measure(expected[i].name);
        const trial_inputs inputs = trial_inputs_for(net, 1), others = trial_inputs_for(net, 2);
        Onnx__ModelProto *written =
            read_model(trial_export("int8.onnx", net, &inputs, (export_options){0}));
        g_autoptr(GArray) exact = trial_run_graph(net, &inputs);
        g_autoptr(GArray) unrelated = trial_run_graph(net, &others);
        g_autoptr(GArray) rounded = trial_run_onnx("int8.onnx", net, &inputs);
        const double share =
            trial_rms_difference(exact, rounded) / trial_rms_difference(exact, unrelated);
        print_message("%-14s is off by %.3f of what other pictures change\n", expected[i].name,
                      share);
        assert_no_sum_can_overflow(written);
        assert_fused(written, expected[i].float_filters, expected[i].float_stretches);
        assert_true(share < expected[i].error_share);
        onnx__model_proto__free_unpacked(written, NULL);
        g_free(inputs.planes);
        g_free(others.planes);
        graph_destroy(net);
    }
}

static double share_off(const char *path, const graph *net, uint64_t seed)
{
    const trial_inputs inputs = trial_inputs_for(net, seed), others = trial_inputs_for(net, 9);
    g_autoptr(GArray) exact = trial_run_graph(net, &inputs);
    g_autoptr(GArray) unrelated = trial_run_graph(net, &others);
    g_autoptr(GArray) rounded = trial_run_onnx(path, net, &inputs);
    g_free(inputs.planes);
    g_free(others.planes);
    return trial_rms_difference(exact, rounded) / trial_rms_difference(exact, unrelated);
}

TEST(a_file_that_takes_bytes_is_as_close_at_any_size_and_converts_nothing)
{
    const net_options options = {128, 96, .class_count = 4};
    graph *net = trial_enliven(net_build(net_find("alight"), &options, NULL, NULL), 1);
    const trial_inputs inputs = trial_inputs_for(net, 1);
    trial_export("plain.onnx", net, &inputs, (export_options){.free_size = true});
    trial_export("int8.onnx", net, &inputs,
                 (export_options){.free_size = true, .takes_bytes = true});
    for (int round = 0; round < 2; round++) {
        const double plain = share_off("plain.onnx", net, 1), own = share_off("int8.onnx", net, 1);
        print_message("off by %.3f with a float input, and by %.3f with bytes\n", plain, own);
        assert_true(own < 1.2 * plain && own < 0.07);
        assert_null(graph_resize(net, 96, 160));
    }
    /* Only the five heads leave the integers, and only their few channels are transposed. */
    Onnx__ModelProto *run = read_as_optimised("int8.onnx", ORT_ENABLE_ALL);
    assert_int_equal(count_operators(run, "^(QuantizeLinear|Resize|Conv|FusedConv|Mul)$"), 0);
    assert_int_equal(count_operators(run, "^DequantizeLinear$"), 5);
    assert_int_equal(count_operators(run, "^Transpose$"), 5);
    onnx__model_proto__free_unpacked(run, NULL);

    safetensors *model;
    assert_int_equal(weights_open_model("int8.onnx", &model, NULL), ALIGHT_OK);
    for (const graph_tensor *own = net->tensors; own < net->tensors + net->tensor_count; own++) {
        g_autofree float *values = g_new(float, own->count);
        safetensors_read(safetensors_find(model, own->name), values);
        float largest = 0, worst = 0;
        for (size_t i = 0; i < own->count; i++) {
            largest = MAX(largest, fabsf(own->values[i]));
            worst = MAX(worst, fabsf(values[i] - own->values[i]));
        }
        assert_true(worst <= largest / 127); /* half a step */
    }
    safetensors_close(model);
    g_free(inputs.planes);
    graph_destroy(net);
}

/* Sums of 48 pixels with equal weights, the worst case for pairs; in one channel the weights are
 * next to nothing beside the bias. */
static graph *summing_network(void)
{
    graph *net = graph_create();
    int x = graph_input(net, "images", (graph_shape){3, 16, 16, .flat = false});
    x = graph_conv(net, x, "sum", (graph_filter){16, 4, 4, .bias = true});
    x = graph_conv(net, x, "head", (graph_filter){16, .groups = 16});
    graph_add_output(net, x, "sums");
    float *weights = net->tensors[graph_find_tensor(net, "sum.weight")].values;
    for (int channel = 0; channel < 16; channel++) {
        for (int i = 0; i < 48; i++)
            *weights++ = channel == 0 ? 1e-12f : channel % 2 ? 1 : -1;
        net->tensors[graph_find_tensor(net, "head.weight")].values[channel] = 1;
    }
    net->tensors[graph_find_tensor(net, "sum.bias")].values[0] = 20;
    return net;
}

static trial_inputs plain_pictures(const graph *net, float level)
{
    const trial_inputs inputs = trial_inputs_for(net, 1);
    for (size_t i = 0; i < TRIAL_SAMPLES * graph_shape_count(graph_input_shape(net, 0)); i++)
        inputs.planes[i] = level;
    return inputs;
}

/* On a processor without VNNI, this is the case that full-range weights get wrong by half. */
TEST(the_largest_products_add_up_right)
{
    graph *net = summing_network();
    const trial_inputs white = plain_pictures(net, 1);
    Onnx__ModelProto *written =
        read_model(trial_export("int8.onnx", net, &white, (export_options){0}));
    g_autoptr(GArray) sums = trial_run_onnx("int8.onnx", net, &white);
    const double step = 96.0 / 255;
    for (guint i = 0; i < sums->len; i++) {
        const guint channel = i / 16 % 16;
        assert_near(g_array_index(sums, float, i),
                    channel == 0  ? 20
                    : channel % 2 ? 48
                                  : -48,
                    step);
    }
    assert_no_sum_can_overflow(written);
    assert_fused(written, 1, 1);
    onnx__model_proto__free_unpacked(written, NULL);
    g_free(white.planes);
    graph_destroy(net);
}

/* Centred pixels have their zero between two levels. Half a level in each of 48 would show. */
TEST(a_picture_as_bytes_loses_nothing)
{
    graph *net = graph_create();
    int x = part_centred(net, graph_input(net, "images", (graph_shape){3, 4, 8, .flat = false}));
    x = graph_conv(net, x, "sum", (graph_filter){16, 4, 4, .bias = true});
    graph_add_output(net, graph_conv(net, x, "head", (graph_filter){1, .kernel = 1}), "sums");
    for (int i = 0; i < 48; i++)
        net->tensors[graph_find_tensor(net, "sum.weight")].values[i] = 1;
    net->tensors[graph_find_tensor(net, "head.weight")].values[0] = 1;
    const trial_inputs grey = plain_pictures(net, 130.0f / 255);
    trial_export("int8.onnx", net, &grey, (export_options){.takes_bytes = true});
    g_autoptr(GArray) sums = trial_run_onnx("int8.onnx", net, &grey);
    assert_near(g_array_index(sums, float, 1), 48 * 2.5 / 127.5, 0.02);
    g_free(grey.planes);
    graph_destroy(net);
}

TEST(dim_calibration_pictures_do_not_clip_bright_pixels)
{
    graph *net = summing_network();
    const trial_inputs dim = plain_pictures(net, 0.2f), spot = plain_pictures(net, 0);
    spot.planes[0] = 1;
    g_autoptr(GArray) sums =
        trial_run_onnx(trial_export("int8.onnx", net, &dim, (export_options){0}), net, &spot);
    assert_near(g_array_index(sums, float, 16), 1, 0.1);
    g_free(dim.planes);
    g_free(spot.planes);
    graph_destroy(net);
}

TEST(the_first_layers_can_stay_float)
{
    graph *net = network_to_measure("ssd7");
    const trial_inputs inputs = trial_inputs_for(net, 1);
    trial_export("int8.onnx", net, &inputs, (export_options){.float_share = 0.25});
    Onnx__ModelProto *written = read_model("int8.onnx");
    assert_fused(written, 4 + 1, 6);
    onnx__model_proto__free_unpacked(written, NULL);
    g_free(inputs.planes);
    graph_destroy(net);
}

TEST(an_int8_model_can_be_trained_on)
{
    const net_architecture *architecture = net_find("ssd7");
    const net_options options = trial_options(architecture);
    graph *net = trial_enliven(net_build(architecture, &options, NULL, NULL), 1);
    const trial_inputs inputs = trial_inputs_for(net, 1);
    safetensors *model;
    assert_int_equal(
        weights_open_model(trial_export("int8.onnx", net, &inputs, (export_options){0}), &model,
                           NULL),
        ALIGHT_OK);
    const graph_tensor *own = &net->tensors[graph_find_tensor(net, "layer2.conv.weight")];
    g_autofree float *values = g_new(float, own->count);
    safetensors_read(safetensors_find(model, own->name), values);
    for (size_t i = 0; i < own->count; i++) /* within half a step; start.scale bounds them */
        assert_near(values[i], own->values[i], own->start.scale / 127);
    safetensors_close(model);
    g_free(inputs.planes);
    graph_destroy(net);
}

static alight_status feed_nothing(G_GNUC_UNUSED void *context, G_GNUC_UNUSED int index,
                                  G_GNUC_UNUSED engine_batch *batch,
                                  G_GNUC_UNUSED alight_error *error)
{
    return ALIGHT_OK;
}

TEST(calibration_needs_data)
{
    graph *net = summing_network();
    alight_error error;
    assert_null(export_onnx(net, &(export_options){.feed = feed_nothing, .threads = 1}, &error));
    assert_contains(error.message, "no samples");
    graph_destroy(net);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_largest_products_add_up_right),
        SCRATCH_TEST(a_picture_as_bytes_loses_nothing),
        SCRATCH_TEST(dim_calibration_pictures_do_not_clip_bright_pixels),
        SCRATCH_TEST(the_first_layers_can_stay_float),
        SCRATCH_TEST(an_int8_model_can_be_trained_on),
        cmocka_unit_test(calibration_needs_data),
        SCRATCH_TEST(a_file_that_takes_bytes_is_as_close_at_any_size_and_converts_nothing),
        SCRATCH_TEST(every_architecture_fuses_and_stays_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
