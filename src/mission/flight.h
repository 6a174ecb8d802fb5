/* `alight land`: one flight, from the start of the program until the vehicle has flown and
 * disarmed, the video has ended, or the plan wants to stop.
 *
 * One thread serves the link and steps the guide, and waits for nothing else: the camera, the
 * scanner, the disk and the caller's printing each have their own. */
#ifndef ALIGHT_MISSION_FLIGHT_H
#define ALIGHT_MISSION_FLIGHT_H

#include "mission/plan.h"

/* Fails only before it has sent anything. */
alight_status mission_fly(const mission_plan *plan, mission_outcome *outcome, alight_error *error);

#endif
