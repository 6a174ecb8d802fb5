#include "train/loop/run.h"

#include "evaluate/figures_json.h"

double run_share(const train_run *run)
{
    const double by_steps =
        run->total_steps ? (double)run->state.step / (double)run->total_steps : 0;
    return fmax(by_steps, run->state.clock.share);
}

void run_note(const train_run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (run->ranks->rank == 0)
        run->request->listener.note(text);
}

char *run_path(const train_run *run, const char *name)
{
    return g_build_filename(run->request->folder, name, NULL);
}

bool run_has(const train_run *run, const char *name)
{
    g_autofree char *path = run_path(run, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

json_t *score_json(const task_score *score)
{
    json_t *figures = json_object();
    for (int i = 0; i < score->count; i++)
        json_object_set_new(figures, score->figures[i].name, figure_json(score->figures[i].value));
    return figures;
}
