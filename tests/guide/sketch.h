/* A stand-in for the scanner that answers from the geometry of a level world, by the rules of
 * docs/fusion.md, with errors of a like size. It renders nothing, so a flight costs milliseconds.
 */
#ifndef ALIGHT_TESTS_GUIDE_SKETCH_H
#define ALIGHT_TESTS_GUIDE_SKETCH_H

#include "base/random.h"
#include "base/vec.h"
#include <alight/alight.h>

enum { SKETCH_SITES = 2, SKETCH_RING_POINTS = 49 };

typedef struct {
    vec3 point_m;
    double radius_m;
    alight_why flaw; /* shows from under 9 m */
    bool avoided;
    int sightings;
    double shown_s;
    bool seen_close;
    double low_pass_m; /* flown while it could be measured finely */
    double searched_s[SKETCH_RING_POINTS];
} sketch_site;

/* The ground is at down 0. */
typedef struct {
    alight_camera camera;
    bool pads; /* otherwise the sites are bare ground */
    sketch_site sites[SKETCH_SITES];
    int site_count;
    vec3 flag_m, person_m, tower_m; /* NAN for none; a tower's is its top, 2 m across */
    bool has_height;                /* from the start, and not only after it has moved */

    random_stream random;
    double scale_error;
    vec3 first_m, last_m;
    int held_id, flag_sightings;
    double person_shown_s, person_first_s;
    alight_track told_pads[SKETCH_SITES], told_flag, told_person;
} sketch;

sketch sketch_start(alight_camera camera, uint64_t seed);
void sketch_add_site(sketch *world, vec3 point_m, double radius_m);

/* From the camera's true pose. */
alight_result sketch_scan(sketch *world, const alight_pose *truth);
bool sketch_shows(const sketch *world, const alight_pose *truth, vec3 point_m);

/* How far below the camera the tallest thing in view on a level way is. */
double sketch_clearance_m(const sketch *world, const alight_pose *truth, vec2 way_m);

#endif
