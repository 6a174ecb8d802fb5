/* The ways to look for a flag, a pad or a candidate. */
#ifndef ALIGHT_GUIDE_SEARCH_H
#define ALIGHT_GUIDE_SEARCH_H

#include "guide/aim.h"

aim search_aim(alight_guide *guide);

bool search_is_spent(const alight_guide *guide);

#endif
