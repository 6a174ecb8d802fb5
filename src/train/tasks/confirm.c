/* A sample is one box that a detector took for a person. It was right if the box's class is a
 * person's, and mistaken if it is any other. */
#include "base/statistics.h"
#include "infer/class_names.h"
#include "infer/confirmer.h"
#include "infer/forms.h"
#include "infer/keys.h"
#include "run/scratch.h"
#include "train/tasks/labels.h"
#include "train/tasks/regress.h"
#include "train/tasks/wear.h"

enum {
    CONFIRM_AUGMENT = AUGMENT_FLIP | AUGMENT_TURN | AUGMENT_SHIFT | AUGMENT_ZOOM | AUGMENT_COLOUR
};

static const double max_shift = 0.05, max_zoom = 1.2, turned_share = 0.4;
static const tint_range colour_range = {25, 0.35, 0.25, 0.4};
static const double lost_share = 0.02; /* of validation's people, which sets the threshold */

static bool is_person(const train_task *task, int image, int box)
{
    const dataset *set = task->set;
    return alight_class_is_person(set->classes[set->images[image].boxes[box].class_index].name);
}

static alight_status open_confirm(train_task *task, const task_options *options,
                                  G_GNUC_UNUSED dataset_notes *notes, alight_error *error)
{
    if (regress_open(task, NULL, LOSS_SQUARED, LOSS_SQUARED, error))
        return ALIGHT_BAD_INPUT;
    if (options->loss || options->class_names)
        return REFUSE(error, "a confirmer has one loss, and learns from every box; leave out "
                             "--loss and --only");
    int counts[2] = {0};
    for (int image = 0; image < task->set->image_count; image++)
        for (int box = 0; box < task->set->images[image].box_count; box++)
            counts[is_person(task, image, box)]++;
    if (!counts[0] || !counts[1])
        return REFUSE(error,
                      "has %d boxes of people and %d of other classes; a confirmer needs both, "
                      "the second being a detector's mistakes",
                      counts[1], counts[0]);
    return task_choose_augment(task, options->augment, CONFIRM_AUGMENT, CONFIRM_AUGMENT, error);
}

static alight_status add_samples(train_task *task, int image, G_GNUC_UNUSED dataset_notes *notes,
                                 alight_error *error)
{
    const dataset_image *labelled = &task->set->images[image];
    for (int i = 0; i < labelled->box_count; i++) {
        if (box_role(&labelled->boxes[i]) != TARGET_OBJECT)
            continue;
        if (box_check(task, image, i, error))
            return ALIGHT_BAD_INPUT;
        task_add_sample(task, image, i);
    }
    return ALIGHT_OK;
}

static void plan(const train_task *task, task_sample *sample)
{
    regress_plan_crop(task, confirmer_window(box_in_picture(task, sample->image, sample->box)),
                      max_zoom + 2 * max_shift + 0.05, 1.5, sample);
}

static void label(const train_task *task, task_slot *slot)
{
    slot->value = is_person(task, slot->sample->image, slot->sample->box);
}

static alight_status augment(const train_task *task, G_GNUC_UNUSED dataset_split split,
                             random_stream *random, task_slot *slot, const planes *canvas,
                             alight_error *error)
{
    regress_view view = regress_draw_crop(task, slot->sample, max_shift, max_zoom, random);
    if (task->augment & AUGMENT_TURN && random_chance(random, turned_share))
        view.quarter_turns = random_below(random, 4);
    if (task->augment & AUGMENT_COLOUR)
        view.colour = tint_draw(&colour_range, random);
    label(task, slot);
    const alight_status status = regress_paint(task, &view, slot, canvas, error);
    if (task->augment & AUGMENT_COLOUR)
        wear(canvas, random);
    return status;
}

static double cross_entropy(double logit, double truth)
{
    return fmax(logit, 0) - logit * truth + log1p(exp(-fabs(logit)));
}

static double loss(G_GNUC_UNUSED train_task *task, const task_batch *batch,
                   const float *const *outputs, float *const *gradients, const rank_group *ranks)
{
    double count = batch->size, sum = 0;
    ranks_add(ranks, &count, 1);
    for (int i = 0; i < batch->size; i++) {
        const double truth = batch->labels->slots[i].value;
        sum += cross_entropy(outputs[0][i], truth) / count;
        gradients[0][i] = (float)((probability_of(outputs[0][i]) - truth) / count);
    }
    return sum;
}

static void tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    for (int i = 0; i < batch->size; i++) {
        const task_slot *slot = &batch->labels->slots[i];
        regress_answer(task, slot->sample, slot->value, outputs[0][i]);
    }
}

static alight_status tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, int count, alight_error *error)
{
    for (const task_sample *each = samples; each < samples + count; each++) {
        float logit;
        const alight_status status = confirmer_run(
            model, decoded, box_in_picture(task, each->image, each->box), &logit, error);
        if (status)
            return status;
        regress_answer(task, each, is_person(task, each->image, each->box), logit);
    }
    return ALIGHT_OK;
}

static task_score score(train_task *task)
{
    GArray *tallied = ((regression *)task->own)->answers;
    const scored_value *answers = (void *)tallied->data;
    const int count = (int)tallied->len;
    g_autofree double *logits = SCRATCH(double, count);
    int people = 0, passed[2] = {0}, real_people = 0, real_passed = 0;
    double entropy = 0;
    for (int i = 0; i < count; i++) {
        entropy += cross_entropy(answers[i].value, answers[i].truth) / count;
        if (answers[i].truth)
            logits[people++] = answers[i].value;
    }
    /* With few people in validation, the lowest of them may still be far too high. */
    const double least = people ? fmin(quantile(logits, people, lost_share), 0) : -INFINITY;
    const double threshold =
        isnan(task->file_threshold) ? probability_of((float)least) : task->file_threshold;
    for (const scored_value *each = answers; each < answers + count; each++) {
        const bool passes = probability_of((float)each->value) >= (float)threshold;
        const bool is_real_person =
            each->truth > 0 && task->pictures[each->picture].is_new_and_real;
        passed[each->truth > 0] += passes;
        real_people += is_real_person;
        real_passed += is_real_person && passes;
    }
    g_array_set_size(tallied, 0);
    task_score result = {.lower_is_better = true, .sigma = NAN};
    score_add(&result, "cross_entropy", entropy);
    score_add(&result, "mistakes_refuted", 1 - passed[0] / (double)(count - people));
    score_add(&result, FIGURE_PEOPLE_FOUND, passed[1] / (double)people);
    score_add(&result, FIGURE_REAL_PEOPLE_FOUND,
              real_people >= FEWEST_PEOPLE ? real_passed / (double)real_people : NAN);
    score_add(&result, "threshold", threshold);
    return result;
}

static void describe(G_GNUC_UNUSED const train_task *task, const task_score *validated,
                     json_t *metadata)
{
    metadata_put_number(metadata, KEY_SCORE, fmax(score_figure(validated, "threshold"), 0));
}

const task_kind confirm_kind = {.own_size = sizeof(regression),
                                .clears_sites = true,
                                .open = open_confirm,
                                .close = regress_close,
                                .add_samples = add_samples,
                                .plan = plan,
                                .label = label,
                                .augment = augment,
                                .loss = loss,
                                .tally = tally,
                                .tally_model = tally_model,
                                .score = score,
                                .describe = describe};
