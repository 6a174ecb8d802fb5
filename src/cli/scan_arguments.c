#include "cli/scan_arguments.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/limit_arguments.h"
#include "cli/scan_models.h"

static const char summary[] =
    "Gives height above ground, slopes, people, pads and the best landing site in each\n"
    "frame. INPUT is a photo (JPEG, PNG, TIFF), a folder of photos, a video, a V4L2\n"
    "device or an RTSP address. The built-in model guesses from one picture; motion\n"
    "measures. --model FILE runs a further model beside it, and --model none leaves it out.";

static const char examples[] =
    "Examples:\n"
    "  alight scan photos/ --out out                    lens and position from EXIF\n"
    "  alight scan DJI_0042.MP4 --fov 74 --mount down   position from DJI_0042.SRT\n"
    "  alight scan descent.mp4 --camera camera.yaml --telemetry log.csv --json\n"
    "  alight scan hover.mp4 --fov 74 --pad-size 0.75   height from the pad\n"
    "  alight scan photos/ --model none                 motion alone\n\n"
    "Exit status: 0 done, 1 failed or some input was refused, 2 wrong usage.";

static bool parse_words(char **argv, scan_arguments *arguments, limit_arguments *limits)
{
    const GOptionEntry own[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL, NULL},
        arguments_text("out", &arguments->out_folder, "DIR",
                       "Write annotated pictures and sites.geojson"),
        arguments_text("telemetry", &arguments->telemetry_path, "CSV",
                       "Position and attitude, by image or time_s"),
    };
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    lens_arguments_offer(&arguments->lens, entries);
    limit_arguments_offer(limits, entries);
    g_autofree GOptionEntry *all = model_arguments_options(
        &arguments->models, &g_array_index(entries, GOptionEntry, 0), false);
    const command_syntax syntax = {"INPUT...", summary, examples, all};
    return arguments_parse(argv, &syntax, &arguments->common);
}

static const char *find_misuse(const scan_arguments *arguments)
{
    if (!arguments->inputs)
        return "no input given; name photos, a folder or a video, or see `alight scan --help`";
    if (arguments->out_folder && !*arguments->out_folder)
        return "--out is empty; give a folder";
    return scan_models_misuse(&arguments->models);
}

static bool read_values(const limit_arguments *limits, scan_arguments *arguments)
{
    arguments->limits.threads = arguments->common.threads;
    arguments->source = (source_options){.telemetry_path = arguments->telemetry_path,
                                         .threads = arguments->common.threads};
    if (!lens_arguments_read(&arguments->lens, &arguments->source) || !limit_arguments_read(limits))
        return false;
    const char *misuse = find_misuse(arguments);
    if (misuse)
        console_error("%s", misuse);
    return !misuse;
}

int scan_arguments_parse(char **argv, scan_arguments *arguments)
{
    *arguments = (scan_arguments){.limits = alight_options_defaults()};
    limit_arguments limits = limit_arguments_of_scanner(&arguments->limits);
    const bool usable = parse_words(argv, arguments, &limits) &&
                        (arguments->common.answered || read_values(&limits, arguments));
    limit_arguments_clear(&limits);
    if (!usable || arguments->common.answered)
        return usable ? EXIT_DONE : EXIT_USAGE;
    model_arguments_default(&arguments->models);
    const int status = model_arguments_read(&arguments->models, arguments->common.threads, NULL);
    /* People are searched for in as many pixels as the input has. */
    arguments->source.full_colour = status == EXIT_DONE && scan_models_wanted(&arguments->models);
    arguments->source.want_colour = arguments->out_folder || arguments->source.full_colour;
    return status;
}

void scan_arguments_clear(scan_arguments *arguments)
{
    model_arguments_clear(&arguments->models);
    g_strfreev(arguments->inputs);
    lens_arguments_clear(&arguments->lens);
    g_free(arguments->telemetry_path);
    g_free(arguments->out_folder);
}
