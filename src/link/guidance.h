/* Joins the link to libalight's pilot. */
#ifndef ALIGHT_LINK_GUIDANCE_H
#define ALIGHT_LINK_GUIDANCE_H

#include "link/link.h"
#include <alight/guide.h>

/* The vehicle's present state, with this pose. */
alight_vehicle link_as_vehicle(const vehicle_link *link, const link_pose *pose);

/* After link_poll: gives the pilot every pose that has come, and the present state. */
void link_feed_pilot(vehicle_link *link, alight_pilot *pilot);

/* After each step: sends all that the output asks for, and tells the pilot of its changes. */
void link_follow(vehicle_link *link, const alight_guide_output *output);

#endif
