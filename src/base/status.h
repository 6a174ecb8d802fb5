#ifndef ALIGHT_BASE_STATUS_H
#define ALIGHT_BASE_STATUS_H

#include <alight/alight.h>

/* Writes the message into error, which may be NULL, and returns status. */
__attribute__((format(printf, 3, 4))) alight_status alight_fail(alight_error *error,
                                                                alight_status status,
                                                                const char *format, ...);

#endif
