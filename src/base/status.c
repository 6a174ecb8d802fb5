#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

alight_status alight_fail(alight_error *error, alight_status status, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}
