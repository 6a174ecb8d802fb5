#include "cli/console.h"

#include "report/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool broken;
static struct {
    gint64 began_us, drawn_us;
    int columns; /* now on the screen */
} bar;

void console_hide_progress(void)
{
    if (bar.columns > 0)
        (void)fprintf(stderr, "\r%*s\r", bar.columns, "");
    bar.columns = 0;
}

void console_print(const char *format, ...)
{
    if (broken)
        return;
    console_hide_progress();
    va_list arguments;
    va_start(arguments, format);
    broken = vprintf(format, arguments) < 0 || fflush(stdout) != 0;
    va_end(arguments);
    if (broken && errno != EPIPE) /* a reader that has had enough needs no telling */
        console_error("standard output cannot be written (%s); send it somewhere else",
                      g_strerror(errno));
}

void console_print_json(json_t *value, size_t flags)
{
    char *line = json_dumps(value, flags);
    if (!line)
        g_error("out of memory"); /* as any of GLib's allocations would end */
    console_print("%s\n", line);
    free(line);
    json_decref(value);
}

bool console_is_broken(void)
{
    return broken;
}

void console_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    console_hide_progress();
    (void)fprintf(stderr, "alight: %s\n", printable);
}

void console_note(const char *text)
{
    g_autofree char *printable = text_printable(text);
    console_hide_progress();
    (void)fprintf(stderr, "%s\n", printable);
}

static char *progress_line(double share, long frames, double elapsed_s)
{
    enum { CELLS = 24 };
    const double rate = frames / elapsed_s;
    if (!(share > 0))
        return g_strdup_printf("%ld frames, %.1f/s; Ctrl-C stops", frames, rate);
    g_autofree char *done = g_strnfill((gsize)(fmin(share, 1) * CELLS), '#');
    const double left_s = ceil(elapsed_s * fmax(1 - share, 0) / share);
    return g_strdup_printf("[%-*s] %3.0f%%  %ld frames, %.1f/s, %.0f:%02.0f left", CELLS, done,
                           100 * share, frames, rate, floor(left_s / 60), fmod(left_s, 60));
}

static bool is_time_to_draw(void)
{
    const gint64 quiet_us = 500000, redraw_us = 100000, now_us = g_get_monotonic_time();
    if (!bar.began_us)
        bar.began_us = now_us;
    return now_us - bar.began_us >= quiet_us &&
           (bar.columns == 0 || now_us - bar.drawn_us >= redraw_us) && isatty(STDERR_FILENO);
}

void console_status(const char *line)
{
    if (!is_time_to_draw())
        return;
    /* A line that wraps could not be taken back. */
    struct winsize window = {0};
    const int room =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : 79;
    bar.columns = MIN(room, MAX(bar.columns, (int)strlen(line)));
    bar.drawn_us = g_get_monotonic_time();
    (void)fprintf(stderr, "\r%-*.*s", bar.columns, bar.columns, line);
}

void console_progress(double share, long frames)
{
    if (!is_time_to_draw())
        return;
    g_autofree char *line = progress_line(
        share, frames, (double)(g_get_monotonic_time() - bar.began_us) / G_USEC_PER_SEC);
    console_status(line);
}
