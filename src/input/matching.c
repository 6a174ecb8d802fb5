#include "input/matching.h"

#include "geometry/geodesy.h"

/* users holds the folder that each row has gone to. */
static void take_row(input_item *item, const telemetry_log *log, GHashTable *users)
{
    const reading *row = telemetry_for_image(log, item->path);
    const char *folder = row ? g_hash_table_lookup(users, row) : NULL;
    if (!row) {
        item->refusal = g_strdup("the telemetry has no row for this image; add one, or give this "
                                 "flight's own telemetry");
    } else if (folder && !g_str_equal(folder, item->folder)) {
        item->refusal = g_strdup("its row in the telemetry went to an image of the same name in "
                                 "another folder; scan one folder at a time");
    } else {
        g_hash_table_insert(users, (void *)row, item->folder);
        reading *pose = &item->still.tags.pose;
        const double tagged_time_s = pose->of[TIME_S];
        *pose = *row;
        if (log->series->len == 0)
            pose->of[TIME_S] = tagged_time_s;
    }
}

/* A capture time in whole seconds is off by 0.3 s RMS, in which the vehicle has moved on. */
static void allow_for_rounded_time(const GArray *series, reading *pose)
{
    const double rounding_s = 0.3;
    double *of = pose->of;
    reading near = reading_at(series, of[TIME_S] + rounding_s);
    if (isnan(near.of[RELATIVE_ALT_M]))
        near = reading_at(series, of[TIME_S] - rounding_s);
    const geo_offset by_gps = geodesy_offset((geo_point){of[LAT_DEG], of[LON_DEG]},
                                             (geo_point){near.of[LAT_DEG], near.of[LON_DEG]});
    const double moved_m =
        fmax(hypot(by_gps.north_m, by_gps.east_m),
             hypot(near.of[NORTH_M] - of[NORTH_M], near.of[EAST_M] - of[EAST_M]));
    const double climbed_m = fabs(near.of[RELATIVE_ALT_M] - of[RELATIVE_ALT_M]);
    const double tilted_deg = hypot(remainder(near.of[ROLL_DEG] - of[ROLL_DEG], 360.0),
                                    remainder(near.of[PITCH_DEG] - of[PITCH_DEG], 360.0));
    of[HORIZONTAL_SIGMA_M] = hypot(of[HORIZONTAL_SIGMA_M], fmax(moved_m, 0.0));
    of[RELATIVE_ALT_SIGMA_M] = hypot(of[RELATIVE_ALT_SIGMA_M], fmax(climbed_m, 0.0));
    of[TILT_SIGMA_DEG] = hypot(of[TILT_SIGMA_DEG], fmax(tilted_deg, 0.0));
}

/* A log's clock is Unix time, or counts from the first photo. */
static void take_instants(GArray *items, const telemetry_log *log)
{
    const bool unix_time = g_array_index(log->series, reading, 0).of[TIME_S] > 5e8;
    double zero_s = unix_time ? 0.0 : NAN;
    for (guint i = 0; i < items->len && !unix_time; i++)
        zero_s = fmin(zero_s, item_at(items, i)->still.tags.pose.of[TIME_S]);
    for (guint i = 0; i < items->len; i++) {
        input_item *item = item_at(items, i);
        if (item->kind != INPUT_STILL || item->refusal)
            continue;
        reading *pose = &item->still.tags.pose;
        const double time_s = pose->of[TIME_S] - zero_s;
        const bool rounded = pose->of[TIME_S] == floor(pose->of[TIME_S]);
        *pose = reading_at(log->series, time_s);
        if (rounded)
            allow_for_rounded_time(log->series, pose);
        if (isnan(time_s))
            item->refusal =
                g_strdup("has no capture time to look up in the telemetry; key its rows "
                         "by an image column");
        else if (isnan(pose->of[RELATIVE_ALT_M]))
            item->refusal = g_strdup_printf(
                "the telemetry has no position at time_s %.15g, when this was taken; count time_s "
                "from the first photo or as Unix time, or key the rows by an image column",
                time_s);
    }
}

void matching_apply(GArray *items, const telemetry_log *log)
{
    if (!log->by_image) {
        take_instants(items, log);
        return;
    }
    g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < items->len; i++)
        if (item_at(items, i)->kind == INPUT_STILL && !item_at(items, i)->refusal)
            take_row(item_at(items, i), log, users);
}
