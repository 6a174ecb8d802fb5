/* Typed values from a file's metadata. Messages name the key and not the file. */
#ifndef ALIGHT_INFER_METADATA_H
#define ALIGHT_INFER_METADATA_H

#include "infer/keys.h"
#include "infer/preprocess.h"
#include "infer/session.h"

/* Finite numbers between commas, with or without brackets. *count is 0 if the key is absent. */
alight_status metadata_numbers(const onnx_session *session, const char *key, float *values,
                               int capacity, int *count, alight_error *error);

/* One number from low to high. These three leave the value as it is if the key is absent. */
alight_status metadata_number(const onnx_session *session, const char *key, double low, double high,
                              double *value, alight_error *error);
alight_status metadata_word(const onnx_session *session, const char *key,
                            const char *const *words, /* ends with NULL */
                            int *index, alight_error *error);
alight_status metadata_preprocessing(const onnx_session *session, preprocessing *steps,
                                     alight_error *error);

/* The shares of people and of water that count for this kind of picture; also left if absent. */
alight_status metadata_found(const onnx_session *session, bool simulated, double *people,
                             double *water, alight_error *error);

/* Calls put for each key. The value lasts for that call. */
void metadata_write_preprocessing(const preprocessing *steps,
                                  void (*put)(void *context, const char *key, const char *value),
                                  void *context);

#endif
