/* One scanned frame, as every output sees it, and its JSON. */
#ifndef ALIGHT_REPORT_RECORD_H
#define ALIGHT_REPORT_RECORD_H

#include "input/source.h"

#include <jansson.h>

typedef struct {
    long index;       /* among the frames of the run, from 0 */
    double elapsed_s; /* since the flight's first frame */
    const source_frame *input;
    const alight_result *result;
    double lat_deg, lon_deg; /* of the site, or NAN */
} scan_record;

/* One line of ASCII, with no digits beyond those that rounding left. */
enum { RECORD_JSON_FLAGS = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

/* New references. The fields are described in docs/scan.md. */
json_t *record_json(const scan_record *record);
json_t *record_feature_json(const scan_record *record); /* GeoJSON; the record must have a site */

#endif
