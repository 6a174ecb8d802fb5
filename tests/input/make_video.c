#include "make_video.h"

#include "input/video/versions.h"
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>

static void paint(AVFrame *frame, bool ten_bit)
{
    assert_int_equal(av_frame_make_writable(frame), 0);
    for (int plane = 0; plane < 3; plane++)
        for (ptrdiff_t y = 0; y < frame->height >> (plane > 0); y++)
            for (int x = 0; x < frame->width >> (plane > 0); x++) {
                int level = quarter_level(x, (int)y, frame->width, frame->height);
                level += level == quarter_levels[0] ? 2 * (int)frame->pts : 0;
                if (plane > 0)
                    level = plane == 1 ? 128 : 140; /* reddish */
                void *row = frame->data[plane] + y * frame->linesize[plane];
                if (ten_bit)
                    ((uint16_t *)row)[x] = (uint16_t)(level * 4);
                else
                    ((uint8_t *)row)[x] = (uint8_t)level;
            }
}

static void encode(AVCodecContext *codec, const AVFrame *frame, AVFormatContext *format)
{
    AVPacket *packet = av_packet_alloc();
    assert_int_equal(avcodec_send_frame(codec, frame), 0);
    while (avcodec_receive_packet(codec, packet) == 0) {
        packet->duration = 1;
        av_packet_rescale_ts(packet, codec->time_base, format->streams[0]->time_base);
        assert_int_equal(av_interleaved_write_frame(format, packet), 0);
    }
    av_packet_free(&packet);
}

static AVCodecContext *open_encoder(clip spec, const AVFormatContext *format)
{
    const AVCodec *encoder =
        avcodec_find_encoder(spec.ten_bit ? AV_CODEC_ID_FFV1 : AV_CODEC_ID_MPEG4);
    AVCodecContext *codec = avcodec_alloc_context3(encoder);
    codec->width = VIDEO_WIDTH_PX;
    codec->height = VIDEO_HEIGHT_PX;
    codec->pix_fmt = spec.ten_bit ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
    codec->color_range = spec.ten_bit ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec->time_base = (AVRational){1, VIDEO_RATE};
    if (spec.wide_pixels)
        codec->sample_aspect_ratio = (AVRational){4, 3};
    codec->gop_size = VIDEO_KEY_INTERVAL;
    codec->max_b_frames = spec.ten_bit ? 0 : 1;
    codec->qmin = codec->qmax = 2;
    if (format->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    assert_int_equal(avcodec_open2(codec, encoder, NULL), 0);
    return codec;
}

const char *write_video(const char *path, clip spec)
{
    av_log_set_level(AV_LOG_ERROR);
    AVFormatContext *format = NULL;
    assert_int_equal(avformat_alloc_output_context2(&format, NULL, NULL, path), 0);
    AVCodecContext *codec = open_encoder(spec, format);
    AVStream *stream = avformat_new_stream(format, NULL);
    stream->time_base = codec->time_base;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    stream->avg_frame_rate = av_inv_q(codec->time_base);
    avcodec_parameters_from_context(stream->codecpar, codec);
    if (spec.clockwise_deg) {
#if FFMPEG_BEFORE_6_1
        void *matrix =
            av_stream_new_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t));
#else
        void *matrix = av_packet_side_data_new(&stream->codecpar->coded_side_data,
                                               &stream->codecpar->nb_coded_side_data,
                                               AV_PKT_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t), 0)
                           ->data;
#endif
        av_display_rotation_set(matrix, spec.clockwise_deg);
    }
    AVDictionary *options = NULL;
    av_dict_set(&options, "movflags", "faststart", 0);
    assert_true(avio_open(&format->pb, path, AVIO_FLAG_WRITE) >= 0);
    assert_true(avformat_write_header(format, &options) >= 0);
    av_dict_free(&options);

    AVFrame *frame = av_frame_alloc();
    frame->width = codec->width;
    frame->height = codec->height;
    frame->format = codec->pix_fmt;
    assert_int_equal(av_frame_get_buffer(frame, 0), 0);
    for (frame->pts = 0; frame->pts < spec.frames; frame->pts++) {
        paint(frame, spec.ten_bit);
        encode(codec, frame, format);
    }
    encode(codec, NULL, format);
    assert_true(av_write_trailer(format) >= 0);
    av_frame_free(&frame);
    avio_closep(&format->pb);
    avcodec_free_context(&codec);
    avformat_free_context(format);
    return path;
}
