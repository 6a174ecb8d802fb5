/* Choosing a flag, and flying to it. */
#ifndef ALIGHT_GUIDE_FLAG_H
#define ALIGHT_GUIDE_FLAG_H

#include "guide/aim.h"

/* Reads the newest frame. */
void flag_see(alight_guide *guide);

void flag_arrive(alight_guide *guide);

/* Leaves one that has no pad beside it, to look for another. */
void flag_pass_over(alight_guide *guide);

/* Toward a flag, facing it, and stopping short. */
aim flag_aim(alight_guide *guide, vec2 flag_m);

#endif
