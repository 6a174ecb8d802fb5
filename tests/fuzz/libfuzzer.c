/* A target as libFuzzer calls it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    alight_error error;
    (void)fuzz_try((byte_span){data, size}, &error);
    return 0;
}
