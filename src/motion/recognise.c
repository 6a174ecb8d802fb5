#include "motion/recognise.h"

#include "base/statistics.h"
#include "geometry/homography.h"
#include "motion/descriptor.h"

enum {
    TURNS = 32,       /* a descriptor bears about half a step */
    PROBES = 200,     /* features that test one turn */
    MATCHED = 1000,   /* features matched once the turn is known */
    ANCHORS = 48,     /* matches tried as the seed of a consensus */
    CONVINCING = 12,  /* agreeing probes that end the search */
    WORTH_A_LOOK = 5, /* fewer happen by chance */
    LEAST_INLIERS = 8,
};

typedef struct {
    double turn_rad, zoom;
} likeness;

typedef struct {
    const picture *key, *now;
    const lens *optics;
    descriptor_set now_descriptors;
    int match_count;
    int16_t key_index[MAX_FEATURES], now_index[MAX_FEATURES];
    uint8_t lead_bits[MAX_FEATURES];
} search;

/* Matches `wanted` features, picked evenly from the first `among`. */
static void match_features(search *s, likeness guess, int wanted, int among)
{
    const grey level = s->key->detail.levels[FEATURE_LEVEL];
    descriptor_pattern pattern;
    descriptor_pattern_init(&pattern, level, -guess.turn_rad, 1.0 / guess.zoom);
    wanted = min_int(wanted, among);
    s->match_count = 0;
    for (int n = 0; n < wanted; n++) {
        const int i = n * among / wanted;
        int lead_bits = 0;
        const int partner = descriptor_find(descriptor_at(&pattern, level, s->key->features[i]),
                                            &s->now_descriptors, &lead_bits);
        if (partner >= 0) {
            s->key_index[s->match_count] = (int16_t)i;
            s->now_index[s->match_count] = (int16_t)partner;
            s->lead_bits[s->match_count++] = (uint8_t)lead_bits;
        }
    }
}

/* The least lead among the best `count` matches. */
static int lead_of_best(const search *s, int count)
{
    double leads[MAX_FEATURES];
    for (int i = 0; i < s->match_count; i++)
        leads[i] = s->lead_bits[i];
    return s->match_count <= count
               ? 0
               : (int)quantile(leads, s->match_count, 1.0 - (double)count / s->match_count);
}

/* Counts the matches that lie where the guess puts them, seen from one anchor match. The tolerance
 * grows with distance, for tilt, relief and the guess's own error. Improves the guess from them. */
static int agree_with(const search *s, int anchor, likeness *guess)
{
    const double c = guess->zoom * cos(guess->turn_rad), n = guess->zoom * sin(guess->turn_rad);
    const feature key_anchor = s->key->features[s->key_index[anchor]];
    const feature now_anchor = s->now->features[s->now_index[anchor]];
    double along = 0.0, across = 0.0, spread = 0.0;
    int count = 0;
    for (int i = 0; i < s->match_count; i++) {
        const feature key = s->key->features[s->key_index[i]];
        const feature now = s->now->features[s->now_index[i]];
        const vec2 a = {key.x_px - key_anchor.x_px, key.y_px - key_anchor.y_px};
        const vec2 b = {now.x_px - now_anchor.x_px, now.y_px - now_anchor.y_px};
        const double distance2 = a.x * a.x + a.y * a.y;
        const double miss2 = square(c * a.x - n * a.y - b.x) + square(n * a.x + c * a.y - b.y);
        if (miss2 > fmin(4.0 + 0.04 * distance2, square(20.0)))
            continue;
        count++;
        along += a.x * b.x + a.y * b.y;
        across += a.x * b.y - a.y * b.x;
        spread += distance2;
    }
    if (count >= 3 && spread > square(30.0))
        *guess = (likeness){atan2(across, along), hypot(along, across) / spread};
    return count;
}

static int best_consensus(const search *s, likeness *guess, int *best_anchor)
{
    const int least_lead = lead_of_best(s, ANCHORS);
    const likeness start = *guess;
    int best_count = 0;
    for (int anchor = 0; anchor < s->match_count; anchor++) {
        likeness improved = start;
        const int count = s->lead_bits[anchor] >= least_lead ? agree_with(s, anchor, &improved) : 0;
        if (count > best_count) {
            best_count = count;
            *best_anchor = anchor;
            *guess = improved;
        }
    }
    return best_count;
}

/* Tries the hint, its opposite (a survey's next strip, or a picture saved upside down), and then
 * outward from both. */
static int probe_turns(search *s, recognise_hint hint, likeness *best)
{
    static const double zooms[] = {1.0, 1.25, 0.8, 1.56, 0.64};
    const int zoom_count = hint.thorough ? 5 : 1, turn_count = hint.thorough ? TURNS : 6;
    int best_count = 0;
    for (int z = 0; z < zoom_count; z++) {
        /* A climb is tried only near the hint, or a small one at any turn if there is no hint. */
        for (int t = 0; t < (z < (hint.told ? 1 : 3) ? turn_count : 6); t++) {
            const int outward = (t / 2 + 1) / 2 * (t / 2 % 2 ? 1 : -1);
            likeness guess = {hint.turn_rad + M_PI * (t % 2) + outward * 2.0 * M_PI / TURNS,
                              zooms[z]};
            int anchor = 0;
            match_features(s, guess, PROBES, s->key->leading_count);
            const int count = best_consensus(s, &guess, &anchor);
            if (count > best_count) {
                best_count = count;
                *best = guess;
            }
            if (count >= CONVINCING)
                return count;
        }
    }
    return best_count;
}

static vec2 feature_ideal(const search *s, const picture *image, int index)
{
    return lens_ideal(s->optics, feature_pixel(image->features[index]));
}

static bool fit_homography(const search *s, likeness guess, int anchor, mat3 *now_from_key)
{
    point_pairs pairs;
    pairs.count = 0;
    const int least_lead = lead_of_best(s, MAX_POINT_PAIRS * 3 / 4);
    for (int i = 0; i < s->match_count; i++) {
        const vec2 key = feature_ideal(s, s->key, s->key_index[i]);
        const vec2 now = feature_ideal(s, s->now, s->now_index[i]);
        if (s->lead_bits[i] >= least_lead && isfinite(key.x + now.x))
            point_pairs_add(&pairs, key, now);
    }
    const double c = guess.zoom * cos(guess.turn_rad), n = guess.zoom * sin(guess.turn_rad);
    const vec2 key = feature_ideal(s, s->key, s->key_index[anchor]);
    const vec2 now = feature_ideal(s, s->now, s->now_index[anchor]);
    const mat3 similarity = {
        {{c, -n, now.x - c * key.x + n * key.y}, {n, c, now.y - n * key.x - c * key.y}, {0, 0, 1}}};
    const double pixel = 1.0 / s->optics->camera.fx_px;
    *now_from_key = homography_refine(&pairs, similarity, 20.0 * pixel, 3.0 * pixel);
    return homography_count_inliers(&pairs, *now_from_key, 6.0 * pixel) >= LEAST_INLIERS;
}

bool recognise(const picture *key, const picture *now, const lens *optics, recognise_hint hint,
               recognition *found)
{
    search s = {.key = key, .now = now, .optics = optics};
    const grey level = now->detail.levels[FEATURE_LEVEL];
    descriptor_pattern upright;
    descriptor_pattern_init(&upright, level, 0.0, 1.0);
    for (int i = 0; i < now->feature_count; i++)
        descriptor_set_add(&s.now_descriptors, descriptor_at(&upright, level, now->features[i]));

    likeness guess = {0.0, 1.0};
    if (probe_turns(&s, hint, &guess) < WORTH_A_LOOK)
        return false;
    int anchor = 0;
    match_features(&s, guess, MATCHED, min_int(key->feature_count, MATCHED));
    if (best_consensus(&s, &guess, &anchor) < LEAST_INLIERS)
        return false;
    for (int i = 0; i < key->feature_count; i++)
        found->partners[i] = -1;
    for (int i = 0; i < s.match_count; i++)
        found->partners[s.key_index[i]] = s.now_index[i];
    return fit_homography(&s, guess, anchor, &found->now_from_key);
}
