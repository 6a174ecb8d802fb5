/* A trial in words: the guide's decisions and what the scanner saw, beside the truth. */
#ifndef ALIGHT_EVALUATE_FLY_TRACE_H
#define ALIGHT_EVALUATE_FLY_TRACE_H

#include "evaluate/fly/trial.h"

/* Each returns whole lines, to free with g_free. */
char *trace_heading(const trial_view *view);
char *trace_step(const trial_view *view);

/* How it ended, in one line without its end. */
char *trace_result(const trial_result *result);

/* "landed", "unsafe: person" or "handed back: time, in hold for person"; for tallies. */
char *trace_ending(const trial_result *result);

#endif
