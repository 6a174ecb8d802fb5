/* Drains a live camera on its own thread and keeps only its newest frame, so that a slow caller
 * never works on the past. */
#ifndef ALIGHT_INPUT_VIDEO_NEWEST_H
#define ALIGHT_INPUT_VIDEO_NEWEST_H

#include "input/video/decoder.h"

typedef struct newest_frame newest_frame;

/* The thread has the decoder until newest_stop. */
newest_frame *newest_start(video_decoder *decoder);
void newest_stop(newest_frame *newest); /* accepts NULL */

/* Waits for a frame that has not been taken, or for the camera's failure. */
source_event newest_take(newest_frame *newest, AVFrame *frame, double *time_s, alight_error *error);

#endif
