/* The newest sheet's surfaces as the current frame shows them. */
#ifndef ALIGHT_PERCEIVE_SURFACES_H
#define ALIGHT_PERCEIVE_SURFACES_H

#include "perceive/spots.h"

typedef struct {
    int count;
    alight_surface surfaces[2 * ALIGHT_MAX_SURFACES]; /* with room for a detector's */
    uint8_t by_label[NO_REGION + 1]; /* the mask's value for each label of the sheet */
} surface_list;

void surfaces_list(const frame_view *view, const spot_book *book, surface_list *out);

/* See alight_scanner_mask; this leaves what is not measured as it is. */
void surfaces_paint(const frame_view *view, const surface_list *list, uint8_t *mask, int width_px,
                    int height_px);

#endif
