/* A tile of 4 x 4 outputs is y = A' (G g G' . B' d B) A, from the 6 x 6 inputs d and the taps g.
 * Over the channels, each of the 36 places in the brackets is one matrix product. The gradient by
 * the taps is G' (A dy A' . B' d B) G, summed over the tiles; that by the source is a filter again,
 * with the taps turned round. */
#include "train/graph/winograd.h"

#include "base/simd.h"

#include <glib.h>

enum { TILE = 4, PATCH = 6, PLACES = PATCH * PATCH, TAPS = 9 };
enum { LANES = 8, PANEL = 2 * LANES, BLOCK_TILES = 48, MOST_CHANNELS = 256, LEAST_TILES = 32 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

typedef struct {
    int rows, columns;
    float at[PATCH][PATCH];
} basis;

static const basis of_inputs = {6,
                                6,
                                {{4, 0, -5, 0, 1, 0},
                                 {0, -4, -4, 1, 1, 0},
                                 {0, 4, -4, -1, 1, 0},
                                 {0, -2, -1, 2, 1, 0},
                                 {0, 2, -1, -2, 1, 0},
                                 {0, 4, 0, -5, 0, 1}}};
static const basis of_taps = {6,
                              3,
                              {{1 / 4.0F, 0, 0},
                               {-1 / 6.0F, -1 / 6.0F, -1 / 6.0F},
                               {-1 / 6.0F, 1 / 6.0F, -1 / 6.0F},
                               {1 / 24.0F, 1 / 12.0F, 1 / 6.0F},
                               {1 / 24.0F, -1 / 12.0F, 1 / 6.0F},
                               {0, 0, 1}}};
static const basis of_outputs = {
    6, 4, {{1, 0, 0, 0}, {1, 1, 1, 1}, {1, -1, 1, -1}, {1, 2, 4, 8}, {1, -2, 4, -8}, {0, 0, 0, 1}}};

/* Unrolled, the factors are constants and the zeros cost nothing. */
static inline void mix(const basis *by, bool back, const lanes *from, lanes *to)
{
#pragma GCC unroll 6
    for (int i = 0; i < (back ? by->columns : by->rows); i++) {
        lanes sum = -(lanes){0};
#pragma GCC unroll 6
        for (int k = 0; k < (back ? by->rows : by->columns); k++) {
            const float factor = back ? by->at[k][i] : by->at[i][k];
            if (factor != 0)
                sum += factor * from[k];
        }
        to[i] = sum;
    }
}

/* Takes a square of pixels to the 36 places, or back. */
static inline void transform(const basis *by, bool back, float *const *from, float *const *to,
                             int channels)
{
    const int before = back ? by->rows : by->columns, after = back ? by->columns : by->rows;
    for (int c = 0; c < channels; c += LANES) {
        lanes half[PATCH][PATCH], line[PATCH], mixed[PATCH];
#pragma GCC unroll 6
        for (int x = 0; x < before; x++) {
#pragma GCC unroll 6
            for (int y = 0; y < before; y++)
                line[y] = *(lanes *)(from[y * before + x] + c);
            mix(by, back, line, half[x]);
        }
#pragma GCC unroll 6
        for (int y = 0; y < after; y++) {
#pragma GCC unroll 6
            for (int x = 0; x < before; x++)
                line[x] = half[x][y];
            mix(by, back, line, mixed);
#pragma GCC unroll 6
            for (int x = 0; x < after; x++)
                *(lanes *)(to[y * after + x] + c) = mixed[x];
        }
    }
}

/* A matrix for each place. Rows and matrices are spaced out, so as not to share sets of the cache.
 */
typedef struct {
    float *values;
    ptrdiff_t pitch, size;
} stack;

static stack stack_create(bridge *torch, int rows, int columns)
{
    stack made = {.pitch = columns + PANEL};
    made.size = rows * made.pitch + PANEL;
    made.values = bridge_data(
        torch, bridge_stage(torch, (bridge_shape){1, 1, PLACES, made.size}, BRIDGE_FLOAT32));
    return made;
}

static inline void point_at_row(const stack *matrices, int row, float *places[PLACES])
{
    for (int i = 0; i < PLACES; i++)
        places[i] = matrices->values + i * matrices->size + row * matrices->pitch;
}

typedef struct {
    const float *left, *right;
    float *out;
    ptrdiff_t left_down, left_across, right_pitch, out_pitch;
    int depth;
    bool adds;
} product;

static inline void multiply_panel(const product *of, int rows, int row, int column)
{
    float *out = of->out + row * of->out_pitch + column;
    const float *left = of->left + row * of->left_down, *right = of->right + column;
    lanes low[PATCH] = {0}, high[PATCH] = {0};
    for (int k = 0; k < of->depth; k++, left += of->left_across, right += of->right_pitch) {
        const lanes first = *(const lanes *)right, second = *(const lanes *)(right + LANES);
#pragma GCC unroll 6
        for (int i = 0; i < rows; i++) {
            low[i] += left[i * of->left_down] * first;
            high[i] += left[i * of->left_down] * second;
        }
    }
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
        lanes *line = (lanes *)(out + i * of->out_pitch);
        if (of->adds) {
            low[i] += line[0];
            high[i] += line[1];
        }
        line[0] = low[i];
        line[1] = high[i];
    }
}

/* The rows are a multiple of four. Six at a time fill the registers. */
static inline void multiply(product of, int rows, int columns)
{
    for (int column = 0; column < columns; column += PANEL) {
        int row = 0;
        for (; rows - row >= 10 || rows - row == 6; row += 6)
            multiply_panel(&of, 6, row, column);
        for (; row < rows; row += 4)
            multiply_panel(&of, 4, row, column);
    }
}

typedef struct {
    stack in, out, taps;
} workspace;

typedef struct {
    bridge_shape shape; /* of the input */
    int inputs, outputs, tiles, jobs;
    float *in, *out;
    float *taps;       /* in rows of nine taps, each with all the channels of the other side */
    bool turned;       /* the taps are taken last to first */
    stack spread_taps; /* the same at the 36 places */
    workspace *spaces; /* of each job */
} filtering;

static int tiles_along(int64_t side)
{
    return (int)((side + TILE - 1) / TILE);
}

static int tile_count(bridge_shape shape)
{
    return (int)shape.samples * tiles_along(shape.height) * tiles_along(shape.width);
}

/* The tile's pixels and `rim` more all round. Those off the map are at `outside`. */
static inline void point_at_tile(bridge_shape shape, float *map, int channels, int tile, int rim,
                                 float *outside, float **pixels)
{
    const int across = tiles_along(shape.width), down = tiles_along(shape.height);
    const int sample = tile / (across * down);
    const int top = tile / across % down * TILE, left = tile % across * TILE;
    for (int y = top - rim; y < top + TILE + rim; y++)
        for (int x = left - rim; x < left + TILE + rim; x++)
            *pixels++ =
                y < 0 || y >= shape.height || x < 0 || x >= shape.width || sample >= shape.samples
                    ? outside
                    : map + ((sample * shape.height + y) * shape.width + x) * channels;
}

/* Where a job's share starts, in whole fours. The last may end past the count. */
static int share(const filtering *work, int job, int count)
{
    return (count + 3) / 4 * job / work->jobs * 4;
}

static inline void spread_tiles(const filtering *work, const basis *by, float *map, int channels,
                                int first, int count, const stack *to)
{
    float zeros[MOST_CHANNELS] = {0}, *pixels[PLACES], *places[PLACES];
    for (int i = 0; i < count; i++) {
        point_at_tile(work->shape, map, channels, first + i, (by->columns - TILE) / 2, zeros,
                      pixels);
        point_at_row(to, i, places);
        transform(by, false, pixels, places, channels);
    }
}

static inline void point_at_taps(const filtering *work, int row, int channels, float *taps[TAPS])
{
    for (int i = 0; i < TAPS; i++)
        taps[work->turned ? TAPS - 1 - i : i] = work->taps + (ptrdiff_t)(row * TAPS + i) * channels;
}

ALIGHT_VECTORISED static void spread_taps(void *context, int job)
{
    const filtering *work = context;
    for (int row = share(work, job, work->inputs); row < share(work, job + 1, work->inputs);
         row++) {
        float *taps[TAPS], *places[PLACES];
        point_at_taps(work, row, work->outputs, taps);
        point_at_row(&work->spread_taps, row, places);
        transform(&of_taps, false, taps, places, work->outputs);
    }
}

ALIGHT_VECTORISED static void filter_tiles(void *context, int job)
{
    const filtering *work = context;
    const stack *in = &work->spaces[job].in, *out = &work->spaces[job].out;
    const stack *taps = &work->spread_taps;
    const int end = share(work, job + 1, work->tiles);
    for (int first = share(work, job, work->tiles); first < end; first += BLOCK_TILES) {
        const int count = MIN(BLOCK_TILES, end - first);
        spread_tiles(work, &of_inputs, work->in, work->inputs, first, count, in);
        for (int i = 0; i < PLACES; i++)
            multiply((product){in->values + i * in->size, taps->values + i * taps->size,
                               out->values + i * out->size, in->pitch, 1, taps->pitch, out->pitch,
                               work->inputs, false},
                     count, work->outputs);
        float unwanted[MOST_CHANNELS], *pixels[PLACES], *places[PLACES];
        for (int i = 0; i < count; i++) {
            point_at_row(out, i, places);
            point_at_tile(work->shape, work->out, work->outputs, first + i, 0, unwanted, pixels);
            transform(&of_outputs, true, places, pixels, work->outputs);
        }
    }
}

ALIGHT_VECTORISED static void correlate_tiles(void *context, int job)
{
    const filtering *work = context;
    const stack *in = &work->spaces[job].in, *out = &work->spaces[job].out;
    const stack *sums = &work->spaces[job].taps;
    const int start = share(work, job, work->tiles), end = share(work, job + 1, work->tiles);
    for (int first = start; first < end; first += BLOCK_TILES) {
        const int count = MIN(BLOCK_TILES, end - first);
        spread_tiles(work, &of_inputs, work->in, work->inputs, first, count, in);
        spread_tiles(work, &of_outputs, work->out, work->outputs, first, count, out);
        for (int i = 0; i < PLACES; i++)
            multiply((product){out->values + i * out->size, in->values + i * in->size,
                               sums->values + i * sums->size, 1, out->pitch, in->pitch, sums->pitch,
                               count, first > start},
                     work->outputs, work->inputs);
    }
}

ALIGHT_VECTORISED static void gather_taps(void *context, int job)
{
    const filtering *work = context;
    for (int row = share(work, job, work->outputs); row < share(work, job + 1, work->outputs);
         row++) {
        float *taps[TAPS], *sums[PLACES], *terms[PLACES];
        point_at_row(&work->spaces[0].taps, row, sums);
        for (int other = 1; other < work->jobs; other++) {
            point_at_row(&work->spaces[other].taps, row, terms);
            for (int i = 0; i < PLACES; i++)
                for (int c = 0; c < work->inputs; c += LANES)
                    *(lanes *)(sums[i] + c) += *(lanes *)(terms[i] + c);
        }
        point_at_taps(work, row, work->inputs, taps);
        transform(&of_taps, true, sums, taps, work->inputs);
    }
}

static filtering start_filtering(bridge *torch, const conv_op *op, int inputs, int outputs)
{
    filtering work = {op->source, inputs, outputs, .tiles = tile_count(op->source)};
    work.jobs = MIN(op->threads, work.tiles / LEAST_TILES);
    work.spaces = g_new0(workspace, work.jobs);
    for (int job = 0; job < work.jobs; job++) {
        work.spaces[job].in = stack_create(torch, BLOCK_TILES, inputs);
        work.spaces[job].out = stack_create(torch, BLOCK_TILES, outputs);
    }
    return work;
}

typedef void filtering_pass(void *context, int job);

/* Makes two passes over these tensors, and ends the filtering. */
static void finish_filtering(bridge *torch, filtering *work, bridge_tensor in, bridge_tensor out,
                             bridge_tensor taps, filtering_pass *first, filtering_pass *second)
{
    work->in = bridge_data(torch, in);
    work->out = bridge_data(torch, out);
    work->taps = bridge_data(torch, taps);
    bridge_parallel(torch, work->jobs, first, work);
    bridge_parallel(torch, work->jobs, second, work);
    g_free(work->spaces);
}

/* The taps lie as inputs x 3 x 3 x outputs. */
static bridge_tensor filter(bridge *torch, const conv_op *op, bridge_tensor source,
                            bridge_tensor taps, bool back)
{
    const int sides[2] = {(int)op->source.channels, op->node.shape.channels};
    filtering work = start_filtering(torch, op, sides[back], sides[!back]);
    work.spread_taps = stack_create(torch, work.inputs, work.outputs);
    work.turned = back;
    bridge_shape shape = op->source;
    shape.channels = work.outputs;
    const bridge_tensor result = bridge_stage(torch, shape, BRIDGE_FLOAT32);
    finish_filtering(torch, &work, source, result, taps, spread_taps, filter_tiles);
    return result;
}

bool winograd_suits(const conv_op *op)
{
    const graph_node *node = &op->node;
    return op->type == BRIDGE_FLOAT32 && node->kernel == 3 && node->stride == 1 &&
           node->padding == 1 && node->groups == 1 && op->source.channels % PANEL == 0 &&
           node->shape.channels % PANEL == 0 &&
           MAX(op->source.channels, node->shape.channels) <= MOST_CHANNELS &&
           MIN(op->source.height, op->source.width) >= TILE &&
           tile_count(op->source) >= LEAST_TILES;
}

bridge_tensor winograd_apply(bridge *torch, const conv_op *op, bridge_tensor source,
                             bridge_tensor weight)
{
    const int64_t inputs = op->source.channels, outputs = op->node.shape.channels;
    const bridge_tensor swapped =
        bridge_stage(torch, (bridge_shape){inputs, outputs, 3, 3}, BRIDGE_FLOAT32);
    const float *from = bridge_data(torch, weight);
    float *to = bridge_data(torch, swapped);
    for (int tap = 0; to && tap < TAPS; tap++)
        for (int64_t in = 0; in < inputs; in++)
            for (int64_t out = 0; out < outputs; out++)
                to[(in * TAPS + tap) * outputs + out] = from[(out * TAPS + tap) * inputs + in];
    return filter(torch, op, source, swapped, false);
}

bridge_tensor winograd_by_source(bridge *torch, const conv_op *op, bridge_tensor weight,
                                 bridge_tensor gradient)
{
    return filter(torch, op, gradient, weight, true);
}

bridge_tensor winograd_by_weight(bridge *torch, const conv_op *op, bridge_tensor source,
                                 bridge_tensor gradient)
{
    filtering work = start_filtering(torch, op, (int)op->source.channels, op->node.shape.channels);
    for (int job = 0; job < work.jobs; job++)
        work.spaces[job].taps = stack_create(torch, work.outputs, work.inputs);
    const bridge_tensor result =
        bridge_stage(torch, (bridge_shape){work.outputs, work.inputs, 3, 3}, BRIDGE_FLOAT32);
    finish_filtering(torch, &work, source, gradient, result, correlate_tiles, gather_taps);
    return result;
}
