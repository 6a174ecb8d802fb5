#include "make_photo.h"

#define SIZE "image_width: 640\nimage_height: 480\n"
#define MATRIX                                                                                     \
    "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [500, 0, 321.5, 0, 504, 237.5, 0, 0, 1]\n"
#define LENS(model, data)                                                                          \
    "distortion_model: " model "\ndistortion_coefficients:\n  data: [" data "]\n"
#define PLUMB_BOB LENS("plumb_bob", "-0.1, 0.02, 0.001, 0.002, 0.003")

static const outcome *scan_with(const char *calibration, photo spec)
{
    source_options options = plain_options();
    options.camera_path = write_text("lens", calibration);
    return SCAN(options, write_jpeg("a.jpg", spec));
}

static alight_camera camera_from(const char *calibration)
{
    const outcome *result = scan_with(calibration, (photo){.focal_35_mm = 50});
    if (result->count != 1)
        fail_msg("%s", result->refusals[0].message);
    return result->frames[0].camera;
}

TEST(every_dialect_gives_the_same_lens_at_the_pictures_size)
{
    const char *files[] = {
        SIZE MATRIX PLUMB_BOB "projection_matrix:\n  data: [1, 2, 3]\n",
        "\uFEFF# by hand\r\n" PLUMB_BOB MATRIX SIZE,
        "%YAML:1.0\n---\ncalibration_time: \"Mon 1 Jan\"\n" SIZE
        "cameraMatrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n"
        "   data: [ 5.0e+02, 0., 3.215e+02, 0.,\n       504., 237.5, 0., 0., 1. ]\n"
        "distCoeffs: !!opencv-matrix\n   rows: 5\n   cols: 1\n   dt: d\n"
        "   data: [ -1.e-01, 0.02, 0.001, 0.002, 0.003 ]\n",
        "header:\n  stamp:\n    secs: 1\nheight: 480\nwidth: 640\n"
        "D: [-0.1, 0.02, 0.001, 0.002, 0.003]\nK: [500, 0, 321.5, 0, 504, 237.5, 0, 0, 1]\n"
        "roi:\n  height: 0\n  width: 0\n---\n",
        "{\n\t\"image_size\": [640, 480],\n\t\"camera_matrix\": [[500, 0, 321.5], [0, 504, 237.5], "
        "[0, 0, 1]],\n\t\"dist_coeffs\": [[-0.1, 0.02, 0.001, 0.002, 0.003]]\n}\n",
        "<?xml version=\"1.0\"?>\n<opencv_storage>\n<image_Width>640</image_Width>"
        "<image_Height>480</image_Height>\n<Camera_Matrix type_id=\"opencv-matrix\"><rows>3</rows>"
        "<data>\n 500. 0. 321.5 0. 504.\n 237.5 0. 0. 1.</data></Camera_Matrix>\n"
        "<Distortion_Coefficients><rows>5</rows><data>-0.1 0.02 0.001 0.002 0.003</data>"
        "</Distortion_Coefficients></opencv_storage>\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const alight_camera camera = camera_from(files[i]);
        assert_true(camera.calibrated);
        assert_int_equal(camera.lens_model, ALIGHT_LENS_RADIAL_TANGENTIAL);
        assert_near(camera.fx_px, 125, 1e-9);
        assert_near(camera.fy_px, 126, 1e-9);
        assert_near(camera.cx_px, 80, 1e-9);
        assert_near(camera.cy_px, 59, 1e-9);
        assert_near(camera.distortion[0], -0.1, 0);
        assert_near(camera.distortion[4], 0.003, 0);
    }
}

TEST(rational_and_fisheye_lenses)
{
    assert_near(
        camera_from(SIZE MATRIX LENS("rational_polynomial", "0,0,0,0,0,0,0,0.01")).distortion[7],
        0.01, 0);
    assert_int_equal(camera_from(SIZE MATRIX LENS("equidistant", "0.1,0,0,0")).lens_model,
                     ALIGHT_LENS_FISHEYE);
    assert_int_equal(camera_from(SIZE MATRIX "fisheye_model: 1\nD: [0.1,0,0,0]").lens_model,
                     ALIGHT_LENS_FISHEYE);
}

TEST(another_aspect_ratio_is_refused)
{
    assert_refusal(scan_with(SIZE MATRIX PLUMB_BOB, (photo){320, 180, .grey = true}), "a.jpg",
                   "is 320x180, but the calibration is for 640x480");
    assert_int_equal(scan_with(SIZE MATRIX PLUMB_BOB, (photo){410, 308, .grey = true})->count, 1);
}

TEST(bad_calibrations_stop_the_scan)
{
    const char *cases[][2] = {
        {"", "empty"},
        {"just words\n", "no camera_matrix"},
        {SIZE "camera_matrix:\n  data: [500, 0, 3", "not YAML"},
        {"<opencv_storage><image_width>", "XML"},
        {SIZE "K: [[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]", "nested"},
        {MATRIX PLUMB_BOB, "image_width"},
        {SIZE SIZE MATRIX PLUMB_BOB, "once each"},
        {"width: 1e12\nheight: 480\n" MATRIX PLUMB_BOB, "image_width"},
        {SIZE MATRIX, "no distortion_coefficients"},
        {SIZE "K: [.nan, 0, 320, 0, 500, 240, 0, 0, 1]\n" PLUMB_BOB, "finite"},
        {SIZE "K: [0, 0, 320, 0, 0, 240, 0, 0, 1]\n" PLUMB_BOB, "focal length"},
        {SIZE "K: [500, 0, 0, 0, 500, 0, 320, 240, 1]\n" PLUMB_BOB, "transposed"},
        {SIZE MATRIX LENS("plumb_bob", "0, inf, 0, 0, 0"), "finite"},
        {SIZE MATRIX LENS("double_sphere", "0, 0, 0, 0"), "double_sphere"},
        {SIZE MATRIX LENS("plumb_bob", "0,0,0,0,0,0,0,0,0.1,0,0,0"), "at most 8"},
        {SIZE MATRIX "D: [0.1, 0.01, 0.001, 0.001]\n", "two lens models"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *result = scan_with(cases[i][0], (photo){0});
        assert_false(result->opened);
        assert_refusal(result, "lens", cases[i][1]);
    }
}

TEST(an_impossible_field_of_view_stops_the_scan)
{
    source_options options = with_fov();
    options.fov_deg = 180;
    assert_refusal(SCAN(options, "a.jpg"), "--fov", "180");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_dialect_gives_the_same_lens_at_the_pictures_size),
        SCRATCH_TEST(rational_and_fisheye_lenses), SCRATCH_TEST(another_aspect_ratio_is_refused),
        SCRATCH_TEST(bad_calibrations_stop_the_scan),
        SCRATCH_TEST(an_impossible_field_of_view_stops_the_scan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
