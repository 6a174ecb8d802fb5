#define _GNU_SOURCE
#include "infer/metadata.h"

#include "base/status.h"
#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const fit_names[] = {[FIT_STRETCH] = "stretch",
                                        [FIT_LETTERBOX] = "letterbox",
                                        [FIT_LETTERBOX_DOWN] = "letterbox-down",
                                        [FIT_CORNER] = "corner",
                                        NULL};
static const char *const filter_names[] = {[RESIZE_BILINEAR] = "bilinear",
                                           [RESIZE_NEAREST] = "nearest",
                                           [RESIZE_SMOOTH] = "smooth",
                                           [RESIZE_BICUBIC] = "bicubic",
                                           NULL};
static const char *const channel_names[] = {"rgb", "bgr", NULL};

static alight_status refuse(const onnx_session *session, const char *key, alight_error *error)
{
    return alight_fail(error, ALIGHT_BAD_INPUT,
                       "its metadata has %s = \"%.60s\", which cannot be used; export it again",
                       key, session_metadata(session, key));
}

/* The caller's locale may write a decimal comma. Returns NULL after anything but a number. */
static const char *read_number(const char *text, double *value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && fabs(*value) < 1e30 ? end : NULL;
}

alight_status metadata_numbers(const onnx_session *session, const char *key, float *values,
                               int capacity, int *count, alight_error *error)
{
    const char *text = session_metadata(session, key);
    *count = 0;
    while (text && *(text += strspn(text, "[](), "))) {
        double value = 0;
        text = read_number(text, &value);
        if (!text || *count == capacity)
            return refuse(session, key, error);
        values[(*count)++] = (float)value;
    }
    return ALIGHT_OK;
}

alight_status metadata_number(const onnx_session *session, const char *key, double low, double high,
                              double *value, alight_error *error)
{
    const char *text = session_metadata(session, key);
    if (!text)
        return ALIGHT_OK;
    double number = 0;
    text = read_number(text, &number);
    if (!text || *text || number < low || number > high)
        return refuse(session, key, error);
    *value = number;
    return ALIGHT_OK;
}

alight_status metadata_found(const onnx_session *session, bool simulated, double *people,
                             double *water, alight_error *error)
{
    const alight_status status = metadata_number(
        session, simulated ? KEY_PEOPLE_FOUND : KEY_REAL_PEOPLE_FOUND, 0, 1, people, error);
    return status ? status
                  : metadata_number(session, simulated ? KEY_WATER_FOUND : KEY_REAL_WATER_FOUND, 0,
                                    1, water, error);
}

alight_status metadata_word(const onnx_session *session, const char *key, const char *const *words,
                            int *index, alight_error *error)
{
    const char *text = session_metadata(session, key);
    if (!text)
        return ALIGHT_OK;
    for (int i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0) {
            *index = i;
            return ALIGHT_OK;
        }
    }
    return refuse(session, key, error);
}

static bool read_levels(const onnx_session *session, const char *key, float low, float levels[3],
                        alight_error *error)
{
    int count = 0;
    if (metadata_numbers(session, key, levels, 3, &count, error) != ALIGHT_OK)
        return false;
    if (count && (count != 3 || fminf(fminf(levels[0], levels[1]), levels[2]) < low))
        return refuse(session, key, error) == ALIGHT_OK;
    return true;
}

alight_status metadata_preprocessing(const onnx_session *session, preprocessing *steps,
                                     alight_error *error)
{
    resize_style *style = &steps->style;
    int fit = (int)steps->fit, filter = (int)style->filter, bgr = style->bgr;
    double pad_level = style->pad_level;
    if (metadata_word(session, KEY_FIT, fit_names, &fit, error) ||
        metadata_word(session, KEY_FILTER, filter_names, &filter, error) ||
        metadata_word(session, KEY_CHANNELS, channel_names, &bgr, error) ||
        metadata_number(session, KEY_PAD, 0, 255, &pad_level, error) ||
        !read_levels(session, KEY_MEAN, 0, style->mean, error) ||
        !read_levels(session, KEY_DIVISOR, 0.01F, style->divisor, error))
        return ALIGHT_BAD_INPUT;
    steps->fit = (fit_rule)fit;
    style->filter = (resize_filter)filter;
    style->bgr = bgr;
    style->pad_level = (uint8_t)pad_level;
    return ALIGHT_OK;
}

/* In whole numbers, for the same reason as read_number. */
static short_text levels_text(const float levels[3])
{
    short_text text = {0};
    for (int i = 0; i < 3; i++) {
        const long long millionths = llround(levels[i] * 1e6);
        text_add(&text, "%s%lld", i ? "," : "", millionths / 1000000);
        if (millionths % 1000000)
            text_add(&text, ".%06lld", millionths % 1000000);
    }
    return text;
}

void metadata_write_preprocessing(const preprocessing *steps,
                                  void (*put)(void *context, const char *key, const char *value),
                                  void *context)
{
    const short_text mean = levels_text(steps->style.mean);
    const short_text divisor = levels_text(steps->style.divisor);
    short_text pad = {0};
    text_add(&pad, "%d", steps->style.pad_level);
    put(context, KEY_FIT, fit_names[steps->fit]);
    put(context, KEY_FILTER, filter_names[steps->style.filter]);
    put(context, KEY_CHANNELS, channel_names[steps->style.bgr]);
    put(context, KEY_MEAN, mean.bytes);
    put(context, KEY_DIVISOR, divisor.bytes);
    put(context, KEY_PAD, pad.bytes);
}
