/* What the parts of a page share: its text so far, escaping, and the frame around a figure. */
#ifndef ALIGHT_REPORT_PAGE_MARKUP_H
#define ALIGHT_REPORT_PAGE_MARKUP_H

#include "report/page/chart.h"

#define MARKUP_DASH "\u2013"

struct page {
    GString *head, *contents, *body;
    int section_count;
    GArray *groups; /* of int: each open grid's columns, and 0 for a fold */
};

/* For markup and numbers. Users' text goes through markup_text. */
#define MARKUP(out, ...) g_string_append_printf(out, __VA_ARGS__)

/* Safe between tags and in a quoted attribute. */
void markup_text(GString *out, const char *text);

/* `opening` is a tag with its attributes, without the brackets. Nothing if text is NULL. */
void markup_element(GString *out, const char *opening, const char *text);

/* A dash for NAN. */
void markup_number(GString *out, double value, int decimals);

/* The width to draw at, in units that come out near one pixel where the figure will stand. */
int figure_width(const page *sheet);

/* Between these two goes the SVG's content; after them a legend, and then figure_end. */
void figure_begin(page *sheet, const char *kind, const char *title, int width, int height);
void figure_end_drawing(page *sheet);
void figure_end(page *sheet, const char *note);

/* The classes that give a series its colour and dashes. */
void markup_series_class(GString *out, const chart_series *all, int index);

void markup_legend(GString *out, const chart_series *series, int count, bool filled);

/* Whole or not at all. */
alight_status markup_save(const GString *text, const char *path, alight_error *error);

#endif
