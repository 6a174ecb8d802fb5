/* Streams sites as a GeoJSON feature collection: one feature for each photo's site, and one for all
 * of a video's sightings of the same spot. */
#ifndef ALIGHT_REPORT_SITES_H
#define ALIGHT_REPORT_SITES_H

#include "report/record.h"

#include <stdio.h>

/* Enough that a best site which flickers between spots does not repeat them. */
enum { SITES_OPEN_SPOTS = 32 };

typedef struct {
    json_t *feature; /* the latest sighting */
    alight_site first;
    long sightings;
} sites_spot;

typedef struct {
    FILE *stream; /* borrowed; its owner looks for write errors */
    long written;
    sites_spot spots[SITES_OPEN_SPOTS]; /* not yet written; the longest unseen comes first */
    int spot_count;
} sites_writer;

void sites_begin(sites_writer *writer, FILE *stream);
void sites_add(sites_writer *writer, const scan_record *record); /* every frame, site or not */
void sites_end(sites_writer *writer, bool complete);             /* false: the scan stopped early */

#endif
