/* From photos and an elevation model to labels, and the checks of the altitudes' datum. */
#include "dataset/paths.h"
#include "fixtures.h"
#include "input/make_photo.h"

#include <libexif/exif-data.h>

static label_result result;
static alight_error failure;

static label_options small(const char *dem)
{
    label_options options;
    label_options_preset(NULL, &options);
    options.dem.path = dem;
    options.copies.recipe.size_px = 96;
    options.lens.threads = 2;
    return options;
}

static int forget(G_GNUC_UNUSED void **state)
{
    label_result_clear(&result);
    result = (label_result){0};
    return 0;
}

/* Returns how many photos got a label. Without a folder, the output is thrown away. */
static int label_into(const char *folder, const char *input, label_options options)
{
    forget(NULL);
    staging stage;
    assert_int_equal(staging_begin(&stage, folder ? folder : "unkept", NULL, NULL), ALIGHT_OK);
    const alight_status status =
        label_photos((const char *[]){input, NULL}, &options, &stage, &result, &failure);
    staging_end(&stage, folder ? status : ALIGHT_IO_ERROR, NULL);
    int count = 0;
    for (int i = 0; i < result.photos.count && status == ALIGHT_OK; i++)
        count += !result.photos.items[i].refusal;
    return count;
}

static const label_photo *photo_named(const char *name)
{
    for (int i = 0; i < result.photos.count; i++)
        if (g_str_equal(path_leaf(result.photos.items[i].path), name))
            return &result.photos.items[i];
    fail_msg("no photo is called %s", name);
    abort();
}

static void assert_refused(const char *name, const char *cause)
{
    const char *refusal = photo_named(name)->refusal;
    assert_contains(refusal ? refusal : "labelled", cause);
}

static double exif_altitude_m(const char *path)
{
    ExifData *exif = exif_data_new_from_file(path);
    const ExifEntry *entry =
        exif_content_get_entry(exif->ifd[EXIF_IFD_GPS], (ExifTag)EXIF_TAG_GPS_ALTITUDE);
    const ExifRational value = exif_get_rational(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return (double)value.numerator / value.denominator;
}

TEST(copies_carry_their_label_in_exif_and_the_table)
{
    write_site_photo("in/a.jpg", 0, 480, NULL);
    write_site_photo("in/b.JPG", 1, 500, NULL);
    label_options options = small(write_level_dem("dem.tif", 400));
    options.copies.rotations_deg = (step_list){{0, 90}, 2};
    options.copies.zooms = (step_list){{1, 0.5}, 2};
    options.split = (split_plan){.percent = {0, 50, 50}};
    assert_int_equal(label_into("out", "in", options), 2);
    assert_int_equal(note_count(&result.notes, "no independent check"), 2);
    g_autofree char *table = file_contents("out/labels.csv");
    assert_true(g_str_has_prefix(table, "image,height_m,adjusted_height_m,"));
    g_autoptr(dataset) set = must_read("out", (dataset_read_options){0}, NULL);
    assert_int_equal(set->image_count, 8);
    const double focal_px = 20 * 200 / hypot(36, 24);
    const dataset_image *copy = image_named(set, "a_r090_z050.jpg");
    assert_near(fields_number(copy->fields, "height_m"), 80, 1e-3);
    assert_near(fields_number(copy->fields, "adjusted_height_m"),
                80 * 4253.236 / focal_px * 60 / 1024, 0.01);
    for (int i = 0; i < set->image_count; i++) {
        const dataset_image *image = &set->images[i];
        assert_near(exif_altitude_m(image->path), fields_number(image->fields, "adjusted_height_m"),
                    1.1e-3);
        assert_int_equal(image->split == copy->split, g_str_equal(image->group, "a.jpg"));
    }
    /* Turned anticlockwise, the top right quarter is at the top left. */
    const seen_frame seen = only_frame(plain_options(), copy->path);
    assert_near(seen.levels[0], quarter_levels[1], 6);
    assert_near(seen.camera.fx_px, 4253.236 * 96 / 1024, 0.05);
}

TEST(large_photos_are_cropped_at_full_size)
{
    const photo large = {.width_px = 2400,
                         .height_px = 1800,
                         .focal_35_mm = 20,
                         .has_gps = true,
                         .lat_deg = SITE_LAT_DEG,
                         .lon_deg = SITE_LON_DEG,
                         .alt_m = 500};
    const char *const paths[] = {write_jpeg("a.jpg", large), write_png("a.png", large)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        still_header header;
        picture pixels = {.full_size = true};
        assert_int_equal(still_read_header(paths[i], &header, NULL), ALIGHT_OK);
        assert_int_equal(still_decode(paths[i], &header, true, &pixels, NULL), ALIGHT_OK);
        assert_int_equal(pixels.colour.image.width_px, 2400);
        picture_clear(&pixels);
    }
}

TEST(the_take_off_height_checks_the_datum_and_can_be_it)
{
    write_site_photo("in/a.jpg", 0, 480, "d:RelativeAltitude='+78.0'");
    label_options options = small(write_level_dem("dem.tif", 400));
    assert_int_equal(label_into(NULL, "in", options), 1);
    assert_string_equal(photo_named("a.jpg")->checked_by, "take-off");

    write_level_dem("dem.tif", 353); /* the geoid is 47 m above the ellipsoid here */
    write_site_photo("in/later.jpg", 600, 480, NULL);
    assert_int_equal(label_into("out", "in", options), 0);
    assert_refused("a.jpg", "take-off point at 402.0 m, but the ground around lies at 353.0");
    assert_refused("later.jpg", "another flight of this camera");
    assert_false(g_file_test("out", G_FILE_TEST_EXISTS));

    options.datum.offset_m = -47;
    assert_int_equal(label_into(NULL, "in", options), 2);
    assert_near(photo_named("a.jpg")->height_m, 80, 1e-3);

    /* The take-off point is 30 m further down the slope. */
    write_dem("dem.tif", (test_dem){.crs = "EPSG:4326",
                                    .middle_x = SITE_LON_DEG,
                                    .middle_y = SITE_LAT_DEG,
                                    .cell = 0.0003,
                                    .base = 353,
                                    .per_y = 10000});
    options.datum = (datum_choice){DATUM_TAKEOFF, 0, {SITE_LAT_DEG - 0.003, SITE_LON_DEG}, NAN};
    assert_int_equal(label_into(NULL, "in", options), 1);
    assert_near(photo_named("a.jpg")->height_m, 48, 0.01);
    assert_refused("later.jpg", "LAT,LON,ALT");
    options.datum.takeoff_alt_m = 402;
    assert_int_equal(label_into(NULL, "in", options), 2);
    assert_near(photo_named("later.jpg")->height_m, 48, 0.01);
    options.datum.takeoff.lat_deg = 10;
    assert_int_equal(label_into(NULL, "in", options), 0);
    assert_contains(failure.message, "--takeoff: is at 10.0");
}

TEST(each_impossible_photo_is_named)
{
    write_site_photo("in/good.jpg", 0, 480,
                     "d:GimbalPitchDegree='-75' d:GimbalRollDegree='0' d:GimbalYawDegree='9'");
    write_site_photo("in/oblique.jpg", 1, 480,
                     "d:GimbalPitchDegree='-45' d:GimbalRollDegree='0' d:GimbalYawDegree='9'");
    write_site_photo("in/parked.jpg", 2, 399, NULL);
    write_site_photo("in/orbit.jpg", 3, 40000, NULL);
    const char *cut = write_site_photo("in/cut.jpg", 4, 480, NULL);
    cut_short(cut, 0.9);
    write_jpeg("in/indoors.jpg", (photo){.focal_35_mm = 20});
    write_jpeg(
        "in/no-lens.jpg",
        (photo){.has_gps = true, .lat_deg = SITE_LAT_DEG, .lon_deg = SITE_LON_DEG, .alt_m = 480});
    const label_options options = small(write_level_dem("dem.tif", 400));
    assert_int_equal(label_into("out", "in", options), 1);
    assert_near(photo_named("good.jpg")->tilt_deg, 15, 1e-6);
    assert_refused("oblique.jpg", "45 degrees");
    assert_refused("parked.jpg", "-1.0 m above");
    assert_refused("orbit.jpg", "39600.0 m above");
    assert_refused("cut.jpg", "cut short");
    assert_refused("indoors.jpg", "no GPS position");
    assert_refused("no-lens.jpg", "--fov");
    g_autoptr(GPtrArray) files = path_list_tree("out", NULL);
    assert_int_equal(files->len, 2);

    /* One photo deep under the ground shows that the others are wrong too. */
    write_site_photo("deep/high.jpg", 0, 450, NULL);
    write_site_photo("deep/higher.jpg", 1, 460, NULL);
    write_site_photo("deep/low.jpg", 2, 380, NULL);
    assert_int_equal(label_into(NULL, "deep", options), 0);
    assert_refused("high.jpg", "20.0 m under the ground");
}

TEST(roofs_under_the_camera_pass_and_ground_below_the_model_does_not)
{
    label_photo items[5];
    const double motion_m[] = {80, 81, 79, 60, 110};
    for (int i = 0; i < 5; i++) {
        items[i] = (label_photo){.still.tags = tags_unknown(),
                                 .ground_m = 400,
                                 .motion_m = motion_m[i],
                                 .motion_sigma_m = 1,
                                 .checked_by = "nothing"};
        items[i].still.tags.pose.of[ABSOLUTE_ALT_M] = 480;
    }
    assert_int_equal(
        datum_set_heights(&(photo_list){items, 5}, NULL, &(datum_choice){0}, NULL, NULL),
        ALIGHT_OK);
    assert_null(items[3].refusal);
    assert_string_equal(items[3].checked_by, "motion");
    assert_contains(items[4].refusal, "110.0 m below");
    g_free(items[4].refusal);
}

TEST(brighton_agrees_with_gdallocationinfo)
{
    /* exiftool's GPSAltitude minus `gdallocationinfo -wgs84`, for DJI_0025 to DJI_0034. */
    const double expected_m[] = {35.309, 35.439, 35.709, 35.669, 35.979,
                                 37.819, 33.829, 37.249, 36.679, 36.819};
    g_autofree char *photos = shared_path("flights/brighton/images");
    g_autofree char *dem = shared_path("flights/brighton/dsm.tif");
    assert_int_equal(label_into(NULL, photos, small(dem)), 10);
    for (int number = 18; number <= 35; number++) {
        g_autofree char *name = g_strdup_printf("DJI_%04d.JPG", number);
        if (number < 25 || number > 34) {
            assert_refused(name, number == 23 ? "outside" : "void");
            continue;
        }
        assert_near(photo_named(name)->height_m, expected_m[number - 25], 0.1);
        assert_string_equal(photo_named(name)->checked_by, "motion");
    }
}

/* Level ground at about its height above the sea; with the fitted offset, and then without. */
static void check_flight(const char *name, geo_point at, double ground_m, const char *first)
{
    g_autofree char *flight = shared_path("flights");
    g_autofree char *photos = g_build_filename(flight, name, "images", NULL);
    label_options options = small(write_dem("dem.tif", (test_dem){.crs = "EPSG:4326",
                                                                  .middle_x = at.lon_deg,
                                                                  .middle_y = at.lat_deg,
                                                                  .cell = 0.0003,
                                                                  .base = ground_m}));
    options.datum.kind = DATUM_MOTION;
    assert_true(label_into(NULL, photos, options) >= 20);
    g_autofree char *path = g_build_filename(flight, name, "reference.csv", NULL);
    g_autoptr(dataset) reference = must_read(path, (dataset_read_options){0}, NULL);
    double sum = 0;
    for (int i = 0; i < reference->image_count; i++)
        sum += fabs(photo_named(reference->images[i].name)->height_m /
                        fields_number(reference->images[i].fields, "height_m") -
                    1);
    print_message("%s: mean error %.1f %%\n", name, 100 * sum / reference->image_count);
    assert_near(sum / reference->image_count, 0, 0.05); /* the reference's own accuracy */

    assert_int_equal(datum_set_heights(&result.photos, NULL, &(datum_choice){0}, NULL, NULL),
                     ALIGHT_OK);
    for (int i = 0; i < result.photos.count; i++)
        assert_non_null(result.photos.items[i].refusal);
    assert_refused(first, "the photos' motion shows, so they are on another datum");
}

TEST(altitudes_on_another_datum_are_caught_in_real_flights)
{
    check_flight("sheffield", (geo_point){28.042, -82.697}, 4, "DJI_0102.JPG");
    check_flight("seneca", (geo_point){41.036, -83.305}, 257, "IMG_0446.jpg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(copies_carry_their_label_in_exif_and_the_table),
        SCRATCH_TEST(large_photos_are_cropped_at_full_size),
        SCRATCH_TEST(the_take_off_height_checks_the_datum_and_can_be_it),
        SCRATCH_TEST(each_impossible_photo_is_named),
        SCRATCH_TEST(roofs_under_the_camera_pass_and_ground_below_the_model_does_not),
        SCRATCH_TEST(brighton_agrees_with_gdallocationinfo),
        SCRATCH_TEST(altitudes_on_another_datum_are_caught_in_real_flights),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
