/* The height that a pad of known size gives. */
#ifndef ALIGHT_PERCEIVE_PAD_SIZE_H
#define ALIGHT_PERCEIVE_PAD_SIZE_H

#include "perceive/ground.h"
#include "perceive/verdict.h"

/* From the surest pad in the picture, which spans the camera's at any scale; or NAN. */
estimate pad_size_height_m(const sightings *seen, const alight_image *picture, const lens *optics,
                           gravity level, double size_m);

#endif
