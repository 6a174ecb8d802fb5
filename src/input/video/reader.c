/* The module's face: decoded frames become upright grey and colour pictures. */
#include "input/picture.h"
#include "input/video/newest.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

typedef struct {
    int from_width_px, from_height_px, from_format, from_full_range;
    int to_width_px, to_height_px, to_format;
} scaling;

typedef struct {
    struct SwsContext *scaler;
    scaling job; /* what the scaler was made for */
    pixel_buffer converted, turned;
} conversion;

struct video_reader {
    video_decoder decoder;
    newest_frame *newest; /* live only */
    AVFrame *frame;
    bool want_colour, full_colour;
    conversion grey, colour;
};

static void clear_conversion(conversion *work)
{
    sws_freeContext(work->scaler);
    g_free(work->converted.bytes);
    g_free(work->turned.bytes);
}

static void close_reader(video_reader *reader)
{
    newest_stop(reader->newest);
    av_frame_free(&reader->frame);
    decoder_close(&reader->decoder);
    clear_conversion(&reader->grey);
    clear_conversion(&reader->colour);
    g_free(reader);
}

static video_reader *open_reader(const video_request *request, video_facts *facts,
                                 alight_error *error)
{
    video_reader *reader = g_new0(video_reader, 1);
    if (decoder_open(&reader->decoder, request, error)) {
        close_reader(reader);
        return NULL;
    }
    *facts = reader->decoder.facts;
    reader->want_colour = request->want_colour;
    reader->full_colour = request->full_colour;
    reader->frame = av_frame_alloc();
    if (request->live)
        reader->newest = newest_start(&reader->decoder);
    return reader;
}

static bool has_luma_plane(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const uint64_t not_luma = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER;
    return !(layout->flags & not_luma) && layout->comp[0].depth == 8 && layout->comp[0].step == 1 &&
           frame->linesize[0] > 0;
}

/* sws_getCachedContext takes no range, and FFmpeg 5.1 ignores a later one for deep pixels. */
static bool prepare_scaler(conversion *work, scaling job)
{
    if (work->scaler && memcmp(&job, &work->job, sizeof job) == 0)
        return true;
    const struct {
        const char *name;
        int value;
    } settings[] = {{"srcw", job.from_width_px},     {"srch", job.from_height_px},
                    {"src_format", job.from_format}, {"src_range", job.from_full_range},
                    {"dstw", job.to_width_px},       {"dsth", job.to_height_px},
                    {"dst_format", job.to_format},   {"sws_flags", SWS_AREA}};
    sws_freeContext(work->scaler);
    work->scaler = sws_alloc_context();
    work->job = job;
    bool made = work->scaler != NULL;
    for (size_t i = 0; made && i < G_N_ELEMENTS(settings); i++)
        made = av_opt_set_int(work->scaler, settings[i].name, settings[i].value, 0) >= 0;
    if (!made || sws_init_context(work->scaler, NULL, NULL) < 0)
        g_clear_pointer(&work->scaler, sws_freeContext);
    return work->scaler != NULL;
}

static bool convert(conversion *work, const AVFrame *frame, alight_pixel_format format, int factor,
                    alight_image *out)
{
    const int width_px = frame->width / factor, height_px = frame->height / factor;
    const bool full_range = frame->color_range == AVCOL_RANGE_JPEG;
    if (!prepare_scaler(work,
                        (scaling){frame->width, frame->height, frame->format, full_range, width_px,
                                  height_px,
                                  format == ALIGHT_RGB8 ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_GRAY8}))
        return false;
    const int *matrix = sws_getCoefficients(frame->colorspace);
    const int unchanged = 1 << 16;
    (void)sws_setColorspaceDetails(work->scaler, matrix, full_range, matrix, 1, 0, unchanged,
                                   unchanged);
    /* The scaler writes whole vectors, so rows are padded to hold them. */
    uint8_t *planes[4] = {
        pixel_buffer_shape(&work->converted, FFALIGN(width_px, 32), height_px, format)};
    const int strides[4] = {(int)work->converted.image.stride_bytes};
    *out = work->converted.image;
    out->width_px = width_px;
    return sws_scale(work->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                     frame->height, planes, strides) > 0;
}

/* A container may overrule the codec. A live stream belongs to the thread that drains it. */
static double pixel_aspect(const video_reader *reader)
{
    const video_decoder *decoder = &reader->decoder;
    AVStream *stream = decoder->live ? NULL : decoder->format->streams[decoder->stream->index];
    const AVRational stored = av_guess_sample_aspect_ratio(decoder->format, stream, reader->frame);
    if (stored.num == 0)
        return 1.0;
    return av_q2d(decoder->quarter_turns % 2 ? av_inv_q(stored) : stored);
}

static source_event next_picture(video_reader *reader, video_picture *out, alight_error *error)
{
    AVFrame *frame = reader->frame;
    *out = (video_picture){0};
    const source_event event = reader->newest
                                   ? newest_take(reader->newest, frame, &out->time_s, error)
                                   : decoder_next(&reader->decoder, frame, error);
    if (event != SOURCE_FRAME)
        return event;
    if (!reader->newest)
        out->time_s = reader->decoder.time_s;
    if (picture_check_size(frame->width, frame->height, error))
        return SOURCE_REFUSED;
    out->grey = (alight_image){frame->data[0], frame->width, frame->height,
                               (size_t)frame->linesize[0], ALIGHT_GREY8};
    out->stamp_s = decoder_seconds(&reader->decoder, frame->best_effort_timestamp);
    out->pixel_aspect = pixel_aspect(reader);
    const int factor = reader->full_colour ? 1 : picture_colour_factor(frame->width, frame->height);
    if ((!has_luma_plane(frame) && !convert(&reader->grey, frame, ALIGHT_GREY8, 1, &out->grey)) ||
        (reader->want_colour &&
         !convert(&reader->colour, frame, ALIGHT_RGB8, factor, &out->colour))) {
        REFUSE(error, "its %s pixels cannot be read; convert it to H.264",
               av_get_pix_fmt_name(frame->format));
        return SOURCE_REFUSED;
    }
    picture_turn(&out->grey, reader->decoder.quarter_turns, &reader->grey.turned);
    picture_turn(&out->colour, reader->decoder.quarter_turns, &reader->colour.turned);
    return SOURCE_FRAME;
}

static double progress(const video_reader *reader)
{
    const video_decoder *decoder = &reader->decoder;
    if (decoder->live)
        return NAN;
    AVIOContext *file = decoder->format->pb;
    const double share = isnan(decoder->facts.duration_s)
                             ? (double)avio_tell(file) / (double)avio_size(file)
                             : decoder->time_s / decoder->facts.duration_s;
    return fmin(fmax(share, 0.0), 1.0);
}

const video_functions *alight_video_functions(void)
{
    static const video_functions functions = {open_reader, next_picture, progress, close_reader};
    return &functions;
}
