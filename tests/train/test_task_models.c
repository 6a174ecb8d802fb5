/* Slopes and heights through ONNX files whose right answers are known: each network gives its
 * input's mean level, times a gain. */
#include "geometry/camera.h"
#include "infer/keys.h"
#include "run/scratch.h"
#include "task_fixtures.h"
#include "train/export/export.h"
#include "train/graph/layers.h"

static alight_model *open_averager(const train_task *task, json_t *metadata, double gain,
                                   bool free_batch, alight_error *error)
{
    graph *net = graph_create();
    const int image =
        graph_input(net, "images", (graph_shape){3, task->height_px, task->width_px, false});
    const int means =
        graph_apply(net, graph_apply(net, image, GRAPH_GLOBAL_AVERAGE), GRAPH_FLATTEN);
    int out = graph_linear(net, means, "gain", 1);
    for (int c = 0; c < 3; c++)
        net->tensors[net->nodes[out].weight].values[c] = (float)(gain * 255 / 3);
    if (task->camera_angle) {
        const int angle = graph_input(net, "camera_angle_deg", (graph_shape){1, 1, 1, true});
        const int tenth = graph_linear(net, angle, "tenth", 1);
        net->tensors[net->nodes[tenth].weight].values[0] = 0.1F;
        out = graph_add(net, out, tenth);
    }
    graph_add_output(net, out, "value");
    json_object_set_new(metadata, KEY_TASK,
                        json_string(task->kind == &slope_kind ? "slope" : "height"));
    g_autoptr(GBytes) file =
        export_onnx(net, &(export_options){.metadata = metadata, .free_batch = free_batch}, NULL);
    graph_destroy(net);
    json_decref(metadata);
    assert_true(g_file_set_contents("model.onnx", g_bytes_get_data(file, NULL),
                                    (gssize)g_bytes_get_size(file), NULL));
    const alight_model_options options = alight_model_defaults();
    alight_model *model;
    alight_model_open("model.onnx", &options, &model, error);
    return model;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(alight_model, alight_model_close)

/* Validation, on outputs worked out here, must equal the file's score through the public API. */
static task_score assert_one_path(train_task *task, double gain)
{
    const int count = task_sample_count(task, SPLIT_TRAIN);
    g_autoptr(task_batch) batch = filled_batch(task, count, 0);
    g_autofree float *outputs = SCRATCH(float, count);
    for (int i = 0; i < count; i++)
        outputs[i] = (float)(gain * slot_mean_level(task, batch, i)) +
                     (task->camera_angle ? 0.1F * ((const float *)batch->inputs[1])[i] : 0);
    task_tally(task, batch, (const float *[]){outputs});
    const task_score validated = task_tally_score(task);
    task_score flown;
    assert_int_equal(task_score_model(task, "model.onnx", SPLIT_TRAIN, 0, &flown, NULL), ALIGHT_OK);
    assert_near(flown.figures[0].value, validated.figures[0].value, 0.02);
    assert_near(flown.sigma, validated.sigma, 0.002 * validated.sigma);
    return validated;
}

static dataset *cones(const alight_camera *camera, double label_share)
{
    dataset *set = empty_dataset();
    for (int height_m = 60; height_m <= 120; height_m += 30)
        add_cone(
            set, camera, height_m,
            FIELDS(field_number("height_m", label_share * height_m), field_number("fov_deg", 50)));
    return set;
}

static const task_options height_options = {"height", "resnet50", 64, 64, .threads = 1};

/* The ground that a 50 degree lens spans for each metre of height. */
static double height_gain(void)
{
    return 1 / (2 * tan(25 * M_PI / 180)) / CONE_MEAN_LEVEL_PER_M;
}

TEST(height_is_right_through_any_camera)
{
    const alight_camera trained = alight_camera_from_fov(128, 128, 50);
    g_autoptr(dataset) set = cones(&trained, 1);
    g_autoptr(train_task) task = must_open(height_options, set);
    g_autoptr(alight_model) model = open_averager(
        task, task_metadata(task, &(task_score){.sigma = 0.07}), height_gain(), false, NULL);
    const struct {
        alight_camera camera;
        int shrink;
        double tolerance;
    } cases[] = {{trained, 1, 0.003},
                 {alight_camera_from_fov(640, 360, 100), 1, 0.003},
                 {alight_camera_from_fov(640, 360, 100), 2, 0.003},
                 {alight_camera_from_fov(300, 400, 25), 1, 0.003},
                 {alight_camera_from_fov(128, 96, 110), 1, 0.003}, /* too coarse to crop as far */
                 {{400, 300, 350, 280, 190, 155, .calibrated = true}, 1, 0.003},
                 {{320, 240, 200, 200, 159.5, 119.5, ALIGHT_LENS_FISHEYE, {0}, true}, 1, 0.015},
                 {{320, 240, 200, 200, 159.5, 119.5, .distortion = {-0.2, 0.05}}, 1, 0.015}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const alight_camera *camera = &cases[i].camera;
        const alight_camera sensor = camera_resized(camera, camera->width_px / cases[i].shrink,
                                                    camera->height_px / cases[i].shrink);
        const alight_image image = cone_picture(&sensor, 100);
        alight_guess height_m;
        assert_int_equal(alight_model_height(model, &image, camera, &height_m, NULL), ALIGHT_OK);
        assert_near(height_m.value, 100, 100 * cases[i].tolerance);
        assert_near(height_m.sigma, 0.07 * height_m.value, 1e-6);
        g_free((void *)image.pixels);
    }
}

TEST(height_validates_as_it_flies_and_states_its_relative_error)
{
    const alight_camera camera = alight_camera_from_fov(200, 200, 50);
    g_autoptr(dataset) set = cones(&camera, 1.1);
    g_autoptr(train_task) task = must_open(height_options, set);
    g_autoptr(alight_model) model =
        open_averager(task, task_metadata(task, NULL), height_gain(), false, NULL);
    const task_score score = assert_one_path(task, height_gain());
    assert_near(score_figure(&score, "mae_m"), 9, 0.1);
    assert_near(score.sigma, 0.1, 0.002);

    /* Fine-tuning keeps the reference camera, whatever the new data's. */
    task_options tuning = height_options;
    json_t *inherited = json_pack("{ss}", KEY_VIEW, "0.25");
    tuning.inherited = inherited;
    g_autoptr(train_task) tuned = must_open(tuning, set);
    json_t *metadata = task_metadata(tuned, NULL);
    assert_string_equal(json_string_value(json_object_get(metadata, KEY_VIEW)), "0.25");
    json_decref(metadata);
    json_decref(inherited);
}

TEST(a_height_that_cannot_be_had_is_unknown)
{
    const alight_camera camera = alight_camera_from_fov(128, 128, 50);
    g_autoptr(dataset) set = cones(&camera, 1);
    g_autoptr(train_task) task = must_open(height_options, set);
    g_autoptr(alight_model) model = open_averager(task, task_metadata(task, NULL), -1, false, NULL);
    const alight_image image = cone_picture(&camera, 100);
    alight_guess guess;
    alight_error error;
    assert_int_equal(alight_model_height(model, &image, &camera, &guess, NULL), ALIGHT_OK);
    assert_true(isnan(guess.value) && isnan(guess.sigma));
    const alight_camera wide = alight_camera_from_fov(256, 128, 50);
    assert_int_equal(alight_model_height(model, &image, &wide, &guess, &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "whole picture");
    assert_int_equal(
        alight_model_slopes(model, &image, &(alight_box){0, 0, 9, 9}, 1, 90, &guess, NULL),
        ALIGHT_BAD_INPUT);
    g_free((void *)image.pixels);

    json_t *metadata = task_metadata(task, NULL);
    json_object_del(metadata, KEY_VIEW);
    assert_null(open_averager(task, metadata, 1, false, &error));
    assert_contains(error.message, "model.onnx: has no " KEY_VIEW);
}

TEST(slopes_are_of_padded_square_crops)
{
    enum { BOXES = 70 };
    const dataset_fields slope = FIELDS(field_number("slope_deg", 30));
    const dataset_box labelled[] = {{{40, 40, 60, 60}, 0, .fields = slope},
                                    {{160, 60, 80, 20}, 1, .fields = slope},
                                    {{280, 120, 40, 40}, 0, .fields = slope}};
    g_autoptr(dataset) set = empty_dataset();
    add_rectangles(set, 320, 160, FIELDS(field_number("pitch_deg", 70)), labelled, 3);
    g_autoptr(train_task) task = must_open(
        (task_options){"slope", "mlp", 64, 64, .camera_angle = true, .crop_padding = 0.15}, set);
    picture decoded = {0};
    still_decode("0.png", &task->pictures[0].frame.header, true, &decoded, NULL);

    /* A rectangle's mean level is 80; in the corner, the rest of the crop is partly padding. */
    const double square = 80 / 1.69, padding = 114 * (1 - 1.15 * 1.15 / 1.69);
    const double expected[] = {square + 7, square / 4 + 7, square + padding + 7};
    const alight_box unusable[] = {
        {400, 0, 9, 9}, {5, 5, 0, 9}, {NAN, 5, 9, 9}, {5, 5, 9, INFINITY}};
    alight_box boxes[BOXES];
    for (int i = 0; i < BOXES; i++)
        boxes[i] = i % 7 < 3 ? labelled[i % 7].box : unusable[i % 7 - 3];
    boxes[3] = boxes[4] = boxes[5] = labelled[0].box; /* 33 in all: one more than a batch */
    for (int free_batch = 0; free_batch < 2; free_batch++) {
        g_autoptr(alight_model) model = open_averager(
            task, task_metadata(task, &(task_score){.sigma = 4}), 1, free_batch, NULL);
        alight_guess slopes_deg[BOXES];
        alight_error error;
        const alight_image *image = &decoded.colour.image;
        assert_int_equal(alight_model_slopes(model, image, boxes, BOXES, 70, slopes_deg, NULL),
                         ALIGHT_OK);
        for (int i = 6; i < BOXES; i++)
            if (i % 7 < 3) {
                assert_near(slopes_deg[i].value, expected[i % 7], i % 7 == 2 ? 1 : 0.1);
                assert_near(slopes_deg[i].sigma, 4, 0);
            } else {
                assert_true(isnan(slopes_deg[i].value) && isnan(slopes_deg[i].sigma));
            }
        assert_int_equal(alight_model_slopes(model, image, boxes, 1, NAN, slopes_deg, &error),
                         ALIGHT_BAD_INPUT);
        assert_contains(error.message, "needs the camera's angle");
        assert_true(isnan(slopes_deg[0].value));
    }
    picture_clear(&decoded);
    assert_one_path(task, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(height_is_right_through_any_camera),
        SCRATCH_TEST(height_validates_as_it_flies_and_states_its_relative_error),
        SCRATCH_TEST(a_height_that_cannot_be_had_is_unknown),
        SCRATCH_TEST(slopes_are_of_padded_square_crops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
