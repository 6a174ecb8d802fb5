#include "optics.h"

enum { UNDISTORT_ROUNDS = 30 };

alight_camera optics_pinhole(int width_px, int height_px, double fov_deg)
{
    const double focal_px = width_px / 2.0 / tan(fov_deg / 2 * RAD_PER_DEG);
    return (alight_camera){.width_px = width_px,
                           .height_px = height_px,
                           .fx_px = focal_px,
                           .fy_px = focal_px,
                           .cx_px = (width_px - 1) / 2.0,
                           .cy_px = (height_px - 1) / 2.0,
                           .calibrated = true};
}

/* Turns the first axis toward the second. */
static void turn(double *first, double *second, double angle_deg)
{
    const xyz by = xyz_bearing(angle_deg);
    const double turned_first = by.x * *first - by.y * *second;
    *second = by.y * *first + by.x * *second;
    *first = turned_first;
}

static xyz outer_from_inner(xyz v, double roll_deg, double pitch_deg, double yaw_deg)
{
    turn(&v.y, &v.z, roll_deg);  /* the right wing goes down */
    turn(&v.z, &v.x, pitch_deg); /* the belly swings forward */
    turn(&v.x, &v.y, yaw_deg);   /* the nose goes right */
    return v;
}

static xyz world_from_mount(const alight_pose *pose, xyz v)
{
    v = outer_from_inner(v, pose->mount_roll_deg, pose->mount_pitch_deg, pose->mount_yaw_deg);
    return outer_from_inner(v, pose->roll_deg, pose->pitch_deg, pose->yaw_deg);
}

viewpoint optics_viewpoint(const alight_pose *pose)
{
    return (viewpoint){.centre_m = {pose->north_m, pose->east_m, pose->down_m},
                       .right = world_from_mount(pose, (xyz){0, 1, 0}),
                       .down = world_from_mount(pose, (xyz){-1, 0, 0}),
                       .forward = world_from_mount(pose, (xyz){0, 0, 1})};
}

static xyz fisheye_ray(const double *k, double seen_x, double seen_y)
{
    const double seen_rad = hypot(seen_x, seen_y);
    double angle_rad = seen_rad;
    for (int round = 0; round < UNDISTORT_ROUNDS; round++) {
        const double a2 = angle_rad * angle_rad;
        angle_rad = seen_rad / (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
    }
    const double sideways = seen_rad > 0 ? sin(angle_rad) / seen_rad : 0;
    return (xyz){seen_x * sideways, seen_y * sideways, cos(angle_rad)};
}

static xyz radial_tangential_ray(const double *k, double seen_x, double seen_y)
{
    double x = seen_x;
    double y = seen_y;
    double change = 1;
    for (int round = 0; round < UNDISTORT_ROUNDS && change > 1e-9; round++) {
        const double r2 = x * x + y * y;
        const double radial = (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
                              (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
        const double next_x = (seen_x - 2 * k[2] * x * y - k[3] * (r2 + 2 * x * x)) / radial;
        const double next_y = (seen_y - 2 * k[3] * x * y - k[2] * (r2 + 2 * y * y)) / radial;
        change = fabs(next_x - x) + fabs(next_y - y);
        x = next_x;
        y = next_y;
    }
    return xyz_unit((xyz){x, y, 1});
}

xyz optics_ray(const alight_camera *camera, double x_px, double y_px)
{
    const double seen_x = (x_px - camera->cx_px) / camera->fx_px;
    const double seen_y = (y_px - camera->cy_px) / camera->fy_px;
    if (camera->lens_model == ALIGHT_LENS_FISHEYE)
        return fisheye_ray(camera->distortion, seen_x, seen_y);
    return radial_tangential_ray(camera->distortion, seen_x, seen_y);
}

xyz optics_to_world(const viewpoint *view, xyz ray_camera)
{
    xyz ray = xyz_along((xyz){0}, view->right, ray_camera.x);
    ray = xyz_along(ray, view->down, ray_camera.y);
    return xyz_along(ray, view->forward, ray_camera.z);
}
