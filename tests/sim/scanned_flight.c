#include "scanned_flight.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

scanned_flight scanned_flight_open(const synth_options *options, bool with_model)
{
    alight_error error;
    alight_options limits = alight_options_defaults();
    limits.builtin_model = with_model;
    scanned_flight flight = {.source = synth_open(options, &error)};
    if (!flight.source || alight_scanner_create(&limits, &flight.scanner, &error))
        fail_msg("%s", error.message);
    flight.worker = synth_worker_new(flight.source);
    return flight;
}

void scanned_flight_take(scanned_flight *flight, long index)
{
    alight_error error;
    alight_frame input = {.camera = synth_flight_camera(flight->source)};
    flight->frame = (synth_frame){0};
    if (synth_stage(flight->worker, index, &flight->frame, &error) ||
        synth_render(flight->worker, &flight->frame, &error) ||
        synth_pixels(flight->worker, &input.image, &error))
        fail_msg("%s", error.message);
    input.pose = flight->frame.telemetry;
    assert_int_equal(alight_scanner_scan(flight->scanner, &input, &flight->result, NULL),
                     ALIGHT_OK);
}

void scanned_flight_close(scanned_flight *flight)
{
    synth_worker_free(flight->worker);
    synth_close(flight->source);
    alight_scanner_destroy(flight->scanner);
}
