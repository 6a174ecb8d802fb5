#include "cli/sweep_arguments.h"

#include "base/status.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/text.h"

static const char summary[] =
    "Circles a simulated person, runs each model on every frame, and reports where it\n"
    "misses them. The grid's six axes take values and FIRST:LAST:STEP ranges, parted\n"
    "by commas. A model may have its own settings, a name for the report and its class\n"
    "of people: FILE,layout=yolox,name=nano,class=walker. Run a stopped command again\n"
    "to resume it, or a finished one to try other requirements.";

static const char examples[] =
    "Examples:\n"
    "  alight sweep --model builtin b.onnx,layout=yolox --out sweep\n"
    "  alight sweep --model a.onnx --preset paper --estimate\n"
    "  alight sweep --model a.onnx --height 5:30:5 --pose prone --out ci \\\n"
    "      --require 'ap50>=0.5,nadir' --require 'ap50>=0.7,region=each,size>=12'\n"
    "  mpirun -n 8 alight sweep --model a.onnx --preset paper --threads 1 --out all\n\n"
    "Exit status: 0 done, 1 failed or a requirement is not met, 2 wrong usage.";

/* The grid's axes come first. */
enum {
    OUT = ORBIT_AXES,
    PRESET,
    OFF_CENTRE,
    EMPTY,
    SUN_BEARING,
    FOV,
    SIZE,
    WORLD,
    QUALITY,
    SEED,
    TEXT_COUNT
};

static const struct {
    const char *name, *unit, *help;
} texts[TEXT_COUNT] = {
    {"character", "LIST", "Who: hiker, child and so on (all 8)"},
    {"pose", "LIST", "standing, squatting, prone (those) or walking"},
    {"sun", "DEG", "The sun's elevations (10:85:25)"},
    {"height", "M", "The camera's heights (5:50:5)"},
    {"radius", "M", "Its level distances to the person (5:30:5)"},
    {"bearing", "DEG", "Clockwise from in front (0:315:45; paper 0:358:2)"},
    {"out", "DIR", "A new folder, or that of a sweep to resume"},
    {"preset", "NAME", "varied, or paper: Lee et al.'s grid (varied)"},
    {"off-centre", "SHARE", "0 centres the person; 1 is anywhere (1; paper 0)"},
    {"empty", "SHARE", "Views also taken without them (0.1; paper 0)"},
    {"sun-bearing", "DEG", "Clockwise from in front of the person (60)"},
    {"fov", "DEG", "Horizontal field of view (60)"},
    {"size", "WxH", "Picture size (512x512)"},
    {"world", "NAME", "Any outdoor one of `alight synth people` (desert)"},
    {"quality", "NAME", "draft, normal or fine (normal)"},
    {"seed", "S", "The same seed gives the same bytes (1)"},
};

G_STATIC_ASSERT(TEXT_COUNT == G_N_ELEMENTS(((sweep_arguments *)NULL)->texts));

/* In `--model A B`, B is a model too. */
static void add_operands(char ***models, char **operands)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)*models);
    g_strv_builder_addv(all, (const char **)operands);
    g_strfreev(*models);
    *models = g_strv_builder_end(all);
}

static bool parse_words(char **argv, sweep_arguments *arguments)
{
    g_auto(GStrv) operands = NULL;
    GOptionEntry own[TEXT_COUNT + 4] = {
        [TEXT_COUNT] = {"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                        (void *)&arguments->typed_requirements,
                        "Fail unless this holds; may be repeated", "TERMS"},
        {"estimate", 0, 0, G_OPTION_ARG_NONE, &arguments->estimate_only,
         "Only say how long it would take", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&operands, NULL, NULL}};
    for (int i = 0; i < TEXT_COUNT; i++)
        own[i] = arguments_text(texts[i].name, &arguments->texts[i], texts[i].unit, texts[i].help);
    g_autofree GOptionEntry *entries = model_arguments_options(&arguments->typed_models, own, true);
    const command_syntax syntax = {"[--model FILE...] --out DIR", summary, examples, entries};
    if (!arguments_parse(argv, &syntax, &arguments->common))
        return false;
    if (operands && arguments->typed_models.typed_models)
        add_operands(&arguments->typed_models.typed_models, operands);
    return true;
}

static bool read_plan(char *const *given, sweep_plan *plan)
{
    int preset = SWEEP_VARIED, quality = QUALITY_NORMAL;
    if (!arguments_choice("preset", given[PRESET], sweep_preset_names, &preset))
        return false;
    *plan = plan_new((sweep_preset)preset);
    guint64 seed = plan->seed;
    if (!arguments_number("off-centre", given[OFF_CENTRE], &plan->grid.off_centre) ||
        !arguments_number("empty", given[EMPTY], &plan->empty_share) ||
        !arguments_number("sun-bearing", given[SUN_BEARING], &plan->grid.sun_azimuth_deg) ||
        !arguments_number("fov", given[FOV], &plan->grid.fov_deg) ||
        !arguments_choice("quality", given[QUALITY], quality_names, &quality) ||
        !arguments_whole("seed", given[SEED], 0, G_MAXINT64, &seed))
        return false;
    plan->seed = seed;
    plan->quality = (render_quality)quality;
    plan->world = given[WORLD];
    alight_error error;
    alight_status status = ALIGHT_OK;
    if (given[SIZE] && !arguments_size(given[SIZE], &plan->width_px, &plan->height_px))
        status = alight_fail(&error, ALIGHT_BAD_INPUT,
                             "--size is \"%.30s\"; give WIDTHxHEIGHT in pixels", given[SIZE]);
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES && status == ALIGHT_OK; axis++)
        status = given[axis] ? plan_read_axis(plan, axis, given[axis], &error) : ALIGHT_OK;
    status = status ? status : plan_settle(plan, &error);
    if (status)
        console_error("%s", error.message);
    return status == ALIGHT_OK;
}

static bool is_taken(const sweep_arguments *arguments, const char *name)
{
    for (int i = 0; i < arguments->model_count; i++)
        if (g_str_equal(name, arguments->models[i].name))
            return true;
    return false;
}

/* The file's name without .onnx, and with -2, -3 and so on where that is taken. */
static char *name_model(const sweep_arguments *arguments, const model_choice *choice)
{
    const char *given = g_hash_table_lookup(choice->settings, "name");
    g_autofree char *typed = given && *given ? g_strdup(given) : g_path_get_basename(choice->path);
    if (!given && g_str_has_suffix(typed + 1, ".onnx"))
        *strrchr(typed, '.') = '\0';
    g_autofree char *stem = text_printable(typed);
    char *name = g_strdup(stem);
    for (int copy = 2; is_taken(arguments, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", stem, copy);
    }
    return name;
}

static int read_models(sweep_arguments *arguments)
{
    model_arguments *typed = &arguments->typed_models;
    model_arguments_default(typed);
    const int status = model_arguments_read(typed, 1, (const char *[]){"name", "class", NULL});
    if (status != EXIT_DONE)
        return status;
    if (typed->count > SWEEP_MAX_MODELS) {
        console_error("give 1 to %d detectors, as in `alight sweep --model FILE --out DIR`",
                      SWEEP_MAX_MODELS);
        return EXIT_USAGE;
    }
    for (int i = 0; i < typed->count; i++, arguments->model_count++) {
        const model_choice *choice = &typed->choices[i];
        arguments->models[i] = (sweep_model){choice->spec, name_model(arguments, choice),
                                             g_hash_table_lookup(choice->settings, "class")};
    }
    return EXIT_DONE;
}

static bool read_requirements(sweep_arguments *arguments)
{
    char **typed = arguments->typed_requirements;
    arguments->requirement_count = typed ? (int)g_strv_length(typed) : 0;
    arguments->requirements = g_new(requirement, arguments->requirement_count);
    alight_error error;
    for (int i = 0; typed && typed[i]; i++)
        if (requirement_read(&arguments->requirements[i], typed[i], &arguments->plan,
                             arguments->models, arguments->model_count, &error)) {
            console_error("%s", error.message);
            return false;
        }
    return true;
}

int sweep_arguments_parse(char **argv, sweep_arguments *arguments)
{
    *arguments = (sweep_arguments){0};
    if (!parse_words(argv, arguments))
        return EXIT_USAGE;
    if (arguments->common.answered)
        return EXIT_DONE;
    const int status =
        read_plan(arguments->texts, &arguments->plan) ? read_models(arguments) : EXIT_USAGE;
    if (status != EXIT_DONE)
        return status;
    if (!read_requirements(arguments))
        return EXIT_USAGE;
    arguments->out_folder = arguments->texts[OUT];
    if (arguments->estimate_only && arguments->requirement_count)
        console_error("--estimate checks no requirement; leave out one of the two");
    else if (arguments->out_folder ? !*arguments->out_folder : !arguments->estimate_only)
        console_error("there is nowhere to write; add --out DIR");
    else
        return EXIT_DONE;
    return EXIT_USAGE;
}

void sweep_arguments_clear(sweep_arguments *arguments)
{
    plan_clear(&arguments->plan);
    for (int i = 0; i < arguments->model_count; i++)
        g_free((void *)arguments->models[i].name);
    g_free(arguments->requirements);
    model_arguments_clear(&arguments->typed_models);
    g_strfreev(arguments->typed_requirements);
    for (int i = 0; i < TEXT_COUNT; i++)
        g_free(arguments->texts[i]);
}
