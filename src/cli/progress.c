#include "cli/progress.h"

#include "cli/console.h"
#include "cli/signals.h"

#include <glib.h>

bool progress_shown(double share, long done)
{
    console_progress(share, done);
    return !signals_want_stop();
}

bool progress_quiet(G_GNUC_UNUSED double share, G_GNUC_UNUSED long done)
{
    return !signals_want_stop();
}
