#include "report/encoder.h"

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

enum { TICKS_PER_S = 30000 };

struct video_encoder {
    AVFormatContext *muxer;
    AVCodecContext *encoder;
    struct SwsContext *converter;
    AVFrame *frame;
    AVPacket *packet;
    int64_t next_tick; /* the earliest that the next frame may have */
};

/* FFmpeg's builds differ. Hardware encoders are passed over: they are listed without the device. */
static const AVCodec *find_encoder(void)
{
    const char *const names[] = {"libx264", "libopenh264", "mpeg4"};
    const AVCodec *codec = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !codec; i++)
        codec = avcodec_find_encoder_by_name(names[i]);
    return codec;
}

static int open_encoder(video_encoder *film, int width_px, int height_px, double frames_per_s,
                        int threads)
{
    const double bits_per_px = 0.2;
    const AVCodec *codec = find_encoder();
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = film->encoder = avcodec_alloc_context3(codec);
    AVFrame *frame = film->frame = av_frame_alloc();
    film->packet = av_packet_alloc();
    if (!encoder || !frame || !film->packet)
        return AVERROR(ENOMEM);
    frame->width = encoder->width = width_px;
    frame->height = encoder->height = height_px;
    frame->format = encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->colorspace = AVCOL_SPC_SMPTE170M; /* what swscale converts to by default */
    encoder->time_base = (AVRational){1, TICKS_PER_S};
    encoder->framerate = av_d2q(frames_per_s, TICKS_PER_S);
    encoder->bit_rate = llround(bits_per_px * width_px * height_px * fmax(frames_per_s, 10));
    encoder->gop_size = (int)ceil(2 * frames_per_s);
    encoder->max_b_frames = 0;
    encoder->thread_count = threads;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const int code = avcodec_open2(encoder, codec, NULL);
    return code < 0 ? code : av_frame_get_buffer(frame, 0);
}

static int open_muxer(video_encoder *film, const char *path)
{
    /* Without the protocol, a colon in the path would name one. */
    g_autofree char *url = g_strconcat("file:", path, NULL);
    int code = avformat_alloc_output_context2(&film->muxer, NULL, "mp4", url);
    if (code < 0)
        return code;
    AVStream *stream = avformat_new_stream(film->muxer, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = film->encoder->time_base;
    code = avcodec_parameters_from_context(stream->codecpar, film->encoder);
    if (code >= 0)
        code = avio_open(&film->muxer->pb, url, AVIO_FLAG_WRITE);
    return code < 0 ? code : avformat_write_header(film->muxer, NULL);
}

/* A NULL frame drains the encoder. */
static int encode(video_encoder *film, const AVFrame *frame)
{
    int code = avcodec_send_frame(film->encoder, frame);
    while (code >= 0) {
        code = avcodec_receive_packet(film->encoder, film->packet);
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
            return 0;
        if (code < 0)
            break;
        film->packet->duration = llround(TICKS_PER_S / av_q2d(film->encoder->framerate));
        av_packet_rescale_ts(film->packet, film->encoder->time_base,
                             film->muxer->streams[0]->time_base);
        code = av_interleaved_write_frame(film->muxer, film->packet);
    }
    return code;
}

static int open_film(const char *path, encoder_picture first, double frames_per_s, int threads,
                     video_encoder **out)
{
    av_log_set_level(AV_LOG_QUIET);
    *out = g_new0(video_encoder, 1);
    const int code = open_encoder(*out, first.width_px, first.height_px, frames_per_s, threads);
    return code < 0 ? code : open_muxer(*out, path);
}

static int add_picture(video_encoder *film, encoder_picture picture, double time_s)
{
    AVFrame *frame = film->frame;
    const uint8_t *const planes[4] = {picture.pixels};
    const int strides[4] = {picture.stride_bytes};
    film->converter = sws_getCachedContext(film->converter, picture.width_px, picture.height_px,
                                           AV_PIX_FMT_0RGB32, frame->width, frame->height,
                                           AV_PIX_FMT_YUV420P, SWS_BILINEAR, NULL, NULL, NULL);
    int code = film->converter ? av_frame_make_writable(frame) : AVERROR(ENOMEM);
    if (code >= 0)
        code = sws_scale(film->converter, planes, strides, 0, picture.height_px, frame->data,
                         frame->linesize);
    frame->pts = llround(fmax(time_s * TICKS_PER_S, (double)film->next_tick));
    film->next_tick = frame->pts + 1;
    return code < 0 ? code : encode(film, frame);
}

static int finish_film(video_encoder *film)
{
    int code = encode(film, NULL);
    if (code >= 0)
        code = av_write_trailer(film->muxer);
    return code < 0 ? code : avio_closep(&film->muxer->pb);
}

static void close_film(video_encoder *film)
{
    if (film->muxer)
        avio_closep(&film->muxer->pb);
    avformat_free_context(film->muxer);
    avcodec_free_context(&film->encoder);
    sws_freeContext(film->converter);
    av_frame_free(&film->frame);
    av_packet_free(&film->packet);
    g_free(film);
}

const encoder_functions *alight_encoder_functions(void)
{
    static const encoder_functions functions = {open_film, add_picture, finish_film, close_film,
                                                av_strerror};
    return &functions;
}
