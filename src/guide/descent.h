/* What each state at a site wants. */
#ifndef ALIGHT_GUIDE_DESCENT_H
#define ALIGHT_GUIDE_DESCENT_H

#include "guide/aim.h"

aim descent_approach(alight_guide *guide);
aim descent_survey(alight_guide *guide);
aim descent_inspect(alight_guide *guide);
aim descent_centre(alight_guide *guide);
aim descent_sink(alight_guide *guide);
aim descent_hold(alight_guide *guide);
aim descent_land(alight_guide *guide);

#endif
