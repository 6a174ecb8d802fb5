/* Each model has its own layout:
 *
 *   [latitude: 41.424724] [longitude: 2.234156] [rel_alt: 1.3 abs_alt: 118.3] [gb_pitch: -90 ...
 *   HOME(149.0251,-20.2532) ... GPS(149.0251,-20.2533,16) BAROMETER:1.9
 *   GPS (-58.851745, -34.237922, 15), D 698.70m, H 85.80m, G.PRY (-24.4, 0.0, 110.4)
 *   GPS(36.6146,-6.1120,0.0M) BAROMETER:0.3M
 *
 * GPS(...) has the longitude first when it ends in a count of satellites, and the latitude first
 * when it ends in an altitude with its unit. */
#include "input/subtitles.h"

#include "input/files.h"
#include "input/numbers.h"
#include <string.h>

typedef struct {
    double value;
    int decimals;
    const char *end;
} number;

/* The order of the two numbers in GPS(...). */
typedef struct {
    bool used;
    bool first_over_90, second_over_90;
    bool ends_in_count, ends_in_metres;
} order_evidence;

typedef struct {
    subtitle_log *log;
    order_evidence order;
    int decimals; /* the most that any coordinate has */
    double first_zoom[2];
} parser;

/* A number that runs into the end of the text may have been cut short. */
static number number_at(const char *text)
{
    number found = {NAN, 0, text};
    if (!text || text[strspn(text, " ")] == '\n')
        return found;
    char *end = NULL;
    const double value = g_ascii_strtod(text, &end);
    const char *point = memchr(text, '.', (size_t)(end - text));
    if (end > text && *end && fabs(value) < 1e6)
        found = (number){value, point ? (int)(end - point - 1) : 0, end};
    return found;
}

/* Where the value of "label: value", "label value" or "label (values" starts, or NULL. */
static const char *after(const char *cue, const char *label)
{
    for (const char *at = strstr(cue, label); at; at = strstr(at + 1, label)) {
        const char *end = at + strlen(label);
        const size_t gap = strspn(end, " :(");
        if (gap > 0 && (at == cue || !(g_ascii_isalnum(at[-1]) || strchr("._", at[-1]))))
            return end + gap;
    }
    return NULL;
}

static number labelled(const char *cue, const char *label)
{
    return number_at(after(cue, label));
}

static double metres(const char *cue, const char *label)
{
    const number found = labelled(cue, label);
    return !isnan(found.value) && g_str_has_prefix(found.end, "ft") ? 0.3048 * found.value
                                                                    : found.value;
}

static void triple(const char *cue, const char *label, number out[3])
{
    const char *at = after(cue, label);
    at = at && at[strcspn(at, ")\n")] == ')' ? at : NULL;
    for (int i = 0; i < 3; i++) {
        out[i] = number_at(at);
        at = at ? strpbrk(at, ",)") : NULL;
        at = at && *at == ',' ? at + 1 : NULL;
    }
}

/* Leaves the numbers of GPS(...) in the order of the file, for settle_order. */
static void read_position(parser *in, const char *cue, reading *row)
{
    number pair[3] = {labelled(cue, "latitude"), labelled(cue, "longitude")};
    if (isnan(pair[1].value))
        pair[1] = labelled(cue, "longtitude");
    if (isnan(pair[0].value)) {
        triple(cue, after(cue, "rtk") ? "rtk" : "gps", pair);
        if (isnan(pair[0].value + pair[1].value))
            return;
        const bool has_third = !isnan(pair[2].value), has_unit = has_third && *pair[2].end == 'm';
        in->order.used = true;
        in->order.first_over_90 |= fabs(pair[0].value) > 90.0;
        in->order.second_over_90 |= fabs(pair[1].value) > 90.0;
        in->order.ends_in_metres |= has_unit;
        in->order.ends_in_count |= has_third && !has_unit && pair[2].decimals == 0;
    }
    row->of[LAT_DEG] = pair[0].value;
    row->of[LON_DEG] = pair[1].value;
    in->decimals = MAX(in->decimals, MAX(pair[0].decimals, pair[1].decimals));
}

static void read_zoom(parser *in, const char *cue, double time_s)
{
    const double zoom[2] = {labelled(cue, "focal_len").value,
                            fmax(labelled(cue, "dzoom_ratio").value, labelled(cue, "dzoom").value)};
    for (int i = 0; i < 2; i++)
        if (isnan(in->first_zoom[i]))
            in->first_zoom[i] = zoom[i];
        else if (fabs(zoom[i] - in->first_zoom[i]) > 0.01 * in->first_zoom[i])
            in->log->zoom_changes_s = fmin(in->log->zoom_changes_s, time_s);
}

static void read_cue(parser *in, const char *cue, double time_s)
{
    static const char *const above_take_off[] = {"rel_alt", "barometer", "hb", "h"};
    reading row = reading_unknown();
    double *of = row.of;
    of[TIME_S] = time_s;
    read_position(in, cue, &row);
    for (size_t i = 0; i < G_N_ELEMENTS(above_take_off) && isnan(of[RELATIVE_ALT_M]); i++)
        of[RELATIVE_ALT_M] = metres(cue, above_take_off[i]);
    of[ABSOLUTE_ALT_M] = metres(cue, after(cue, "abs_alt") ? "abs_alt" : "altitude");
    of[RELATIVE_ALT_SIGMA_M] = BAROMETER_SIGMA_M;

    number gimbal[3];
    triple(cue, "g.pry", gimbal);
    reading_set_gimbal(&row, (euler_angles){gimbal[1].value, gimbal[0].value, gimbal[2].value});
    reading_set_gimbal(&row, (euler_angles){labelled(cue, "gb_roll").value,
                                            labelled(cue, "gb_pitch").value,
                                            labelled(cue, "gb_yaw").value});
    read_zoom(in, cue, time_s);
    if (!isnan(of[LAT_DEG]) || !isnan(of[RELATIVE_ALT_M]) || !isnan(of[ABSOLUTE_ALT_M]))
        g_array_append_val(in->log->series, row);
}

/* "00:01:02,500 --> ..." */
static double start_time_s(const char *line)
{
    g_autofree char *clock = g_strdelimit(g_strndup(line, strcspn(line, "-")), ",", '.');
    g_auto(GStrv) parts = g_strsplit(clock, ":", 3);
    if (g_strv_length(parts) != 3)
        return NAN;
    return 3600.0 * text_number(parts[0]) + 60.0 * text_number(parts[1]) + text_number(parts[2]);
}

static alight_status read_cues(parser *in, const char *text, alight_error *error)
{
    g_autoptr(GString) cue = g_string_new(NULL);
    double time_s = NAN;
    int line_number = 1;
    for (const char *line = text; *line; line_number++) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (g_strstr_len(line, (gssize)length, "-->")) {
            if (!isnan(time_s))
                read_cue(in, cue->str, time_s);
            g_string_truncate(cue, 0);
            time_s = start_time_s(line);
            if (isnan(time_s))
                return REFUSE(error,
                              "line %d has no time such as 00:01:02,500; copy the file again from "
                              "the drone, or give --telemetry CSV",
                              line_number);
        } else {
            for (size_t i = 0; i < length; i++)
                g_string_append_c(cue, g_ascii_tolower(line[i]));
        }
        line += length;
    }
    if (isnan(time_s))
        return REFUSE(error,
                      "has no subtitles; copy it again from the drone, or give --telemetry CSV");
    read_cue(in, cue->str, time_s);
    return ALIGHT_OK;
}

static void settle_positions(const parser *in)
{
    const order_evidence order = in->order;
    const bool by_range = order.first_over_90 != order.second_over_90;
    const bool swapped = order.used && (by_range ? order.first_over_90 : order.ends_in_count);
    in->log->order_is_unknown =
        order.used && !by_range && order.ends_in_count == order.ends_in_metres;
    const double step_m = 111e3 * pow(10.0, -in->decimals); /* the error of rounding is uniform */
    for (guint i = 0; i < in->log->series->len; i++) {
        reading *row = &g_array_index(in->log->series, reading, i);
        const double first = in->log->order_is_unknown ? NAN : row->of[LAT_DEG];
        const double second = row->of[LON_DEG];
        reading_set_fix(row, swapped ? second : first, swapped ? first : second);
        row->of[HORIZONTAL_SIGMA_M] = hypot(GPS_SIGMA_M, step_m / sqrt(12.0));
    }
}

/* A subtitle for every frame repeats the last measurement until the next, about ten times a second.
 * The repeats are dropped, so that motion is smooth; a value held for longer is a hover. */
static void drop_repeats(GArray *series, quantity first, quantity last)
{
    const double longest_hold_s = 0.25;
    const reading *kept = NULL;
    for (guint i = 0; i + 1 < series->len; i++) {
        reading *row = &g_array_index(series, reading, i);
        if (kept && row->of[first] == kept->of[first] && row->of[last] == kept->of[last] &&
            row->of[TIME_S] - kept->of[TIME_S] < longest_hold_s)
            row->of[first] = row->of[last] = NAN;
        else
            kept = row;
    }
}

alight_status subtitles_read(const char *path, subtitle_log *log, alight_error *error)
{
    *log = (subtitle_log){g_array_new(FALSE, FALSE, sizeof(reading)), INFINITY, false};
    parser in = {.log = log, .first_zoom = {NAN, NAN}};
    g_autofree char *text = file_text(path, 200, error);
    if (!text || read_cues(&in, text, error)) {
        g_array_unref(g_steal_pointer(&log->series));
        return file_blame(path, error);
    }
    g_array_sort(log->series, reading_compare_time);
    settle_positions(&in);
    drop_repeats(log->series, LAT_DEG, LON_DEG);
    drop_repeats(log->series, RELATIVE_ALT_M, RELATIVE_ALT_M);
    drop_repeats(log->series, ABSOLUTE_ALT_M, ABSOLUTE_ALT_M);
    return ALIGHT_OK;
}

char *subtitles_beside(const char *video_path)
{
    g_autofree char *folder_path = g_path_get_dirname(video_path);
    g_autofree char *stem = g_path_get_basename(video_path);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_autofree char *wanted = g_strconcat(stem, ".srt", NULL);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    char *found = NULL;
    for (const char *name = folder ? g_dir_read_name(folder) : NULL; name;
         name = g_dir_read_name(folder))
        if (g_ascii_strcasecmp(name, wanted) == 0 && (!found || g_str_has_prefix(name, stem))) {
            g_free(found);
            found = g_build_filename(folder_path, name, NULL);
        }
    return found;
}
