#include "train/tasks/pictures.h"

#include "dataset/mix.h"
#include "run/parallel.h"

#include <math.h>
#include <stdatomic.h>

static alight_status blame(const dataset_image *image, alight_error *error)
{
    return file_blame(image->path ? image->path : image->name, error);
}

static size_t cut_bytes(const picture_cut *cut)
{
    return (size_t)cut->width_px * (size_t)cut->height_px * 3 + PAINT_OVERRUN_BYTES;
}

static bool keeps_source(const train_task *task, const task_sample *sample)
{
    return task->augment && task->set->images[sample->image].split == SPLIT_TRAIN;
}

void pictures_resize(const train_task *task, const alight_image *image, const picture_cut *cut,
                     resizer *resizing, uint8_t *out)
{
    planes levels = {NULL, cut->width_px, cut->height_px, PLANES_UINT8, true};
    levels.values = out;
    if (!resize_into(resizing, image, cut->place.from, cut->place.to, &task->steps.style, &levels))
        g_error("out of memory");
}

alight_status pictures_decode(const train_task *task, int image, picture *decoding,
                              alight_error *error)
{
    const dataset_image *labelled = &task->set->images[image];
    const task_picture *known = &task->pictures[image];
    if (still_decode(labelled->path, &known->frame.header, true, decoding, error))
        return blame(labelled, error);
    const alight_image *now = &decoding->colour.image;
    if (known->decoded.width_px &&
        (now->width_px != known->decoded.width_px || now->height_px != known->decoded.height_px)) {
        REFUSE(error, "has changed during training; put it back");
        return blame(labelled, error);
    }
    return ALIGHT_OK;
}

alight_status pictures_cut(const train_task *task, const task_sample *sample, bool source,
                           task_slot *slot, alight_image *pixels, alight_error *error)
{
    const picture_cut *cut = source ? &sample->source : &sample->plain;
    *pixels = (alight_image){sample->kept, cut->width_px, cut->height_px, (size_t)cut->width_px * 3,
                             ALIGHT_RGB8};
    if (sample->kept && keeps_source(task, sample) == source)
        return ALIGHT_OK;
    picture decoding = {0};
    const alight_status status = pictures_decode(task, sample->image, &decoding, error);
    if (!status) {
        pictures_resize(task, &decoding.colour.image, cut, &slot->resizing,
                        pixel_buffer_shape(&slot->cut, cut->width_px, cut->height_px, ALIGHT_RGB8));
        *pixels = slot->cut.image;
    }
    picture_clear(&decoding);
    return status;
}

typedef struct {
    train_task *task;
    char **faults; /* each picture's, or NULL */
    GArray *order; /* of the pictures' indices */
    bool keeps;
    atomic_size_t wanted_bytes;
    size_t cache_bytes;
    struct gatherer {
        picture decoding;
        resizer resizing;
    } *workers;
} gathering;

/* What it would cost to decode a picture each time that it is drawn. */
static double decoding_cost(const train_task *task, int image)
{
    const still_header *header = &task->pictures[image].frame.header;
    const double weight = fields_number(task->set->images[image].fields, MIX_FIELD_WEIGHT);
    return (isnan(weight) ? 1 : weight) * header->width_px * header->height_px;
}

static int costliest_first(const void *a, const void *b, void *task)
{
    const double lead = decoding_cost(task, *(const int *)a) - decoding_cost(task, *(const int *)b);
    return (lead < 0) - (lead > 0);
}

/* The cache goes to the first that ask. */
static GArray *order_pictures(train_task *task)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < task->set->image_count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, costliest_first, task);
    return order;
}

static void decode_and_keep(void *context, int place, int worker)
{
    gathering *all = context;
    const int image = g_array_index(all->order, int, place);
    train_task *task = all->task;
    struct gatherer *own = &all->workers[worker];
    task_picture *known = &task->pictures[image];
    alight_error error;
    if (!known->sample_count || all->faults[image])
        return;
    if (pictures_decode(task, image, &own->decoding, &error)) {
        all->faults[image] = g_strdup(error.message);
        return;
    }
    const alight_image *decoded = &own->decoding.colour.image;
    known->decoded = (alight_image){.width_px = decoded->width_px, .height_px = decoded->height_px};
    const dataset_split split = task->set->images[image].split;
    for (int i = 0; all->keeps && i < known->sample_count; i++) {
        task_sample *sample =
            &g_array_index(task->samples[split], task_sample, known->first_sample + i);
        task->kind->plan(task, sample);
        const picture_cut *cut = keeps_source(task, sample) ? &sample->source : &sample->plain;
        const size_t bytes = cut_bytes(cut);
        if (split == SPLIT_TEST ||
            atomic_fetch_add(&all->wanted_bytes, bytes) + bytes > all->cache_bytes)
            continue;
        sample->kept = g_malloc0(bytes);
        pictures_resize(task, decoded, cut, &own->resizing, sample->kept);
    }
}

static bool list_samples(train_task *task, char **faults, dataset_notes *notes)
{
    bool sound = true;
    for (int i = 0; i < task->set->image_count; i++) {
        const dataset_image *image = &task->set->images[i];
        alight_error error;
        if (image->split == SPLIT_NONE)
            continue;
        task->pictures[i].first_sample = task_sample_count(task, image->split);
        if (labelled_frame_read(image, task->kind != &height_kind, &task->pictures[i].frame,
                                &error) ||
            task->kind->add_samples(task, i, notes, &error)) {
            blame(image, &error);
            faults[i] = g_strdup(error.message);
            sound = false;
        }
    }
    return sound;
}

static alight_status report(char **faults, int count, alight_error *error)
{
    const char *first = NULL;
    int more = 0;
    for (int i = 0; i < count; i++) {
        more += first && faults[i];
        first = first ? first : faults[i];
    }
    if (more)
        return REFUSE(error, "%.440s (%d more picture%s faults)", first, more,
                      more == 1 ? " has" : "s have");
    return first ? REFUSE(error, "%s", first) : ALIGHT_OK;
}

alight_status pictures_gather(train_task *task, size_t cache_bytes, dataset_notes *notes,
                              alight_error *error)
{
    const int count = task->set->image_count;
    gathering all = {.task = task,
                     .faults = g_new0(char *, count),
                     .cache_bytes = cache_bytes,
                     .workers = g_new0(struct gatherer, task->threads)};
    all.keeps = list_samples(task, all.faults, notes) && task_sample_count(task, SPLIT_TRAIN);
    if (all.keeps && task->kind->settle)
        task->kind->settle(task);
    all.order = order_pictures(task);
    parallel_run(task->threads, count, decode_and_keep, &all);
    g_array_unref(all.order);

    alight_status status = report(all.faults, count, error);
    if (!status && !all.keeps)
        status = REFUSE(error, "the training split has nothing to learn from; give more labelled "
                               "pictures, or it a larger share");
    if (!status && all.wanted_bytes > cache_bytes)
        notes_remark(notes,
                     "the pictures need %zu MB and the cache holds %zu, so the rest are "
                     "decoded each time",
                     (size_t)all.wanted_bytes >> 20, cache_bytes >> 20);
    for (int i = 0; i < task->threads; i++) {
        picture_clear(&all.workers[i].decoding);
        resizer_clear(&all.workers[i].resizing);
    }
    for (int i = 0; i < count; i++)
        g_free(all.faults[i]);
    g_free(all.faults);
    g_free(all.workers);
    return status;
}
