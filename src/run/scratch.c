#include "run/scratch.h"

#include <glib.h>

void *scratch_new(size_t count, size_t size_bytes)
{
    return g_malloc0_n(MAX(count, 1), size_bytes);
}
