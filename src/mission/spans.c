#include "mission/spans.h"

#include "geometry/lens.h"
#include "motion/tracker.h"

#include <glib.h>

static const double span_s = 0.2; /* long against the jitter of stamps */

struct span_cutter {
    picture pictures[2];
    picture *key, *now;
    tracker follower;
    double key_s; /* NAN before the first */
    uint8_t scratch[PYRAMID_BYTES];
};

span_cutter *spans_create(void)
{
    span_cutter *cutter = g_new0(span_cutter, 1);
    cutter->key = &cutter->pictures[0];
    cutter->now = &cutter->pictures[1];
    cutter->key_s = NAN;
    return cutter;
}

void spans_destroy(span_cutter *cutter)
{
    g_free(cutter);
}

static void describe(const tracker *follower, double from_s, double to_s, picture_span *span)
{
    const alight_camera *camera = &follower->optics.camera;
    const point_pairs *pairs = &follower->pairs;
    *span =
        (picture_span){.from_s = from_s,
                       .to_s = to_s,
                       .pixel = 1.0 / camera->fx_px,
                       .corner = 0.5 * hypot(camera->width_px, camera->height_px) / camera->fx_px,
                       .to_from_from = follower->now_from_key,
                       .count = min_int(pairs->count, SPAN_MAX_POINTS)};
    for (int n = 0; n < span->count; n++) {
        const int i = n * pairs->count / span->count;
        span->from[n] = (vec2){pairs->from_x[i], pairs->from_y[i]};
        span->to[n] = (vec2){pairs->to_x[i], pairs->to_y[i]};
        span->corner = fmax(span->corner, hypot(span->from[n].x, span->from[n].y));
        span->corner = fmax(span->corner, hypot(span->to[n].x, span->to[n].y));
    }
}

bool spans_cut(span_cutter *cutter, const alight_frame *frame, picture_span *span)
{
    const alight_image *image = &frame->image;
    const int factor = alight_shrink_factor(image->width_px, image->height_px);
    const lens optics = {camera_shrunk(&frame->camera, image, factor), 0.0};
    const alight_camera *known = &cutter->follower.optics.camera;
    const double time_s = frame->pose.time_s;
    picture *now = cutter->now;
    pyramid_build(&now->detail, image, factor, cutter->scratch);
    now->has_features = false;
    const bool followed =
        !isnan(cutter->key_s) && known->width_px == optics.camera.width_px &&
        known->height_px == optics.camera.height_px &&
        tracker_follow(&cutter->follower, now, (recognise_hint){.thorough = true});
    if (followed && time_s - cutter->key_s < span_s)
        return false;
    if (followed)
        describe(&cutter->follower, cutter->key_s, time_s, span);
    cutter->now = cutter->key;
    cutter->key = now;
    cutter->key_s = time_s;
    picture_find_features(now);
    tracker_start(&cutter->follower, now, &optics, followed);
    return followed;
}

/* `bulge` is the lens's bend at the picture's corner. Gives the squared misses, each of at most two
 * pixels. */
static double fit_homography(const picture_span *span, double bulge, mat3 *to_from_from)
{
    const double bend = bulge / square(span->corner);
    point_pairs pairs;
    pairs.count = 0;
    for (int i = 0; i < span->count; i++)
        point_pairs_add(&pairs, lens_straighten(span->from[i], bend),
                        lens_straighten(span->to[i], bend));
    *to_from_from =
        homography_refine(&pairs, span->to_from_from, 12.0 * span->pixel, 2.0 * span->pixel);
    double cost = 0.0;
    for (int i = 0; i < span->count; i++) {
        const vec2 to = homography_apply(*to_from_from, (vec2){pairs.from_x[i], pairs.from_y[i]});
        cost += square(fmin(vec2_distance(lens_bend(to, bend), span->to[i]) / span->pixel, 2.0));
    }
    return cost;
}

static double find_bulge(const picture_span *spans, int count)
{
    double best = 0.2, least_cost = INFINITY, step = 0.1;
    for (int pass = 0; pass < 4; pass++, step /= 4.0) {
        const double middle = best;
        for (int i = -3; i <= 3; i++) {
            double cost = 0.0;
            mat3 unused;
            for (int k = 0; k < count; k++)
                cost += fit_homography(&spans[k], middle + i * step, &unused);
            if (cost < least_cost) {
                least_cost = cost;
                best = middle + i * step;
            }
        }
    }
    return best;
}

void spans_homographies(const picture_span *spans, int count, mat3 *to_from_from)
{
    const double bulge = find_bulge(spans, count);
    for (int i = 0; i < count; i++)
        fit_homography(&spans[i], bulge, &to_from_from[i]);
}
