#include "infer/ssd.h"
#include "task_fixtures.h"
#include "train/tasks/detect.h"
#include "train/tasks/ssd_loss.h"

enum { SAMPLES = 4 };

/* A batch's outputs and their gradients. A regressor has one level of one number. */
typedef struct {
    int levels;
    ptrdiff_t per_sample[DETECTOR_MAX_LEVELS];
    float *outputs[DETECTOR_MAX_LEVELS], *gradients[DETECTOR_MAX_LEVELS];
} maps;

#define OUTPUTS(of) ((const float *const *)(of).outputs)

static maps random_maps(const head_shapes *shapes, double mean, double sigma)
{
    maps all = {.levels = shapes ? shapes->level_count : 1};
    ASSUME(all.levels > 0);
    random_stream random = random_seeded(5);
    for (int level = 0; level < all.levels; level++) {
        all.per_sample[level] = shapes ? head_offset(shapes, level, 1, 0) : 1;
        all.outputs[level] = g_new(float, SAMPLES *all.per_sample[level]);
        all.gradients[level] = g_new(float, SAMPLES *all.per_sample[level]);
        for (ptrdiff_t i = 0; i < SAMPLES * all.per_sample[level]; i++) {
            all.outputs[level][i] = (float)random_normal(&random, mean, sigma);
            all.gradients[level][i] = NAN;
        }
    }
    return all;
}

static void maps_clear(maps *all)
{
    for (int level = 0; level < all->levels; level++) {
        g_free(all->outputs[level]);
        g_free(all->gradients[level]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(maps, maps_clear)

typedef struct {
    dataset *set;
    train_task *task;
    task_batch *batch;
    const detect_task *detector; /* or NULL */
    maps maps;
} trial;

static void trial_clear(trial *run)
{
    maps_clear(&run->maps);
    task_batch_destroy(run->batch);
    task_close(run->task);
    dataset_destroy(run->set);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

static const task_options every_loss[] = {
    {"detect", "ssd7", 96, 64, .augment = "none"},
    {"detect", "yolov7-tiny", 96, 64, .augment = "none"},
    {"detect", "yolov7", 64, 64, .class_names = (const char *const[]){"red", NULL}},
    {"slope", "mlp", 16, 16, .loss = "absolute"},
    {"height", "resnet50", 32, 32, .loss = "squared"},
    {"height", "resnet50", 32, 32, .loss = "relative"},
    {"confirm", "confirmer", 48, 48, .augment = "none"}};

/* Four pictures with three, one, no and two objects. */
static trial trial_for(const task_options *options)
{
    const dataset_box boxes[] = {
        {{21, 13, 61, 47}, 0, .fields = FIELDS(field_number("slope_deg", 10))},
        {{101, 31, 43, 83}, 1, .fields = FIELDS(field_number("slope_deg", 35))},
        {{13, 77, 25, 29}, 0, .fields = FIELDS(field_number("slope_deg", 50))},
        {{51, 9, 131, 101}, 0, .fields = FIELDS(field_number("slope_deg", 25))}};
    const int firsts[SAMPLES] = {0, 3, 0, 1}, counts[SAMPLES] = {3, 1, 0, 2};
    trial run = {.set = empty_dataset()};
    for (int i = 0; i < SAMPLES; i++)
        add_rectangles(run.set, 200, 120,
                       FIELDS(field_number("height_m", 20 + 7 * i), field_number("fov_deg", 60)),
                       boxes + firsts[i], counts[i]);
    const bool confirms = g_str_equal(options->task, "confirm");
    if (confirms)
        run.set->classes[0].name = "person";
    run.task = must_open(*options, run.set);
    run.batch = filled_batch(run.task, SAMPLES, 0);
    run.detector = run.task->kind == &detect_kind ? run.task->own : NULL;
    run.maps = run.detector ? random_maps(&run.detector->heads.shapes, 0, 1)
               : confirms   ? random_maps(NULL, 0, 2)
                            : random_maps(NULL, 30, 8);
    return run;
}

static yolo_assignment assign(const trial *run)
{
    GArray *targets[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        targets[i] = run->batch->labels->slots[i].targets;
    return yolo_assign(&run->detector->heads, targets, SAMPLES, OUTPUTS(run->maps));
}

/* YOLO's assignment is a constant to its gradient, so it is held. */
static double loss_of(trial *run, const yolo_assignment *held, float *const *gradients)
{
    if (!held->matches)
        return task_loss(run->task, run->batch, OUTPUTS(run->maps), gradients, NULL);
    return yolo_loss(&run->detector->heads, run->detector->recipe->gains, held, OUTPUTS(run->maps),
                     gradients, NULL);
}

TEST(gradients_equal_finite_differences)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(every_loss); kind++) {
        g_auto(trial) run = trial_for(&every_loss[kind]);
        g_auto(maps) spare = random_maps(run.detector ? &run.detector->heads.shapes : NULL, 0, 0);
        const bool is_yolo = run.detector && run.detector->heads.anchors_px;
        yolo_assignment held = is_yolo ? assign(&run) : (yolo_assignment){0};
        loss_of(&run, &held, run.maps.gradients);
        int moving = 0;
        for (int level = 0; level < run.maps.levels; level++)
            for (ptrdiff_t i = 0; i < SAMPLES * run.maps.per_sample[level]; i++) {
                const double gradient = run.maps.gradients[level][i];
                if (i % 29 && gradient == 0)
                    continue;
                float *output = &run.maps.outputs[level][i];
                const float middle = *output, high = middle + 5e-4F, low = middle - 5e-4F;
                *output = high;
                const double above = loss_of(&run, &held, spare.gradients);
                *output = low;
                const double below = loss_of(&run, &held, spare.gradients);
                *output = middle;
                assert_near((above - below) / (high - low), gradient, 2e-3 * fabs(gradient) + 1e-7);
                moving += gradient != 0;
            }
        assert_true(moving >= (run.detector ? 100 : SAMPLES));
        if (is_yolo)
            yolo_assignment_clear(&held);
    }
}

/* Stands in for MPI: each rank is run once to hear its counts, and again with their sums. */
static double heard[8];
static bool answering;

static void add_over_ranks(double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (answering)
            values[i] = heard[i];
        else
            heard[i] += values[i];
}

static double rank_loss(trial *run, int first, int count, const maps *into)
{
    static const mpi_functions mpi = {.add = add_over_ranks};
    g_autofree task_labels *labels = g_malloc(sizeof(task_labels) + count * sizeof(task_slot));
    memcpy(labels->slots, run->batch->labels->slots + first, count * sizeof(task_slot));
    maps part = *into;
    for (int level = 0; level < part.levels; level++) {
        part.outputs[level] = run->maps.outputs[level] + first * part.per_sample[level];
        part.gradients[level] += first * part.per_sample[level];
    }
    return task_loss(run->task, &(task_batch){.size = count, .labels = labels}, OUTPUTS(part),
                     part.gradients, &(rank_group){.count = 2, .mpi = &mpi});
}

TEST(two_ranks_equal_one_on_the_joined_batch)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(every_loss); kind++) {
        g_auto(trial) run = trial_for(&every_loss[kind]);
        g_auto(maps) apart = random_maps(run.detector ? &run.detector->heads.shapes : NULL, 0, 0);
        const double joined =
            task_loss(run.task, run.batch, OUTPUTS(run.maps), run.maps.gradients, NULL);
        double sum = 0;
        memset(heard, 0, sizeof heard);
        for (int pass = 0; pass < 2; pass++) {
            answering = pass;
            sum = rank_loss(&run, 0, 1, &apart) + rank_loss(&run, 1, SAMPLES - 1, &apart);
        }
        assert_near(sum, joined, 1e-12 * joined);
        for (int level = 0; level < apart.levels; level++)
            assert_memory_equal(apart.gradients[level], run.maps.gradients[level],
                                sizeof(float) * SAMPLES * apart.per_sample[level]);
    }
}

/* Ties each loss's encoding to flight's decoder, letterbox and all. */
TEST(outputs_that_minimise_the_loss_decode_to_the_labels)
{
    for (size_t kind = 0; kind < 3; kind++) {
        g_auto(trial) run = trial_for(&every_loss[kind]);
        task_tally(run.task, run.batch, OUTPUTS(run.maps));
        const task_score before = task_tally_score(run.task);
        assert_true(score_figure(&before, "map50_95") < 0.2);
        for (int step = 0; step < 250; step++) {
            task_loss(run.task, run.batch, OUTPUTS(run.maps), run.maps.gradients, NULL);
            const float stride = (run.detector->heads.anchors_px ? 0.2F : 2) * powf(0.985F, step);
            for (int level = 0; level < run.maps.levels; level++)
                for (ptrdiff_t i = 0; i < SAMPLES * run.maps.per_sample[level]; i++) {
                    const float gradient = run.maps.gradients[level][i];
                    run.maps.outputs[level][i] -= stride * (float)((gradient > 0) - (gradient < 0));
                }
        }
        task_tally(run.task, run.batch, OUTPUTS(run.maps));
        const task_score after = task_tally_score(run.task);
        assert_near(score_figure(&after, "map50_95"), 1, 0.01);
        assert_near(score_figure(&after, "precision"), 1, 0);
        assert_near(score_figure(&after, "recall"), 1, 0);
    }
}

static int count_taught(const head_shapes *shapes, const maps *all, int field)
{
    int count = 0;
    for (int level = 0; level < all->levels; level++)
        for (ptrdiff_t i = 0; i < all->per_sample[level]; i++)
            count += i / head_cells(shapes, level) % shapes->field_count == field &&
                     all->gradients[level][i] != 0;
    return count;
}

TEST(ssd_has_6340_boxes_and_three_negatives_for_each_match)
{
    const head_shapes shapes = ssd_shapes(320, 240, 2);
    ptrdiff_t boxes = 0;
    for (int level = 0; level < SSD_LEVELS; level++)
        boxes += head_cells(&shapes, level) * SSD_BOXES_PER_CELL;
    assert_int_equal(boxes, 6340);

    /* Each is far too small to overlap a box by half, and gets the one that it is centred in. */
    g_auto(maps) all = random_maps(&shapes, 0, 0);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(target));
    for (int i = 0; i < 5; i++) {
        const target speck = {box_around(20 + 40 * (float)i, 100, 14, 8, 0, 1),
                              .role = TARGET_OBJECT};
        g_array_append_val(targets, speck);
    }
    const double loss = ssd_loss(&shapes, &targets, 1, OUTPUTS(all), all.gradients, NULL);
    assert_int_equal(count_taught(&shapes, &all, 2), 5);
    assert_int_equal(count_taught(&shapes, &all, SSD_BACKGROUND_FIELD), 5 + 15);
    /* Two offsets, which add up to the log of the areas' ratio over 0.2, and four even guesses. */
    assert_near(loss, log(19.2 * 19.2 / (14 * 8)) / 0.2 - 1 + 4 * log(3), 1e-4);

    /* The hardest background is among those taught. */
    const ptrdiff_t place = head_offset(&shapes, 2, 0, 3) + 6 * head_cells(&shapes, 2) + 69;
    all.outputs[2][place] = 0.1F;
    ssd_loss(&shapes, &targets, 1, OUTPUTS(all), all.gradients, NULL);
    assert_near(all.gradients[2][place], exp(0.1) / (2 + exp(0.1)) / 5, 1e-6);
}

TEST(crowds_and_doubtful_objects_are_neither_taught_nor_punished)
{
    static const float anchors_px[9][2] = {{20, 20}, {1, 1}, {1, 1}, {1, 1}, {1, 1},
                                           {1, 1},   {1, 1}, {1, 1}, {1, 1}};
    const head_shapes ssd = ssd_shapes(320, 240, 1);
    const yolo_heads yolo = yolo_shapes(320, 256, 1, anchors_px);
    g_auto(maps) ssd_maps = random_maps(&ssd, 0, 0);
    g_auto(maps) yolo_maps = random_maps(&yolo.shapes, 0, 0);
    /* A confident answer at 84, 84 px, in the finest level's cell 10, 10. */
    const ptrdiff_t cell = 10 * 40 + 10;
    const ptrdiff_t ssd_at = head_offset(&ssd, 0, 0, 1) + 5 * head_cells(&ssd, 0) + cell;
    const ptrdiff_t yolo_at = YOLO_OBJECT_FIELD * head_cells(&yolo.shapes, 0) + cell;
    ssd_maps.outputs[0][ssd_at] = yolo_maps.outputs[0][yolo_at] = 2;
    const struct {
        target only;
        int sign; /* of the gradient there */
    } cases[] = {{{box_around(84, 84, 20, 20, 0, 0), .role = TARGET_OBJECT}, -1},
                 {{box_around(84, 84, 20, 20, 0, 0), .role = TARGET_DOUBTFUL}, 0},
                 {{box_around(100, 100, 150, 150, 0, 0), .role = TARGET_CROWD}, 0},
                 {{box_around(100, 100, 150, 150, 0, 0), .role = TARGET_DOUBTFUL}, 1},
                 {{box_around(250, 84, 60, 60, 0, 0), .role = TARGET_CROWD}, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(target));
        g_array_append_val(targets, cases[i].only);
        ssd_loss(&ssd, &targets, 1, OUTPUTS(ssd_maps), ssd_maps.gradients, NULL);
        yolo_assignment assignment = yolo_assign(&yolo, &targets, 1, OUTPUTS(yolo_maps));
        yolo_loss(&yolo, (yolo_gains){1, 1, 1}, &assignment, OUTPUTS(yolo_maps),
                  yolo_maps.gradients, NULL);
        assert_int_equal(assignment.matches->len > 0, cases[i].only.role == TARGET_OBJECT);
        yolo_assignment_clear(&assignment);
        const float both[] = {ssd_maps.gradients[0][ssd_at], yolo_maps.gradients[0][yolo_at]};
        for (int k = 0; k < 2; k++)
            assert_int_equal((both[k] > 0) - (both[k] < 0), cases[i].sign);
    }
}

TEST(complete_iou_of_known_boxes)
{
    const centred_box square = {{0, 0}, {2, 2}}, beside = {{1, 0}, {2, 2}}, far = {{6, 0}, {2, 2}};
    assert_near(complete_iou(&square, &square, NAN).complete, 1, 1e-8);
    assert_near(complete_iou(&square, &beside, NAN).complete, 1.0 / 3 - 1.0 / 13, 1e-8);
    assert_near(complete_iou(&square, &far, NAN).complete, -36.0 / 68, 1e-8);
    /* Diagonals at 45 and 30 degrees: v = (15 / 90)^2. */
    const centred_box wide = {{0, 0}, {2 * sqrt(3), 2}};
    const double iou = 1 / sqrt(3), v = 1.0 / 36;
    assert_near(complete_iou(&square, &wide, NAN).complete, iou - v * v / (1 - iou + v), 1e-8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(gradients_equal_finite_differences),
        SCRATCH_TEST(two_ranks_equal_one_on_the_joined_batch),
        SCRATCH_TEST(outputs_that_minimise_the_loss_decode_to_the_labels),
        cmocka_unit_test(ssd_has_6340_boxes_and_three_negatives_for_each_match),
        cmocka_unit_test(crowds_and_doubtful_objects_are_neither_taught_nor_punished),
        cmocka_unit_test(complete_iou_of_known_boxes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
