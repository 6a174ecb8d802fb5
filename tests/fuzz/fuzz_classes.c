#include "fuzz.h"
#include "input/class_list.h"

alight_status fuzz_one(byte_span input, alight_error *error)
{
    g_autoptr(GPtrArray) names = class_list_read(fuzz_put("a.txt", input), error);
    if (!names)
        return ALIGHT_BAD_INPUT;
    REQUIRE(names->len > 0);
    for (guint i = 0; i < names->len; i++)
        REQUIRE(*(char *)names->pdata[i] && g_utf8_validate(names->pdata[i], -1, NULL));
    return ALIGHT_OK;
}
