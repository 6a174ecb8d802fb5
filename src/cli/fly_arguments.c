#include "cli/fly_arguments.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/guide_arguments.h"
#include "cli/scan_models.h"
#include "sim/synth/options.h"

static const char summary[] =
    "Flies simulated landings in closed loop, with rendered pictures and the perception\n"
    "and guidance of `alight land`, and scores them against the truth. A trial depends\n"
    "only on the options and its number.";

static const char examples[] =
    "Examples:\n"
    "  alight fly --target pad --trials 20 --out pads    a report, and the first trial's video\n"
    "  alight fly --target pad --trial 7                 that one again, decision by decision\n"
    "  alight fly --target flag --world corridor --story passer --json\n"
    "  mpirun -n 8 alight fly --target site --trials 100 --threads 1\n\n"
    "Exit status: 0 all were flown, however they ended; 1 failed; 2 wrong usage.";

enum { MOST_TRIALS = 100000, MOST_SIDE_PX = 4096 };
enum { TARGET, TRIALS, FIRST, TRIAL, EVERY, SEED, STORY, SIZE, FPS, QUALITY, TEXT_COUNT };

static const struct {
    const char *name, *unit, *help;
} texts[TEXT_COUNT] = {
    {"target", "WHAT", "pad, flag or site (pad)"},
    {"trials", "N", "How many to fly (10)"},
    {"first", "N", "The number of the first (0)"},
    {"trial", "N", "Fly only this one, and trace it"},
    {"every", "S", "Between the lines of a trace, besides changes (1)"},
    {"seed", "S", "The same seed gives the same trials (1)"},
    {"story", "NAME", "plain, passer, stayer or nowhere (any)"},
    {"size", "WxH", "Picture size (pad 480x360, flag 320x240, site 640x480)"},
    {"fps", "N", "Frames a second (10; 5 above 5 m)"},
    {"quality", "NAME", "draft, normal or fine (draft)"},
};

typedef struct {
    char *given[TEXT_COUNT];
    char **operands;
    limit_arguments scanning, guiding;
} typed_values;

static bool parse_words(char **argv, fly_arguments *arguments, typed_values *typed)
{
    const GOptionEntry own[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&typed->operands, NULL,
         NULL},
        arguments_text("world", &arguments->world, "NAME", "Only this kind of world (a mixture)"),
        arguments_text("out", &arguments->out_folder, "DIR",
                       "Write a report, and a video of the first trial")};
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (int i = 0; i < TEXT_COUNT; i++) {
        const GOptionEntry entry =
            arguments_text(texts[i].name, &typed->given[i], texts[i].unit, texts[i].help);
        g_array_append_val(entries, entry);
    }
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    limit_arguments_offer(&typed->scanning, entries);
    limit_arguments_offer(&typed->guiding, entries);
    g_autofree GOptionEntry *all = model_arguments_options(
        &arguments->models, &g_array_index(entries, GOptionEntry, 0), false);
    const command_syntax syntax = {"--target pad|flag|site", summary, examples, all};
    return arguments_parse(argv, &syntax, &arguments->common);
}

static bool read_size(const char *text, landing_request *request)
{
    return !text || (arguments_size(text, &request->width_px, &request->height_px) &&
                     MIN(request->width_px, request->height_px) >= ALIGHT_MIN_SIDE_PX &&
                     MAX(request->width_px, request->height_px) <= MOST_SIDE_PX);
}

static const char *find_misuse(fly_arguments *arguments, const typed_values *typed)
{
    char *const *given = typed->given;
    const double frames_per_s = arguments->settings.frames_per_s;
    if (typed->operands)
        return "a word belongs to no option; try `alight fly --target pad --trials 10`";
    if (given[TRIAL] && (given[TRIALS] || given[FIRST]))
        return "--trial flies one trial; leave out --trials and --first";
    if (given[EVERY] && !given[TRIAL])
        return "--every spaces the lines of a trace; add --trial N";
    if (!(arguments->trace_every_s >= 0))
        return "--every is below 0; give seconds, or 0 for every step";
    if (given[FPS] && !(frames_per_s >= 1 && frames_per_s <= 50))
        return "--fps is out of range; give 1 to 50";
    if (!read_size(given[SIZE], &arguments->settings.request))
        return "--size is no size that can be flown; give WIDTHxHEIGHT, each 96 to 4096 pixels";
    if (arguments->out_folder && !*arguments->out_folder)
        return "--out is empty; give a folder";
    return scan_models_misuse(&arguments->models);
}

static bool read_values(const typed_values *typed, fly_arguments *arguments)
{
    char *const *given = typed->given;
    trial_settings *settings = &arguments->settings;
    int target = LANDING_PAD, story = STORY_ANY, quality = QUALITY_DRAFT;
    guint64 count = given[TRIAL] ? 1 : 10, first = 0, seed = 1;
    if (!arguments_choice("target", given[TARGET], landing_target_names, &target) ||
        !arguments_choice("story", given[STORY], landing_story_names, &story) ||
        !arguments_choice("quality", given[QUALITY], quality_names, &quality) ||
        !arguments_whole("trials", given[TRIALS], 1, MOST_TRIALS, &count) ||
        !arguments_whole("first", given[FIRST], 0, G_MAXINT32, &first) ||
        !arguments_whole("trial", given[TRIAL], 0, G_MAXINT32, &first) ||
        !arguments_whole("seed", given[SEED], 0, G_MAXINT64, &seed) ||
        !arguments_number("every", given[EVERY], &arguments->trace_every_s) ||
        !arguments_number("fps", given[FPS], &settings->frames_per_s) ||
        !limit_arguments_read(&typed->scanning) || !limit_arguments_read(&typed->guiding))
        return false;
    settings->request = (landing_request){.target = (landing_target)target,
                                          .seed = seed,
                                          .story = (landing_story)story,
                                          .world = arguments->world,
                                          .pad_size_m = fmax(arguments->limits.pad_size_m, 0)};
    settings->quality = (render_quality)quality;
    arguments->first = (long)first;
    arguments->count = (int)count;
    arguments->traces = given[TRIAL];
    alight_error error;
    const char *misuse = find_misuse(arguments, typed);
    if (!misuse && landing_check(&settings->request, &error))
        misuse = error.message;
    if (misuse)
        console_error("%s", misuse);
    return !misuse;
}

int fly_arguments_parse(char **argv, fly_arguments *arguments)
{
    *arguments =
        (fly_arguments){.settings = {.frames_per_s = NAN, .guiding = alight_guide_defaults()},
                        .limits = alight_options_defaults(),
                        .trace_every_s = 1};
    typed_values typed = {.scanning = limit_arguments_of_scanner(&arguments->limits),
                          .guiding = limit_arguments_of_guide(&arguments->settings.guiding)};
    const bool usable = parse_words(argv, arguments, &typed) &&
                        (arguments->common.answered || read_values(&typed, arguments));
    limit_arguments_clear(&typed.scanning);
    limit_arguments_clear(&typed.guiding);
    g_strfreev(typed.operands);
    for (int i = 0; i < TEXT_COUNT; i++)
        g_free(typed.given[i]);
    if (!usable || arguments->common.answered)
        return usable ? EXIT_DONE : EXIT_USAGE;
    arguments->limits.threads = 1; /* each thread flies trials of its own */
    model_arguments_default(&arguments->models);
    const int status = model_arguments_read(&arguments->models, 1, NULL);
    if (status == EXIT_DONE && !scan_models_wanted(&arguments->models)) {
        console_error("without a model nothing finds a pad or a person; leave out --model none");
        return EXIT_USAGE;
    }
    return status;
}

void fly_arguments_clear(fly_arguments *arguments)
{
    model_arguments_clear(&arguments->models);
    g_free(arguments->out_folder);
    g_free(arguments->world);
}
