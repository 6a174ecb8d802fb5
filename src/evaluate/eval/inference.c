#include "evaluate/eval/inference.h"

#include "evaluate/baselines/baseline.h"
#include "evaluate/eval/decode.h"
#include "evaluate/parallel.h"
#include "evaluate/scratch.h"

#include <math.h>
#include <stdatomic.h>

enum { MAX_ACCELERATED_THREADS = 4 };

typedef struct {
    alight_model *model; /* or else */
    detector *matcher;
    picture pixels;
    alight_error error;
    int failed_slot; /* 1 + the place in pictures, or 0 */
} model_runner;

typedef struct {
    detector_spec spec;
    const ground_truth *truth;
    const GArray *pictures;
    answer_set *answers;
    dataset_progress *progress;
    alight_task task;
    int *class_of;  /* the truth's class for each of the model's, or -1 */
    GArray **found; /* of found_box, for each of pictures */
    model_runner *runners;
    atomic_int done;
    atomic_bool stopped;
} model_run;

static const alight_model_info *open_runner(const detector_spec *spec, model_runner *runner)
{
    if (!runner->model && !runner->matcher) {
        if (baseline_is_named(spec->model))
            runner->matcher = detector_open(spec, &runner->error);
        else
            alight_model_open(spec->model, &spec->options, &runner->model, &runner->error);
    }
    if (runner->matcher)
        return detector_describe(runner->matcher);
    return runner->model ? alight_model_describe(runner->model) : NULL;
}

static alight_status find_boxes(const model_run *run, model_runner *runner,
                                const labelled_frame *frame, int slot)
{
    const alight_image *image = &runner->pixels.colour.image;
    const alight_object *objects = NULL;
    int count = 0;
    if (runner->matcher
            ? detector_run(runner->matcher, image, &objects, &count, &runner->error)
            : alight_model_detect(runner->model, image, &objects, &count, &runner->error))
        return ALIGHT_BAD_INPUT;
    run->found[slot] = g_array_new(FALSE, FALSE, sizeof(found_box));
    for (int i = 0; i < count; i++) {
        const found_box found = {labelled_box_from_picture(frame, image, objects[i].box),
                                 g_array_index(run->pictures, int, slot),
                                 run->class_of[objects[i].class_index], objects[i].score};
        if (answers_check_box(&found.box, found.score, &runner->error))
            return ALIGHT_BAD_INPUT;
        if (found.class_index >= 0)
            g_array_append_val(run->found[slot], found);
    }
    return ALIGHT_OK;
}

/* The network is shown the true boxes, so that no detector's misses count against it. */
static alight_status guess_slopes(const model_run *run, model_runner *runner,
                                  const labelled_frame *frame, int index)
{
    const ground_truth *truth = run->truth;
    const alight_image *image = &runner->pixels.colour.image;
    const int first = truth->first_slope[index], count = truth->first_slope[index + 1] - first;
    g_autofree alight_box *boxes = SCRATCH(alight_box, count);
    for (int i = 0; i < count; i++) {
        const int box = truth->slopes[first + i].box;
        boxes[i] = box < 0 ? (alight_box){0, 0, image->width_px, image->height_px}
                           : labelled_box_to_picture(frame, image, truth->boxes[box].box);
    }
    return alight_model_slopes(runner->model, image, boxes, count,
                               fields_number(truth->set->images[index].fields, "pitch_deg"),
                               run->answers->slopes_deg + first, &runner->error);
}

static alight_status guess_height(const model_run *run, model_runner *runner,
                                  const labelled_frame *frame, int index)
{
    alight_camera camera;
    if (labelled_camera(&run->truth->set->images[index], frame, &camera, &runner->error))
        return ALIGHT_BAD_INPUT;
    return alight_model_height(runner->model, &runner->pixels.colour.image, &camera,
                               &run->answers->heights_m[index], &runner->error);
}

static bool is_asked(const model_run *run, int index)
{
    const ground_truth *truth = run->truth;
    if (run->task == ALIGHT_TASK_SLOPE)
        return truth->first_slope[index + 1] > truth->first_slope[index];
    return run->task == ALIGHT_TASK_DETECT ||
           isfinite(fields_number(truth->set->images[index].fields, run->answers->height_field));
}

static alight_status answer(const model_run *run, model_runner *runner, int slot)
{
    const int index = g_array_index(run->pictures, int, slot);
    labelled_frame frame;
    if (!is_asked(run, index))
        return ALIGHT_OK;
    if (!open_runner(&run->spec, runner) ||
        truth_decode(run->truth, index, run->task != ALIGHT_TASK_HEIGHT, &frame, &runner->pixels,
                     &runner->error))
        return ALIGHT_BAD_INPUT;
    const alight_status status =
        run->task == ALIGHT_TASK_DETECT
            ? find_boxes(run, runner, &frame, slot)
            : (run->task == ALIGHT_TASK_SLOPE ? guess_slopes : guess_height)(run, runner, &frame,
                                                                             index);
    return status ? file_blame(run->truth->set->images[index].path, &runner->error) : ALIGHT_OK;
}

static void answer_job(void *context, int slot, int worker)
{
    model_run *run = context;
    model_runner *runner = &run->runners[worker];
    if (run->stopped)
        return;
    if (answer(run, runner, slot)) {
        runner->failed_slot = slot + 1;
        run->stopped = true;
    }
    const int done = ++run->done;
    if (worker == 0 && run->progress && !run->progress((double)done / run->pictures->len, done))
        run->stopped = true;
}

/* A class that the model does not know is not held against it. */
static alight_status pair_classes(model_run *run, const alight_model_info *info,
                                  dataset_notes *notes, alight_error *error)
{
    const ground_truth *truth = run->truth;
    const dataset *set = truth->set;
    bool *known = run->answers->class_known, any = false;
    memset(known, 0, (size_t)set->class_count * sizeof *known);
    run->class_of = g_new(int, info->class_count);
    for (int i = 0; i < info->class_count; i++) {
        const int index = truth_find_class(truth, info->class_names[i]);
        run->class_of[i] = index >= 0 && truth->class_wanted[index] ? index : -1;
        if (run->class_of[i] >= 0)
            any = known[index] = true;
    }
    if (!any) {
        answers_refuse_classes(truth, info->class_names, info->class_count, error);
        return file_blame(run->spec.model, error);
    }
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (int i = 0; i < set->box_count; i++) {
        const char *name = set->classes[truth->boxes[i].class_index].name;
        if (!known[truth->boxes[i].class_index] && !truth->boxes[i].difficult &&
            !g_ptr_array_find(unknown, name, NULL))
            g_ptr_array_add(unknown, (char *)name);
    }
    g_autofree char *list = name_list((const char *const *)unknown->pdata, (int)unknown->len);
    if (unknown->len)
        notes_remark(notes, "classes that the model does not know are not scored: %s", list);
    return ALIGHT_OK;
}

static alight_status prepare(model_run *run, dataset_notes *notes, alight_error *error)
{
    const alight_model_info *info = open_runner(&run->spec, &run->runners[0]);
    if (!info)
        return REFUSE(error, "%s", run->runners[0].error.message);
    answer_set *answers = run->answers;
    run->task = info->task;
    answers->has_boxes = info->task == ALIGHT_TASK_DETECT;
    answers->has_slopes = info->task == ALIGHT_TASK_SLOPE;
    answers->has_heights = info->task == ALIGHT_TASK_HEIGHT;
    answers->default_score = info->default_score;
    if (truth_has_number(run->truth, "adjusted_height_m"))
        answers->height_field = "adjusted_height_m";
    if (answers->has_boxes && run->truth->set->box_count == 0) {
        REFUSE(error, "has no boxes, and the model is a detector; give labels with boxes");
        return file_blame(run->truth->path, error);
    }
    if (answers->has_boxes && info->names_from == ALIGHT_NAMES_COCO)
        notes_remark(notes, "the model names no classes and has 80, so they are called as in COCO");
    return answers->has_boxes ? pair_classes(run, info, notes, error) : ALIGHT_OK;
}

static alight_status first_failure(const model_run *run, int threads, alight_error *error)
{
    const model_runner *first = NULL;
    for (const model_runner *runner = run->runners; runner < run->runners + threads; runner++)
        if (runner->failed_slot && (!first || runner->failed_slot < first->failed_slot))
            first = runner;
    return REFUSE(error, "%s", first ? first->error.message : "stopped; nothing was scored");
}

alight_status inference_run(const detector_spec *spec, const ground_truth *truth,
                            const GArray *pictures, int threads, dataset_progress *progress,
                            answer_set *answers, dataset_notes *notes, alight_error *error)
{
    const int count = (int)pictures->len;
    const int copies =
        MIN(MIN(threads, count), spec->options.provider ? MAX_ACCELERATED_THREADS : count);
    g_autofree model_runner *runners = SCRATCH(model_runner, copies);
    g_autofree GArray **found = SCRATCH(GArray *, count);
    model_run run = {*spec, truth, pictures, answers, progress, .found = found, .runners = runners};
    run.spec.options.min_score = fmin(spec->options.min_score, BOXES_LOWEST_SCORE);
    run.spec.options.threads = threads / copies;
    alight_status status = prepare(&run, notes, error);
    if (status == ALIGHT_OK)
        parallel_run(copies, count, answer_job, &run);
    if (run.stopped)
        status = first_failure(&run, copies, error);
    for (int i = 0; i < count; i++) {
        for (guint k = 0; found[i] && k < found[i]->len; k++)
            answers_add_box(answers, g_array_index(found[i], found_box, k));
        g_clear_pointer(&found[i], g_array_unref);
    }
    for (int i = 0; i < copies; i++) {
        alight_model_close(runners[i].model);
        detector_close(runners[i].matcher);
        picture_clear(&runners[i].pixels);
    }
    g_free(run.class_of);
    return status;
}
