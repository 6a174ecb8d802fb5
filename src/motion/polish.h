/* Sharpens the direction of a facet by aligning its pixels with ever older key pictures.
 *
 * One pair gives a face 30 pixels wide to about 3 degrees. The error falls with the baseline, and a
 * face stays in view for several keys; its plane is known well enough to find it in each in turn.
 */
#ifndef ALIGHT_MOTION_POLISH_H
#define ALIGHT_MOTION_POLISH_H

#include "geometry/lens.h"
#include "motion/facets.h"
#include "motion/history.h"

typedef struct {
    grey detail; /* the new picture, on the cells' grid */
    cell_grid grid;
    const lens *optics;
    const key_history *history;
} polish_task;

/* queue holds RELIEF_MAX_CELLS. */
void polish_facets(const polish_task *task, int32_t *queue, facet_set *faces);

#endif
