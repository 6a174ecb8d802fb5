/* Turns the command's inputs into the list of things to read, with photos in capture order. */
#ifndef ALIGHT_INPUT_LISTING_H
#define ALIGHT_INPUT_LISTING_H

#include "input/still.h"
#include "input/telemetry.h"

typedef enum { INPUT_STILL, INPUT_VIDEO, INPUT_LIVE } input_kind;

typedef struct {
    input_kind kind;
    char *address;      /* to open */
    char *path;         /* to show: the address without credentials */
    char *folder;       /* a still's, made absolute */
    char *refusal;      /* the cause and the fix, or NULL if nothing is known to be wrong */
    still_header still; /* its pose is the telemetry's, if there is any */
    double sort_time_s;
} input_item;

static inline input_item *item_at(const GArray *items, guint index)
{
    return &g_array_index(items, input_item, index);
}

/* An array of input_item that frees what they own. log may be NULL. */
GArray *listing_make(const char *const *inputs, int input_count, const telemetry_log *log);

/* An address without its user, password, query and fragment. The caller frees it. */
char *listing_public_address(const char *address);

#endif
