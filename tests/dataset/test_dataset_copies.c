/* A copy's label against the scale that is measured in its pixels. */
#include "fixtures.h"
#include "input/harness.h"

#define DISC_M 6.0

static label_photo camera(int width_px, int height_px, double focal_px, double height_m,
                          double tilt_deg)
{
    return (label_photo){.still = {.width_px = width_px, .height_px = height_px},
                         .focal_px = focal_px,
                         .height_m = height_m,
                         .tilt_deg = tilt_deg};
}

/* A white disc on black level ground, where the camera's axis meets it. */
static void photograph_disc(const label_photo *photo, pixel_buffer *out)
{
    const int width_px = photo->still.width_px, height_px = photo->still.height_px;
    const double tilt_rad = photo->tilt_deg * G_PI / 180, c = cos(tilt_rad), s = sin(tilt_rad);
    uint8_t *rgb = pixel_buffer_shape(out, width_px, height_px, ALIGHT_RGB8);
    for (int y = 0; y < height_px; y++)
        for (int x = 0; x < width_px; x++, rgb += 3) {
            const double u = (x - (width_px - 1) / 2.0) / photo->focal_px;
            const double v = (y - (height_px - 1) / 2.0) / photo->focal_px;
            const double reach = photo->height_m / (c + v * s);
            const double across_m = u * reach,
                         ahead_m = (s - v * c) * reach - photo->height_m * s / c;
            memset(rgb, across_m * across_m + ahead_m * ahead_m < DISC_M * DISC_M / 4 ? 255 : 0, 3);
        }
}

static double disc_diameter_px(const alight_image *image)
{
    double area_px = 0;
    for (int i = 0; i < image->width_px * image->height_px; i++)
        area_px += image->pixels[3 * i + 1] / 255.0;
    return sqrt(4 * area_px / G_PI);
}

/* The reference camera, from the labelled height, would show the disc just as large. */
TEST(equal_ground_per_pixel_gets_an_equal_label)
{
    const label_photo photos[] = {camera(1200, 900, 800, 50, 0), camera(1200, 900, 2400, 150, 0),
                                  camera(600, 450, 400, 25, 0), camera(300, 533, 700, 70, 0),
                                  camera(1200, 900, 800, 40, 20)};
    const copy_recipe recipe = {.crop_px = 512, .size_px = 128, .reference_focal_px = 1000};
    pixel_buffer pixels = {0}, copy = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(photos); i++) {
        photograph_disc(&photos[i], &pixels);
        for (int turn_deg = 0; turn_deg < 100; turn_deg += 30)
            for (int percent = 100; percent >= 40; percent -= 30) {
                const copy_plan plan =
                    copy_plan_for(&photos[i], &recipe, turn_deg, percent / 100.0);
                copy_render(&pixels.image, &recipe, &plan, &copy);
                const double seen_px = disc_diameter_px(&copy.image);
                assert_near(DISC_M * 1000 / plan.adjusted_height_m * 128 / 512 / seen_px, 1, 0.005);
                assert_near(plan.ground_m_per_px * seen_px / DISC_M, 1, 0.005);
            }
    }
    g_free(pixels.bytes);
    g_free(copy.bytes);
}

TEST(the_papers_cameras_compare_by_focal_length_in_pixels)
{
    label_options options;
    assert_true(label_options_preset("paper", &options));
    const copy_set *set = &options.copies;
    assert_true(set->rotations_deg.count == 12 && set->rotations_deg.values[11] == 330);
    assert_true(set->zooms.count == 13 && set->zooms.values[1] == 0.95 &&
                set->zooms.values[12] == 0.4);
    const label_photo pro = camera(5472, 3648, 10.26 * 5472 / 13.2, 200, 0);
    const label_photo zoom = camera(4000, 3000, 4.39 * 4000 / 6.17, 200, NAN);
    assert_near(copy_plan_for(&pro, &set->recipe, 30, 1).adjusted_height_m, 200, 1e-9);
    assert_near(copy_plan_for(&pro, &set->recipe, 0, 0.4).adjusted_height_m, 80, 1e-9);
    assert_near(copy_plan_for(&zoom, &set->recipe, 0, 1).adjusted_height_m, 298.89, 0.01);
}

/* Red is the photo's column and green its row, so each pixel of a copy says where it came from. */
TEST(every_pixel_comes_from_inside_the_photo)
{
    const label_photo photo = camera(256, 200, 300, 50, 0);
    pixel_buffer pixels = {0}, copy = {0};
    uint8_t *rgb = pixel_buffer_shape(&pixels, 256, 200, ALIGHT_RGB8);
    for (int i = 0; i < 256 * 200; i++)
        memcpy(rgb + 3 * i, (uint8_t[]){i % 256, i / 256, 255}, 3);
    for (int turn_deg = 0; turn_deg < 360; turn_deg += 15) {
        const copy_recipe recipe = {.crop_px = 1024, .size_px = 64, .nearest = turn_deg % 2};
        const copy_plan plan = copy_plan_for(&photo, &recipe, turn_deg, 1);
        copy_render(&pixels.image, &recipe, &plan, &copy);
        const double c = cos(turn_deg * G_PI / 180), s = sin(turn_deg * G_PI / 180);
        const uint8_t *found = copy.bytes;
        double top_px = INFINITY;
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 64; x++, found += 3) {
                const double right = (x - 31.5) * plan.side_px / 64,
                             up = (31.5 - y) * plan.side_px / 64;
                assert_near(found[0], 127.5 + right * c + up * s, 0.55);
                assert_near(found[1], 99.5 - (up * c - right * s), 0.55);
                assert_int_equal(found[2], 255);
                top_px = fmin(top_px, found[1]);
            }
        assert_true(top_px <= 2); /* and the crop is no smaller than it must be */
    }
    g_free(pixels.bytes);
    g_free(copy.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_ground_per_pixel_gets_an_equal_label),
        cmocka_unit_test(the_papers_cameras_compare_by_focal_length_in_pixels),
        cmocka_unit_test(every_pixel_comes_from_inside_the_photo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
