#include "input/video/decoder.h"

#include "input/picture.h"
#include "input/video/versions.h"
#include <libavdevice/avdevice.h>
#include <libavutil/display.h>

static int is_interrupted(void *data)
{
    const video_decoder *decoder = data;
    return decoder->stopping || (decoder->stop && *decoder->stop) ||
           (decoder->live && g_get_monotonic_time() > decoder->deadline_us);
}

static void restart_clock(video_decoder *decoder)
{
    decoder->deadline_us = g_get_monotonic_time() + (int64_t)(decoder->timeout_s * 1e6);
}

static alight_status refuse_live(video_decoder *decoder, int code, alight_error *error)
{
    static const char fix[] = "check the camera, its address and password, and the link";
    if (is_interrupted(decoder) || code == AVERROR(ETIMEDOUT))
        return REFUSE(error, "the camera sent no picture for %g s; %s", decoder->timeout_s, fix);
    if (code == AVERROR_EOF)
        return REFUSE(error, "the camera closed the stream; %s", fix);
    return REFUSE(error, "the camera cannot be read (%s); %s", av_err2str(code), fix);
}

/* Only containers that hold their own pictures, so that a file cannot name other files or network
 * addresses, as playlists do. */
static int open_file(video_decoder *decoder, const char *path)
{
    g_autofree char *address = g_strconcat("file:", path, NULL);
    decoder->format->protocol_whitelist = av_strdup("file");
    decoder->format->format_whitelist = av_strdup(
        "mov,matroska,avi,mpegts,mpeg,flv,asf,mxf,ogg,nut,ivf,yuv4mpegpipe,h264,hevc,m4v,mjpeg");
    return avformat_open_input(&decoder->format, address, NULL, NULL);
}

static int open_camera(video_decoder *decoder, const video_request *request)
{
    const bool is_device = *request->address == '/';
    AVDictionary *options = NULL;
    if (is_device) {
        avdevice_register_all();
        decoder->format->flags |= AVFMT_FLAG_NONBLOCK; /* a blocked read cannot be interrupted */
        g_autofree char *size = g_strdup_printf("%dx%d", request->width_px, request->height_px);
        if (request->width_px > 0)
            av_dict_set(&options, "video_size", size, 0);
    } else {
        av_dict_set(&options, "protocol_whitelist", "rtsp,rtsps,rtp,srtp,tcp,udp,tls", 0);
        av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0);
        av_dict_set(&options, "allowed_media_types", "video", 0);
    }
    const AVInputFormat *kind = av_find_input_format(is_device ? "v4l2" : "rtsp");
    const int code = kind ? avformat_open_input(&decoder->format, request->address, kind, &options)
                          : AVERROR_DEMUXER_NOT_FOUND;
    av_dict_free(&options);
    return code;
}

/* The largest: drones add a thumbnail, and some a preview stream. */
static AVStream *main_stream(const AVFormatContext *format)
{
    AVStream *best = NULL;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
            (!best || stream->codecpar->width > best->codecpar->width))
            best = stream;
    }
    return best;
}

static alight_status check_size(const AVStream *stream, alight_error *error)
{
    return stream && stream->codecpar->width > 0
               ? picture_check_size(stream->codecpar->width, stream->codecpar->height, error)
               : ALIGHT_OK;
}

static alight_status read_rotation(video_decoder *decoder, alight_error *error)
{
    const int32_t *matrix = stream_display_matrix(decoder->stream);
    if (!matrix)
        return ALIGHT_OK;
    if ((double)matrix[0] * matrix[4] < (double)matrix[1] * matrix[3])
        return REFUSE(error, "is stored as a mirror image; use the camera's original");
    const double anticlockwise_deg = av_display_rotation_get(matrix);
    if (isfinite(anticlockwise_deg))
        decoder->quarter_turns = (int)((lround(-anticlockwise_deg / 90.0) + 4) % 4);
    return ALIGHT_OK;
}

static void read_facts(video_decoder *decoder, AVStream *stream)
{
    AVFormatContext *format = decoder->format;
    const double rate = av_q2d(av_guess_frame_rate(format, stream, NULL));
    const double tick_s = av_q2d(stream->time_base);
    decoder->facts.frames_per_s = rate > 0.0 && rate <= 1000.0 ? rate : 30.0;
    const bool timed = !decoder->live && format->duration > 0 &&
                       format->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
    decoder->facts.duration_s = timed ? (double)format->duration / AV_TIME_BASE : NAN;
    /* FFmpeg shortens a cut AVI's duration to fit the file. Its header counts ticks. */
    if (g_str_equal(format->iformat->name, "avi") && stream->nb_frames > 0)
        decoder->facts.duration_s = (double)stream->nb_frames * tick_s;
    decoder->zero_s = decoder->live || stream->start_time == AV_NOPTS_VALUE
                          ? NAN
                          : (double)stream->start_time * tick_s;
}

static alight_status open_codec(video_decoder *decoder, int threads, alight_error *error)
{
    const AVCodecParameters *parameters = decoder->stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    decoder->codec = codec ? avcodec_alloc_context3(codec) : NULL;
    if (decoder->codec && avcodec_parameters_to_context(decoder->codec, parameters) >= 0) {
        decoder->codec->pkt_timebase = decoder->stream->time_base;
        decoder->codec->max_pixels = PICTURE_MAX_MEGAPIXELS * INT64_C(1000000);
        decoder->codec->thread_count = CLAMP(threads, 1, 16);
        /* Fail rather than paint over damage. H.264 marks what it paints over, and would also fail
         * on the malformed side messages that many cameras write. */
        if (parameters->codec_id != AV_CODEC_ID_H264)
            decoder->codec->err_recognition = AV_EF_EXPLODE;
        /* Each thread of the other kind holds a frame back, and FFmpeg 5.1 aborts if one fails. */
        if (decoder->live || (FFMPEG_BEFORE_6_1 && decoder->codec->err_recognition))
            decoder->codec->thread_type = FF_THREAD_SLICE;
        if (avcodec_open2(decoder->codec, codec, NULL) >= 0)
            return ALIGHT_OK;
    }
    return REFUSE(error, "its %s video cannot be decoded; convert it to H.264",
                  avcodec_get_name(parameters->codec_id));
}

alight_status decoder_open(video_decoder *decoder, const video_request *request,
                           alight_error *error)
{
    av_log_set_level(AV_LOG_QUIET);
    decoder->live = request->live;
    decoder->timeout_s = request->timeout_s;
    decoder->stop = request->stop;
    decoder->time_s = decoder->first_damage_s = NAN;
    decoder->suspect_from_s = decoder->suspect_until_s = decoder->fed_s = NAN;
    decoder->packet = av_packet_alloc();
    decoder->format = avformat_alloc_context();
    if (!decoder->packet || !decoder->format)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory; close other programs");
    decoder->format->interrupt_callback = (AVIOInterruptCB){is_interrupted, decoder};
    restart_clock(decoder);
    int code = request->live ? open_camera(decoder, request) : open_file(decoder, request->address);
    if (code < 0 && request->live)
        return refuse_live(decoder, code, error);
    if (code >= 0 && check_size(main_stream(decoder->format), error))
        return ALIGHT_BAD_INPUT;
    if (code >= 0 && (decoder->format->iformat->flags & AVFMT_NOTIMESTAMPS))
        return REFUSE(error, "is a bare stream without frame times; put it in a container, as with "
                             "ffmpeg -r RATE -i FILE -c copy FILE.mp4");
    /* Probing a camera would only queue up old frames. */
    if (code >= 0 && !request->live)
        code = avformat_find_stream_info(decoder->format, NULL);
    AVStream *stream = code >= 0 ? main_stream(decoder->format) : NULL;
    if (!stream)
        return REFUSE(error,
                      "is not a picture or a video, or was cut short while recording; give a "
                      "JPEG, PNG, TIFF or a complete video such as MP4");
    decoder->stream = stream;
    read_facts(decoder, stream);
    restart_clock(decoder);
    return check_size(stream, error) || read_rotation(decoder, error)
               ? ALIGHT_BAD_INPUT
               : open_codec(decoder, request->threads, error);
}

void decoder_close(video_decoder *decoder)
{
    avcodec_free_context(&decoder->codec);
    avformat_close_input(&decoder->format);
    av_packet_free(&decoder->packet);
}

double decoder_seconds(const video_decoder *decoder, int64_t stamp)
{
    return stamp == AV_NOPTS_VALUE ? NAN : (double)stamp * av_q2d(decoder->stream->time_base);
}

/* from_s is -INFINITY when the codec complains, as it does not say of which packet. */
static void note_damage(video_decoder *decoder, double from_s)
{
    decoder->first_damage_s = fmin(decoder->first_damage_s, fmax(decoder->time_s, 0.0));
    decoder->suspect_from_s = fmin(decoder->suspect_from_s, fmax(from_s, -INFINITY));
    decoder->suspect_until_s = decoder->fed_s;
}

static bool is_suspect(video_decoder *decoder, const AVFrame *frame, double stamp_s)
{
    if (isnan(decoder->suspect_from_s) || stamp_s < decoder->suspect_from_s)
        return false;
    if (!frame_is_key(frame) || isnan(stamp_s) || stamp_s < decoder->suspect_until_s)
        return true;
    decoder->suspect_from_s = NAN;
    return false;
}

static bool ends_early(const video_decoder *decoder)
{
    const double slack_s = fmax(0.1, 2.0 / decoder->facts.frames_per_s);
    return decoder->packets_end_s < decoder->facts.duration_s - slack_s;
}

/* Gives the codec one more packet, or tells it that there are no more. Negative only when a live
 * camera has failed. */
static int feed(video_decoder *decoder)
{
    AVPacket *packet = decoder->packet;
    const int code =
        is_interrupted(decoder) ? AVERROR_EXIT : av_read_frame(decoder->format, packet);
    if (decoder->live && code == AVERROR(EAGAIN)) {
        g_usleep(1000);
        return 0;
    }
    if (decoder->live && code < 0)
        return code;
    if (code < 0) {
        if (code != AVERROR_EOF || ends_early(decoder))
            note_damage(decoder, INFINITY);
        (void)avcodec_send_packet(decoder->codec, NULL);
        return 0;
    }
    const int64_t stamp = MAX(packet->pts, packet->dts); /* an absent one is the least of all */
    const double tick_s = av_q2d(decoder->format->streams[packet->stream_index]->time_base);
    decoder->packets_end_s =
        fmax(decoder->packets_end_s, ((double)stamp + (double)packet->duration) * tick_s);
    if (packet->stream_index == decoder->stream->index && packet->size > 0) {
        decoder->fed_s = decoder_seconds(decoder, packet->dts);
        if (packet->flags & AV_PKT_FLAG_CORRUPT)
            note_damage(decoder, decoder->fed_s);
        else if (avcodec_send_packet(decoder->codec, packet) < 0)
            note_damage(decoder, -INFINITY);
    }
    av_packet_unref(packet);
    return 0;
}

static void advance_time(video_decoder *decoder, double stamp_s)
{
    if (isnan(decoder->time_s) && isnan(decoder->first_damage_s)) /* truly the first frame */
        decoder->zero_s = stamp_s;
    const double expected_s =
        isnan(decoder->time_s) ? 0.0 : decoder->time_s + 1.0 / decoder->facts.frames_per_s;
    if (isnan(decoder->zero_s) ||
        stamp_s - decoder->zero_s < decoder->time_s) /* the clock jumped */
        decoder->zero_s = stamp_s - expected_s;
    decoder->time_s = isnan(stamp_s) ? expected_s : fmax(stamp_s - decoder->zero_s, 0.0);
}

static source_event finish(const video_decoder *decoder, alight_error *error)
{
    static const char fix[] = "copy it again from the camera";
    if (!decoder->has_good_frame)
        REFUSE(error, "has no frame that can be decoded; %s", fix);
    else if (ends_early(decoder))
        REFUSE(error, "is cut short at %.1f s of %.1f s; %s", decoder->time_s,
               decoder->facts.duration_s, fix);
    else if (!isnan(decoder->first_damage_s))
        REFUSE(error, "is damaged or cut short after %.1f s, and frames were left out; %s",
               decoder->first_damage_s, fix);
    else
        return SOURCE_END;
    return SOURCE_REFUSED;
}

source_event decoder_next(video_decoder *decoder, AVFrame *frame, alight_error *error)
{
    for (;;) {
        int code = avcodec_receive_frame(decoder->codec, frame);
        if (code == AVERROR_EOF)
            return finish(decoder, error);
        if (code == AVERROR(EAGAIN)) {
            code = feed(decoder);
            if (code == 0)
                continue;
            refuse_live(decoder, code, error);
            return SOURCE_REFUSED;
        }
        if (code < 0 || frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT)) {
            note_damage(decoder, -INFINITY);
            continue;
        }
        const double stamp_s = decoder_seconds(decoder, frame->best_effort_timestamp);
        advance_time(decoder, stamp_s);
        if (is_suspect(decoder, frame, stamp_s))
            continue;
        decoder->has_good_frame = true;
        restart_clock(decoder);
        return SOURCE_FRAME;
    }
}
