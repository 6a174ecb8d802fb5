/* One scanned frame, as every output sees it, and its JSON. */
#ifndef ALIGHT_REPORT_RECORD_H
#define ALIGHT_REPORT_RECORD_H

#include "input/source.h"
#include <alight/model.h>

#include <jansson.h>

typedef struct {
    long index;       /* among the frames of the run, from 0 */
    double elapsed_s; /* since the flight's first frame */
    const source_frame *input;
    const alight_result *result;
    const frame_source *source; /* or NULL */
    double lat_deg, lon_deg;    /* of the site, or NAN */
} scan_record;

/* NAN without a GPS position, or for no place. */
void record_locate(const scan_record *record, const alight_place *place, double *lat_deg,
                   double *lon_deg);

/* One line of ASCII, with no digits beyond those that rounding left. */
enum { RECORD_JSON_FLAGS = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

/* The same for a frame that only a detector saw. */
typedef struct {
    long index;
    const source_frame *input; /* in a video, its pose has the time from the start */
    const alight_object *objects;
    int object_count;
    const alight_detail *details; /* for each object, or NULL */
} detect_record;

/* New references. The fields are described in docs/scan.md and docs/detect.md. */
json_t *record_json(const scan_record *record);
json_t *record_detect_json(const detect_record *record);
json_t *record_feature_json(const scan_record *record); /* GeoJSON; the record must have a site */

#endif
