/* Words and figures for people, shared by the table and the pictures. Free results with g_free. */
#ifndef ALIGHT_REPORT_TEXT_H
#define ALIGHT_REPORT_TEXT_H

#include <alight/alight.h>

/* Valid UTF-8 with a ? for each character that could steer a terminal or reorder a line. */
char *text_printable(const char *text);

/* "36.7 +/- 0.5", with a second decimal where the deviation needs it; or "unknown". */
char *text_interval(double value, double sigma, const char *plus_minus);

/* "2:05.3" */
char *text_clock(double seconds);

/* "2 x person, 1 x car", in the order that each class first comes; or "nothing". Printable. */
char *text_tally(const alight_object *objects, int count);

/* "small obstacles and people": what a candidate has not ruled out. */
char *text_missing(unsigned missing);

/* "candidate" or "cleared"; static. */
const char *text_site_status(const alight_site *site);

#endif
