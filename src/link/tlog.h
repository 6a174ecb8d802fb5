/* The telemetry log that ground stations open: each packet after its time, in big-endian
 * microseconds since 1970. */
#ifndef ALIGHT_LINK_TLOG_H
#define ALIGHT_LINK_TLOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* For link_options.on_packet, with g_get_real_time(). False if the write failed. */
bool tlog_write(FILE *stream, int64_t unix_us, const uint8_t *packet, size_t size);

#endif
