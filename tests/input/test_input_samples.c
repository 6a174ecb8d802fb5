/* Real drones' files. The expected values are ExifTool's, or the files' own text. */
#include "harness.h"
#include "input/calibration.h"
#include "input/subtitles.h"

#include <stdio.h>

TEST(the_flights_metadata_agrees_with_their_reconstructions)
{
    const struct {
        const char *name;
        int photos;
        double lat_deg, lon_deg, down_m, pitch_deg; /* of the second photo */
    } flights[] = {{"brighton", 18, 46.8426907, -91.9944273, -40.1, 0.1},
                   {"sheffield", 24, 28.0416374, -82.6977352, 5.577, 14.9},
                   {"seneca", 20, 41.0347606, -83.3054654, -283.824, -1.4}};
    for (size_t i = 0; i < G_N_ELEMENTS(flights); i++) {
        g_autofree char *images =
            g_build_filename(ALIGHT_SHARED_DATA, "flights", flights[i].name, "images", NULL);
        g_autofree char *lens_path = g_build_filename(images, "..", "camera.yaml", NULL);
        alight_camera lens;
        assert_int_equal(calibration_read(lens_path, &lens, NULL), ALIGHT_OK);
        const outcome *result = SCAN(plain_options(), images);
        assert_int_equal(result->count, flights[i].photos);
        for (int k = 0; k < result->count; k++) {
            assert_near(result->frames[k].camera.fx_px / lens.fx_px, 1, 0.015);
            assert_int_equal(result->frames[k].given.starts_flight, k == 0);
        }
        const seen_frame *second = &result->frames[1];
        assert_near(second->lat_deg, flights[i].lat_deg, 1e-7);
        assert_near(second->lon_deg, flights[i].lon_deg, 1e-7);
        assert_near(second->pose.down_m, flights[i].down_m, 1e-3);
        assert_near(second->pose.pitch_deg + second->pose.mount_pitch_deg, flights[i].pitch_deg,
                    0.01);
    }
}

TEST(every_dji_subtitle_sample)
{
    const struct {
        const char *name;
        guint complete_subtitles;
        double lat_deg, lon_deg, alt_m; /* of the first subtitle */
    } samples[] = {{"MAVIC3.srt", 40, 3.41531, -3.3744, -2.4},
                   {"air2s.srt", 17, 41.424724, 2.234156, 117},
                   {"broken_incomplete.SRT", 19, -34.7383, -58.4563, 20.1},
                   {"m2zoom.SRT", 40, 31.452012, 74.398751, 213.983002},
                   {"matrice_300.srt", 48, 36.6146, -6.112, 0.3},
                   {"mavic_2pro_new.SRT", 40, -35.080155, -60.286702, NAN},
                   {"mavic_mini.SRT", 60, 48.0771, -121.7458, 200.7},
                   {"mavic_pro.SRT", 40, -20.2533, 149.0251, 1.9},
                   {"p4_rtk.SRT", 55, -34.237922, -58.851745, 85.8}};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path =
            g_build_filename(ALIGHT_SHARED_DATA, "subtitles", samples[i].name, NULL);
        subtitle_log log;
        assert_int_equal(subtitles_read(path, &log, NULL), ALIGHT_OK);
        assert_int_equal(log.series->len, samples[i].complete_subtitles);
        assert_true(isinf(log.zoom_changes_s));
        const double *of = g_array_index(log.series, reading, 0).of;
        const double alt_m = of[isnan(of[RELATIVE_ALT_M]) ? ABSOLUTE_ALT_M : RELATIVE_ALT_M];
        assert_near(of[LAT_DEG], samples[i].lat_deg, 1e-9);
        assert_near(of[LON_DEG], samples[i].lon_deg, 1e-9);
        assert_true(isnan(samples[i].alt_m) ? isnan(alt_m) : fabs(alt_m - samples[i].alt_m) < 1e-9);
        g_array_unref(log.series);
    }
}

TEST(a_ros_calibration)
{
    alight_camera lens;
    assert_int_equal(
        calibration_read(ALIGHT_SHARED_DATA "/calibration/camerav2_410x308.yaml", &lens, NULL),
        ALIGHT_OK);
    assert_near(lens.fy_px, 320.8674, 1e-4);
    assert_near(lens.distortion[1], -0.27184, 1e-5);
}

int main(void)
{
    if (!g_file_test(ALIGHT_SHARED_DATA, G_FILE_TEST_IS_DIR)) {
        puts("skipped: " ALIGHT_SHARED_DATA " is absent");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_flights_metadata_agrees_with_their_reconstructions),
        SCRATCH_TEST(every_dji_subtitle_sample), SCRATCH_TEST(a_ros_calibration)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
