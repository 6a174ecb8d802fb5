#include "sim/live/address.h"

#include "base/status.h"
#include "sim/synth/options.h"

enum { WORLD, STORY, SEED, TRIAL, WIDTH, FPS, DELAY_MS, QUALITY, TRUTH, TRACK, KEYS };

static const char *const keys[KEYS + 1] = {"world", "story",    "seed",    "trial", "width",
                                           "fps",   "delay_ms", "quality", "truth", "track"};

/* Where PX4's built-in simulator sends its truth unasked. */
static const char usual_truth_url[] = "udpin:127.0.0.1:19410";

/* This and the next leave *value alone if there is no text. */
static bool read_choice(const char *what, const char *text, const char *const *names, int *value,
                        alight_error *error)
{
    if (!text)
        return true;
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], text) == 0) {
            *value = i;
            return true;
        }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    (void)alight_fail(error, ALIGHT_BAD_INPUT, "there is no %s \"%.30s\"; choose from %s", what,
                      text, list);
    return false;
}

static bool read_whole(const char *const *given, int key, guint64 least, guint64 most,
                       guint64 *value, alight_error *error)
{
    if (!given[key] || g_ascii_string_to_unsigned(given[key], 10, least, most, value, NULL))
        return true;
    (void)alight_fail(error, ALIGHT_BAD_INPUT,
                      "%s is \"%.30s\"; give a whole number from %" G_GUINT64_FORMAT
                      " to %" G_GUINT64_FORMAT,
                      keys[key], given[key], least, most);
    return false;
}

static alight_status read_pairs(char **pairs, const char **given, alight_error *error)
{
    for (char **pair = pairs; *pair; pair++) {
        char *value = strchr(*pair, '=');
        if (!value || !value[1])
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "\"%.30s\" has no value; write as in sim:pad,world=park,seed=7",
                               *pair);
        *value++ = '\0';
        int key = 0;
        if (!read_choice("setting", g_strstrip(*pair), keys, &key, error))
            return ALIGHT_BAD_INPUT;
        if (given[key])
            return alight_fail(error, ALIGHT_BAD_INPUT, "%s is given twice; keep one", keys[key]);
        given[key] = g_strstrip(value);
    }
    return ALIGHT_OK;
}

alight_status address_parse(const char *text, live_address *address, alight_error *error)
{
    char **parts = g_strsplit(text, ",", -1);
    *address = (live_address){.parts = parts};
    const char *given[KEYS] = {0};
    int target = LANDING_PAD, story = STORY_PLAIN, quality = QUALITY_DRAFT;
    guint64 seed = 1, trial = 0, width_px = 0, frames_per_s = 10, delay_ms = 0;
    if (!read_choice("target", *parts ? g_strstrip(*parts) : "", landing_target_names, &target,
                     error) ||
        read_pairs(parts + 1, given, error) ||
        !read_choice(keys[STORY], given[STORY], landing_story_names, &story, error) ||
        !read_choice(keys[QUALITY], given[QUALITY], quality_names, &quality, error) ||
        !read_whole(given, SEED, 0, G_MAXUINT64, &seed, error) ||
        !read_whole(given, TRIAL, 0, G_MAXINT32, &trial, error) ||
        !read_whole(given, WIDTH, 160, 1920, &width_px, error) ||
        !read_whole(given, FPS, 1, 50, &frames_per_s, error) ||
        !read_whole(given, DELAY_MS, 0, 200, &delay_ms, error))
        return ALIGHT_BAD_INPUT;
    address->world = (landing_request){.target = (landing_target)target,
                                       .seed = seed,
                                       .trial = (long)trial,
                                       .story = (landing_story)story,
                                       .world = given[WORLD],
                                       .width_px = (int)width_px,
                                       .height_px = (int)width_px * 3 / 4};
    address->quality = (render_quality)quality;
    address->frames_per_s = (int)frames_per_s;
    address->delay_s = (double)delay_ms / 1000;
    address->truth_url = given[TRUTH] ? given[TRUTH] : usual_truth_url;
    address->track_path = given[TRACK];
    return landing_check(&address->world, error);
}

void address_clear(live_address *address)
{
    g_clear_pointer(&address->parts, g_strfreev);
}
