/* A guide on a bench: the test sets its input by hand, and nothing moves unless the test moves it.
 */
#ifndef ALIGHT_TESTS_GUIDE_BENCH_H
#define ALIGHT_TESTS_GUIDE_BENCH_H

#include <alight/guide.h>

typedef struct {
    alight_guide *guide;
    alight_guide_input input;
    alight_guide_output out;
    bool has_pictures, has_telemetry;
    double guess_m; /* the height that every frame gives; if 0, the true one */
} bench;

/* Offered, level and facing north, 3 m straight over a cleared pad at the origin. */
bench bench_start(alight_guide_options options);
alight_guide_options bench_in_control(void);

void bench_place_pad(bench *b, double north_m, double east_m);
void bench_veto(bench *b, alight_why why);

/* One step, with a fresh frame and fresh telemetry unless those are turned off. */
void bench_step(bench *b);
void bench_run(bench *b, double seconds);

#endif
