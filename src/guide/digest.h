/* From a scanner's result to what the guide needs of it. */
#ifndef ALIGHT_GUIDE_DIGEST_H
#define ALIGHT_GUIDE_DIGEST_H

#include <alight/guide.h>

/* All but the frame's number and the clearance. `guided` is the guide's last output. */
alight_sight digest_frame(const alight_frame *frame, const alight_result *result, int held_id,
                          const alight_guide_output *guided);

#endif
