/* What each part of the picture shows. */
#ifndef ALIGHT_PERCEIVE_MASK_H
#define ALIGHT_PERCEIVE_MASK_H

#include "perceive/surfaces.h"

/* See alight_scanner_mask; this leaves what is not known as it is. */
void mask_paint(const outlook *now, const surface_list *list, uint8_t *mask, int width_px,
                int height_px);

#endif
