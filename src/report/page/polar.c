/* Values by direction. */
#include "report/page/marks.h"
#include "report/page/markup.h"
#include "report/page/scale.h"

#include <math.h>

static vec2 place_at(vec2 centre, double angle_deg, double distance)
{
    const double angle_rad = angle_deg * G_PI / 180;
    return (vec2){centre.x + distance * sin(angle_rad), centre.y - distance * cos(angle_rad)};
}

static void draw_web(GString *out, const chart_polar *polar, const scale *radius, vec2 centre)
{
    g_string_append(out, "<path class=\"rule\" d=\"");
    for (int angle_deg = 0; angle_deg < 360; angle_deg += 45) {
        const vec2 rim = place_at(centre, angle_deg, radius->end);
        MARKUP(out, "M%.1f %.1fL%.1f %.1f", centre.x, centre.y, rim.x, rim.y);
    }
    g_string_append(out, "\"/>\n");
    for (int i = 0; i <= radius->tick_count; i++) {
        const bool is_rim = i == radius->tick_count;
        MARKUP(out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>",
               is_rim ? "axis" : "rule", centre.x, centre.y,
               is_rim ? radius->end : fmax(scale_place(radius, radius->ticks[i]), 0));
    }
    for (int eighth = 0; eighth < 8; eighth++) {
        const char *word = eighth % 2 ? NULL : polar->quarters[eighth / 2];
        const vec2 at = place_at(centre, 45 * eighth, radius->end + (eighth % 2 ? 15 : 9));
        const int turn_deg = eighth == 2 ? 90 : eighth == 6 ? -90 : 0;
        MARKUP(out,
               "<text class=\"middle%s\" transform=\"translate(%.1f %.1f) rotate(%d)\" y=\"3\">",
               word ? " label" : "", at.x, at.y + (eighth == 4 ? 2 : 0), turn_deg);
        if (word)
            markup_text(out, word);
        else
            MARKUP(out, "%d\u00b0", 45 * eighth);
        g_string_append(out, "</text>\n");
    }
}

static void draw_curve(GString *out, const chart_polar *polar, int index, const scale *radius,
                       vec2 centre)
{
    const chart_series *series = &polar->series[index];
    if (series->count <= 0)
        return;
    g_autofree vec2 *places = g_new(vec2, series->count + 1);
    for (int i = 0; i < series->count; i++) {
        const double distance = scale_place(radius, series->y[i]);
        places[i] = place_at(centre, series->x ? series->x[i] : 360.0 * i / series->count,
                             CLAMP(distance, 0, radius->end));
    }
    places[series->count] = places[0];
    g_autoptr(GString) classes = g_string_new(NULL);
    markup_series_class(classes, polar->series, index);
    marks_joints(out, classes->str, places, series->count);
    marks_line(out, classes->str, places, series->count + 1, false);
}

void page_polar(page *sheet, const chart_polar *polar)
{
    GString *out = sheet->body;
    const int width = figure_width(sheet), side = MIN(width, 300);
    const vec2 centre = {width / 2.0, side / 2.0};
    scale radius = scale_begin(polar->radius);
    scale_include(&radius, (double[]){0}, 1);
    for (int i = 0; i < polar->series_count; i++)
        scale_include(&radius, polar->series[i].y, polar->series[i].count);
    scale_fit(&radius, 5);
    if (radius.step > 0) /* so that the rim has a figure */
        scale_set(&radius, radius.low, ceil(radius.high / radius.step - 1e-9) * radius.step, 6);
    radius.end = side / 2.0 - 20;

    figure_begin(sheet, "polar", polar->title, width, side + (polar->radius.label ? 16 : 0));
    draw_web(out, polar, &radius, centre);
    for (int i = 0; i < polar->series_count; i++)
        draw_curve(out, polar, i, &radius, centre);
    g_string_append(out, "<g class=\"middle\" stroke=\"#fff\" stroke-width=\"3\" "
                         "paint-order=\"stroke\" font-size=\"9.5\">");
    for (int i = 1; i < radius.tick_count; i++) {
        const vec2 at = place_at(centre, 22.5, scale_place(&radius, radius.ticks[i]));
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\">", at.x, at.y + 3);
        scale_put_tick(out, &radius, i);
        g_string_append(out, "</text>");
    }
    g_string_append(out, "</g>");
    scale_label_level(out, polar->radius.label, centre.x, side + 11);
    figure_end_drawing(sheet);
    markup_legend(out, polar->series, polar->series_count, false);
    figure_end(sheet, polar->note);
}
