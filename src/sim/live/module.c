/* `land --video sim:WORLD`: the camera of a software-in-the-loop vehicle. Of the truth, only pixels
 * and their time go to the flight. */
#include "base/status.h"
#include "input/camera_module.h"
#include "sim/landing/camera.h"
#include "sim/live/address.h"
#include "sim/live/listener.h"
#include "sim/live/pace.h"
#include "sim/live/track.h"

#include <errno.h>

struct module_camera {
    live_address address;
    texture_store *textures;
    landing_world *world;
    landing_camera *lens;
    vehicle_placement placement;
    truth_listener *listener;
    FILE *track; /* or NULL */
    double due_s;
};

static void close_camera(module_camera *camera)
{
    listener_stop(camera->listener);
    if (camera->track)
        (void)fclose(camera->track); /* every line was flushed */
    landing_camera_free(camera->lens);
    landing_free(camera->world);
    texture_store_free(camera->textures);
    address_clear(&camera->address);
    g_free(camera);
}

static alight_status refuse_track(const module_camera *camera, alight_error *error)
{
    return alight_fail(error, ALIGHT_IO_ERROR, "the track %s: %s; name a new file that has room",
                       camera->address.track_path, g_strerror(errno));
}

static alight_status build_world(module_camera *camera, const camera_request *request,
                                 alight_error *error)
{
    landing_world *world = landing_build(&camera->address.world, camera->textures, error);
    if (!world)
        return ALIGHT_BAD_INPUT;
    if (request->camera.width_px)
        world->camera = request->camera;
    else if (!isnan(request->fov_deg))
        world->camera = alight_camera_from_fov(world->camera.width_px, world->camera.height_px,
                                               request->fov_deg);
    const double *offset_m = request->offset_m;
    camera->world = world;
    camera->lens = landing_camera_new(camera->address.quality);
    camera->placement =
        placement_make(world, request->mount, (vec3){offset_m[0], offset_m[1], offset_m[2]});
    return ALIGHT_OK;
}

static alight_status set_up(module_camera *camera, const camera_request *request,
                            alight_error *error)
{
    const live_address *address = &camera->address;
    if (address_parse(request->address, &camera->address, error) ||
        build_world(camera, request, error))
        return ALIGHT_BAD_INPUT;
    if (address->track_path) {
        camera->track = fopen(address->track_path, "wx");
        if (!camera->track ||
            !track_write_world(camera->track, request->address, &camera->placement))
            return refuse_track(camera, error);
    }
    camera->listener = listener_start(address->truth_url, error);
    return camera->listener ? ALIGHT_OK : ALIGHT_IO_ERROR;
}

static module_camera *open_camera(const camera_request *request, alight_error *error)
{
    module_camera *camera = g_new0(module_camera, 1);
    camera->textures = texture_store_new();
    if (set_up(camera, request, error))
        g_clear_pointer(&camera, close_camera);
    return camera;
}

static alight_status await_truth(const module_camera *camera, double from_s, vehicle_state *body,
                                 double *time_s, alight_error *error)
{
    if (listener_await(camera->listener, from_s, body, time_s))
        return ALIGHT_OK;
    return alight_fail(error, ALIGHT_IO_ERROR,
                       "no simulator sends its true state to %s; start one as "
                       "docs/autopilots-tested.md says",
                       camera->address.truth_url);
}

static alight_status shoot(module_camera *camera, vehicle_state body, camera_picture *picture,
                           alight_error *error)
{
    landing_world *world = camera->world;
    const vehicle_state lens = placement_apply(&camera->placement, body);
    landing_advance(world, &lens);
    picture->camera = world->camera;
    const alight_status status =
        landing_camera_shoot(camera->lens, world, &lens, &picture->colour, error);
    if (status || !camera->track)
        return status;
    const bool shows_walker =
        world->walk && landing_camera_count(camera->lens, world->people[0].object) > 0;
    return track_write_picture(camera->track, &lens, shows_walker) ? ALIGHT_OK
                                                                   : refuse_track(camera, error);
}

static source_event next_picture(module_camera *camera, camera_picture *picture,
                                 alight_error *error)
{
    vehicle_state body;
    double exposure_s = NAN, delivered_s = NAN;
    if (await_truth(camera, camera->due_s, &body, &exposure_s, error))
        return SOURCE_REFUSED;
    camera->due_s = exposure_s + 1.0 / camera->address.frames_per_s - PACE_TICK_S / 2;
    picture->exposure_s = exposure_s + camera->address.delay_s;
    if (shoot(camera, body, picture, error) ||
        await_truth(camera, picture->exposure_s, &body, &delivered_s, error))
        return SOURCE_REFUSED;
    return SOURCE_FRAME;
}

const camera_functions *alight_camera_functions(void)
{
    static const camera_functions functions = {open_camera, next_picture, close_camera,
                                               listener_now_s};
    return &functions;
}
