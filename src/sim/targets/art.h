/* Artwork for pads, flags and look-alikes. It is drawn without fonts, so it is the same on every
 * machine. */
#ifndef ALIGHT_SIM_TARGETS_ART_H
#define ALIGHT_SIM_TARGETS_ART_H

#include "base/random.h"
#include "sim/scene/scene.h"

#include <cairo.h>

/* A square from -1 to 1 with y down, filled with an sRGB colour. */
cairo_t *art_begin(int side_px, uint32_t background);

void art_ink(cairo_t *art, uint32_t colour);
void art_disc(cairo_t *art, double radius, uint32_t colour);
void art_ring(cairo_t *art, double radius, double width, uint32_t colour);
void art_bar(cairo_t *art, double x, double y, double half_width, double half_height);

/* One of A E F H K L N P S T W X Z, centred, in the current ink. Sizes are to the strokes' middles.
 */
void art_letter(cairo_t *art, char letter, double half_width, double half_height, double stroke);

/* A star of five points, in the current ink. */
void art_star(cairo_t *art, double x, double y, double radius);

/* Bands of these inks in turn, across x, from -1 to 1 and as far again beyond. */
void art_bands(cairo_t *art, int count, const uint32_t *inks, int ink_count);

typedef struct {
    double amount;    /* 0 new to 1 faded and stained */
    double flaking;   /* 0 to 1: paint that is lost */
    uint32_t beneath; /* what then shows */
    uint32_t seed;
} art_wear;

/* Ends the drawing, and returns a material that shows it where u and v run from 0 to 1. */
sim_material art_finish(sim_scene *scene, cairo_t *art, art_wear wear);

#endif
