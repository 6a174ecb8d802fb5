#include "judge.h"

static const char *const NOT_FIRM[COVER_COUNT] = {[COVER_SKY] = "in the sky",
                                                  [COVER_TREE] = "on a tree",
                                                  [COVER_STILL_WATER] = "on still water",
                                                  [COVER_RIPPLING_WATER] = "on rippling water"};

const char *judge_spot(const scene *world, trace_hit spot, double radius_m,
                       const alight_options *limits)
{
    enum { PROBES = 96, ON_RIM = 32 };
    const double golden_angle_deg = 137.50776;
    if (NOT_FIRM[spot.cover])
        return NOT_FIRM[spot.cover];
    if (spot.slope_deg > limits->max_slope_deg)
        return "too steep";
    for (int probe = 0; probe < PROBES; probe++) {
        const double out_m = radius_m * fmin(1, sqrt((double)probe / (PROBES - ON_RIM)));
        xyz from_m = xyz_along(spot.point_m, xyz_bearing(probe * golden_angle_deg), out_m);
        from_m.z -= 100;
        const trace_hit top = trace_ray(world, from_m, (xyz){0, 0, 1});
        const double rise_m = xyz_dot(xyz_along(top.point_m, spot.point_m, -1), spot.normal);
        if (fabs(rise_m) > limits->max_obstacle_m)
            return probe == 0 ? "under something" : "beside an obstacle or a drop";
        if (NOT_FIRM[top.cover])
            return NOT_FIRM[top.cover];
    }
    return NULL;
}
