/* People, pads or flags, anchored to the ground, so that a detector's miss loses none of them. */
#ifndef ALIGHT_PERCEIVE_TRACKS_H
#define ALIGHT_PERCEIVE_TRACKS_H

#include "perceive/ground.h"

enum { MAX_TRACKS = 256 };

#define WALKING_MPS 1.4

/* In the x and y of the ground's frame. */
typedef struct {
    vec2 low, high;
} level_box;

/* What the map has shown at a pad. */
typedef struct {
    int serial; /* of the last sheet that was asked */
    alight_why why;
    double time_s, first_s;           /* when the fault was last found, and first */
    double depth_m;                   /* of the nearest look that found the fault */
    level_box where_m;                /* it is, from the pad's centre */
    unsigned shown_once, shown_twice; /* the quarters of that place, since */
    bool
        acquitted; /* a close pass showed the pad and lifted a fault; none came since, nor anyone */
    estimate slope_deg;
    bool changed;        /* the ground there, in the last frame that had a place in the map, */
    level_box changed_m; /* where, */
    unsigned epoch;      /* and the change watch's, or the pattern's, at that time */
    int visited_serial;  /* of the last sheet whose pictures may show someone who was known there */
} pad_relief;

/* What its own pattern shows of a pad in this frame; all 0 if that was not found. */
typedef struct {
    double unchanged_m; /* around its centre; 0 if something there has changed */
    bool fills;         /* the picture */
    unsigned epoch;     /* counts patterns */
} pad_pattern;

/* What close looks at a pad have shown. */
typedef struct {
    int looks, h_looks, h_glimpses; /* the last also from too far to prove it */
    double looked_s, belief;        /* the share of recent looks that were convincing */
    bool proven, refuted;
} pad_proof;

/* Points and lengths are in the ground's frame. */
typedef struct {
    int id;
    vec3 point, seen_from;
    double lift_m;      /* above the main plane */
    double radius_m;    /* of its body, around the point */
    vec3 to_middle;     /* of a tighter circle around it, as shares of that radius; or 0 */
    double to_spare;    /* and the share by which that circle is smaller */
    double scale_share; /* the ground's, when it was placed */
    double slack_m;     /* by which its place may have slipped since */
    double sharpness;   /* of the look that found it: zoom over depth */
    double first_s, seen_s;
    double pinned_s;       /* when its pattern last placed it */
    vec3 absent_from;      /* a site whose surroundings were searched in vain since; or NAN */
    vec3 rest;             /* where it has stayed, */
    double rest_s;         /* and since when */
    double evidence;       /* in sightings; a weak one is a part of one */
    double score;          /* lately */
    double watched_s;      /* by looks that rule people out */
    double missed;         /* looked for in vain since; at 1 it is gone */
    const sighting *shown; /* in this frame; or NULL */
    vec3 sight;            /* from the camera, in its axes, in the last frame */
    bool confirmed;
    bool faint;       /* a person whom no look has been fairly sure of */
    bool large;       /* a person who was too large in some picture to be a speck of clutter */
    bool stepping_in; /* a weak sighting of someone large at the picture's edge counts at once */
    bool aloft;       /* not on the ground, which then does not tell its range */
    pad_relief relief;
    pad_proof proof;
    pad_pattern pattern;
} track;

/* Start from zero. */
typedef struct {
    track tracks[MAX_TRACKS];
    int count;
    /* Some were seen and have no place: they may be anywhere, and nothing tells whether those found
     * later are the same. This counts down from 1, at the pace of this patience. */
    double unplaced, unplaced_patience_s;
} track_book;

typedef struct {
    thing_kind kind;
    double lifetime_s; /* out of view */
    int kept_id;       /* is never forgotten, though it may be gone */
    int *last_id;
    const track *held_pad; /* or NULL */
    bool blind;            /* the picture shows nothing of the present */
} track_rules;

void tracks_update(track_book *book, const ground_frame *ground, const sightings *seen,
                   const track_rules *rules);

/* Whether there is enough of it to act on. */
bool track_counts(const track *t);

/* Puts a pad where its pattern was found. One that is proven is then as good as seen. */
void track_pin(track *pad, const ground_frame *ground, vec3 point, double radius_m);

/* -1 if there is none. */
int tracks_index(const track_book *book, int id);

/* With no veto. */
alight_track track_describe(const track *t, const ground_frame *ground, double radius_m);

#endif
