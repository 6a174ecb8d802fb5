#include "infer/builtin.h"

#include <alight/model.h>
#include <stdint.h>
#include <string.h>

/* C17 has no #embed, and an array of millions of numbers is slow to compile. */
__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        "builtin_bytes:\n"
        ".incbin \"" ALIGHT_MODEL_FILE "\"\n"
        "builtin_end:\n"
        ".balign 4\n"
        "builtin_size:\n"
        ".long builtin_end - builtin_bytes\n"
        ".popsection");

__attribute__((visibility("hidden"))) extern const char builtin_bytes[];
__attribute__((visibility("hidden"))) extern const uint32_t builtin_size;

bool builtin_is_named(const char *path)
{
    return strcmp(path, ALIGHT_BUILTIN_MODEL) == 0;
}

const void *builtin_model(size_t *size_bytes)
{
    *size_bytes = builtin_size;
    return builtin_bytes;
}
