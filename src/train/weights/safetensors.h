/* Named tensors in a safetensors file: the length of a JSON header in 8 bytes, the header, and the
 * values, little-endian in C order. */
#ifndef ALIGHT_TRAIN_WEIGHTS_SAFETENSORS_H
#define ALIGHT_TRAIN_WEIGHTS_SAFETENSORS_H

#include <alight/alight.h>

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

enum { SAFETENSORS_MAX_RANK = 8 };

typedef struct {
    const char *name;
    int rank;
    int64_t shape[SAFETENSORS_MAX_RANK];
    const void *values; /* floats to write; those of an open file are read by safetensors_read */
} safetensor;

size_t safetensor_count(const safetensor *tensor);

/* Writes float32 tensors. metadata is NULL, or UTF-8 keys and values in turn that end with NULL.
 * False, with errno, if a write fails. */
bool safetensors_write(FILE *stream, const safetensor *tensors, int count,
                       const char *const *metadata);

typedef struct safetensors safetensors;

/* Checks the whole header against the file. On failure *out is NULL. */
alight_status safetensors_open(const char *path, safetensors **out, alight_error *error);
/* The same from bytes, which it refs. Messages call them `path`. */
alight_status safetensors_from_bytes(GBytes *bytes, const char *path, safetensors **out,
                                     alight_error *error);
void safetensors_close(safetensors *file); /* accepts NULL */

/* What these return is the file's, or NULL if absent. Only F32, F16 and BF16 tensors are found. */
const safetensor *safetensors_find(const safetensors *file, const char *name);
const char *safetensors_metadata(const safetensors *file, const char *key);
const json_t *safetensors_all_metadata(const safetensors *file);

/* Converts a tensor that safetensors_find gave into safetensor_count floats. */
void safetensors_read(const safetensor *found, float *values);

#endif
