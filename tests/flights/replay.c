#include "replay.h"
#include "input/source.h"
#include <math.h>

static frame_source *open_flight(replay_request request)
{
    g_autofree char *folder = g_build_filename(REPLAY_FLIGHTS, request.flight, NULL);
    g_autofree char *images = g_build_filename(folder, "images", NULL);
    g_autofree char *camera = g_build_filename(folder, "camera.yaml", NULL);
    g_autofree char *telemetry = g_build_filename(folder, request.telemetry, NULL);
    const source_options options = {.camera_path = request.with_camera ? camera : NULL,
                                    .fov_deg = NAN,
                                    .telemetry_path = request.telemetry ? telemetry : NULL,
                                    .threads = 1};
    const char *inputs[] = {images};
    frame_source *source = NULL;
    alight_error error;
    if (source_open(inputs, 1, &options, &source, &error) != ALIGHT_OK)
        g_error("%s", error.message);
    return source;
}

GArray *replay_flight(replay_request request)
{
    alight_options options = alight_options_defaults();
    options.builtin_model = false;
    if (request.max_slope_deg > 0)
        options.max_slope_deg = request.max_slope_deg;
    GArray *photos = g_array_new(FALSE, FALSE, sizeof(replay_photo));
    frame_source *source = open_flight(request);
    alight_scanner *scanner = NULL;
    alight_error error;
    source_frame next;
    for (source_event event; (event = source_next(source, &next, &error)) != SOURCE_END;) {
        if (event == SOURCE_REFUSED)
            g_error("%s", error.message);
        if (next.starts_flight || !scanner) {
            alight_scanner_destroy(scanner);
            if (alight_scanner_create(&options, &scanner, &error) != ALIGHT_OK)
                g_error("%s", error.message);
        }
        replay_photo photo = {.camera = next.frame.camera, .pose = next.frame.pose};
        g_strlcpy(photo.name, next.name, sizeof photo.name);
        if (alight_scanner_scan(scanner, &next.frame, &photo.result, &error) != ALIGHT_OK)
            g_error("%s: %s", next.path, error.message);
        photo.result.surfaces = NULL;
        g_array_append_val(photos, photo);
    }
    alight_scanner_destroy(scanner);
    source_close(source);
    return photos;
}
