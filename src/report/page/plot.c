/* Curves and points on two axes. */
#include "report/page/marks.h"
#include "report/page/markup.h"
#include "report/page/scale.h"

#include <math.h>

enum { TOP = 8, RIGHT = 16, BELOW = 36, OVERHANG = 3, MANY_LINES = 12 };

typedef struct {
    scale x, y;
    int width, height;
} frame;

static void include_data(frame *axes, const chart_plot *plot)
{
    for (int i = 0; i < plot->series_count; i++) {
        const chart_series *series = &plot->series[i];
        const double ends[] = {1, series->count};
        scale_include(&axes->x, series->x ? series->x : ends,
                      series->x || !series->count ? series->count : 2);
        scale_include(&axes->y, series->y, series->count);
        scale_include(&axes->y, series->low, series->count);
        scale_include(&axes->y, series->high, series->count);
    }
    for (int i = 0; i < plot->ring_count; i++) {
        const double across[] = {-plot->ring_radii[i], plot->ring_radii[i]};
        scale_include(&axes->x, across, 2);
        scale_include(&axes->y, across, 2);
    }
    if (plot->guide == CHART_ZERO)
        scale_include(&axes->y, (double[]){0}, 1);
    if (plot->guide == CHART_IDENTITY) {
        scale_include(&axes->x, (double[]){axes->y.least, axes->y.most}, 2);
        scale_include(&axes->y, (double[]){axes->x.least, axes->x.most}, 2);
    }
}

static void widen(scale *along, double span, int intervals)
{
    const double middle = (along->low + along->high) / 2;
    scale_set(along, middle - span / 2, middle + span / 2, intervals);
}

static frame lay_out(const chart_plot *plot, int width)
{
    const bool is_map = plot->equal_scales || plot->ring_count > 0;
    const bool square = is_map || plot->guide == CHART_IDENTITY;
    const int intervals = width / 70 + 1;
    frame axes = {scale_begin(plot->x), scale_begin(plot->y), width, 0};
    include_data(&axes, plot);
    scale_fit(&axes.x, intervals);
    scale_fit(&axes.y, square ? intervals : 5);
    if (is_map) {
        const double span = fmax(axes.x.high - axes.x.low, axes.y.high - axes.y.low);
        widen(&axes.x, span, intervals + 1);
        widen(&axes.y, span, intervals + 1);
    }
    axes.x.start = (plot->y.label ? 22 : 8) + fmax(scale_tick_width(&axes.y), 21);
    axes.x.end = width - fmax(RIGHT, scale_tick_width(&axes.x) / 2);
    axes.y.end = TOP;
    axes.y.start = TOP + (square ? axes.x.end - axes.x.start : 0.36 * width + 70);
    axes.height = (int)axes.y.start + BELOW;
    return axes;
}

static void draw_axes(GString *out, const frame *axes)
{
    const scale *x = &axes->x, *y = &axes->y;
    g_string_append(out, "<path class=\"rule\" d=\"");
    for (int i = 0; i < x->tick_count; i++)
        MARKUP(out, "M%.1f %.1fV%.1f", scale_place(x, x->ticks[i]), y->start, y->end);
    for (int i = 0; i < y->tick_count; i++)
        MARKUP(out, "M%.1f %.1fH%.1f", x->start, scale_place(y, y->ticks[i]), x->end);
    MARKUP(out, "\"/><path class=\"axis\" d=\"M%.1f %.1fV%.1fH%.1f\"/>\n<g class=\"end ticks-y\">",
           x->start, y->end, y->start, x->end);
    for (int i = 0; i < y->tick_count; i++) {
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\" dy=\"4\">", x->start - 5,
               scale_place(y, y->ticks[i]));
        scale_put_tick(out, y, i);
        g_string_append(out, "</text>");
    }
    g_string_append(out, "</g>\n");
    scale_draw_level(out, x, y->start);
    scale_label_upright(out, y->axis.label, (y->start + y->end) / 2);
}

static void draw_guides(GString *out, const frame *axes, const chart_plot *plot)
{
    const scale *x = &axes->x, *y = &axes->y;
    const bool level = plot->guide == CHART_ZERO;
    const double from = scale_place(y, level ? 0 : x->low),
                 to = scale_place(y, level ? 0 : x->high);
    if (plot->guide != CHART_NO_GUIDE && !isnan(from + to))
        MARKUP(out, "<path class=\"guide\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", x->start, from, x->end,
               to);
    for (int i = 0; i < plot->ring_count; i++) {
        const double radius = scale_place(x, plot->ring_radii[i]) - scale_place(x, 0);
        if (radius > 0)
            MARKUP(out, "<circle class=\"guide\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n",
                   scale_place(x, 0), scale_place(y, 0), radius);
    }
}

static GArray *place_all(const frame *axes, const chart_series *series, const double *y)
{
    GArray *places = g_array_sized_new(FALSE, FALSE, sizeof(vec2), (guint)series->count);
    for (int i = 0; i < series->count; i++) {
        const vec2 place = {scale_place(&axes->x, series->x ? series->x[i] : i + 1),
                            scale_place(&axes->y, y[i])};
        g_array_append_val(places, place);
    }
    return places;
}

static int count_outside(const frame *axes, const vec2 *places, int count)
{
    int outside = 0;
    for (int i = 0; i < count; i++)
        outside += places[i].x < axes->x.start - 1 || places[i].x > axes->x.end + 1 ||
                   places[i].y > axes->y.start + 1 || places[i].y < axes->y.end - 1;
    return outside;
}

/* Returns how many of its points lie outside the axes. */
static int draw_series(GString *out, const frame *axes, const chart_plot *plot, int index)
{
    const chart_series *series = &plot->series[index];
    g_autoptr(GString) classes = g_string_new(NULL);
    markup_series_class(classes, plot->series, index);
    g_autoptr(GArray) placed = place_all(axes, series, series->y);
    const vec2 *places = (const vec2 *)placed->data;
    if (series->mark == CHART_POINTS) {
        marks_points(out, classes->str, places, series->count, (vec2){axes->width, axes->height});
        return count_outside(axes, places, series->count);
    }
    if (series->low && series->high) {
        g_autoptr(GArray) lows = place_all(axes, series, series->low);
        g_autoptr(GArray) highs = place_all(axes, series, series->high);
        marks_band(out, classes->str, (const vec2 *)lows->data, (const vec2 *)highs->data,
                   series->count);
    }
    if (plot->series_count > MANY_LINES)
        g_string_append(classes, " thin");
    else if (series->mark == CHART_LINE || series->count == 1)
        marks_joints(out, classes->str, places, series->count);
    marks_line(out, classes->str, places, series->count, series->mark == CHART_STEPS);
    return 0;
}

static bool has_data(const frame *axes, const chart_plot *plot)
{
    for (int s = 0; s < plot->series_count; s++)
        for (int i = 0; i < plot->series[s].count; i++)
            if (scale_can_show(&axes->y, plot->series[s].y[i]))
                return true;
    return false;
}

void page_plot(page *sheet, const chart_plot *plot)
{
    GString *out = sheet->body;
    const frame axes = lay_out(plot, figure_width(sheet));
    figure_begin(sheet, "plot", plot->title, axes.width, axes.height);
    draw_axes(out, &axes);
    if (!has_data(&axes, plot))
        scale_label_level(out, "no data", (axes.x.start + axes.x.end) / 2,
                          (axes.y.start + axes.y.end) / 2);

    /* An inner drawing with the same units clips what it holds. */
    const double left = axes.x.start - OVERHANG, top = axes.y.end - OVERHANG;
    const double width = axes.x.end + OVERHANG - left, height = axes.y.start + OVERHANG - top;
    MARKUP(out, "<svg x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" ", left, top, width,
           height);
    MARKUP(out, "viewBox=\"%.1f %.1f %.1f %.1f\">\n", left, top, width, height);
    int outside = 0;
    for (int i = 0; i < plot->series_count; i++)
        outside += draw_series(out, &axes, plot, i);
    draw_guides(out, &axes, plot);
    g_string_append(out, "</svg>");

    figure_end_drawing(sheet);
    markup_legend(out, plot->series, plot->series_count, false);
    if (outside)
        page_note(sheet, "Points beyond the axes: %d.", outside);
    figure_end(sheet, plot->note);
}

void page_precision_curves(page *sheet, const char *title, const char *note,
                           const chart_series *series, int series_count)
{
    const int count = series_count ? series->count : 0;
    double *recalls = g_new(double, count);
    chart_series *curves = g_memdup2(series, (gsize)series_count * sizeof *series);
    for (int i = 0; i < count; i++)
        recalls[i] = i / (count - 1.0);
    for (int i = 0; i < series_count; i++)
        curves[i].x = recalls;
    page_plot(sheet, &(chart_plot){.title = title,
                                   .note = note,
                                   .x = {"Recall, %", 0, 1, .percent = true},
                                   .y = {"Precision, %", 0, 1, .percent = true},
                                   .series = curves,
                                   .series_count = series_count});
    g_free(curves);
    g_free(recalls);
}
