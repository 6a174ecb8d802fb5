/* A sweep's findings for programs. */
#ifndef ALIGHT_EVALUATE_SWEEP_FIGURES_H
#define ALIGHT_EVALUATE_SWEEP_FIGURES_H

#include "evaluate/sweep/findings.h"
#include "report/page/table.h"

/* The summary leaves out the breakdowns, the curves and the worst cases. */
json_t *figures_of_sweep(const sweep_findings *findings, bool summary);

/* A row for each model and group of every breakdown, or for each point of their curves. A facet's
 * cell is empty where the row covers all its values. */
table *figures_table(const sweep_findings *findings);
table *figures_curve_table(const sweep_findings *findings);

#endif
