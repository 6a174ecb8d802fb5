/* The task `all` against drawn pictures, finite differences and flight's decoder. */
#include "task_fixtures.h"
#include "train/tasks/all_loss.h"

enum { SAMPLES = 4, SIDE_PX = 128 };

static const task_options plain = {"all", "alight", SIDE_PX, SIDE_PX, .augment = "none"};

typedef struct {
    dataset *set;
    train_task *task;
    task_batch *batch;
    all_batch labels;
    ptrdiff_t counts[CELLS_OUTPUTS];
    float *outputs[CELLS_OUTPUTS], *gradients[CELLS_OUTPUTS], *spare[CELLS_OUTPUTS];
} trial;

#define OUTPUTS(run) ((const float *const *)(run).outputs)

static void trial_clear(trial *run)
{
    for (int i = 0; i < CELLS_OUTPUTS; i++) {
        g_free(run->outputs[i]);
        g_free(run->gradients[i]);
        g_free(run->spare[i]);
    }
    task_batch_destroy(run->batch);
    task_close(run->task);
    dataset_destroy(run->set);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

/* The third picture is empty, and the fourth does not label surfaces. */
static trial trial_with_noise(double sigma)
{
    const dataset_box boxes[] = {
        {{11, 13, 101, 47}, 0, .fields = FIELDS(field_number("slope_deg", 10))},
        {{71, 71, 43, 53}, 1, .fields = FIELDS(field_json("centre_px", "[80,132]"))},
        {{13, 77, 11, 9}, 0, .fields = FIELDS(field_number("slope_deg", 50))}};
    const int firsts[SAMPLES] = {0, 2, 0, 1}, counts[SAMPLES] = {3, 1, 0, 1};
    trial run = {.set = empty_dataset()};
    run.set->classes[0].name = "surface";
    for (int i = 0; i < SAMPLES; i++)
        add_rectangles(run.set, SIDE_PX, SIDE_PX,
                       FIELDS(field_number("height_m", 20 + 7 * i), field_number("fov_deg", 60),
                              field_text("hazards", "2x2:1w1.1?1v"),
                              field_text("unlabelled", i == 3 ? "surface" : "")),
                       boxes + firsts[i], counts[i]);
    run.task = must_open(plain, run.set);
    run.batch = filled_batch(run.task, SAMPLES, 0);
    static const double background_weights[] = {0.5, 2};
    run.labels = (all_batch){SIDE_PX,
                             SIDE_PX,
                             2,
                             ((all_task *)run.task->own)->class_weights,
                             background_weights,
                             run.batch->labels->slots,
                             SAMPLES};
    random_stream random = random_seeded(5);
    for (int i = 0; i < CELLS_OUTPUTS; i++) {
        run.counts[i] = all_map(&run.labels, i, SAMPLES).first;
        run.outputs[i] = g_new(float, run.counts[i]);
        run.gradients[i] = g_new(float, run.counts[i]);
        run.spare[i] = g_new(float, run.counts[i]);
        for (ptrdiff_t j = 0; j < run.counts[i]; j++)
            run.outputs[i][j] = (float)random_normal(&random, 0.5, sigma);
    }
    return run;
}

TEST(gradients_equal_finite_differences)
{
    g_auto(trial) run = trial_with_noise(0.5);
    g_autoptr(GArray) held = all_assign(&run.labels, OUTPUTS(run));
    all_loss(&run.labels, held, OUTPUTS(run), run.gradients, NULL);
    for (int i = 0; i < CELLS_OUTPUTS; i++) {
        const cell_map map = all_map(&run.labels, i, 0);
        int moving = 0;
        for (ptrdiff_t j = 0; j < run.counts[i]; j++) {
            const double gradient = run.gradients[i][j];
            if (j % 13 && (gradient == 0 || j / map.cells % map.channels >= CELL_FIRST_CLASS))
                continue;
            const float middle = run.outputs[i][j], high = middle + 5e-4F, low = middle - 5e-4F;
            run.outputs[i][j] = high;
            const double above = all_loss(&run.labels, held, OUTPUTS(run), run.spare, NULL);
            run.outputs[i][j] = low;
            const double below = all_loss(&run.labels, held, OUTPUTS(run), run.spare, NULL);
            run.outputs[i][j] = middle;
            assert_near((above - below) / (high - low), gradient, 2e-3 * fabs(gradient) + 2e-6);
            moving += gradient != 0;
        }
        assert_true(moving >= 8);
    }
}

TEST(what_is_not_labelled_is_not_taught)
{
    g_auto(trial) run = trial_with_noise(0.5);
    task_loss(run.task, run.batch, OUTPUTS(run), run.gradients, NULL);
    for (int sample = 2; sample < SAMPLES; sample++) {
        const cell_map map = all_map(&run.labels, 0, sample);
        for (ptrdiff_t i = 0; i < map.cells; i++)
            assert_int_equal(run.gradients[0][map.first + CELL_FIRST_CLASS * map.cells + i] > 0,
                             sample == 2);
    }
    const cell_map map = all_map(&run.labels, CELLS_HAZARDS_OUTPUT, 0);
    for (int i = 0; i < map.cells; i++) {
        const bool left = i % map.columns < map.columns / 2, top = i < map.cells / 2;
        const float water =
            run.gradients[CELLS_HAZARDS_OUTPUT][ALIGHT_HAZARD_WATER * map.cells + i];
        assert_int_equal((water > 0) - (water < 0), left ? -top : 1);
    }
}

TEST(outputs_that_minimise_the_loss_decode_to_the_labels)
{
    enum { STEPS = 300 };
    g_auto(trial) run = trial_with_noise(0.1);
    for (int step = 0; step < STEPS; step++) {
        task_loss(run.task, run.batch, OUTPUTS(run), run.gradients, NULL);
        const float rate = 0.2F * (1 - (float)step / STEPS);
        for (int i = 0; i < CELLS_OUTPUTS; i++)
            for (ptrdiff_t j = 0; j < run.counts[i]; j++)
                run.outputs[i][j] -=
                    rate * (float)((run.gradients[i][j] > 0) - (run.gradients[i][j] < 0));
    }
    task_tally(run.task, run.batch, OUTPUTS(run));
    const task_score score = task_tally_score(run.task);
    assert_true(score_figure(&score, "map50_95") > 0.99);
    assert_near(score_figure(&score, "slope_within_5_deg"), 1, 0);
    assert_near(score_figure(&score, "hazard_iou"), 1, 0);
    assert_true(score_figure(&score, "scale_error") < 0.01);

    tensor maps[CELLS_OUTPUTS];
    for (int i = 0; i < CELLS_OUTPUTS; i++) {
        const cell_map map = all_map(&run.labels, i, 0);
        maps[i] = (tensor){run.outputs[i], 4, {1, map.channels, map.rows, map.columns}};
    }
    find_list finds = {0};
    assert_int_equal(cells_find(&(network_result){maps, CELLS_OUTPUTS, SIDE_PX, SIDE_PX, NULL, 0},
                                (box_limits){0.5F, 0.5F, 10}, &finds, NULL),
                     ALIGHT_OK);
    assert_int_equal(finds.count, 3);
    for (const cell_find *each = finds.items; each < finds.items + finds.count; each++)
        if (each->box.class_index == 1)
            assert_near(hypotf(each->centre_x_px - 80, each->centre_y_px - 132), 0, 0.5);
    find_list_clear(&finds);
}

/* One training picture with the first few of them, and one for validation with all four. */
static dataset *four_people(int trained_on, const char *field)
{
    g_autoptr(dataset) set = dataset_create();
    const int person = dataset_class_named(set, "Person");
    const dataset_box boxes[] = {{{8, 8, 24, 24}, .class_index = person},
                                 {{48, 8, 24, 24}, .class_index = person},
                                 {{8, 88, 24, 24}, .class_index = person},
                                 {{88, 88, 9, 9}, .class_index = person}};
    add_rectangles(set, SIDE_PX, SIDE_PX, (dataset_fields){0}, boxes, trained_on);
    const int held_out =
        add_rectangles(set, SIDE_PX, SIDE_PX, FIELDS(field_text(field, "park")), boxes, 4);
    set->images[held_out].split = SPLIT_VAL;
    return g_steal_pointer(&set);
}

/* Of the four, one is too small to count, and the network is made to see two of the others. */
static void check_people_found(train_task *task, bool counts_as_real)
{
    g_autoptr(task_batch) batch = task_batch_create(task, 1);
    assert_int_equal(task_fill(task, SPLIT_VAL, 0, NULL, batch, 0, NULL), ALIGHT_OK);
    enum { COLUMNS = SIDE_PX / 8, CELLS = COLUMNS * COLUMNS };
    static float maps[CELLS_OUTPUTS][CELL_FIRST_CLASS + 1][CELLS];
    for (int i = 0; i < CELLS; i++) {
        maps[0][CELL_FIRST_CLASS][i] = i == 2 * COLUMNS + 2 || i == 2 * COLUMNS + 7 ? 5 : -20;
        for (int side = 0; side < 4; side++)
            maps[0][side][i] = 1.5F;
    }
    const float *outputs[CELLS_OUTPUTS];
    for (int i = 0; i < CELLS_OUTPUTS; i++)
        outputs[i] = maps[i][0];
    for (int pictures = 33; pictures <= 34; pictures++) {
        for (int i = 0; i < pictures; i++)
            task_tally(task, batch, outputs);
        const task_score score = task_tally_score(task);
        json_auto_t *metadata = task_findings(&score, NULL);
        const char *stated = json_string_value(json_object_get(metadata, "alight_people_found"));
        if (pictures == 33)
            assert_null(stated); /* under 100 people */
        else
            assert_string_equal(stated, "0.666666667");
        const char *real = json_string_value(json_object_get(metadata, "alight_real_people_found"));
        assert_int_equal(g_strcmp0(real, counts_as_real ? stated : NULL), 0);
    }
}

TEST(the_model_states_the_share_of_people_that_validation_found)
{
    g_autoptr(dataset) set = four_people(2, "place");
    g_autoptr(train_task) task = must_open(plain, set);
    check_people_found(task, true);

    task_score validated = {0}, tested = {0};
    score_add(&validated, "real_people_found", 0.9);
    score_add(&tested, "real_people_found", 0.6);
    json_auto_t *lower = task_findings(&validated, &tested);
    assert_string_equal(json_string_value(json_object_get(lower, "alight_real_people_found")),
                        "0.6");
}

TEST(rendered_people_give_no_figure_for_real_ones)
{
    g_autoptr(dataset) set = four_people(2, "world");
    g_autoptr(train_task) task = must_open(plain, set);
    check_people_found(task, false);
}

TEST(nor_do_pictures_that_it_or_its_parent_was_trained_on)
{
    g_autoptr(dataset) twice = four_people(4, "place");
    g_autoptr(train_task) parent = must_open(plain, twice);
    check_people_found(parent, false);

    json_auto_t *inherited = task_metadata(parent, NULL);
    task_options options = plain;
    options.inherited = inherited;
    g_autoptr(dataset) set = four_people(2, "place");
    g_autoptr(train_task) heir = must_open(options, set);
    check_people_found(heir, false);
}

/* A quarter of each picture is water, and the network is made to see its top row of four. */
TEST(the_model_states_the_share_of_water_that_validation_found)
{
    g_auto(trial) run = trial_with_noise(0);
    for (ptrdiff_t i = 0; i < run.counts[CELLS_HAZARDS_OUTPUT]; i++)
        run.outputs[CELLS_HAZARDS_OUTPUT][i] = i % 64 < 8 ? 3 : -3;
    for (int level = 0; level < CELLS_LEVELS; level++)
        for (ptrdiff_t i = 0; i < run.counts[level]; i++)
            run.outputs[level][i] = -20;
    for (int batches = 15; batches <= 16; batches++) {
        for (int i = 0; i < batches; i++)
            task_tally(run.task, run.batch, OUTPUTS(run));
        const task_score score = task_tally_score(run.task);
        json_auto_t *metadata = task_findings(&score, NULL);
        const char *stated = json_string_value(json_object_get(metadata, "alight_water_found"));
        if (batches == 15)
            assert_null(stated); /* under 1,000 cells */
        else
            assert_string_equal(stated, "0.25");
    }
}

static const uint8_t *pixel_at(const train_task *task, const task_batch *batch, int slot,
                               double x_px, double y_px)
{
    return slot_pixels(task, batch, slot) + 3 * ((ptrdiff_t)y_px * SIDE_PX + (ptrdiff_t)x_px);
}

/* The red square spans 10 m, and is water. Its centre is said to be the green one's. */
TEST(labels_follow_the_pixels_through_augmentation)
{
    enum { COUNT = 200 };
    g_autoptr(dataset) set = empty_dataset();
    const dataset_box boxes[] = {
        {{80, 40, 40, 40}, 0, .fields = FIELDS(field_json("centre_px", "[125,66]"))},
        {{121, 62, 8, 8}, .class_index = 1}};
    add_rectangles(set, 240, 160,
                   FIELDS(field_number("height_m", 30), field_number("fov_deg", 90),
                          field_text("hazards", "6x4:8.1w15.")),
                   boxes, 2);
    task_options options = plain;
    options.augment = "flip,turn,zoom,shift,mosaic";
    g_autoptr(train_task) task = must_open(options, set);
    g_autoptr(task_batch) batch = filled_batch(task, COUNT, 7);
    int squares = 0, centres = 0, waters = 0;
    for (int i = 0; i < COUNT; i++) {
        const task_slot *slot = &batch->labels->slots[i];
        const ground_cell *ground = (void *)slot->ground->data;
        for (guint j = 0; j < slot->targets->len; j++) {
            const target *each = &g_array_index(slot->targets, target, j);
            const scored_box *box = &each->box;
            if (each->role != TARGET_OBJECT || box->class_index)
                continue;
            assert_true(pixel_at(task, batch, i, box->x1_px + 2, box->y1_px + 2)[0] > 200);
            assert_true(pixel_at(task, batch, i, box->x2_px - 2, box->y2_px - 2)[0] > 200);
            const ground_cell *cell =
                &ground[(int)(box->y1_px + 2) / 32 * 4 + (int)(box->x1_px + 2) / 32];
            const double side_px = box->x2_px - box->x1_px;
            if (fabs(side_px - (box->y2_px - box->y1_px)) < 1e-3 && ground[15].pane == 0 &&
                !isnan(cell->log_size) && box->x1_px > 0 && box->x2_px < SIDE_PX) {
                assert_near(side_px * expf(cell->log_size - SCALE_LOG_OFFSET), 10, 0.01);
                squares++;
            }
            const vec2 at = each->centre_px;
            if (ground[15].pane == 0 && fmin(at.x, at.y) > 0 && fmax(at.x, at.y) < SIDE_PX) {
                assert_true(pixel_at(task, batch, i, at.x, at.y)[1] > 200);
                centres++;
            }
        }
        for (int y = 0; y < SIDE_PX / 16; y++)
            for (int x = 0; x < SIDE_PX / 16; x++) {
                const float water =
                    ground[y / 2 * 4 + x / 2].hazards[y % 2][x % 2][ALIGHT_HAZARD_WATER];
                if (water == 0 || water == 1)
                    assert_int_equal(pixel_at(task, batch, i, 16 * x + 8, 16 * y + 8)[0] > 120,
                                     water == 1);
                waters += water == 1;
            }
    }
    assert_true(squares > 20 && centres > 20 && waters > 200);
}

TEST(pictures_are_drawn_by_their_weights)
{
    enum { COUNT = 400 };
    g_autoptr(dataset) set = empty_dataset();
    const double weights[] = {3, 0, 1};
    for (int i = 0; i < 3; i++)
        add_rectangles(set, SIDE_PX, SIDE_PX, FIELDS(field_number("weight", weights[i])),
                       &(dataset_box){{10, 10, 20 + 10 * i, 20}, .class_index = 0}, 1);
    task_options options = plain;
    options.augment = "flip";
    g_autoptr(train_task) task = must_open(options, set);
    g_autoptr(task_batch) batch = filled_batch(task, COUNT, 3);
    int drawn[3] = {0};
    for (int i = 0; i < COUNT; i++) {
        const scored_box *box = &g_array_index(batch->labels->slots[i].targets, target, 0).box;
        drawn[lroundf((box->x2_px - box->x1_px - 20) / 10)]++;
    }
    assert_int_equal(drawn[1], 0);
    assert_near(drawn[0], 300, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(gradients_equal_finite_differences),
        SCRATCH_TEST(what_is_not_labelled_is_not_taught),
        SCRATCH_TEST(outputs_that_minimise_the_loss_decode_to_the_labels),
        SCRATCH_TEST(the_model_states_the_share_of_people_that_validation_found),
        SCRATCH_TEST(rendered_people_give_no_figure_for_real_ones),
        SCRATCH_TEST(nor_do_pictures_that_it_or_its_parent_was_trained_on),
        SCRATCH_TEST(the_model_states_the_share_of_water_that_validation_found),
        SCRATCH_TEST(labels_follow_the_pixels_through_augmentation),
        SCRATCH_TEST(pictures_are_drawn_by_their_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
