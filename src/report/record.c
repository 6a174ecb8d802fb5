#include "report/record.h"

#include "report/text.h"

#include <glib.h>

/* Steps per unit that figures are rounded to. */
enum { PER_METRE = 1000, PER_DEGREE = 100, PER_SECOND = 1000, PER_EARTH_DEGREE = 10000000 };
enum { PER_PIXEL = 100, PER_SCORE = 1000000 };

static json_t *number(double value, double steps)
{
    const double rounded = round(value * steps) / steps + 0.0; /* adding zero turns -0 into 0 */
    return isfinite(rounded) ? json_real(rounded) : json_null();
}

/* Rounded up, so that rounding never claims more certainty than was measured. */
static json_t *deviation(double sigma, double steps)
{
    return number(ceil(sigma * steps) / steps, steps);
}

static json_int_t pixel(double value_px)
{
    return llround(value_px);
}

static const char *why_or_null(alight_why why)
{
    return why == ALIGHT_WHY_NONE ? NULL : alight_why_name(why);
}

static const char *source_name(alight_source source)
{
    switch (source) {
    case ALIGHT_FROM_MOTION:
        return "motion";
    case ALIGHT_FROM_STILL:
        return "still";
    case ALIGHT_FROM_PAD:
        return "pad";
    case ALIGHT_FROM_FUSED:
        return "fused";
    case ALIGHT_FROM_GIVEN:
        return "given";
    case ALIGHT_FROM_CARRIED:
        return "carried";
    case ALIGHT_FROM_NOTHING:
        break;
    }
    return NULL;
}

static json_t *surface_json(const alight_surface *surface)
{
    const alight_box box = surface->box;
    const json_int_t x = pixel(box.x_px), y = pixel(box.y_px);
    json_t *json = json_pack("{s:[IIII]}", "box", x, y, pixel(box.x_px + box.width_px) - x,
                             pixel(box.y_px + box.height_px) - y);
    json_object_set_new(json, "slope_deg", number(surface->slope_deg, PER_DEGREE));
    json_object_set_new(json, "slope_sigma_deg", deviation(surface->slope_sigma_deg, PER_DEGREE));
    json_object_set_new(json, "slope_from", json_pack("s?", source_name(surface->slope_from)));
    json_object_set_new(json, "roughness_m", number(surface->roughness_m, PER_METRE));
    json_object_set_new(json, "roughness_sigma_m",
                        deviation(surface->roughness_sigma_m, PER_METRE));
    json_object_update_new(
        json, json_pack("{s:s, s:s?, s:b}", "verdict", alight_verdict_name(surface->verdict), "why",
                        why_or_null(surface->why), "candidate", surface->candidate));
    return json;
}

static json_t *objects_json(const alight_object *objects, int count)
{
    json_t *list = json_array();
    for (const alight_object *object = objects; count > 0; count--, object++) {
        const alight_box box = object->box;
        g_autofree char *name = g_utf8_make_valid(object->class_name ? object->class_name : "", -1);
        /* The far edges are rounded, not the sizes, so that a box stays inside its picture. */
        const double x = round(box.x_px * PER_PIXEL) / PER_PIXEL;
        const double y = round(box.y_px * PER_PIXEL) / PER_PIXEL;
        json_array_append_new(
            list, json_pack("{s:s, s:[oooo], s:o, s:i}", "class", name, "box", number(x, PER_PIXEL),
                            number(y, PER_PIXEL), number(box.x_px + box.width_px - x, PER_PIXEL),
                            number(box.y_px + box.height_px - y, PER_PIXEL), "score",
                            number(object->score, PER_SCORE), "class_index", object->class_index));
    }
    return list;
}

void record_locate(const scan_record *record, const alight_place *place, double *lat_deg,
                   double *lon_deg)
{
    if (!place || !record->source ||
        !source_locate(record->source, place->north_m, place->east_m, lat_deg, lon_deg))
        *lat_deg = *lon_deg = NAN;
}

static void add_position(json_t *json, const alight_place *place, double lat_deg, double lon_deg)
{
    json_object_set_new(json, "lat", number(lat_deg, PER_EARTH_DEGREE));
    json_object_set_new(json, "lon", number(lon_deg, PER_EARTH_DEGREE));
    json_object_set_new(json, "north_m", number(place->north_m, PER_METRE));
    json_object_set_new(json, "east_m", number(place->east_m, PER_METRE));
    json_object_set_new(json, "position_sigma_m", deviation(place->sigma_m, PER_METRE));
}

static json_t *site_json(const scan_record *record)
{
    const alight_site *site = &record->result->site;
    json_t *json = json_pack("{s:[II]}", "px", pixel(site->place.x_px), pixel(site->place.y_px));
    json_t *missing = json_array();
    for (unsigned bit = 1; bit <= ALIGHT_MISSING_PAD; bit *= 2)
        if (site->missing & bit)
            json_array_append_new(missing, json_string(alight_missing_name((alight_missing)bit)));
    json_object_set_new(json, "radius_m", number(site->radius_m, PER_METRE));
    json_object_set_new(json, "slope_deg", number(site->slope_deg, PER_DEGREE));
    json_object_set_new(json, "slope_sigma_deg", deviation(site->slope_sigma_deg, PER_DEGREE));
    json_object_update_new(json,
                           json_pack("{s:b, s:o, s:b, s:i}", "cleared", site->cleared, "missing",
                                     missing, "on_pad", site->on_pad, "id", site->id));
    add_position(json, &site->place, record->lat_deg, record->lon_deg);
    return json;
}

static json_t *tracks_json(const scan_record *record, const alight_track *tracks, int count,
                           bool with_vetoes)
{
    json_t *list = json_array();
    for (const alight_track *track = tracks; count > 0; count--, track++) {
        json_t *json =
            json_pack("{s:i, s:[oo], s:o, s:o, s:b}", "id", track->id, "px",
                      number(track->place.x_px, PER_PIXEL), number(track->place.y_px, PER_PIXEL),
                      "radius_m", number(track->radius_m, PER_METRE), "unseen_s",
                      number(track->unseen_s, PER_SECOND), "confirmed", track->confirmed);
        if (with_vetoes)
            json_object_set_new(json, "veto", json_pack("s?", why_or_null(track->veto)));
        double lat_deg = NAN, lon_deg = NAN;
        record_locate(record, &track->place, &lat_deg, &lon_deg);
        add_position(json, &track->place, lat_deg, lon_deg);
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *frame_json(long index, const source_frame *input)
{
    return json_pack("{s:I, s:s, s:o}", "frame", (json_int_t)index, "source", input->name, "time_s",
                     number(input->frame.pose.time_s, PER_SECOND));
}

/* The centre is from the picture's corner, as the box is and as `synth` writes it. */
static void add_detail(json_t *object, const alight_detail *detail)
{
    if (!isnan(detail->centre_x_px))
        json_object_set_new(object, "centre_px",
                            json_pack("[oo]", number(detail->centre_x_px + 0.5, PER_PIXEL),
                                      number(detail->centre_y_px + 0.5, PER_PIXEL)));
    if (isnan(detail->slope_deg.value))
        return;
    json_object_set_new(object, "slope_deg", number(detail->slope_deg.value, PER_DEGREE));
    json_object_set_new(object, "slope_sigma_deg", deviation(detail->slope_deg.sigma, PER_DEGREE));
}

json_t *record_detect_json(const detect_record *record)
{
    const alight_camera *camera = &record->input->frame.camera;
    json_t *json = frame_json(record->index, record->input);
    json_object_set_new(json, "size_px", json_pack("[ii]", camera->width_px, camera->height_px));
    json_t *objects = objects_json(record->objects, record->object_count);
    for (int i = 0; record->details && i < record->object_count; i++)
        add_detail(json_array_get(objects, (size_t)i), &record->details[i]);
    json_object_set_new(json, "objects", objects);
    return json;
}

json_t *record_json(const scan_record *record)
{
    const alight_result *result = record->result;
    json_t *surfaces = json_array();
    for (int i = 0; i < result->surface_count; i++)
        json_array_append_new(surfaces, surface_json(&result->surfaces[i]));

    json_t *json = frame_json(record->index, record->input);
    json_object_set_new(json, "height_m", number(result->height_m, PER_METRE));
    json_object_set_new(json, "height_sigma_m", deviation(result->height_sigma_m, PER_METRE));
    json_object_set_new(json, "height_from", json_pack("s?", source_name(result->height_from)));
    json_object_set_new(json, "why_no_height", json_pack("s?", why_or_null(result->why_no_height)));
    json_object_set_new(json, "surfaces", surfaces);
    json_object_set_new(json, "objects", objects_json(result->objects, result->object_count));
    json_object_set_new(json, "people",
                        tracks_json(record, result->people, result->person_count, false));
    json_object_set_new(json, "pads", tracks_json(record, result->pads, result->pad_count, true));
    json_object_set_new(json, "flags",
                        tracks_json(record, result->flags, result->flag_count, false));
    json_object_set_new(json, "site", result->has_site ? site_json(record) : json_null());
    json_object_set_new(json, "why_no_site", json_pack("s?", why_or_null(result->why_no_site)));
    return json;
}

json_t *record_feature_json(const scan_record *record)
{
    json_t *properties = frame_json(record->index, record->input);
    json_object_set_new(properties, "status", json_string(text_site_status(&record->result->site)));
    json_object_update_new(properties, site_json(record));
    /* RFC 7946 section 3.2: a feature without a place on Earth has a null geometry. */
    json_t *geometry =
        isnan(record->lat_deg)
            ? json_null()
            : json_pack("{s:s, s:[OO]}", "type", "Point", "coordinates",
                        json_object_get(properties, "lon"), json_object_get(properties, "lat"));
    return json_pack("{s:s, s:o, s:o}", "type", "Feature", "geometry", geometry, "properties",
                     properties);
}
