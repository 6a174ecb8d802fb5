#include "dataset/label/copies.h"

#include "dataset/label/copy_jpeg.h"
#include "dataset/names.h"
#include "dataset/paths.h"
#include "run/parallel.h"

#include <stdatomic.h>

typedef struct {
    photo_list *photos;
    const copy_set *copies;
    const staging *stage;
    GPtrArray *names; /* of each photo, unlike any other's */
    int per_photo;
    int parts; /* into which a photo's copies are divided, so that few photos use many threads */
    picture *pixels; /* for each worker */
    atomic_long done;
    long total;
    GMutex lock; /* guards refusals, status and error */
    atomic_int status;
    alight_error error;
} copy_job;

static copy_plan plan_of(const copy_job *job, const label_photo *photo, int copy)
{
    const copy_set *copies = job->copies;
    return copy_plan_for(photo, &copies->recipe,
                         copies->rotations_deg.values[copy / copies->zooms.count],
                         copies->zooms.values[copy % copies->zooms.count]);
}

static char *name_of(const copy_job *job, int photo, const copy_plan *plan)
{
    const char *name = job->names->pdata[photo];
    g_autofree char *stem = path_is_picture(name) ? path_stem(name) : g_strdup(name);
    if (job->per_photo > 1 || plan->rotation_deg != 0 || plan->zoom != 1)
        return g_strdup_printf("%s_r%03g_z%03g.jpg", stem, plan->rotation_deg, 100 * plan->zoom);
    const bool is_jpeg = path_ends_in(name, ".jpg") || path_ends_in(name, ".jpeg");
    return is_jpeg ? g_strdup(name) : g_strconcat(stem, ".jpg", NULL);
}

static void fail(copy_job *job, alight_status status, const alight_error *error)
{
    g_mutex_lock(&job->lock);
    if (job->status == ALIGHT_OK) {
        job->error = *error;
        job->status = (int)status;
    }
    g_mutex_unlock(&job->lock);
}

static void write_part(void *context, int task, int worker)
{
    copy_job *job = context;
    picture *pixels = &job->pixels[worker];
    const int index = task / job->parts;
    label_photo *photo = &job->photos->items[index];
    alight_error error;
    if (job->status || !job->names->pdata[index])
        return;
    if (still_decode(photo->path, &photo->still, true, pixels, &error)) {
        g_mutex_lock(&job->lock);
        photo_refuse(photo, "%s", error.message);
        g_mutex_unlock(&job->lock);
        return;
    }
    g_autoptr(GString) file = g_string_new(NULL);
    for (int copy = task % job->parts; copy < job->per_photo && !job->status; copy += job->parts) {
        const copy_plan plan = plan_of(job, photo, copy);
        copy_render(&pixels->colour.image, &job->copies->recipe, &plan, &pixels->scratch);
        g_autofree char *name = name_of(job, index, &plan);
        g_autofree char *path = g_build_filename("images", name, NULL);
        alight_status status = copy_encode(&pixels->scratch.image, &plan, file, &error);
        status = status ? status : staging_write(job->stage, path, file, &error);
        const long done = ++job->done;
        if (!status && worker == 0)
            status = staging_tick(job->stage, done, job->total, &error);
        if (status)
            fail(job, status, &error);
    }
}

/* The side of the square that holds every turned crop, and the blocks that their edges blend with.
 */
static int middle_px(const copy_set *copies)
{
    double widest = 1;
    for (int i = 0; i < copies->rotations_deg.count; i++)
        widest = fmax(widest, copy_turned_width(copies->rotations_deg.values[i]));
    return (int)fmin(widest * copies->recipe.crop_px + 32, G_MAXINT);
}

static double to_decimals(double number, int decimals)
{
    const double scale = pow(10, decimals);
    return round(number * scale) / scale;
}

static void describe(const copy_job *job, int index, dataset *set, dataset_notes *notes)
{
    const label_photo *photo = &job->photos->items[index];
    const copy_recipe *recipe = &job->copies->recipe;
    for (int copy = 0; copy < job->per_photo; copy++) {
        const copy_plan plan = plan_of(job, photo, copy);
        const dataset_field fields[] = {
            field_number("height_m", to_decimals(photo->height_m, 3)),
            field_number("adjusted_height_m", to_decimals(plan.adjusted_height_m, 3)),
            field_number("ground_m_per_px", to_decimals(plan.ground_m_per_px, 6)),
            field_number("rotation_deg", plan.rotation_deg),
            field_number("zoom", plan.zoom),
            field_number("tilt_deg", to_decimals(photo->tilt_deg, 1)),
            field_number("motion_height_m", to_decimals(photo->motion_m, 2)),
            field_text("checked_by", photo->checked_by)};
        g_autofree char *name = name_of(job, index, &plan);
        dataset_add_image(set, &(dataset_image){.name = name,
                                                .width_px = recipe->size_px,
                                                .height_px = recipe->size_px,
                                                .group = job->names->pdata[index],
                                                .fields = {fields, G_N_ELEMENTS(fields)}});
        if (plan.side_px < plan.zoom * recipe->crop_px - 1e-6)
            notes_remark(notes,
                         "copies cropped smaller to fit their photo, with the label to match");
        if (plan.side_px < recipe->size_px - 1e-6)
            notes_remark(notes, "copies enlarged from fewer pixels than they have");
    }
}

alight_status copies_write(photo_list *photos, const copy_set *copies, int threads,
                           const staging *stage, dataset *set, dataset_notes *notes,
                           alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = names_taken_create();
    int count = 0;
    for (int i = 0; i < photos->count; i++) {
        g_autofree char *name =
            g_strdelimit(name_confined(path_leaf(photos->items[i].path)), "/", '_');
        g_ptr_array_add(names, photos->items[i].refusal ? NULL : name_unique(taken, name));
        count += !photos->items[i].refusal;
    }
    if (count == 0)
        return ALIGHT_OK;
    const int per_photo = copies->rotations_deg.count * copies->zooms.count;
    copy_job job = {.photos = photos,
                    .copies = copies,
                    .stage = stage,
                    .names = names,
                    .per_photo = per_photo,
                    .total = (long)count * per_photo,
                    .parts = MAX(1, MIN(per_photo / 8, (4 * threads - 1) / count + 1))};
    g_mutex_init(&job.lock);
    job.pixels = g_new(picture, threads);
    for (int i = 0; i < threads; i++)
        job.pixels[i] =
            (picture){.full_size = true, .no_grey = true, .middle_px = middle_px(copies)};
    parallel_run(threads, photos->count * job.parts, write_part, &job);
    for (int i = 0; i < threads; i++)
        picture_clear(&job.pixels[i]);
    g_free(job.pixels);
    g_mutex_clear(&job.lock);
    if (job.status)
        return alight_fail(error, (alight_status)job.status, "%s", job.error.message);
    for (int i = 0; i < photos->count; i++)
        if (!photos->items[i].refusal)
            describe(&job, i, set, notes);
    return ALIGHT_OK;
}
