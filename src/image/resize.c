#include "image/resize.h"

#include "base/half.h"
#include "base/simd.h"
#include "base/vec.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* One direction of the mapping. Output pixel i lies at start + (i + 0.5) * step in the picture,
 * measured from its edge. */
typedef struct {
    double start, step;
    int first, count; /* the output pixels that show some of the picture */
    int size;         /* of the picture */
    int taps;         /* the most pixels that a wide filter reads for one */
} axis;

typedef struct {
    const alight_image *image;
    const resize_style *style;
    const planes *out;
    axis across, down;
    int pixel_bytes;
    /* One row of results, red in the lowest byte. */
    uint32_t *colours;
    /* For each column: where it reads, and with what weights. */
    int32_t *offsets, *shares;
    float *weights;
    /* Bilinear: the four neighbours of a row's pixels, and which rows they came from. */
    uint64_t *pairs[2];
    int pair_rows[2];
    /* Wide filters: the rows' weights, their sum, and four numbers for each result. */
    float *row_weights, *sums, *levels;
} resize_job;

static double position(const axis *line, int index)
{
    return line->start + (index + 0.5) * line->step;
}

static double filter_radius(resize_filter filter, double step)
{
    return (filter == RESIZE_BICUBIC ? 2 : 1) * fmax(fabs(step), 1);
}

static axis axis_make(double from, double length, int to, int to_length, int size, int out_size,
                      resize_filter filter)
{
    axis line = {.step = length / max_int(to_length, 1), .size = size, .first = max_int(to, 0)};
    line.start = from - to * line.step;
    int end = min_int(to + to_length, out_size);
    /* Written so that NAN shows nothing. */
    while (line.first < end &&
           !(position(&line, line.first) >= 0 && position(&line, line.first) < size))
        line.first++;
    while (line.first < end && !(position(&line, end - 1) >= 0 && position(&line, end - 1) < size))
        end--;
    line.count = max_int(end - line.first, 0);
    if (filter == RESIZE_SMOOTH || filter == RESIZE_BICUBIC)
        line.taps = (int)fmin(2 * ceil(filter_radius(filter, line.step)), size);
    return line;
}

static const uint8_t *picture_row(const resize_job *job, int y_px)
{
    return job->image->pixels + job->image->stride_bytes * y_px;
}

static inline uint32_t colour_at(const uint8_t *pixel, int pixel_bytes)
{
    return pixel_bytes == 1 ? pixel[0] * 0x010101U
                            : pixel[0] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2] << 16;
}

/* ---- Nearest ---- */

static void nearest_row(resize_job *job, int y)
{
    const uint8_t *restrict row = picture_row(job, (int)position(&job->down, y));
    uint32_t *restrict colours = job->colours;
    const int32_t *offsets = job->offsets;
    const ptrdiff_t count = job->across.count;
    if (job->pixel_bytes == 3 && job->across.step == 1) {
        row += offsets[0];
        for (ptrdiff_t x = 0; x < count; x++)
            colours[x] = colour_at(row + 3 * x, 3);
    } else {
        for (ptrdiff_t x = 0; x < count; x++)
            colours[x] = colour_at(row + offsets[x], job->pixel_bytes);
    }
}

/* ---- Bilinear. It rounds where OpenCV does, because that is what detectors are trained and
 * scored with, and a quantised one moves its boxes when a level changes by one. ---- */

enum { SHARE_ONE = 2048 };

/* The pixel before a position, which may be -1, and the share of the one after. */
static int straddle(const axis *line, int index, int32_t *share)
{
    const float at = (float)(position(line, index) - 0.5);
    const float before = floorf(at);
    *share = (int32_t)rintf((at - before) * SHARE_ONE);
    return (int)before;
}

/* Each pair is a pixel's three bytes and then its right neighbour's. A large picture is not in the
 * cache, so the row that will be wanted next is fetched meanwhile. */
static void gather_pairs(const resize_job *job, int y_px, uint64_t *restrict pairs)
{
    enum { GROUP = 4 };
    const uint8_t *row = picture_row(job, y_px);
    const double ahead = copysign(fmax(fabs(job->down.step), 2), job->down.step);
    const uint8_t *next =
        picture_row(job, (int)fmin(fmax(rint(y_px + ahead), 0), job->down.size - 1));
    const int32_t *offsets = job->offsets;
    const int count = job->across.count, bytes = job->pixel_bytes;
    const int last = (job->across.size - 1) * bytes;
    /* Eight bytes can be read at once, except at the end of a row. */
    const int last_whole = bytes == 3 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? last - 5 : -1;
    for (int x = 0; x < count;) {
        const int at = offsets[x];
        if (x + GROUP <= count && max_int(at, offsets[x + GROUP - 1]) <= last_whole) {
            __builtin_prefetch(next + at);
            for (int i = 0; i < GROUP; i++)
                memcpy(&pairs[x + i], row + offsets[x + i], sizeof *pairs);
            x += GROUP;
        } else {
            pairs[x++] = colour_at(row + at, bytes) |
                         (uint64_t)colour_at(row + min_int(at + bytes, last), bytes) << 24;
        }
    }
}

static const uint64_t *pairs_of_row(resize_job *job, int y_px)
{
    y_px = clamp_int(y_px, 0, job->down.size - 1);
    const int slot = y_px % 2;
    if (job->pair_rows[slot] != y_px)
        gather_pairs(job, y_px, job->pairs[slot]);
    job->pair_rows[slot] = y_px;
    return job->pairs[slot];
}

static inline uint32_t blend_across(uint64_t pair, int channel, uint32_t share, uint32_t row_share)
{
    const uint32_t left = (uint32_t)pair >> 8 * channel & 255;
    const uint32_t right = (uint32_t)(pair >> 24) >> 8 * channel & 255;
    return ((left * SHARE_ONE + (right - left) * share) >> 4) * row_share >> 16;
}

static void bilinear_row(resize_job *job, int y)
{
    int32_t below_share = 0;
    const int y_px = straddle(&job->down, y, &below_share);
    const uint64_t *above = pairs_of_row(job, y_px);
    const uint64_t *below = below_share ? pairs_of_row(job, y_px + 1) : above;
    uint32_t *restrict colours = job->colours;
    const int32_t *shares = job->shares;
    const int count = job->across.count;
    for (int x = 0; x < count; x++) {
        uint32_t colour = 0;
        for (int c = 0; c < 3; c++)
            colour |= (blend_across(above[x], c, shares[x], SHARE_ONE - below_share) +
                       blend_across(below[x], c, shares[x], below_share) + 2) >>
                      2 << 8 * c;
        colours[x] = colour;
    }
}

/* ---- Filters that widen as they shrink ---- */

enum { SUM_BLOCK = 64, COLUMN_GROUP = 4 };

static double kernel(resize_filter filter, double share_of_radius)
{
    if (filter == RESIZE_SMOOTH)
        return fmax(1 - share_of_radius, 0);
    const double x = fmin(2 * share_of_radius, 2); /* Keys' cubic, a = -0.5 */
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

/* Writes line->taps weights, and returns the pixel that the first is for. */
static int weigh(const axis *line, int index, resize_filter filter, float *weights)
{
    const double at = position(line, index), radius = filter_radius(filter, line->step);
    const int first = (int)fmin(fmax(at - radius + 0.5, 0), line->size - line->taps);
    float sum = 0;
    for (int i = 0; i < line->taps; i++) {
        weights[i] = (float)kernel(filter, fabs(first + i + 0.5 - at) / radius);
        sum += weights[i];
    }
    for (int i = 0; i < line->taps; i++)
        weights[i] /= sum;
    return first;
}

/* With a constant count, the sums stay in registers through all the rows. */
static inline void sum_rows(const resize_job *job, int top, int at, int count)
{
    float sums[SUM_BLOCK] = {0};
    for (int i = 0; i < job->down.taps; i++) {
        const uint8_t *row = picture_row(job, top + i) + at;
        const float weight = job->row_weights[i];
        for (int x = 0; x < count; x++)
            sums[x] += weight * row[x];
    }
    memcpy(job->sums + at, sums, sizeof *sums * count);
}

/* Several results at once, so that no addition waits for the last. */
static inline void sum_column_group(const resize_job *job, ptrdiff_t first, int count, int taps)
{
    typedef float quad __attribute__((vector_size(16)));
    const float *weights = job->weights + first * taps;
    const ptrdiff_t bytes = job->pixel_bytes;
    quad sums[COLUMN_GROUP];
    for (int x = 0; x < count; x++)
        sums[x] = (quad){0.5F, 0.5F, 0.5F, 0.5F};
    for (int i = 0; i < taps; i++)
        for (int x = 0; x < count; x++) {
            quad pixel;
            memcpy(&pixel, job->sums + job->offsets[first + x] + i * bytes, sizeof pixel);
            sums[x] += pixel * weights[x * taps + i];
        }
    for (int x = 0; x < count; x++)
        *(quad *)(job->levels + 4 * (first + x)) = sums[x];
}

/* With constant taps, their loop is unrolled. */
static inline void sum_columns(const resize_job *job, int taps)
{
    int x = 0;
    for (; x + COLUMN_GROUP <= job->across.count; x += COLUMN_GROUP)
        sum_column_group(job, x, COLUMN_GROUP, taps);
    for (; x < job->across.count; x++)
        sum_column_group(job, x, 1, taps);
}

static void wide_row(resize_job *job, int y)
{
    const int count = job->across.count, taps = job->across.taps, bytes = job->pixel_bytes;
    const int end = max_int(job->offsets[0], job->offsets[count - 1]) + taps * bytes;
    const int top = weigh(&job->down, y, job->style->filter, job->row_weights);
    int at = min_int(job->offsets[0], job->offsets[count - 1]);
    /* A large picture is not in the cache, so the rows that the next result adds are fetched. */
    const int next = top + job->down.taps;
    const int next_end = (int)fmin(next + ceil(job->down.step), job->down.size);
    for (; at + SUM_BLOCK <= end; at += SUM_BLOCK) {
        for (int y_px = next; y_px < next_end; y_px++)
            __builtin_prefetch(picture_row(job, y_px) + at, 0, 2);
        sum_rows(job, top, at, SUM_BLOCK);
    }
    sum_rows(job, top, at, end - at);
    memset(job->sums + end, 0, 3 * sizeof *job->sums); /* the last quad reads them */
    if (taps == 2)
        sum_columns(job, 2);
    else if (taps == 4)
        sum_columns(job, 4);
    else if (taps == 6)
        sum_columns(job, 6);
    else if (taps == 8)
        sum_columns(job, 8);
    else
        sum_columns(job, taps);
    uint32_t *restrict colours = job->colours;
    const float *levels = job->levels;
    for (int i = 0; i < 4 * count; i++)
        ((uint8_t *)colours)[i] = (uint8_t)clamp_int((int)levels[i], 0, 255);
    for (int x = 0; x < count; x++)
        colours[x] = bytes == 1 ? (le32toh(colours[x]) & 255) * 0x010101U : le32toh(colours[x]);
}

/* ---- Writing ---- */

static inline void store_channel(const resize_job *job, const uint32_t *restrict colours,
                                 int channel, ptrdiff_t at, ptrdiff_t step)
{
    const int shift = 8 * (job->style->bgr ? 2 - channel : channel), count = job->out->width_px;
    const float mean = job->style->mean[channel], divisor = job->style->divisor[channel];
    if (job->out->type == PLANES_FLOAT32) {
        float *restrict values = (float *)job->out->values + at;
        for (int x = 0; x < count; x++)
            values[x * step] = ((float)(int)(colours[x] >> shift & 255) - mean) / divisor;
    } else if (job->out->type == PLANES_FLOAT16) {
        uint16_t *restrict values = (uint16_t *)job->out->values + at;
        for (int x = 0; x < count; x++)
            values[x * step] =
                half_from_float(((float)(int)(colours[x] >> shift & 255) - mean) / divisor);
    } else {
        uint8_t *restrict values = (uint8_t *)job->out->values + at;
        const uint32_t flip = job->out->type == PLANES_INT8 ? 128 : 0;
        for (int x = 0; x < count; x++)
            values[x * step] = (uint8_t)(colours[x] >> shift ^ flip);
    }
}

static bool is_packed_rgb(const resize_job *job)
{
    return job->out->interleaved && job->out->type == PLANES_UINT8 && !job->style->bgr;
}

static void store_row(const resize_job *job, const uint32_t *restrict colours, int y)
{
    const planes *out = job->out;
    const ptrdiff_t width = out->width_px;
    if (is_packed_rgb(job)) {
        uint8_t *restrict row = (uint8_t *)out->values + y * width * 3;
        for (ptrdiff_t x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                row[3 * x + c] = (uint8_t)(colours[x] >> 8 * c);
        return;
    }
    for (int c = 0; c < 3; c++) {
        if (out->interleaved)
            store_channel(job, colours, c, y * width * 3 + c, 3);
        else
            store_channel(job, colours, c, (c * out->height_px + y) * width, 1);
    }
}

static void plan_columns(resize_job *job, resize_filter filter)
{
    const axis *line = &job->across;
    for (int x = 0; x < line->count; x++) {
        int column = (int)position(line, line->first + x);
        if (filter == RESIZE_BILINEAR) {
            column = straddle(line, line->first + x, &job->shares[x]);
            if (column < 0)
                column = job->shares[x] = 0;
        } else if (filter != RESIZE_NEAREST) {
            column = weigh(line, line->first + x, filter, job->weights + (ptrdiff_t)x * line->taps);
        }
        job->offsets[x] = column * job->pixel_bytes;
    }
}

static bool copies_pixels(const axis *line)
{
    return fabs(line->step) == 1 && line->start == floor(line->start);
}

/* rows holds two rows of colours: one of padding, and one to work in. */
ALIGHT_VECTORISED static void resize_rows(resize_job *job, uint32_t *rows)
{
    const int width = job->out->width_px;
    const resize_filter filter = copies_pixels(&job->across) && copies_pixels(&job->down)
                                     ? RESIZE_NEAREST
                                     : job->style->filter;
    ASSUME(width > 0 && job->across.first >= 0);
    plan_columns(job, filter);
    for (int x = 0; x < 2 * width; x++)
        rows[x] = job->style->pad_level * 0x010101U;
    for (int y = 0; y < job->out->height_px; y++) {
        if (y < job->down.first || y >= job->down.first + job->down.count || !job->across.count) {
            store_row(job, rows, y);
            continue;
        }
        job->colours = rows + width + job->across.first;
        if (filter == RESIZE_NEAREST)
            nearest_row(job, y);
        else if (filter == RESIZE_BILINEAR)
            bilinear_row(job, y);
        else
            wide_row(job, y);
        store_row(job, rows + width, y);
    }
}

/* Where the bytes that are wanted are the picture's own. */
static void copy_rows(const resize_job *job)
{
    const axis *across = &job->across, *down = &job->down;
    const size_t row_bytes = (size_t)3 * job->out->width_px;
    const size_t before = (size_t)3 * across->first, shown = (size_t)3 * across->count;
    const ptrdiff_t first = (ptrdiff_t)3 * (int)position(across, across->first);
    for (int y = 0; y < job->out->height_px; y++) {
        uint8_t *row = (uint8_t *)job->out->values + y * row_bytes;
        if (y < down->first || y >= down->first + down->count) {
            memset(row, job->style->pad_level, row_bytes);
            continue;
        }
        memset(row, job->style->pad_level, before);
        memcpy(row + before, picture_row(job, (int)position(down, y)) + first, shown);
        memset(row + before + shown, job->style->pad_level, row_bytes - before - shown);
    }
}

void resizer_clear(resizer *work)
{
    free(work->memory);
    *work = (resizer){0};
}

bool resize_into(resizer *work, const alight_image *image, alight_box from, pixel_rect to,
                 const resize_style *style, const planes *out)
{
    resize_job job = {
        .image = image,
        .style = style,
        .out = out,
        .across = axis_make(from.x_px, from.width_px, to.x_px, to.width_px, image->width_px,
                            out->width_px, style->filter),
        .down = axis_make(from.y_px, from.height_px, to.y_px, to.height_px, image->height_px,
                          out->height_px, style->filter),
        .pixel_bytes = image->format == ALIGHT_RGB8 ? 3 : 1,
        .pair_rows = {-1, -1},
    };
    if (job.pixel_bytes == 3 && is_packed_rgb(&job) && job.across.count && job.across.step == 1 &&
        copies_pixels(&job.across) && copies_pixels(&job.down)) {
        copy_rows(&job);
        return true;
    }
    const size_t width = out->width_px, weight_count = width * job.across.taps;
    const size_t sum_count = job.across.taps ? (size_t)image->width_px * 3 + 3 : 0;
    const size_t bytes = 48 * width + sizeof(float) * (weight_count + job.down.taps + sum_count);
    if (bytes > work->capacity) {
        resizer_clear(work);
        work->memory = malloc(bytes);
        if (!work->memory)
            return false;
        work->capacity = bytes;
    }
    job.pairs[0] = work->memory;
    job.pairs[1] = job.pairs[0] + width;
    uint32_t *rows = (uint32_t *)work->memory + 4 * width;
    job.offsets = (int32_t *)work->memory + 6 * width;
    job.shares = job.offsets + width;
    job.levels = (float *)work->memory + 8 * width;
    job.weights = job.levels + 4 * width;
    job.row_weights = job.weights + weight_count;
    job.sums = job.row_weights + job.down.taps;
    resize_rows(&job, rows);
    return true;
}
