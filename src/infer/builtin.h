/* model/alight.onnx, which is part of the library. */
#ifndef ALIGHT_INFER_BUILTIN_H
#define ALIGHT_INFER_BUILTIN_H

#include <stdbool.h>
#include <stddef.h>

/* The lower share of real people that bench/real_targets.py has it locate. */
#define BUILTIN_REAL_PEOPLE_FOUND 0.53

bool builtin_is_named(const char *path);

/* Static. */
const void *builtin_model(size_t *size_bytes);

#endif
