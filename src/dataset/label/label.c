#include "dataset/label/label.h"

#include "dataset/pictures.h"

#include "dataset/write.h"

bool label_options_preset(const char *name, label_options *options)
{
    *options = (label_options){
        .dem.unit_m = NAN,
        .datum.takeoff_alt_m = NAN,
        .lens = {.fov_deg = NAN, .threads = 1},
        .use_motion = true,
        .max_tilt_deg = LABELLED_MAX_TILT_DEG,
        .copies = {
            .recipe = {.crop_px = 1024, .size_px = 512, .reference_focal_px = REFERENCE_FOCAL_PX},
            .rotations_deg = {{0}, 1},
            .zooms = {{1}, 1}}};
    copy_set *copies = &options->copies;
    copies->recipe.nearest = g_strcmp0(name, "paper-test") == 0;
    if (g_strcmp0(name, "paper") != 0)
        return !name || copies->recipe.nearest;
    for (int turn_deg = 30; turn_deg < 360; turn_deg += 30)
        copies->rotations_deg.values[copies->rotations_deg.count++] = turn_deg;
    for (int percent = 95; percent >= 40; percent -= 5)
        copies->zooms.values[copies->zooms.count++] = percent / 100.0;
    return true;
}

static int count_usable(const photo_list *photos)
{
    int count = 0;
    for (int i = 0; i < photos->count; i++)
        count += !photos->items[i].refusal;
    return count;
}

static alight_status find_heights(const label_options *options, elevation_model *dem,
                                  const staging *stage, label_result *result, alight_error *error)
{
    photo_list *photos = &result->photos;
    datum_find_ground(photos, dem);
    if (options->use_motion && count_usable(photos) > 0) {
        const alight_status status = photos_measure_motion(photos, &options->lens, stage, error);
        if (status)
            return status;
    }
    for (int i = 0; i < photos->count; i++)
        if (photos->items[i].tilt_deg > options->max_tilt_deg)
            photo_refuse(&photos->items[i],
                         "looks %.0f degrees away from straight down, so no one "
                         "height gives its scale; leave it out, or raise --max-tilt from %g",
                         photos->items[i].tilt_deg, options->max_tilt_deg);
    return datum_set_heights(photos, dem, &options->datum, &result->notes, error);
}

static void remark_on_photos(label_result *result)
{
    for (int i = 0; i < result->photos.count; i++) {
        const label_photo *photo = &result->photos.items[i];
        if (!photo->refusal && isnan(photo->tilt_deg))
            notes_remark(&result->notes, "photos that record no tilt, taken to look straight down");
        if (!photo->refusal && g_str_equal(photo->checked_by, "nothing"))
            notes_remark(&result->notes,
                         "photos with no independent check of their altitude's datum");
    }
}

alight_status label_photos(const char *const *inputs, const label_options *options,
                           const staging *stage, label_result *result, alight_error *error)
{
    elevation_model *dem = NULL;
    result->set = dataset_create();
    alight_status status = dem_open(&options->dem, &dem, error);
    status = status ? status : photos_read(inputs, &options->lens, &result->photos, error);
    status = status ? status : find_heights(options, dem, stage, result, error);
    dem_close(dem);
    if (status == ALIGHT_OK)
        status = copies_write(&result->photos, &options->copies, options->lens.threads, stage,
                              result->set, &result->notes, error);
    if (status)
        return status;
    if (count_usable(&result->photos) == 0)
        return REFUSE(error, "no photo could be labelled, so nothing was written");
    remark_on_photos(result);
    status = split_apply(result->set, &options->split, &result->notes, error);
    return status ? status
                  : dataset_write(result->set, FORMAT_CSV, false, stage, &result->notes, error);
}

void label_result_clear(label_result *result)
{
    photos_clear(&result->photos);
    dataset_destroy(result->set);
    notes_clear(&result->notes);
}
