#ifndef ALIGHT_LINK_SERIAL_H
#define ALIGHT_LINK_SERIAL_H

#include <alight/alight.h>

/* Opens a device raw, 8N1, without flow control and without blocking. */
alight_status serial_open(const char *path, int baud, int *descriptor, alight_error *error);

#endif
