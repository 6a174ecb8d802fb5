#include "dataset/label/copy.h"

#include "dataset/pictures.h"

double copy_turned_width(double rotation_deg)
{
    const double turn_rad = rotation_deg * G_PI / 180;
    return fabs(cos(turn_rad)) + fabs(sin(turn_rad));
}

copy_plan copy_plan_for(const label_photo *photo, const copy_recipe *recipe, double rotation_deg,
                        double zoom)
{
    const double room_px =
        MIN(photo->still.width_px, photo->still.height_px) / copy_turned_width(rotation_deg);
    const double side_px = zoom * fmin(recipe->crop_px, room_px);
    const double slant = isnan(photo->tilt_deg) ? 1 : labelled_slant(photo->tilt_deg);
    const double span_m = photo->height_m * slant * side_px / photo->focal_px;
    return (copy_plan){.rotation_deg = rotation_deg,
                       .zoom = zoom,
                       .side_px = side_px,
                       .ground_m_per_px = span_m / recipe->size_px,
                       .adjusted_height_m = span_m * recipe->reference_focal_px / recipe->crop_px};
}

/* Positions in the photo have 32 bits of fraction, and the first pixel's centre is 0. */
enum { FRACTION_BITS = 32, LANE_BITS = 21, MAX_TAPS = 64 };
typedef struct {
    int64_t x, y;
} fixed_point;

static int64_t to_fixed(double px)
{
    return llround(ldexp(px, FRACTION_BITS));
}

/* Red, green and blue in three lanes of one word, so that one product weighs them all. */
static uint64_t spread(const uint8_t *rgb)
{
    return rgb[0] | (uint64_t)rgb[1] << LANE_BITS | (uint64_t)rgb[2] << (2 * LANE_BITS);
}

static uint64_t pixel_at(const alight_image *photo, int64_t x, int64_t y)
{
    return spread(photo->pixels + (size_t)y * photo->stride_bytes + (size_t)x * 3);
}

/* Bilinear, to 1/64 of a pixel. Each lane holds 4096 times its level. */
static uint64_t blend_at(const alight_image *photo, fixed_point at, fixed_point last)
{
    const int64_t half_step = INT64_C(1) << (FRACTION_BITS - 7);
    const int64_t x = (CLAMP(at.x, 0, last.x) + half_step) >> (FRACTION_BITS - 6);
    const int64_t y = (CLAMP(at.y, 0, last.y) + half_step) >> (FRACTION_BITS - 6);
    const int64_t left = MIN(x >> 6, photo->width_px - 2), top = MIN(y >> 6, photo->height_px - 2);
    const uint64_t across = (uint64_t)(x - left * 64), down = (uint64_t)(y - top * 64);
    return (pixel_at(photo, left, top) * (64 - across) + pixel_at(photo, left + 1, top) * across) *
               (64 - down) +
           (pixel_at(photo, left, top + 1) * (64 - across) +
            pixel_at(photo, left + 1, top + 1) * across) *
               down;
}

static uint64_t nearest_to(const alight_image *photo, fixed_point at, fixed_point last)
{
    const int64_t half = INT64_C(1) << (FRACTION_BITS - 1);
    return 4096 * pixel_at(photo, (CLAMP(at.x, 0, last.x) + half) >> FRACTION_BITS,
                           (CLAMP(at.y, 0, last.y) + half) >> FRACTION_BITS);
}

/* Taps that fall on a row of the photo's own pixels, as by default, need no blending. */
static bool add_plain_row(const alight_image *photo, fixed_point at, fixed_point right, int size_px,
                          int taps, uint32_t *restrict sums)
{
    const int64_t one = INT64_C(1) << FRACTION_BITS, x_px = at.x / one, y_px = at.y / one;
    if (right.x != one || right.y != 0 || at.x % one || at.y % one || MIN(x_px, y_px) < 0 ||
        x_px + (int64_t)size_px * taps > photo->width_px || y_px >= photo->height_px)
        return false;
    const uint8_t *rgb = photo->pixels + (size_t)y_px * photo->stride_bytes + (size_t)x_px * 3;
    for (int x = 0; x < size_px; x++, sums += 3)
        for (int tap = 0; tap < taps; tap++, rgb += 3)
            for (int k = 0; k < 3; k++)
                sums[k] += 64U * rgb[k];
    return true;
}

void copy_render(const alight_image *photo, const copy_recipe *recipe, const copy_plan *plan,
                 pixel_buffer *out)
{
    const int size_px = recipe->size_px;
    /* A square of taps for each pixel, no further apart than the photo's own pixels. */
    const int taps =
        recipe->nearest ? 1 : (int)fmin(ceil(plan->side_px / size_px - 1e-9), MAX_TAPS);
    const double turn_rad = plan->rotation_deg * G_PI / 180,
                 step_px = plan->side_px / (size_px * taps);
    const fixed_point right = {to_fixed(step_px * cos(turn_rad)),
                               to_fixed(step_px * sin(turn_rad))};
    const fixed_point last = {to_fixed(photo->width_px - 1), to_fixed(photo->height_px - 1)};
    const int64_t span = (int64_t)size_px * taps - 1;
    const fixed_point first = {(last.x - span * (right.x - right.y)) / 2,
                               (last.y - span * (right.y + right.x)) / 2};
    const float gain = 1.0F / (float)(taps * taps * 64);
    uint8_t *rgb = pixel_buffer_shape(out, size_px, size_px, ALIGHT_RGB8);
    g_autofree uint32_t *sums = g_new(uint32_t, 3 * (size_t)size_px);
    for (int y = 0; y < size_px; y++) {
        memset(sums, 0, 3 * (size_t)size_px * sizeof *sums);
        for (int row = y * taps; row < (y + 1) * taps; row++) {
            fixed_point at = {first.x - row * right.y, first.y + row * right.x};
            if (add_plain_row(photo, at, right, size_px, taps, sums))
                continue;
            for (int x = 0; x < size_px; x++)
                for (int tap = 0; tap < taps; tap++, at.x += right.x, at.y += right.y) {
                    const uint64_t lanes =
                        recipe->nearest ? nearest_to(photo, at, last) : blend_at(photo, at, last);
                    for (int k = 0; k < 3; k++)
                        sums[3 * x + k] += (lanes >> (k * LANE_BITS + 6)) & 0x7FFF;
                }
        }
        for (int i = 0; i < 3 * size_px; i++)
            *rgb++ = (uint8_t)lrintf((float)sums[i] * gain);
    }
}
