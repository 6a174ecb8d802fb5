/* Where to look again, at a resolution at which people are large enough to find. */
#ifndef ALIGHT_PERCEIVE_CLOSE_LOOK_H
#define ALIGHT_PERCEIVE_CLOSE_LOOK_H

#include "perceive/rules.h"
#include "perceive/sightings.h"

/* What the frames before ask of the next look. */
typedef struct {
    bool video;
    unsigned turn;   /* counts frames */
    double height_m; /* measured, at the far end of its interval; or NAN */
    vec2 site_px;    /* NAN for none */
    double site_depth_m, reach_m;
} look_wish;

/* Overlapping tiles over a region, in the camera's pixels. */
typedef struct {
    alight_box region;
    double zoom, width_px, height_px;
    int columns, rows; /* 0 if another look would show nothing new */
} tile_plan;

/* A photo is searched all over. A video frame gets one small tile, around the site. whole_zoom is
 * that of the look that gave guess_m, and full_zoom the picture's own. */
tile_plan close_look_plan(const look_wish *wish, const alight_camera *camera, alight_guess guess_m,
                          double whole_zoom, double full_zoom);

alight_box close_look_tile(const tile_plan *plan, int index);

#endif
