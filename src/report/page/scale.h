/* An axis that is fitted to data, with round ticks, and placed in a drawing. */
#ifndef ALIGHT_REPORT_PAGE_SCALE_H
#define ALIGHT_REPORT_PAGE_SCALE_H

#include "report/page/chart.h"

enum { SCALE_MAX_TICKS = 24 };

/* The mean width of a digit in a chart's type, at its widest among common fonts. */
#define SCALE_DIGIT_WIDTH 7.0

typedef struct {
    chart_axis axis;
    double least, most; /* of the data */
    bool whole;         /* all of it is whole numbers, and so are the ticks */
    double low, high;
    double start, end; /* where low and high are drawn */
    double step;       /* between ticks; 0 where they go by powers of ten */
    double ticks[SCALE_MAX_TICKS];
    int tick_count;
} scale;

scale scale_begin(chart_axis axis);
bool scale_can_show(const scale *along, double value);
void scale_include(scale *along, const double *values, int count); /* accepts NULL */

/* Settles low and high: the axis's own, or else round figures around the data. Then chooses ticks
 * that make no more than about `intervals`. */
void scale_fit(scale *along, int intervals);

/* Sets the range by force, and chooses its ticks. */
void scale_set(scale *along, double low, double high, int intervals);

/* 0 at low and 1 at high; NAN for a value that it cannot show. */
double scale_share(const scale *along, double value);

/* The share, between start and end. What is very far outside is brought nearer. */
double scale_place(const scale *along, double value);

void scale_put_tick(GString *out, const scale *along, int index);

/* The room that the longest tick's figure takes. */
double scale_tick_width(const scale *along);

/* Draws the ticks' figures along a level line whose top is at y, and the axis's label below. */
void scale_draw_level(GString *out, const scale *along, double y);

/* Draws an upright label near the left edge, and a level one. Both accept NULL. */
void scale_label_upright(GString *out, const char *label, double middle_y);
void scale_label_level(GString *out, const char *label, double middle_x, double y);

#endif
