/* A thread that may hang, as in a driver, a model or a disk, and so is waited for only so long. */
#ifndef ALIGHT_INPUT_ERRAND_H
#define ALIGHT_INPUT_ERRAND_H

#include <stdbool.h>

enum { ERRAND_PATIENCE_S = 10 };

typedef struct errand errand;

errand *errand_start(const char *name, void (*run)(void *data), void *data);

/* False if it is still running after that long. Nothing that it uses may then be freed, and the
 * program must leave by _exit. */
bool errand_finish(errand *task);

#endif
