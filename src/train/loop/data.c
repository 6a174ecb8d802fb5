#include "train/loop/data.h"

#include "dataset/coco_writer.h"
#include "dataset/mix.h"
#include "dataset/read.h"
#include "dataset/spelling.h"
#include "dataset/split.h"
#include "input/files.h"
#include "run/claim.h"
#include "run/parallel.h"
#include "run/scratch.h"
#include "train/loop/presets.h"

#include <zlib.h>

/* Takes a tenth of the training pictures for validation. */
static alight_status set_some_aside(dataset *set, split_plan plan, dataset_notes *notes,
                                    alight_error *error)
{
    g_autofree dataset_image *images = SCRATCH(dataset_image, set->image_count);
    dataset training = {.images = images};
    for (int i = 0; i < set->image_count; i++)
        if (set->images[i].split == SPLIT_TRAIN) {
            images[training.image_count] = set->images[i];
            images[training.image_count++].split = SPLIT_NONE;
        }
    if (split_parse("90/10", &plan, error) || split_apply(&training, &plan, notes, error))
        return ALIGHT_BAD_INPUT;
    for (int i = 0, taken = 0; i < set->image_count; i++)
        if (set->images[i].split == SPLIT_TRAIN)
            set->images[i].split = images[taken++].split;
    notes_remark(notes,
                 "the data has no validation split, so a tenth of its training split is one");
    return ALIGHT_OK;
}

static alight_status plan_split(const train_settings *settings, split_plan *plan,
                                alight_error *error)
{
    *plan = (split_plan){.by = settings->split_by, .seed = (guint32)settings->split_seed};
    return split_parse(settings->split ? settings->split : preset_split(settings->arch), plan,
                       error);
}

static alight_status divide(dataset *set, const train_settings *settings, dataset_notes *notes,
                            alight_error *error)
{
    split_plan plan = {.by = settings->split_by, .seed = (guint32)settings->split_seed};
    const bool has_val = split_count(set, SPLIT_VAL) > 0;
    if (settings->split || (!has_val && split_count(set, SPLIT_TEST) == 0)) {
        for (int i = 0; i < set->image_count; i++)
            if (set->images[i].split == SPLIT_TRAIN) /* all of it train is no split */
                set->images[i].split = SPLIT_NONE;
        return plan_split(settings, &plan, error) ? ALIGHT_BAD_INPUT
                                                  : split_apply(set, &plan, notes, error);
    }
    if (has_val && (settings->split_by || settings->split_seed))
        return REFUSE(error, "has its own split, so --split-by and --split-seed would do nothing; "
                             "leave them out, or give --split to replace it");
    for (int i = 0; i < set->image_count; i++)
        if (set->images[i].split == SPLIT_NONE) {
            set->images[i].split = SPLIT_TRAIN;
            notes_remark(notes, "pictures in no split, which are trained on");
        }
    if (split_count(set, SPLIT_TRAIN) == 0)
        return REFUSE(error, "has no training split; give data that has one, or --split");
    return has_val ? ALIGHT_OK : set_some_aside(set, plan, notes, error);
}

static dataset *read_mix(const train_settings *settings, dataset_notes *notes, alight_error *error)
{
    split_plan plan;
    if (settings->format || settings->images || settings->origin || settings->classes) {
        REFUSE(error, "is a mix, so --format, --images, --origin and --classes would do nothing; "
                      "give them as keys of a part");
        file_blame(settings->data, error);
        return NULL;
    }
    return plan_split(settings, &plan, error) ? NULL
                                              : mix_read(settings->data, &plan, notes, error);
}

dataset *data_read(const train_settings *settings, dataset_notes *notes, alight_error *error)
{
    if (mix_is_file(settings->data))
        return read_mix(settings, notes, error);
    dataset_terms terms = dataset_convert_terms;
    terms.format = "--format";
    terms.or_sizes = "";
    dataset_read_options options = {
        .format = format_from_name(settings->format ? settings->format : ""),
        .origin = origin_from_name(settings->origin ? settings->origin : ""),
        .pictures_folder = settings->images,
        .classes_path = settings->classes,
        .terms = &terms};
    g_autoptr(dataset) set = NULL;
    if (dataset_read(settings->data, &options, &set, notes, error))
        return NULL;
    if (divide(set, settings, notes, error) == ALIGHT_OK)
        return g_steal_pointer(&set);
    file_blame(settings->data, error);
    return NULL;
}

static void describe_fields(GString *text, dataset_fields fields)
{
    for (int i = 0; i < fields.count; i++)
        spell_json(g_string_append(text, fields.items[i].name), &fields.items[i]);
}

typedef struct {
    const dataset *set;
    guint32 *sums;
} digest_work;

static void sum_picture(void *context, int index, G_GNUC_UNUSED int worker)
{
    const digest_work *work = context;
    const dataset_image *image = &work->set->images[index];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%d %d %d ", image->split, image->width_px, image->height_px);
    describe_fields(text, image->fields);
    for (const dataset_box *box = image->boxes; box && box < image->boxes + image->box_count;
         box++) {
        g_string_append_printf(text, "\n%a %a %a %a %d %d %d ", box->box.x_px, box->box.y_px,
                               box->box.width_px, box->box.height_px, box->class_index, box->crowd,
                               box->difficult);
        describe_fields(text, box->fields);
    }
    uLong sum = crc32_z(0, (const Bytef *)text->str, text->len);
    byte_span bytes;
    g_autoptr(GMappedFile) file = image->path ? file_map(image->path, 2000, &bytes, NULL) : NULL;
    work->sums[index] = (guint32)(file ? crc32_z(sum, bytes.data, bytes.size) : sum);
}

char *data_digest(const dataset *set, int threads)
{
    g_autofree guint32 *sums = SCRATCH(guint32, set->image_count);
    parallel_run(threads, set->image_count, sum_picture, &(digest_work){set, sums});
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const guchar *)sums, (gssize)sizeof *sums * set->image_count);
    for (int i = 0; i < set->class_count; i++)
        g_checksum_update(digest, (const guchar *)set->classes[i].name,
                          (gssize)strlen(set->classes[i].name) + 1);
    return g_strdup(g_checksum_get_string(digest));
}

/* Without those that the COCO writer supplies itself. They are kept in `store`. */
static dataset_fields plain_fields(dataset_fields fields, GPtrArray *store)
{
    static const char *const supplied[] = {"id",       "file_name",   "width", "height",
                                           "image_id", "category_id", "bbox",  NULL};
    dataset_field *kept = g_new(dataset_field, fields.count);
    int count = 0;
    for (int i = 0; i < fields.count; i++)
        if (!g_strv_contains(supplied, fields.items[i].name))
            kept[count++] = fields.items[i];
    g_ptr_array_add(store, kept);
    return (dataset_fields){kept, count};
}

/* A class that a picture does not label becomes a crowd that fills it, so that no scorer counts
 * what is found there as false. */
static void add_picture(coco_writer *writer, const dataset *set, dataset_image image)
{
    g_autoptr(GPtrArray) store = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = image.path ? g_canonicalize_filename(image.path, NULL) : NULL;
    g_autofree dataset_box *boxes = SCRATCH(dataset_box, image.box_count + set->class_count);
    for (int i = 0; i < image.box_count; i++) {
        boxes[i] = image.boxes[i];
        boxes[i].fields = plain_fields(boxes[i].fields, store);
    }
    for (int i = 0; i < set->class_count; i++)
        if (!mix_labels_class(&image, set->classes[i].name))
            boxes[image.box_count++] = (dataset_box){
                .box = {0, 0, image.width_px, image.height_px}, .class_index = i, .crowd = true};
    image.name = path ? path : image.name;
    image.fields = plain_fields(image.fields, store);
    image.boxes = boxes;
    coco_writer_add(writer, &image);
}

static alight_status write_split(const dataset *set, dataset_split split, const char *folder,
                                 alight_error *error)
{
    g_autofree char *name = g_strconcat(split_name(split), ".json", NULL);
    FILE *stream = claim_open(folder, name, error);
    coco_writer *writer =
        stream ? coco_writer_begin(stream, folder, set->classes, set->class_count, set->fields)
               : NULL;
    for (int i = 0; writer && i < set->image_count; i++)
        if (set->images[i].split == split)
            add_picture(writer, set, set->images[i]);
    const bool failed = stream && !(writer && coco_writer_end(writer));
    return claim_close(folder, name, stream, failed ? claim_fail(folder, name, error) : ALIGHT_OK,
                       error);
}

alight_status data_write_splits(const dataset *set, const char *folder, alight_error *error)
{
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        if (split_count(set, split) > 0 && write_split(set, split, folder, error))
            return ALIGHT_IO_ERROR;
    return ALIGHT_OK;
}
