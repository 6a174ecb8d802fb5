/* A run's page: its figures, tracks, touchdowns and reasons. */
#ifndef ALIGHT_EVALUATE_FLY_REPORT_H
#define ALIGHT_EVALUATE_FLY_REPORT_H

#include "evaluate/fly/summary.h"

#define TRIALS_PAGE_NAME "report.html"

/* Writes the page into a folder. `model` names what the pilot saw with. */
alight_status trials_report(const trials_summary *summary, const char *model, const char *folder,
                            alight_error *error);

#endif
