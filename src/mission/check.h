/* `alight land --check`: watches and listens while the user turns the vehicle by hand. Its link has
 * no right to arm, steer or set anything. */
#ifndef ALIGHT_MISSION_CHECK_H
#define ALIGHT_MISSION_CHECK_H

#include "mission/plan.h"

alight_status mission_check(const mission_plan *plan, mission_outcome *outcome,
                            alight_error *error);

#endif
