/* What a mix file says of each part. */
#ifndef ALIGHT_DATASET_MIX_PARTS_H
#define ALIGHT_DATASET_MIX_PARTS_H

#include "dataset/read.h"

#include <jansson.h>

typedef struct {
    const char *name, *credit;     /* the second may be NULL */
    char *data, *images, *classes; /* paths; only the first is always there */
    dataset_format format;
    box_origin origin;
    dataset_split split;
    double share, keep_px;
    json_t *rename, *absent; /* an object and an array, of texts; or NULL */
} mix_part;

/* Of mix_part, which borrow from *file; the caller releases that, whatever the result. NULL on
 * failure, with a message that does not name the file. */
GArray *mix_parts_read(const char *path, json_t **file, alight_error *error);

/* Puts the part's name before the message. */
alight_status mix_part_blame(const mix_part *part, alight_error *error);

#endif
