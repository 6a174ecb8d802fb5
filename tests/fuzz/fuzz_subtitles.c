#include "input/subtitles.h"
#include "readings.h"

alight_status fuzz_one(byte_span input, alight_error *error)
{
    subtitle_log log;
    if (subtitles_read(fuzz_put("a.srt", input), &log, error))
        return ALIGHT_BAD_INPUT;
    require_series(log.series);
    g_array_unref(log.series);
    return ALIGHT_OK;
}
