#include "dataset/label/photos.h"

#include "input/calibration.h"
#include "input/flight.h"
#include "input/listing.h"

void photo_refuse(label_photo *photo, const char *format, ...)
{
    if (photo->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    photo->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static double tilt_deg(const reading *at, const alight_pose *pose)
{
    if (isnan(at->of[GIMBAL_PITCH_DEG]) && isnan(at->of[ROLL_DEG] + at->of[PITCH_DEG]))
        return NAN;
    const vec3 view = mat3_apply(attitude_ned_from_camera(pose), (vec3){0, 0, 1});
    return atan2(hypot(view.x, view.y), view.z) * 180 / G_PI;
}

static void describe(label_photo *photo, const source_options *lens,
                     const alight_camera *calibration)
{
    const still_header *still = &photo->still;
    const double *of = still->tags.pose.of;
    if (isnan(of[LAT_DEG] + of[LON_DEG]))
        photo_refuse(photo, "has no GPS position; use the camera's original, or geotag it");
    alight_camera camera;
    alight_error error;
    if (source_camera(lens, calibration, &still->tags, still->width_px, still->height_px, &camera,
                      &error))
        photo_refuse(photo, "%s", error.message);
    else
        photo->focal_px = sqrt(camera.fx_px * camera.fy_px);
}

/* A tall photo's tilt has no direction, so the reader has folded it into its deviation. */
static double stored_tilt_deg(const label_photo *photo, euler_angles mount)
{
    stored_header stored = {.tags = photo->still.tags};
    if (photo->still.height_px > photo->still.width_px &&
        still_read_stored(photo->path, &stored, NULL))
        return NAN;
    flight_frame flight = flight_begin();
    const alight_pose pose = flight_pose(&flight, &stored.tags.pose, mount);
    return tilt_deg(&stored.tags.pose, &pose);
}

alight_status photos_read(const char *const *inputs, const source_options *lens, photo_list *photos,
                          alight_error *error)
{
    *photos = (photo_list){0};
    alight_camera calibration = {0};
    if (source_read_lens(lens, &calibration, error))
        return ALIGHT_BAD_INPUT;
    g_autoptr(GArray) items = listing_make(inputs, (int)g_strv_length((char **)inputs), NULL);
    *photos = (photo_list){g_new(label_photo, items->len), (int)items->len};
    flight_frame flight = flight_begin();
    const input_item *last = NULL;
    for (int i = 0, flights = 0; i < photos->count; i++) {
        const input_item *item = item_at(items, (guint)i);
        label_photo *photo = &photos->items[i];
        *photo = (label_photo){g_strdup(item->folder ? item->address : item->path),
                               g_strdup(item->refusal),
                               item->still,
                               flights,
                               NAN,
                               NAN,
                               NAN,
                               NAN,
                               NAN,
                               NAN,
                               "nothing"};
        if (item->kind != INPUT_STILL)
            photo_refuse(photo, "is not a JPEG, PNG or TIFF photo; leave it out");
        if (photo->refusal)
            continue;
        if (last && (!g_str_equal(last->folder, item->folder) ||
                     !g_str_equal(last->still.tags.model, item->still.tags.model) ||
                     flight_is_over(&flight, &item->still.tags.pose))) {
            flight = flight_begin();
            photo->flight = ++flights;
        }
        last = item;
        flight_pose(&flight, &item->still.tags.pose, lens->mount);
        photo->tilt_deg = stored_tilt_deg(photo, lens->mount);
        describe(photo, lens, &calibration);
    }
    return ALIGHT_OK;
}

void photos_clear(photo_list *photos)
{
    for (int i = 0; i < photos->count; i++) {
        g_free(photos->items[i].path);
        g_free(photos->items[i].refusal);
    }
    g_free(photos->items);
    *photos = (photo_list){0};
}

static alight_status scan_all(frame_source *source, GHashTable *by_path, const staging *stage,
                              alight_error *error)
{
    alight_options limits = alight_options_defaults();
    limits.builtin_model = false;
    alight_scanner *scanner = NULL;
    alight_status status = ALIGHT_OK;
    source_frame input;
    source_event event = SOURCE_END;
    /* A photo that cannot be decoded is reported when it is copied. */
    for (long done = 0; !status && (event = source_next(source, &input, NULL)) != SOURCE_END;
         done++) {
        status = staging_tick(stage, done, g_hash_table_size(by_path), error);
        if (status || event == SOURCE_REFUSED)
            continue;
        if (input.starts_flight || !scanner) {
            alight_scanner_destroy(scanner);
            status = alight_scanner_create(&limits, &scanner, error);
        }
        alight_result result;
        label_photo *photo = g_hash_table_lookup(by_path, input.path);
        if (!status && alight_scanner_scan(scanner, &input.frame, &result, NULL) == ALIGHT_OK &&
            photo) {
            photo->motion_m = result.height_m;
            photo->motion_sigma_m = result.height_sigma_m;
        }
    }
    alight_scanner_destroy(scanner);
    return status;
}

alight_status photos_measure_motion(photo_list *photos, const source_options *lens,
                                    const staging *stage, alight_error *error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < photos->count; i++)
        if (!isnan(photos->items[i].focal_px)) { /* one over a void still links its neighbours */
            g_ptr_array_add(paths, photos->items[i].path);
            g_hash_table_insert(by_path, photos->items[i].path, &photos->items[i]);
        }
    frame_source *source = NULL;
    alight_status status =
        source_open((const char *const *)paths->pdata, (int)paths->len, lens, &source, error);
    if (status == ALIGHT_OK)
        status = scan_all(source, by_path, stage, error);
    source_close(source);
    return status;
}
