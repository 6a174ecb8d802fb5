#include "fuzz.h"
#include "input/calibration.h"

alight_status fuzz_one(byte_span input, alight_error *error)
{
    alight_camera stated, camera;
    if (calibration_read(fuzz_put("a.yaml", input), &stated, error) ||
        calibration_fit(&stated, 1280, 960, &camera, error))
        return ALIGHT_BAD_INPUT;
    REQUIRE(camera.fx_px > 0 && camera.fy_px > 0);
    REQUIRE(isfinite(camera.fx_px + camera.fy_px + camera.cx_px + camera.cy_px));
    return ALIGHT_OK;
}
