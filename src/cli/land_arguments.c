#include "cli/land_arguments.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/guide_arguments.h"
#include "cli/scan_models.h"
#include "input/listing.h"
#include "input/live_camera.h"
#include "link/url.h"

static const char summary[] =
    "Lands a vehicle that runs ArduPilot Copter or PX4. By default it only advises: it\n"
    "tells the autopilot where a pad is, and cannot stop a descent. With --guide it flies\n"
    "the landing, once the pilot has switched to GUIDED or OFFBOARD.";

static const char examples[] =
    "Examples:\n"
    "  alight land --link /dev/serial0:921600 --video /dev/video0 --camera camera.yaml --check\n"
    "  alight land --link /dev/serial0:921600 --video /dev/video0 --camera camera.yaml\n"
    "  alight land --link udpin:14550 --video rtsp://192.168.1.9/down --fov 70 --guide --model "
    "my.onnx\n"
    "  alight land --link udpin:14540 --video sim:pad --guide\n"
    "  alight land --replay alight-flights/20270102T101500Z.jsonl\n\n"
    "Exit status: 0 done, 1 failed, handed back or differs, 2 wrong usage.";

typedef struct {
    gboolean guide, take_off, await_switch, range, tilting;
    char *target, *offset, *system, *check_time;
    limit_arguments scanning, guiding;
} typed_values;

static GOptionEntry flag(const char *name, gboolean *value, const char *help)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_NONE, value, help, NULL};
}

static bool parse_words(char **argv, land_arguments *arguments, typed_values *typed, char ***rest)
{
    const GOptionEntry own[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)rest, NULL, NULL},
        arguments_text("link", &arguments->link_url, "URL",
                       "DEVICE:BAUD, udpin:PORT, udpout:HOST:PORT or tcp:HOST:PORT"),
        arguments_text("video", &arguments->video, "SOURCE",
                       "/dev/videoN, rtsp://..., a video file or sim:WORLD"),
        flag("guide", &typed->guide, "Fly the landing, and not only advise"),
        arguments_text("target", &typed->target, "WHAT", "pad, or with --guide flag or site (pad)"),
        flag("take-off", &typed->take_off, "With --guide, also arm and take off"),
        flag("await-switch", &typed->await_switch, "Take control only on a change of mode"),
        flag("range", &typed->range, "Send DISTANCE_SENSOR; needs --pad-size"),
        flag("check", &arguments->check, "Check the set-up, with the propellers off"),
        arguments_text("check-time", &typed->check_time, "S", "Longest that --check takes (90)"),
        arguments_text("replay", &arguments->replay_path, "LOG", "Decide a logged flight again"),
        arguments_text("out", &arguments->out_folder, "DIR", "Where logs go (alight-flights)"),
        arguments_text("system", &typed->system, "ID", "The vehicle to obey (the first heard)"),
        arguments_text("offset", &typed->offset, "F,R,D",
                       "The lens from the vehicle's centre, in metres (0,0,0)"),
        flag("tilting", &typed->tilting, "A gimbal tilts the camera")};
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    lens_arguments_offer(&arguments->lens, entries);
    limit_arguments_offer(&typed->scanning, entries);
    limit_arguments_offer(&typed->guiding, entries);
    g_autofree GOptionEntry *all = model_arguments_options(
        &arguments->models, &g_array_index(entries, GOptionEntry, 0), false);
    const command_syntax syntax = {"--link URL --video SOURCE", summary, examples, all};
    return arguments_parse(argv, &syntax, &arguments->common);
}

/* A camera's address may have been typed in its place, with a password. */
static const char *find_link_misuse(const char *text, alight_error *error)
{
    g_autofree char *shown = listing_public_address(text);
    if (!g_str_equal(shown, text))
        return "--link has a password or a query; give a MAVLink address, and the camera's as "
               "--video";
    link_url url;
    return url_parse(text, &url, error) == ALIGHT_OK ? NULL : error->message;
}

static const char *find_misuse(const land_arguments *arguments, const typed_values *typed)
{
    const mission_plan *plan = &arguments->plan;
    if (!plan->link_url || !plan->video)
        return "give both --link URL and --video SOURCE, or see `alight land --help`";
    if (!plan->source.camera_path && isnan(plan->source.fov_deg) &&
        !live_camera_is_simulated(plan->video))
        return "video carries no focal length; give --camera FILE or --fov DEG";
    if (!typed->guide && plan->guiding.target != ALIGHT_TARGET_PAD)
        return "advice can only lead to a pad; add --guide to let Alight fly to this target";
    if (!typed->guide && typed->take_off)
        return "--take-off needs control of the vehicle; add --guide";
    if (typed->range && isnan(plan->scanning.pad_size_m))
        return "--range sends only a height that is measured on the pad; give --pad-size M";
    if (typed->check_time && !arguments->check)
        return "--check-time is the check's; add --check, or this would be a flight";
    if (!(plan->check_s > 0.0 && plan->check_s <= 600.0))
        return "--check-time is out of range; give up to 600 seconds";
    if (!*plan->log_folder)
        return "--out is empty; give a folder";
    return scan_models_misuse(&arguments->models);
}

static bool read_values(const typed_values *typed, land_arguments *arguments)
{
    const char *const targets[] = {alight_target_name(ALIGHT_TARGET_PAD),
                                   alight_target_name(ALIGHT_TARGET_FLAG),
                                   alight_target_name(ALIGHT_TARGET_SITE), NULL};
    mission_plan *plan = &arguments->plan;
    int target = ALIGHT_TARGET_PAD;
    guint64 system_id = 0;
    double offset_m[3] = {0};
    if (!lens_arguments_read(&arguments->lens, &plan->source) ||
        !limit_arguments_read(&typed->scanning) || !limit_arguments_read(&typed->guiding) ||
        !arguments_choice("target", typed->target, targets, &target) ||
        !arguments_whole("system", typed->system, 1, 255, &system_id) ||
        !arguments_number("check-time", typed->check_time, &plan->check_s) ||
        !arguments_offset(typed->offset, offset_m))
        return false;
    plan->link_url = arguments->link_url;
    plan->video = arguments->video;
    plan->log_folder = arguments->out_folder ? arguments->out_folder : "alight-flights";
    plan->system_id = (int)system_id;
    plan->send_range = typed->range;
    plan->await_switch = typed->await_switch;
    plan->source.threads = plan->scanning.threads = arguments->common.threads;
    alight_guide_options *guiding = &plan->guiding;
    guiding->target = (alight_target)target;
    guiding->control = typed->guide;
    guiding->take_off = typed->take_off;
    guiding->tilting = typed->tilting;
    guiding->mount_roll_deg = plan->source.mount.roll_deg;
    guiding->mount_pitch_deg = plan->source.mount.pitch_deg;
    guiding->mount_yaw_deg = plan->source.mount.yaw_deg;
    guiding->camera_forward_m = offset_m[0];
    guiding->camera_right_m = offset_m[1];
    guiding->camera_down_m = offset_m[2];

    alight_error error;
    const char *misuse = find_misuse(arguments, typed);
    if (!misuse)
        misuse = find_link_misuse(plan->link_url, &error);
    if (!misuse && typed->guiding.check(guiding, &error) != ALIGHT_OK)
        misuse = error.message;
    if (misuse)
        console_error("%s", misuse);
    return !misuse;
}

/* Whether the words are --replay and the options that every command has. */
static bool only_replays(char **argv)
{
    static const char *const allowed[] = {"--replay", "--json", "--threads"};
    for (char **word = argv + 1; *word; word++) {
        bool is_allowed = !g_str_has_prefix(*word, "--");
        for (size_t i = 0; i < G_N_ELEMENTS(allowed); i++)
            is_allowed = is_allowed || g_str_has_prefix(*word, allowed[i]);
        if (!is_allowed) {
            console_error("--replay takes its settings from the log; leave out the other options");
            return false;
        }
    }
    return true;
}

static bool read_words(char **argv, land_arguments *arguments, typed_values *typed)
{
    g_auto(GStrv) rest = NULL;
    if (!parse_words(argv, arguments, typed, &rest))
        return false;
    if (arguments->common.answered)
        return true;
    if (rest) { /* not repeated: it may be a camera's address, with its password */
        console_error("a word belongs to no option; give --link URL and --video SOURCE");
        return false;
    }
    return arguments->replay_path ? only_replays(argv) : read_values(typed, arguments);
}

int land_arguments_parse(char **argv, land_arguments *arguments)
{
    *arguments = (land_arguments){.plan = {.scanning = alight_options_defaults(),
                                           .guiding = alight_guide_defaults(),
                                           .check_s = 90.0}};
    mission_plan *plan = &arguments->plan;
    typed_values typed = {.scanning = limit_arguments_of_scanner(&plan->scanning),
                          .guiding = limit_arguments_of_guide(&plan->guiding)};
    const bool usable = read_words(argv, arguments, &typed);
    limit_arguments_clear(&typed.scanning);
    limit_arguments_clear(&typed.guiding);
    g_free(typed.target);
    g_free(typed.offset);
    g_free(typed.system);
    g_free(typed.check_time);
    if (!usable || arguments->common.answered || arguments->replay_path)
        return usable ? EXIT_DONE : EXIT_USAGE;
    model_arguments_default(&arguments->models);
    const int status = model_arguments_read(&arguments->models, arguments->common.threads, NULL);
    if (status == EXIT_DONE && !scan_models_wanted(&arguments->models)) {
        console_error("without a model nothing finds a pad or a person; leave out --model none");
        return EXIT_USAGE;
    }
    plan->source.want_colour = plan->source.full_colour = true;
    return status;
}

void land_arguments_clear(land_arguments *arguments)
{
    model_arguments_clear(&arguments->models);
    lens_arguments_clear(&arguments->lens);
    g_free(arguments->link_url);
    g_free(arguments->video);
    g_free(arguments->out_folder);
    g_free(arguments->replay_path);
}
