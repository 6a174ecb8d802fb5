/* The worst answers, as pictures. */
#ifndef ALIGHT_EVALUATE_EVAL_MISSES_H
#define ALIGHT_EVALUATE_EVAL_MISSES_H

#include "evaluate/eval/assessment.h"
#include "report/page/page.h"

void misses_show(page *sheet, const assessment *result, section_kind kind);

#endif
