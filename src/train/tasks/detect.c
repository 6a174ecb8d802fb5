#include "train/tasks/detect.h"

#include "dataset/mix.h"
#include "evaluate/boxes.h"
#include "infer/keys.h"
#include "run/scratch.h"
#include "train/nets/nets.h"
#include "train/tasks/labels.h"
#include "train/tasks/ssd_loss.h"

enum { SSD_AUGMENT = AUGMENT_FLIP | AUGMENT_ZOOM | AUGMENT_SHIFT | AUGMENT_COLOUR };
enum { YOLO_AUGMENT = SSD_AUGMENT | AUGMENT_MOSAIC };

/* YOLOv7's are its makers' settings for training from scratch. */
static const detector_recipe recipes[] = {
    {"ssd7", SSD_AUGMENT, 0.55, 1.45, 1.15, 0.15, {9, 0.4, 0.3, 1}, {0, 0, 0}},
    {"yolov7", YOLO_AUGMENT, 0.1, 2, 1, 0.2, {5.4, 0.7, 0, 0.6}, {0.05, 0.7, 0.3}},
    {"yolov7-tiny", YOLO_AUGMENT, 0.5, 1.6, 1, 0.1, {5.4, 0.7, 0, 0.6}, {0.05, 1, 0.5}}};

static int *count_training_objects(const dataset *set)
{
    int *counts = SCRATCH(int, set->class_count + 1);
    for (const dataset_image *image = set->images; image < set->images + set->image_count; image++)
        for (int i = 0; image->split == SPLIT_TRAIN && i < image->box_count; i++)
            counts[image->boxes[i].class_index] += box_role(&image->boxes[i]) == TARGET_OBJECT;
    return counts;
}

/* Unless they are named, the classes are those that have something to learn from. */
static alight_status choose_classes(train_task *task, const char *const *named,
                                    dataset_notes *notes, alight_error *error)
{
    detect_task *own = task->own;
    const dataset *set = task->set;
    GPtrArray *names = task->class_names;
    g_autofree int *counts = count_training_objects(set);
    for (const char *const *name = named; name && *name; name++) {
        int objects = 0;
        for (int i = 0; i < set->class_count; i++)
            objects += g_str_equal(set->classes[i].name, *name) ? counts[i] : 0;
        if (!objects)
            return REFUSE(error, "no training picture has a \"%.60s\"; name the data's classes",
                          *name);
        if (!g_strv_contains(task_class_names(task), *name))
            g_ptr_array_add(names, g_strdup(*name));
    }
    for (int i = 0; !named && i < set->class_count; i++)
        if (counts[i] && !g_strv_contains(task_class_names(task), set->classes[i].name))
            g_ptr_array_add(names, g_strdup(set->classes[i].name));
    if (!names->len)
        return REFUSE(error, "no training picture has a box; give a dataset of labelled objects");

    own->classes = g_new(int, set->class_count);
    for (int i = 0; i < set->class_count; i++) {
        guint index;
        const bool kept =
            g_ptr_array_find_with_equal_func(names, set->classes[i].name, g_str_equal, &index);
        own->classes[i] = kept ? (int)index : -1;
    }
    for (const dataset_image *image = set->images; image < set->images + set->image_count; image++)
        for (int i = 0; !named && i < image->box_count; i++)
            if (own->classes[image->boxes[i].class_index] < 0)
                notes_loss(notes, "boxes of \"%.60s\", a class with nothing to train on",
                           set->classes[image->boxes[i].class_index].name);
    return ALIGHT_OK;
}

alight_status detect_open_classes(train_task *task, const task_options *options,
                                  dataset_notes *notes, alight_error *error)
{
    detect_task *own = task->own;
    own->truths = g_array_new(FALSE, FALSE, sizeof(true_box));
    own->found = g_array_new(FALSE, FALSE, sizeof(found_box));
    if (options->loss)
        return REFUSE(error, "a detector has only its own loss; leave out --loss");
    return choose_classes(task, options->class_names, notes, error);
}

static alight_status open_detect(train_task *task, const task_options *options,
                                 dataset_notes *notes, alight_error *error)
{
    detect_task *own = task->own;
    if (detect_open_classes(task, options, notes, error))
        return ALIGHT_BAD_INPUT;
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        if (g_str_equal(recipes[i].arch, options->arch))
            own->recipe = &recipes[i];
    if (!own->recipe)
        return REFUSE(error, "%.40s is no detector; see --list", options->arch);
    if (task_choose_augment(task, options->augment, own->recipe->augment,
                            YOLO_AUGMENT | AUGMENT_TURN, error))
        return ALIGHT_BAD_INPUT;

    int class_count = (int)task->class_names->len;
    const net_architecture *net = net_find(options->arch);
    if (net->anchors_px)
        own->heads = yolo_shapes(task->width_px, task->height_px, class_count, net->anchors_px);
    else
        own->heads.shapes = ssd_shapes(task->width_px, task->height_px, class_count);
    tensor maps[DETECTOR_MAX_LEVELS];
    const network_result shapes = detect_result(task, NULL, 0, maps);
    own->layout = layout_find(net->layout, &shapes, &class_count);
    if (!own->layout || !head_cells(&own->heads.shapes, shapes.output_count - 1))
        return REFUSE(error, "%s cannot take %dx%d; give sides of 64 or more, in steps of 32",
                      options->arch, task->width_px, task->height_px);
    task->steps = own->layout->steps;
    return ALIGHT_OK;
}

void detect_close(train_task *task)
{
    detect_task *own = task->own;
    g_array_unref(own->truths);
    g_array_unref(own->found);
    g_free(own->classes);
}

alight_status detect_add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error)
{
    const detect_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    for (int i = 0; i < labelled->box_count; i++) {
        if (own->classes[labelled->boxes[i].class_index] < 0)
            continue;
        if (box_check(task, image, i, error))
            return ALIGHT_BAD_INPUT;
        if (labelled->split == SPLIT_TRAIN && box_role(&labelled->boxes[i]) != TARGET_OBJECT)
            notes_remark(notes, "crowds, and difficult or mostly hidden objects, which are taught "
                                "neither as objects nor as background");
    }
    task_add_sample(task, image, 0);
    return ALIGHT_OK;
}

static alight_status add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error)
{
    for (const char *const *name = task_class_names(task); *name; name++)
        if (!mix_labels_class(&task->set->images[image], *name))
            return REFUSE(error,
                          "does not label \"%.60s\", and this network would learn any in it as "
                          "background; list it as \"absent\" in the part, leave it out with "
                          "--only, or give --arch alight",
                          *name);
    return detect_add_samples(task, image, notes, error);
}

static double loss(train_task *task, const task_batch *batch, const float *const *outputs,
                   float *const *gradients, const rank_group *ranks)
{
    const detect_task *own = task->own;
    g_autofree GArray **targets = SCRATCH(GArray *, batch->size);
    for (int i = 0; i < batch->size; i++)
        targets[i] = batch->labels->slots[i].targets;
    if (!own->heads.anchors_px)
        return ssd_loss(&own->heads.shapes, targets, batch->size, outputs, gradients, ranks);
    yolo_assignment assignment = yolo_assign(&own->heads, targets, batch->size, outputs);
    const double sum =
        yolo_loss(&own->heads, own->recipe->gains, &assignment, outputs, gradients, ranks);
    yolo_assignment_clear(&assignment);
    return sum;
}

void detect_describe(const train_task *task, const task_score *validated, json_t *metadata)
{
    json_t *names = json_array();
    for (const char *const *name = task_class_names(task); *name; name++)
        json_array_append_new(names, json_string(*name));
    char *text = json_dumps(names, 0);
    json_object_set_new(metadata, KEY_NAMES, json_string(text));
    free(text);
    json_decref(names);
    if (!isnan(score_figure(validated, "threshold")))
        metadata_put_number(metadata, KEY_SCORE, score_figure(validated, "threshold"));
}

const task_kind detect_kind = {.own_size = sizeof(detect_task),
                               .open = open_detect,
                               .close = detect_close,
                               .add_samples = add_samples,
                               .plan = detect_plan,
                               .label = detect_label,
                               .augment = detect_augment,
                               .loss = loss,
                               .tally = detect_tally,
                               .tally_model = detect_tally_model,
                               .score = detect_score,
                               .describe = detect_describe};
