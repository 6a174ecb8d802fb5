#ifndef ALIGHT_TESTS_INPUT_MAKE_VIDEO_H
#define ALIGHT_TESTS_INPUT_MAKE_VIDEO_H

#include "harness.h"

enum { VIDEO_WIDTH_PX = 176, VIDEO_HEIGHT_PX = 128, VIDEO_RATE = 10, VIDEO_KEY_INTERVAL = 10 };

typedef struct {
    int frames;
    bool ten_bit;      /* FFV1 in place of MPEG-4 with B-frames */
    int clockwise_deg; /* that a player should turn it by */
    bool wide_pixels;  /* 4 to 3 */
} clip;

/* The four quarters, the first growing brighter by two levels with each frame. The extension picks
 * the container. Returns path. */
const char *write_video(const char *path, clip spec);

#endif
