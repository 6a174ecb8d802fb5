#include "sim/landing/camera.h"

#include "sim/render/sensor.h"

struct landing_camera {
    sim_renderer *renderer;
    sim_developer *developer;
    render_quality quality;
    const sim_film *film;
};

landing_camera *landing_camera_new(render_quality quality)
{
    landing_camera *camera = g_new(landing_camera, 1);
    *camera = (landing_camera){renderer_new(), developer_new(), quality, NULL};
    return camera;
}

void landing_camera_free(landing_camera *camera)
{
    if (!camera)
        return;
    renderer_free(camera->renderer);
    developer_free(camera->developer);
    g_free(camera);
}

/* The renderer's own heading, pitch and roll turn the picture, and not the code that the pilot uses
 * for the same job, so that a wrong sign there is not cancelled here. A camera that looks forward
 * has the vehicle's attitude; the mount then turns it down about its own x. */
rigid landing_camera_pose(const vehicle_state *truth)
{
    const euler_angles *body = &truth->attitude;
    rigid pose = shot_pose(landing_swap_axes(truth->position_m), body->yaw_deg, -body->pitch_deg,
                           body->roll_deg);
    const vec3 down_rad = {(truth->mount_deg - 90) * RAD_PER_DEG, 0, 0};
    pose.rotation = mat3_mul(pose.rotation, rotation_from_vector(down_rad));
    return pose;
}

alight_status landing_camera_shoot(landing_camera *camera, const landing_world *world,
                                   const vehicle_state *truth, alight_image *picture,
                                   alight_error *error)
{
    sim_shot shot = {.camera = world->camera,
                     .world_from_camera = landing_camera_pose(truth),
                     .velocity_mps = landing_swap_axes(truth->velocity_mps),
                     .spin_radps = landing_swap_axes(truth->spin_radps),
                     .time_s = truth->time_s,
                     .light = world->light,
                     .sensor = world->sensor};
    shot.sensor.noise_seed =
        random_hash((uint32_t)llround(1000 * truth->time_s), 0, shot.sensor.noise_seed);
    camera->film = renderer_expose(camera->renderer, world->scene, &shot, camera->quality, error);
    if (!camera->film)
        return ALIGHT_BAD_INPUT;
    byte_span jpeg;
    const alight_status status =
        developer_jpeg(camera->developer, camera->film, &shot, &jpeg, error);
    return status ? status : developer_pixels(camera->developer, picture, error);
}

int landing_camera_count(const landing_camera *camera, int object)
{
    const sim_film *film = camera->film;
    int count = 0;
    for (int y = 0; film && y < film->height_px; y++)
        for (int x = 0; x < film->width_px; x++)
            count += film->object[y * film->stride + x] == object;
    return count;
}
