/* The simulator's camera. */
#include "input/feed.h"
#include "input/module.h"

typedef struct {
    camera_feed feed;
    const feed_settings *settings;
    const camera_functions *functions;
    module_camera *camera;
} module_feed;

static source_event next_frame(camera_feed *feed, alight_frame *frame, alight_error *error)
{
    const module_feed *module = (module_feed *)feed;
    const source_options *options = &module->settings->options;
    camera_picture pixels;
    const source_event event = module->functions->next(module->camera, &pixels, error);
    if (event != SOURCE_FRAME)
        return event;
    frame->camera = pixels.camera;
    frame->image = pixels.colour;
    frame->pose.time_s = pixels.exposure_s;
    if ((options->camera_path || !isnan(options->fov_deg)) &&
        source_camera(options, &module->settings->calibration, NULL, pixels.colour.width_px,
                      pixels.colour.height_px, &frame->camera, error))
        return SOURCE_REFUSED;
    return SOURCE_FRAME;
}

static void close_feed(camera_feed *feed)
{
    module_feed *module = (module_feed *)feed;
    module->functions->close(module->camera);
    g_free(module);
}

camera_feed *feed_open_module(const char *world, const feed_settings *settings, alight_error *error)
{
    const camera_functions *(*get_functions)(void) = NULL;
    if (module_load("the simulated camera, which is built with ALIGHT_DATA_TOOLS,",
                    ALIGHT_SIM_CAMERA_MODULE, "alight_camera_functions", (void **)&get_functions,
                    error))
        return NULL;
    const camera_functions *functions = get_functions();
    camera_request request = {.address = world,
                              .camera = settings->calibration,
                              .fov_deg = settings->options.fov_deg,
                              .mount = settings->options.mount,
                              .threads = settings->options.threads};
    memcpy(request.offset_m, settings->offset_m, sizeof request.offset_m);
    module_camera *camera = functions->open(&request, error);
    if (!camera)
        return NULL;
    module_feed *module = g_new(module_feed, 1);
    *module =
        (module_feed){{next_frame, close_feed, functions->now_s}, settings, functions, camera};
    return &module->feed;
}
