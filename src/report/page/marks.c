#include "report/page/marks.h"

#include "report/page/markup.h"

#include <math.h>

enum { CROWD = 1500, CELL_SIDE = 3, SHADES = 6, SHORT_LINE = 24 };

static bool is_known(vec2 place)
{
    return !isnan(place.x) && !isnan(place.y);
}

typedef struct {
    GString *out;
    bool steps, down;
    vec2 last;
} pen;

static void draw_to(pen *tip, vec2 place)
{
    if (tip->down && fabs(place.x - tip->last.x) < 0.05 && fabs(place.y - tip->last.y) < 0.05)
        return;
    if (tip->down && tip->steps)
        MARKUP(tip->out, "H%.1fV%.1f", place.x, place.y);
    else
        MARKUP(tip->out, "%c%.1f %.1f", tip->down ? 'L' : 'M', place.x, place.y);
    tip->down = true;
    tip->last = place;
}

/* Of the places that follow each other in one narrow column, only the first, the highest, the
 * lowest and the last show. `way` is 1 to go forward from `places` and -1 to go back. */
static void draw_run(pen *tip, const vec2 *places, int count, int way)
{
    const double column_width = 0.6;
    for (int first = 0, next = 0; first < count; first = next) {
        int top = first, bottom = first;
        for (; next < count && fabs(places[next * way].x - places[first * way].x) < column_width;
             next++) {
            top = places[next * way].y < places[top * way].y ? next : top;
            bottom = places[next * way].y > places[bottom * way].y ? next : bottom;
        }
        const int kept[] = {first, MIN(top, bottom), MAX(top, bottom), next - 1};
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
            draw_to(tip, places[kept[i] * way]);
    }
}

static int known_run(const vec2 *places, int count)
{
    int length = 0;
    while (length < count && is_known(places[length]))
        length++;
    return length;
}

void marks_line(GString *out, const char *classes, const vec2 *places, int count, bool steps)
{
    MARKUP(out, "<path class=\"line %s\" d=\"", classes);
    for (int first = 0, length = 0; first < count; first += length + 1) {
        length = known_run(places + first, count - first);
        draw_run(&(pen){.out = out, .steps = steps}, places + first, length, 1);
    }
    g_string_append(out, "\"/>\n");
}

void marks_band(GString *out, const char *classes, const vec2 *lows, const vec2 *highs, int count)
{
    MARKUP(out, "<path class=\"band %s\" d=\"", classes);
    for (int first = 0, length = 0; first < count; first += length + 1) {
        length = known_run(highs + first, known_run(lows + first, count - first));
        if (length == 0)
            continue;
        pen tip = {.out = out};
        draw_run(&tip, highs + first, length, 1);
        draw_run(&tip, lows + first + length - 1, length, -1);
        g_string_append_c(out, 'Z');
    }
    g_string_append(out, "\"/>\n");
}

static void begin_dots(GString *out, const char *classes, double diameter, double opacity)
{
    MARKUP(out, "<path class=\"points %s\" stroke-width=\"%.1f\" opacity=\"%.2f\" d=\"", classes,
           diameter, opacity);
}

static void put_dot(GString *out, vec2 place)
{
    MARKUP(out, "M%.1f %.1fh0", place.x, place.y);
}

/* One point gets the palest shade, and the fullest cell the darkest. */
static int shade_of(int held, int most)
{
    return held == 1 ? 0 : (int)ceil((SHADES - 1) * log(held) / log(fmax(most, 16)) - 1e-9);
}

static void draw_crowd(GString *out, const char *classes, const vec2 *places, int count, vec2 size)
{
    const int columns = (int)size.x / CELL_SIDE + 1, rows = (int)size.y / CELL_SIDE + 1;
    g_autofree int *held = g_new0(int, (gsize)(columns * rows));
    int most = 1;
    for (int i = 0; i < count; i++) {
        const double column = rint(places[i].x / CELL_SIDE), row = rint(places[i].y / CELL_SIDE);
        if (column >= 0 && column < columns && row >= 0 && row < rows) {
            const int now = ++held[(int)row * columns + (int)column];
            most = MAX(most, now);
        }
    }
    for (int shade = 0; shade < SHADES; shade++) {
        begin_dots(out, classes, CELL_SIDE + 0.2 * shade, 0.45 + 0.55 * shade / (SHADES - 1));
        int last_x = 0, last_y = 0;
        for (int cell = 0; cell < columns * rows; cell++) {
            if (!held[cell] || shade_of(held[cell], most) != shade)
                continue;
            const int x = cell % columns * CELL_SIDE, y = cell / columns * CELL_SIDE;
            MARKUP(out, "m%d %dh0", x - last_x, y - last_y);
            last_x = x;
            last_y = y;
        }
        g_string_append(out, "\"/>\n");
    }
}

void marks_points(GString *out, const char *classes, const vec2 *places, int count, vec2 size)
{
    if (count > CROWD) {
        draw_crowd(out, classes, places, count, size);
        return;
    }
    begin_dots(out, classes, count > 200 ? 3.2 : 5, count > 200 ? 0.6 : 0.8);
    for (int i = 0; i < count; i++)
        if (is_known(places[i]))
            put_dot(out, places[i]);
    g_string_append(out, "\"/>\n");
}

void marks_joints(GString *out, const char *classes, const vec2 *places, int count)
{
    begin_dots(out, classes, 4.5, 1);
    for (int i = 0; i < count; i++) {
        const bool alone =
            (i == 0 || !is_known(places[i - 1])) && (i == count - 1 || !is_known(places[i + 1]));
        if (is_known(places[i]) && (alone || count <= SHORT_LINE))
            put_dot(out, places[i]);
    }
    g_string_append(out, "\"/>\n");
}
