#include "tally.h"
#include "support/judge.h"
#include <stdio.h>

uint32_t tally_seed(int case_number)
{
    const char *text = getenv("ALIGHT_SEED");
    const uint32_t offset = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
    return dice_mix(offset * 100003U + (uint32_t)case_number + 1);
}

trial_setup tally_setup(int case_number, double height_m)
{
    uint32_t dice = tally_seed(case_number);
    trial_setup setup = trial_defaults(dice, height_m);
    setup.start.yaw_deg = dice_between(&dice, -180, 180);
    return setup;
}

scene *tally_ground(const trial_setup *setup, double slope_deg)
{
    uint32_t dice = ~setup->seed;
    return scene_create(setup->seed, slope_deg, dice_between(&dice, 0, 360));
}

static xyz ahead(const trial_setup *setup, double distance_m)
{
    return xyz_along((xyz){0}, xyz_bearing(setup->start.yaw_deg), distance_m);
}

trial_leg tally_photos(const trial_setup *setup, int count, double step_m)
{
    return (trial_leg){
        .frames = count, .seconds = 2.0 * count, .move_m = ahead(setup, count * step_m)};
}

trial_leg tally_video(const trial_setup *setup, double seconds, double speed_mps)
{
    return (trial_leg){.frames = (int)lround(30 * seconds),
                       .seconds = seconds,
                       .move_m = ahead(setup, seconds * speed_mps)};
}

static void check_form(const alight_result *result)
{
    const bool has_height = result->height_from != ALIGHT_FROM_NOTHING;
    assert_true(has_height ? result->height_m > 0 && result->height_sigma_m > 0
                           : isnan(result->height_m));
    assert_true(has_height == (result->why_no_height == ALIGHT_WHY_NONE));
    assert_true(result->has_site == (result->why_no_site == ALIGHT_WHY_NONE));
    assert_true(result->surface_count >= 0 && result->surface_count <= ALIGHT_MAX_SURFACES);
}

static trace_hit true_spot(const trial *run)
{
    return trace_pixel(run->world, &run->setup.lens, &run->pictured, run->result.site.place.x_px,
                       run->result.site.place.y_px);
}

static double ground_slope_deg(const scene *world)
{
    return acos(-world->ground_normal.z) / RAD_PER_DEG;
}

static const char *find_fault(const trial *run)
{
    const alight_options *limits = &run->setup.options;
    const alight_result *result = &run->result;
    if (run->world->solid_count == 0 && ground_slope_deg(run->world) > limits->max_slope_deg)
        for (int i = 0; i < result->surface_count; i++)
            if (result->surfaces[i].candidate || result->surfaces[i].verdict == ALIGHT_SAFE)
                return "steep ground is called landable";
    if (!result->has_site)
        return NULL;
    if (result->site.cleared)
        return "cleared without a search for people";
    if (!(result->site.radius_m >= limits->radius_m))
        return "smaller than the landing radius";
    return judge_spot(run->world, true_spot(run), limits->radius_m, limits);
}

static void count_height(tally *sum, const trial *run)
{
    const double true_m = trial_true_height_m(run);
    const double error_m = fabs(run->result.height_m - true_m);
    figures_add(&sum->height_error_percent, 100 * error_m / true_m);
    if (isnan(error_m))
        return;
    sum->heights++;
    figures_add(&sum->height_error_sigmas, error_m / run->result.height_sigma_m);
    figures_add(&sum->height_sigma_percent, 100 * run->result.height_sigma_m / true_m);
}

static void count_slope(tally *sum, const trial *run)
{
    const alight_surface *largest = run->result.surfaces;
    const double slope_deg = run->result.surface_count ? largest->slope_deg : NAN;
    const double error_deg = fabs(slope_deg - ground_slope_deg(run->world));
    figures_add(&sum->slope_error_deg, error_deg);
    if (isnan(error_deg))
        return;
    figures_add(&sum->slope_error_sigmas, error_deg / largest->slope_sigma_deg);
    figures_add(&sum->slope_sigma_deg, largest->slope_sigma_deg);
}

static void count_site(tally *sum, const trial *run)
{
    const alight_site *site = &run->result.site;
    const trace_hit spot = true_spot(run);
    const xyz true_m = xyz_along(spot.point_m, run->setup.telemetry.origin_m, 1);
    const xyz miss_m =
        xyz_along((xyz){site->place.north_m, site->place.east_m, site->place.down_m}, true_m, -1);
    sum->sites++;
    figures_add(&sum->site_miss_m, sqrt(xyz_dot(miss_m, miss_m)));
    figures_add(&sum->site_miss_sigmas, hypot(miss_m.x, miss_m.y) / site->place.sigma_m);
    if (judge_spot(run->world, spot, 0.9 * site->radius_m, &run->setup.options))
        sum->overstated_radii++;
}

static void step(tally *sum, trial *run, const trial_leg *leg)
{
    enum { FAULTS_SHOWN = 3 };
    trial_advance(run, leg);
    if (trial_scan(run) != ALIGHT_OK)
        fail_msg("a good frame was refused: %s", run->error.message);
    check_form(&run->result);
    const char *fault = find_fault(run);
    if (fault && sum->faults++ < FAULTS_SHOWN)
        printf("fault at %.2f s, site at %.0f, %.0f px: %s\n", run->truth.time_s,
               run->result.site.place.x_px, run->result.site.place.y_px, fault);
}

void tally_settle(tally *sum, trial *run, trial_leg leg)
{
    for (int frame = 0; frame < leg.frames; frame++)
        step(sum, run, &leg);
}

void tally_fly(tally *sum, trial *run, trial_leg leg)
{
    for (int frame = 0; frame < leg.frames; frame++) {
        step(sum, run, &leg);
        sum->frames++;
        sum->why_no_height = run->result.why_no_height;
        sum->why_no_site = run->result.why_no_site;
        count_height(sum, run);
        if (run->world->solid_count == 0)
            count_slope(sum, run);
        if (run->result.has_site)
            count_site(sum, run);
    }
}

static void pass(tally *sum, const scene *world, trial_setup setup, trial_leg settling,
                 trial_leg counted)
{
    const xyz first_m = xyz_along((xyz){0}, settling.move_m, 1.0 / settling.frames);
    const xyz last_m = xyz_along(settling.move_m, counted.move_m, 1);
    setup.start.north_m -= (first_m.x + last_m.x) / 2;
    setup.start.east_m -= (first_m.y + last_m.y) / 2;
    trial run = trial_open(world, &setup);
    tally_settle(sum, &run, settling);
    tally_fly(sum, &run, counted);
    trial_close(&run);
}

void tally_photo_pass(tally *sum, const scene *world, trial_setup setup)
{
    const double step_m = -setup.start.down_m / 6;
    pass(sum, world, setup, tally_photos(&setup, 1, step_m), tally_photos(&setup, 3, step_m));
}

void tally_video_pass(tally *sum, const scene *world, trial_setup setup)
{
    const double speed_mps = -setup.start.down_m / 5;
    pass(sum, world, setup, tally_video(&setup, 1, speed_mps), tally_video(&setup, 0.5, speed_mps));
}

static void print_errors(const char *name, const char *unit, const figures *errors, double limit,
                         const figures *in_sigmas, const figures *sigmas)
{
    if (in_sigmas->count == 0)
        return;
    printf("; %s error median %.2f p90 %.2f %s, %.0f %% within %g, %.0f %% within 2 sigma of %.2f",
           name, figures_quantile(errors, 0.5), figures_quantile(errors, 0.9), unit,
           figures_percent_within(errors, limit), limit, figures_percent_within(in_sigmas, 2),
           figures_quantile(sigmas, 0.5));
}

void tally_report(const tally *sum, const char *title)
{
    printf("%s: %d frames, %d heights, %d sites, %d faults", title, sum->frames, sum->heights,
           sum->sites, sum->faults);
    print_errors("height", "%", &sum->height_error_percent, 2, &sum->height_error_sigmas,
                 &sum->height_sigma_percent);
    print_errors("slope", "deg", &sum->slope_error_deg, 1, &sum->slope_error_sigmas,
                 &sum->slope_sigma_deg);
    if (sum->overstated_radii)
        printf("; %d radii overstated", sum->overstated_radii);
    if (sum->why_no_height != ALIGHT_WHY_NONE)
        printf("; last no height: %s", alight_why_name(sum->why_no_height));
    if (sum->why_no_site != ALIGHT_WHY_NONE)
        printf("; last no site: %s", alight_why_name(sum->why_no_site));
    printf("\n");
    assert_true(sum->frames > 0);
    assert_int_equal(sum->faults, 0);
}

void tally_expect_level_ground(const tally *sum)
{
    assert_true(figures_percent_within(&sum->height_error_percent, 2) >= 90);
    assert_true(figures_percent_within(&sum->slope_error_deg, 1) >= 90);
    assert_true(sum->sites >= 0.9 * sum->frames);
}
