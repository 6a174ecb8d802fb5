#include <alight/alight.h>

const char *alight_version(void)
{
    return ALIGHT_VERSION;
}
