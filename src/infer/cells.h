/* The outputs of the `alight` network, each 1 x channel x row x column, and their decoding. A
 * cell's centre is (column + 0.5, row + 0.5) * stride from the input's top left corner. */
#ifndef ALIGHT_INFER_CELLS_H
#define ALIGHT_INFER_CELLS_H

#include "infer/layout.h"

enum {
    CELLS_LEVELS = 3, /* outputs 0 to 2, of strides 8, 16 and 32 */
    CELLS_HAZARDS_OUTPUT = 3,
    CELLS_SCALE_OUTPUT = 4,
    CELLS_OUTPUTS = 5,
    CELLS_FINEST_STRIDE_PX = 8,
    CELLS_HAZARDS_STRIDE_PX = 16, /* logits, in the order of alight_hazard */
    CELLS_SCALE_STRIDE_PX = 32    /* the input's sides are multiples of this */
};

/* The channels of a level. */
enum {
    CELL_LEFT, /* from the cell's centre to each side of what shows of the object, in strides */
    CELL_TOP,
    CELL_RIGHT,
    CELL_BOTTOM,
    CELL_CENTRE_X, /* from the cell's centre to the object's own, in strides */
    CELL_CENTRE_Y,
    CELL_SLOPE,           /* in CELL_SLOPE_UNIT_DEG */
    CELL_SLOPE_LOG_SIGMA, /* the natural log of its deviation, in the same unit */
    CELL_FIRST_CLASS      /* one logit for each class */
};
#define CELL_SLOPE_UNIT_DEG 30.0F

/* The channels of the scale output. */
enum {
    SCALE_LOG_SIZE, /* ln(depth of the bare ground / focal length in input pixels) + the offset */
    SCALE_LOG_SIGMA,
    SCALE_CHANNELS
};
#define SCALE_LOG_OFFSET 2.0F

/* Its `steps` are how a picture is resized and padded for the network. */
extern const detector_layout layout_alight;

/* The centre is from the top left corner, as the box is. */
typedef struct {
    scored_box box;
    float centre_x_px, centre_y_px;
    float slope_deg, slope_sigma_deg;
} cell_find;

/* Zero is an empty one. It grows, and is then reused. */
typedef struct {
    cell_find *items;
    int count, capacity;
    box_list boxes; /* working memory */
} find_list;

/* False if memory ran out. */
bool find_list_add(find_list *list, cell_find find);
/* Gives a new list its first memory, so that the first frame with an object need not. */
bool find_list_reserve(find_list *list);
void find_list_clear(find_list *list);

/* Decodes and suppresses into finds, which is emptied first: input pixels, best first, not clipped.
 * Each is the mean, weighted by score, of the cells that saw the same object. */
alight_status cells_find(const network_result *result, box_limits limits, find_list *finds,
                         alight_error *error);

/* What the cells that see about this box, of its class, say of it, whatever the threshold. False if
 * none does. The result must be one that cells_find accepts. */
bool cells_at_box(const network_result *result, scored_box box, cell_find *find);

#endif
