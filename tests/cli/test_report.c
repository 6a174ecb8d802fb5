/* The outputs' parts, fed with results made by hand. */
#include "program.h"
#include "report/marks.h"
#include "report/sites.h"
#include "report/text.h"
#include "report/tint.h"

typedef struct {
    source_frame input;
    alight_result result;
    scan_record record;
} sample;

static void fill_sample(sample *s)
{
    *s = (sample){
        .input = {.name = "a.mp4",
                  .is_video = true,
                  .frame.camera = {.width_px = 4000, .height_px = 2000}},
        .result = {.has_site = true,
                   .site = {.place = {.x_px = 3000, .y_px = 1000}, .radius_m = 2}},
        .record = {.input = &s->input, .result = &s->result, .lat_deg = NAN, .lon_deg = NAN}};
}

/* Returns the features of a video whose frames have sites at these distances north. */
static json_t *features_of(const double *north_m, int frames, int new_flight_at)
{
    sample s;
    fill_sample(&s);
    FILE *stream = fopen("sites.geojson", "w");
    assert_non_null(stream);
    sites_writer writer;
    sites_begin(&writer, stream);
    for (int i = 0; i < frames; i++) {
        s.record.index = i;
        s.input.starts_flight = i == new_flight_at;
        s.result.site.place.north_m = north_m[i];
        sites_add(&writer, &s.record);
    }
    sites_end(&writer, true);
    assert_int_equal(fclose(stream), 0);
    json_t *collection = load_json("sites.geojson");
    json_t *features = json_incref(json_object_get(collection, "features"));
    json_decref(collection);
    return features;
}

static double property(const json_t *features, size_t index, const char *key)
{
    return number_at(json_object_get(json_array_get(features, index), "properties"), key);
}

static void a_flickering_site_is_two_features(void **state)
{
    (void)state;
    const double north_m[] = {0, 10, 0.5, 10.5, 1, 0};
    json_t *features = features_of(north_m, 6, 5);
    assert_int_equal(json_array_size(features), 3); /* the last is another flight's */
    assert_true(property(features, 0, "north_m") == 10.5 &&
                property(features, 0, "sightings") == 2);
    assert_true(property(features, 1, "north_m") == 1 && property(features, 1, "sightings") == 3);
    assert_true(property(features, 2, "frame") == 5);
    json_decref(features);
}

static void a_long_track_loses_no_spot(void **state)
{
    (void)state;
    double north_m[300];
    for (int i = 0; i < 300; i++)
        north_m[i] = 0.9 * i;
    json_t *features = features_of(north_m, 300, 0);
    assert_int_equal(json_array_size(features), 100);
    for (int i = 0; i < 100; i++)
        assert_true(property(features, i, "frame") == 3 * i + 2);
    json_decref(features);
}

static void rounding_is_short_and_never_adds_certainty(void **state)
{
    (void)state;
    sample s;
    fill_sample(&s);
    s.result.height_m = 36.70004;
    s.result.height_sigma_m = 0.0001;
    s.result.site.place.east_m = -1e-9;
    s.result.site.slope_sigma_deg = INFINITY;
    s.record.lat_deg = -46.123456789;
    json_t *json = record_json(&s.record);
    char *line = json_dumps(json, RECORD_JSON_FLAGS);
    expect_text(line, "\"height_m\": 36.7, \"height_sigma_m\": 0.001,");
    expect_text(line, "\"east_m\": 0.0,");
    expect_text(line, "\"slope_sigma_deg\": null,");
    expect_text(line, "\"lat\": -46.1234568, \"lon\": null,");
    free(line);
    json_decref(json);

    g_autofree char *interval = text_interval(2.345678, 0.001, "+/-");
    g_autofree char *clock = text_clock(119.97);
    assert_string_equal(interval, "2.35 +/- 0.01");
    assert_string_equal(clock, "2:00.0");
}

static void only_safe_ground_looks_safe(void **state)
{
    (void)state;
    const alight_surface surfaces[] = {{.verdict = ALIGHT_SAFE, .candidate = true},
                                       {.verdict = ALIGHT_UNKNOWN, .candidate = true},
                                       {.verdict = ALIGHT_UNSAFE},
                                       {.verdict = ALIGHT_UNKNOWN}};
    const alight_result result = {.surfaces = surfaces, .surface_count = 4};
    /* Which of red, green and blue must lead; -1 for darkened ground. */
    const int cases[][2] = {
        {0, 1}, {1, 2}, {2, 0}, {3, -1}, {ALIGHT_MASK_OBSTACLE, 0}, {ALIGHT_MASK_UNMEASURED, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        canvas_colour pixel = 0x808080;
        tint_ground(&pixel, &(uint8_t){(uint8_t)cases[i][0]}, 1, 1, &result);
        const uint32_t rgb[] = {pixel >> 16, pixel >> 8 & 255, pixel & 255};
        const int lead = cases[i][1];
        if (lead < 0)
            assert_true(rgb[0] == rgb[1] && rgb[1] == rgb[2] && rgb[0] < 0x70);
        else
            assert_true(rgb[lead] > rgb[(lead + 1) % 3] + 16 &&
                        rgb[lead] > rgb[(lead + 2) % 3] + 16);
    }
}

static void the_site_is_drawn_where_it_is(void **state)
{
    (void)state;
    enum { WIDTH = 400, HEIGHT = 200 }; /* a tenth of the camera's */
    static const uint8_t mask[HEIGHT][WIDTH];
    static canvas_colour pixels[HEIGHT][WIDTH];
    sample s;
    fill_sample(&s);
    s.result.site.cleared = true;
    for (int i = 0; i < ALIGHT_OUTLINE_POINTS; i++) {
        s.result.site.outline_px[i][0] = 3000 + 500 * cos(2 * G_PI * i / ALIGHT_OUTLINE_POINTS);
        s.result.site.outline_px[i][1] = 1000 + 500 * sin(2 * G_PI * i / ALIGHT_OUTLINE_POINTS);
    }
    s.result.site.outline_px[5][0] = NAN;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_RGB24, WIDTH, HEIGHT, sizeof pixels[0]);
    cairo_t *cr = cairo_create(surface);
    marks_draw(cr, &s.record, &mask[0][0], WIDTH, HEIGHT, 20);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    const canvas_colour centre = pixels[100][300], rim = pixels[100][250], away = pixels[100][230];
    assert_int_equal(centre & rim & 0xffffff, CANVAS_WHITE);
    assert_int_equal(away & 0xffffff, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flickering_site_is_two_features),
        cmocka_unit_test(a_long_track_loses_no_spot),
        cmocka_unit_test(rounding_is_short_and_never_adds_certainty),
        cmocka_unit_test(only_safe_ground_looks_safe),
        cmocka_unit_test(the_site_is_drawn_where_it_is),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
