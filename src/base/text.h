/* A phrase built in pieces, for a message. What does not fit is left off. */
#ifndef ALIGHT_BASE_TEXT_H
#define ALIGHT_BASE_TEXT_H

#include <stddef.h>

/* Zero is an empty one. */
typedef struct {
    char bytes[200];
    size_t length;
} short_text;

__attribute__((format(printf, 2, 3))) void text_add(short_text *text, const char *format, ...);

#endif
