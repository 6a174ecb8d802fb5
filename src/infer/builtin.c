#include "infer/builtin.h"

#include <alight/model.h>
#include <stdint.h>
#include <string.h>

/* C17 has no #embed, and an array of millions of numbers is slow to compile. */
#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 64\n" #name "_bytes:\n"                                                       \
            ".incbin \"" ALIGHT_MODEL_DIR "/" #name ".onnx\"\n" #name "_end:\n"                    \
            ".balign 4\n" #name "_size:\n"                                                         \
            ".long " #name "_end - " #name "_bytes\n"                                              \
            ".popsection");                                                                        \
    __attribute__((visibility("hidden"))) extern const char name##_bytes[];                        \
    __attribute__((visibility("hidden"))) extern const uint32_t name##_size

EMBED(alight);
EMBED(confirmer);

bool builtin_is_named(const char *path)
{
    return strcmp(path, ALIGHT_BUILTIN_MODEL) == 0;
}

const void *builtin_file(const char *path, size_t *size_bytes)
{
    const bool is_confirmer = strcmp(path, BUILTIN_CONFIRMER) == 0;
    *size_bytes = is_confirmer ? confirmer_size : alight_size;
    return is_confirmer ? confirmer_bytes : builtin_is_named(path) ? alight_bytes : NULL;
}
