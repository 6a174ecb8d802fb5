/* The MP4 writer is a module, because loading FFmpeg takes two thirds of the program's start. */
#ifndef ALIGHT_REPORT_ENCODER_H
#define ALIGHT_REPORT_ENCODER_H

#include <alight/alight.h>

/* In Cairo's RGB24: a native 32-bit word for each pixel. */
typedef struct {
    const uint8_t *pixels;
    int width_px, height_px, stride_bytes;
} encoder_picture;

typedef struct video_encoder video_encoder;

/* Codes are negative on failure. After one, only close. */
typedef struct {
    /* The picture sets the size, and is not added. *out is to be closed, also on failure. */
    int (*open)(const char *path, encoder_picture first, double frames_per_s, int threads,
                video_encoder **out);
    int (*add)(video_encoder *film, encoder_picture picture, double time_s);
    int (*finish)(video_encoder *film);
    void (*close)(video_encoder *film);
    int (*describe)(int code, char *text, size_t size);
} encoder_functions;

/* The module's one symbol. */
ALIGHT_API const encoder_functions *alight_encoder_functions(void);

#endif
