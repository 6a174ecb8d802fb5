/* Choosing a site, following what the frames say of it, and giving it up. */
#ifndef ALIGHT_GUIDE_ATTEMPT_H
#define ALIGHT_GUIDE_ATTEMPT_H

#include "guide/memory.h"

/* The best site on offer in the newest frame, or NULL. */
const alight_mark *attempt_offer(const alight_guide *guide);

void attempt_begin(alight_guide *guide, const alight_mark *mark);

/* Reads the newest frame. */
void attempt_see(alight_guide *guide);

/* Counts this step against the site. */
void attempt_spend(alight_guide *guide);

/* Whether it is on a pad that is not proven, and a proven one is on offer and no worse. */
bool attempt_is_outdone(const alight_guide *guide);

/* Leaves the site, which may be chosen again. */
void attempt_leave(alight_guide *guide);

void attempt_give_up(alight_guide *guide);

#endif
