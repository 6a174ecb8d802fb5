/* The site: a clear pad, else the best ground; whether it is cleared; and a hold on it. */
#ifndef ALIGHT_PERCEIVE_CHOICE_H
#define ALIGHT_PERCEIVE_CHOICE_H

#include "perceive/site.h"

/* The last site, which outlives frames that have none. Start from zero. */
typedef struct {
    int id; /* 0 for none */
    bool on_pad, held;
    bool was_fine;             /* at any time since it was last chosen freely */
    vec3 point;                /* in the ground's frame; NAN once its place is lost */
    double lift_m;             /* above the main plane */
    double slack_m;            /* by which it may move while it is held */
    double near_s;             /* for which it was held from near enough to be measured finely */
    int slot, serial;          /* of the sheet that measured it; serial 0 for none */
    spot disc;                 /* in that sheet */
    vec3 avoided[MAX_AVOIDED]; /* a ring */
    unsigned avoided_count;
} site_choice;

/* Carries the choice to this frame. Returns its point in the key's camera, or NAN. */
vec3 choice_follow(site_choice *choice, const ground_frame *ground);

/* pads are now->pads as the result gives them. Says why there is no site, if there is none:
 * why_no_ground, unless there is more to say. */
alight_why choice_make(site_choice *choice, const outlook *now, const alight_track *pads,
                       alight_why why_no_ground, int *last_id, alight_site *site);

void choice_aim_at_pad(site_choice *choice, const track *pad);

void choice_release(site_choice *choice, bool avoid);

#endif
