#include "cli/synth_arguments.h"

#include "cli/console.h"

static const char summary[] =
    "Renders labelled pictures: images/ and annotations.json (COCO). RECIPE is roofs,\n"
    "slabs, terrain, people, pads, mixed or flight, which adds camera.yaml and\n"
    "telemetry.csv. --height, --pitch, --fov, --hour, --overcast, --shutter and\n"
    "--readout take a value or LOW:HIGH. Run a stopped command again to resume it.";

static const char examples[] =
    "Examples:\n"
    "  alight synth --list                        recipes, presets and worlds\n"
    "  alight synth roofs --out roofs --count 500 --height 25:50\n"
    "  alight synth flight --out flight --world village --path survey --fps 1\n"
    "  mpirun -n 4 alight synth people --out people --count 100000\n\n"
    "Exit status: 0 done, 1 failed, 2 wrong usage.";

enum {
    OUT,
    COUNT,
    PER_WORLD,
    SEED,
    SIZE,
    PRESET,
    WORLD,
    QUALITY,
    TEXTURES,
    OVER,
    PATH,
    CAMERA,
    TEXT_COUNT
};
enum { FIRST_FLIGHT_TEXT = OVER };

static const struct {
    const char *name, *unit, *help;
} texts[TEXT_COUNT] = {
    {"out", "DIR", "A new folder, or that of a run to resume"},
    {"count", "N", "Frames (the preset's)"},
    {"frames-per-world", "N", "Frames of each world (the preset's)"},
    {"seed", "S", "The same seed gives the same bytes (1)"},
    {"size", "WxH", "Picture size (the preset's)"},
    {"preset", "NAME", "A paper's exact settings"},
    {"world", "NAME", "Only this kind of world"},
    {"quality", "NAME", "draft, normal or fine (normal)"},
    {"textures", "DIR", "Photos for the ground and roofs"},
    {"over", "RECIPE", "Flight: whose world to fly over (roofs)"},
    {"path", "NAME", "Flight: line, survey, orbit or descent (line)"},
    {"camera", "FILE", "Flight: a calibration, not a random lens"},
};

G_STATIC_ASSERT(TEXT_COUNT + SYNTH_NUMBER_COUNT <= G_N_ELEMENTS(((synth_arguments *)NULL)->texts));

static bool parse_words(char **argv, synth_arguments *arguments)
{
    gboolean clean = FALSE;
    const GOptionEntry others[] = {
        {"model", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->models,
         "A glTF or OBJ target; may be repeated", "FILE"},
        {"clean", 0, 0, G_OPTION_ARG_NONE, &clean, "No distortion, blur or rolling shutter", NULL},
        {"truth-maps", 0, 0, G_OPTION_ARG_NONE, &arguments->truth_maps,
         "Save instance, class, depth and normal maps", NULL},
        {"list", 0, 0, G_OPTION_ARG_NONE, &arguments->list, "Show recipes, presets and worlds",
         NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->operands, NULL, NULL}};
    GOptionEntry entries[TEXT_COUNT + SYNTH_NUMBER_COUNT + G_N_ELEMENTS(others) + 1] = {0};
    for (int i = 0; i < TEXT_COUNT; i++)
        entries[i] =
            arguments_text(texts[i].name, &arguments->texts[i], texts[i].unit, texts[i].help);
    char help[SYNTH_NUMBER_COUNT][80];
    for (int i = 0; i < SYNTH_NUMBER_COUNT; i++) {
        const synth_number *number = &synth_numbers[i];
        const double usual = *synth_number_in(&arguments->options, number);
        const int length = g_snprintf(help[i], sizeof help[i], "%s%s",
                                      number->flight_only ? "Flight: " : "", number->help);
        if (!isnan(usual))
            g_snprintf(help[i] + length, sizeof help[i] - (size_t)length, " (%g)", usual);
        entries[TEXT_COUNT + i] =
            arguments_text(number->name, &arguments->texts[TEXT_COUNT + i], number->unit, help[i]);
    }
    memcpy(entries + TEXT_COUNT + SYNTH_NUMBER_COUNT, others, sizeof others);
    const command_syntax syntax = {"RECIPE", summary, examples, entries};
    const bool parsed = arguments_parse(argv, &syntax, &arguments->common);
    arguments->options.clean = clean;
    return parsed;
}

static bool read_size(const char *text, synth_options *options)
{
    if (!text || arguments_size(text, &options->width_px, &options->height_px))
        return true;
    console_error("--size is \"%s\"; give WIDTHxHEIGHT in pixels, such as 640x480", text);
    return false;
}

static bool read_number(const synth_number *number, const char *text, synth_options *options)
{
    double *value = synth_number_in(options, number);
    if (!text || !number->is_range)
        return arguments_number(number->name, text, value);
    const char *colon = strchr(text, ':');
    g_autofree char *low = g_strndup(text, colon ? (size_t)(colon - text) : strlen(text));
    return arguments_number(number->name, low, &value[0]) &&
           arguments_number(number->name, colon ? colon + 1 : low, &value[1]);
}

static bool read_values(synth_arguments *arguments)
{
    synth_options *options = &arguments->options;
    char **given = arguments->texts;
    guint64 count = 0, per_world = 0, seed = options->seed;
    int quality = QUALITY_NORMAL, path = PATH_LINE;
    bool good =
        arguments_whole("count", given[COUNT], 1, SYNTH_MAX_COUNT, &count) &&
        arguments_whole("frames-per-world", given[PER_WORLD], 1, SYNTH_MAX_COUNT, &per_world) &&
        arguments_whole("seed", given[SEED], 0, G_MAXINT64, &seed) &&
        read_size(given[SIZE], options) &&
        arguments_choice("quality", given[QUALITY], quality_names, &quality) &&
        arguments_choice("path", given[PATH], flight_path_names, &path);
    for (int i = 0; good && i < SYNTH_NUMBER_COUNT; i++)
        good = read_number(&synth_numbers[i], given[TEXT_COUNT + i], options);
    options->count = (long)count;
    options->frames_per_world = (long)per_world;
    options->seed = seed;
    options->quality = (render_quality)quality;
    options->flight.path = (flight_path)path;
    options->recipe = options->fly ? given[OVER] : arguments->operands[0];
    options->preset = given[PRESET];
    options->world = given[WORLD];
    options->photo_folder = given[TEXTURES];
    options->camera_path = given[CAMERA];
    options->models = (const char *const *)arguments->models;
    arguments->out_folder = given[OUT];
    return good;
}

/* NULL if none was given. */
static const char *first_flight_option(const synth_arguments *arguments)
{
    for (int i = FIRST_FLIGHT_TEXT; i < TEXT_COUNT; i++)
        if (arguments->texts[i])
            return texts[i].name;
    for (int i = 0; i < SYNTH_NUMBER_COUNT; i++)
        if (synth_numbers[i].flight_only && arguments->texts[TEXT_COUNT + i])
            return synth_numbers[i].name;
    return NULL;
}

bool synth_arguments_parse(char **argv, synth_arguments *arguments)
{
    *arguments = (synth_arguments){.options = synth_defaults()};
    if (!parse_words(argv, arguments))
        return false;
    if (arguments->common.answered || arguments->list)
        return true;
    if (!arguments->operands || g_strv_length(arguments->operands) != 1) {
        console_error(
            "give one recipe, as in `alight synth roofs --out DIR`; `alight synth --list` "
            "shows them");
        return false;
    }
    arguments->options.fly = g_ascii_strcasecmp(arguments->operands[0], "flight") == 0;
    if (!read_values(arguments))
        return false;
    synth_options resolved = arguments->options;
    const sim_recipe *recipe = NULL;
    const recipe_preset *preset = NULL;
    alight_error error;
    const char *misplaced = resolved.fly ? NULL : first_flight_option(arguments);
    if (synth_resolve(&resolved, &recipe, &preset, &error))
        console_error("%s", error.message);
    else if (misplaced)
        console_error("--%s is for flights; leave it out, or use `alight synth flight`", misplaced);
    else if (!arguments->out_folder || !*arguments->out_folder)
        console_error("there is nowhere to write; add --out DIR");
    else
        return true;
    return false;
}

void synth_arguments_clear(synth_arguments *arguments)
{
    g_strfreev(arguments->operands);
    g_strfreev(arguments->models);
    for (size_t i = 0; i < G_N_ELEMENTS(arguments->texts); i++)
        g_free(arguments->texts[i]);
}
