#include "train/tasks/studied.h"

#include "dataset/reader.h"
#include "run/parallel.h"
#include "run/scratch.h"

#include <zlib.h>

#define KEY_STUDIED "alight_studied" /* CRC-32s, little-endian, in base64 */

typedef struct {
    const train_task *task;
    guint32 *sums; /* 0 for a picture that is rendered, or is not used */
} sum_work;

static void sum_picture(void *context, int index, G_GNUC_UNUSED int worker)
{
    const sum_work *work = context;
    const char *path = work->task->set->images[index].path;
    if (!path || task_is_rendered(work->task, index))
        return;
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, DATASET_MAX_MEGABYTES, &bytes, NULL);
    work->sums[index] = file ? GUINT32_TO_LE((guint32)crc32_z(0, bytes.data, bytes.size)) : 0;
}

static void add(GArray *studied, GHashTable *known, guint32 sum)
{
    if (sum && g_hash_table_add(known, GUINT_TO_POINTER(sum)))
        g_array_append_val(studied, sum);
}

void studied_gather(train_task *task, const json_t *inherited, dataset_notes *notes)
{
    const dataset *set = task->set;
    g_autofree guint32 *sums = SCRATCH(guint32, set->image_count);
    parallel_run(task->threads, set->image_count, sum_picture, &(sum_work){task, sums});

    task->studied = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    const char *text = json_string_value(json_object_get(inherited, KEY_STUDIED));
    gsize size_bytes = 0;
    g_autofree guint32 *earlier = (void *)g_base64_decode(text ? text : "", &size_bytes);
    for (gsize i = 0; i < size_bytes / sizeof *earlier; i++)
        add(task->studied, known, earlier[i]);
    for (int i = 0; i < set->image_count; i++)
        if (set->images[i].split == SPLIT_TRAIN)
            add(task->studied, known, sums[i]);

    for (int i = 0; i < set->image_count; i++) {
        const bool is_known = g_hash_table_contains(known, GUINT_TO_POINTER(sums[i]));
        task->pictures[i].is_new_and_real = sums[i] && !is_known;
        if (is_known && set->images[i].split != SPLIT_TRAIN)
            notes_remark(notes, "held-out pictures that were trained on, here or before, and so do "
                                "not count toward clearing a site");
    }
}

void studied_describe(const train_task *task, json_t *metadata)
{
    if (!task->studied || task->studied->len == 0)
        return;
    g_autofree char *text =
        g_base64_encode((const guchar *)task->studied->data, task->studied->len * sizeof(guint32));
    json_object_set_new(metadata, KEY_STUDIED, json_string(text));
}
