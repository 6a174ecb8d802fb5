/* What the scanner needs of any series of readings. */
#ifndef ALIGHT_TESTS_FUZZ_READINGS_H
#define ALIGHT_TESTS_FUZZ_READINGS_H

#include "fuzz.h"
#include "input/flight.h"

static inline void require_usable(flight_frame *flight, const reading *row)
{
    for (quantity i = 0; i < QUANTITY_COUNT; i++)
        REQUIRE(!isinf(row->of[i]));
    REQUIRE(!(fabs(row->of[LAT_DEG]) > 90) && !(fabs(row->of[LON_DEG]) > 180));
    (void)flight_pose(flight, row, (euler_angles){0});
}

static inline void require_series(const GArray *series)
{
    flight_frame flight = flight_begin();
    double last_s = -INFINITY;
    for (guint i = 0; i < series->len; i++) {
        const reading *row = &g_array_index(series, reading, i);
        REQUIRE(row->of[TIME_S] >= last_s);
        last_s = row->of[TIME_S];
        require_usable(&flight, row);
        const reading between = reading_at(series, last_s + 0.03);
        require_usable(&flight, &between);
    }
}

#endif
