/* `alight train`: a network from labelled pictures. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "cli/train_output.h"

static const char summary[] =
    "Trains a detector, a slope regressor, a height network or all in one, and writes it\n"
    "as ONNX, float and int8, with a report. Settings that are left out are the\n"
    "architecture's preset. Under mpirun the ranks share each batch.";

static const char examples[] =
    "Examples:\n"
    "  alight train --list\n"
    "  alight train --arch ssd7 --data corridor --out run --minutes 30\n"
    "  alight train --arch efficientnet --data roofs --split-by random --out slopes\n"
    "  alight train --arch alight --data mix.json --out mine\n"
    "  alight train --from run/model.onnx --data my-pads --freeze backbone --out tuned\n"
    "  alight train --out run --resume\n"
    "  mpirun -n 4 alight train --arch yolov7 --data roofs --out big\n\n"
    "Exit status: 0 done, 1 failed, 2 wrong usage. Ctrl-C saves the run and stops.";

static int run_request(const train_request *request, bool json)
{
    rank_group ranks;
    alight_error error = {{0}};
    json_t *results = NULL;
    const bool failed = ranks_join(&ranks, &error) || train(request, &ranks, &results, &error);
    if (failed && ranks.rank == 0)
        console_error("%s", error.message);
    const bool is_done = ranks_sum(&ranks, results != NULL) > 0;
    if (results)
        train_print_results(results, request->folder, json);
    ranks_leave(&ranks);
    if (!is_done && !ranks.mpi) /* mpirun would report a crash */
        signals_pass_on();
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

static bool gives_threads(char **argv)
{
    while (*argv && !g_str_has_prefix(*argv, "--threads"))
        argv++;
    return *argv != NULL;
}

int command_train(char **argv)
{
    train_request request = {.listener = {console_note, train_print_progress, signals_want_stop}};
    g_autofree char *folder = NULL;
    g_auto(GStrv) operands = NULL;
    gboolean list = FALSE, resume = FALSE, finish = FALSE, flags[SETTING_COUNT] = {0};
    enum { OWN_OPTIONS = 5 };
    GOptionEntry options[OWN_OPTIONS + SETTING_COUNT + 1] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Show the architectures and their presets", NULL},
        arguments_text("out", &folder, "DIR", "A new or empty folder for the run"),
        {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Go on with the run in --out", NULL},
        {"finish", 0, 0, G_OPTION_ARG_NONE, &finish, "With --resume, export now and end the run",
         NULL}};
    for (int i = 0; i < SETTING_COUNT; i++) {
        const setting *row = &setting_table[i];
        options[OWN_OPTIONS + i] =
            row->kind == SETTING_FLAG
                ? (GOptionEntry){row->name, 0, 0, G_OPTION_ARG_NONE, &flags[i], row->help, NULL}
                : arguments_text(row->name, &request.typed.texts[i], row->unit, row->help);
    }
    common_arguments common;
    const bool parsed =
        arguments_parse(argv, &(command_syntax){NULL, summary, examples, options}, &common);
    for (int i = 0; i < SETTING_COUNT; i++)
        if (flags[i])
            request.typed.texts[i] = g_strdup("true");
    request.folder = folder;
    request.resume = resume;
    request.finish = finish;
    request.threads = gives_threads(argv) ? common.threads : 0;

    alight_error error;
    int status = EXIT_USAGE;
    if (!parsed || common.answered) {
        status = parsed ? EXIT_DONE : EXIT_USAGE;
    } else if (operands) {
        console_error("\"%.60s\" follows no option; give the dataset as --data PATH", operands[0]);
    } else if (list) {
        train_print_list(common.json);
        status = EXIT_DONE;
    } else if (train_check_usage(&request, &error)) {
        console_error("%s", error.message);
    } else {
        status = run_request(&request, common.json);
    }
    for (int i = 0; i < SETTING_COUNT; i++)
        g_free(request.typed.texts[i]);
    return status;
}
