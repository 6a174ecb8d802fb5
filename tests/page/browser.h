/* Loads a page in headless Chromium or Chrome, and asks it questions. */
#ifndef ALIGHT_TESTS_PAGE_BROWSER_H
#define ALIGHT_TESTS_PAGE_BROWSER_H

/* A name that would be markup, script or a formula if it were not kept as text. It has no slash,
 * so a file can bear it. */
#define HOSTILE_NAME "=1+1\"'><img src=x onerror=alert(1)><script>&amp;%s"

typedef struct browser browser;

/* Skips the running test if there is no browser; fails instead if ALIGHT_REQUIRE_BROWSER is set.
 * Fails if the page logs an error, asks for any other file, holds a script, an element that reports
 * do not use or a picture that does not decode, or is wider than a phone's window. */
browser *browser_open(const char *html_path);
void browser_close(browser *tab);

/* What browser_open would fail for, a line each, or "". Free it with g_free. */
char *browser_faults(const char *html_path);

int browser_count(browser *tab, const char *selector);

/* Fails unless an element that matches holds `part` in its text. */
void browser_expect_text(browser *tab, const char *selector, const char *part);

/* The value of a JavaScript expression. Free the text with g_free. */
double browser_number(browser *tab, const char *expression);
char *browser_text(browser *tab, const char *expression);

#endif
