#include "cli/arguments.h"

#include "cli/console.h"
#include "input/listing.h"

/* GLib would take the next option for the value. */
static const char *lacking_value(char **argv, const GOptionEntry *options)
{
    for (; argv[0] && argv[1] && !g_str_equal(*argv, "--"); argv++)
        for (const GOptionEntry *each = options; each->long_name; each++)
            if (each->arg != G_OPTION_ARG_NONE && g_str_has_prefix(argv[0], "--") &&
                g_str_equal(argv[0] + 2, each->long_name) && g_str_has_prefix(argv[1], "--"))
                return *argv;
    return NULL;
}

bool arguments_parse(char **argv, const command_syntax *syntax, common_arguments *common)
{
    enum { MAX_THREADS = 1024 };
    gboolean help = FALSE, version = FALSE;
    *common = (common_arguments){.threads = (int)MIN(g_get_num_processors(), MAX_THREADS)};
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &common->json, "Print JSON and nothing else", NULL},
        {"threads", 0, 0, G_OPTION_ARG_INT, &common->threads, "Threads to use (one per core)", "N"},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL},
        G_OPTION_ENTRY_NULL};
    g_autofree char *name = g_strconcat("alight ", argv[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_summary(context, syntax->summary);
    g_option_context_set_description(context, syntax->examples);
    g_option_context_add_main_entries(context, syntax->options, NULL);
    g_option_context_add_main_entries(context, options, NULL);

    const char *bare = lacking_value(argv, syntax->options);
    if (bare) {
        console_error("%s is followed by another option; give it its value", bare);
        return false;
    }
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        g_autofree char *shown = listing_public_address(error->message); /* it quotes the word */
        console_error("%s; see `%s --help`", shown, name);
        return false;
    }
    if (help) {
        g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
        console_print("%s", text);
    } else if (version) {
        console_print("alight %s\n", alight_version());
    } else if (common->threads < 1 || common->threads > MAX_THREADS) {
        console_error("--threads is %d; give 1 to %d", common->threads, MAX_THREADS);
        return false;
    }
    common->answered = help || version;
    return true;
}

static bool read_number(const char *text, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool arguments_number(const char *option, const char *text, double *value)
{
    if (!text || read_number(text, value))
        return true;
    console_error("--%s is \"%s\"; give a number without a unit, such as 2.5", option, text);
    return false;
}

static bool read_three(const char *text, double *first, double *second, double *third)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    return g_strv_length(parts) == 3 && read_number(g_strstrip(parts[0]), first) &&
           read_number(g_strstrip(parts[1]), second) && read_number(g_strstrip(parts[2]), third);
}

bool arguments_offset(const char *text, double offset_m[3])
{
    if (!text || read_three(text, &offset_m[0], &offset_m[1], &offset_m[2]))
        return true;
    console_error("--offset is \"%s\"; give FORWARD,RIGHT,DOWN in metres, such as 0.1,0,0.05",
                  text);
    return false;
}

bool arguments_mount(const char *text, euler_angles *mount)
{
    if (!text)
        return true;
    const bool forward = g_ascii_strcasecmp(text, "forward") == 0;
    if (forward || g_ascii_strcasecmp(text, "down") == 0) {
        *mount = (euler_angles){.pitch_deg = forward ? 90 : 0};
        return true;
    }
    if (read_three(text, &mount->roll_deg, &mount->pitch_deg, &mount->yaw_deg))
        return true;
    console_error("--mount is \"%s\"; give down, forward, or ROLL,PITCH,YAW in degrees", text);
    return false;
}

bool arguments_size(const char *text, int *width_px, int *height_px)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    guint64 width = 0, height = 0;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, 1, 1000000, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, 1000000, &height, NULL))
        return false;
    *width_px = (int)width;
    *height_px = (int)height;
    return true;
}

bool arguments_whole(const char *option, const char *text, guint64 least, guint64 most,
                     guint64 *value)
{
    if (!text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL))
        return true;
    console_error("--%s is \"%s\"; give a whole number from %" G_GUINT64_FORMAT
                  " to %" G_GUINT64_FORMAT,
                  option, text, least, most);
    return false;
}

bool arguments_choice(const char *option, const char *text, const char *const *names, int *value)
{
    for (int i = 0; text && names[i]; i++)
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *value = i;
            return true;
        }
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    if (text)
        console_error("--%s is \"%s\"; give one of %s", option, text, choices);
    return !text;
}
