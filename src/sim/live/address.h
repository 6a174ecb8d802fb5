/* What follows "sim:" in `land --video`: a target, then KEY=VALUE pairs, all between commas. */
#ifndef ALIGHT_SIM_LIVE_ADDRESS_H
#define ALIGHT_SIM_LIVE_ADDRESS_H

#include "sim/landing/landing.h"
#include "sim/render/renderer.h"

typedef struct {
    landing_request world;
    render_quality quality;
    int frames_per_s;
    double delay_s; /* from exposure to the stamp, as in a real camera */
    const char *truth_url;
    const char *track_path; /* or NULL */
    char **parts;           /* owns the text */
} live_address;

/* Clear the address whether or not this fails. */
alight_status address_parse(const char *text, live_address *address, alight_error *error);
void address_clear(live_address *address);

#endif
