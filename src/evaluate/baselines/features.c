/* Feature matching, on the blobs and descriptors that follow the ground. Those have no direction or
 * size of their own, so the template is described at many of both, once. Each such view is matched
 * with the picture's features, and the matches that agree on one place give a box. */
#include "evaluate/baselines/consensus.h"
#include "evaluate/baselines/method.h"
#include "motion/descriptor.h"

#include <glib.h>
#include <stdlib.h>

enum {
    TURNS = 24,
    SIZES = 5,
    SIZES_PER_OCTAVE = 3,
    LEAST_SIDE_PX = 35,
    LEAST_DETAIL = 65, /* some 8 grey levels against the surroundings */
    MAX_SEARCHED_SIDE_PX = GREY_MAX_SIDE_PX >> FEATURE_LEVEL,
    LEAST_FEATURES = 8,
    MOST_DIFFERENT_BITS = 68, /* the ground tracker bears more, since its target is always there */
    HALF_SCORE_MATCHES = 5,
};

/* The template at one size. */
typedef struct {
    vec2 half_px; /* its reach from its centre */
    int count;
    vec2 offsets_px[CONSENSUS_MAX_MATCHES]; /* of its features, from its centre */
    descriptor descriptors[TURNS][CONSENSUS_MAX_MATCHES];
} likeness;

typedef struct {
    likeness sizes[SIZES];
    picture image;
    descriptor_set descriptors;
    uint8_t scratch[PYRAMID_BYTES];
} features;

/* The features of any level, less the faint ones, which match mostly by chance. */
static void find_features(picture *image, grey level)
{
    const grey usual = image->detail.levels[FEATURE_LEVEL];
    image->detail.levels[FEATURE_LEVEL] = level;
    image->has_features = false;
    picture_find_features(image);
    image->detail.levels[FEATURE_LEVEL] = usual;
    int kept = 0;
    for (int i = 0; i < image->feature_count; i++) {
        const feature point = image->features[i];
        if (abs(grey_row(level, point.y_px)[point.x_px] - DETAIL_ZERO) >= LEAST_DETAIL)
            image->features[kept++] = point;
    }
    image->feature_count = kept;
}

static void describe(features *state, const alight_image *sought, double side_px, likeness *out)
{
    const int margin_px = FEATURE_MARGIN_PX;
    const grey plain = template_resize(sought, side_px, margin_px);
    pyramid_build(&state->image.detail,
                  &(alight_image){plain.pixels, plain.width_px, plain.height_px,
                                  (size_t)plain.width_px, ALIGHT_GREY8},
                  1, state->scratch);
    g_free(plain.pixels);
    const grey level = state->image.detail.levels[0];
    find_features(&state->image, level);

    out->half_px = (vec2){level.width_px / 2.0 - margin_px, level.height_px / 2.0 - margin_px};
    const int all = state->image.feature_count;
    out->count = min_int(all, CONSENSUS_MAX_MATCHES);
    for (int turn = 0; turn < TURNS; turn++) {
        descriptor_pattern pattern;
        descriptor_pattern_init(&pattern, level, -2 * M_PI * turn / TURNS, 1);
        for (int i = 0; i < out->count; i++) {
            const feature point = state->image.features[i * all / out->count];
            out->offsets_px[i] = (vec2){point.x_px - (level.width_px - 1) / 2.0,
                                        point.y_px - (level.height_px - 1) / 2.0};
            out->descriptors[turn][i] = descriptor_at(&pattern, level, point);
        }
    }
}

static void *prepare(const alight_image *sought)
{
    features *state = g_new0(features, 1);
    int most = 0;
    for (int size = 0; size < SIZES; size++) {
        describe(state, sought, LEAST_SIDE_PX * exp2((double)size / SIZES_PER_OCTAVE),
                 &state->sizes[size]);
        most = max_int(most, state->sizes[size].count);
    }
    if (most < LEAST_FEATURES)
        g_clear_pointer(&state, g_free);
    return state;
}

static int differing_bits(descriptor wanted, const descriptor_set *set, int index)
{
    int bits = 0;
    for (int k = 0; k < DESCRIPTOR_WORDS; k++)
        bits += __builtin_popcountll(wanted.words[k] ^ set->words[k][index]);
    return bits;
}

/* In the level's pixels. */
static scored_box match_view(const features *state, const likeness *view, int turn)
{
    consensus_matches matches;
    matches.count = 0;
    bool taken[MAX_FEATURES] = {0};
    for (int i = 0; i < view->count; i++) {
        int lead_bits = 0;
        const int partner =
            descriptor_find(view->descriptors[turn][i], &state->descriptors, &lead_bits);
        if (partner < 0 || taken[partner] ||
            differing_bits(view->descriptors[turn][i], &state->descriptors, partner) >
                MOST_DIFFERENT_BITS)
            continue;
        taken[partner] = true;
        const feature seen = state->image.features[partner];
        matches.from_px[matches.count] = view->offsets_px[i];
        matches.to_px[matches.count++] = (vec2){seen.x_px + 0.5, seen.y_px + 0.5};
    }
    const consensus fit = consensus_find(&matches, 2 * M_PI * turn / TURNS);
    const double along = fabs(fit.turn.x), across = fabs(fit.turn.y);
    return box_around((float)fit.shift_px.x, (float)fit.shift_px.y,
                      (float)(2 * (along * view->half_px.x + across * view->half_px.y)),
                      (float)(2 * (across * view->half_px.x + along * view->half_px.y)),
                      (float)fit.count / (float)(fit.count + HALF_SCORE_MATCHES), 0);
}

static void search_level(features *state, int index, float zoom, float min_score, box_list *found)
{
    const grey level = state->image.detail.levels[index];
    find_features(&state->image, level);
    if (state->image.feature_count < LEAST_FEATURES)
        return;
    descriptor_pattern upright;
    descriptor_pattern_init(&upright, level, 0, 1);
    state->descriptors.count = 0;
    for (int i = 0; i < state->image.feature_count; i++)
        descriptor_set_add(&state->descriptors,
                           descriptor_at(&upright, level, state->image.features[i]));

    /* The template's smaller sizes would repeat what the level before has tried. */
    for (int size = index ? SIZES - SIZES_PER_OCTAVE : 0; size < SIZES; size++) {
        for (int turn = 0; turn < TURNS; turn++) {
            const scored_box box = match_view(state, &state->sizes[size], turn);
            if (box.score > 0 && box.score >= min_score)
                box_list_add(found, (scored_box){box.x1_px * zoom, box.y1_px * zoom,
                                                 box.x2_px * zoom, box.y2_px * zoom, box.score, 0});
        }
    }
}

static void search(void *opaque, const alight_image *image, float min_score, box_list *found)
{
    features *state = opaque;
    const int long_px = max_int(image->width_px, image->height_px);
    const int short_px = min_int(image->width_px, image->height_px);
    const int factor = max_int((long_px - 1) / MAX_SEARCHED_SIDE_PX + 1,
                               alight_shrink_factor(image->width_px, image->height_px));
    if (short_px / factor <= 2 * FEATURE_MARGIN_PX)
        return;
    pyramid_build(&state->image.detail, image, factor, state->scratch);
    for (int index = 0; index < PYRAMID_LEVELS; index++)
        if (short_px / (factor << index) > 2 * FEATURE_MARGIN_PX)
            search_level(state, index, (float)(factor << index), min_score, found);
}

const baseline_method features_method = {.name = "features",
                                         .default_score = 0.5,
                                         .unfit = "has too few features to match",
                                         .prepare = prepare,
                                         .search = search,
                                         .release = g_free};
