#include "dataset/hazards.h"

#include "base/status.h"

#include <glib.h>
#include <string.h>

char *hazards_encode(const uint8_t *cells, int columns, int rows)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%dx%d:", columns, rows);
    const int count = columns * rows;
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && cells[end] == cells[start])
            end++;
        g_string_append_printf(text, "%d%c", end - start, cells[start]);
    }
    return g_string_free(text, FALSE);
}

/* Reads a count of 1 to `most` and the letter after it, which must be one of `letters`. */
static bool read_run(const char **at, int most, const char *letters, int *count)
{
    if (!g_ascii_isdigit(**at))
        return false;
    char *end;
    const guint64 value = g_ascii_strtoull(*at, &end, 10);
    if (value < 1 || value > (guint64)most || !*end || !strchr(letters, *end))
        return false;
    *count = (int)value;
    *at = end + 1;
    return true;
}

uint8_t *hazards_decode(const char *text, int *columns, int *rows, alight_error *error)
{
    const char *at = text;
    if (!read_run(&at, HAZARDS_MAX_SIDE, "x", columns) ||
        !read_run(&at, HAZARDS_MAX_SIDE, ":", rows)) {
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "hazards must start with its columns and rows, 1 to %d each, as in 64x48:",
                    HAZARDS_MAX_SIDE);
        return NULL;
    }
    const int count = *columns * *rows;
    uint8_t *cells = g_malloc((size_t)count);
    int filled = 0;
    for (int run; read_run(&at, count - filled, ".wtv?", &run); filled += run)
        memset(cells + filled, at[-1], (size_t)run);
    if (filled == count && !*at)
        return cells;
    g_free(cells);
    alight_fail(error, ALIGHT_BAD_INPUT,
                "hazards goes wrong at character %td; give runs of a count and one of . w t v ? "
                "that add up to %d cells",
                at - text + 1, count);
    return NULL;
}
