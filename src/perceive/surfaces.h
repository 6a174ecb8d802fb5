/* The newest sheet's surfaces as the current frame shows them, and then a detector's. */
#ifndef ALIGHT_PERCEIVE_SURFACES_H
#define ALIGHT_PERCEIVE_SURFACES_H

#include "perceive/outlook.h"

typedef struct {
    int count;
    alight_surface surfaces[2 * ALIGHT_MAX_SURFACES];
    uint8_t by_label[NO_REGION + 1]; /* the mask's value for each label of the sheet */
} surface_list;

void surfaces_list(const outlook *now, surface_list *out);

/* A surface is judged by its rim, and may have room between people that only the site has found. */
void surfaces_admit_site(const frame_view *view, const alight_site *site, surface_list *list);

#endif
