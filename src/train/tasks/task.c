#include "infer/metadata.h"
#include "train/tasks/labels.h"
#include "train/tasks/pictures.h"
#include "train/tasks/studied.h"

#include <math.h>
#include <string.h>

/* In the order of their bits. */
static const char *const augment_names[] = {"flip",  "turn",   "rotate", "zoom",
                                            "shift", "mosaic", "colour"};

alight_status task_choose_augment(train_task *task, const char *list, unsigned preset,
                                  unsigned allowed, alight_error *error)
{
    task->augment = list ? 0 : preset;
    g_auto(GStrv) words = g_strsplit(list ? list : "none", ",", -1);
    for (char **word = words; *word; word++) {
        g_autoptr(GString) choices = g_string_new("none");
        bool known = g_ascii_strcasecmp(g_strstrip(*word), "none") == 0;
        for (size_t i = 0; i < G_N_ELEMENTS(augment_names); i++) {
            if (!(allowed & 1U << i))
                continue;
            g_string_append_printf(choices, ", %s", augment_names[i]);
            if (g_ascii_strcasecmp(*word, augment_names[i]) == 0) {
                task->augment |= 1U << i;
                known = true;
            }
        }
        if (!known)
            return REFUSE(error, "this network has no augmentation \"%.40s\"; give any of %s",
                          *word, choices->str);
    }
    return ALIGHT_OK;
}

static const task_kind *kind_named(const char *name)
{
    if (g_str_equal(name, "all"))
        return &all_kind;
    if (g_str_equal(name, "detect"))
        return &detect_kind;
    if (g_str_equal(name, "slope"))
        return &slope_kind;
    if (g_str_equal(name, "confirm"))
        return &confirm_kind;
    return g_str_equal(name, "height") ? &height_kind : NULL;
}

train_task *task_open(const task_options *options, const dataset *set, dataset_notes *notes,
                      alight_error *error)
{
    const task_kind *kind = kind_named(options->task);
    if (!kind) {
        REFUSE(error, "there is no task \"%.40s\"; give all, detect, slope, height or confirm",
               options->task);
        return NULL;
    }
    train_task *task = g_new(train_task, 1);
    *task = (train_task){.kind = kind,
                         .set = set,
                         .width_px = options->width_px,
                         .height_px = options->height_px,
                         .threads = MAX(options->threads, 1),
                         .pictures = g_new0(task_picture, set->image_count),
                         .class_names = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                         .target_scale = 1,
                         .file_threshold = NAN,
                         .own = g_malloc0(kind->own_size)};
    for (int split = 0; split < SPLIT_COUNT; split++)
        task->samples[split] = g_array_new(FALSE, FALSE, sizeof(task_sample));
    if (kind->open(task, options, notes, error) ||
        pictures_gather(task, options->cache_bytes, notes, error)) {
        task_close(task);
        return NULL;
    }
    if (kind->clears_sites)
        studied_gather(task, options->inherited, notes);
    return task;
}

void task_close(train_task *task)
{
    if (!task)
        return;
    task->kind->close(task);
    g_clear_pointer(&task->studied, g_array_unref);
    for (int split = 0; split < SPLIT_COUNT; split++) {
        for (int i = 0; i < task_sample_count(task, split); i++)
            g_free(task_sample_at(task, split, i)->kept);
        g_array_unref(task->samples[split]);
    }
    g_ptr_array_unref(task->class_names);
    g_free(task->pictures);
    g_free(task->own);
    g_free(task);
}

void task_add_sample(train_task *task, int image, int box)
{
    const task_sample sample = {.image = image, .box = box};
    g_array_append_val(task->samples[task->set->images[image].split], sample);
    task->pictures[image].sample_count++;
}

int task_sample_count(const train_task *task, dataset_split split)
{
    return (int)task->samples[split]->len;
}

void task_target(const train_task *task, double *mean, double *scale)
{
    *mean = task->target_mean;
    *scale = task->target_scale;
}

const char *const *task_class_names(const train_task *task)
{
    return (const char *const *)task->class_names->pdata;
}

static size_t input_bytes(const train_task *task)
{
    return (size_t)task->width_px * (size_t)task->height_px * 3;
}

task_batch *task_batch_create(const train_task *task, int size)
{
    task_batch *batch = g_new(task_batch, 1);
    *batch = (task_batch){
        size,
        {g_malloc0_n(size, input_bytes(task)), task->camera_angle ? g_new0(float, size) : NULL},
        g_malloc0(sizeof(task_labels) + (size_t)size * sizeof(task_slot))};
    batch->labels->capacity = size;
    for (int i = 0; i < size; i++)
        batch->labels->slots[i].targets = g_array_new(FALSE, FALSE, sizeof(target));
    return batch;
}

void task_batch_destroy(task_batch *batch)
{
    if (!batch)
        return;
    for (int i = 0; i < batch->labels->capacity; i++) {
        task_slot *slot = &batch->labels->slots[i];
        g_array_unref(slot->targets);
        g_clear_pointer(&slot->ground, g_array_unref);
        g_free(slot->cut.bytes);
        g_free(slot->upright.bytes);
        resizer_clear(&slot->resizing);
    }
    for (int i = 0; i < TASK_MAX_INPUTS; i++)
        g_free(batch->inputs[i]);
    g_free(batch->labels);
    g_free(batch);
}

alight_status task_fill(const train_task *task, dataset_split split, int sample,
                        random_stream *random, task_batch *batch, int slot, alight_error *error)
{
    task_slot *own = &batch->labels->slots[slot];
    own->sample = task_sample_at(task, split, sample);
    g_array_set_size(own->targets, 0);
    if (task->camera_angle)
        ((float *)batch->inputs[1])[slot] =
            (float)camera_angle_deg(&task->set->images[own->sample->image]);
    const planes canvas = {(uint8_t *)batch->inputs[0] + (size_t)slot * input_bytes(task),
                           task->width_px, task->height_px, PLANES_UINT8, true};
    if (random && task->augment)
        return task->kind->augment(task, split, random, own, &canvas, error);
    alight_image input;
    if (pictures_cut(task, own->sample, false, own, &input, error))
        return ALIGHT_BAD_INPUT;
    memcpy(canvas.values, input.pixels, input_bytes(task));
    task->kind->label(task, own);
    return ALIGHT_OK;
}

double task_loss(train_task *task, const task_batch *batch, const float *const *outputs,
                 float *const *gradients, const rank_group *ranks)
{
    return task->kind->loss(task, batch, outputs, gradients, ranks);
}

void task_tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    task->kind->tally(task, batch, outputs);
}

task_score task_tally_score(train_task *task)
{
    return task->kind->score(task);
}

alight_status task_score_model(train_task *task, const char *path, dataset_split split, int limit,
                               task_score *score, alight_error *error)
{
    alight_model_options options = alight_model_defaults();
    options.threads = task->threads;
    options.min_score = TASK_MIN_SCORE;
    alight_model *model;
    alight_status status = alight_model_open(path, &options, &model, error);
    const int count = MIN(task_sample_count(task, split), limit > 0 ? limit : G_MAXINT);
    picture decoding = {0};
    for (int next = 0; next < count && !status;) {
        const task_sample *first = task_sample_at(task, split, next);
        const int together = MIN(task->pictures[first->image].sample_count, count - next);
        status = pictures_decode(task, first->image, &decoding, error);
        if (!status)
            status = task->kind->tally_model(task, model, &decoding.colour.image, first, together,
                                             error);
        next += together;
    }
    picture_clear(&decoding);
    task->file_threshold = model ? alight_model_describe(model)->default_score : NAN;
    alight_model_close(model);
    *score = task_tally_score(task);
    task->file_threshold = NAN;
    return status;
}

void score_add(task_score *score, const char *name, double value)
{
    score->figures[score->count].name = name;
    score->figures[score->count++].value = value;
}

double score_figure(const task_score *score, const char *name)
{
    for (int i = 0; score && i < score->count; i++)
        if (g_str_equal(score->figures[i].name, name))
            return score->figures[i].value;
    return NAN;
}

static void put_text(void *metadata, const char *key, const char *value)
{
    json_object_set_new(metadata, key, json_string(value));
}

void metadata_put_number(json_t *metadata, const char *key, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    put_text(metadata, key, g_ascii_formatd(text, sizeof text, "%.9g", value));
}

json_t *task_metadata(const train_task *task, const task_score *validated)
{
    json_t *metadata = json_object();
    metadata_write_preprocessing(&task->steps, put_text, metadata);
    task->kind->describe(task, validated, metadata);
    studied_describe(task, metadata);
    return metadata;
}

json_t *task_findings(const task_score *validated, const task_score *tested)
{
    static const char *const stated[][2] = {{KEY_PEOPLE_FOUND, FIGURE_PEOPLE_FOUND},
                                            {KEY_WATER_FOUND, FIGURE_WATER_FOUND},
                                            {KEY_REAL_PEOPLE_FOUND, FIGURE_REAL_PEOPLE_FOUND},
                                            {KEY_REAL_WATER_FOUND, FIGURE_REAL_WATER_FOUND}};
    json_t *metadata = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(stated); i++) {
        const double share = score_figure(validated, stated[i][1]);
        if (!isnan(share))
            metadata_put_number(metadata, stated[i][0],
                                fmin(share, score_figure(tested, stated[i][1])));
    }
    return metadata;
}
