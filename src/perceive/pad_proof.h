/* Whether what the model takes for a pad bears a close look. */
#ifndef ALIGHT_PERCEIVE_PAD_PROOF_H
#define ALIGHT_PERCEIVE_PAD_PROOF_H

#include "perceive/pad_patch.h"
#include "perceive/tracks.h"

/* Looks at each pad that this frame shows large enough. */
void pad_proof_update(track_book *pads, const level_view *view, const ground_frame *ground);

#endif
