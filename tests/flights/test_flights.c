/* Heights and sites on real flights, against reconstructions that Alight had no part in. */
#include "ground.h"
#include "replay.h"
#include "support/figures.h"
#include "support/optics.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static bool wants_rows(void)
{
    return g_getenv("ALIGHT_ROWS") != NULL;
}

static GArray *flight_table(const char *flight, const char *name)
{
    g_autofree char *folder = g_build_filename(REPLAY_FLIGHTS, flight, NULL);
    return table_read(folder, name);
}

/* ---- Heights ---- */

typedef struct {
    figures error_sigmas, sigma_percent;
} honesty;

static void print_height(const replay_photo *photo, const table_row *reference)
{
    const alight_result *result = &photo->result;
    const double true_m = reference ? reference->values[0] : NAN;
    printf("  %-13s height %6.2f +/- %4.2f m, reference %5.1f, off %+5.1f %%; no height: %s; no "
           "site: %s\n",
           photo->name, result->height_m, result->height_sigma_m, true_m,
           100 * (result->height_m / true_m - 1), alight_why_name(result->why_no_height),
           alight_why_name(result->why_no_site));
}

static bool heights_are_good(const char *flight, bool with_camera, double limit_percent,
                             honesty *pooled)
{
    g_autoptr(GArray) references = flight_table(flight, "reference.csv");
    g_autoptr(GArray) photos =
        replay_flight((replay_request){.flight = flight, .with_camera = with_camera});
    figures error_percent = {0};
    for (guint i = 0; i < photos->len; i++) {
        const replay_photo *photo = &g_array_index(photos, replay_photo, i);
        const table_row *reference = table_find(references, photo->name);
        if (wants_rows())
            print_height(photo, reference);
        if (!reference || isnan(photo->result.height_m))
            continue;
        const double error_m = fabs(photo->result.height_m - reference->values[0]);
        figures_add(&error_percent, 100 * error_m / reference->values[0]);
        figures_add(&pooled->error_sigmas, error_m / photo->result.height_sigma_m);
        figures_add(&pooled->sigma_percent,
                    100 * photo->result.height_sigma_m / reference->values[0]);
    }
    const double median_percent = figures_quantile(&error_percent, 0.5);
    printf("%s, %s: median height error %.2f %% (limit %g), worst %.1f %%, answers for %d of %u\n",
           flight, with_camera ? "camera.yaml" : "photos alone", median_percent, limit_percent,
           figures_quantile(&error_percent, 1), error_percent.count, references->len);
    return median_percent <= limit_percent && error_percent.count >= 0.75 * references->len;
}

static void expect_heights(bool with_camera, double limit_percent, double seneca_limit_percent)
{
    honesty pooled = {0};
    const bool brighton = heights_are_good("brighton", with_camera, limit_percent, &pooled);
    const bool sheffield = heights_are_good("sheffield", with_camera, limit_percent, &pooled);
    const bool seneca = heights_are_good("seneca", with_camera, seneca_limit_percent, &pooled);
    const double covered_percent = figures_percent_within(&pooled.error_sigmas, 2);
    const double sigma_percent = figures_quantile(&pooled.sigma_percent, 0.5);
    printf("together: %.0f %% of %d within 2 sigma (limit 90), median sigma %.2f %% (limit 5)\n",
           covered_percent, pooled.error_sigmas.count, sigma_percent);
    assert_true(brighton);
    assert_true(sheffield);
    assert_true(seneca);
    assert_true(covered_percent >= 90);
    assert_true(sigma_percent <= 5);
}

static void heights_with_a_calibration(void **state)
{
    (void)state;
    expect_heights(true, 1.8, 4);
}

static void heights_from_the_photos_alone(void **state)
{
    (void)state;
    expect_heights(false, 6, 6);
}

/* ---- Sites ---- */

static GArray *ground_regions(const char *flight)
{
    g_autofree char *name = g_strconcat(flight, ".ground", NULL);
    return table_read(ALIGHT_GROUND_LABELS, name);
}

/* The regions were drawn on mosaics. These pixels were model-labelled on single photos. */
static void the_labels_fall_on_what_the_photos_show(void **state)
{
    (void)state;
    const alight_camera sheffield = optics_pinhole(800, 600, 82.4);
    const alight_camera brighton = optics_pinhole(1600, 900, 82.4);
    const struct {
        bool in_brighton;
        double x_px, y_px;
        const char *label;
    } probes[] = {
        {false, 540, 350, "lawn"},       {false, 740, 290, "court"},
        {false, 667, 401, "tree"},       {false, 392, 440, "tree"},
        {false, 270, 300, "unlabelled"}, {false, 40, 420, "paving"},
        {true, 480, 500, "lawn"},        {true, 740, 300, "paving"},
        {true, 988, 596, "car"},         {true, 1050, 676, "car"},
        {true, 600, 670, "tree"},        {true, 810, 830, "roof"},
        {true, 1300, 400, "unlabelled"}, {true, 1560, 870, "unlabelled"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const bool in_brighton = probes[i].in_brighton;
        const char *flight = in_brighton ? "brighton" : "sheffield";
        g_autoptr(GArray) regions = ground_regions(flight);
        g_autoptr(GArray) poses = flight_table(flight, "poses.csv");
        const table_row *pose = table_find(poses, in_brighton ? "DJI_0032.JPG" : "DJI_0118.JPG");
        const ground_spot spot = ground_at_pixel(
            regions, pose, in_brighton ? &brighton : &sheffield, probes[i].x_px, probes[i].y_px);
        assert_string_equal(spot.label, probes[i].label);
    }
}

typedef struct {
    int photos, sites;
    int on_grass_or_court, on_other_open_ground;
    int raised; /* on something that stands in front of the labelled ground */
    figures slope_deg;
} site_count;

/* A roof or a crown 3 m up is 5 to 8 % nearer than the ground behind it. The range from EXIF
 * alone carries the error of the scale, and gets more room. */
static bool is_raised(const replay_photo *photo, ground_spot spot, bool exact_poses)
{
    const alight_site *site = &photo->result.site;
    const xyz offset_m = {site->place.north_m - photo->pose.north_m,
                          site->place.east_m - photo->pose.east_m,
                          site->place.down_m - photo->pose.down_m};
    return !(sqrt(xyz_dot(offset_m, offset_m)) >= (exact_poses ? 0.96 : 0.9) * spot.range_m);
}

static void count_sites(site_count *count, const char *title, replay_request request)
{
    g_autoptr(GArray) regions = ground_regions(request.flight);
    g_autoptr(GArray) poses = flight_table(request.flight, "poses.csv");
    g_autoptr(GArray) photos = replay_flight(request);
    count->photos = (int)photos->len;
    for (guint i = 0; i < photos->len; i++) {
        const replay_photo *photo = &g_array_index(photos, replay_photo, i);
        const alight_site *site = &photo->result.site;
        if (!photo->result.has_site) {
            if (wants_rows())
                printf("  %-13s no site: %s\n", photo->name,
                       alight_why_name(photo->result.why_no_site));
            continue;
        }
        assert_false(site->cleared);
        const ground_spot spot =
            ground_at_pixel(regions, table_find(poses, photo->name), &photo->camera,
                            site->place.x_px, site->place.y_px);
        const bool grass = g_str_equal(spot.label, "lawn") || g_str_equal(spot.label, "court");
        const bool bare = g_str_equal(spot.label, "paving") || g_str_equal(spot.label, "beach");
        const bool raised = is_raised(photo, spot, request.telemetry != NULL);
        count->sites++;
        count->on_grass_or_court += grass;
        count->on_other_open_ground += bare;
        count->raised += raised;
        figures_add(&count->slope_deg, site->slope_deg);
        if (wants_rows())
            printf("  %-13s site at %4.0f, %4.0f px (north %5.1f, east %5.1f m), radius %4.1f m, "
                   "slope %4.1f +/- %.1f deg: %s%s\n",
                   photo->name, site->place.x_px, site->place.y_px, spot.north_m, spot.east_m,
                   site->radius_m, site->slope_deg, site->slope_sigma_deg, spot.label,
                   raised ? ", raised" : "");
    }
    printf("%s: sites in %d of %d photos; %d on lawn or court, %d on paving or beach, %d "
           "elsewhere, %d raised; median slope %.1f deg\n",
           title, count->sites, count->photos, count->on_grass_or_court,
           count->on_other_open_ground,
           count->sites - count->on_grass_or_court - count->on_other_open_ground, count->raised,
           figures_quantile(&count->slope_deg, 0.5));
}

static void expect_all_on_open_ground(const site_count *count)
{
    assert_int_equal(count->on_grass_or_court + count->on_other_open_ground, count->sites);
    assert_int_equal(count->raised, 0);
}

static void sheffield_has_sites_on_lawn_or_court(void **state)
{
    (void)state;
    site_count count = {0};
    count_sites(&count, "sheffield, poses.csv",
                (replay_request){"sheffield", true, "poses.csv", 0});
    expect_all_on_open_ground(&count);
    assert_true(count.on_grass_or_court > count.photos / 2);
}

/* Some roofs are level in the tilted world, and a site on one of those is right. */
static void tilted_sheffield_has_no_site_on_the_ground(void **state)
{
    (void)state;
    site_count count = {0};
    count_sites(&count, "sheffield, tilted",
                (replay_request){"sheffield", true, "poses-tilted-20.csv", 0});
    assert_int_equal(count.on_grass_or_court + count.on_other_open_ground, 0);
}

static void tilted_sheffield_slopes_by_20_degrees(void **state)
{
    (void)state;
    site_count count = {0};
    count_sites(&count, "sheffield, tilted, limit 30",
                (replay_request){"sheffield", true, "poses-tilted-20.csv", 30});
    assert_true(count.sites > count.photos / 2);
    assert_true(fabs(figures_quantile(&count.slope_deg, 0.5) - 20) <= 2);
}

static void expect_brighton_sites(const char *title, bool with_camera)
{
    site_count count = {0};
    count_sites(&count, title, (replay_request){.flight = "brighton", .with_camera = with_camera});
    expect_all_on_open_ground(&count);
    assert_true(count.sites >= 8);
}

static void brighton_has_sites_from_the_photos_alone(void **state)
{
    (void)state;
    expect_brighton_sites("brighton, photos alone", false);
}

static void brighton_has_sites_with_a_calibration(void **state)
{
    (void)state;
    expect_brighton_sites("brighton, camera.yaml", true);
}

int main(void)
{
    if (!g_file_test(REPLAY_FLIGHTS, G_FILE_TEST_IS_DIR)) {
        printf("skipped: %s is absent\n", REPLAY_FLIGHTS);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_with_a_calibration),
        cmocka_unit_test(heights_from_the_photos_alone),
        cmocka_unit_test(the_labels_fall_on_what_the_photos_show),
        cmocka_unit_test(sheffield_has_sites_on_lawn_or_court),
        cmocka_unit_test(tilted_sheffield_has_no_site_on_the_ground),
        cmocka_unit_test(tilted_sheffield_slopes_by_20_degrees),
        cmocka_unit_test(brighton_has_sites_from_the_photos_alone),
        cmocka_unit_test(brighton_has_sites_with_a_calibration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
