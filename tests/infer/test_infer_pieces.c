/* Resizing, placing, suppressing and merging, on cases with known answers. */
#include "base/half.h"
#include "infer/preprocess.h"
#include "infer/tiles.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

enum { WIDTH = 40, HEIGHT = 30, SIDE = 16, PAD = 7 };

static void halves_follow_their_definition(void **state)
{
    (void)state;
    for (unsigned half = 0; half < 0x7C00; half++) {
        const int exponent = (int)(half >> 10), fraction = (int)(half & 1023);
        const float value = exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                                     : ldexpf((float)fraction, -24);
        assert_true(float_from_half((uint16_t)half) == value);
        assert_true(float_from_half((uint16_t)(half | 0x8000)) == -value);
        assert_int_equal(half_from_float(-value), half | 0x8000);
        if (half < 0x7BFF)
            assert_int_equal(half_from_float((value + float_from_half((uint16_t)(half + 1))) / 2),
                             half + half % 2);
    }
    assert_true(isinf(float_from_half(0x7C00)) && isnan(float_from_half(0x7E00)));
}

/* Red is four times x and green four times y, which every filter keeps away from the edges. The
 * picture ends where its memory does, so that the sanitizer sees any read beyond it. */
static void check_ramp(resize_filter filter, alight_pixel_format format, alight_box from)
{
    const int bytes = format == ALIGHT_RGB8 ? 3 : 1;
    uint8_t *pixels = malloc((size_t)WIDTH * HEIGHT * bytes);
    assert_non_null(pixels);
    for (int i = 0; i < WIDTH * HEIGHT * bytes; i++)
        pixels[i] = (uint8_t)(4 * (i % bytes ? i / bytes / WIDTH : i / bytes % WIDTH));
    const alight_image image = {pixels, WIDTH, HEIGHT, (size_t)WIDTH * bytes, format};
    const resize_style style = {filter, true, {1, 1, 1}, {2, 2, 2}, PAD};
    const placement place = placement_fit(FIT_LETTERBOX, from, SIDE, SIDE);
    float out[3][SIDE][SIDE];
    resizer work = {0};
    assert_true(resize_into(&work, &image, place.from, place.to, &style,
                            &(planes){out, SIDE, SIDE, PLANES_FLOAT32, false}));
    const double slack = filter == RESIZE_NEAREST ? 2.01 : 1;
    int inner = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const alight_box at =
                placement_to_picture(&place, (alight_box){x + 0.5, y + 0.5, 0, 0});
            const double edge_px =
                fmin(fmin(at.x_px, WIDTH - at.x_px), fmin(at.y_px, HEIGHT - at.y_px));
            const double red = 2 * out[2][y][x] + 1, green = 2 * out[1][y][x] + 1;
            if (edge_px < 0 || x < place.to.x_px || x >= place.to.x_px + place.to.width_px ||
                y < place.to.y_px || y >= place.to.y_px + place.to.height_px) {
                assert_true(red == PAD && green == PAD);
            } else if (edge_px > 7) {
                assert_true(fabs(red - 4 * (at.x_px - 0.5)) <= slack);
                assert_true(fabs(green - 4 * ((bytes == 3 ? at.y_px : at.x_px) - 0.5)) <= slack);
                inner++;
            }
        }
    }
    assert_true(inner > 0 || from.x_px > WIDTH);
    resizer_clear(&work);
    free(pixels);
}

static void any_rectangle_is_resized(void **state)
{
    (void)state;
    const alight_box rectangles[] = {
        {0, 0, WIDTH, HEIGHT}, {10, 8, SIDE, SIDE},  {12.3, 9.9, 5, 7.7}, {-9, -5, 55, 41},
        {30, 25, -21, -13},    {26, 8, -SIDE, SIDE}, {25, 15, 20, 20},    {500, 0, 10, 10}};
    for (resize_filter filter = RESIZE_BILINEAR; filter <= RESIZE_BICUBIC; filter++)
        for (size_t i = 0; i < sizeof rectangles / sizeof *rectangles; i++)
            for (alight_pixel_format format = ALIGHT_GREY8; format <= ALIGHT_RGB8; format++)
                check_ramp(filter, format, rectangles[i]);
}

static void a_mirrored_box_goes_there_and_back(void **state)
{
    (void)state;
    const placement place = placement_fit(FIT_LETTERBOX, (alight_box){200, 0, -200, 100}, 100, 100);
    const alight_box box = {20, 10, 40, 30}, inside = placement_to_input(&place, box);
    const alight_box back = placement_to_picture(&place, inside), expected = {70, 30, 20, 15};
    assert_memory_equal(&inside, &expected, sizeof box);
    assert_memory_equal(&back, &box, sizeof box);
}

static void sorting_keeps_ties_in_order(void **state)
{
    (void)state;
    box_list list = {0};
    for (int i = 0; i < 5000; i++)
        box_list_add(&list, (scored_box){.score = (float)(i * 7919 % 613) / 613, .class_index = i});
    boxes_sort(&list);
    assert_int_equal(list.count, 5000);
    for (const scored_box *box = list.items + 1; box < list.items + list.count; box++)
        assert_true(box[-1].score > box->score ||
                    (box[-1].score == box->score && box[-1].class_index < box->class_index));
    box_list_clear(&list);
}

static void only_a_kept_box_of_the_same_class_suppresses(void **state)
{
    (void)state;
    const scored_box boxes[] = {{6, 0, 16, 10, 0.7F, 0}, /* overlaps only the next enough */
                                {3, 0, 13, 10, 0.8F, 0},
                                {0, 0, 10, 10, 0.9F, 0},
                                {0, 0, 10, 10, 0.6F, 1}};
    box_list list = {0};
    for (int i = 0; i < 4; i++)
        box_list_add(&list, boxes[i]);
    boxes_suppress(&list, 0.5F, 10);
    const scored_box expected[] = {boxes[2], boxes[0], boxes[3]};
    assert_int_equal(list.count, 3);
    assert_memory_equal(list.items, expected, sizeof expected);
    box_list_clear(&list);
}

/* A perfect detector sees, in each tile, what is inside it of two neighbours of one class. */
static void check_merge(scored_box left)
{
    const scored_box right = {left.x2_px + 2, left.y1_px, left.x2_px + 40, left.y2_px, 0.5F, 0};
    const tiling grid = tiling_make(1500, 1000, 320);
    tile_finds finds = {0};
    for (int tile = 0; tile < grid.columns * grid.rows; tile++) {
        const scored_box view = corners_from_box(tiling_tile(&grid, tile));
        const scored_box seen[] = {scored_box_within(left, &view), scored_box_within(right, &view)};
        for (int i = 0; i < 2; i++)
            if (scored_box_area(&seen[i]) > 0)
                tile_finds_add(&finds, &grid, tiling_tile(&grid, tile), seen[i]);
    }
    assert_true(tile_finds_merge(&finds, 0.5F, 100));
    assert_int_equal(finds.whole.count, 2);
    assert_memory_equal(finds.whole.items, &left, sizeof left);
    assert_memory_equal(finds.whole.items + 1, &right, sizeof right);
    tile_finds_clear(&finds);
}

static void tiles_give_each_object_once(void **state)
{
    (void)state;
    for (int i = 0; i < 3000; i++) {
        const int most_px = i % 2 ? 60 : 800;
        const float width_px = (float)(10 + i * 7919 % most_px);
        const float height_px = (float)(10 + i * 6841 % (most_px + 1));
        const float x_px = (float)(i * 5003 % (1460 - (int)width_px));
        const float y_px = (float)(i * 3571 % (1001 - (int)height_px));
        check_merge((scored_box){x_px, y_px, x_px + width_px, y_px + height_px, 0.9F, 0});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_follow_their_definition),
        cmocka_unit_test(any_rectangle_is_resized),
        cmocka_unit_test(a_mirrored_box_goes_there_and_back),
        cmocka_unit_test(sorting_keeps_ties_in_order),
        cmocka_unit_test(only_a_kept_box_of_the_same_class_suppresses),
        cmocka_unit_test(tiles_give_each_object_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
