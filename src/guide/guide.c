#include "base/status.h"
#include "guide/advice.h"
#include "guide/states.h"
#include "guide/steer.h"

#include <stdlib.h>

alight_status alight_guide_create(const alight_guide_options *options, const alight_options *limits,
                                  alight_guide **out, alight_error *error)
{
    if (out)
        *out = NULL;
    if (!options || !limits || !out)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "options, limits or out is NULL; start from alight_guide_defaults()");
    const alight_status status = options_check(options, limits, error);
    if (status != ALIGHT_OK)
        return status;
    alight_guide *guide = calloc(1, sizeof *guide);
    if (!guide)
        return alight_fail(error, ALIGHT_NO_MEMORY, "no memory for a guide");
    guide->options = *options;
    guide->limits = *limits;
    memory_start(guide);
    *out = guide;
    return ALIGHT_OK;
}

void alight_guide_destroy(alight_guide *guide)
{
    free(guide);
}

static alight_guide_output describe(const alight_guide *guide)
{
    const alight_guide_output *last = &guide->last;
    const vec3 site_m = guide->site.id ? memory_site_m(guide) : (vec3){NAN, NAN, NAN};
    return (alight_guide_output){.state = guide->state,
                                 .reason = guide->cause.reason,
                                 .why = guide->cause.why,
                                 .changed = guide->state != last->state ||
                                            guide->cause.reason != last->reason ||
                                            guide->cause.why != last->why,
                                 .take_off_m = NAN,
                                 .mount_pitch_deg = last->mount_pitch_deg,
                                 .target_north_m = site_m.x,
                                 .target_east_m = site_m.y,
                                 .target_down_m = site_m.z,
                                 .height_m = memory_height_m(guide),
                                 .target_forward_m = NAN,
                                 .target_right_m = NAN,
                                 .target_below_m = NAN,
                                 .range_m = advice_range_m(guide),
                                 .hold_id = guide->site.id,
                                 .avoided = guide->avoided_count,
                                 .way_north_m = NAN,
                                 .way_east_m = NAN};
}

alight_guide_output alight_guide_step(alight_guide *guide, const alight_guide_input *input)
{
    memory_update(guide, input);
    if (guide->options.control)
        states_advance(guide);
    else
        advice_choose(guide);
    alight_guide_output out = describe(guide);
    if (guide->options.control)
        steer(guide, &out);
    else
        advice_give(guide, &out);
    guide->last = out;
    return out;
}
