#include "input/picture.h"

#include "image/turn.h"

#include <inttypes.h>

static size_t channel_count(alight_pixel_format format)
{
    return format == ALIGHT_RGB8 ? 3 : 1;
}

alight_status picture_check_size(int64_t width_px, int64_t height_px, alight_error *error)
{
    return picture_admit(&(picture){0}, width_px, height_px, error);
}

alight_status picture_admit(const picture *out, int64_t width_px, int64_t height_px,
                            alight_error *error)
{
    const int min_side_px = out->min_side_px ? out->min_side_px : ALIGHT_MIN_SIDE_PX;
    if (MIN(width_px, height_px) >= min_side_px && MAX(width_px, height_px) <= ALIGHT_MAX_SIDE_PX &&
        width_px * height_px <= PICTURE_MAX_MEGAPIXELS * INT64_C(1000000))
        return ALIGHT_OK;
    return REFUSE(error,
                  "the picture is %" PRId64 "x%" PRId64
                  "; give one with sides of %d to %d pixels and at most %d megapixels",
                  width_px, height_px, min_side_px, ALIGHT_MAX_SIDE_PX, PICTURE_MAX_MEGAPIXELS);
}

int picture_colour_factor(int width_px, int height_px)
{
    const int factor = (MAX(width_px, height_px) - 1) / PICTURE_MAX_COLOUR_SIDE_PX + 1;
    return MIN(factor, MIN(width_px, height_px));
}

static void *reserve(pixel_buffer *buffer, int width_px, int height_px, alight_pixel_format format,
                     size_t sample_bytes)
{
    const size_t stride_bytes = (size_t)width_px * channel_count(format);
    const size_t overrun_bytes = 64; /* vector code may write past the last row */
    const size_t size = stride_bytes * (size_t)height_px * sample_bytes + overrun_bytes;
    if (size > buffer->capacity) {
        g_free(buffer->bytes);
        buffer->bytes = g_malloc(size);
        buffer->capacity = size;
    }
    buffer->image = (alight_image){buffer->bytes, width_px, height_px, stride_bytes, format};
    return buffer->bytes;
}

uint8_t *pixel_buffer_shape(pixel_buffer *buffer, int width_px, int height_px,
                            alight_pixel_format format)
{
    return reserve(buffer, width_px, height_px, format, 1);
}

uint16_t *pixel_buffer_shape_16(pixel_buffer *buffer, int width_px, int height_px,
                                alight_pixel_format format)
{
    return reserve(buffer, width_px, height_px, format, 2);
}

/* Thermal and 10 or 12-bit cameras use a sliver of the 16 bits, and their top byte is nearly flat.
 * Such a picture is stretched over its own range, though never by more than one level per count. */
void pixel_buffer_narrow(pixel_buffer *buffer)
{
    const uint16_t *wide = (const void *)buffer->bytes;
    const size_t count = buffer->image.stride_bytes * (size_t)buffer->image.height_px;
    uint32_t low = UINT16_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, wide[i]);
        high = MAX(high, wide[i]);
    }
    if (high - low > UINT16_MAX / 4) {
        low = 0;
        high = UINT16_MAX;
    }
    const float gain = 255.0F / (float)MAX(high - low, 255);
    for (size_t i = 0; i < count; i++)
        buffer->bytes[i] = (uint8_t)(((uint32_t)((float)(wide[i] - low) * gain * 2.0F) + 1) / 2);
}

static void make_colour(const alight_image *whole, bool full_size, pixel_buffer *colour)
{
    const int factor = full_size ? 1 : picture_colour_factor(whole->width_px, whole->height_px);
    const int width_px = whole->width_px / factor, height_px = whole->height_px / factor;
    const size_t channels = channel_count(whole->format);
    uint8_t *out = pixel_buffer_shape(colour, width_px, height_px, ALIGHT_RGB8);
    if (factor == 1) {
        for (size_t i = 0; i < (size_t)width_px * (size_t)height_px; i++)
            for (size_t channel = 0; channel < 3; channel++)
                *out++ = whole->pixels[channels == 3 ? 3 * i + channel : i];
        return;
    }
    for (size_t y = 0; y < (size_t)height_px; y++)
        for (size_t x = 0; x < (size_t)width_px; x++) {
            const uint8_t *block = whole->pixels +
                                   y * whole->height_px / height_px * whole->stride_bytes +
                                   x * whole->width_px / width_px * channels;
            for (size_t channel = 0; channel < 3; channel++) {
                int sum = 0;
                for (int row = 0; row < factor; row++)
                    for (int column = 0; column < factor; column++)
                        sum += block[row * whole->stride_bytes + column * channels +
                                     (channels == 3 ? channel : 0)];
                *out++ = (uint8_t)(sum / (factor * factor));
            }
        }
}

void picture_from_scratch(picture *out, bool want_colour)
{
    const alight_image whole = out->scratch.image;
    if (out->no_grey && out->full_size && whole.format == ALIGHT_RGB8) {
        pixel_buffer_swap(&out->colour, &out->scratch);
        return;
    }
    if (want_colour)
        make_colour(&whole, out->full_size, &out->colour);
    if (whole.format == ALIGHT_GREY8) {
        pixel_buffer_swap(&out->grey, &out->scratch);
        return;
    }
    uint8_t *grey = pixel_buffer_shape(&out->grey, whole.width_px, whole.height_px, ALIGHT_GREY8);
    const uint8_t *rgb = whole.pixels;
    for (size_t i = 0; i < (size_t)whole.width_px * (size_t)whole.height_px; i++, rgb += 3)
        grey[i] = (uint8_t)((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8); /* as JPEG's */
}

void picture_turn(alight_image *image, int quarter_turns, pixel_buffer *buffer)
{
    if (quarter_turns == 0 || !image->pixels)
        return;
    uint8_t *storage = pixel_buffer_shape(buffer, image->width_px, image->height_px, image->format);
    *image = buffer->image = image_turn(image, quarter_turns, storage);
}

void picture_clear(picture *pixels)
{
    g_free(pixels->grey.bytes);
    g_free(pixels->colour.bytes);
    g_free(pixels->scratch.bytes);
    *pixels = (picture){0};
}
