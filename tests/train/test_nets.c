/* The architectures' sizes, shapes and starting values. check_nets.py compares them with timm. */
#include "input/harness.h"
#include "train/net_trial.h"

static size_t dense(size_t inputs, size_t outputs)
{
    return (inputs + 1) * outputs;
}

static size_t count_with_classes(const char *name, int class_count)
{
    net_options options = net_find(name)->published;
    options.class_count = class_count;
    graph *net = net_build(net_find(name), &options, NULL, NULL);
    const size_t count = graph_trainable_count(net);
    graph_destroy(net);
    return count;
}

#define assert_parameters(name, count) assert_int_equal(net_parameter_count(net_find(name)), count)

TEST(parameter_counts_are_those_of_the_references)
{
    /* The layers of ssd_keras: each convolution has a bias and a batch norm, and each of the last
     * four has heads for 4 boxes of 3 classes, with the background, and of 4 offsets. */
    const size_t channels[] = {3, 32, 48, 64, 64, 48, 48, 32};
    size_t ssd7 = 0;
    for (int layer = 1; layer <= 7; layer++) {
        ssd7 += dense(channels[layer - 1] * (layer == 1 ? 25 : 9), channels[layer]) +
                2 * channels[layer];
        if (layer >= 4)
            ssd7 += dense(9 * channels[layer], 12) + dense(9 * channels[layer], 16);
    }
    assert_parameters("ssd7", ssd7);

    /* What the makers' code counts for its training configurations. */
    assert_parameters("yolov7", 37196556);
    assert_parameters("yolov7-tiny", 6014988);
    assert_int_equal(count_with_classes("yolov7", 80), 37622682);
    assert_int_equal(count_with_classes("yolov7-tiny", 80), 6228762);

    /* timm's ImageNet networks, with their last layers exchanged. */
    assert_parameters("convnext", 28589128 - dense(768, 1000) + dense(768, 1));
    assert_parameters("efficientnet", 5288548 - dense(1280, 1000) + dense(1280, 1));
    assert_parameters("vgg16", 138357544 - dense(25088, 4096) + dense(2048, 4096) -
                                   dense(4096, 1000) + dense(4096, 1));

    /* The height paper's, less the biases that Keras gives to convolutions. */
    assert_parameters("resnet50", 26656833);
    assert_parameters("mlp", dense(12288, 512) + dense(512, 256) + dense(256, 128) + dense(128, 1));
}

static int box_count(const char *name)
{
    const net_architecture *architecture = net_find(name);
    graph *net = net_build(architecture, &architecture->published, NULL, NULL);
    size_t values = 0;
    for (int i = 0; i < net->output_count; i++)
        values += graph_shape_count(graph_output_shape(net, i));
    graph_destroy(net);
    return (int)values / (NET_BOX_FIELDS + architecture->published.class_count);
}

TEST(detectors_have_the_published_number_of_boxes)
{
    assert_int_equal(box_count("ssd7"), 6340);
    assert_int_equal(box_count("yolov7"), 25200);
    assert_int_equal(box_count("YOLOv7-tiny"), 25200);
}

TEST(the_smallest_stated_size_builds_and_others_are_refused)
{
    alight_error error;
    for (int i = 0; i < net_architecture_count; i++) {
        const net_architecture *architecture = &net_architectures[i];
        net_options options = {architecture->min_side_px, architecture->min_side_px,
                               .class_count = 1};
        graph *net = net_build(architecture, &options, NULL, &error);
        assert_non_null(net);
        graph_destroy(net);
        options.height_px--;
        assert_null(net_build(architecture, &options, NULL, &error));
        assert_contains(error.message, "give sides of");
    }
    assert_null(
        net_build(net_find("yolov7"), &(net_options){320, 240, .class_count = 1}, NULL, &error));
    assert_contains(error.message, "multiples of 32");
    assert_null(
        net_build(net_find("ssd7"), &(net_options){320, 240, .class_count = 0}, NULL, &error));
    assert_contains(error.message, "0 classes");
    assert_null(net_build(net_find("resnet50"), &(net_options){64, 64, .camera_angle = true}, NULL,
                          &error));
    assert_contains(error.message, "camera angle");
    assert_null(net_find("yolov8"));
}

static GArray *first_outputs(const char *name, net_options options, float angle_deg)
{
    graph *net = net_build(net_find(name), &options, NULL, NULL);
    graph_initialise(net, 1);
    trial_inputs inputs = trial_inputs_for(net, 1);
    inputs.angles_deg[0] = angle_deg;
    GArray *outputs = trial_run_graph(net, &inputs);
    g_free(inputs.planes);
    graph_destroy(net);
    return outputs;
}

TEST(a_regressor_starts_near_the_mean_and_hears_the_angle)
{
    const net_options options = {32, 32, .camera_angle = true, .target_mean = 30,
                                 .target_scale = 15};
    g_autoptr(GArray) down = first_outputs("efficientnet", options, 90);
    g_autoptr(GArray) slanted = first_outputs("efficientnet", options, 60);
    assert_near(g_array_index(down, float, 0), 30, 3);
    assert_true(trial_largest_difference(down, slanted) > 1e-3);
}

TEST(detectors_start_out_seeing_nothing)
{
    const net_options options = {64, 64, .class_count = 2};
    const size_t cells = 64; /* of the finest level */
    g_autoptr(GArray) yolo = first_outputs("yolov7-tiny", options, 90);
    assert_near(g_array_index(yolo, float, 4 * cells), -6.68, 0.2);  /* log(8 / 6400) */
    assert_near(g_array_index(yolo, float, 13 * cells), -0.52, 0.2); /* log(0.6 / 1.01) */
    g_autoptr(GArray) ssd = first_outputs("ssd7", options, 90);
    assert_near(g_array_index(ssd, float, 11 * cells), 5, 1);
    assert_near(g_array_index(ssd, float, 12 * cells), 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameter_counts_are_those_of_the_references),
        cmocka_unit_test(detectors_have_the_published_number_of_boxes),
        cmocka_unit_test(the_smallest_stated_size_builds_and_others_are_refused),
        cmocka_unit_test(a_regressor_starts_near_the_mean_and_hears_the_angle),
        cmocka_unit_test(detectors_start_out_seeing_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
