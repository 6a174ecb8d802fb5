/* Charts on a page. A member that is left zero has a sensible default; NAN is "no data". Series
 * take their colours in order, so the same order gives a model the same colour in every chart. */
#ifndef ALIGHT_REPORT_PAGE_CHART_H
#define ALIGHT_REPORT_PAGE_CHART_H

#include "report/page/page.h"

typedef struct {
    const char *label; /* with its unit: "Height, m" */
    double low, high;  /* equal: fitted to the data */
    bool log;          /* values that are not above zero are left out */
    bool percent;      /* the data, low and high are shares; they are shown times 100 */
} chart_axis;

typedef enum {
    CHART_LINE,  /* broken at NAN; a short one has its points marked */
    CHART_STEPS, /* each y holds until the next x */
    CHART_POINTS /* any number: a crowd is drawn as its density, with every outlier kept */
} chart_mark;

typedef struct {
    const char *name;    /* for the legend; unnamed series share the colour of the one before */
    const double *x, *y; /* x NULL: 1, 2, 3 and so on */
    int count;
    chart_mark mark;
    bool dashed;
    const double *low, *high; /* optional: a band around a line */
} chart_series;

typedef enum { CHART_NO_GUIDE, CHART_IDENTITY, CHART_ZERO } chart_guide;

typedef struct {
    const char *title, *note;
    chart_axis x, y;
    const chart_series *series;
    int series_count;
    chart_guide guide;        /* y = x, which gives both axes one range; or y = 0 */
    bool equal_scales;        /* a map: a unit is as long across as up */
    const double *ring_radii; /* circles around 0, 0, with equal scales */
    int ring_count;
} chart_plot;

/* Curves, tracks and scatter plots. */
void page_plot(page *sheet, const chart_plot *plot);

/* Each y is a precision at recalls from 0 to 1 in even steps; all have one count, and no x. */
void page_precision_curves(page *sheet, const char *title, const char *note,
                           const chart_series *series, int series_count);

typedef struct {
    const char *title, *note;
    const char *x_label, *y_label;
    const double *x, *y; /* what each column and row stands for; the first row is at the bottom */
    int columns, rows;
    const double *values; /* [row * columns + column] */
    chart_axis scale;     /* of the colours; give small multiples the same range */
    int decimals;         /* of the figures in the cells, which are left out if they do not fit */
} chart_heat_map;

void page_heat_map(page *sheet, const chart_heat_map *map);

typedef struct {
    const char *title, *note;
    const chart_series *series; /* closed curves; x is in degrees, clockwise from the top */
    int series_count;
    chart_axis radius;       /* from zero */
    const char *quarters[4]; /* words for 0, 90, 180 and 270 degrees, such as "front" */
} chart_polar;

void page_polar(page *sheet, const chart_polar *polar);

typedef struct {
    const char *title, *note;
    const char *const *groups; /* one row of bars each */
    int group_count;
    const chart_series *series; /* y, low and high hold one value for each group */
    int series_count;
    chart_axis value;
    int decimals;
} chart_bars;

/* Level bars from zero, with their figures, and whiskers from low to high. */
void page_bars(page *sheet, const chart_bars *bars);

#endif
