/* The table of states and triggers. */
#ifndef ALIGHT_GUIDE_STATES_H
#define ALIGHT_GUIDE_STATES_H

#include "guide/memory.h"

/* Follows the table until nothing more fires, and sets the state's cause. */
void states_advance(alight_guide *guide);

#endif
