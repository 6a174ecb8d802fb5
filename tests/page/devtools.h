/* A headless Chromium, and its DevTools protocol over a pair of pipes. */
#ifndef ALIGHT_TESTS_PAGE_DEVTOOLS_H
#define ALIGHT_TESTS_PAGE_DEVTOOLS_H

#include <jansson.h>

typedef struct devtools devtools;

/* With one blank tab. NULL if no browser is installed. */
devtools *devtools_start(void);
void devtools_stop(devtools *link);

/* Takes the parameters, and returns the tab's result, which lasts until the next call. */
json_t *devtools_call(devtools *link, const char *method, json_t *parameters);

void devtools_await(devtools *link, const char *event);

/* Every event so far, borrowed. */
json_t *devtools_events(const devtools *link);

#endif
