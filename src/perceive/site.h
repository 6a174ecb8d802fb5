/* Picks the best landing site in view from the spots. */
#ifndef ALIGHT_PERCEIVE_SITE_H
#define ALIGHT_PERCEIVE_SITE_H

#include "perceive/spots.h"

/* The last choice. It is kept unless another is clearly better, so that the site does not hop. */
typedef struct {
    int slot, serial; /* of its sheet; serial 0 for none */
    vec3 centre;      /* in that sheet's camera */
} site_choice;

/* Says why there is none, if there is none. */
alight_why site_choose(const frame_view *view, const spot_book *book, site_choice *choice,
                       alight_site *site);

#endif
