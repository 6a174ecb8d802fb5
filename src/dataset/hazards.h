/* The image field `hazards`: a coarse grid that spans the picture, as text such as
 * "64x48:120.5w3t9?...". After the columns and rows come runs of a count and a letter, row by row.
 */
#ifndef ALIGHT_DATASET_HAZARDS_H
#define ALIGHT_DATASET_HAZARDS_H

#include <alight/alight.h>

#include <stdint.h>

/* A cell is its letter. */
enum {
    HAZARD_CELL_NONE = '.',
    HAZARD_CELL_WATER = 'w',
    HAZARD_CELL_VEGETATION = 't', /* over about half a metre tall */
    HAZARD_CELL_VEHICLE = 'v',
    HAZARD_CELL_UNKNOWN = '?',
};

enum { HAZARDS_MAX_SIDE = 1024 };

/* `cells` holds columns * rows of those letters. The caller frees the text with g_free. */
char *hazards_encode(const uint8_t *cells, int columns, int rows);

/* The cells, row by row, which the caller frees with g_free; or NULL, and `error` says why. */
uint8_t *hazards_decode(const char *text, int *columns, int *rows, alight_error *error);

#endif
