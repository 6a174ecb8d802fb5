#include "cli/frame_loop.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "report/text.h"

bool frame_loop_run(frame_loop *loop, frame_handler *handle, void *context)
{
    while (!console_is_broken()) {
        const double share = source_progress(loop->source);
        if (signals_want_stop())
            return isnan(share);
        console_progress(share, loop->frames);

        source_frame input;
        alight_error error;
        const source_event event = source_next(loop->source, &input, &error);
        if (event == SOURCE_END)
            return true;
        if (event == SOURCE_REFUSED) {
            console_error("%s", error.message);
            loop->refusals++;
        } else if (handle(context, &input, &error) != ALIGHT_OK) {
            console_error("%s", error.message);
            break;
        }
    }
    return false;
}

void frame_loop_remark(const frame_loop *loop, const char *text)
{
    g_autofree char *printable = text_printable(text);
    if (loop->json || console_is_broken())
        console_error("%s", printable);
    else
        console_print("%s\n", printable);
}

char *frame_loop_where(const char *folder, const char *asked_folder, bool complete)
{
    return g_strdup_printf("Results%s are in %s%s", complete ? "" : " so far", folder,
                           g_str_equal(folder, asked_folder) ? "" : " (nothing is overwritten)");
}

int frame_loop_status(const frame_loop *loop, bool complete, bool saved)
{
    if (!complete && signals_want_stop()) {
        console_error("stopped before the end of the input");
        signals_pass_on();
    }
    return complete && saved && loop->refusals == 0 ? EXIT_DONE : EXIT_FAILED;
}
