/* All that the program prints, so that results, messages and the progress bar never garble each
 * other. */
#ifndef ALIGHT_CLI_CONSOLE_H
#define ALIGHT_CLI_CONSOLE_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* To standard output, at once. Users' text must have been through text_printable. */
void console_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As one line. Takes the reference; flags are Jansson's. */
void console_print_json(json_t *value, size_t flags);

/* True once standard output has been closed or has filled up. */
bool console_is_broken(void);

/* One line to standard error, without control characters. */
void console_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_note(const char *text); /* likewise, for what is no error */

/* Shows a bar on a terminal, once the work has proved long. share is 0 to 1, or NAN if endless. */
void console_progress(double share, long frames);
void console_status(const char *line); /* in the place of the bar */
void console_hide_progress(void);

#endif
