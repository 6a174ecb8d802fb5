#include "evaluate/eval/inference.h"

#include "base/vec.h"
#include "evaluate/baselines/baseline.h"
#include "evaluate/eval/decode.h"
#include "run/parallel.h"
#include "run/scratch.h"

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
    atomic_int done, without_lens;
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

/* A model that does everything is also told how the camera was tilted. */
static alight_status guess_height(model_run *run, model_runner *runner, const labelled_frame *frame,
                                  int index)
{
    const dataset_image *labelled = &run->truth->set->images[index];
    const alight_image *image = &runner->pixels.colour.image;
    alight_guess *height_m = &run->answers->heights_m[index];
    alight_camera camera;
    if (labelled_camera(labelled, frame, &camera, &runner->error)) {
        run->without_lens++;
        return run->answers->has_boxes || run->answers->has_slopes ? ALIGHT_OK : ALIGHT_BAD_INPUT;
    }
    if (run->task == ALIGHT_TASK_HEIGHT)
        return alight_model_height(runner->model, image, &camera, height_m, &runner->error);
    const double pitch_rad =
        frame->quarter_turns ? NAN : fields_number(labelled->fields, "pitch_deg") * RAD_PER_DEG;
    const alight_look look = {.camera = &camera, .down = {0, cos(pitch_rad), sin(pitch_rad)}};
    alight_view view;
    const alight_status status =
        alight_model_look(runner->model, image, &look, &view, &runner->error);
    *height_m = view.height_m;
    return status;
}

static alight_status answer(model_run *run, model_runner *runner, int slot)
{
    const ground_truth *truth = run->truth;
    const answer_set *answers = run->answers;
    const int index = g_array_index(run->pictures, int, slot);
    const dataset_image *image = &truth->set->images[index];
    const bool slopes =
        answers->has_slopes && truth->first_slope[index + 1] > truth->first_slope[index];
    const bool upright = answers->has_boxes || slopes;
    const bool height =
        answers->has_heights && isfinite(fields_number(image->fields, answers->height_field));
    if (!upright && !height)
        return ALIGHT_OK;
    labelled_frame frame;
    if (!open_runner(&run->spec, runner) ||
        truth_decode(truth, index, upright, &frame, &runner->pixels, &runner->error))
        return ALIGHT_BAD_INPUT;
    if ((answers->has_boxes && find_boxes(run, runner, &frame, slot)) ||
        (slopes && guess_slopes(run, runner, &frame, index)))
        return file_blame(image->path, &runner->error);
    if (height && upright && frame.header.quarter_turns &&
        truth_decode(truth, index, false, &frame, &runner->pixels, &runner->error))
        return ALIGHT_BAD_INPUT;
    return height && guess_height(run, runner, &frame, index)
               ? file_blame(image->path, &runner->error)
               : ALIGHT_OK;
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

/* A model that does everything is asked what the truth can tell. */
static void ask_what_is_known(model_run *run, const alight_model_info *info)
{
    const ground_truth *truth = run->truth;
    answer_set *answers = run->answers;
    bool shares_a_class = false, finds_surfaces = false;
    for (int i = 0; i < info->class_count; i++) {
        const int index = truth_find_class(truth, info->class_names[i]);
        shares_a_class = shares_a_class || (index >= 0 && truth->class_wanted[index]);
        finds_surfaces = finds_surfaces || g_ascii_strcasecmp(info->class_names[i], "surface") == 0;
    }
    answers->has_slopes = finds_surfaces && truth->first_slope[truth->set->image_count] > 0;
    answers->has_heights = truth_has_number(truth, answers->height_field);
    answers->has_boxes = (shares_a_class && truth->set->box_count > 0) ||
                         (!answers->has_slopes && !answers->has_heights);
}

static alight_status prepare(model_run *run, dataset_notes *notes, alight_error *error)
{
    const alight_model_info *info = open_runner(&run->spec, &run->runners[0]);
    if (!info)
        return REFUSE(error, "%s", run->runners[0].error.message);
    if (info->task == ALIGHT_TASK_CONFIRM)
        return REFUSE(error, "a confirmer serves another model; give it as --confirmer");
    answer_set *answers = run->answers;
    run->task = info->task;
    answers->has_boxes = info->task == ALIGHT_TASK_DETECT;
    answers->has_slopes = info->task == ALIGHT_TASK_SLOPE;
    answers->has_heights = info->task == ALIGHT_TASK_HEIGHT;
    answers->default_score = info->default_score;
    if (truth_has_number(run->truth, "adjusted_height_m"))
        answers->height_field = "adjusted_height_m";
    if (info->task == ALIGHT_TASK_ALL)
        ask_what_is_known(run, info);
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
    else if (run.without_lens)
        notes_remark(notes,
                     "%d pictures get no height, as their lens is not known; give a column "
                     "fov_deg, or photos with their EXIF",
                     (int)run.without_lens);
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
