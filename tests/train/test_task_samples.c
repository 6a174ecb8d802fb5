#include "input/make_photo.h"
#include "input/numbers.h"
#include "task_fixtures.h"
#include "train/tasks/targets.h"

static const target *target_at(const task_batch *batch, int slot, guint index)
{
    return &g_array_index(batch->labels->slots[slot].targets, target, index);
}

static bool has_colour(const uint8_t *rgb, int class_index)
{
    return rgb[class_index] - rgb[2] >= 120;
}

static bool holds(const scored_box *box, int x, int y, float across_px, float down_px)
{
    const float x_px = (float)x + 0.5F, y_px = (float)y + 0.5F;
    return x_px > box->x1_px - across_px && x_px < box->x2_px + across_px &&
           y_px > box->y1_px - down_px && y_px < box->y2_px + down_px;
}

/* A pixel has a class's colour if and only if it lies in a box of that class. */
static void assert_boxes_fit(const train_task *task, const task_batch *batch, int slot)
{
    const float margin_px = 0.5F, corner_px = 2; /* which resampling rounds off */
    const uint8_t *rgb = slot_pixels(task, batch, slot);
    for (int y = 0; y < task->height_px; y++)
        for (int x = 0; x < task->width_px; x++, rgb += 3) {
            bool near[2] = {false, false}, inside[2] = {false, false};
            for (guint i = 0; i < batch->labels->slots[slot].targets->len; i++) {
                const scored_box *box = &target_at(batch, slot, i)->box;
                near[box->class_index] |= holds(box, x, y, margin_px, margin_px);
                inside[box->class_index] |= holds(box, x, y, -margin_px, -corner_px) ||
                                            holds(box, x, y, -corner_px, -margin_px);
            }
            for (int c = 0; c < 2; c++)
                if (has_colour(rgb, c) ? !near[c] : inside[c])
                    fail_msg("slot %d, class %d, at %d, %d", slot, c, x, y);
        }
}

static dataset *rectangles(void)
{
    const dataset_fields view = FIELDS(field_number("height_m", 30), field_number("fov_deg", 60),
                                       field_number("pitch_deg", 90));
    const dataset_fields slope = FIELDS(field_number("slope_deg", 20));
    const dataset_box boxes[] = {{{16, 12, 64, 40}, 0, .fields = slope},
                                 {{96, 40, 44, 72}, 1, .fields = slope},
                                 {{0, 80, 40, 60}, 0, .fields = slope}};
    dataset *set = empty_dataset();
    add_rectangles(set, 160, 120, view, boxes, 3);
    add_rectangles(set, 160, 200, view, boxes + 1, 2);
    add_rectangles(set, 320, 200, view, boxes, 2);
    return set;
}

TEST(boxes_follow_every_augmentation)
{
    const task_options kinds[] = {
        {"detect", "ssd7", 96, 64, .augment = "flip,zoom,shift"},
        {"detect", "yolov7", 96, 96, .augment = "flip,turn,zoom,shift,mosaic"},
        {"detect", "yolov7-tiny", 128, 96, .augment = "Turn, flip"},
        {"detect", "yolov7-tiny", 96, 96, .augment = "none"}};
    g_autoptr(dataset) set = rectangles();
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(train_task) task = must_open(kinds[kind], set);
        g_autoptr(task_batch) batch = filled_batch(task, 60, 3);
        int objects = 0;
        for (int slot = 0; slot < batch->size; slot++) {
            assert_boxes_fit(task, batch, slot);
            for (guint i = 0; i < batch->labels->slots[slot].targets->len; i++)
                objects += target_at(batch, slot, i)->role == TARGET_OBJECT;
        }
        assert_true(objects > batch->size);
    }
}

TEST(boxes_follow_the_exif_orientation)
{
    /* Where a viewer shows the stored picture's last quarter. */
    const struct {
        int orientation, width_px, height_px;
        bool right, low;
    } cases[] = {{1, 160, 120, true, true},  {3, 160, 120, false, false},
                 {6, 160, 120, false, true}, {8, 160, 120, true, false},
                 {6, 120, 160, false, true}, {8, 120, 160, true, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_jpeg("turned.jpg", (photo){cases[i].width_px, cases[i].height_px, .grey = true,
                                         .orientation = cases[i].orientation});
        const bool on_side = cases[i].orientation > 4;
        const int width_px = on_side ? cases[i].height_px : cases[i].width_px;
        const int height_px = 280 - width_px;
        g_autoptr(dataset) set = empty_dataset();
        /* It was labelled at twice the size. */
        add_picture(set, "turned.jpg", 2 * width_px, 2 * height_px, (dataset_fields){0});
        dataset_add_box(set, 0,
                        &(dataset_box){.box = {cases[i].right * width_px, cases[i].low * height_px,
                                               width_px, height_px}});
        g_autoptr(train_task) task =
            must_open((task_options){"detect", "yolov7", 64, 64, .augment = "none"}, set);
        g_autoptr(task_batch) batch = filled_batch(task, 1, 0);
        const scored_box *box = &target_at(batch, 0, 0)->box;
        assert_near(box->x2_px - box->x1_px, width_px / 5.0, 1e-4); /* upright */
        assert_near(box->y2_px - box->y1_px, height_px / 5.0, 1e-4);
        const int x = (int)box->x1_px + width_px / 10, y = (int)box->y1_px + height_px / 10;
        assert_near(slot_pixels(task, batch, 0)[3 * (64 * y + x)], quarter_levels[3], 2);
    }
}

TEST(hidden_difficult_and_crowd_boxes_are_not_objects)
{
    const dataset_field instance = field_number("instance", 1),
                        slope = field_number("slope_deg", 5);
    const alight_box box = {10, 10, 50, 50};
    const dataset_box boxes[] = {
        {box, .fields = FIELDS(slope, instance, field_number("area", 1200))},
        {box, .fields = FIELDS(slope, field_number("area", 100))}, /* a thin thing's mask */
        {box, .fields = FIELDS(slope, instance, field_number("area", 100))},
        {box, .difficult = true, .fields = FIELDS(slope)},
        {box, .crowd = true}};
    const target_role roles[] = {TARGET_OBJECT, TARGET_OBJECT, TARGET_DOUBTFUL, TARGET_DOUBTFUL,
                                 TARGET_CROWD};
    g_autoptr(dataset) set = empty_dataset();
    add_rectangles(set, 100, 100, (dataset_fields){0}, boxes, 5);
    add_rectangles(set, 100, 100, (dataset_fields){0}, boxes, 5);
    set->images[1].split = SPLIT_VAL;
    g_autoptr(train_task) task =
        must_open((task_options){"detect", "ssd7", 64, 64, .threads = 1}, set);
    g_autoptr(task_batch) batch = filled_batch(task, 1, 0);
    for (guint i = 0; i < 5; i++)
        assert_int_equal(target_at(batch, 0, i)->role, roles[i]);
    assert_string_equal(task_class_names(task)[0], "red");
    assert_null(task_class_names(task)[1]);

    g_autoptr(train_task) slopes =
        must_open((task_options){"slope", "mlp", 64, 64, .crop_padding = 0.15}, set);
    assert_int_equal(task_sample_count(slopes, SPLIT_TRAIN), 2);
    assert_int_equal(task_sample_count(slopes, SPLIT_VAL), 3);
}

/* The size of all that is red, by its sums along each axis, and where green lies from there. */
typedef struct {
    vec2 size_px, to_green_px;
} crop_shape;

static crop_shape shape_in(const uint8_t *rgb)
{
    double mass[2] = {0, 0};
    vec2 centres[2] = {0}, squares = {0};
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++, rgb += 3) {
            for (int c = 0; c < 2; c++) {
                mass[c] += rgb[c];
                centres[c] = vec2_add(centres[c], (vec2){rgb[c] * x, rgb[c] * y});
            }
            squares = vec2_add(squares, (vec2){rgb[0] * x * x, rgb[0] * y * y});
        }
    const vec2 red = vec2_scale(centres[0], 1 / mass[0]);
    return (crop_shape){{sqrt(12 * (squares.x / mass[0] - red.x * red.x)),
                         sqrt(12 * (squares.y / mass[0] - red.y * red.y))},
                        vec2_sub(vec2_scale(centres[1], 1 / mass[1]), red)};
}

TEST(slope_crops_keep_their_shape_and_turn_only_straight_down)
{
    const dataset_box boxes[] = {
        {{60, 80, 80, 40}, 0, .fields = FIELDS(field_number("slope_deg", 33))},
        {{120, 62, 12, 12}, .class_index = 1}};
    g_autoptr(dataset) set = empty_dataset();
    add_rectangles(set, 200, 200, FIELDS(field_number("pitch_deg", 90)), boxes, 2);
    add_rectangles(set, 200, 200, FIELDS(field_number("pitch_deg", 60)), boxes, 2);
    g_autoptr(train_task) task =
        must_open((task_options){"slope", "mlp", 64, 64, "flip,turn,zoom,shift",
                                 .camera_angle = true, .crop_padding = 0.15},
                  set);
    g_autoptr(task_batch) batch = filled_batch(task, 120, 1);
    unsigned attitudes[2] = {0, 0};
    for (int slot = 0; slot < batch->size; slot++) {
        const crop_shape shape = shape_in(slot_pixels(task, batch, slot));
        const double long_px = fmax(shape.size_px.x, shape.size_px.y);
        assert_near(long_px / fmin(shape.size_px.x, shape.size_px.y), 2, 0.02);
        assert_near(long_px, 64 / 1.3, 3.2);
        assert_near(batch->labels->slots[slot].value, 33, 0);
        assert_near(((const float *)batch->inputs[1])[slot], slot % 2 ? 60 : 90, 0);
        attitudes[slot % 2] |= 1U << ((shape.to_green_px.x > 0) + 2 * (shape.to_green_px.y > 0) +
                                      4 * (shape.size_px.y > shape.size_px.x));
    }
    assert_int_equal(attitudes[0], 0xFF);
    assert_int_equal(attitudes[1], 0x03);
}

TEST(height_labels_follow_the_ground_that_shows)
{
    g_autoptr(dataset) set = empty_dataset();
    const struct {
        int width_px, height_px;
        double fov_deg, height_m;
    } views[] = {{256, 256, 50, 150}, {400, 300, 80, 90}, {240, 135, 30, 400}, {200, 320, 60, 60}};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        const alight_camera camera =
            alight_camera_from_fov(views[i].width_px, views[i].height_px, views[i].fov_deg);
        add_cone(set, &camera, views[i].height_m,
                 FIELDS(field_number("height_m", views[i].height_m),
                        field_number("fov_deg", views[i].fov_deg)));
    }
    /* As `label` describes a copy, and as the simulator a lens. */
    alight_camera lens = alight_camera_from_fov(200, 200, 40);
    add_cone(set, &lens, 120,
             FIELDS(field_number("height_m", 55), field_number("adjusted_height_m", 120),
                    field_number("ground_m_per_px", 120 / lens.fx_px)));
    lens = (alight_camera){300, 200, 220, 220, 140, 103, .calibrated = true};
    add_cone(set, &lens, 100,
             FIELDS(field_number("height_m", 100), field_number("fov_deg", 1),
                    field_json("camera", "{\"fx_fy_cx_cy_px\": [220, 220, 140, 103]}")));

    g_autoptr(train_task) task =
        must_open((task_options){"height", "resnet50", 64, 64, .augment = "flip,rotate,zoom"}, set);
    json_t *metadata = task_metadata(task, NULL);
    const double view = text_number(json_string_value(json_object_get(metadata, "alight_view")));
    json_decref(metadata);
    for (uint64_t seed = 0; seed < 2; seed++) {
        g_autoptr(task_batch) batch = filled_batch(task, 240, seed);
        double least_m = INFINITY, most_m = 0;
        for (int slot = 0; slot < batch->size; slot++) {
            const double label_m = batch->labels->slots[slot].value;
            assert_near(slot_mean_level(task, batch, slot), label_m * view * CONE_MEAN_LEVEL_PER_M,
                        0.25);
            least_m = slot % 6 ? least_m : fmin(least_m, label_m);
            most_m = slot % 6 ? most_m : fmax(most_m, label_m);
        }
        assert_near(least_m / most_m, seed ? 0.43 : 1, 0.04);
    }
}

TEST(a_sample_depends_on_its_seed_alone)
{
    const task_options kinds[] = {{"detect", "ssd7", 96, 64, .threads = 1},
                                  {"detect", "yolov7", 64, 64, .threads = 1},
                                  {"all", "alight", 64, 64, .threads = 1},
                                  {"slope", "mlp", 32, 32, .threads = 1},
                                  {"height", "resnet50", 32, 32, .threads = 1}};
    g_autoptr(dataset) set = rectangles();
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        task_options roomy = kinds[kind];
        roomy.cache_bytes = 1 << 20;
        roomy.threads = 3;
        g_autoptr(train_task) uncached = must_open(kinds[kind], set);
        g_autoptr(train_task) cached = must_open(roomy, set);
        assert_null(task_sample_at(uncached, SPLIT_TRAIN, 0)->kept);
        assert_non_null(task_sample_at(cached, SPLIT_TRAIN, 0)->kept);
        const size_t bytes = (size_t)roomy.width_px * roomy.height_px * 3;
        g_autoptr(task_batch) batch = filled_batch(uncached, 8, 7);
        g_autoptr(task_batch) other = filled_batch(cached, 1, 8);
        assert_memory_not_equal(other->inputs[0], batch->inputs[0], bytes);
        const random_stream root = random_seeded(7);
        for (int slot = batch->size - 1; slot >= 0; slot--) {
            random_stream random = random_fork(&root, slot);
            task_fill(cached, SPLIT_TRAIN, slot % task_sample_count(cached, SPLIT_TRAIN), &random,
                      other, 0, NULL);
            assert_memory_equal(other->inputs[0], slot_pixels(uncached, batch, slot), bytes);
            const task_slot *a = &other->labels->slots[0], *b = &batch->labels->slots[slot];
            assert_near(a->value, b->value, 0);
            assert_int_equal(a->targets->len, b->targets->len);
            for (guint i = 0; i < a->targets->len; i++) {
                const target *one = &g_array_index(a->targets, target, i);
                const target *same = &g_array_index(b->targets, target, i);
                assert_memory_equal(&one->box, &same->box, sizeof one->box);
                assert_int_equal(one->role, same->role);
                assert_near(vec2_distance(one->centre_px, same->centre_px), 0, 0);
            }
        }
    }
}

TEST(a_tint_keeps_grey_grey_and_stays_in_its_range)
{
    const uint8_t levels[6 + PAINT_OVERRUN_BYTES] = {80, 80, 80, 140, 80, 80};
    const alight_image source = {levels, 2, 1, 6, ALIGHT_RGB8};
    random_stream random = random_seeded(1);
    double darkest = 255, brightest = 0, widest_deg = 0;
    for (int i = 0; i < 300; i++) {
        const tint colour = tint_draw(&(tint_range){20, 0.2, 0, 0.5}, &random);
        uint8_t out[6];
        paint(&source, &(warp){.across = {1, 0}, .down = {0, 1}}, &colour, (pixel_rect){0, 0, 2, 1},
              &(planes){out, 2, 1, PLANES_UINT8, true});
        assert_near(out[0], out[1], 1);
        assert_near(out[0], out[2], 1);
        darkest = fmin(darkest, out[0]);
        brightest = fmax(brightest, out[0]);
        const double hue_rad = atan2(sqrt(3) * (out[4] - out[5]), 2 * out[3] - out[4] - out[5]);
        widest_deg = fmax(widest_deg, fabs(hue_rad) * 180 / M_PI);
    }
    assert_near(darkest, 80 / M_SQRT2, 1.5);
    assert_near(brightest, 80 * M_SQRT2, 1.5);
    assert_near(widest_deg, 20, 1.5);
}

static void assert_refused(task_options options, dataset *set, const char *start, const char *cause)
{
    dataset_notes notes = {0};
    alight_error error;
    assert_null(task_open(&options, set, &notes, &error));
    notes_clear(&notes);
    assert_true(g_str_has_prefix(error.message, start));
    assert_contains(error.message, cause);
    assert_contains(error.message, "; ");
}

static const task_options detect = {"detect", "ssd7", 64, 64, .threads = 2};
static const task_options slope = {"slope", "mlp", 64, 64, .camera_angle = true};
static const task_options height = {"height", "resnet50", 64, 64, .threads = 2};

TEST(bad_labels_are_refused_by_name)
{
    const dataset_field fov = field_number("fov_deg", 60), down = field_number("pitch_deg", 90);
    const alight_box box = {10, 10, 20, 20};
    const struct {
        const task_options *options;
        alight_box box;
        double slope_deg;
        dataset_fields fields;
        const char *cause;
    } cases[] = {
        {&detect, {10, 10, 0, 20}, 0, {0}, "box 1 is 0 by 20"},
        {&detect, {10, 10, NAN, 20}, 0, {0}, "box 1 is nan"},
        {&detect, {160, 10, 20, 20}, 0, {0}, "outside the 160x120"},
        {&detect, {10, -30, 20, 20}, 0, {0}, "outside"},
        {&detect, {10, 10, 900, 20}, 0, {0}, "far larger"},
        {&slope, {NAN, 10, 20, 20}, 5, FIELDS(down), "outside"},
        {&slope, box, NAN, FIELDS(down), "no slope"},
        {&slope, box, 91, FIELDS(down), "slope of 91"},
        {&slope, box, -1, FIELDS(down), "slope of -1"},
        {&slope, box, 5, {0}, "no camera angle"},
        {&height, box, 0, FIELDS(fov), "no height"},
        {&height, box, 0, FIELDS(fov, field_number("height_m", -3)), "height of -3"},
        {&height, box, 0, FIELDS(fov, field_number("height_m", 2e4)), "height of 20000"},
        {&height, box, 0, FIELDS(field_number("height_m", 9)), "focal length is not known"},
        {&height, box, 0, FIELDS(field_number("height_m", 9), field_number("fov_deg", 200)),
         "200"}};
    write_png("bad.png", (photo){0});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(dataset) set = rectangles();
        const int image = add_picture(set, "bad.png", 160, 120, cases[i].fields);
        set->images[image].split = SPLIT_TEST;
        dataset_add_box(set, image,
                        &(dataset_box){cases[i].box, .fields = FIELDS(field_number(
                                                         "slope_deg", cases[i].slope_deg))});
        dataset_finish(set);
        assert_refused(*cases[i].options, set, "bad.png: ", cases[i].cause);
    }
}

TEST(bad_pictures_and_options_are_refused)
{
    g_autoptr(dataset) set = rectangles();
    dataset_finish(set);
    task_options options = slope;
    options.augment = "flip,mosaic";
    assert_refused(options, set, "this network has no augmentation \"mosaic\"", "flip, turn");
    options.loss = "relative";
    assert_refused(options, set, "this task has no loss", "squared or absolute");
    options = detect;
    options.class_names = (const char *const[]){"red", "blue", NULL};
    assert_refused(options, set, "no training picture", "blue");

    g_autoptr(train_task) task = must_open(detect, set);
    g_autoptr(task_batch) batch = task_batch_create(task, 1);
    alight_error error;
    write_png("2.png", (photo){0});
    assert_int_equal(task_fill(task, SPLIT_TRAIN, 2, NULL, batch, 0, &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "2.png: has changed");
    assert_refused(detect, set, "2.png: ", "labelled at 320x200");
    cut_short("1.png", 0.6);
    assert_refused(height, set, "1.png: ", "(1 more picture has faults)");
    set->images[0].path = NULL;
    assert_refused(slope, set, "0.png: the picture is not there", "2 more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(boxes_follow_every_augmentation),
        SCRATCH_TEST(boxes_follow_the_exif_orientation),
        SCRATCH_TEST(hidden_difficult_and_crowd_boxes_are_not_objects),
        SCRATCH_TEST(slope_crops_keep_their_shape_and_turn_only_straight_down),
        SCRATCH_TEST(height_labels_follow_the_ground_that_shows),
        SCRATCH_TEST(a_sample_depends_on_its_seed_alone),
        cmocka_unit_test(a_tint_keeps_grey_grey_and_stays_in_its_range),
        SCRATCH_TEST(bad_labels_are_refused_by_name),
        SCRATCH_TEST(bad_pictures_and_options_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
