/* `alight eval`: scores a model, or its predictions, against labels. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/datasets.h"
#include "cli/eval_arguments.h"
#include "cli/eval_table.h"
#include "cli/signals.h"

static int evaluate(const eval_arguments *arguments)
{
    staging stage = {0};
    assessment result = {0};
    alight_error error;
    const char *out = arguments->out_folder;
    alight_status status = out ? staging_begin(&stage, out, NULL, &error) : ALIGHT_OK;
    status = status ? status : assessment_make(&arguments->request, &result, &error);
    console_hide_progress();
    if (out) {
        status = status ? status : assessment_write(&result, &stage, &error);
        status = staging_end(&stage, status, &error);
    }
    if (status == ALIGHT_OK && arguments->common.json)
        console_print_json(assessment_json(&result), JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    else if (status == ALIGHT_OK)
        eval_table_print(&result, out);
    assessment_clear(&result);
    return status ? datasets_fail(&error) : EXIT_DONE;
}

int command_eval(char **argv)
{
    eval_arguments arguments;
    int status = eval_arguments_read(argv, &arguments);
    if (status == EXIT_DONE && !arguments.common.answered)
        status = evaluate(&arguments);
    eval_arguments_clear(&arguments);
    signals_pass_on();
    return status;
}
