/* Working arrays for g_autofree: zeroed, and not NULL even when empty. Clang's analyser does not
 * know the cleanup attribute, and takes each such array from g_new for a leak. */
#ifndef ALIGHT_RUN_SCRATCH_H
#define ALIGHT_RUN_SCRATCH_H

#include <stddef.h>

#define SCRATCH(type, count) ((type *)scratch_new((size_t)(count), sizeof(type)))

void *scratch_new(size_t count, size_t size_bytes);

#endif
