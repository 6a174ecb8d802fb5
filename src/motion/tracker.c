#include "motion/tracker.h"

#include "base/simd.h"
#include "motion/patch.h"

enum { SCOUTS = 48, LEAST_PAIRS = 20, SPREADS = 3, BATCH = 64 };

void tracker_start(tracker *t, const picture *key, const lens *optics, bool keep_moving)
{
    t->key = key;
    t->optics = *optics;
    t->now_from_key = mat3_identity();
    if (!keep_moving)
        t->frame_step = mat3_identity();
    for (int first = 0; first < key->feature_count; first += BATCH) {
        const int count = min_int(BATCH, key->feature_count - first);
        double x[BATCH], y[BATCH];
        for (int i = 0; i < count; i++) {
            x[i] = feature_pixel(key->features[first + i]).x;
            y[i] = feature_pixel(key->features[first + i]).y;
        }
        lens_ideals(optics, x, y, count);
        for (int i = 0; i < count; i++)
            t->tracks[first + i] = (feature_track){.key_ideal = {x[i], y[i]}};
    }
}

/* Where a feature is expected, and how its patch is warped. */
typedef struct {
    int index;
    patch shape;
    vec2 now_px;
} prediction;

/* For at most BATCH features. Gives those that are in view, and returns their number. */
ALIGHT_VECTORISED static int predict(const tracker *t, mat3 now_from_key, const int16_t *indices,
                                     int count, prediction *out)
{
    /* Each feature and a step right and down from it: three runs in the key, then three now. */
    enum { RIGHT = BATCH, DOWN = 2 * BATCH, NOW = 3 * BATCH };
    float x[2 * NOW] = {0}, y[2 * NOW] = {0};
    const double step = 1.0 / t->optics.camera.fx_px;
    for (int k = 0; k < NOW; k += BATCH) {
        for (int i = 0; i < count; i++) {
            const feature_track *point = &t->tracks[indices[i]];
            const vec2 ideal = {point->key_ideal.x + (k == RIGHT) * step,
                                point->key_ideal.y + (k == DOWN) * step};
            const vec2 moved = vec2_add(homography_apply(now_from_key, ideal), point->parallax);
            x[k + i] = (float)ideal.x;
            y[k + i] = (float)ideal.y;
            x[NOW + k + i] = (float)moved.x;
            y[NOW + k + i] = (float)moved.y;
        }
    }
    lens_pixels(&t->optics, x, y, 2 * NOW);
    int in_view = 0;
    for (int i = 0; i < count; i++) {
        const vec2 now = {x[NOW + i], y[NOW + i]};
        const double a = x[NOW + RIGHT + i] - now.x, b = x[NOW + DOWN + i] - now.x;
        const double c = y[NOW + RIGHT + i] - now.y, d = y[NOW + DOWN + i] - now.y;
        const double area = a * d - b * c;
        const vec2 u = {x[RIGHT + i] - x[i], y[RIGHT + i] - y[i]};
        const vec2 v = {x[DOWN + i] - x[i], y[DOWN + i] - y[i]};
        const patch shape = {feature_pixel(t->key->features[indices[i]]),
                             {(d * u.x - c * v.x) / area, (d * u.y - c * v.y) / area},
                             {(a * v.x - b * u.x) / area, (a * v.y - b * u.y) / area}};
        out[in_view] = (prediction){indices[i], shape, now};
        in_view += area > 0.02 && now.x > 4 && now.x < t->optics.camera.width_px - 5 && now.y > 4 &&
                   now.y < t->optics.camera.height_px - 5;
    }
    return in_view;
}

/* A pair ends in pixels until straighten_pairs. */
static void add_pair(tracker *t, int index, vec2 now_px)
{
    t->pair_features[t->pairs.count] = (int16_t)index;
    point_pairs_add(&t->pairs, t->tracks[index].key_ideal, now_px);
}

static void straighten_pairs(tracker *t, bool less_parallax)
{
    point_pairs *pairs = &t->pairs;
    const int count = pairs->count;
    lens_ideals(&t->optics, pairs->to_x, pairs->to_y, count);
    pairs->count = 0;
    for (int i = 0; i < count; i++) {
        const int index = t->pair_features[i];
        const vec2 ideal = {pairs->to_x[i], pairs->to_y[i]};
        if (isfinite(ideal.x))
            add_pair(t, index, less_parallax ? vec2_sub(ideal, t->tracks[index].parallax) : ideal);
    }
}

/* Corrects the guess with a few features at coarse levels. Most must agree, or rows of crop could
 * lock on one row off. */
static bool scout(tracker *t, const picture *now, mat3 *guess)
{
    const int leading_count = t->key->leading_count, count = min_int(SCOUTS, leading_count);
    int16_t indices[SCOUTS];
    prediction expected[SCOUTS];
    for (int n = 0; n < count; n++)
        indices[n] = (int16_t)(n * leading_count / count);
    const int in_view = predict(t, *guess, indices, count, expected);
    t->pairs.count = 0;
    for (prediction *p = expected; p < expected + in_view; p++)
        if (patch_align(&t->key->detail, &now->detail, p->shape, PYRAMID_LEVELS - 1, 1, &p->now_px))
            add_pair(t, p->index, p->now_px);
    straighten_pairs(t, true);
    const int needed = max_int(7, in_view * 2 / 5);
    const double pixel = 1.0 / t->optics.camera.fx_px;
    if (t->pairs.count < needed)
        return false;
    *guess = homography_refine(&t->pairs, *guess, 12.0 * pixel, 2.0 * pixel);
    return homography_count_inliers(&t->pairs, *guess, 3.0 * pixel) >= needed;
}

/* Starts at the feature's partner if it has one. One that is held, and lies within a pixel of where
 * it is expected, needs no coarser level. */
static bool align_feature(const tracker *t, const picture *now, const prediction *expected,
                          const int16_t *partners, vec2 *now_px)
{
    const pyramid *key = &t->key->detail;
    const int i = expected->index;
    const bool partnered = partners && partners[i] >= 0;
    *now_px = partnered ? feature_pixel(now->features[partners[i]]) : expected->now_px;
    if (partnered && patch_align(key, &now->detail, expected->shape, 1, 0, now_px))
        return true;
    if (!partners && t->tracks[i].held &&
        patch_align(key, &now->detail, expected->shape, 0, 0, now_px) &&
        vec2_distance(*now_px, expected->now_px) < 1.0)
        return true;
    *now_px = expected->now_px;
    return i < t->key->leading_count &&
           patch_align(key, &now->detail, expected->shape, partners ? 2 : 1, 0, now_px);
}

/* Aligns the features that lead or have a partner. Returns how many were in view. */
static int align_features(tracker *t, const picture *now, mat3 guess, const int16_t *partners)
{
    int16_t indices[MAX_FEATURES];
    int count = 0, tried = 0;
    for (int i = 0; i < (partners ? t->key->feature_count : t->key->leading_count); i++)
        if (i < t->key->leading_count || partners[i] >= 0)
            indices[count++] = (int16_t)i;
    t->pairs.count = 0;
    for (int first = 0; first < count; first += BATCH) {
        prediction expected[BATCH];
        const int in_view =
            predict(t, guess, indices + first, min_int(BATCH, count - first), expected);
        for (int n = 0; n < in_view && t->pairs.count < MAX_POINT_PAIRS; n++, tried++) {
            feature_track *point = &t->tracks[expected[n].index];
            vec2 now_px;
            if (align_feature(t, now, &expected[n], partners, &now_px))
                add_pair(t, expected[n].index, now_px);
            else /* its parallax may have come from a false match */
                *point = (feature_track){.key_ideal = point->key_ideal};
        }
    }
    straighten_pairs(t, false);
    return tried;
}

static bool settle(tracker *t, mat3 guess, bool near)
{
    const double pixel = 1.0 / t->optics.camera.fx_px;
    if (t->pairs.count < LEAST_PAIRS)
        return false;
    const mat3 now_from_key =
        homography_refine(&t->pairs, guess, (near ? 2.0 : 5.0) * pixel, 2.0 * pixel);
    if (homography_count_inliers(&t->pairs, now_from_key, 4.0 * pixel) < LEAST_PAIRS * 3 / 4)
        return false;
    t->frame_step = mat3_mul(now_from_key, mat3_inverse(t->now_from_key));
    t->now_from_key = now_from_key;
    for (int i = 0; i < t->pairs.count; i++) {
        feature_track *point = &t->tracks[t->pair_features[i]];
        const vec2 on_plane = homography_apply(now_from_key, point->key_ideal);
        point->parallax = (vec2){t->pairs.to_x[i] - on_plane.x, t->pairs.to_y[i] - on_plane.y};
        point->held = true;
    }
    return true;
}

/* A guess that holds in only a part of the picture is spread from there. Returns the share of the
 * features in view that were found. */
static double align_and_spread(tracker *t, const picture *now, mat3 *guess, const int16_t *partners)
{
    const double pixel = 1.0 / t->optics.camera.fx_px;
    int tried = align_features(t, now, *guess, partners), before = 0;
    for (int pass = 0; pass < SPREADS && 3 * t->pairs.count < 2 * tried &&
                       t->pairs.count >= max_int(LEAST_PAIRS / 2, before * 9 / 8);
         pass++) {
        before = t->pairs.count;
        *guess = homography_refine(&t->pairs, *guess, 12.0 * pixel, 2.0 * pixel);
        tried = align_features(t, now, *guess, partners);
    }
    return (double)t->pairs.count / max_int(tried, 1);
}

static bool follow_by_guess(tracker *t, const picture *now, double least_share)
{
    const mat3 guesses[2] = {mat3_mul(t->frame_step, t->now_from_key), t->now_from_key};
    for (int i = 0; i < 2; i++) {
        mat3 guess = guesses[i];
        if (scout(t, now, &guess) && align_and_spread(t, now, &guess, NULL) > least_share &&
            settle(t, guess, true))
            return true;
    }
    return false;
}

static bool follow_by_looks(tracker *t, picture *now, recognise_hint hint)
{
    recognition found;
    picture_find_features(now);
    if (!recognise(t->key, now, &t->optics, hint, &found))
        return false;
    align_and_spread(t, now, &found.now_from_key, found.partners);
    return settle(t, found.now_from_key, false);
}

/* After a long step, recognition does better than a guess that only half holds. */
bool tracker_follow(tracker *t, picture *now, recognise_hint hint)
{
    return follow_by_guess(t, now, hint.thorough ? 0.7 : 0.0) || follow_by_looks(t, now, hint) ||
           (hint.thorough && follow_by_guess(t, now, 0.0));
}
