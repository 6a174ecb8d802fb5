/* The scanner's height from 100 to 400 m, with its built-in model, over simulated country.
 * ALIGHT_FLIGHTS=N flies more. */
#include "scanned_flight.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { FIRST_SEED = 9000, PHOTOS = 10, STEPS_PER_HEIGHT = 8, SPEED_MPS = 15 };

typedef struct {
    int frames, answered, honest;
    double error_m, bare_error_m; /* sums: to what is below, and to the bare ground */
} errors;

static void score(errors *sum, const synth_frame *frame, const alight_result *result)
{
    const view_labels truth = labels_of_view(frame->scene, &frame->shot);
    const double error_m = fabs(result->height_m - truth.clearance_m);
    sum->frames++;
    if (isnan(error_m))
        return;
    sum->answered++;
    sum->honest += error_m <= 2 * result->height_sigma_m;
    sum->error_m += error_m;
    sum->bare_error_m += fabs(result->height_m - truth.height_m);
}

static void fly(errors *first, errors *later, int flight, double height_m)
{
    synth_options options = synth_defaults();
    options.fly = true;
    options.recipe = "terrain";
    options.seed = FIRST_SEED + flight;
    options.count = PHOTOS;
    options.width_px = 640;
    options.height_px = 480;
    options.flight.speed_mps = SPEED_MPS;
    options.flight.frames_per_s = SPEED_MPS * STEPS_PER_HEIGHT / height_m;
    options.height_m = (recipe_range){height_m, height_m};

    scanned_flight run = scanned_flight_open(&options, true);
    for (long index = 0; index < options.count; index++) {
        scanned_flight_take(&run, index);
        score(index == 0 ? first : later, &run.frame, &run.result);
    }
    scanned_flight_close(&run);
}

static void print_errors(const char *title, const errors *sum)
{
    printf("%s: %d of %d answered, %d within 2 sigma; MAE %.2f m to what is below, %.2f m to the "
           "bare ground\n",
           title, sum->answered, sum->frames, sum->honest, sum->error_m / sum->answered,
           sum->bare_error_m / sum->answered);
}

static void heights_from_100_to_400_m(void **state)
{
    (void)state;
    const char *asked = g_getenv("ALIGHT_FLIGHTS");
    const int flights = asked ? (int)g_ascii_strtoll(asked, NULL, 10) : 3;
    errors first = {0}, later = {0};
    for (int flight = 0; flight < flights; flight++)
        fly(&first, &later, flight, 100 + 300 * (flight + 0.5) / flights);
    print_errors("a flight's first photo", &first);
    print_errors("its others, fused with motion", &later);
    assert_true(later.answered >= 0.95 * later.frames);
    assert_true(later.honest >= 0.9 * later.answered);
    assert_true(later.error_m <= 2.5 * later.answered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(heights_from_100_to_400_m)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
