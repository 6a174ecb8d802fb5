/* Decodes the stills of a listing, the next few on other threads while the caller works. */
#ifndef ALIGHT_INPUT_PREFETCH_H
#define ALIGHT_INPUT_PREFETCH_H

#include "input/listing.h"
#include "input/source.h"

typedef struct still_prefetch still_prefetch;

/* Borrows items, which must not change. One thread means the caller's alone. */
still_prefetch *prefetch_create(const GArray *items, const source_options *options);
void prefetch_destroy(still_prefetch *prefetch); /* accepts NULL */

/* The picture of a still that has no refusal, valid until the next call; NULL on failure. Call once
 * for each such still, in order. */
const picture *prefetch_take(still_prefetch *prefetch, guint index, alight_error *error);

#endif
