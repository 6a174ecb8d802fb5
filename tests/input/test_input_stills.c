#include "input/still.h"
#include "make_photo.h"

#include <glib/gstdio.h>
#include <string.h>

typedef const char *photo_writer(const char *path, photo spec);

static void check_pixels(photo_writer *writer, const char *path, photo spec)
{
    source_options options = with_fov();
    options.want_colour = true;
    const seen_frame frame = only_frame(options, writer(path, spec));
    assert_upright(&frame, 2);
    assert_near(frame.colour[0], quarter_levels[3] + (spec.grey ? 0 : PHOTO_TINT), 3);
    assert_near(frame.colour[2], quarter_levels[3], 3);
    assert_int_equal(frame.camera.width_px, spec.width_px);
    assert_int_equal(frame.camera.height_px, spec.height_px);
    assert_true(frame.given.colour.width_px <= 2048);
}

TEST(every_format_gives_the_same_picture)
{
    for (int kind = 0; kind < 8; kind++) {
        photo spec = {160, 128, .grey = kind & 1, .interlaced = kind & 2, .big_endian = kind & 1};
        check_pixels(write_jpeg, "a.JPG", spec);
        spec.gain_16 = kind & 4 ? 257 : 0;
        check_pixels(write_png, "a.png", spec);
        check_pixels(write_tiff, "a.Tiff", spec);
    }
    check_pixels(write_png, "a png by the name.jpg", (photo){2400, 200, .grey = false});
    check_pixels(write_jpeg, "no extension", (photo){2400, 200, .grey = false});
}

TEST(a_large_jpeg_is_shrunk_while_decoding)
{
    int width_px = 1024;
    while (alight_shrink_factor(width_px, width_px / 2) % 2 != 0)
        width_px += 256;
    const seen_frame frame =
        only_frame(with_fov(), write_jpeg("a.jpg", (photo){width_px, width_px / 2, .grey = false}));
    assert_int_equal(frame.camera.width_px, width_px);
    assert_int_equal(frame.given.frame.image.width_px, width_px / 2);
    assert_upright(&frame, 2);
}

TEST(the_middle_of_a_jpeg_is_that_of_the_whole)
{
    for (int kind = 0; kind < 4; kind++) {
        const char *path =
            write_jpeg("a.jpg", (photo){402, 300, .grey = kind & 1, .interlaced = kind & 2});
        still_header header;
        picture whole = {.full_size = true},
                part = {.full_size = true, .no_grey = true, .middle_px = 101};
        assert_int_equal(still_read_header(path, &header, NULL), ALIGHT_OK);
        assert_int_equal(still_decode(path, &header, true, &whole, NULL), ALIGHT_OK);
        assert_int_equal(still_decode(path, &header, true, &part, NULL), ALIGHT_OK);
        const alight_image *all = &whole.colour.image, *middle = &part.colour.image;
        assert_true(middle->width_px == 102 && middle->height_px == 102);
        for (size_t y = 0; y < 102; y++)
            assert_memory_equal(middle->pixels + y * middle->stride_bytes,
                                all->pixels + (y + 99) * all->stride_bytes + 450, 306);
        assert_int_equal(still_decode(cut_short(path, 0.97), &header, true, &part, NULL),
                         ALIGHT_BAD_INPUT);
        picture_clear(&whole);
        picture_clear(&part);
    }
}

TEST(a_sliver_of_sixteen_bits_keeps_its_contrast)
{
    const photo thermal = {.grey = true, .gain_16 = 4, .offset_16 = 7000};
    const char *paths[] = {write_png("a.png", thermal), write_tiff("a.tif", thermal)};
    for (int i = 0; i < 2; i++) {
        const seen_frame frame = only_frame(with_fov(), paths[i]);
        assert_int_equal(frame.levels[0], 0);
        assert_near(frame.levels[1], 255.0 * 50 / 160, 1);
        assert_int_equal(frame.levels[3], 255);
    }
}

TEST(the_orientation_tag_leaves_the_sensors_pixels_alone)
{
    const int orientations[] = {3, 6, 8};
    for (int i = 0; i < 3; i++) {
        const photo spec = {160, 128, .orientation = orientations[i], .interlaced = true};
        const outcome *result =
            SCAN(with_fov(), write_jpeg("a.jpg", spec), write_tiff("a.tif", spec));
        assert_int_equal(result->count, 2);
        assert_upright(&result->frames[0], 2);
        assert_upright(&result->frames[1], 2);
    }
    assert_refusal(SCAN(with_fov(), write_jpeg("a.jpg", (photo){.orientation = 2})), "a.jpg",
                   "mirror");
}

TEST(a_picture_that_was_stood_up_is_laid_back)
{
    source_options options = with_fov();
    options.want_colour = true;
    seen_frame frame =
        only_frame(options, write_jpeg("a.jpg", (photo){120, 160, .orientation = 6}));
    assert_int_equal(frame.camera.width_px, 160);
    assert_int_equal(frame.given.colour.width_px, 160);
    assert_near(frame.levels[1], quarter_levels[0], 2); /* clockwise */
    frame = only_frame(options, write_jpeg("a.jpg", (photo){120, 160, .orientation = 8}));
    assert_near(frame.levels[2], quarter_levels[0], 2);
}

static void assert_names(const outcome *result, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < result->count; i++)
        g_string_append_printf(names, "%s%s ", result->frames[i].given.starts_flight ? "*" : "",
                               result->frames[i].name);
    assert_string_equal(g_strchomp(names->str), expected);
}

TEST(a_folder_is_read_in_capture_order)
{
    write_jpeg("0001.JPG", (photo){.time = "2024:05:01 00:00:00", .subseconds = "5"});
    write_jpeg("0002.JPG", (photo){.time = "    :  :     :  :  "});
    write_png("0003.png", (photo){.time = "2024:05:01 00:00:00", .subseconds = "25"});
    write_tiff("9999.tif", (photo){.time = "2024:04:30 23:59:59"});
    write_text("._0001.JPG", "resource fork");
    write_text("0001.JPG.xmp", "sidecar");
    const outcome *result = SCAN(with_fov(), ".");
    assert_int_equal(result->refusal_count, 0);
    assert_names(result, "*9999.tif 0003.png 0001.JPG 0002.JPG");
    assert_near(result->frames[1].pose.time_s, 1714521600.25, 1e-3);
    assert_true(isnan(result->frames[3].pose.time_s));
    assert_near(result->frames[1].progress, 0.5, 1e-9);
    assert_names(SCAN(with_fov(), "0001.JPG", "9999.tif"), "*9999.tif 0001.JPG");
}

TEST(photos_without_times_go_by_the_numbers_in_their_names)
{
    const char *names[] = {"f10.jpg", "F9.jpg", "f011.jpg", "f0.jpg", "f100.jpg"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        write_jpeg(names[i], (photo){0});
    assert_names(SCAN(with_fov(), "."), "*f0.jpg F9.jpg f10.jpg f011.jpg f100.jpg");
}

TEST(another_folder_camera_or_hour_is_another_flight)
{
    assert_int_equal(g_mkdir("more", 0700), 0);
    write_jpeg("a.jpg", (photo){.model = "A", .time = "2024:05:01 10:00:00"});
    write_jpeg("b.jpg", (photo){.model = "A", .time = "2024:05:01 10:01:00"});
    write_jpeg("c.jpg", (photo){.model = "A", .time = "2024:05:01 11:00:00"});
    write_jpeg("d.jpg", (photo){.model = "B", .time = "2024:05:01 11:00:01"});
    write_jpeg("more/e.jpg", (photo){.model = "B", .time = "2024:05:01 11:00:02"});
    write_jpeg("more/f.jpg", (photo){200, 120, .model = "B", .time = "2024:05:01 11:00:03"});
    assert_names(SCAN(with_fov(), ".", "more"), "*a.jpg b.jpg *c.jpg *d.jpg *e.jpg *f.jpg");
    assert_names(SCAN(with_fov(), "a.jpg", "more/absent.jpg", "b.jpg"), "*a.jpg b.jpg");
}

static void check_refused(const char *path, const char *cause)
{
    const outcome *result = SCAN(with_fov(), path, write_jpeg("good.jpg", (photo){0}));
    assert_refusal(result, path, cause);
    assert_names(result, "*good.jpg");
}

static void overwrite(const char *path, const char *marker, size_t offset, const char *bytes,
                      size_t count)
{
    g_autofree char *file = NULL;
    size_t size = 0, at = 0;
    assert_true(g_file_get_contents(path, &file, &size, NULL));
    while (memcmp(file + at, marker, strlen(marker)) != 0)
        at++;
    memcpy(file + at + offset, bytes, count);
    assert_true(g_file_set_contents(path, file, (gssize)size, NULL));
}

TEST(bad_files_are_refused_and_the_rest_are_read)
{
    const photo large = {640, 480, .grey = false};
    check_refused("absent.jpg", "No such file");
    check_refused(write_text("empty.jpg", ""), "empty");
    check_refused(write_text("page.jpg", "<html>404</html>"), "not a JPEG");
    check_refused(write_text("notes.txt", "not a picture\n"), "not a picture or a video");
    check_refused(cut_short(write_jpeg("cut.jpg", large), 0.7), "cut short");
    check_refused(cut_short(write_jpeg("head.jpg", large), 0.01), "cut short");
    check_refused(cut_short(write_jpeg("scans.jpg", (photo){640, 480, .interlaced = true}), 0.9),
                  "cut short");
    check_refused(cut_short(write_png("cut.png", large), 0.5), "cut short");
    check_refused(cut_short(write_tiff("cut.tif", large), 0.5), "cut short");
    check_refused(write_jpeg("tiny.jpg", (photo){32, 32, .grey = true}), "32x32");
    check_refused(cut_short(write_text("sparse.jpg", "\xFF\xD8\xFF"), 1e9), "at most 1000 MB");
    overwrite(write_jpeg("vast.jpg", large), "\xFF\xC0", 5, "\x75\x30\x75\x30", 4);
    check_refused("vast.jpg", "30000x30000");
    overwrite(write_png("vast.png", large), "IHDR", 4, "\xFF\xFF\xFF\xFF", 4);
    check_refused("vast.png", "4294967295x480");
    assert_int_equal(g_mkdir("bare", 0700), 0);
    check_refused("bare", "no JPEG, PNG or TIFF");
    assert_int_equal(mkfifo("pipe.jpg", 0600), 0);
    check_refused("pipe.jpg", "regular file");
}

TEST(names_stay_text)
{
    assert_refusal(SCAN(with_fov(), write_text("two\nlines\x1B.jpg", "")), "two?lines?.jpg",
                   "empty");
    const seen_frame frame = only_frame(with_fov(), write_jpeg("caf\xE9.jpg", (photo){0}));
    assert_string_equal(frame.name, "caf\uFFFD.jpg");
}

TEST(decoding_ahead_keeps_each_picture_with_its_file)
{
    for (int i = 0; i < 12; i++) {
        g_autofree char *path = g_strdup_printf("%d.jpg", i);
        cut_short(write_jpeg(path, (photo){400 + i, 300, .grey = false}),
                  i % 4 == 1 ? i / 10.0 : 1.0);
    }
    source_options options = with_fov();
    for (options.threads = 1; options.threads <= 5; options.threads++) {
        const outcome *result = SCAN(options, ".");
        assert_int_equal(result->count, 9);
        assert_int_equal(result->refusal_count, 3);
        for (int i = 0; i < result->count; i++)
            assert_int_equal(result->frames[i].given.frame.image.width_px,
                             400 + g_ascii_strtoll(result->frames[i].name, NULL, 10));
    }
    frame_source *source = NULL; /* closing early waits for the threads */
    source_frame frame;
    assert_int_equal(source_open((const char *[]){"."}, 1, &options, &source, NULL), ALIGHT_OK);
    assert_int_equal(source_next(source, &frame, NULL), SOURCE_FRAME);
    source_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_format_gives_the_same_picture),
        SCRATCH_TEST(a_large_jpeg_is_shrunk_while_decoding),
        SCRATCH_TEST(the_middle_of_a_jpeg_is_that_of_the_whole),
        SCRATCH_TEST(a_sliver_of_sixteen_bits_keeps_its_contrast),
        SCRATCH_TEST(the_orientation_tag_leaves_the_sensors_pixels_alone),
        SCRATCH_TEST(a_picture_that_was_stood_up_is_laid_back),
        SCRATCH_TEST(a_folder_is_read_in_capture_order),
        SCRATCH_TEST(photos_without_times_go_by_the_numbers_in_their_names),
        SCRATCH_TEST(another_folder_camera_or_hour_is_another_flight),
        SCRATCH_TEST(bad_files_are_refused_and_the_rest_are_read),
        SCRATCH_TEST(names_stay_text),
        SCRATCH_TEST(decoding_ahead_keeps_each_picture_with_its_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
