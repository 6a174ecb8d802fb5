/* Compares two pictures that are already aligned to about a pixel, around every cell. */
#ifndef ALIGHT_MOTION_CORRELATE_H
#define ALIGHT_MOTION_CORRELATE_H

#include "motion/relief.h"

/* With a and b the two pictures' detail, and ' the derivative along the cell's shift: */
typedef enum {
    SUM_NEW,       /* a * a */
    SUM_OLD,       /* b * b */
    SUM_SHARED,    /* a * b */
    SUM_STIFFNESS, /* a' * b': noise, which the two do not share, drops out */
    SUM_PULL,      /* (a - b) * (a' + b') / 2; over the stiffness, it is the rise still missing */
    SUM_KINDS
} sum_kind;

typedef struct {
    float narrow[SUM_KINDS][RELIEF_MAX_CELLS]; /* 8 by 8 pixels */
    float wide[SUM_KINDS][RELIEF_MAX_CELLS];   /* 16 by 16 */
} window_sums;

/* Fills the sums of every cell at least 2 from the grid's edge. */
void correlate_windows(grey new_image, grey old_image, cell_grid grid, const float *shift_x_px,
                       const float *shift_y_px, window_sums *sums);

#endif
