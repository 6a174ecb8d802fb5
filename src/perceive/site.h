/* The best disc of measured ground, from the spots. */
#ifndef ALIGHT_PERCEIVE_SITE_H
#define ALIGHT_PERCEIVE_SITE_H

#include "perceive/outlook.h"

/* Points are in the ground's frame. */
typedef struct {
    vec3 last_centre; /* is kept unless another is clearly better; NAN for none */
    bool only_there;  /* and then it need not be in view */
    double slack_m;   /* or that near there, if only that is finely measured */
    const vec3 *avoided;
    int avoided_count;
} site_request;

typedef struct {
    alight_why why;  /* there is none; the rest holds only if there is */
    int slot;        /* of its sheet */
    spot disc;       /* perhaps a smaller one inside a spot */
    double radius_m; /* less what people, hazards and changes take of it */
    estimate slope_deg;
    bool fine; /* measured finely enough to rule out roughness and small obstacles */
} site_offer;

bool site_is_avoided(const site_request *request, vec3 point, const alight_options *limits);

/* Only with a view. */
site_offer site_find(const outlook *now, const site_request *request);

#endif
