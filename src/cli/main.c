/* Picks the command. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include <alight/alight.h>

#include <errno.h>
#include <glib.h>
#include <unistd.h>

/* Becomes the program that holds a command with heavy libraries, so that the others start fast. */
static int run_sibling(char **argv)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *name = g_strconcat(ALIGHT_SIBLING_PREFIX, argv[0], NULL);
    g_autofree char *path = g_canonicalize_filename(name, folder);
    signals_release(); /* or one that came now would be forgotten */
    execv(path, argv);
    console_error("%s: cannot be started (%s); build and install Alight with %s on", path,
                  g_strerror(errno),
                  g_str_equal(argv[0], "train") ? "ALIGHT_TRAIN" : "ALIGHT_DATA_TOOLS");
    return EXIT_FAILED;
}

static const struct {
    const char *name, *summary;
    int (*run)(char **argv);
} commands[] = {
    {"scan", "measure height and find landing sites in photos or video", command_scan},
    {"detect", "find objects in photos or video with an ONNX detector", command_detect},
    {"land", "land a vehicle that runs ArduPilot or PX4, over MAVLink", command_land},
    {"fly", "try landings in simulation, in closed loop, and score them", run_sibling},
    {"eval", "score a model or its predictions: boxes, slopes, heights", run_sibling},
    {"sweep", "map the heights, angles and poses at which detectors miss people", run_sibling},
    {"synth", "render labelled pictures, or a flight with telemetry", run_sibling},
    {"label", "label photos with their height above a terrain model", run_sibling},
    {"convert", "convert and split annotations: COCO, YOLO, VOC, CSV", run_sibling},
    {"train", "train a detector, a slope regressor or a height network", run_sibling},
};

static void print_help(void)
{
    console_print("Alight tells where a drone can land, from one camera.\n\n"
                  "Usage:\n  alight COMMAND [OPTION...]\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        console_print("  %-9s%s\n", commands[i].name, commands[i].summary);
    console_print("\nExample:\n  alight scan photos/ --out out\n\n"
                  "`alight COMMAND --help` lists a command's options; "
                  "`alight --version` gives the version.\n\n"
                  "Results go to standard output and progress to standard error, never in colour.\n"
                  "Ctrl-C stops a command cleanly, and a second one at once.\n"
                  "Exit status: 0 done, 1 failed or some input was refused, 2 wrong usage.\n");
}

static int dispatch(char **argv)
{
    const char *word = argv[0];
    if (!word) {
        console_error("no command given; try `alight scan PHOTOS` or `alight --help`");
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(word, commands[i].name))
            return commands[i].run(argv);
        if (g_str_equal(word, "help") && g_strcmp0(argv[1], commands[i].name) == 0)
            return commands[i].run((char *[]){argv[1], "--help", NULL});
    }
    if (g_str_equal(word, "--version")) {
        console_print("alight %s\n", alight_version());
    } else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word)) {
        print_help();
    } else {
        /* What was typed is not repeated: it may be a camera's address, with its password. */
        console_error("the first argument is not a command; try `alight scan PHOTOS` or "
                      "`alight --help`");
        return EXIT_USAGE;
    }
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    signals_catch();
    const int status = dispatch(argv + MIN(argc, 1));
    return status == EXIT_DONE && console_is_broken() ? EXIT_FAILED : status;
}
