/* A board printed with a roof material or a photo, and labelled as a surface. */
#ifndef ALIGHT_SIM_WORLDS_BOARD_H
#define ALIGHT_SIM_WORLDS_BOARD_H

#include "base/random.h"
#include "sim/scene/scene.h"

#define BOARD_REACH_M 1.2 /* none reaches farther from its frame's origin */

/* It rests its low edge on level ground, and its high one on two sticks. */
void board_add(sim_scene *scene, const sim_texture *const *photos, int photo_count, rigid frame,
               random_stream *random);

#endif
