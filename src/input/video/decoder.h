/* FFmpeg's demuxer and decoder for one video stream. It prints nothing. */
#ifndef ALIGHT_INPUT_VIDEO_DECODER_H
#define ALIGHT_INPUT_VIDEO_DECODER_H

#include "input/video.h"
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

typedef struct {
    AVFormatContext *format;
    AVCodecContext *codec;
    AVPacket *packet;
    const AVStream *stream;
    video_facts facts;
    int quarter_turns; /* clockwise, to upright */

    bool live;
    double timeout_s;
    int64_t deadline_us;     /* for a live camera's next picture */
    atomic_bool stopping;    /* set from any thread, ends a wait */
    const atomic_bool *stop; /* the request's */

    double zero_s, time_s; /* of the stream's start; of the last frame, from that start */
    double packets_end_s;  /* how far any stream's packets have reached */
    double first_damage_s; /* NAN while there is none */
    /* Frames that build on a damaged one are no better: none from suspect_from_s is delivered until
     * a key frame after suspect_until_s. Both are on the stream's clock, and NAN while all is well.
     */
    double suspect_from_s, suspect_until_s;
    double fed_s; /* the last packet's place in decoding order, on that clock */
    bool has_good_frame;
} video_decoder;

/* The decoder must start as zeros and stay where it is. Close it whatever the result. */
alight_status decoder_open(video_decoder *decoder, const video_request *request,
                           alight_error *error);
void decoder_close(video_decoder *decoder);

/* The next undamaged frame; decoder->time_s is its time. Damage is reported in place of the end. */
source_event decoder_next(video_decoder *decoder, AVFrame *frame, alight_error *error);

/* A frame's or packet's stamp on the stream's clock, or NAN. */
double decoder_seconds(const video_decoder *decoder, int64_t stamp);

#endif
