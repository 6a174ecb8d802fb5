/* The cells and columns of a CSV dataset. Text that a spreadsheet would run as a formula, or take
 * for a number or date, gets a leading apostrophe, which reading takes off again. */
#ifndef ALIGHT_DATASET_CSV_CELLS_H
#define ALIGHT_DATASET_CSV_CELLS_H

#include "dataset/dataset.h"

void cell_put_text(GString *row, const char *text);
void cell_put_field(GString *row, const dataset_field *field);

/* The text that cell_put_text was given, within cell. */
const char *cell_text(const char *cell);

/* A cell that is not a number, as text or JSON. It borrows both arguments. */
dataset_field cell_field(const char *name, const char *cell);

typedef enum {
    COLUMN_BOX_FIELD,
    COLUMN_IMAGE_FIELD,
    COLUMN_IMAGE,
    COLUMN_X, /* of the corner or the centre */
    COLUMN_Y,
    COLUMN_LEFT,
    COLUMN_TOP,
    COLUMN_CENTRE_X,
    COLUMN_CENTRE_Y,
    COLUMN_RIGHT,
    COLUMN_BOTTOM,
    COLUMN_WIDTH,
    COLUMN_HEIGHT,
    COLUMN_IMAGE_WIDTH,
    COLUMN_IMAGE_HEIGHT,
    COLUMN_CLASS,
    COLUMN_ORIGIN,
    COLUMN_ROLE_COUNT
} column_role;

/* What a heading stands for. *field becomes its field's name, static or within heading. */
column_role column_from_heading(const char *heading, const char **field);

/* The heading that reads back as this field. The caller frees it. */
char *column_heading(const char *field, bool of_image);

#endif
