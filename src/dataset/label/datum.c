#include "dataset/label/datum.h"

#include "base/statistics.h"

/* A nominal lens and a GPS baseline leave a flight's motion heights this far from the truth. */
#define MOTION_SHARE 0.10
#define MOTION_MARGIN_M 2.0
enum { MOTION_PHOTOS = 3 }; /* fewer could all be over trees */

#define TAKEOFF_RADIUS_M 1000.0
#define TAKEOFF_MARGIN_M 5.0
#define LOWEST_LABEL_M 1.0
#define HIGHEST_LABEL_M 10000.0
#define UNDERGROUND_M 10.0 /* deeper than noise puts a photo taken before take-off */

static const char fix[] = "give --takeoff LAT,LON, --altitude-offset M or --altitude-offset motion";

typedef struct {
    label_photo *photos;
    int count;
    double *scratch; /* a number for each photo */
} one_flight;

static geo_point position_of(const label_photo *photo)
{
    const double *of = photo->still.tags.pose.of;
    return (geo_point){of[LAT_DEG], of[LON_DEG]};
}

void datum_find_ground(photo_list *photos, elevation_model *dem)
{
    for (int i = 0; i < photos->count; i++) {
        label_photo *photo = &photos->items[i];
        alight_error error;
        if (!photo->refusal && dem_ground(dem, position_of(photo), &photo->ground_m, &error))
            photo_refuse(photo, "%s", error.message);
    }
}

static void set_height(label_photo *photo, const datum_choice *datum, double takeoff_ground_m)
{
    const double *of = photo->still.tags.pose.of;
    double altitude_m = of[ABSOLUTE_ALT_M] + datum->offset_m;
    const bool by_barometer = datum->kind == DATUM_TAKEOFF && isnan(datum->takeoff_alt_m);
    if (datum->kind == DATUM_TAKEOFF)
        altitude_m = takeoff_ground_m + (by_barometer ? of[RELATIVE_ALT_M]
                                                      : of[ABSOLUTE_ALT_M] - datum->takeoff_alt_m);
    if (isnan(altitude_m))
        photo_refuse(photo, by_barometer
                                ? "does not record its height above take-off; give --takeoff "
                                  "LAT,LON,ALT with the GPS altitude on the ground there"
                                : "has no GPS altitude; use the camera's original, or geotag it");
    photo->height_m = altitude_m - photo->ground_m;
}

static double height_of(const label_photo *photo)
{
    return photo->height_m;
}

static double motion_excess_m(const label_photo *photo)
{
    return photo->motion_m - photo->height_m;
}

static double motion_height_m(const label_photo *photo)
{
    return isnan(photo->height_m) ? NAN : photo->motion_m;
}

/* The elevation that the photo's altitudes give the take-off point. */
static double takeoff_level_m(const label_photo *photo)
{
    return photo->height_m + photo->ground_m - photo->still.tags.pose.of[RELATIVE_ALT_M];
}

/* NAN unless at least `needed` photos have the number. */
static double median_of(one_flight flight, double (*number_of)(const label_photo *), int needed)
{
    int count = 0;
    for (int i = 0; i < flight.count; i++) {
        flight.scratch[count] = number_of(&flight.photos[i]);
        count += !isnan(flight.scratch[count]);
    }
    return count >= needed ? quantile(flight.scratch, count, 0.5) : NAN;
}

/* The drone took off from some ground near its photos. Returns why not, or NULL. */
static char *judge_takeoff(one_flight flight, elevation_model *dem, double level_m)
{
    double low_m = INFINITY, high_m = -INFINITY;
    geo_point last = {NAN, NAN};
    for (int i = 0; i < flight.count; i++) {
        const label_photo *photo = &flight.photos[i];
        if (isnan(photo->ground_m))
            continue;
        low_m = fmin(low_m, photo->ground_m);
        high_m = fmax(high_m, photo->ground_m);
        const geo_offset moved = geodesy_offset(last, position_of(photo));
        if (!(hypot(moved.north_m, moved.east_m) < TAKEOFF_RADIUS_M / 2)) {
            last = position_of(photo);
            dem_widen_range(dem, last, TAKEOFF_RADIUS_M, &low_m, &high_m);
        }
    }
    if (level_m >= low_m - TAKEOFF_MARGIN_M && level_m <= high_m + TAKEOFF_MARGIN_M)
        return NULL;
    return g_strdup_printf(
        "its flight's altitudes put the take-off point at %.1f m, but the ground "
        "around lies at %.1f to %.1f m",
        level_m, low_m, high_m);
}

/* Returns why the flight's datum cannot be right, or NULL; and sets what vouches for it. */
static char *judge_flight(one_flight flight, elevation_model *dem, const datum_choice *datum,
                          const char **checked_by)
{
    const double excess_m = median_of(flight, motion_excess_m, MOTION_PHOTOS);
    const double motion_m = median_of(flight, motion_height_m, MOTION_PHOTOS);
    if (fabs(excess_m) > MOTION_MARGIN_M + MOTION_SHARE * motion_m)
        return g_strdup_printf(
            "its flight's altitudes give heights %.1f m %s those of about %.0f m "
            "that the photos' motion shows",
            fabs(excess_m), excess_m > 0 ? "under" : "over", motion_m);
    *checked_by = "motion";
    if (!isnan(excess_m))
        return NULL;
    *checked_by = "nothing";
    const double deepest_m = median_of(flight, height_of, 1) < 0 ? 0 : UNDERGROUND_M;
    for (int i = 0; i < flight.count; i++)
        if (flight.photos[i].height_m < -deepest_m)
            return g_strdup_printf("its flight's altitudes put a photo %.1f m under the ground",
                                   -flight.photos[i].height_m);
    const double level_m = median_of(flight, takeoff_level_m, 1);
    if (isnan(level_m) || (datum->kind == DATUM_TAKEOFF && isnan(datum->takeoff_alt_m)))
        return NULL;
    *checked_by = "take-off";
    return judge_takeoff(flight, dem, level_m);
}

/* Parallax may see a roof or tree that a terrain model leaves out, but not through the ground.
 * One photo may be off by as much again as its flight. */
static void judge_photo(label_photo *photo)
{
    if (photo->height_m < LOWEST_LABEL_M || photo->height_m > HIGHEST_LABEL_M)
        photo_refuse(photo,
                     "would be %.1f m above the ground; leave it out if it was not taken in "
                     "flight, or %s",
                     photo->height_m, fix);
    const double allowed_m =
        MOTION_MARGIN_M + 2 * MOTION_SHARE * photo->motion_m + 3 * photo->motion_sigma_m;
    if (motion_excess_m(photo) > allowed_m)
        photo_refuse(photo,
                     "would be %.1f m above the ground, but its motion shows ground %.1f m "
                     "below; the model has a tree or roof there, so use a terrain model",
                     photo->height_m, photo->motion_m);
}

static void fit_offset(one_flight flight, dataset_notes *notes)
{
    const double offset_m = median_of(flight, motion_excess_m, MOTION_PHOTOS);
    for (int i = 0; i < flight.count; i++) {
        flight.photos[i].height_m += offset_m;
        if (isnan(offset_m))
            photo_refuse(&flight.photos[i],
                         "fewer than %d photos of its flight have a motion "
                         "height to fit the offset to; give --takeoff LAT,LON or "
                         "--altitude-offset M",
                         MOTION_PHOTOS);
        else if (!flight.photos[i].refusal)
            notes_remark(notes, "photos whose altitude got %+.1f m, to fit their motion heights",
                         offset_m);
    }
}

/* False if the flight's datum is wrong. */
static bool settle_flight(one_flight flight, elevation_model *dem, const datum_choice *datum,
                          dataset_notes *notes)
{
    if (datum->kind == DATUM_MOTION)
        fit_offset(flight, notes);
    const char *checked_by = NULL;
    g_autofree char *fault = judge_flight(flight, dem, datum, &checked_by);
    for (int i = 0; i < flight.count; i++) {
        label_photo *photo = &flight.photos[i];
        if (fault)
            photo_refuse(photo, "%s, so they are on another datum than the elevation model; %s",
                         fault, fix);
        else
            photo->checked_by = datum->kind == DATUM_MOTION ? "nothing" : checked_by;
        judge_photo(photo);
    }
    return !fault;
}

alight_status datum_set_heights(photo_list *photos, elevation_model *dem, const datum_choice *datum,
                                dataset_notes *notes, alight_error *error)
{
    double takeoff_ground_m = NAN;
    if (datum->kind == DATUM_TAKEOFF && dem_ground(dem, datum->takeoff, &takeoff_ground_m, error))
        return file_blame("--takeoff", error);
    for (int i = 0; i < photos->count; i++)
        set_height(&photos->items[i], datum, takeoff_ground_m);
    double *scratch = g_new(double, photos->count);
    g_autoptr(GHashTable) doubted = g_hash_table_new(g_str_hash, g_str_equal);
    for (int start = 0, end = 0; start < photos->count; start = end) {
        while (end < photos->count && photos->items[end].flight == photos->items[start].flight)
            end++;
        if (!settle_flight((one_flight){photos->items + start, end - start, scratch}, dem, datum,
                           notes))
            for (int i = start; i < end; i++)
                g_hash_table_add(doubted, photos->items[i].still.tags.model);
    }
    g_free(scratch);
    for (int i = 0; i < photos->count && datum->kind != DATUM_MOTION; i++) {
        label_photo *photo = &photos->items[i];
        if (g_str_equal(photo->checked_by, "nothing") &&
            g_hash_table_contains(doubted, photo->still.tags.model))
            photo_refuse(photo,
                         "nothing checks its altitude, and another flight of this camera is "
                         "on the wrong datum; %s",
                         fix);
    }
    return ALIGHT_OK;
}
