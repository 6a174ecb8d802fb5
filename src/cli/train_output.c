#include "cli/train_output.h"

#include "cli/console.h"
#include "report/text.h"
#include "train/loop/presets.h"
#include "train/loop/results.h"

#include <unistd.h>

void train_print_list(bool json)
{
    json_auto_t *list = json_array();
    if (!json)
        console_print("%-13s %-7s %11s  %-8s %6s %6s %7s\n", "--arch", "--task", "parameters",
                      "size", "epochs", "batch", "rate");
    for (int i = 0; i < net_architecture_count; i++) {
        const train_settings preset = preset_settings(&net_architectures[i]);
        const size_t parameters = net_parameter_count(&net_architectures[i]);
        json_array_append_new(list, json_pack("{ss ss sI ss si si sf}", "name", preset.arch, "task",
                                              preset.task, "parameters", (json_int_t)parameters,
                                              "size", preset.size, "epochs", preset.epochs, "batch",
                                              preset.batch, "rate", preset.rate));
        if (!json)
            console_print("%-13s %-7s %11zu  %-8s %6d %6d %7g\n", preset.arch, preset.task,
                          parameters, preset.size, preset.epochs, preset.batch, preset.rate);
    }
    if (json)
        console_print_json(json_pack("{sO}", "architectures", list), JSON_REAL_PRECISION(9));
}

static void append_figures(GString *line, const json_t *score, int most)
{
    json_t *figures = (json_t *)score;
    for (void *at = json_object_iter(figures); at && most-- > 0;
         at = json_object_iter_next(figures, at)) {
        const char *label = results_figure_label(json_object_iter_key(at));
        if (json_is_number(json_object_iter_value(at)))
            g_string_append_printf(line, "  %s %.4g", label,
                                   json_number_value(json_object_iter_value(at)));
        else
            g_string_append_printf(line, "  %s unknown", label);
    }
}

void train_print_progress(const train_progress *progress)
{
    /* A log gets a sign of life during long epochs. */
    const gint64 quiet_us = 60 * G_USEC_PER_SEC, now_us = g_get_monotonic_time();
    static gint64 logged_us;
    logged_us = logged_us ? logged_us : now_us;
    const bool lasts =
        progress->just_validated || (now_us - logged_us > quiet_us && !isatty(STDERR_FILENO));
    const double loss = progress->just_validated
                            ? json_number_value(json_object_get(progress->validation, "loss"))
                            : progress->loss;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%3.0f%%  epoch %.*f  loss %.4g", floor(100 * progress->share),
                    progress->epoch == floor(progress->epoch) ? 0 : 2, progress->epoch, loss);
    append_figures(line, json_object_get(progress->validation, "score"), 1);
    if (progress->just_validated && progress->is_best)
        g_string_append(line, " (best)");
    if (isfinite(progress->left_s)) {
        const long left_s = lround(fmin(progress->left_s, 1e12));
        g_string_append_printf(line, "  %.*f/s  %ld:%02ld:%02ld left", progress->samples_per_s < 10,
                               progress->samples_per_s, left_s / 3600, left_s / 60 % 60,
                               left_s % 60);
    }
    if (lasts) {
        console_note(line->str);
        logged_us = now_us;
    } else {
        console_status(line->str);
    }
}

static void print_model(const json_t *model, const char *folder)
{
    const char *name = json_string_value(json_object_get(model, "file"));
    if (!name)
        return;
    g_autofree char *path = g_build_filename(folder, name, NULL), *shown = text_printable(path);
    console_print("%s (%.1f MB)\n", shown,
                  json_number_value(json_object_get(model, "bytes")) / 1e6);
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++) {
        json_t *score = json_object_get(json_object_get(model, "scores"), split_name(split));
        const json_t *lost = json_object_get(json_object_get(model, "lost"), split_name(split));
        if (json_object_size(score) == 0)
            continue;
        g_autoptr(GString) line = g_string_new(NULL);
        const char *label = results_figure_label(json_object_iter_key(json_object_iter(score)));
        append_figures(line, score, TASK_MAX_FIGURES);
        if (json_is_number(lost))
            g_string_append_printf(line, "\n         int8 %s %.3g of %s",
                                   json_number_value(lost) < 0 ? "gains" : "loses",
                                   fabs(json_number_value(lost)), label);
        console_print("  %-5s%s\n", split_name(split), line->str);
    }
}

void train_print_results(json_t *results, const char *folder, bool json)
{
    json_auto_t *taken = results;
    if (json) {
        console_print_json(g_steal_pointer(&taken), JSON_ENSURE_ASCII);
        return;
    }
    g_autofree char *page = g_build_filename(folder, RUN_PAGE, NULL), *shown = text_printable(page);
    console_print("Trained %.4g epochs in %.1f minutes; the best was at %.4g.\n",
                  json_number_value(json_object_get(taken, "epochs")),
                  json_number_value(json_object_get(taken, "seconds")) / 60,
                  json_number_value(json_object_get(json_object_get(taken, "best"), "epoch")));
    print_model(json_object_get(taken, "float"), folder);
    print_model(json_object_get(taken, "int8"), folder);
    console_print("Report: %s\n", shown);
}
