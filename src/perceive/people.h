/* Where people were seen, anchored to the map, so that a detector's miss frees no ground. */
#ifndef ALIGHT_PERCEIVE_PEOPLE_H
#define ALIGHT_PERCEIVE_PEOPLE_H

#include "perceive/view.h"

enum { MAX_PEOPLE = 256 };

/* In the key's camera and unit. */
typedef struct {
    vec3 feet, seen_from;
    double reach; /* of the body, around the feet */
    double seen_s;
    double missed_s; /* in view and not found, since */
    bool seen_now;
} person;

/* Start from zero. */
struct people_book {
    person people[MAX_PEOPLE];
    int count;
    double time_s;
    /* The sheet that was newest then, and its pose: how that moves tells how the key has. */
    int slot, serial;
    rigid sheet_from_key;
    /* How much longer to wait for people who were seen and have no place in the map. They may be
     * anywhere, and nothing tells whether those found later are the same. */
    double unplaced_wait_s;
};

/* For a frame that has a place in the map. Boxes are in the view's pixels. */
void people_update(people_book *book, const frame_view *view, const alight_object *seen, int count);

/* For one that has none. */
void people_note_unplaced(people_book *book, int count, double time_s);

/* No more than the level distance from anyone to the convex outline of these points. */
double people_gap_m(const frame_view *view, const vec3 *points_key, int count);

#endif
