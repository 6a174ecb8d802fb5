#include "bench.h"

#include <math.h>
#include <stdlib.h>

alight_guide_options bench_in_control(void)
{
    alight_guide_options options = alight_guide_defaults();
    options.control = true;
    return options;
}

bench bench_start(alight_guide_options options)
{
    const alight_options limits = alight_options_defaults();
    bench b = {.input = {.time_s = 100.0,
                         .vehicle = {.down_m = -3.0,
                                     .mode = ALIGHT_MODE_OFFERED,
                                     .armed = true,
                                     .battery = 0.8},
                         .sight = {.half_view = 0.525,
                                   .focal_px = 457.0,
                                   .search_range_m = 17.0,
                                   .height_measured = true,
                                   .pad_height_m = NAN,
                                   .clearance_m = NAN,
                                   .free_m = 5.0,
                                   .site_on_pad = true}},
               .has_pictures = true,
               .has_telemetry = true};
    if (alight_guide_create(&options, &limits, &b.guide, NULL) != ALIGHT_OK)
        abort();
    bench_place_pad(&b, 0.0, 0.0);
    return b;
}

void bench_place_pad(bench *b, double north_m, double east_m)
{
    b->input.sight.site = b->input.sight.pads[0] = (alight_mark){.id = 1,
                                                                 .north_m = north_m,
                                                                 .east_m = east_m,
                                                                 .radius_m = 0.5,
                                                                 .confirmed = true,
                                                                 .proven = true};
}

void bench_veto(bench *b, alight_why why)
{
    alight_sight *sight = &b->input.sight;
    sight->pads[0].veto = sight->why_no_site = why;
    sight->site = why == ALIGHT_WHY_NONE ? sight->pads[0] : (alight_mark){0};
}

void bench_step(bench *b)
{
    alight_vehicle *v = &b->input.vehicle;
    alight_sight *sight = &b->input.sight;
    b->input.time_s += 1.0 / ALIGHT_GUIDE_RATE_HZ;
    if (b->has_telemetry)
        v->attitude_time_s = v->position_time_s = v->mode_time_s = b->input.time_s;
    if (b->has_pictures) {
        sight->frame++;
        sight->time_s = b->input.time_s - 0.1;
        sight->north_m = v->north_m;
        sight->east_m = v->east_m;
        sight->down_m = v->down_m;
        sight->height_m = b->guess_m > 0.0 ? b->guess_m : -v->down_m;
        sight->held_id = b->out.hold_id;
    }
    b->out = alight_guide_step(b->guide, &b->input);
}

void bench_run(bench *b, double seconds)
{
    for (long i = lround(seconds * ALIGHT_GUIDE_RATE_HZ); i > 0; i--)
        bench_step(b);
}
