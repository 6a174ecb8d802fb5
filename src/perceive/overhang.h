/* Ground that something unmeasured may hang over.
 *
 * A camera that is not straight above a spot sees the ground there past any branch that covers it;
 * the branch shows further out in the picture. Where that part of the picture has no depth, what it
 * shows may be anywhere along its rays, and the ground under those rays is not known to be open. */
#ifndef ALIGHT_PERCEIVE_OVERHANG_H
#define ALIGHT_PERCEIVE_OVERHANG_H

#include "perceive/footing.h"

/* Turns such ground from good to unknown. facet_footings has one entry for each facet. */
void overhang_mark(const frame_view *view, const sheet *layer, const uint8_t *facet_footings,
                   uint8_t *footings);

#endif
