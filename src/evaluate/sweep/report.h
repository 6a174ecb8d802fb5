/* Writes report.html, report.json, figures.csv and curves.csv into a sweep's claimed folder, in
 * place of those of an earlier call. The same findings give the same bytes. */
#ifndef ALIGHT_EVALUATE_SWEEP_REPORT_H
#define ALIGHT_EVALUATE_SWEEP_REPORT_H

#include "evaluate/sweep/findings.h"

#define SWEEP_PAGE_NAME "report.html"

alight_status sweep_report(const char *folder, const sweep_findings *findings, sweep_camera *camera,
                           alight_error *error);

#endif
