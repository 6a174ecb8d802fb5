/* An assessment's tables, for the page and for CSV. The caller frees them. */
#ifndef ALIGHT_EVALUATE_EVAL_TABLES_H
#define ALIGHT_EVALUATE_EVAL_TABLES_H

#include "evaluate/eval/assessment.h"
#include "report/page/table.h"

extern const char *const coco_names[BOXES_COCO_FIGURES];

/* One split's rows; or, for NULL, the overall row and those of every split. */
table *tables_scores(const score_section *section, const score_split *split);

table *tables_coco(const box_figures *figures);

/* Precision against recall, for all classes and for each. */
table *tables_curves(const score_section *boxes);

/* Each slope or height beside its truth. */
table *tables_values(const assessment *result, section_kind kind);

#endif
