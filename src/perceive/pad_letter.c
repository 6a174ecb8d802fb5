/* An H has its edges along two directions, which gives its turn. Then each size and shape is tried,
 * from sums over rectangles: every stroke must stand out from the ground beside it, the same way,
 * and the letter must account for much of what is there. */
#include "perceive/pad_letter.h"

enum { SUMS_SIDE = PATCH_SIDE + 1, PAIRS = 10 };

static const double inner_radii = 0.75, outer_radii = 0.95;
static const double least_contrast = 0.022; /* in a patch's levels */
static const double least_evenness = 0.45, most_twist = 0.3, least_likeness = 0.6;

typedef struct {
    double sums[SUMS_SIDE][SUMS_SIDE];
} summed_patch;

typedef struct {
    summed_patch levels, squares;
} patch_moments;

/* Up to quarter turns: the mean of four times the direction of the edges near the middle. */
static double edge_turn_rad(const ground_patch *patch)
{
    vec2 sum = {0, 0};
    for (int row = 1; row < PATCH_SIDE - 1; row++)
        for (int column = 1; column < PATCH_SIDE - 1; column++) {
            const double *at = &patch->levels[row * PATCH_SIDE + column];
            const double rising = at[1 - PATCH_SIDE] - at[PATCH_SIDE - 1];
            const double falling = at[PATCH_SIDE + 1] - at[-PATCH_SIDE - 1];
            /* Scharr's weights, which favour no direction. */
            const vec2 slope = {10 * (at[1] - at[-1]) + 3 * (falling + rising),
                                10 * (at[PATCH_SIDE] - at[-PATCH_SIDE]) + 3 * (falling - rising)};
            const vec2 twice = {square(slope.x) - square(slope.y), 2.0 * slope.x * slope.y};
            const double out2 = square(column - 15.5) + square(row - 15.5);
            const double weight =
                (1.0 - out2 / square(16.0)) / (square(slope.x) + square(slope.y) + 1e-3);
            if (weight > 0.0)
                sum = vec2_add(sum, vec2_scale((vec2){square(twice.x) - square(twice.y),
                                                      2.0 * twice.x * twice.y},
                                               weight));
        }
    return 0.25 * atan2(sum.y, sum.x);
}

/* Samples that are missing count as the middle one. */
static void add_up(const ground_patch *patch, patch_moments *out)
{
    const double middle = patch->levels[(PATCH_AREA + PATCH_SIDE) / 2];
    *out = (patch_moments){0};
    for (int row = 0; row < PATCH_SIDE; row++) {
        double run = 0.0, run2 = 0.0;
        for (int column = 0; column < PATCH_SIDE; column++) {
            const double own = patch->levels[row * PATCH_SIDE + column];
            const double level = isnan(own) ? middle : own;
            run += level;
            run2 += square(level);
            out->levels.sums[row + 1][column + 1] = out->levels.sums[row][column + 1] + run;
            out->squares.sums[row + 1][column + 1] = out->squares.sums[row][column + 1] + run2;
        }
    }
}

/* x and y are in samples from the middle, and swapped for an H on its side. */
static double sum_to(const summed_patch *patch, bool swapped, double x, double y)
{
    const double across = (swapped ? y : x) + 0.5 * PATCH_SIDE,
                 down = (swapped ? x : y) + 0.5 * PATCH_SIDE;
    const int column = clamp_int((int)across, 0, PATCH_SIDE - 1),
              row = clamp_int((int)down, 0, PATCH_SIDE - 1);
    const double *upper = &patch->sums[row][column], *lower = &patch->sums[row + 1][column];
    const double right = across - column, below = down - row;
    return (1.0 - below) * (upper[0] + right * (upper[1] - upper[0])) +
           below * (lower[0] + right * (lower[1] - lower[0]));
}

static double mean_over(const summed_patch *patch, bool swapped, vec2 from, vec2 to)
{
    return (sum_to(patch, swapped, to.x, to.y) - sum_to(patch, swapped, from.x, to.y) -
            sum_to(patch, swapped, to.x, from.y) + sum_to(patch, swapped, from.x, from.y)) /
           ((to.x - from.x) * (to.y - from.y));
}

/* By the middle lines of its strokes, in samples. */
typedef struct {
    double half_height, half_width, stroke;
    bool swapped;
} letter_shape;

static bool stands_out(const summed_patch *patch, letter_shape h)
{
    const double ink = 0.3 * h.stroke, clear = 0.65 * h.stroke, gap = h.half_width - clear;
    const double from = fmax(clear, 0.3 * h.half_height), to = 0.85 * h.half_height;
    double steps[PAIRS], gaps[4], mean = 0.0, least = INFINITY;
    for (int k = 0; k < 4; k++) {
        const double x = k & 1 ? 1 : -1, y = k & 2 ? 1 : -1;
        const double stem = mean_over(patch, h.swapped, (vec2){x * (h.half_width - ink), y * from},
                                      (vec2){x * (h.half_width + ink), y * to});
        gaps[k] = mean_over(patch, h.swapped, (vec2){0, y * from}, (vec2){x * gap, y * to});
        steps[k] = stem - gaps[k];
        steps[4 + k] =
            stem - mean_over(patch, h.swapped, (vec2){x * (h.half_width + clear), 0},
                             (vec2){x * (h.half_width + h.stroke), y * 0.6 * h.half_height});
    }
    for (int k = 0; k < 2; k++)
        steps[8 + k] = mean_over(patch, h.swapped, (vec2){0, -ink}, (vec2){k ? gap : -gap, ink}) -
                       0.5 * (gaps[k] + gaps[k + 2]);
    for (int i = 0; i < PAIRS; i++)
        mean += steps[i] / PAIRS;
    for (int i = 0; i < PAIRS; i++)
        least = steps[i] / mean < least ? steps[i] / mean : least;
    /* The slanting stroke of an N or a Z fills two of the four gaps. */
    const double twist = 0.5 * (gaps[0] + gaps[3] - gaps[1] - gaps[2]) / mean;
    return fabs(mean) >= least_contrast && least >= least_evenness && fabs(twist) <= most_twist;
}

/* The correlation of the letter with its own box and half a stroke on either side, in any polarity.
 */
static double likeness(const patch_moments *patch, letter_shape h)
{
    const double inner = h.half_width - 0.5 * h.stroke, outer = inner + h.stroke;
    const vec2 far = {outer + 0.5 * h.stroke, h.half_height}, near = vec2_scale(far, -1.0);
    const vec2 strokes[3][2] = {{{-outer, near.y}, {-inner, far.y}},
                                {{inner, near.y}, {outer, far.y}},
                                {{-inner, -0.5 * h.stroke}, {inner, 0.5 * h.stroke}}};
    const double mean = mean_over(&patch->levels, h.swapped, near, far);
    const double variance = mean_over(&patch->squares, h.swapped, near, far) - square(mean);
    double inked = 0.0, covariance = 0.0;
    for (int i = 0; i < 3; i++) {
        const vec2 side = vec2_sub(strokes[i][1], strokes[i][0]);
        const double share = side.x * side.y / (4.0 * far.x * far.y);
        inked += share;
        covariance +=
            share * (mean_over(&patch->levels, h.swapped, strokes[i][0], strokes[i][1]) - mean);
    }
    return fabs(covariance) / sqrt(variance * inked * (1.0 - inked));
}

static bool shows_h(const patch_moments *patch)
{
    enum { SIZES = 12, SHAPES = 6 };
    /* Half its width and its stroke, for a half height of 1. */
    static const vec2 shapes[SHAPES] = {{0.46, 0.3},  {0.57, 0.3},  {0.7, 0.3},
                                        {0.66, 0.45}, {0.62, 0.18}, {0.82, 0.2}};
    double half_height = 0.5 * PATCH_SIDE;
    for (int size = 0; size < SIZES; size++) {
        for (int k = 0; k < 2 * SHAPES; k++) {
            const vec2 shape = vec2_scale(shapes[k / 2], half_height);
            const letter_shape h = {half_height, shape.x, shape.y, k % 2};
            if (shape.x + shape.y <= 0.5 * PATCH_SIDE && likeness(patch, h) >= least_likeness &&
                stands_out(&patch->levels, h))
                return true;
        }
        half_height *= 0.87;
    }
    return false;
}

bool pad_letter_is_h(const level_view *view, patch_frame frame)
{
    const double radius = frame.half_side, room = patch_room(view, frame.centre);
    ground_patch patch;
    patch_moments sums;
    frame.half_side = fmin(inner_radii * radius, room);
    if (!patch_centre(view, &frame))
        return false;
    patch_take(view, frame, &patch);
    frame.turn_rad += edge_turn_rad(&patch);
    frame.half_side = fmin(outer_radii * radius, room);
    patch_take(view, frame, &patch);
    add_up(&patch, &sums);
    return shows_h(&sums);
}
