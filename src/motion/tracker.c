#include "motion/tracker.h"

#include "motion/patch.h"

enum { SCOUTS = 48, LEAST_PAIRS = 20, SPREADS = 3 };

void tracker_start(tracker *t, const picture *key, const lens *optics, bool keep_moving)
{
    t->key = key;
    t->optics = *optics;
    t->now_from_key = mat3_identity();
    if (!keep_moving)
        t->frame_step = mat3_identity();
    for (int i = 0; i < key->feature_count; i++)
        t->tracks[i] = (track){lens_ideal(optics, feature_pixel(key->features[i])), {0, 0}};
}

/* Where a feature is expected, and how its patch is warped. False if it is out of view. */
static bool predict(const tracker *t, mat3 now_from_key, int index, patch *shape, vec2 *now_px)
{
    const track *point = &t->tracks[index];
    const double step = 1.0 / t->optics.camera.fx_px;
    vec2 key[3], now[3];
    for (int i = 0; i < 3; i++) {
        const vec2 ideal = {point->key_ideal.x + (i == 1) * step,
                            point->key_ideal.y + (i == 2) * step};
        const vec2 moved = homography_apply(now_from_key, ideal);
        key[i] = lens_pixel(&t->optics, ideal);
        now[i] = lens_pixel(&t->optics,
                            (vec2){moved.x + point->parallax.x, moved.y + point->parallax.y});
    }
    const double a = now[1].x - now[0].x, b = now[2].x - now[0].x;
    const double c = now[1].y - now[0].y, d = now[2].y - now[0].y, area = a * d - b * c;
    const vec2 u = {key[1].x - key[0].x, key[1].y - key[0].y};
    const vec2 v = {key[2].x - key[0].x, key[2].y - key[0].y};
    *shape = (patch){key[0],
                     {(d * u.x - c * v.x) / area, (d * u.y - c * v.y) / area},
                     {(a * v.x - b * u.x) / area, (a * v.y - b * u.y) / area}};
    *now_px = now[0];
    return area > 0.02 && now_px->x > 4 && now_px->x < t->optics.camera.width_px - 5 &&
           now_px->y > 4 && now_px->y < t->optics.camera.height_px - 5;
}

static void add_pair(tracker *t, int index, vec2 now_px, vec2 less)
{
    const vec2 ideal = lens_ideal(&t->optics, now_px);
    if (isfinite(ideal.x) && t->pairs.count < MAX_POINT_PAIRS) {
        t->pair_features[t->pairs.count] = (int16_t)index;
        point_pairs_add(&t->pairs, t->tracks[index].key_ideal,
                        (vec2){ideal.x - less.x, ideal.y - less.y});
    }
}

/* Corrects the guess with a few features at coarse levels. Most must agree, or rows of crop could
 * lock on one row off. */
static bool scout(tracker *t, const picture *now, mat3 *guess)
{
    const int leading_count = t->key->leading_count, count = min_int(SCOUTS, leading_count);
    int in_view = 0;
    t->pairs.count = 0;
    for (int n = 0; n < count; n++) {
        const int index = n * leading_count / count;
        patch shape;
        vec2 now_px;
        if (!predict(t, *guess, index, &shape, &now_px))
            continue;
        in_view++;
        if (patch_align(&t->key->detail, &now->detail, shape, PYRAMID_LEVELS - 1, 1, &now_px))
            add_pair(t, index, now_px, t->tracks[index].parallax);
    }
    const int needed = max_int(7, in_view * 2 / 5);
    const double pixel = 1.0 / t->optics.camera.fx_px;
    if (t->pairs.count < needed)
        return false;
    *guess = homography_refine(&t->pairs, *guess, 12.0 * pixel, 2.0 * pixel);
    return homography_count_inliers(&t->pairs, *guess, 3.0 * pixel) >= needed;
}

/* Aligns the features that lead or have a partner, starting at the partner where there is one.
 * Returns how many were in view. */
static int align_features(tracker *t, const picture *now, mat3 guess, const int16_t *partners)
{
    const int count = partners ? t->key->feature_count : t->key->leading_count;
    const pyramid *key = &t->key->detail;
    int tried = 0;
    t->pairs.count = 0;
    for (int i = 0; i < count && t->pairs.count < MAX_POINT_PAIRS; i++) {
        const bool partnered = partners && partners[i] >= 0, leads = i < t->key->leading_count;
        patch shape;
        vec2 now_px;
        const bool in_view = (leads || partnered) && predict(t, guess, i, &shape, &now_px);
        if (!in_view)
            continue;
        tried++;
        vec2 partner_px = partnered ? feature_pixel(now->features[partners[i]]) : now_px;
        if (partnered && patch_align(key, &now->detail, shape, 1, 0, &partner_px))
            add_pair(t, i, partner_px, (vec2){0, 0});
        else if (leads && patch_align(key, &now->detail, shape, partners ? 2 : 1, 0, &now_px))
            add_pair(t, i, now_px, (vec2){0, 0});
        else
            t->tracks[i].parallax = (vec2){0, 0}; /* it may have come from a false match */
    }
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
        track *point = &t->tracks[t->pair_features[i]];
        const vec2 on_plane = homography_apply(now_from_key, point->key_ideal);
        point->parallax = (vec2){t->pairs.to_x[i] - on_plane.x, t->pairs.to_y[i] - on_plane.y};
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
