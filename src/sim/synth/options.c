#include "sim/synth/options.h"

#include "input/files.h"

const sim_recipe *const synth_recipes[] = {
    &recipe_roofs, &recipe_slabs, &recipe_terrain, &recipe_people, &recipe_pads,
    &recipe_mixed, NULL};
const char *const quality_names[] = {"normal", "draft", "fine", NULL};
const char *const flight_path_names[] = {"line", "survey", "orbit", "descent", NULL};

#define AT(field) offsetof(synth_options, field)
const synth_number synth_numbers[SYNTH_NUMBER_COUNT] = {
    {"height", "M", "Height above ground", AT(height_m), 0.3, 2000, true, false},
    {"pitch", "DEG", "How far the camera looks down, to 90", AT(pitch_deg), 0, 90, true, false},
    {"fov", "DEG", "Horizontal field of view", AT(fov_deg), 5, 140, true, false},
    {"hour", "H", "Solar time, 6 to 18", AT(hour), 6, 18, true, false},
    {"overcast", "SHARE", "0 clear to 1", AT(overcast), 0, 1, true, false},
    {"shutter", "S", "Exposure time, for motion blur", AT(shutter_s), 0, 0.1, true, false},
    {"readout", "S", "Rolling shutter; 0 is a global one", AT(readout_s), 0, 0.1, true, false},
    {"fps", "N", "frames a second", AT(flight.frames_per_s), 0.01, 1000, false, true},
    {"speed", "M/S", "speed (height / 6)", AT(flight.speed_mps), 0, 100, false, true},
    {"wobble", "DEG", "RMS sway of the camera", AT(flight.wobble_deg), 0, 15, false, true},
    {"position-noise", "M", "RMS GPS error", AT(noise.horizontal_m), 0, 50, false, true},
    {"altitude-noise", "M", "RMS altitude error", AT(noise.vertical_m), 0, 50, false, true},
    {"tilt-noise", "DEG", "RMS roll and pitch error", AT(noise.tilt_deg), 0, 20, false, true},
    {"yaw-noise", "DEG", "RMS compass error", AT(noise.yaw_deg), 0, 45, false, true},
    {"latency", "S", "age of the telemetry", AT(noise.latency_s), 0, 2, false, true},
};

synth_options synth_defaults(void)
{
    const recipe_range any = {NAN, NAN};
    return (synth_options){
        .seed = 1,
        .height_m = any,
        .pitch_deg = any,
        .fov_deg = any,
        .hour = any,
        .overcast = any,
        .shutter_s = any,
        .readout_s = any,
        .flight = {.path = PATH_LINE, .frames_per_s = 30, .speed_mps = NAN, .wobble_deg = 1},
        .noise = {.horizontal_m = 0.5,
                  .vertical_m = 0.3,
                  .tilt_deg = 0.3,
                  .yaw_deg = 2,
                  .latency_s = 0.03}};
}

/* -1, with a message, if it is none of the names. */
static int find_name(const char *what, const char *wanted, GPtrArray *names, alight_error *error)
{
    for (guint i = 0; i < names->len; i++)
        if (g_ascii_strcasecmp(names->pdata[i], wanted) == 0)
            return (int)i;
    g_ptr_array_add(names, NULL);
    g_autofree char *choices = g_strjoinv(", ", (char **)names->pdata);
    REFUSE(error, "there is no %s \"%.40s\" here; %s%s", what, wanted,
           *choices ? "give one of " : "leave it out", choices);
    return -1;
}

static int find_world(const sim_recipe *recipe, const char *wanted, alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *name = recipe->worlds; name && *name; name++)
        g_ptr_array_add(names, (void *)*name);
    return find_name("world", wanted, names, error);
}

/* Without a name, the first that has the world. */
static const sim_recipe *find_recipe(const synth_options *options, alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; synth_recipes[i]; i++) {
        const sim_recipe *recipe = synth_recipes[i];
        if (!options->recipe && (!options->world || find_world(recipe, options->world, NULL) >= 0))
            return recipe;
        g_ptr_array_add(names, (void *)recipe->name);
    }
    if (!options->recipe)
        return &recipe_terrain;
    if (!options->fly)
        g_ptr_array_add(names, "flight");
    const int index = find_name("recipe", options->recipe, names, error);
    return index < 0 ? NULL : synth_recipes[index];
}

static const recipe_preset *find_preset(const sim_recipe *recipe, const char *wanted,
                                        alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const recipe_preset *preset = recipe->presets; preset->name; preset++)
        g_ptr_array_add(names, (void *)preset->name);
    const int index = wanted ? find_name("preset", wanted, names, error) : 0;
    return index < 0 ? NULL : &recipe->presets[index];
}

static alight_status check_numbers(synth_options *options, alight_error *error)
{
    for (int i = 0; i < SYNTH_NUMBER_COUNT; i++) {
        const synth_number *number = &synth_numbers[i];
        const double *value = synth_number_in(options, number), high = value[number->is_range];
        if (value[0] < number->least || high > number->most || value[0] > high)
            return REFUSE(error, "--%s is out of range; give %g to %g%s", number->name,
                          number->least, number->most,
                          number->is_range ? ", or LOW:HIGH within that" : "");
    }
    const int shorter = min_int(options->width_px, options->height_px);
    const int longer = max_int(options->width_px, options->height_px);
    if (shorter < ALIGHT_MIN_SIDE_PX || longer > SYNTH_MAX_SIDE_PX || longer > 4 * shorter)
        return REFUSE(error,
                      "the size is %dx%d; give sides of %d to %d pixels, neither more than 4 times "
                      "the other",
                      options->width_px, options->height_px, ALIGHT_MIN_SIDE_PX, SYNTH_MAX_SIDE_PX);
    return ALIGHT_OK;
}

alight_status synth_resolve(synth_options *options, const sim_recipe **recipe,
                            const recipe_preset **preset, alight_error *error)
{
    *recipe = find_recipe(options, error);
    if (!*recipe)
        return ALIGHT_BAD_INPUT;
    *preset =
        options->own_preset ? options->own_preset : find_preset(*recipe, options->preset, error);
    if (!*preset)
        return ALIGHT_BAD_INPUT;
    options->recipe = (*recipe)->name;
    options->preset = (*preset)->name;
    if (options->world) {
        const int index = find_world(*recipe, options->world, error);
        if (index < 0)
            return ALIGHT_BAD_INPUT;
        options->world = (*recipe)->worlds[index];
    }
    if (options->models && !(*recipe)->takes_models)
        return REFUSE(error, "%s places no models; leave out --model, or use people or pads",
                      options->recipe);
    if (options->camera_path && !isnan(options->fov_deg.low))
        return REFUSE(error, "--camera and --fov both give the lens; leave one out");
    if (options->frames_per_world &&
        (options->fly || ((*recipe)->scripts_worlds && (*preset)->settings)))
        return REFUSE(error,
                      "%s decides which world each frame shows; leave out --frames-per-world",
                      options->fly ? "flight" : options->preset);
    if (options->count == 0)
        options->count =
            !options->fly ? (*preset)->count : MAX(lround(5 * options->flight.frames_per_s), 20);
    if (options->width_px == 0) {
        options->width_px = options->fly ? 640 : (*preset)->width_px;
        options->height_px = options->fly ? 480 : (*preset)->height_px;
    }
    return check_numbers(options, error);
}
