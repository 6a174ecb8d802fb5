/* What a detector's loss is given. */
#ifndef ALIGHT_TRAIN_TASKS_TARGETS_H
#define ALIGHT_TRAIN_TASKS_TARGETS_H

#include "base/vec.h"
#include "infer/boxes.h"

#include <glib.h>

typedef enum {
    TARGET_OBJECT,
    TARGET_DOUBTFUL, /* difficult, mostly hidden or mostly cut off: neither taught nor punished */
    TARGET_CROWD     /* likewise for all that lies in it */
} target_role;

typedef struct {
    scored_box box; /* in the input's pixels; it has no score */
    target_role role;
    vec2 centre_px;   /* the object's own, or else its whole box's; it may lie outside */
    double slope_deg; /* or NAN */
} target;

enum { DETECTOR_MAX_LEVELS = 4 };

/* A batch's raw heads: sample, (box, field), row, column. */
typedef struct {
    int level_count, field_count;
    int columns[DETECTOR_MAX_LEVELS], rows[DETECTOR_MAX_LEVELS];
    int boxes_per_cell;
    int input_width_px, input_height_px;
} head_shapes;

static inline ptrdiff_t head_cells(const head_shapes *heads, int level)
{
    return (ptrdiff_t)heads->columns[level] * heads->rows[level];
}

/* Where the first field of a box's first cell is. The next field is head_cells further. */
static inline ptrdiff_t head_offset(const head_shapes *heads, int level, int sample, int box)
{
    return head_cells(heads, level) * heads->field_count * (sample * heads->boxes_per_cell + box);
}

#endif
