/* What FFmpeg 6.1 moved. Debian 12, and so many a companion computer, has 5.1. */
#ifndef ALIGHT_INPUT_VIDEO_VERSIONS_H
#define ALIGHT_INPUT_VIDEO_VERSIONS_H

#include <libavformat/avformat.h>
#include <stdbool.h>

#define FFMPEG_BEFORE_6_1 (LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 16, 0))

/* Nine numbers that the stream owns, or NULL. */
static inline const int32_t *stream_display_matrix(const AVStream *stream)
{
#if FFMPEG_BEFORE_6_1
    size_t size = 0;
    const void *data = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#else
    const AVCodecParameters *parameters = stream->codecpar;
    const AVPacketSideData *side = av_packet_side_data_get(
        parameters->coded_side_data, parameters->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const size_t size = side ? side->size : 0;
    const void *data = side ? side->data : NULL;
#endif
    return size >= 9 * sizeof(int32_t) ? data : NULL;
}

static inline bool frame_is_key(const AVFrame *frame)
{
#if FFMPEG_BEFORE_6_1
    return frame->key_frame;
#else
    return frame->flags & AV_FRAME_FLAG_KEY;
#endif
}

#endif
