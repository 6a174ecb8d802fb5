/* What is on the ground at a pixel of a real photo.
 *
 * FLIGHT.ground holds model-labelled regions in the frame of that flight's poses.csv, good to about
 * a metre. Its "plane" row gives the ground's down_m at the origin, and its gradient north and
 * east, fitted to reference.csv. Every other row is a label with a polygon (north, east, north,
 * east...) or a disc (north, east, radius). Later rows cover earlier ones. All open ground that a
 * vehicle fits on is labelled; woods, houses and water are left as "unlabelled". */
#ifndef ALIGHT_FLIGHTS_GROUND_H
#define ALIGHT_FLIGHTS_GROUND_H

#include "table.h"
#include <alight/alight.h>

typedef struct {
    const char *label; /* the regions' own, or static */
    double north_m, east_m;
    double range_m; /* from the camera */
} ground_spot;

/* pose_row is the photo's row of poses.csv. */
ground_spot ground_at_pixel(const GArray *regions, const table_row *pose_row,
                            const alight_camera *camera, double x_px, double y_px);

#endif
