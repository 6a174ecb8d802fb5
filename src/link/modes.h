/* Each autopilot's flight modes, by the custom_mode of its heartbeat. */
#ifndef ALIGHT_LINK_MODES_H
#define ALIGHT_LINK_MODES_H

#include "link/link.h"

/* PX4 has a main mode and, under some, a second one. */
#define PX4_MODE(main, sub) ((uint32_t)(main) << 16 | (uint32_t)(sub) << 24)

enum {
    COPTER_GUIDED = 4,
    COPTER_LAND = 9,
    PX4_OFFBOARD = PX4_MODE(6, 0),
    PX4_HOLD = PX4_MODE(4, 3),
    PX4_LAND = PX4_MODE(4, 6)
};

/* Sets the vehicle's mode and mode_name. */
void modes_describe(link_vehicle *vehicle, uint32_t custom_mode);

#endif
