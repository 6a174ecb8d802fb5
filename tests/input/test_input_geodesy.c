#include "geometry/geodesy.h"
#include "harness.h"

/* WGS 84's published lengths of one degree, over a hundredth of one. */
TEST(degrees_have_their_published_lengths)
{
    const struct {
        double lat_deg, north_m, east_m;
    } table[] = {{0, 110574, 111320}, {45, 111132, 78847}, {-60, 111412, 55800}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const double lat_deg = table[i].lat_deg;
        const geo_point origin = {lat_deg, 20.0};
        assert_near(geodesy_offset(origin, (geo_point){lat_deg + 0.01, 20.0}).north_m,
                    table[i].north_m / 100, 0.01);
        assert_near(geodesy_offset(origin, (geo_point){lat_deg, 19.99}).east_m,
                    -table[i].east_m / 100, 0.01);
    }
}

TEST(the_date_line_is_no_edge)
{
    assert_near(geodesy_offset((geo_point){0, 179.995}, (geo_point){0, -179.995}).east_m, 1113.2,
                0.01);
    assert_near(geodesy_point((geo_point){0, 179.995}, (geo_offset){0, 1113.2}).lon_deg, -179.995,
                1e-6);
}

TEST(offsets_come_back)
{
    for (int lat_deg = -90; lat_deg <= 90; lat_deg += 30) {
        const geo_point origin = {lat_deg, -91.9};
        const geo_offset back =
            geodesy_offset(origin, geodesy_point(origin, (geo_offset){7e4, -6e4}));
        assert_near(back.north_m, 7e4, 0.1);
        assert_near(back.east_m, -6e4, 0.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(degrees_have_their_published_lengths),
                                       cmocka_unit_test(the_date_line_is_no_edge),
                                       cmocka_unit_test(offsets_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
