/* model/alight.onnx and model/confirmer.onnx, which are part of the library. */
#ifndef ALIGHT_INFER_BUILTIN_H
#define ALIGHT_INFER_BUILTIN_H

#include <stdbool.h>
#include <stddef.h>

/* The lower share of real people that bench/real_targets.py has it locate, without its
 * confirmer. */
#define BUILTIN_REAL_PEOPLE_FOUND 0.53

/* And the lower share of those that its confirmer then keeps. */
#define BUILTIN_REAL_PEOPLE_KEPT 0.92

#define BUILTIN_CONFIRMER "builtin confirmer" /* in place of a path */

bool builtin_is_named(const char *path); /* the model, not its confirmer */

/* Static; NULL if the path names neither. */
const void *builtin_file(const char *path, size_t *size_bytes);

#endif
