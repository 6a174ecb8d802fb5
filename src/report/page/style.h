/* The style sheet of every page. */
#ifndef ALIGHT_REPORT_PAGE_STYLE_H
#define ALIGHT_REPORT_PAGE_STYLE_H

extern const char style_of_text[], style_of_figures[];

#endif
