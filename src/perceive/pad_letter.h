/* Reads the letter on a pad. */
#ifndef ALIGHT_PERCEIVE_PAD_LETTER_H
#define ALIGHT_PERCEIVE_PAD_LETTER_H

#include "perceive/pad_patch.h"

/* Whether a pad has an H in its middle, at any turn. frame.half_side is the radius of its box. */
bool pad_letter_is_h(const level_view *view, patch_frame frame);

#endif
