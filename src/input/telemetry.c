#include "input/telemetry.h"

#include "input/csv.h"
#include "input/files.h"
#include <string.h>

typedef struct {
    const char *name, *other_name;
    quantity gives;
    double low, high;
} column;

enum { DOWN, ALT, TIME, NORTH, EAST, LAT, LON, ROLL, PITCH, YAW };
enum { COLUMN_COUNT = 14 };

static const column columns[COLUMN_COUNT] = {
    [DOWN] = {"down_m", NULL, RELATIVE_ALT_M, -1e5, 1e5},
    [ALT] = {"alt_m", "altitude_m", RELATIVE_ALT_M, -1e5, 1e5},
    [TIME] = {"time_s", NULL, TIME_S, -1e10, 1e10},
    [NORTH] = {"north_m", NULL, NORTH_M, -1e7, 1e7},
    [EAST] = {"east_m", NULL, EAST_M, -1e7, 1e7},
    [LAT] = {"lat", "latitude", LAT_DEG, -90, 90},
    [LON] = {"lon", "longitude", LON_DEG, -180, 180},
    [ROLL] = {"roll_deg", NULL, ROLL_DEG, -360, 360},
    [PITCH] = {"pitch_deg", NULL, PITCH_DEG, -360, 360},
    [YAW] = {"yaw_deg", NULL, YAW_DEG, -36000, 36000}, /* some logs count whole turns */
    {"horizontal_sigma_m", NULL, HORIZONTAL_SIGMA_M, 0, 1000},
    {"vertical_sigma_m", NULL, RELATIVE_ALT_SIGMA_M, 0, 1000},
    {"tilt_sigma_deg", NULL, TILT_SIGMA_DEG, 0, 180},
    {"yaw_sigma_deg", NULL, YAW_SIGMA_DEG, 0, 360}};

typedef struct {
    csv_cursor cursor;
    csv_row *cells;
    int line;                              /* where the row in cells starts */
    int cell_of[COLUMN_COUNT], image_cell; /* -1: no such column */
    int width;                             /* of the header, up to its last name */
    char decimal_mark;                     /* the first one seen */
} table;

static const char *cell(const table *in, int index)
{
    return csv_cell(in->cells, index);
}

static int filled_width(const table *in)
{
    int width = in->cells->count;
    while (width > 0 && !*cell(in, width - 1))
        width--;
    return width;
}

static bool next_row(table *in)
{
    in->line = in->cursor.lines_read + 1;
    return csv_next_row(&in->cursor, in->cells);
}

static bool is_key(const char *name)
{
    return g_str_equal(name, "image") || g_str_equal(name, "time_s");
}

static bool find_header(table *in, const char *text)
{
    if (!csv_find_header(&in->cursor, text, is_key, in->cells))
        return false;
    for (int i = 0; i < in->cells->count; i++)
        csv_tidy_name(csv_cell(in->cells, i));
    return true;
}

/* Whether name is the column's, without its unit or with another. */
static bool is_other_unit(const char *name, const char *column_name)
{
    static const char *const units[] = {"",      "_deg", "_degrees", "_rad", "_ft",
                                        "_feet", "_cm",  "_mm",      NULL};
    if (!column_name)
        return false;
    const char *unit = strrchr(column_name, '_');
    const size_t stem = unit ? (size_t)(unit - column_name) : strlen(column_name);
    return strncmp(name, column_name, stem) == 0 && g_strv_contains(units, name + stem);
}

static alight_status find_column(const table *in, const char *name, const char *other_name,
                                 int *index, alight_error *error)
{
    *index = -1;
    for (int i = 0; i < in->width; i++)
        if (g_str_equal(cell(in, i), name) || g_strcmp0(cell(in, i), other_name) == 0) {
            if (*index >= 0)
                return REFUSE(error, "has two %s columns; remove one", name);
            *index = i;
        }
    return ALIGHT_OK;
}

static alight_status read_header(table *in, alight_error *error)
{
    int *at = in->cell_of;
    in->width = filled_width(in);
    if (find_column(in, "image", NULL, &in->image_cell, error))
        return ALIGHT_BAD_INPUT;
    for (int c = 0; c < COLUMN_COUNT; c++)
        if (find_column(in, columns[c].name, columns[c].other_name, &at[c], error))
            return ALIGHT_BAD_INPUT;
    for (int c = ALT; c < COLUMN_COUNT; c++)
        for (int i = 0; at[c] < 0 && c != TIME && (c != ALT || at[DOWN] < 0) && i < in->width; i++)
            if (is_other_unit(cell(in, i), columns[c].name) ||
                is_other_unit(cell(in, i), columns[c].other_name))
                return REFUSE(error, "the column \"%s\" is not read; name it %s, in %s",
                              cell(in, i), columns[c].name,
                              g_str_has_suffix(columns[c].name, "_m") ? "metres" : "degrees");
    for (int c = NORTH; c <= ROLL; c += 2)
        if ((at[c] < 0) != (at[c + 1] < 0))
            return REFUSE(error, "has only one of the columns %s and %s; give both or neither",
                          columns[c].name, columns[c + 1].name);
    if (at[DOWN] < 0 && at[ALT] < 0)
        return REFUSE(error, "has no position; give the columns north_m,east_m,down_m, or "
                             "lat,lon,alt_m, or alt_m alone");
    /* A log with both kinds of position keeps the one that can be put on a map. */
    if (at[LAT] >= 0)
        at[NORTH] = at[EAST] = -1;
    if (at[DOWN] >= 0)
        at[ALT] = -1;
    return ALIGHT_OK;
}

static alight_status read_number(table *in, int c, double *value, alight_error *error)
{
    const char *text = cell(in, in->cell_of[c]);
    *value = csv_number(text);
    if (!(*value >= columns[c].low && *value <= columns[c].high))
        return REFUSE(error,
                      "line %d: %s is \"%.40s\"; give a number from %g to %g, or leave the cell "
                      "empty if it is not known",
                      in->line, columns[c].name, text, columns[c].low, columns[c].high);
    const char *mark = strpbrk(text, ".,");
    if (mark && in->decimal_mark && *mark != in->decimal_mark)
        return REFUSE(
            error,
            "line %d: %s is \"%.40s\", but earlier numbers have \"%c\", so one of the two "
            "may mark thousands; write every number with a decimal point and no grouping",
            in->line, columns[c].name, text, in->decimal_mark);
    if (mark)
        in->decimal_mark = *mark;
    return ALIGHT_OK;
}

static alight_status read_row(table *in, reading *row, alight_error *error)
{
    *row = reading_unknown();
    if (in->cells->count < in->width || filled_width(in) > in->width)
        return REFUSE(error,
                      "line %d has %d cells and the header has %d; give each column one cell, and "
                      "write numbers with a decimal point",
                      in->line, in->cells->count, in->width);
    for (int c = 0; c < COLUMN_COUNT; c++)
        if (*cell(in, in->cell_of[c]) && read_number(in, c, &row->of[columns[c].gives], error))
            return ALIGHT_BAD_INPUT;
    if (in->cell_of[DOWN] >= 0)
        row->of[RELATIVE_ALT_M] *= -1.0;
    reading_set_fix(row, row->of[LAT_DEG], row->of[LON_DEG]);
    for (quantity first = NORTH_M; first <= ROLL_DEG; first += ROLL_DEG - NORTH_M)
        if (isnan(row->of[first] + row->of[first + 1])) /* half of a pair tells nothing */
            row->of[first] = row->of[first + 1] = NAN;
    return ALIGHT_OK;
}

static alight_status add_row(const table *in, const reading *row, telemetry_log *log,
                             alight_error *error)
{
    const char *image = cell(in, in->image_cell);
    const double time_s = row->of[TIME_S];
    if (!*image && isnan(time_s))
        return REFUSE(error, "line %d has no image or time_s; fill it in, or remove the row",
                      in->line);
    if (*image &&
        !g_hash_table_insert(log->by_image, file_name_key(image), g_memdup2(row, sizeof *row)))
        return REFUSE(error, "line %d is a second row for %.100s; keep one", in->line, image);
    if (isnan(time_s))
        return ALIGHT_OK;
    if (!log->by_image && log->series->len > 0 &&
        time_s < g_array_index(log->series, reading, log->series->len - 1).of[TIME_S])
        return REFUSE(error, "line %d: time_s goes back to %.15g; sort one flight's rows by time",
                      in->line, time_s);
    g_array_append_val(log->series, *row);
    return ALIGHT_OK;
}

static alight_status read_table(table *in, const char *text, telemetry_log *log,
                                alight_error *error)
{
    if (!find_header(in, text)) {
        if (csv_check_end(&in->cursor, error) == ALIGHT_OK)
            REFUSE(error, "has no header with an image or time_s column; start it with a line "
                          "such as time_s,lat,lon,alt_m");
        return ALIGHT_BAD_INPUT;
    }
    if (read_header(in, error))
        return ALIGHT_BAD_INPUT;
    if (in->image_cell >= 0)
        log->by_image = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool any = false;
    while (next_row(in)) {
        if (filled_width(in) == 0 || (*cell(in, 0) == '#' && filled_width(in) < in->width))
            continue;
        reading row;
        if (read_row(in, &row, error) || add_row(in, &row, log, error))
            return ALIGHT_BAD_INPUT;
        any = true;
    }
    if (csv_check_end(&in->cursor, error))
        return ALIGHT_BAD_INPUT;
    g_array_sort(log->series, reading_compare_time);
    return any ? ALIGHT_OK : REFUSE(error, "has a header and no rows; export the log again");
}

alight_status telemetry_read(const char *path, telemetry_log *log, alight_error *error)
{
    *log = (telemetry_log){.series = g_array_new(FALSE, FALSE, sizeof(reading))};
    g_autofree char *text = file_text(path, 200, error);
    g_auto(csv_row) cells = csv_row_new();
    table in = {.cells = &cells};
    return !text || read_table(&in, text, log, error) ? file_blame(path, error) : ALIGHT_OK;
}

void telemetry_clear(telemetry_log *log)
{
    if (log->series)
        g_array_unref(log->series);
    if (log->by_image)
        g_hash_table_unref(log->by_image);
    *log = (telemetry_log){0};
}

const reading *telemetry_for_image(const telemetry_log *log, const char *path)
{
    g_autofree char *key = file_name_key(path);
    const reading *row = g_hash_table_lookup(log->by_image, key);
    char *dot = strrchr(key, '.');
    if (row || !dot)
        return row;
    *dot = '\0';
    return g_hash_table_lookup(log->by_image, key);
}
