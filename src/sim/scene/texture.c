#include "sim/scene/texture.h"

#include "base/simd.h"
#include "base/vec.h"
#include "input/still.h"
#include "sim/scene/noise.h"

static uint32_t byte_of(float value)
{
    return (uint32_t)(int)(255 * clamp_float(value, 0, 1) + 0.5F);
}

static uint32_t pack(texel value)
{
    return byte_of(sqrtf(value.colour.r)) | byte_of(sqrtf(value.colour.g)) << 8 |
           byte_of(sqrtf(value.colour.b)) << 16 | byte_of(value.alpha) << 24;
}

static texel texel_step(texel sum, texel value, double weight)
{
    return (texel){rgb_add(sum.colour, rgb_scale(value.colour, weight)),
                   sum.alpha + (float)weight * value.alpha};
}

static texture_level pack_level(const texel *texels, int width, int height)
{
    const texture_level level = {width, height, g_new(uint32_t, (width + 1) * height)};
    for (int y = 0; y < height; y++) {
        uint32_t *row = level.texels + y * (width + 1);
        for (int x = 0; x < width; x++)
            row[x] = pack(texels[y * width + x]);
        row[width] = pack(texels[y * width]);
    }
    return level;
}

/* `half` may be `whole`. */
static void halve(const texel *whole, int width, int height, texel *half)
{
    const int right = width > 1, below = height > 1 ? width : 0;
    for (int y = 0; y < height; y += 2)
        for (int x = 0; x < width; x += 2) {
            const texel *at = whole + y * width + x;
            const texel upper = texel_step(at[0], at[right], 1);
            const texel lower = texel_step(at[below], at[below + right], 1);
            *half++ = texel_step((texel){0}, texel_step(upper, lower, 1), 0.25);
        }
}

static bool is_side(int side)
{
    return side > 0 && side <= TEXTURE_MAX_SIDE && (side & (side - 1)) == 0;
}

/* From width * height texels, row by row. */
static sim_texture *texture_from_texels(const texel *texels, int width, int height)
{
    g_assert(is_side(width) && is_side(height));
    sim_texture *texture = g_new0(sim_texture, 1);
    texel *smaller = g_new0(texel, (width + 1) / 2 * ((height + 1) / 2));
    for (;;) {
        texture->levels[texture->level_count++] = pack_level(texels, width, height);
        if (width == 1 && height == 1)
            break;
        halve(texels, width, height, smaller);
        texels = smaller;
        width = (width + 1) / 2;
        height = (height + 1) / 2;
    }
    texture->mean = texels[0];
    g_free(smaller);
    return texture;
}

sim_texture *texture_paint(int width, int height, texture_painter *paint, const void *context)
{
    texel *texels = g_new0(texel, width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            texels[y * width + x] = paint((x + 0.5F) / width, (y + 0.5F) / height, context);
    sim_texture *texture = texture_from_texels(texels, width, height);
    g_free(texels);
    return texture;
}

static int nearest_side(int side, int max_side)
{
    return min_int(1 << lround(log2(side)), max_side);
}

/* The pixels under one of `count` texels, and how much of a pixel is under it. */
typedef struct {
    double from, to;
} pixel_span;

static pixel_span span_of(int index, int count, int pixels)
{
    return (pixel_span){(double)index * pixels / count, (index + 1.0) * pixels / count};
}

static double span_share(pixel_span span, int pixel)
{
    return (fmin(span.to, pixel + 1) - fmax(span.from, pixel)) / (span.to - span.from);
}

sim_texture *texture_from_srgb(const uint8_t *pixels, int width, int height, size_t stride_bytes,
                               int channels, int max_side)
{
    float linear[256];
    for (int code = 0; code < 256; code++)
        linear[code] = linear_from_srgb((uint8_t)code);
    const int columns = nearest_side(width, max_side), rows = nearest_side(height, max_side);
    const int step = channels > 1;
    g_autofree texel *texels = g_new0(texel, columns * rows);
    for (int i = 0; i < columns * rows; i++) {
        const pixel_span across = span_of(i % columns, columns, width);
        const pixel_span down = span_of(i / columns, rows, height);
        for (int y = (int)down.from; y < down.to; y++)
            for (int x = (int)across.from; x < across.to; x++) {
                const uint8_t *at = pixels + (size_t)y * stride_bytes + x * channels;
                const texel value = {{linear[at[0]], linear[at[step]], linear[at[2 * step]]},
                                     at[channels == 4 ? 3 : step] / 255.0F};
                texels[i] =
                    texel_step(texels[i], value, span_share(across, x) * span_share(down, y));
            }
    }
    return texture_from_texels(texels, columns, rows);
}

sim_texture *texture_load(const char *path, int max_side, alight_error *error)
{
    still_header header;
    picture photo = {0};
    sim_texture *texture = NULL;
    if (still_read_header(path, &header, error) ||
        still_decode(path, &header, true, &photo, error)) {
        file_blame(path, error);
    } else {
        const alight_image *image = &photo.colour.image;
        texture =
            texture_from_srgb(image->pixels, image->width_px, image->height_px, image->stride_bytes,
                              image->format == ALIGHT_RGB8 ? 3 : 1, max_side);
    }
    picture_clear(&photo);
    return texture;
}

static texel add_bilinear(texel sum, const texture_level *level, float u, float v, float weight)
{
    const float x = u * level->width - 0.5F, y = v * level->height - 0.5F;
    const int column = floor_int(x), row = floor_int(y);
    const float s = x - column, t = y - row;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t packed =
            level->texels[((row + corner / 2) & (level->height - 1)) * (level->width + 1) +
                          (column & (level->width - 1)) + corner % 2];
        const texel value = {{packed & 255, packed >> 8 & 255, packed >> 16 & 255}, packed >> 24};
        sum = texel_step(sum, value, weight * (corner % 2 ? s : 1 - s) * (corner / 2 ? t : 1 - t));
    }
    return sum;
}

texel texture_sample(const sim_texture *texture, float u, float v, float footprint)
{
    const int last = texture->level_count - 1;
    const float detail = clamp_float(log2f(footprint) + last - 0.4F, 0, last);
    const int finer = (int)detail;
    const float share = detail - finer;
    texel sum = add_bilinear((texel){0}, &texture->levels[finer], u, v, (1 - share) / 255);
    if (share > 0)
        sum = add_bilinear(sum, &texture->levels[finer + 1], u, v, share / 255);
    return (texel){rgb_mul(sum.colour, sum.colour), sum.alpha};
}

void texture_free(sim_texture *texture)
{
    for (int i = 0; texture && i < texture->level_count; i++)
        g_free(texture->levels[i].texels);
    g_free(texture);
}
