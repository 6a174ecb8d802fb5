/* Level bars in groups, with intervals. */
#include "report/page/markup.h"
#include "report/page/scale.h"
#include "report/text.h"

#include <math.h>

enum { TOP = 4, BAR_PITCH = 15, GROUP_GAP = 8, BELOW = 36 };

/* A long name loses its middle, since names differ mostly at their ends. */
static char *shortened(const char *name, glong most)
{
    g_autofree char *printable = text_printable(name ? name : MARKUP_DASH);
    const glong length = g_utf8_strlen(printable, -1);
    if (length <= most)
        return g_steal_pointer(&printable);
    g_autofree char *head = g_utf8_substring(printable, 0, most / 2);
    return g_strconcat(head, "\u2026", g_utf8_offset_to_pointer(printable, length - (most - 1) / 2),
                       NULL);
}

static void put_value(GString *out, const chart_bars *bars, double value)
{
    markup_number(out, value * (bars->value.percent ? 100 : 1), bars->decimals);
}

static scale lay_out(const chart_bars *bars, int width, glong most_letters)
{
    scale value = scale_begin(bars->value);
    scale_include(&value, (double[]){0}, 1);
    glong letters = 1, digits = 1;
    g_autoptr(GString) figure = g_string_new(NULL);
    for (int s = 0; s < bars->series_count; s++) {
        scale_include(&value, bars->series[s].y, bars->group_count);
        scale_include(&value, bars->series[s].low, bars->group_count);
        scale_include(&value, bars->series[s].high, bars->group_count);
        for (int g = 0; g < bars->group_count; g++) {
            put_value(g_string_truncate(figure, 0), bars, bars->series[s].y[g]);
            digits = MAX(digits, g_utf8_strlen(figure->str, -1));
        }
    }
    for (int g = 0; g < bars->group_count; g++) {
        g_autofree char *name = shortened(bars->groups[g], most_letters);
        letters = MAX(letters, g_utf8_strlen(name, -1));
    }
    scale_fit(&value, 5);
    value.start = 10 + SCALE_DIGIT_WIDTH * (double)letters;
    value.end = width - 8 - SCALE_DIGIT_WIDTH * (double)digits;
    return value;
}

static double place_within(const scale *value, double at)
{
    const double x = scale_place(value, at);
    return CLAMP(x, value->start, value->end);
}

static void draw_bar(GString *out, const chart_bars *bars, const scale *value, int index, int group,
                     double y)
{
    const chart_series *series = &bars->series[index];
    const double zero = value->axis.log ? value->start : place_within(value, 0);
    const double tip = place_within(value, series->y[group]);
    double reach = fmax(zero, tip);
    if (!isnan(tip)) {
        g_string_append(out, "<rect class=\"bar ");
        markup_series_class(out, bars->series, index);
        MARKUP(out, "\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\"/>", fmin(zero, tip), y,
               fabs(tip - zero), BAR_PITCH - 2);
    }
    const double middle = y + (BAR_PITCH - 2) / 2.0;
    const double low = series->low ? place_within(value, series->low[group]) : NAN;
    const double high = series->high ? place_within(value, series->high[group]) : NAN;
    if (!isnan(low + high)) {
        MARKUP(out, "<path class=\"whisker\" d=\"M%.1f %.1fv6m0 -3H%.1fm0 -3v6\"/>", low,
               middle - 3, high);
        reach = fmax(reach, high);
    }
    MARKUP(out, "<text class=\"label\" x=\"%.1f\" y=\"%.1f\">", reach + 4, middle + 4);
    put_value(out, bars, series->y[group]);
    g_string_append(out, "</text>\n");
}

void page_bars(page *sheet, const chart_bars *bars)
{
    GString *out = sheet->body;
    const int width = figure_width(sheet), pitch = bars->series_count * BAR_PITCH + GROUP_GAP;
    const int bottom = TOP + bars->group_count * pitch;
    const glong most_letters = (glong)(0.36 * width / SCALE_DIGIT_WIDTH);
    const scale value = lay_out(bars, width, most_letters);

    figure_begin(sheet, "bars", bars->title, width, bottom + BELOW);
    g_string_append(out, "<path class=\"rule\" d=\"");
    for (int i = 0; i < value.tick_count; i++)
        MARKUP(out, "M%.1f 0V%d", scale_place(&value, value.ticks[i]), bottom);
    MARKUP(out, "\"/><path class=\"axis\" d=\"M%.1f %dH%.1f\"/>\n", value.start, bottom, value.end);
    for (int g = 0; g < bars->group_count; g++) {
        const int top = TOP + g * pitch;
        g_autofree char *name = shortened(bars->groups[g], most_letters);
        MARKUP(out, "<text class=\"label end\" x=\"%.1f\" y=\"%.1f\">", value.start - 6,
               top + bars->series_count * BAR_PITCH / 2.0 + 3);
        markup_text(out, name);
        if (g_strcmp0(name, bars->groups[g]) != 0)
            markup_element(out, "title", bars->groups[g]);
        g_string_append(out, "</text>");
        for (int s = 0; s < bars->series_count; s++)
            draw_bar(out, bars, &value, s, g, top + s * BAR_PITCH);
    }
    scale_draw_level(out, &value, bottom);
    figure_end_drawing(sheet);
    markup_legend(out, bars->series, bars->series_count, true);
    figure_end(sheet, bars->note);
}
