#include "make_photo.h"

static seen_frame tagged(photo spec)
{
    return only_frame(plain_options(), write_jpeg("a.jpg", spec));
}

static alight_pose pose_of(photo spec)
{
    return only_frame(with_fov(), write_jpeg("a.jpg", spec)).pose;
}

static void check_refused(photo spec, const char *cause)
{
    const outcome *result = SCAN(plain_options(), write_jpeg("a.jpg", spec));
    assert_refusal(result, "a.jpg", cause);
    assert_contains(result->refusals[0].message, "--fov");
    assert_near(only_frame(with_fov(), "a.jpg").camera.fx_px, 80.0, 1e-9);
}

/* The truth is the lens over the sensor's width, from the makers' data sheets. */
TEST(the_35_mm_equivalent_allows_for_crops_of_the_sensor)
{
    const struct {
        photo spec;
        double sensor_width_mm;
    } cameras[] = {{{320, 240, .focal_mm = 3.61, .focal_35_mm = 20}, 6.25},
                   {{320, 180, .focal_mm = 3.61, .focal_35_mm = 20}, 6.25},
                   {{360, 240, .focal_mm = 8.8, .focal_35_mm = 24}, 13.2},
                   {{320, 180, .focal_mm = 8.8, .focal_35_mm = 24}, 13.2},
                   {{320, 240, .focal_mm = 8.8, .focal_35_mm = 24, .model = "FC6310"}, 11.73},
                   {{320, 240, .focal_mm = 12.0, .focal_35_mm = 24}, 17.3},
                   {{360, 240, .focal_mm = 35.0, .focal_35_mm = 35}, 36.0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cameras); i++) {
        const photo spec = cameras[i].spec;
        const alight_camera camera = tagged(spec).camera;
        assert_near(camera.fx_px / spec.width_px * cameras[i].sensor_width_mm / spec.focal_mm, 1,
                    0.005);
        assert_false(camera.calibrated);
    }
}

TEST(the_sensors_resolution_survives_a_resize)
{
    photo spec = {.focal_mm = 4.0,
                  .px_per_inch = {16000, 16000},
                  .big_endian = true,
                  .tagged_width_px = 4000,
                  .tagged_height_px = 3000};
    assert_near(tagged(spec).camera.fx_px, 160 * 4.0 / 6.35, 1e-6);
    spec.tagged_width_px = 160; /* an editor has rewritten the size alone */
    spec.tagged_height_px = 120;
    check_refused(spec, "no focal length");
    spec.focal_35_mm = 22;
    assert_near(tagged(spec).camera.fx_px, 160 * 4.0 / 6.35, 1.0);
}

TEST(a_doubtful_focal_length_is_refused)
{
    check_refused((photo){0}, "no focal length");
    check_refused((photo){.focal_mm = 4.0}, "no focal length");
    check_refused((photo){.focal_mm = 13, .px_per_inch = {276, 221}}, "no focal length");
    check_refused((photo){.focal_35_mm = 24, .zoom = 2.0}, "2x digital zoom");
    check_refused((photo){.focal_35_mm = 24, .tagged_width_px = 4000, .tagged_height_px = 2250},
                  "cropped");
    check_refused((photo){.focal_35_mm = 1}, "no real lens");
}

#define DJI_LENS                                                                                   \
    "d:CalibratedFocalLength='3600' d:CalibratedOpticalCenterX='2700' "                            \
    "d:CalibratedOpticalCenterY='1800' "                                                           \
    "d:DewarpData=' 2020-01-02;3700,3690,-20,40,-0.2,0.1,0.001,-0.002,-0.01' "

TEST(dji_calibration_is_scaled_to_the_file)
{
    photo spec = {540, 360, .focal_35_mm = 24, .dji = DJI_LENS "d:DewarpFlag='0'"};
    alight_camera camera = tagged(spec).camera;
    assert_true(camera.calibrated);
    assert_near(camera.fx_px, 370, 1e-9);
    assert_near(camera.fy_px, 369, 1e-9);
    assert_near(camera.cx_px, 267.5, 1e-9);
    assert_near(camera.cy_px, 183.5, 1e-9);
    assert_near(camera.distortion[3], -0.002, 1e-12);
    assert_near(camera.distortion[4], -0.01, 1e-12);

    spec.focal_35_mm = 160; /* the tele lens's photo, with the wide one's calibration */
    assert_near(tagged(spec).camera.fx_px, 2400, 1e-6);

    camera = tagged((photo){540, 360, .dji = DJI_LENS "d:DewarpFlag='1'"}).camera;
    assert_false(camera.calibrated);
    assert_near(camera.fx_px, 360, 1e-9);
    assert_near(camera.distortion[0], 0, 0);
}

TEST(png_and_tiff_carry_metadata_too)
{
    const photo spec = {360, 240, .focal_35_mm = 24, .dji = "d:RelativeAltitude='+12.5'"};
    const outcome *result =
        SCAN(plain_options(), write_png("a.png", spec), write_tiff("b.tif", spec));
    assert_int_equal(result->count, 2);
    for (int i = 0; i < 2; i++) {
        assert_near(result->frames[i].camera.fx_px, 240, 1e-6);
        assert_near(result->frames[i].pose.down_m, -12.5, 0);
    }
}

TEST(gps_becomes_metres_from_the_first_fix)
{
    write_jpeg("1.jpg", (photo){.has_gps = true});
    write_jpeg("2.jpg", (photo){.has_gps = true, .lat_deg = -45, .lon_deg = -70, .alt_m = -5});
    write_jpeg("3.jpg", (photo){.has_gps = true,
                                .lat_deg = -44.999,
                                .lon_deg = -70.001,
                                .alt_m = 7,
                                .big_endian = true});
    const seen_frame *frames = SCAN(with_fov(), ".")->frames;
    assert_true(isnan(frames[0].pose.north_m) && isnan(frames[0].pose.down_m));
    assert_near(frames[2].pose.north_m - frames[1].pose.north_m, 111.13, 0.02);
    assert_near(frames[2].pose.east_m - frames[1].pose.east_m, -78.85, 0.02);
    assert_near(frames[2].pose.down_m - frames[1].pose.down_m, -12, 1e-9);
    assert_near(frames[2].lat_deg, -44.999, 1e-7);
    assert_near(frames[2].lon_deg, -70.001, 1e-7);
    assert_true(isnan(frames[2].pose.pitch_deg));
}

static void write_altitudes(const char *path, double gps_alt_m, const char *dji)
{
    write_jpeg(path, (photo){.has_gps = true, .lat_deg = 1, .alt_m = gps_alt_m, .dji = dji});
}

TEST(a_flight_keeps_one_altitude_datum)
{
    write_altitudes("1.jpg", 240, "d:RelativeAltitude='+40.0'");
    write_altitudes("2.jpg", 243, "d:RelativeAltitude='+41.0'");
    write_altitudes("3.jpg", 245, NULL);
    const seen_frame *frames = SCAN(with_fov(), ".")->frames;
    assert_near(frames[1].pose.down_m - frames[0].pose.down_m, -1, 1e-9);
    assert_near(frames[2].pose.down_m - frames[1].pose.down_m, -2, 1e-9);
    assert_true(frames[2].pose.vertical_sigma_m > 3 * frames[1].pose.vertical_sigma_m);

    write_jpeg("0.jpg", (photo){.dji = "d:RelativeAltitude='+40.0'"});
    assert_true(isnan(SCAN(with_fov(), "0.jpg", "3.jpg")->frames[1].pose.down_m));
}

TEST(an_rtk_fix_is_finer_than_the_barometer)
{
    write_altitudes("1.jpg", 240, "d:RelativeAltitude='40' d:RtkFlag='50' d:RtkStdHgt='0.08'");
    write_altitudes("2.jpg", 243, "d:RelativeAltitude='41' d:RtkFlag='16'");
    const seen_frame *frames = SCAN(with_fov(), ".")->frames;
    assert_near(frames[1].pose.down_m - frames[0].pose.down_m, -3, 1e-9);
    assert_near(frames[0].pose.vertical_sigma_m, 0.08, 1e-9);
    assert_true(frames[0].pose.horizontal_sigma_m < 0.1);
    assert_true(frames[1].pose.horizontal_sigma_m > 0.5 && frames[1].pose.vertical_sigma_m > 1.0);
}

static alight_pose gimbal_pose(const char *roll, const char *pitch, const char *yaw)
{
    g_autofree char *dji =
        g_strdup_printf("d:GimbalRollDegree='%s' d:GimbalPitchDegree='%s' d:GimbalYawDegree='%s'",
                        roll, pitch, yaw);
    source_options options = with_fov();
    options.has_mount = true; /* which a gimbal must ignore */
    options.mount.pitch_deg = 20;
    return only_frame(options, write_jpeg("a.jpg", (photo){.dji = dji})).pose;
}

TEST(gimbal_angles_aim_the_camera)
{
    const double c = sqrt(0.75);
    alight_pose pose = gimbal_pose("+0.00", "-60.00", "+90.00");
    assert_axes(&pose, (vec3){0, 0.5, c}, (vec3){0, c, -0.5});
    assert_near(pose.yaw_deg, 90, 0);
    pose = gimbal_pose("180", "-90", "-90"); /* flying east, and reported flipped */
    assert_axes(&pose, (vec3){0, 0, 1}, (vec3){0, 1, 0});
    pose = gimbal_pose("180", "-60", "180"); /* facing north, and swung past the nadir */
    assert_axes(&pose, (vec3){-0.5, 0, c}, (vec3){c, 0, 0.5});
    pose = gimbal_pose("30", "-90", "0");
    assert_axes(&pose, (vec3){0, 0, 1}, (vec3){c, 0.5, 0});
    pose = pose_of((photo){.note_pitch_deg = -60, .note_yaw_deg = 90});
    assert_axes(&pose, (vec3){0, 0.5, c}, (vec3){0, c, -0.5});
}

TEST(an_absent_or_zero_gimbal_pitch_gives_no_tilt)
{
    const char *pitches[] = {"+0.00", "", "nan", "1e30"};
    for (size_t i = 0; i < G_N_ELEMENTS(pitches); i++)
        assert_true(isnan(gimbal_pose("0", pitches[i], "10").pitch_deg));
    assert_true(isnan(pose_of((photo){.note_yaw_deg = 90}).pitch_deg));
}

TEST(a_turned_picture_keeps_only_how_far_it_is_from_the_nadir)
{
    const alight_pose pose = pose_of((photo){120, 160, .note_pitch_deg = -75, .note_yaw_deg = 90});
    assert_true(isnan(pose.yaw_deg));
    assert_near(pose.mount_pitch_deg, 0, 1e-9);
    assert_near(pose.tilt_sigma_deg, 15, 0.1);
}

TEST(a_fixed_wing_gives_its_body_and_takes_the_mount)
{
    source_options options = with_fov();
    options.has_mount = true;
    options.mount.yaw_deg = 90;
    const photo spec = {.sensefly = "<s:RollAngle>-3</s:RollAngle><s:PitchAngle>7</s:PitchAngle>"
                                    "<s:Heading>221</s:Heading>"};
    const alight_pose pose = only_frame(options, write_jpeg("a.jpg", spec)).pose;
    assert_near(pose.roll_deg, -3, 0);
    assert_near(pose.pitch_deg, 7, 0);
    assert_near(pose.yaw_deg, 221, 0);
    assert_near(pose.mount_yaw_deg, 90, 0);
    assert_near(pose.tilt_sigma_deg, 5, 0);
}

TEST(damaged_metadata_does_not_lose_the_picture)
{
    const photo spec = {.time = "2024:05:01 12:00:00",
                        .zone = "+02:00",
                        .focal_35_mm = 24,
                        .has_gps = true,
                        .lat_deg = 5,
                        .note_pitch_deg = -80,
                        .note_yaw_deg = 5};
    assert_near(pose_of(spec).time_s, 1714557600, 0);
    g_autofree char *file = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents("a.jpg", &file, &size, NULL));
    const size_t exif_start = 24, exif_end = 22 + 256 * (guchar)file[22] + (guchar)file[23];
    for (size_t at = exif_start; at < exif_end + 200; at += at + 1 == exif_end ? 5 : 1) {
        file[at] = (char)~file[at];
        assert_true(g_file_set_contents_full("b.jpg", file, (gssize)size, 0, 0644, NULL));
        assert_int_equal(SCAN(with_fov(), "b.jpg")->count, 1);
        file[at] = (char)~file[at];
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_35_mm_equivalent_allows_for_crops_of_the_sensor),
        SCRATCH_TEST(the_sensors_resolution_survives_a_resize),
        SCRATCH_TEST(a_doubtful_focal_length_is_refused),
        SCRATCH_TEST(dji_calibration_is_scaled_to_the_file),
        SCRATCH_TEST(png_and_tiff_carry_metadata_too),
        SCRATCH_TEST(gps_becomes_metres_from_the_first_fix),
        SCRATCH_TEST(a_flight_keeps_one_altitude_datum),
        SCRATCH_TEST(an_rtk_fix_is_finer_than_the_barometer),
        SCRATCH_TEST(gimbal_angles_aim_the_camera),
        SCRATCH_TEST(an_absent_or_zero_gimbal_pitch_gives_no_tilt),
        SCRATCH_TEST(a_turned_picture_keeps_only_how_far_it_is_from_the_nadir),
        SCRATCH_TEST(a_fixed_wing_gives_its_body_and_takes_the_mount),
        SCRATCH_TEST(damaged_metadata_does_not_lose_the_picture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
