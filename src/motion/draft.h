/* A sheet in the making. It costs as much as ten plain frames, so in video the frames after its key
 * each do a slice. Slices are counted, never timed, and the sheet does not depend on their number.
 */
#ifndef ALIGHT_MOTION_DRAFT_H
#define ALIGHT_MOTION_DRAFT_H

#include "motion/map.h"
#include "motion/parallax.h"
#include "motion/polish.h"

typedef struct {
    int slices_left; /* 0 when there is nothing to do */
    int next_stage;
    facet_lengths lengths;
    const key_history *history;
    sheet layer;
    parallax_memory parallax;
    regions_memory regions;
    polish_list blocks;
} sheet_draft;

/* The task's pictures and the history must stay as they are until the sheet is done. */
void sheet_draft_start(sheet_draft *draft, const parallax_task *task, facet_lengths lengths,
                       const key_history *history, int slices);

/* Does the next slice, or all that are left. True once the layer has its ground and its faces. */
bool sheet_draft_advance(sheet_draft *draft, bool finish);

#endif
