#include "input/module.h"
#include "input/video.h"

const video_functions *video_load(alight_error *error)
{
    const video_functions *(*functions)(void) = NULL;
    if (module_load("the video reader", ALIGHT_VIDEO_MODULE, "alight_video_functions",
                    (void **)&functions, error))
        return NULL;
    return functions();
}
