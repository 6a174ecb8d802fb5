#include "link/tlog.h"

#include <glib.h>

bool tlog_write(FILE *stream, int64_t unix_us, const uint8_t *packet, size_t size)
{
    /* Some readers take the two lowest bits for the number of a link. */
    const guint64 stamp = GUINT64_TO_BE((guint64)unix_us & ~(guint64)3);
    return fwrite(&stamp, sizeof stamp, 1, stream) == 1 && fwrite(packet, size, 1, stream) == 1;
}
