/* Elevation models in each projection, unit and wrapping. */
#include "fixtures.h"
#include "input/harness.h"

#include <cpl_conv.h>
#include <gdal.h>

static const geo_point site = {SITE_LAT_DEG, SITE_LON_DEG};

/* The site is on zone 32's middle meridian, 5,207,247 m along it from the equator. */
#define SITE_NORTHING_M (0.9996 * 5207247.0)
static const test_dem utm = {
    .crs = "EPSG:32632", .middle_x = 500000, .middle_y = SITE_NORTHING_M, .cell = 25, .base = 400};

static alight_error refusal;

/* NAN if the model or the point is refused. */
static double ground_with(dem_options options, geo_point point)
{
    elevation_model *dem = NULL;
    double ground_m = NAN;
    if (dem_open(&options, &dem, &refusal) == ALIGHT_OK)
        dem_ground(dem, point, &ground_m, &refusal);
    dem_close(dem);
    return ground_m;
}

static double ground(const char *path, geo_point point)
{
    return ground_with((dem_options){path, NULL, NAN}, point);
}

static void assert_refused(const char *path, geo_point point, const char *cause)
{
    assert_true(isnan(ground(path, point)));
    assert_contains(refusal.message, cause);
}

TEST(slopes_are_interpolated_in_any_projection)
{
    const geo_point away = geodesy_point(site, (geo_offset){.north_m = 110, .east_m = -60});
    test_dem slope = utm;
    slope.per_x = 0.1;
    slope.per_y = 0.3;
    assert_near(ground(write_dem("utm.tif", slope), away), 400 + 0.9996 * (33 - 6), 0.05);
    const test_dem degrees = {.crs = "EPSG:4326",
                              .middle_x = 351,
                              .middle_y = -47,
                              .cell = 0.001,
                              .base = 100,
                              .per_x = 1000,
                              .per_y = 2000};
    assert_near(ground(write_dem("360.tif", degrees), (geo_point){-47.0012, -8.9967}),
                100 + 3.3 - 2.4, 1e-6);
    const test_dem mercator = {.crs = "EPSG:3857",
                               .middle_x = 6378137 * 9 * G_PI / 180,
                               .middle_y = 6378137 * asinh(tan(47 * G_PI / 180)),
                               .cell = 10,
                               .base = 50,
                               .per_x = 1,
                               .per_y = 1};
    assert_near(ground(write_dem("mercator.tif", mercator), site), 50, 1e-3);
}

TEST(heights_come_in_any_unit)
{
    test_dem spec = utm;
    spec.unit = "Feet";
    assert_near(ground(write_dem("a.tif", spec), site), 121.92, 1e-9);
    assert_near(ground_with((dem_options){"a.tif", NULL, 1}, site), 400, 1e-9);
    spec.scale = 0.5;
    spec.offset = 100;
    assert_near(ground(write_dem("a.tif", spec), site), 91.44, 1e-9);
    spec.unit = "fathom";
    assert_refused(write_dem("a.tif", spec), site, "--dem-unit");
    spec = utm;
    spec.crs = "EPSG:32632+6360"; /* heights in US survey feet */
    assert_near(ground(write_dem("a.tif", spec), site), 400 * 1200.0 / 3937, 1e-6);
    spec.crs = "+proj=utm +zone=32 +datum=WGS84 +units=ft";
    spec.middle_x /= 0.3048;
    spec.middle_y /= 0.3048;
    assert_refused(write_dem("a.tif", spec), site, "--dem-unit");
    assert_near(ground_with((dem_options){"a.tif", NULL, dem_unit_m("ft")}, site), 121.92, 1e-9);
}

TEST(voids_are_named_and_never_blended_in)
{
    const geo_point beside = geodesy_point(site, (geo_offset){.east_m = 127});
    const double holes[] = {12, -9999, -32768, NAN, 3e38};
    for (size_t i = 0; i < G_N_ELEMENTS(holes); i++) {
        test_dem spec = utm;
        spec.hole = holes[i];
        spec.hole_is_declared = i == 0;
        assert_refused(write_dem("a.tif", spec), site, "void");
        assert_near(ground("a.tif", beside), 400, 1e-9);
    }
    assert_refused("a.tif", (geo_point){47.1, 9}, "outside");
    assert_refused("a.tif", (geo_point){0.1, 99}, "outside");
}

TEST(what_is_no_elevation_model_is_refused)
{
    assert_refused("absent.tif", site, "absent.tif: cannot be read");
    assert_refused("/vsimem/a.tif", site, "cannot be read");
    assert_refused(write_text("a.tif", "words"), site, "does not read it");
    assert_refused(write_text("a.zip", "words"), site, "no elevation model");
    assert_refused(write_site_photo("p.jpg", 0, 1, NULL), site, "colour picture");
    assert_refused(cut_short(write_dem("cut.tif", utm), 0.2), site, "damaged");
    test_dem spec = utm;
    spec.crs = NULL;
    assert_refused(write_dem("b.tif", spec), site, "--dem-crs");
    assert_near(ground_with((dem_options){"b.tif", "EPSG:32632", NAN}, site), 400, 1e-9);
}

TEST(archives_and_huge_models_are_read_in_place)
{
    write_dem("a.tif", utm);
    assert_int_equal(CPLCopyFile("/vsizip/one.zip/tiles/a.tif", "a.tif"), 0);
    assert_int_equal(CPLCopyFile("/vsizip/one.zip/read me.txt", write_text("r", "words")), 0);
    assert_int_equal(CPLCopyFile("/vsigzip/a.tif.gz", "a.tif"), 0);
    assert_near(ground("one.zip", site), 400, 1e-9);
    assert_near(ground("a.tif.gz", site), 400, 1e-9);
    assert_int_equal(CPLCopyFile("/vsizip/two.zip/a.tif", "a.tif"), 0);
    assert_int_equal(CPLCopyFile("/vsizip/two.zip/b.tif", "a.tif"), 0);
    assert_refused("two.zip", site, "several rasters");
    /* 800 GB, if it were read whole. */
    write_text("huge.vrt",
               "<VRTDataset rasterXSize='400000' rasterYSize='500000'><SRS>EPSG:32632</SRS>"
               "<GeoTransform>300000,1,0,5505000,0,-1</GeoTransform><VRTRasterBand "
               "dataType='Float32' band='1'>"
               "<SimpleSource><SourceFilename relativeToVRT='1'>a.tif</SourceFilename>"
               "<SrcRect xOff='0' yOff='0' xSize='100' ySize='100'/>"
               "<DstRect xOff='199000' yOff='299000' xSize='2000' ySize='2000'/></SimpleSource>"
               "</VRTRasterBand></VRTDataset>");
    assert_near(ground("huge.vrt", site), 400, 1e-9);
}

/* A tile is rows of big-endian heights from the north-west, the outer ones on whole degrees. */
TEST(srtm_tiles_agree_with_their_bytes)
{
    g_autofree char *path = shared_path("elevation/N44W072.hgt");
    g_autofree char *zipped = shared_path("elevation/N10W110.hgt.zip");
    g_autofree char *bytes = file_contents(path);
    const uint8_t *summit = (const uint8_t *)bytes + 2 * (875 * 1201 + 836);
    assert_true(summit[0] * 256 + summit[1] > 1800);
    assert_near(ground(path, (geo_point){45 - 875 / 1200.0, -72 + 836 / 1200.0}),
                summit[0] * 256 + summit[1], 1e-3);
    assert_near(ground(zipped, (geo_point){10.9, -109.9}), 0, 0); /* the Pacific */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(slopes_are_interpolated_in_any_projection),
        SCRATCH_TEST(heights_come_in_any_unit),
        SCRATCH_TEST(voids_are_named_and_never_blended_in),
        SCRATCH_TEST(what_is_no_elevation_model_is_refused),
        SCRATCH_TEST(archives_and_huge_models_are_read_in_place),
        SCRATCH_TEST(srtm_tiles_agree_with_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
