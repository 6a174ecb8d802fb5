/* A report as one HTML file that needs no network and runs no script.
 *
 * Things appear in the order in which they are added. Every call copies what it is given. All text
 * is plain text, of any bytes: nothing in it is markup. Titles and notes may be NULL. */
#ifndef ALIGHT_REPORT_PAGE_PAGE_H
#define ALIGHT_REPORT_PAGE_PAGE_H

#include <alight/alight.h>

#include <glib.h>

typedef struct page page;

page *page_new(const char *title, const char *subtitle);
void page_free(page *sheet); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page, page_free)

/* Ends what is open and writes the file, whole or not at all. It replaces nothing. */
alight_status page_save(page *sheet, const char *path, alight_error *error);

/* Sections are listed at the top of a page that has three or more. */
G_GNUC_PRINTF(2, 3) void page_section(page *sheet, const char *format, ...);
G_GNUC_PRINTF(2, 3) void page_subsection(page *sheet, const char *format, ...);

G_GNUC_PRINTF(2, 3) void page_text(page *sheet, const char *format, ...);
G_GNUC_PRINTF(2, 3) void page_note(page *sheet, const char *format, ...); /* small print */

/* A conclusion that stands out: its subject, such as a model's name, and a sentence. */
G_GNUC_PRINTF(3, 4) void page_finding(page *sheet, const char *subject, const char *format, ...);

typedef struct {
    const char *label;
    double value; /* NAN shows a dash */
    int decimals;
    const char *unit, *note; /* "%"; "95 % interval 71.2 to 74.0" */
} page_headline;

/* A row of large figures. */
void page_headlines(page *sheet, const page_headline *figures, int count);

/* Groups, which nest; page_end closes the last one begun. Charts and pictures in a grid stand side
 * by side, up to `columns` (2 to 4) where the window is wide enough. A fold opens on a click. */
void page_begin_grid(page *sheet, int columns);
G_GNUC_PRINTF(2, 3) void page_begin_fold(page *sheet, const char *format, ...);
void page_end(page *sheet);

#endif
