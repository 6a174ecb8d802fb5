#include "cli/label_arguments.h"

#include "cli/console.h"

static const char summary[] =
    "Labels downward photos with their height above the ground, from their GPS\n"
    "position and an elevation model. Writes cropped copies and labels.csv; the\n"
    "originals are not changed. PHOTOS are files or folders.";

static const char examples[] =
    "Examples:\n"
    "  alight label photos/ --dem terrain.tif --out labelled\n"
    "  alight label photos/ --dem N46W092.hgt.zip --takeoff 46.8424,-91.9941 --out labelled\n"
    "  alight label photos/ --dem terrain.tif --preset paper --split 80/20 --out training\n\n"
    "Exit status: 0 done, 1 failed or some photo was refused, 2 wrong usage.";

typedef struct {
    char *preset, *unit, *takeoff, *offset, *fov, *mount, *max_tilt;
    char *rotations, *zooms, *crop, *size, *reference;
    gboolean no_motion;
} typed_values;

static bool misuse(const char *message)
{
    console_error("%s", message);
    return false;
}

static bool read_within(const char *option, const char *text, double low, double high,
                        double *value)
{
    if (!arguments_number(option, text, value))
        return false;
    if (!text || (*value >= low && *value <= high))
        return true;
    console_error("--%s has %s; give %g to %g", option, text, low, high);
    return false;
}

static bool read_pixels(const char *option, const char *text, double most, int *px)
{
    double value = *px;
    if (!read_within(option, text, 32, most, &value))
        return false;
    *px = (int)lround(value);
    return true;
}

/* Values are rounded to what a copy's name shows. */
static bool read_steps(const char *option, const char *text, double low, double high,
                       step_list *steps)
{
    g_auto(GStrv) words = text ? g_strsplit(text, ",", -1) : NULL;
    if (!words)
        return true;
    bool distinct = *words && g_strv_length(words) <= COPIES_MAX_STEPS;
    for (steps->count = 0; distinct && words[steps->count]; steps->count++) {
        double *value = &steps->values[steps->count];
        if (!read_within(option, g_strstrip(words[steps->count]), low, high, value))
            return false;
        *value = fabs(round(*value * 1000) / 1000);
        for (int i = 0; i < steps->count; i++)
            distinct = distinct && steps->values[i] != *value;
    }
    if (!distinct)
        console_error("--%s needs 1 to %d different numbers, with commas between", option,
                      COPIES_MAX_STEPS);
    return distinct;
}

static bool read_datum(const typed_values *typed, datum_choice *datum)
{
    if (typed->takeoff && typed->offset)
        return misuse("--takeoff and --altitude-offset both set the datum; give one of them");
    if (typed->offset && g_ascii_strcasecmp(typed->offset, "motion") == 0) {
        datum->kind = DATUM_MOTION;
        return !typed->no_motion || misuse("--altitude-offset motion cannot go with --no-motion");
    }
    if (!typed->takeoff)
        return read_within("altitude-offset", typed->offset, -10000, 10000, &datum->offset_m);
    g_auto(GStrv) words = g_strsplit(typed->takeoff, ",", -1);
    const guint count = g_strv_length(words);
    if (count != 2 && count != 3)
        return misuse("--takeoff needs LAT,LON or LAT,LON,ALT, such as 46.8424,-91.9941");
    datum->kind = DATUM_TAKEOFF;
    return read_within("takeoff", g_strstrip(words[0]), -90, 90, &datum->takeoff.lat_deg) &&
           read_within("takeoff", g_strstrip(words[1]), -180, 180, &datum->takeoff.lon_deg) &&
           read_within("takeoff", words[2], -10000, 10000, &datum->takeoff_alt_m);
}

static bool read_values(const typed_values *typed, label_arguments *arguments)
{
    label_options *options = &arguments->options;
    copy_set *copies = &options->copies;
    if (!label_options_preset(typed->preset, options))
        return misuse("--preset is not known; give paper or paper-test");
    if (!arguments->dem_path)
        return misuse("no --dem given; name an elevation model, such as a GeoTIFF");
    if (arguments->camera_path && typed->fov)
        return misuse("--camera and --fov both describe the lens; give one of them");
    options->dem = (dem_options){arguments->dem_path, arguments->dem_crs,
                                 typed->unit ? dem_unit_m(typed->unit) : NAN};
    if (typed->unit && isnan(options->dem.unit_m))
        return misuse("--dem-unit is not known; give m, ft, us-ft, dm, cm or mm");
    options->lens.camera_path = arguments->camera_path;
    options->lens.has_mount = typed->mount != NULL;
    options->lens.threads = arguments->shared.common.threads;
    options->use_motion = !typed->no_motion;
    return read_datum(typed, &options->datum) &&
           read_within("fov", typed->fov, 2, 157, &options->lens.fov_deg) &&
           arguments_mount(typed->mount, &options->lens.mount) &&
           read_within("max-tilt", typed->max_tilt, 0, 60, &options->max_tilt_deg) &&
           read_steps("rotations", typed->rotations, 0, 360, &copies->rotations_deg) &&
           read_steps("zooms", typed->zooms, 0.05, 1, &copies->zooms) &&
           read_pixels("crop", typed->crop, ALIGHT_MAX_SIDE_PX, &copies->recipe.crop_px) &&
           read_pixels("size", typed->size, 8192, &copies->recipe.size_px) &&
           read_within("reference-focal", typed->reference, 10, 1e5,
                       &copies->recipe.reference_focal_px) &&
           datasets_read_split(&arguments->shared, &options->split);
}

bool label_arguments_parse(char **argv, label_arguments *arguments)
{
    *arguments = (label_arguments){0};
    typed_values typed = {0};
    enum { KEPT = 3 }; /* the first options' values belong to the arguments */
    const GOptionEntry options[] = {
        arguments_text("dem", &arguments->dem_path, "FILE", "The elevation model"),
        arguments_text("dem-crs", &arguments->dem_crs, "CRS",
                       "Its coordinate system, if it has none"),
        arguments_text("camera", &arguments->camera_path, "FILE", "ROS or OpenCV calibration"),
        arguments_text("dem-unit", &typed.unit, "UNIT", "Of the model's heights: m, ft, us-ft"),
        {"allow-network", 0, 0, G_OPTION_ARG_NONE, &arguments->allow_network,
         "Let the model fetch what it points to", NULL},
        arguments_text("fov", &typed.fov, "DEG", "Horizontal field of view, without --camera"),
        arguments_text("mount", &typed.mount, "HOW", "Of a camera without a gimbal (down)"),
        arguments_text("takeoff", &typed.takeoff, "LAT,LON[,ALT]",
                       "Count altitudes from this point"),
        arguments_text("altitude-offset", &typed.offset, "M|motion",
                       "Add this to GPS altitudes (0)"),
        {"no-motion", 0, 0, G_OPTION_ARG_NONE, &typed.no_motion, "Do not check against parallax",
         NULL},
        arguments_text("max-tilt", &typed.max_tilt, "DEG", "From straight down (20)"),
        arguments_text("preset", &typed.preset, "NAME", "paper (156 copies of each) or paper-test"),
        arguments_text("rotations", &typed.rotations, "DEG,...", "Anticlockwise (0)"),
        arguments_text("zooms", &typed.zooms, "SHARE,...", "Of the crop that is shown (1)"),
        arguments_text("crop", &typed.crop, "PX", "Side of the centre crop (1024)"),
        arguments_text("size", &typed.size, "PX", "Side of a copy (512)"),
        arguments_text("reference-focal", &typed.reference, "PX",
                       "Of the reference camera (4253.2)"),
        G_OPTION_ENTRY_NULL};
    const command_syntax syntax = {"PHOTOS...", summary, examples, options};
    const bool usable = datasets_parse(argv, syntax, &arguments->shared) &&
                        (arguments->shared.common.answered || read_values(&typed, arguments));
    datasets_free_texts(options + KEPT);
    return usable;
}

void label_arguments_clear(label_arguments *arguments)
{
    datasets_clear(&arguments->shared);
    g_free(arguments->dem_path);
    g_free(arguments->dem_crs);
    g_free(arguments->camera_path);
}
