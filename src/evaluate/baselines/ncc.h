/* Normalised cross-correlation of a patch with every place in a picture:
 *
 *     sum((p - mean p) * (w - mean w)) / (|p - mean p| * |w - mean w|)
 *
 * for the patch p and each window w of its size. It is 1 where the two differ only in brightness
 * and contrast. */
#ifndef ALIGHT_EVALUATE_BASELINES_NCC_H
#define ALIGHT_EVALUATE_BASELINES_NCC_H

#include "image/grey.h"

typedef struct ncc ncc;

/* The patch has at most 2,000 pixels. NULL if it is blank. */
ncc *ncc_new(grey patch);
void ncc_free(ncc *matcher); /* accepts NULL */

typedef struct {
    const float *scores; /* by the window's top left pixel; 0 for a blank window */
    int columns, rows, stride;
} ncc_map;

/* The image is no smaller than the patch. The map lasts until the next call. */
ncc_map ncc_correlate(ncc *matcher, grey image);

#endif
