/* A grid of coloured cells with their figures, and the key to the colours. */
#include "report/page/markup.h"
#include "report/page/scale.h"

#include <math.h>

enum { TOP = 2, BELOW = 40, KEY_HEIGHT = 44, KEY_STEPS = 32, LINE_HEIGHT = 12 };
#define NO_DATA_COLOUR "#e9ecf0"

typedef struct {
    double left, bottom, cell_width, cell_height;
    scale colours;
} grid;

/* Viridis, whose lightness rises evenly: it reads in grey and to the colour-blind. */
static unsigned colour_at(double share)
{
    static const unsigned stops[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                     0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const int spans = G_N_ELEMENTS(stops) - 1;
    const double place = CLAMP(share, 0, 1) * spans;
    const int below = MIN((int)place, spans - 1);
    unsigned colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = (stops[below] >> shift) & 255, to = (stops[below + 1] >> shift) & 255;
        colour |= (unsigned)lrint(from + (to - from) * (place - below)) << shift;
    }
    return colour;
}

static void put_value(GString *out, const chart_heat_map *map, double value)
{
    markup_number(out, value * (map->scale.percent ? 100 : 1), map->decimals);
}

static double longest_value(const chart_heat_map *map)
{
    glong longest = 1;
    g_autoptr(GString) figure = g_string_new(NULL);
    for (int i = 0; i < map->rows * map->columns; i++) {
        put_value(g_string_truncate(figure, 0), map, map->values[i]);
        longest = MAX(longest, g_utf8_strlen(figure->str, -1));
    }
    return SCALE_DIGIT_WIDTH * (double)longest;
}

static double longest_heading(const double *values, int count)
{
    int longest = 1;
    for (int i = 0; i < count; i++) {
        char figure[32];
        const int length = g_snprintf(figure, sizeof figure, "%.4g", values[i]);
        longest = MAX(longest, length);
    }
    return SCALE_DIGIT_WIDTH * longest;
}

/* Returns whether any has no data. */
static bool draw_cells(GString *out, const chart_heat_map *map, const grid *cells)
{
    const double fit = fmin(cells->cell_width / (longest_value(map) + 3), cells->cell_height / 13);
    bool has_gap = false;
    MARKUP(out, "<g class=\"cells middle\" font-size=\"%.1f\">\n", 11 * fmin(fit, 1));
    for (int i = 0; i < map->rows * map->columns; i++) {
        const int row = i / map->columns, column = i % map->columns;
        const double x = cells->left + column * cells->cell_width;
        const double y = cells->bottom - (row + 1) * cells->cell_height;
        const double share = scale_share(&cells->colours, map->values[i]);
        const double gap = fmin(1, fmin(cells->cell_width, cells->cell_height) / 12);
        MARKUP(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" ", x, y,
               cells->cell_width - gap, cells->cell_height - gap);
        if (isnan(share))
            g_string_append(out, "fill=\"" NO_DATA_COLOUR "\"/>");
        else
            MARKUP(out, "fill=\"#%06x\"/>", colour_at(share));
        has_gap |= isnan(share);
        if (fit < 0.7)
            continue;
        const char *ink = isnan(share) ? " class=\"none\"" : share < 0.45 ? " class=\"light\"" : "";
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x + (cells->cell_width - gap) / 2,
               y + cells->cell_height / 2 + 3.5 * fmin(fit, 1), ink);
        put_value(out, map, map->values[i]);
        g_string_append(out, "</text>\n");
    }
    g_string_append(out, "</g>\n");
    return has_gap;
}

static void draw_headings(GString *out, const chart_heat_map *map, const grid *cells)
{
    const double room = longest_heading(map->x, map->columns) + 4;
    g_string_append(out, "<g class=\"middle\">");
    for (int i = 0; i < map->columns; i += (int)ceil(room / cells->cell_width))
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\">%.4g</text>",
               cells->left + (i + 0.5) * cells->cell_width, cells->bottom + 12, map->x[i]);
    g_string_append(out, "</g><g class=\"end\">");
    for (int i = 0; i < map->rows; i += (int)ceil(LINE_HEIGHT / cells->cell_height))
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\">%.4g</text>", cells->left - 5,
               cells->bottom - (i + 0.5) * cells->cell_height + 3.5, map->y[i]);
    g_string_append(out, "</g>\n");
    scale_label_level(out, map->x_label, cells->left + map->columns * cells->cell_width / 2,
                      cells->bottom + 27);
    scale_label_upright(out, map->y_label, (TOP + cells->bottom) / 2);
}

static void draw_key(GString *out, const grid *cells, int width, bool has_gap)
{
    const double y = cells->bottom + BELOW, gap_room = 72;
    scale colours = cells->colours;
    colours.start = cells->left;
    colours.end = width - fmax(scale_tick_width(&colours) / 2, has_gap ? gap_room + 12 : 0);
    const double step = (colours.end - colours.start) / KEY_STEPS;
    g_string_append(out, "<g class=\"key\">");
    for (int i = 0; i < KEY_STEPS; i++)
        MARKUP(out, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"8\" fill=\"#%06x\"/>",
               colours.start + i * step, y, step * (i + 1 < KEY_STEPS ? 1.5 : 1),
               colour_at((i + 0.5) / KEY_STEPS));
    scale_draw_level(out, &colours, y + 7);
    if (has_gap)
        MARKUP(out,
               "<rect x=\"%.0f\" y=\"%.0f\" width=\"14\" height=\"10\" fill=\"" NO_DATA_COLOUR
               "\"/><text x=\"%.0f\" y=\"%.0f\">no data</text>",
               width - gap_room + 6, y - 1, width - gap_room + 24, y + 8);
    g_string_append(out, "</g>");
}

void page_heat_map(page *sheet, const chart_heat_map *map)
{
    const int width = figure_width(sheet), rows = MAX(map->rows, 1);
    grid cells = {.left = (map->y_label ? 22 : 8) + longest_heading(map->y, map->rows),
                  .cell_height = fmin(width < 300 ? 20 : 23, (double)width / rows),
                  .colours = scale_begin(map->scale)};
    cells.cell_width = (width - cells.left) / MAX(map->columns, 1);
    cells.bottom = TOP + rows * cells.cell_height;
    scale_include(&cells.colours, map->values, map->rows * map->columns);
    scale_fit(&cells.colours, 5);

    figure_begin(sheet, "heat-map", map->title, width, (int)cells.bottom + BELOW + KEY_HEIGHT);
    const bool has_gap = draw_cells(sheet->body, map, &cells);
    draw_headings(sheet->body, map, &cells);
    draw_key(sheet->body, &cells, width, has_gap);
    figure_end_drawing(sheet);
    figure_end(sheet, map->note);
}
