/* Command-line parsing that every command shares. A function that returns false has said why. */
#ifndef ALIGHT_CLI_ARGUMENTS_H
#define ALIGHT_CLI_ARGUMENTS_H

#include "geometry/attitude.h"

#include <glib.h>

typedef struct {
    const char *operands, *summary, *examples; /* for --help */
    const GOptionEntry *options;               /* the command's own */
} command_syntax;

typedef struct {
    gboolean json;
    int threads;
    bool answered; /* --help or --version was given, and there is nothing more to do */
} common_arguments;

/* As a file name, GLib hands over the bytes that were typed, whatever the locale. */
static inline GOptionEntry arguments_text(const char *name, char **value, const char *unit,
                                          const char *help)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, value, help, unit};
}

bool arguments_parse(char **argv, const command_syntax *syntax, common_arguments *common);

/* Reads WIDTHxHEIGHT. Unlike the others it says nothing: the commands word their own advice. */
bool arguments_size(const char *text, int *width_px, int *height_px);

/* These leave the value alone if text is NULL. */
bool arguments_number(const char *option, const char *text, double *value);
bool arguments_whole(const char *option, const char *text, guint64 least, guint64 most,
                     guint64 *value);
bool arguments_choice(const char *option, const char *text, const char *const *names, int *value);
bool arguments_mount(const char *text, euler_angles *mount);
bool arguments_offset(const char *text, double offset_m[3]);

#endif
