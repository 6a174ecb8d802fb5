/* Template matching: a small copy of the template is correlated with the picture at ever smaller
 * sizes. It does not turn the template.
 *
 * Every place is tried at half the size, which is a sixteenth of the work, and the best peaks are
 * then scored at the full one. */
#include "base/vec.h"
#include "evaluate/baselines/method.h"
#include "evaluate/baselines/ncc.h"
#include "image/warp.h"

#include <glib.h>

enum {
    PATCH_SIDE_PX = 24,
    MAX_SEARCHED_PIXELS = 4000000,
    LEVELS_PER_OCTAVE = 4,
    MAX_LEVELS = 64,       /* from the longest side down to one pixel */
    LEAST_CANDIDATES = 64, /* and one more for so many pixels: */
    PIXELS_PER_CANDIDATE = 4096,
    REACH_PX = 2, /* of the search around a candidate */
};

/* How much lower a place may score at half the size, where it can be half a pixel off. */
static const float coarse_allowance = 0.25F;

typedef struct {
    ncc *matcher;
    int width_px, height_px;
} patch;

typedef struct {
    patch fine, coarse;
    GByteArray *storage, *window;
    grey levels[MAX_LEVELS];
    int level_count;
    vec2 extent_px;      /* what every level covers of the image */
    box_list candidates; /* the fine patch's top left corner, and its level as the class */
} correlation;

static patch make_patch(const alight_image *sought, double side_px)
{
    const grey small = template_resize(sought, side_px, 0);
    const patch made = {ncc_new(small), small.width_px, small.height_px};
    g_free(small.pixels);
    return made;
}

static void release(void *opaque)
{
    correlation *state = opaque;
    ncc_free(state->fine.matcher);
    ncc_free(state->coarse.matcher);
    g_byte_array_unref(state->storage);
    g_byte_array_unref(state->window);
    box_list_clear(&state->candidates);
    g_free(state);
}

static void *prepare(const alight_image *sought)
{
    correlation *state = g_new(correlation, 1);
    *state = (correlation){.fine = make_patch(sought, PATCH_SIDE_PX),
                           .coarse = make_patch(sought, PATCH_SIDE_PX / 2.0),
                           .storage = g_byte_array_new(),
                           .window = g_byte_array_new()};
    if (!state->fine.matcher || !state->coarse.matcher)
        g_clear_pointer(&state, release);
    return state;
}

static bool fits(patch sought, grey level)
{
    return level.width_px >= sought.width_px && level.height_px >= sought.height_px;
}

ALIGHT_VECTORISED static void shrink(grey from, grey to)
{
    float x_px[GREY_MAX_SIDE_PX], y_px[GREY_MAX_SIDE_PX];
    const float step_x = (float)from.width_px / (float)to.width_px;
    const float step_y = (float)from.height_px / (float)to.height_px;
    for (int left = 0; left < to.width_px; left += GREY_MAX_SIDE_PX) {
        const int count = min_int(GREY_MAX_SIDE_PX, to.width_px - left);
        for (int i = 0; i < count; i++)
            x_px[i] = ((float)(left + i) + 0.5F) * step_x - 0.5F;
        for (int y = 0; y < to.height_px; y++) {
            for (int i = 0; i < count; i++)
                y_px[i] = ((float)y + 0.5F) * step_y - 0.5F;
            warp_sample(from, x_px, y_px, count, grey_row(to, y) + left);
        }
    }
}

static void build_levels(correlation *state, const alight_image *image)
{
    const int factor =
        (int)ceil(sqrt((double)image->width_px * image->height_px / MAX_SEARCHED_PIXELS));
    const int width_px = image->width_px / factor, height_px = image->height_px / factor;
    state->extent_px = (vec2){width_px * factor, height_px * factor};
    size_t starts[MAX_LEVELS + 1] = {0};
    int count = 0;
    for (; count < MAX_LEVELS; count++) {
        const double size = exp2(-(double)count / LEVELS_PER_OCTAVE);
        const grey level = {NULL, (int)lrint(width_px * size), (int)lrint(height_px * size)};
        if (!fits(state->coarse, level))
            break;
        state->levels[count] = level;
        starts[count + 1] = starts[count] + (size_t)level.width_px * level.height_px;
    }
    state->level_count = count;
    g_byte_array_set_size(state->storage, (guint)starts[count]);
    for (int i = 0; i < count; i++) {
        state->levels[i].pixels = state->storage->data + starts[i];
        if (i == 0)
            grey_shrink(image, factor, state->levels[0].pixels);
        else
            shrink(state->levels[i - 1], state->levels[i]);
    }
}

static bool is_peak(ncc_map map, int x, int y)
{
    const float score = map.scores[y * map.stride + x];
    for (int row = max_int(y - 1, 0); row <= min_int(y + 1, map.rows - 1); row++)
        for (int column = max_int(x - 1, 0); column <= min_int(x + 1, map.columns - 1); column++)
            if (map.scores[row * map.stride + column] > score)
                return false;
    return true;
}

static void add_candidate(correlation *state, int index, vec2 centre_px, float score)
{
    box_list_add(&state->candidates,
                 box_around((float)centre_px.x, (float)centre_px.y, (float)state->fine.width_px,
                            (float)state->fine.height_px, score, index));
}

static void find_candidates(correlation *state, int index, float min_score)
{
    const grey level = state->levels[index];
    if (index + LEVELS_PER_OCTAVE >= state->level_count) { /* the patch only just fits */
        add_candidate(state, index, (vec2){level.width_px / 2.0, level.height_px / 2.0}, 1);
        return;
    }
    const grey half = state->levels[index + LEVELS_PER_OCTAVE];
    const ncc_map map = ncc_correlate(state->coarse.matcher, half);
    for (int y = 0; y < map.rows; y++) {
        const float *row = map.scores + y * map.stride;
        for (int x = 0; x < map.columns; x++) {
            if (row[x] <= min_score || !is_peak(map, x, y))
                continue;
            const vec2 centre_px = {
                (x + state->coarse.width_px / 2.0) * level.width_px / half.width_px,
                (y + state->coarse.height_px / 2.0) * level.height_px / half.height_px};
            add_candidate(state, index, centre_px, row[x]);
        }
    }
}

/* The best place near a candidate, in the image's pixels. */
static scored_box refine(correlation *state, const scored_box *candidate)
{
    const grey level = state->levels[candidate->class_index];
    const patch fine = state->fine;
    grey window = {NULL, min_int(fine.width_px + 2 * REACH_PX, level.width_px),
                   min_int(fine.height_px + 2 * REACH_PX, level.height_px)};
    const int left =
        clamp_int((int)lrintf(candidate->x1_px) - REACH_PX, 0, level.width_px - window.width_px);
    const int top =
        clamp_int((int)lrintf(candidate->y1_px) - REACH_PX, 0, level.height_px - window.height_px);
    window.pixels =
        g_byte_array_set_size(state->window, (guint)(window.width_px * window.height_px))->data;
    for (int y = 0; y < window.height_px; y++)
        memcpy(grey_row(window, y), grey_row(level, top + y) + left, (size_t)window.width_px);

    const ncc_map map = ncc_correlate(fine.matcher, window);
    const vec2 zoom = {state->extent_px.x / level.width_px, state->extent_px.y / level.height_px};
    scored_box best = {0};
    for (int y = 0; y < map.rows; y++)
        for (int x = 0; x < map.columns; x++)
            if (map.scores[y * map.stride + x] > best.score)
                best = (scored_box){(float)((left + x) * zoom.x),
                                    (float)((top + y) * zoom.y),
                                    (float)((left + x + fine.width_px) * zoom.x),
                                    (float)((top + y + fine.height_px) * zoom.y),
                                    map.scores[y * map.stride + x],
                                    0};
    return best;
}

static void search(void *opaque, const alight_image *image, float min_score, box_list *found)
{
    correlation *state = opaque;
    build_levels(state, image);
    box_list_empty(&state->candidates);
    for (int i = 0; i < state->level_count && fits(state->fine, state->levels[i]); i++)
        find_candidates(state, i, fmaxf(min_score - coarse_allowance, 0));
    boxes_sort(&state->candidates);
    found->out_of_memory |= state->candidates.out_of_memory;

    const grey first = state->levels[0];
    const int most = LEAST_CANDIDATES + first.width_px * first.height_px / PIXELS_PER_CANDIDATE;
    for (int i = 0; i < min_int(state->candidates.count, most); i++) {
        const scored_box box = refine(state, &state->candidates.items[i]);
        if (box.score > 0 && box.score >= min_score)
            box_list_add(found, box);
    }
}

const baseline_method correlation_method = {.name = "template",
                                            .default_score = 0.5,
                                            .unfit = "is blank once it is made small",
                                            .prepare = prepare,
                                            .search = search,
                                            .release = release};
