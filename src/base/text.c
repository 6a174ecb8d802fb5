#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_add(short_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length, format,
                    arguments);
    va_end(arguments);
    text->length = strlen(text->bytes);
}
