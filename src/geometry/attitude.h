/* Roll, pitch and yaw, and the camera's mount. */
#ifndef ALIGHT_GEOMETRY_ATTITUDE_H
#define ALIGHT_GEOMETRY_ATTITUDE_H

#include "base/vec.h"
#include <alight/alight.h>

typedef struct {
    double roll_deg, pitch_deg, yaw_deg;
} euler_angles;

/* parent_from_child, for a child turned by yaw, then pitch, then roll. */
mat3 attitude_from_euler(euler_angles angles);

/* The inverse. At a pitch of 90 degrees either way, roll is 0. */
euler_angles attitude_to_euler(mat3 parent_from_child);

/* The camera's x points right in the picture, y down it and z along the view. Unknown angles count
 * as zero. */
mat3 attitude_ned_from_camera(const alight_pose *pose);

#endif
