#include "input/telemetry.h"
#include "readings.h"

alight_status fuzz_one(byte_span input, alight_error *error)
{
    telemetry_log log;
    const alight_status status = telemetry_read(fuzz_put("a.csv", input), &log, error);
    if (status == ALIGHT_OK) {
        require_series(log.series);
        const reading *row = log.by_image ? telemetry_for_image(&log, "photos/A.jpg") : NULL;
        flight_frame flight = flight_begin();
        if (row)
            require_usable(&flight, row);
    }
    telemetry_clear(&log);
    return status;
}
