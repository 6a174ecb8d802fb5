#include "report/sites.h"

#include <string.h>

static sites_spot take_spot(sites_writer *writer, int index)
{
    const sites_spot spot = writer->spots[index];
    writer->spot_count--;
    memmove(writer->spots + index, writer->spots + index + 1,
            (size_t)(writer->spot_count - index) * sizeof spot);
    return spot;
}

/* Writes spots until only `keep` are open. */
static void write_spots(sites_writer *writer, int keep)
{
    while (writer->spot_count > keep) {
        const sites_spot spot = take_spot(writer, 0);
        json_object_set_new(json_object_get(spot.feature, "properties"), "sightings",
                            json_integer(spot.sightings));
        (void)fputs(writer->written++ ? ",\n" : "\n", writer->stream);
        json_dumpf(spot.feature, writer->stream, RECORD_JSON_FLAGS);
        json_decref(spot.feature);
    }
}

/* Sites without a position cannot be told apart, so they count as one. */
static bool same_spot(const alight_site *first, const alight_site *site)
{
    return first->on_pad == site->on_pad &&
           !(hypot(site->place.north_m - first->place.north_m,
                   site->place.east_m - first->place.east_m) > first->radius_m);
}

void sites_begin(sites_writer *writer, FILE *stream)
{
    *writer = (sites_writer){.stream = stream};
    (void)fputs("{\"type\": \"FeatureCollection\", \"features\": [", stream);
}

void sites_add(sites_writer *writer, const scan_record *record)
{
    if (record->input->starts_flight || !record->input->is_video)
        write_spots(writer, 0);
    if (!record->result->has_site)
        return;

    sites_spot spot = {.first = record->result->site};
    for (int i = writer->spot_count - 1; i >= 0 && !spot.feature; i--)
        if (same_spot(&writer->spots[i].first, &record->result->site))
            spot = take_spot(writer, i);
    json_decref(spot.feature);
    spot.feature = record_feature_json(record);
    spot.sightings++;
    write_spots(writer, SITES_OPEN_SPOTS - 1);
    writer->spots[writer->spot_count++] = spot;
}

void sites_end(sites_writer *writer, bool complete)
{
    write_spots(writer, 0);
    (void)fprintf(writer->stream, "\n], \"complete\": %s}\n", complete ? "true" : "false");
}
