/* ROS and OpenCV calibration files: YAML, JSON or XML. */
#ifndef ALIGHT_INPUT_CALIBRATION_H
#define ALIGHT_INPUT_CALIBRATION_H

#include <alight/alight.h>

/* The message names the file. */
alight_status calibration_read(const char *path, alight_camera *camera, alight_error *error);

/* The calibration for a picture of this size. Refuses another aspect ratio. */
alight_status calibration_fit(const alight_camera *calibration, int width_px, int height_px,
                              alight_camera *camera, alight_error *error);

#endif
