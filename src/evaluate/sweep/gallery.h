/* Each model's worst cases as pictures. Frames are not stored, so these are rendered again. */
#ifndef ALIGHT_EVALUATE_SWEEP_GALLERY_H
#define ALIGHT_EVALUATE_SWEEP_GALLERY_H

#include "evaluate/sweep/findings.h"
#include "report/page/page.h"

alight_status gallery_add(page *sheet, const sweep_findings *findings, sweep_camera *camera,
                          alight_error *error);

#endif
