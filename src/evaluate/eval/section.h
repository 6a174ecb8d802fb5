/* The scores of boxes, slopes or heights as rows of named figures, from which the terminal's
 * tables, JSON, CSV and the page are all made. */
#ifndef ALIGHT_EVALUATE_EVAL_SECTION_H
#define ALIGHT_EVALUATE_EVAL_SECTION_H

#include "evaluate/boxes.h"
#include "evaluate/values.h"

#include <glib.h>
#include <jansson.h>

typedef enum { SECTION_BOXES, SECTION_SLOPE, SECTION_HEIGHT, SECTION_COUNT } section_kind;

typedef enum { FIGURE_COUNT, FIGURE_PLAIN, FIGURE_ESTIMATE } figure_kind;

typedef struct {
    const char *key;
    const char *heading; /* NULL: in files only */
    figure_kind kind;
    size_t offset; /* in box_figures or value_figures */
    int decimals;
    const char *unit; /* "%" shows a share times 100 */
} figure_column;

typedef struct {
    const char *key, *title, *unit;
    const figure_column *columns; /* the first is how many there are to answer */
    int column_count;
    int lead; /* the column that tells a weak part from a strong one */
    bool lower_is_better;
} section_layout;

typedef struct {
    char *label;
    bool recall_only; /* a false alarm has no true box, and so none of its fields */
    union {
        box_figures boxes;
        value_figures values;
    };
} score_row;

typedef struct {
    char *name;
    GArray *rows; /* of score_row */
} score_split;

typedef struct {
    const section_layout *layout; /* NULL if it was not scored */
    score_row overall;
    GArray *splits; /* of score_split; the first of boxes is by class */
} score_section;

extern const section_layout section_layouts[SECTION_COUNT];

score_section section_create(section_kind kind);
void section_clear(score_section *section); /* accepts all zeros */

/* Returns its rows, to append to. They free their labels. */
GArray *section_add_split(score_section *section, const char *name);

estimate row_figure(const score_row *row, const figure_column *column);

/* What its intervals rest on, without of_item. */
sampling_units row_units(const section_layout *layout, const score_row *row);

bool split_has_figure(const score_split *split, const figure_column *column);

/* 100 for a percentage, else 1. */
double column_scale(const figure_column *column);

/* The overall figures, and the splits under "by". */
json_t *section_json(const score_section *section);

#endif
