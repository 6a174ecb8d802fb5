/* Code that is loaded only when it is needed. */
#ifndef ALIGHT_INPUT_MODULE_H
#define ALIGHT_INPUT_MODULE_H

#include <alight/alight.h>

/* Finds a symbol in a module, whose path is relative to the program's folder. It stays loaded. */
alight_status module_load(const char *what, const char *relative_path, const char *symbol,
                          void **address, alight_error *error);

#endif
