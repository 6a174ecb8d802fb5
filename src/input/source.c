#include "input/source.h"

#include "geometry/camera.h"
#include "input/calibration.h"
#include "input/flight.h"
#include "input/prefetch.h"
#include "input/subtitles.h"
#include "input/video.h"

typedef struct {
    video_reader *reader; /* NULL between videos */
    video_facts facts;
    subtitle_log subtitles; /* without a series if there are none */
    bool has_begun;
    long frames, unplaced_frames; /* the second have neither position nor altitude */
} open_video;

struct frame_source {
    source_options options; /* its paths only tell whether they were given */
    alight_camera calibration;
    telemetry_log telemetry;
    GArray *items;
    guint next_item; /* an open video's own, until it ends */
    still_prefetch *prefetch;
    const video_functions *video_functions;
    open_video video;

    flight_frame flight;
    const input_item *last_item; /* of the last frame delivered */
    alight_camera last_camera;
    char *name;
};

alight_status source_camera(const source_options *options, const alight_camera *calibration,
                            const photo_tags *tags, int width_px, int height_px,
                            alight_camera *camera, alight_error *error)
{
    if (options->pixels_only) {
        *camera = (alight_camera){.width_px = width_px, .height_px = height_px};
        return ALIGHT_OK;
    }
    if (options->camera_path)
        return calibration_fit(calibration, width_px, height_px, camera, error);
    if (!isnan(options->fov_deg)) {
        *camera = alight_camera_from_fov(width_px, height_px, options->fov_deg);
        return ALIGHT_OK;
    }
    if (tags)
        return tags_camera(tags, width_px, height_px, camera, error);
    return REFUSE(error, "video carries no focal length; give --camera FILE or --fov DEG");
}

static bool continues_flight(const frame_source *source, const input_item *item,
                             const alight_camera *camera, const reading *at)
{
    const input_item *last = source->last_item;
    const alight_camera *last_camera = &source->last_camera;
    const bool same_input =
        last == item || (last && item->folder && g_strcmp0(last->folder, item->folder) == 0 &&
                         g_str_equal(last->still.tags.model, item->still.tags.model));
    return same_input && camera->width_px == last_camera->width_px &&
           camera->height_px == last_camera->height_px && camera->fx_px == last_camera->fx_px &&
           !flight_is_over(&source->flight, at);
}

/* Completes a frame that has its camera and pictures. */
static source_event deliver(frame_source *source, const input_item *item, const reading *at,
                            source_frame *frame)
{
    frame->starts_flight = !continues_flight(source, item, &frame->frame.camera, at);
    if (frame->starts_flight)
        source->flight = flight_begin();
    const euler_angles mount =
        source->options.has_mount ? source->options.mount : (euler_angles){0};
    frame->frame.pose = flight_pose(&source->flight, at, mount);
    if (item != source->last_item) {
        g_autofree char *name = g_path_get_basename(item->path);
        g_free(source->name);
        source->name = g_utf8_make_valid(name, -1);
    }
    source->last_item = item;
    source->last_camera = frame->frame.camera;
    frame->path = item->path;
    frame->name = source->name;
    return SOURCE_FRAME;
}

static source_event refuse(const char *path, alight_error *error)
{
    file_blame(path, error);
    return SOURCE_REFUSED;
}

static source_event next_still(frame_source *source, source_frame *frame, alight_error *error)
{
    const guint index = source->next_item++;
    const input_item *item = item_at(source->items, index);
    const still_header *still = &item->still;
    const picture *pixels = prefetch_take(source->prefetch, index, error);
    if (!pixels || source_camera(&source->options, &source->calibration, &still->tags,
                                 still->width_px, still->height_px, &frame->frame.camera, error))
        return refuse(item->path, error);
    frame->frame.image = source->options.full_colour ? pixels->colour.image : pixels->grey.image;
    frame->frame.turns_to_upright = still_turns_to_upright(still);
    frame->colour = pixels->colour.image;
    return deliver(source, item, &still->tags.pose, frame);
}

static void end_video(frame_source *source)
{
    if (source->video.reader)
        source->video_functions->close(source->video.reader);
    if (source->video.subtitles.series)
        g_array_unref(source->video.subtitles.series);
    source->video = (open_video){0};
    source->next_item++;
}

static bool overlaps_video(const frame_source *source, const GArray *series)
{
    const double day_s = 86400.0; /* stands in for an unknown duration */
    return reading_overlaps(series, 0.0, fmin(source->video.facts.duration_s, day_s));
}

static alight_status check_telemetry(const frame_source *source, const input_item *item,
                                     alight_error *error)
{
    const GArray *series = source->telemetry.series;
    if (series->len == 0)
        return REFUSE(error, "the telemetry has no time_s column, which video needs; add one, in "
                             "seconds from the first frame");
    const input_item *last = source->last_item;
    if (last && last != item)
        return REFUSE(error, "the telemetry's time_s was used for another input; scan each video "
                             "by itself, with its own telemetry");
    if (!overlaps_video(source, series))
        return REFUSE(error,
                      "the telemetry runs from time_s %.15g to %.15g, outside this video; count "
                      "time_s in seconds from its first frame",
                      g_array_index(series, reading, 0).of[TIME_S],
                      g_array_index(series, reading, series->len - 1).of[TIME_S]);
    return ALIGHT_OK;
}

static alight_status open_reader(frame_source *source, const input_item *item, alight_error *error)
{
    const source_options *options = &source->options;
    const bool live = item->kind == INPUT_LIVE;
    if (live && options->telemetry_path)
        return REFUSE(error, "a live camera shares no clock with a telemetry file; record the "
                             "video, or leave out --telemetry");
    if (!source->video_functions)
        source->video_functions = video_load(error);
    if (!source->video_functions)
        return ALIGHT_BAD_INPUT;
    const video_request request = {
        .address = item->address,
        .live = live,
        .want_colour = options->want_colour,
        .full_colour = options->full_colour,
        .threads = options->threads,
        .width_px = source->calibration.width_px,
        .height_px = source->calibration.height_px,
        .timeout_s = options->live_timeout_s > 0.0 ? options->live_timeout_s : 10.0};
    source->video.reader = source->video_functions->open(&request, &source->video.facts, error);
    if (!source->video.reader)
        return ALIGHT_BAD_INPUT;
    return options->telemetry_path ? check_telemetry(source, item, error) : ALIGHT_OK;
}

/* A fault in the subtitles is reported, and the video is then read with what is left of them. */
static alight_status open_subtitles(frame_source *source, const input_item *item,
                                    alight_error *error)
{
    g_autofree char *path = subtitles_beside(item->address);
    subtitle_log *log = &source->video.subtitles;
    if (!path)
        return ALIGHT_OK;
    if (subtitles_read(path, log, error))
        return ALIGHT_BAD_INPUT;
    if (log->series->len > 0 && !overlaps_video(source, log->series))
        REFUSE(error, "its times are outside the video; use the subtitles recorded with it, or "
                      "give --telemetry CSV");
    else if (!log->order_is_unknown)
        return ALIGHT_OK;
    else
        REFUSE(error,
               "either number in GPS(...) could be the latitude, so only the altitude is used; "
               "give --telemetry CSV with lat and lon");
    return file_blame(path, error);
}

static reading video_reading(const frame_source *source, double time_s)
{
    const GArray *subtitles = source->video.subtitles.series;
    const GArray *series = source->options.telemetry_path ? source->telemetry.series : subtitles;
    reading at = series ? reading_at(series, time_s) : reading_unknown();
    at.of[TIME_S] = time_s;
    /* Whatever writes these subtitles has a gimbal: a level body, with the camera where the user
     * says that it was set. */
    if (subtitles && subtitles->len > 0 && source->options.has_mount &&
        isnan(at.of[GIMBAL_PITCH_DEG])) {
        at.of[ROLL_DEG] = at.of[PITCH_DEG] = 0.0;
        at.of[TILT_SIGMA_DEG] = 2.0 * GIMBAL_SIGMA_DEG;
    }
    return at;
}

static source_event read_video(frame_source *source, const input_item *item, source_frame *frame,
                               alight_error *error)
{
    const open_video *video = &source->video;
    video_picture pixels;
    const source_event event = source->video_functions->next(video->reader, &pixels, error);
    if (event != SOURCE_FRAME)
        return event;
    if (source_camera(&source->options, &source->calibration, NULL, pixels.grey.width_px,
                      pixels.grey.height_px, &frame->frame.camera, error))
        return SOURCE_REFUSED;
    if (video->subtitles.series && pixels.time_s >= video->subtitles.zoom_changes_s) {
        REFUSE(error,
               "the lens zooms at %.1f s, so the rest is not measured; record at one zoom, or cut "
               "the video there",
               pixels.time_s);
        return SOURCE_REFUSED;
    }
    if (!source->options.camera_path) /* a calibration has measured both focal lengths */
        frame->frame.camera.fy_px *= pixels.pixel_aspect;
    frame->frame.image = pixels.grey;
    frame->colour = pixels.colour;
    frame->is_video = true;
    frame->frames_per_s = video->facts.frames_per_s;
    const reading at = video_reading(source, pixels.time_s);
    return deliver(source, item, &at, frame);
}

/* A log that overlaps the video may still be another flight's, or count milliseconds. */
static source_event check_coverage(frame_source *source, source_event event,
                                   const alight_pose *pose, alight_error *error)
{
    open_video *video = &source->video;
    if (event == SOURCE_FRAME) {
        video->frames++;
        video->unplaced_frames += isnan(pose->north_m) && isnan(pose->down_m);
    }
    if (event != SOURCE_END || !source->options.telemetry_path ||
        2 * video->unplaced_frames <= video->frames)
        return event;
    REFUSE(error,
           "the telemetry has no position for %ld of its %ld frames; count time_s in seconds from "
           "the first frame, with a row at least every %g s",
           video->unplaced_frames, video->frames, READING_MAX_GAP_S);
    return SOURCE_REFUSED;
}

/* SOURCE_END is this video's. */
static source_event next_of_video(frame_source *source, source_frame *frame, alight_error *error)
{
    const input_item *item = item_at(source->items, source->next_item);
    source_event event = SOURCE_REFUSED;
    if (source->video.reader || open_reader(source, item, error) == ALIGHT_OK) {
        const bool wants_subtitles = !source->video.has_begun && item->kind == INPUT_VIDEO &&
                                     !source->options.telemetry_path &&
                                     !source->options.pixels_only;
        source->video.has_begun = true;
        if (wants_subtitles && open_subtitles(source, item, error))
            return SOURCE_REFUSED;
        event = read_video(source, item, frame, error);
        event = check_coverage(source, event, &frame->frame.pose, error);
    }
    if (event != SOURCE_FRAME)
        end_video(source);
    return event == SOURCE_REFUSED ? refuse(item->path, error) : event;
}

source_event source_next(frame_source *source, source_frame *frame, alight_error *error)
{
    *frame = (source_frame){.frames_per_s = NAN};
    while (source->next_item < source->items->len) {
        const input_item *item = item_at(source->items, source->next_item);
        if (item->refusal) {
            source->next_item++;
            REFUSE(error, "%s", item->refusal);
            return refuse(item->path, error);
        }
        const source_event event = item->kind == INPUT_STILL ? next_still(source, frame, error)
                                                             : next_of_video(source, frame, error);
        if (event != SOURCE_END)
            return event;
    }
    return SOURCE_END;
}

alight_status source_read_lens(const source_options *options, alight_camera *calibration,
                               alight_error *error)
{
    if (options->camera_path && !isnan(options->fov_deg))
        return REFUSE(error, "--camera and --fov both describe the lens; give one of them");
    if (!isnan(options->fov_deg)) {
        const alight_camera sample = alight_camera_from_fov(640, 480, options->fov_deg);
        if (camera_check(&sample, NULL))
            return REFUSE(error, "--fov is %g; give a horizontal field of view of 2 to 157 degrees",
                          options->fov_deg);
    }
    return options->camera_path ? calibration_read(options->camera_path, calibration, error)
                                : ALIGHT_OK;
}

static alight_status read_options(frame_source *source, alight_error *error)
{
    const source_options *options = &source->options;
    if (source_read_lens(options, &source->calibration, error))
        return ALIGHT_BAD_INPUT;
    return options->telemetry_path
               ? telemetry_read(options->telemetry_path, &source->telemetry, error)
               : ALIGHT_OK;
}

alight_status source_open(const char *const *inputs, int input_count, const source_options *options,
                          frame_source **out, alight_error *error)
{
    *out = NULL;
    frame_source *source = g_new0(frame_source, 1);
    source->options = *options;
    if (options->pixels_only)
        source->options.want_colour = source->options.full_colour = true;
    source->flight = flight_begin();
    if (read_options(source, error)) {
        source_close(source);
        return ALIGHT_BAD_INPUT;
    }
    source->items =
        listing_make(inputs, input_count, options->telemetry_path ? &source->telemetry : NULL);
    for (guint i = 0; options->pixels_only && i < source->items->len; i++)
        still_turn_upright(&item_at(source->items, i)->still);
    source->prefetch = prefetch_create(source->items, &source->options);
    *out = source;
    return ALIGHT_OK;
}

void source_close(frame_source *source)
{
    if (!source)
        return;
    end_video(source);
    prefetch_destroy(source->prefetch);
    if (source->items)
        g_array_unref(source->items);
    telemetry_clear(&source->telemetry);
    g_free(source->name);
    g_free(source);
}

double source_progress(const frame_source *source)
{
    const video_reader *reader = source->video.reader;
    const double done =
        source->next_item + (reader ? source->video_functions->progress(reader) : 0.0);
    return source->items->len ? done / source->items->len : 1.0;
}

bool source_locate(const frame_source *source, double north_m, double east_m, double *lat_deg,
                   double *lon_deg)
{
    const geo_point point = geodesy_point(source->flight.origin, (geo_offset){north_m, east_m});
    *lat_deg = point.lat_deg;
    *lon_deg = point.lon_deg;
    return isfinite(point.lat_deg + point.lon_deg);
}
