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

/* The blocks of each facet that could gain; those of facet f end at ends[f]. */
typedef struct {
    int ends[NO_REGION + 2];
    int32_t cells[RELIEF_MAX_CELLS];
} polish_list;

enum { POLISH_PARTS = 3 };

void polish_list_blocks(cell_grid grid, const facet_set *faces, polish_list *list);

/* Each part takes a share of the facets. */
void polish_facets(const polish_task *task, const polish_list *list, int part, facet_set *faces);

#endif
