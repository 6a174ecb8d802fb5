#include "sim/render/sensor.h"

#include "input/picture.h"
#include "input/tags.h"
#include "sim/render/blur.h"
#include "sim/render/sky.h"

#include <turbojpeg.h>

struct sim_developer {
    tjhandle encoder, decoder;
    float *rows; /* the last three, toned, with a margin on each side */
    pixel_buffer developed, decoded;
    unsigned char *jpeg;
    size_t jpeg_size;
    int width_px, height_px;
};

sim_developer *developer_new(void)
{
    sim_developer *developer = g_new0(sim_developer, 1);
    developer->encoder = tj3Init(TJINIT_COMPRESS);
    developer->decoder = tj3Init(TJINIT_DECOMPRESS);
    return developer;
}

void developer_free(sim_developer *developer)
{
    tj3Destroy(developer->encoder);
    tj3Destroy(developer->decoder);
    g_free(developer->jpeg);
    g_free(developer->rows);
    g_free(developer->developed.bytes);
    g_free(developer->decoded.bytes);
    g_free(developer);
}

static float luminance(float3 light)
{
    return f3_dot(light, (float3){0.2126F, 0.7152F, 0.0722F});
}

/* Like a camera's, the exposure and the white balance only partly undo the scene and its light. */
static float3 meter(const sim_film *film, const sim_shot *shot)
{
    const int every = max_int(film->width_px / 64, 1);
    double sum = 0, count = 0;
    for (int y = every / 2; y < film->height_px; y += every)
        for (int x = every / 2; x < film->width_px; x += every) {
            const int at = y * film->stride + x;
            sum += sqrtf(
                luminance((float3){film->light[0][at], film->light[1][at], film->light[2][at]}));
            count++;
        }
    const sky_model sky = sky_from_light(&shot->light);
    const float3 incident = sky_daylight(&sky);
    const double level = luminance(incident), mean = square(sum / count) + 1e-6;
    const double expected = sky.indoors ? mean : 0.16 * pow(level, 0.6);
    const double gain =
        0.19 * exp2(shot->sensor.exposure_ev) / (pow(mean, 0.7) * pow(expected, 0.3));
    const sim_sensor *sensor = &shot->sensor;
    return f3_from_vec3((vec3){gain * pow(level / incident.x, 0.7) * (1 + sensor->warmth),
                               gain * pow(level / incident.y, 0.7) * (1 + sensor->green),
                               gain * pow(level / incident.z, 0.7) * (1 - sensor->warmth)});
}

/* A shoulder for the highlights, then nearly the sRGB curve, then contrast. */
static float tone(float light, float contrast)
{
    const float low = clamp_float(light, 0, 0.6F), over = clamp_float(light - 0.6F, 0, 0.8F);
    const float linear = low + over * (1 - over * (1 / 1.6F));
    const float root = sqrtf(linear + 1e-3F);
    const float coded = max_float(root * (1.43F + root * (0.28F * root - 0.666F)) - 0.0445F, 0);
    return mix(coded, ease(coded), contrast);
}

static float *toned_row(const sim_developer *developer, const sim_film *film, int y, int channel)
{
    const int slot = clamp_int(y, 0, film->height_px - 1) % 3;
    return developer->rows + (3 * slot + channel) * (film->stride + 2 * LANES) + LANES;
}

ALIGHT_VECTORISED static void tone_row(sim_developer *developer, const sim_film *film,
                                       const sim_shot *shot, float3 gain, int y)
{
    const float saturation = (float)shot->sensor.saturation,
                contrast = (float)shot->sensor.contrast;
    const float middle_x = 0.5F * film->width_px, middle_y = 0.5F * film->height_px;
    const float falloff =
        (float)shot->sensor.vignette / (middle_x * middle_x + middle_y * middle_y);
    float *red = toned_row(developer, film, y, 0), *green = toned_row(developer, film, y, 1);
    float *blue = toned_row(developer, film, y, 2);
    for (int x = 0; x < film->width_px; x += LANES) {
        lanes3 light;
        blur_read(film, shot, x, y, &light);
        EACH_LANE {
            const float dx = (float)(x + i) - middle_x, dy = (float)y - middle_y;
            const float3 caught =
                f3_scale(f3_mul(lane(&light, i), gain), 1 - falloff * (dx * dx + dy * dy));
            const float3 colour = f3_mix(f3_all(luminance(caught)), caught, saturation);
            red[x + i] = tone(colour.x, contrast);
            green[x + i] = tone(colour.y, contrast);
            blue[x + i] = tone(colour.z, contrast);
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        float *row = toned_row(developer, film, y, channel);
        row[-1] = row[0];
        row[film->width_px] = row[film->width_px - 1];
    }
}

/* The sum of four random bytes is nearly normal. */
static float bell(uint32_t bits)
{
    const uint32_t pairs = (bits & 0xff00ff) + (bits >> 8 & 0xff00ff);
    return ((float)(int)((pairs & 0xffff) + (pairs >> 16)) - 510) * (1 / 147.8F);
}

/* Sharpens or softens, adds noise, and writes red, green, blue and a spare byte. */
ALIGHT_VECTORISED static void finish_row(const sim_developer *developer, const sim_film *film,
                                         const sim_sensor *sensor, int y, uint32_t *out)
{
    const float sharpen = (float)sensor->sharpen * 0.125F, noise = (float)sensor->noise;
    const uint32_t seed = sensor->noise_seed;
    const int width_px = film->width_px;
    memset(out, 0, (size_t)width_px * sizeof *out);
    for (uint32_t channel = 0; channel < 3; channel++) {
        const float *above = toned_row(developer, film, y - 1, (int)channel);
        const float *row = toned_row(developer, film, y, (int)channel);
        const float *below = toned_row(developer, film, y + 1, (int)channel);
        const uint32_t shift = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 8 * channel : 24 - 8 * channel;
        INDEPENDENT
        for (int x = 0; x < width_px; x++) {
            const float detail = 4 * row[x] - (row[x - 1] + row[x + 1] + above[x] + below[x]);
            /* Most noise is in brightness, and shadows have more. */
            const float grain =
                0.8F * bell(random_hash((uint32_t)x, (uint32_t)y, seed)) +
                0.6F * bell(random_hash((uint32_t)x, (uint32_t)y, seed + channel + 1));
            const float value = row[x] + sharpen * detail + noise * (1.4F - 0.8F * row[x]) * grain;
            out[x] |= (uint32_t)(int)(255 * clamp_float(value, 0, 1) + 0.5F) << shift;
        }
    }
}

static alight_status jpeg_failure(tjhandle codec, alight_error *error)
{
    return alight_fail(error, ALIGHT_NO_MEMORY, "the JPEG codec failed (%s); free some memory",
                       tj3GetErrorStr(codec));
}

static const char rendered_segment[] = "\xFF\xFE\0\x15" TAGS_RENDERED;
_Static_assert(sizeof rendered_segment == 2 + 0x15, "a comment's length counts its own two bytes");

static void mark_as_rendered(sim_developer *developer)
{
    enum { JFIF_END = 20 };
    uint8_t *place = developer->jpeg + JFIF_END;
    memmove(place + sizeof rendered_segment, place, developer->jpeg_size - JFIF_END);
    memcpy(place, rendered_segment, sizeof rendered_segment);
    developer->jpeg_size += sizeof rendered_segment;
}

alight_status developer_jpeg(sim_developer *developer, const sim_film *film, const sim_shot *shot,
                             byte_span *jpeg, alight_error *error)
{
    const int width_px = film->width_px, height_px = film->height_px;
    developer->jpeg_size =
        tj3JPEGBufSize(width_px, height_px, TJSAMP_420) + sizeof rendered_segment;
    if (width_px != developer->width_px || height_px != developer->height_px) {
        g_free(developer->rows);
        developer->rows = g_new0(float, 9 * (film->stride + 2 * LANES));
        developer->jpeg = g_realloc(developer->jpeg, developer->jpeg_size);
        developer->width_px = width_px;
        developer->height_px = height_px;
    }
    uint32_t *pixels =
        (void *)pixel_buffer_shape(&developer->developed, 4 * width_px, height_px, ALIGHT_GREY8);
    const float3 gain = meter(film, shot);
    tone_row(developer, film, shot, gain, 0);
    for (int y = 0; y < height_px; y++) {
        if (y + 1 < height_px)
            tone_row(developer, film, shot, gain, y + 1);
        finish_row(developer, film, &shot->sensor, y, pixels + y * width_px);
    }
    tjhandle encoder = developer->encoder;
    if (tj3Set(encoder, TJPARAM_QUALITY, shot->sensor.jpeg_quality) ||
        tj3Set(encoder, TJPARAM_SUBSAMP, TJSAMP_420) || tj3Set(encoder, TJPARAM_NOREALLOC, 1) ||
        tj3Compress8(encoder, (const uint8_t *)pixels, width_px, 0, height_px, TJPF_RGBX,
                     &developer->jpeg, &developer->jpeg_size))
        return jpeg_failure(encoder, error);
    mark_as_rendered(developer);
    *jpeg = (byte_span){developer->jpeg, developer->jpeg_size};
    return ALIGHT_OK;
}

alight_status developer_pixels(sim_developer *developer, alight_image *image, alight_error *error)
{
    uint8_t *pixels = pixel_buffer_shape(&developer->decoded, developer->width_px,
                                         developer->height_px, ALIGHT_RGB8);
    if (tj3Decompress8(developer->decoder, developer->jpeg, developer->jpeg_size, pixels, 0,
                       TJPF_RGB))
        return jpeg_failure(developer->decoder, error);
    *image = developer->decoded.image;
    return ALIGHT_OK;
}
