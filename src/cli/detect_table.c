#include "cli/detect_table.h"

#include "cli/console.h"
#include "report/text.h"

#include <math.h>

/* Pads text to a column's width. A longer text widens its own row alone. */
static void add_cell(GString *row, const char *text, int columns)
{
    g_autofree char *printable = text_printable(text);
    g_string_append_printf(row, "%s%*s  ", printable,
                           MAX(columns - (int)g_utf8_strlen(printable, -1), 0), "");
}

static void add_detail(GString *row, const alight_detail *detail)
{
    if (!isnan(detail->slope_deg.value))
        g_string_append_printf(row, "  slope %.1f +/- %.1f deg", detail->slope_deg.value,
                               detail->slope_deg.sigma);
    if (!isnan(detail->centre_x_px)) /* from the corner, as the box is */
        g_string_append_printf(row, "  centre %.1f, %.1f", detail->centre_x_px + 0.5,
                               detail->centre_y_px + 0.5);
}

void detect_table_begin(detect_table *table, const char *const *class_names, int class_count)
{
    table->class_columns = (int)strlen("nothing");
    for (int i = 0; i < class_count; i++)
        table->class_columns = MAX(table->class_columns, MIN((int)strlen(class_names[i]), 24));
}

/* At most a frame a second, and while nothing changes one in ten seconds. */
static bool is_news(const detect_table *table, const source_frame *input, const char *tally)
{
    if (!input->is_video || input->starts_flight)
        return true;
    const double since_s = input->frame.pose.time_s - table->shown_s + 1e-3;
    return since_s >= (g_strcmp0(tally, table->shown_tally) ? 1 : 10);
}

static void print_rows(detect_table *table, const detect_record *record)
{
    const source_frame *input = record->input;
    g_autofree char *clock = text_clock(input->frame.pose.time_s);
    g_autofree char *source = g_strjoin(" ", input->name, input->is_video ? clock : NULL, NULL);
    const int wanted = CLAMP((int)g_utf8_strlen(source, -1), (int)strlen("source"), 48);
    table->source_columns = MAX(table->source_columns, wanted);
    if (table->frames_shown++ == 0)
        console_print("frame  %-*s  %-*s  score       x       y   width  height%s\n",
                      table->source_columns, "source", table->class_columns, "class",
                      record->details ? "  detail" : "");
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int i = 0; i < MAX(record->object_count, 1); i++) {
        g_string_append_printf(rows, "%5ld  ", record->index);
        add_cell(rows, source, table->source_columns);
        if (record->object_count == 0) {
            g_string_append(rows, "nothing\n");
            break;
        }
        const alight_object *object = &record->objects[i];
        add_cell(rows, object->class_name, table->class_columns);
        g_string_append_printf(rows, "%5.2f  %6.0f  %6.0f  %6.0f  %6.0f", object->score,
                               object->box.x_px, object->box.y_px, object->box.width_px,
                               object->box.height_px);
        if (record->details)
            add_detail(rows, &record->details[i]);
        g_string_append_c(rows, '\n');
    }
    console_print("%s", rows->str);
}

void detect_table_add(detect_table *table, const detect_record *record)
{
    table->frames++;
    table->frames_with_objects += record->object_count > 0;
    table->objects += record->object_count;
    g_autofree char *tally = text_tally(record->objects, record->object_count);
    if (!is_news(table, record->input, tally))
        return;
    print_rows(table, record);
    g_free(table->shown_tally);
    table->shown_tally = g_steal_pointer(&tally);
    table->shown_s = record->input->frame.pose.time_s;
}

void detect_table_end(detect_table *table, long refusals)
{
    g_clear_pointer(&table->shown_tally, g_free);
    if (table->frames == 0)
        return;
    console_print("\n%ld frame%s: %ld object%s, in %ld of them.\n", table->frames,
                  table->frames == 1 ? "" : "s", table->objects, table->objects == 1 ? "" : "s",
                  table->frames_with_objects);
    if (table->frames_shown < table->frames)
        console_print("%ld of the frames are shown; --json gives every one.\n",
                      table->frames_shown);
    if (refusals > 0)
        console_print("%ld input%s refused.\n", refusals, refusals == 1 ? " was" : "s were");
}
