#include "cli/lens_arguments.h"

#include "cli/console.h"
#include "geometry/camera.h"

void lens_arguments_offer(lens_arguments *arguments, GArray *entries)
{
    const GOptionEntry own[] = {
        arguments_text("camera", &arguments->camera_path, "FILE", "ROS or OpenCV calibration"),
        arguments_text("fov", &arguments->fov, "DEG", "Horizontal field of view, without --camera"),
        arguments_text("mount", &arguments->mount, "HOW",
                       "down, forward, or ROLL,PITCH,YAW (down)")};
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
}

static const char *find_misuse(const source_options *source)
{
    const alight_camera sample = alight_camera_from_fov(640, 480, source->fov_deg);
    const euler_angles mount = source->mount;
    if (source->camera_path && strstr(source->camera_path, "://")) /* may hold a password */
        return "--camera is an address; give the lens's calibration file there";
    if (source->camera_path && !isnan(source->fov_deg))
        return "--camera and --fov both describe the lens; give one of them";
    if (!isnan(source->fov_deg) && camera_check(&sample, NULL) != ALIGHT_OK)
        return "--fov is out of range; give the horizontal angle, 2 to 157 degrees";
    if (fabs(mount.roll_deg) > 360 || fabs(mount.pitch_deg) > 360 || fabs(mount.yaw_deg) > 360)
        return "--mount is out of range; give angles of -360 to 360 degrees";
    return NULL;
}

bool lens_arguments_read(const lens_arguments *arguments, source_options *source)
{
    source->camera_path = arguments->camera_path;
    source->fov_deg = NAN;
    source->has_mount = arguments->mount != NULL;
    if (!arguments_number("fov", arguments->fov, &source->fov_deg) ||
        !arguments_mount(arguments->mount, &source->mount))
        return false;
    const char *misuse = find_misuse(source);
    if (misuse)
        console_error("%s", misuse);
    return !misuse;
}

void lens_arguments_clear(lens_arguments *arguments)
{
    g_free(arguments->camera_path);
    g_free(arguments->fov);
    g_free(arguments->mount);
}
