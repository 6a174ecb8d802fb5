/* The sections of a sweep's page that are drawn from its scores. */
#ifndef ALIGHT_EVALUATE_SWEEP_CHARTS_H
#define ALIGHT_EVALUATE_SWEEP_CHARTS_H

#include "evaluate/sweep/findings.h"
#include "report/page/page.h"

void charts_heat_maps(page *sheet, const sweep_findings *findings);
void charts_bars(page *sheet, const sweep_findings *findings); /* regions, and the other facets */
void charts_bearings(page *sheet, const sweep_findings *findings);
void charts_curves(page *sheet, const sweep_findings *findings);

#endif
