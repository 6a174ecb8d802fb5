#include "guide/advice.h"

#include "geometry/attitude.h"
#include "guide/attempt.h"

/* A pad that is unseen is still pointed to for this long, and for longer if it is too near to be
 * seen: within this many of its own radii. */
static const double unseen_s = 1.0, overflowing_s = 5.0, overflowing_radii = 4.0;

static bool is_remembered(const alight_guide *guide)
{
    const attempt *pad = &guide->site;
    const bool near = memory_height_m(guide) < overflowing_radii * pad->radius_m;
    return guide->sight.time_s - pad->shown_s <= (near ? overflowing_s : unseen_s);
}

/* It stays with a pad that someone has stepped on: a second one would swing the landing to and
 * fro. */
void advice_choose(alight_guide *guide)
{
    const alight_why why = guide->site.refusal.why;
    if (guide->site.id && !fault_is_blindness(guide->trouble) &&
        (!is_remembered(guide) || why == ALIGHT_WHY_NOT_A_PAD || why == ALIGHT_WHY_LOST)) {
        guide->site.id = 0;
        guide->trouble = (fault){0};
    }
    const alight_mark *pad = guide->site.id ? NULL : attempt_offer(guide);
    if (pad && pad->unseen_s == 0.0)
        attempt_begin(guide, pad);
    guide->cause = guide->trouble;
    if (!guide->cause.reason && !guide->site.id)
        guide->cause.reason = ALIGHT_REASON_NO_TARGET;
}

static mat3 ned_from_body(const alight_vehicle *v)
{
    return attitude_from_euler((euler_angles){v->roll_deg, v->pitch_deg, v->yaw_deg});
}

void advice_give(const alight_guide *guide, alight_guide_output *out)
{
    if (guide->options.tilting)
        out->mount_pitch_deg = 0.0;
    if (guide->cause.reason)
        return;
    const mat3 attitude = ned_from_body(&guide->vehicle);
    vec3 offset_m = vec3_sub(memory_site_m(guide), guide->at_m);
    offset_m.z += mat3_apply(attitude, options_lens_m(&guide->options)).z;
    const vec3 body_m = mat3_apply(mat3_transpose(attitude), offset_m);
    out->advise = offset_m.z > 0.0;
    out->target_forward_m = body_m.x;
    out->target_right_m = body_m.y;
    out->target_below_m = body_m.z;
}

/* A pad far to one side says little of the ground below. */
double advice_range_m(const alight_guide *guide)
{
    const double height_m = guide->sight.pad_height_m;
    const double upright = ned_from_body(&guide->vehicle).m[2][2];
    const bool below = guide->site.id && vec2_distance(level_of(memory_site_m(guide)),
                                                       level_of(guide->at_m)) < height_m;
    return !fault_is_blindness(guide->trouble) && below && upright > 0.7 ? height_m / upright : NAN;
}
