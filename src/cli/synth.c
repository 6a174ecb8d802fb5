/* alight synth: renders labelled pictures into a folder. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/synth_arguments.h"
#include "report/text.h"
#include "sim/synth/run.h"

#include <stdlib.h>

static void print_json(json_t *value)
{
    console_print_json(value, JSON_REAL_PRECISION(6));
}

static json_t *recipe_json(const sim_recipe *recipe)
{
    json_t *presets = json_array(), *worlds = json_array();
    for (const recipe_preset *preset = recipe->presets; preset->name; preset++)
        json_array_append_new(presets,
                              json_pack("{ss ss sI s[ii]}", "name", preset->name, "summary",
                                        preset->summary, "count", (json_int_t)preset->count, "size",
                                        preset->width_px, preset->height_px));
    for (const char *const *world = recipe->worlds; world && *world; world++)
        json_array_append_new(worlds, json_string(*world));
    return json_pack("{ss ss so so}", "name", recipe->name, "summary", recipe->summary, "presets",
                     presets, "worlds", worlds);
}

static void print_recipe(const sim_recipe *recipe)
{
    console_print("%s: %s\n", recipe->name, recipe->summary);
    for (const recipe_preset *preset = recipe->presets; preset->name; preset++)
        console_print("  --preset %-14s %s (%ld at %dx%d)\n", preset->name, preset->summary,
                      preset->count, preset->width_px, preset->height_px);
    if (recipe->worlds) {
        g_autofree char *worlds = g_strjoinv(", ", (char **)recipe->worlds);
        console_print("  --world  %s\n", worlds);
    }
    console_print("\n");
}

static void list_recipes(bool as_json)
{
    json_t *recipes = as_json ? json_array() : NULL;
    for (const sim_recipe *const *recipe = synth_recipes; *recipe; recipe++)
        if (as_json)
            json_array_append_new(recipes, recipe_json(*recipe));
        else
            print_recipe(*recipe);
    if (as_json)
        print_json(json_pack("{so}", "recipes", recipes));
    else
        console_print("flight: a moving camera with telemetry, --over any of those\n");
}

static void print_outcome(const synth_arguments *arguments, long count, long rendered,
                          double took_s)
{
    g_autofree char *folder = text_printable(arguments->out_folder);
    if (arguments->common.json) {
        print_json(json_pack("{ss sI sI sf}", "out", folder, "frames", (json_int_t)count,
                             "rendered", (json_int_t)rendered, "seconds", took_s));
        return;
    }
    console_print("%ld frame%s in %s: %ld rendered in %.1f s", count, count == 1 ? "" : "s", folder,
                  rendered, took_s);
    console_print(rendered < count ? ", the rest there already.\n" : ".\n");
    if (arguments->options.fly) {
        const bool plain = g_regex_match_simple("^[\\w./][\\w./-]*$", folder, 0, 0);
        g_autofree char *word = plain ? g_strdup(folder) : g_shell_quote(folder);
        console_print("Next: alight scan %s/images --camera %s/camera.yaml --telemetry "
                      "%s/telemetry.csv\n",
                      word, word, word);
    }
}

static int render(const synth_arguments *arguments)
{
    const gint64 began_us = g_get_monotonic_time();
    rank_group ranks;
    alight_error error = {{0}};
    if (ranks_join(&ranks, &error)) {
        console_error("%s", error.message);
        return EXIT_FAILED;
    }
    const bool speaks = ranks.rank == 0;
    const run_options options = {arguments->out_folder, arguments->truth_maps,
                                 arguments->common.threads,
                                 speaks ? progress_shown : progress_quiet};
    long rendered = 0;
    synth_source *source = synth_open(&arguments->options, &error);
    const bool failed = ranks_agree(&ranks, source ? ALIGHT_OK : ALIGHT_BAD_INPUT, &error) ||
                        synth_run(source, &options, &ranks, &rendered, &error);
    if (speaks && failed)
        console_error("%s", error.message);
    else if (speaks)
        print_outcome(arguments, synth_source_options(source)->count, rendered,
                      (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC);
    synth_close(source);
    ranks_leave(&ranks);
    return failed ? EXIT_FAILED : EXIT_DONE;
}

int command_synth(char **argv)
{
    synth_arguments arguments;
    int status = synth_arguments_parse(argv, &arguments) ? EXIT_DONE : EXIT_USAGE;
    if (status == EXIT_DONE && !arguments.common.answered) {
        if (arguments.list)
            list_recipes(arguments.common.json);
        else
            status = render(&arguments);
    }
    synth_arguments_clear(&arguments);
    signals_pass_on();
    return status;
}
