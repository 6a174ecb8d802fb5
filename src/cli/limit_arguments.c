#include "cli/limit_arguments.h"

#include "cli/console.h"
#include "perceive/checks.h"

static const limit_option scanner_limits[] = {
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
    {0}};

static alight_status check_scanner(const void *values, alight_error *error)
{
    return check_options(values, error);
}

limit_arguments limit_arguments_of_scanner(alight_options *options)
{
    return (limit_arguments){.table = scanner_limits, .values = options, .check = check_scanner};
}

static double *value_of(const limit_arguments *arguments, int index)
{
    return (double *)((char *)arguments->values + arguments->table[index].offset);
}

void limit_arguments_offer(limit_arguments *arguments, GArray *entries)
{
    for (int i = 0; arguments->table[i].option; i++) {
        g_assert(i < MAX_LIMIT_OPTIONS);
        const limit_option *limit = &arguments->table[i];
        char *help = arguments->help[i];
        const double usual = *value_of(arguments, i);
        if (isnan(usual))
            g_strlcpy(help, limit->help, sizeof *arguments->help);
        else
            g_snprintf(help, sizeof *arguments->help, "%s (%g)", limit->help, usual);
        const GOptionEntry entry =
            arguments_text(limit->option, &arguments->typed[i], limit->unit, help);
        g_array_append_val(entries, entry);
    }
}

/* Each limit is judged as it is set, so that the refusal can name the option. */
bool limit_arguments_read(const limit_arguments *arguments)
{
    for (int i = 0; arguments->table[i].option; i++) {
        const char *option = arguments->table[i].option;
        if (!arguments->typed[i])
            continue;
        if (!arguments_number(option, arguments->typed[i], value_of(arguments, i)))
            return false;
        alight_error error;
        if (arguments->check(arguments->values, &error) != ALIGHT_OK) {
            console_error("--%s: %s", option, error.message);
            return false;
        }
    }
    return true;
}

void limit_arguments_clear(limit_arguments *arguments)
{
    for (int i = 0; i < MAX_LIMIT_OPTIONS; i++)
        g_clear_pointer(&arguments->typed[i], g_free);
}
