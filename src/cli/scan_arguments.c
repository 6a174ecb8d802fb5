#include "cli/scan_arguments.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/scan_models.h"
#include "geometry/camera.h"
#include "perceive/checks.h"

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

/* The options that set a field of alight_options. */
static const struct {
    const char *option, *unit, *help;
    size_t offset;
} limits[] = {
    {"max-slope", "DEG", "Steepest ground to land on", offsetof(alight_options, max_slope_deg)},
    {"radius", "M", "Clear ground needed around a site", offsetof(alight_options, radius_m)},
    {"max-roughness", "M", "Roughest ground, RMS", offsetof(alight_options, max_roughness_m)},
    {"max-obstacle", "M", "Tallest bump or deepest hole", offsetof(alight_options, max_obstacle_m)},
    {"map-lifetime", "S", "How long relief is trusted", offsetof(alight_options, map_lifetime_s)},
    {"person-distance", "M", "Distance to keep from people",
     offsetof(alight_options, person_distance_m)},
    {"search-lifetime", "S", "How long a search for people holds out of view",
     offsetof(alight_options, search_lifetime_s)},
    {"pad-size", "M", "A pad's diameter or side, which gives height",
     offsetof(alight_options, pad_size_m)},
};
enum { LIMIT_COUNT = G_N_ELEMENTS(limits) };

/* Values that still have to be read as numbers. */
typedef struct {
    char *fov, *mount, *limits[LIMIT_COUNT];
} typed_values;

static double *limit_in(alight_options *options, int index)
{
    return (double *)((char *)options + limits[index].offset);
}

static bool parse_words(char **argv, scan_arguments *arguments, typed_values *typed)
{
    const GOptionEntry fixed[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL, NULL},
        arguments_text("out", &arguments->out_folder, "DIR",
                       "Write annotated pictures and sites.geojson"),
        arguments_text("camera", &arguments->camera_path, "FILE", "ROS or OpenCV calibration"),
        arguments_text("fov", &typed->fov, "DEG", "Horizontal field of view, without --camera"),
        arguments_text("telemetry", &arguments->telemetry_path, "CSV",
                       "Position and attitude, by image or time_s"),
        arguments_text("mount", &typed->mount, "HOW", "down, forward, or ROLL,PITCH,YAW (down)"),
    };
    GOptionEntry options[G_N_ELEMENTS(fixed) + LIMIT_COUNT + 1] = {0};
    memcpy(options, fixed, sizeof fixed);
    char help[LIMIT_COUNT][80];
    for (int i = 0; i < LIMIT_COUNT; i++) {
        const double usual = *limit_in(&arguments->limits, i);
        if (isnan(usual))
            g_strlcpy(help[i], limits[i].help, sizeof help[i]);
        else
            g_snprintf(help[i], sizeof help[i], "%s (%g)", limits[i].help, usual);
        options[G_N_ELEMENTS(fixed) + i] =
            arguments_text(limits[i].option, &typed->limits[i], limits[i].unit, help[i]);
    }
    g_autofree GOptionEntry *all = model_arguments_options(&arguments->models, options, false);
    const command_syntax syntax = {"INPUT...", summary, examples, all};
    return arguments_parse(argv, &syntax, &arguments->common);
}

/* The library judges each limit as it is set, so that its refusal can name the option. */
static bool read_limits(const typed_values *typed, alight_options *options)
{
    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (!typed->limits[i])
            continue;
        if (!arguments_number(limits[i].option, typed->limits[i], limit_in(options, i)))
            return false;
        alight_error error;
        if (check_options(options, &error) != ALIGHT_OK) {
            console_error("--%s: %s", limits[i].option, error.message);
            return false;
        }
    }
    return true;
}

static const char *find_misuse(const scan_arguments *arguments)
{
    const double fov_deg = arguments->source.fov_deg;
    const alight_camera sample = alight_camera_from_fov(640, 480, fov_deg);
    const euler_angles mount = arguments->source.mount;
    if (!arguments->inputs)
        return "no input given; name photos, a folder or a video, or see `alight scan --help`";
    if (arguments->camera_path && !isnan(fov_deg))
        return "--camera and --fov both describe the lens; give one of them";
    if (!isnan(fov_deg) && camera_check(&sample, NULL) != ALIGHT_OK)
        return "--fov is out of range; give the horizontal angle, 2 to 157 degrees";
    if (fabs(mount.roll_deg) > 360 || fabs(mount.pitch_deg) > 360 || fabs(mount.yaw_deg) > 360)
        return "--mount is out of range; give angles of -360 to 360 degrees";
    if (arguments->out_folder && !*arguments->out_folder)
        return "--out is empty; give a folder";
    if (arguments->models.typed_models &&
        g_strv_length(arguments->models.typed_models) >= ALIGHT_MAX_MODELS)
        return "--model is given too often; scan takes up to 7";
    return NULL;
}

static bool read_values(const typed_values *typed, scan_arguments *arguments)
{
    arguments->limits.threads = arguments->common.threads;
    arguments->source = (source_options){.camera_path = arguments->camera_path,
                                         .fov_deg = NAN,
                                         .telemetry_path = arguments->telemetry_path,
                                         .has_mount = typed->mount != NULL,
                                         .threads = arguments->common.threads};
    if (!arguments_number("fov", typed->fov, &arguments->source.fov_deg) ||
        !arguments_mount(typed->mount, &arguments->source.mount) ||
        !read_limits(typed, &arguments->limits))
        return false;
    const char *misuse = find_misuse(arguments);
    if (misuse)
        console_error("%s", misuse);
    return !misuse;
}

int scan_arguments_parse(char **argv, scan_arguments *arguments)
{
    *arguments = (scan_arguments){.limits = alight_options_defaults()};
    typed_values typed = {0};
    const bool usable = parse_words(argv, arguments, &typed) &&
                        (arguments->common.answered || read_values(&typed, arguments));
    g_free(typed.fov);
    g_free(typed.mount);
    for (int i = 0; i < LIMIT_COUNT; i++)
        g_free(typed.limits[i]);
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
    g_free(arguments->camera_path);
    g_free(arguments->telemetry_path);
    g_free(arguments->out_folder);
}
