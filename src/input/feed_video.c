/* V4L2, RTSP, and a video file played as if it were live. */
#include "input/exposure.h"
#include "input/feed.h"
#include "input/files.h"
#include "input/video.h"

typedef struct {
    camera_feed feed;
    const feed_settings *settings;
    const video_functions *functions;
    char *address;
    bool live, has_ended;
    video_reader *reader; /* NULL while the camera is lost */
    exposure_clock clock;
    double start_s;  /* of a file's playing; NAN before it */
    double timely_s; /* when a picture last came in good time */
} video_feed;

static bool connect_reader(video_feed *video, alight_error *error)
{
    const feed_settings *settings = video->settings;
    const video_request request = {.address = video->address,
                                   .live = video->live,
                                   .want_colour = settings->options.want_colour,
                                   .full_colour = settings->options.full_colour,
                                   .threads = settings->options.threads,
                                   .width_px = settings->calibration.width_px,
                                   .height_px = settings->calibration.height_px,
                                   .timeout_s = 5.0, /* a stream starts at its next key frame */
                                   .stop = &settings->stop};
    video_facts facts;
    video->reader = video->functions->open(&request, &facts, error);
    video->clock = (exposure_clock){0};
    video->timely_s = feed_steady_s();
    return video->reader != NULL;
}

static void disconnect(video_feed *video)
{
    if (video->reader)
        video->functions->close(video->reader);
    video->reader = NULL;
}

static double pace(video_feed *video, double time_s)
{
    if (isnan(video->start_s))
        video->start_s = feed_steady_s() - time_s;
    const double due_s = video->start_s + time_s;
    for (double left_s; (left_s = due_s - feed_steady_s()) > 0.0 && !video->settings->stop;)
        g_usleep((gulong)ceil(fmin(left_s, 0.1) * G_USEC_PER_SEC));
    return due_s;
}

/* A stream that stays behind has a queue on its way, or a clock that lost time. Connecting again
 * mends both. */
static bool stamp_live(video_feed *video, const video_picture *pixels, double *time_s,
                       alight_error *error)
{
    const double late_s = 0.5, patience_s = 3.0, now_s = feed_steady_s();
    const double driver_s = *video->address == '/' ? pixels->stamp_s : NAN;
    *time_s = exposure_time(&video->clock, pixels->time_s, driver_s, now_s);
    if (now_s - *time_s < late_s)
        video->timely_s = now_s;
    if (now_s - video->timely_s < patience_s)
        return true;
    REFUSE(error, "the pictures have fallen behind; lower the camera's size, rate or bit rate");
    return false;
}

static source_event next_frame(camera_feed *feed, alight_frame *frame, alight_error *error)
{
    video_feed *video = (video_feed *)feed;
    const feed_settings *settings = video->settings;
    if (video->has_ended)
        return SOURCE_END;
    if (!video->reader && !connect_reader(video, error))
        return SOURCE_REFUSED;
    video_picture pixels;
    source_event event = video->functions->next(video->reader, &pixels, error);
    if (event == SOURCE_FRAME &&
        (source_camera(&settings->options, &settings->calibration, NULL, pixels.grey.width_px,
                       pixels.grey.height_px, &frame->camera, error) ||
         (video->live && !stamp_live(video, &pixels, &frame->pose.time_s, error))))
        event = SOURCE_REFUSED;
    if (event != SOURCE_FRAME) {
        disconnect(video);
        video->has_ended = !video->live;
        return event;
    }
    if (!video->live)
        frame->pose.time_s = pace(video, pixels.time_s);
    if (!settings->options.camera_path) /* a calibration has measured both focal lengths */
        frame->camera.fy_px *= pixels.pixel_aspect;
    frame->image = pixels.grey;
    frame->colour = pixels.colour;
    return SOURCE_FRAME;
}

static void close_feed(camera_feed *feed)
{
    video_feed *video = (video_feed *)feed;
    disconnect(video);
    g_free(video->address);
    g_free(video);
}

camera_feed *feed_open_video(const char *address, bool live, const feed_settings *settings,
                             alight_error *error)
{
    video_feed *video = g_new(video_feed, 1);
    *video = (video_feed){.feed = {.next = next_frame, .close = close_feed},
                          .settings = settings,
                          .functions = video_load(error),
                          .address = g_strdup(address),
                          .live = live,
                          .start_s = NAN};
    if (video->functions && (live || connect_reader(video, error)))
        return &video->feed;
    close_feed(&video->feed);
    return NULL;
}
