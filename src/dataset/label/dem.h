/* A terrain or surface model, read through GDAL a few cells at a time. One thread at a time. */
#ifndef ALIGHT_DATASET_LABEL_DEM_H
#define ALIGHT_DATASET_LABEL_DEM_H

#include "geometry/geodesy.h"
#include <alight/alight.h>

typedef struct {
    const char *path;
    const char *crs; /* takes the place of the file's, such as "EPSG:32636"; or NULL */
    double unit_m;   /* of its heights; NAN for what the file says */
} dem_options;

typedef struct elevation_model elevation_model;

/* Metres in "m", "ft", "us-ft", "cm" and their other spellings; else NAN. */
double dem_unit_m(const char *name);

/* The message names the file. On failure *out is NULL. */
alight_status dem_open(const dem_options *options, elevation_model **out, alight_error *error);
void dem_close(elevation_model *dem); /* accepts NULL */

/* Interpolates between the four nearest cells that have data. Refuses a point outside the model or
 * whose own cell is void, in words that follow the point's name. */
alight_status dem_ground(elevation_model *dem, geo_point point, double *ground_m,
                         alight_error *error);

/* Widens *low_m to *high_m over the ground within about radius_m of a point. */
void dem_widen_range(elevation_model *dem, geo_point point, double radius_m, double *low_m,
                     double *high_m);

#endif
