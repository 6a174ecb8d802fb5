#include "cli/scan_table.h"

#include "cli/console.h"
#include "report/text.h"

#define SITE_COLUMNS "%-9s  %-13s  %-10s  %s"

enum { MAX_SOURCE_COLUMNS = 48 }; /* a longer name widens its own row alone */

/* For the reasons that the user can do something about. */
static const struct {
    alight_why why;
    const char *text;
    const char *if_given; /* what the first asks for */
} advice[SCAN_TABLE_ADVICE] = {
    {ALIGHT_WHY_GRAVITY,
     "Slopes need the camera's tilt: give --telemetry with roll_deg and pitch_deg.\n"
     "For a video with DJI subtitles, say where the gimbal was set, as in --mount down.",
     "The camera's tilt is given, but is not sure enough to judge a slope against --max-slope."},
    {ALIGHT_WHY_SCALE,
     "Metres need GPS, or a barometer during a climb or descent: give "
     "--telemetry,\nor keep a DJI video's .SRT file beside it.",
     "Positions are given, but yield no metres. The flight must cover much more distance\nthan "
     "they are wrong by. If it does, check --mount, and that they are this flight's."},
    {ALIGHT_WHY_NO_MATCH,
     "Each picture must be sharp, and share about half of its ground with the "
     "one before.",
     NULL},
    {ALIGHT_WHY_TELEMETRY,
     "Check that the telemetry is this flight's and on its clock, and check "
     "--mount.",
     NULL},
};

/* Adding zero turns -0 into 0. */
static double tenths(double value)
{
    return round(value * 10) / 10 + 0.0;
}

static char *position_cell(const scan_record *record)
{
    const alight_site *site = &record->result->site;
    if (!isnan(record->lat_deg))
        return g_strdup_printf("%.6f, %.6f", record->lat_deg, record->lon_deg);
    if (!isnan(record->input->frame.pose.north_m + site->place.north_m))
        return g_strdup_printf("%.1f m north, %.1f m east", tenths(site->place.north_m),
                               tenths(site->place.east_m));
    return g_strdup_printf("pixel %.0f, %.0f", site->place.x_px, site->place.y_px);
}

static char *site_cells(const scan_record *record)
{
    const alight_result *result = record->result;
    if (!result->has_site)
        return g_strconcat("none (", alight_why_text(result->why_no_site), ")", NULL);
    const alight_site *site = &result->site;
    g_autofree char *slope = text_interval(site->slope_deg, site->slope_sigma_deg, "+/-");
    g_autofree char *radius =
        isnan(site->radius_m) ? g_strdup("unknown") : g_strdup_printf("%.1f", site->radius_m);
    g_autofree char *position = position_cell(record);
    g_autofree char *cells =
        g_strdup_printf(SITE_COLUMNS, text_site_status(site), slope, radius, position);
    return g_strconcat(cells, site->on_pad ? "; on a pad" : "", NULL);
}

static char *source_cell(const scan_record *record)
{
    g_autofree char *name = text_printable(record->input->name);
    g_autofree char *clock = text_clock(record->elapsed_s);
    return g_strjoin(" ", name, record->input->is_video ? clock : NULL, NULL);
}

static alight_why first_veto(const alight_result *result)
{
    for (int i = 0; i < result->pad_count; i++)
        if (result->pads[i].confirmed && result->pads[i].veto != ALIGHT_WHY_NONE)
            return result->pads[i].veto;
    return ALIGHT_WHY_NONE;
}

static char *format_row(scan_table *table, const scan_record *record)
{
    const alight_result *result = record->result;
    const bool has_height = !isnan(result->height_m);
    g_autofree char *source = source_cell(record);
    g_autofree char *site = site_cells(record);
    g_autofree char *height = has_height
                                  ? text_interval(result->height_m, result->height_sigma_m, "+/-")
                                  : g_strdup("none");
    const int columns = (int)g_utf8_strlen(source, -1);
    const int wanted = CLAMP(columns, (int)strlen("source"), MAX_SOURCE_COLUMNS);
    table->source_columns = MAX(table->source_columns, wanted);

    GString *row = g_string_new(NULL);
    g_string_printf(row, "%5ld  %s%*s  %-14s  %s", record->index, source,
                    MAX(table->source_columns - columns, 0), "", height, site);
    if (result->height_from == ALIGHT_FROM_STILL)
        g_string_append(row, "; height guessed from one picture");
    if (result->height_from == ALIGHT_FROM_PAD)
        g_string_append(row, "; height from the pad");
    if (result->person_count > 0)
        g_string_append_printf(row, "; people: %d", result->person_count);
    if (first_veto(result) != ALIGHT_WHY_NONE)
        g_string_append_printf(row, "; pad vetoed (%s)", alight_why_name(first_veto(result)));
    if (!has_height && result->why_no_height != result->why_no_site)
        g_string_append_printf(row, "; no height (%s)", alight_why_text(result->why_no_height));
    return g_string_free(row, FALSE);
}

/* At most a row a second, and while nothing changes one in ten seconds. */
static bool is_news(const scan_table *table, const scan_record *record)
{
    const alight_result *now = record->result, *shown = &table->shown;
    const double since_s = record->elapsed_s - table->shown_s + 1e-3;
    const bool changed =
        now->why_no_height != shown->why_no_height || now->why_no_site != shown->why_no_site ||
        now->height_from != shown->height_from ||
        (now->has_site &&
         (now->site.cleared != shown->site.cleared || now->site.on_pad != shown->site.on_pad)) ||
        fabs(now->height_m - shown->height_m) > 0.05 * shown->height_m ||
        fabs(log2(now->height_sigma_m / shown->height_sigma_m)) > 1;
    return !(since_s < (changed ? 1 : 10));
}

static void print_held_row(scan_table *table)
{
    if (!table->held_row)
        return;
    if (table->rows++ == 0)
        console_print("frame  %-*s  %-14s  " SITE_COLUMNS "\n", table->source_columns, "source",
                      "height (m)", "site", "slope (deg)", "radius (m)", "position");
    console_print("%s\n", table->held_row);
    g_free(g_steal_pointer(&table->held_row));
}

void scan_table_add(scan_table *table, const scan_record *record)
{
    const alight_result *result = record->result;
    table->frames++;
    table->heights += !isnan(result->height_m);
    table->candidates += result->has_site && !result->site.cleared;
    table->missing |= result->has_site ? result->site.missing : 0;
    table->cleared += result->has_site && result->site.cleared;
    const alight_pose *pose = &record->input->frame.pose;
    const bool given =
        result->why_no_site == ALIGHT_WHY_GRAVITY ? !isnan(pose->roll_deg) : !isnan(pose->north_m);
    for (int i = 0; i < SCAN_TABLE_ADVICE; i++) {
        table->advised[i] += result->why_no_site == advice[i].why;
        table->given[i] += result->why_no_site == advice[i].why && given && advice[i].if_given;
    }

    const bool stands_alone = record->input->starts_flight || !record->input->is_video;
    if (stands_alone)
        print_held_row(table);
    g_free(table->held_row);
    table->held_row = format_row(table, record);
    if (stands_alone || is_news(table, record)) {
        print_held_row(table);
        table->shown = *result;
        table->shown_s = record->elapsed_s;
    }
}

void scan_table_end(scan_table *table, long refusals)
{
    print_held_row(table);
    if (table->frames == 0)
        return;
    console_print(
        "\n%ld frame%s: a height in %ld, a candidate site in %ld, a cleared site in %ld.\n",
        table->frames, table->frames == 1 ? "" : "s", table->heights, table->candidates,
        table->cleared);
    if (table->rows < table->frames)
        console_print("%ld of them are shown; --json gives every frame.\n", table->rows);
    g_autofree char *missing = text_missing(table->missing);
    if (table->candidates > 0)
        console_print("A candidate is not cleared to land on. Not ruled out: %s.\n", missing);
    for (int i = 0; i < SCAN_TABLE_ADVICE && table->candidates + table->cleared == 0; i++)
        if (4 * table->advised[i] > table->frames)
            console_print("%s\n", 2 * table->given[i] > table->advised[i] ? advice[i].if_given
                                                                          : advice[i].text);
    if (refusals > 0)
        console_print("%ld input%s refused.\n", refusals, refusals == 1 ? " was" : "s were");
}
