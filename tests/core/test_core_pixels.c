#include "checks.h"
#include "image/warp.h"

enum { WIDTH_PX = 2100, HEIGHT_PX = 24 }; /* wider than one strip of the shrinker */

static uint8_t pixels[WIDTH_PX * HEIGHT_PX * 3], out[WIDTH_PX * HEIGHT_PX];

static void shrinking_averages_blocks(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 7);
    for (int factor = 1; factor <= 8; factor++) {
        const alight_image image = {pixels, WIDTH_PX, HEIGHT_PX, WIDTH_PX + 5, ALIGHT_GREY8};
        const grey small = grey_shrink(&image, factor, out);
        const int width_px = WIDTH_PX / factor;
        assert_int_equal(small.width_px, width_px);
        for (int i = 0; i < small.width_px * small.height_px; i++) {
            const int left = i % small.width_px * factor, top = i / small.width_px * factor;
            double sum = 0;
            for (int y = top; y < top + factor; y++)
                for (int x = left; x < left + factor; x++)
                    sum += pixels[y * image.stride_bytes + x];
            const double mean = sum / square(factor);
            assert_near(out[i], mean, 0.52);
        }
    }
}

static void colour_becomes_luma(void **state)
{
    (void)state;
    const uint8_t primaries[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
    grey_shrink(&(alight_image){primaries, 4, 1, sizeof primaries, ALIGHT_RGB8}, 1, out);
    assert_near(out[0], 0.299 * 255, 1);
    assert_near(out[1], 0.587 * 255, 1);
    assert_near(out[2], 0.114 * 255, 1);
    assert_int_equal(out[3], 255);
}

static void every_allowed_size_fits_the_buffers(void **state)
{
    (void)state;
    for (int long_px = ALIGHT_MIN_SIDE_PX; long_px <= ALIGHT_MAX_SIDE_PX; long_px += 13) {
        for (int quarters = 1; quarters <= 4; quarters++) {
            const int short_px = (long_px * quarters + 3) / 4;
            const int factor = alight_shrink_factor(long_px, short_px);
            assert_true(long_px / factor <= GREY_MAX_SIDE_PX);
            assert_true((long_px / factor) * (short_px / factor) <= GREY_MAX_PIXELS);
        }
    }
    assert_int_equal(alight_shrink_factor(1920, 1080), 2);
    assert_int_equal(alight_shrink_factor(4000, 3000), 6);
}

/* Bilinear sampling is exact on a ramp. */
static void a_mesh_warps_a_ramp(void **state)
{
    (void)state;
    enum { SIDE_PX = 32, NODES = 4 };
    float x_px[NODES * NODES], y_px[NODES * NODES];
    for (int i = 0; i < SIDE_PX * SIDE_PX; i++)
        pixels[i] = (uint8_t)(3 * (i % SIDE_PX) + 5 * (i / SIDE_PX));
    for (int i = 0; i < NODES * NODES; i++) { /* a quarter turn, enlarged and moved */
        const int column = i % NODES, row = i / NODES;
        x_px[i] = 20.3F - 1.5F * ((float)(MESH_PITCH_PX * row) - 0.5F);
        y_px[i] = 4.6F + 1.5F * ((float)(MESH_PITCH_PX * column) - 0.5F);
    }
    const grey source = {pixels, SIDE_PX, SIDE_PX};
    const grey warped = warp_by_mesh(source, 0, (mesh){x_px, y_px, NODES, NODES}, out);
    for (int y = 0; y < warped.height_px; y++)
        for (int x = 0; x < warped.width_px; x++)
            assert_near(grey_row(warped, y)[x], 3 * (20.3 - 1.5 * y) + 5 * (4.6 + 1.5 * x), 0.55);
    warp_sample(source, (float[]){NAN, 1e9F}, (float[]){-1e9F, INFINITY}, 2, out);
    assert_int_equal(out[0], 0);
    assert_int_equal(out[1], 8 * (SIDE_PX - 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shrinking_averages_blocks),
        cmocka_unit_test(colour_becomes_luma),
        cmocka_unit_test(every_allowed_size_fits_the_buffers),
        cmocka_unit_test(a_mesh_warps_a_ramp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
