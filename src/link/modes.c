#include "link/modes.h"

#include <glib.h>

static const struct {
    link_autopilot autopilot;
    uint32_t custom_mode;
    const char *name;
    link_mode mode;
} modes[] = {
    {LINK_ARDUPILOT, 0, "STABILIZE", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 1, "ACRO", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 2, "ALT_HOLD", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 3, "AUTO", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, COPTER_GUIDED, "GUIDED", LINK_MODE_GUIDED},
    {LINK_ARDUPILOT, 5, "LOITER", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 6, "RTL", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, COPTER_LAND, "LAND", LINK_MODE_LAND},
    {LINK_ARDUPILOT, 16, "POSHOLD", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 17, "BRAKE", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 21, "SMART_RTL", LINK_MODE_OTHER},
    {LINK_ARDUPILOT, 22, "FLOWHOLD", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(1, 0), "Manual", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(2, 0), "Altitude", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(3, 0), "Position", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(4, 2), "Takeoff", LINK_MODE_OTHER},
    {LINK_PX4, PX4_HOLD, "Hold", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(4, 4), "Mission", LINK_MODE_OTHER},
    {LINK_PX4, PX4_MODE(4, 5), "Return", LINK_MODE_OTHER},
    {LINK_PX4, PX4_LAND, "Land", LINK_MODE_LAND},
    {LINK_PX4, PX4_MODE(4, 9), "Precision Land", LINK_MODE_LAND},
    {LINK_PX4, PX4_MODE(5, 0), "Acro", LINK_MODE_OTHER},
    {LINK_PX4, PX4_OFFBOARD, "OFFBOARD", LINK_MODE_GUIDED},
    {LINK_PX4, PX4_MODE(7, 0), "Stabilized", LINK_MODE_OTHER},
};

const char *link_autopilot_name(link_autopilot autopilot)
{
    static const char *const names[] = {"no autopilot", "ArduPilot", "PX4"};
    return names[autopilot];
}

void modes_describe(link_vehicle *vehicle, uint32_t custom_mode)
{
    vehicle->mode = LINK_MODE_OTHER;
    g_snprintf(vehicle->mode_name, sizeof vehicle->mode_name, "mode %u", custom_mode);
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (modes[i].autopilot == vehicle->autopilot && modes[i].custom_mode == custom_mode) {
            vehicle->mode = modes[i].mode;
            g_strlcpy(vehicle->mode_name, modes[i].name, sizeof vehicle->mode_name);
        }
    }
}
