#include "input/live_camera.h"

#include "input/errand.h"
#include "input/feed.h"
#include "input/listing.h"

static const char simulated_prefix[] = "sim:";

typedef struct {
    alight_frame frame;
    pixel_buffer image, colour;
} kept_frame;

struct live_camera {
    feed_settings settings;
    char *name;
    camera_feed *feed;
    errand *thread;
    kept_frame frames[3];
    kept_frame *filling, *taken; /* the thread's, and the taker's */

    GMutex lock; /* for the rest */
    GCond changed;
    kept_frame *waiting;
    bool is_waiting;
    live_camera_state state;
};

static void keep_image(alight_image *image, pixel_buffer *buffer)
{
    if (!image->pixels)
        return;
    uint8_t *out = pixel_buffer_shape(buffer, image->width_px, image->height_px, image->format);
    const size_t row_bytes = buffer->image.stride_bytes;
    for (size_t y = 0; y < (size_t)image->height_px; y++)
        memcpy(out + y * row_bytes, image->pixels + y * image->stride_bytes, row_bytes);
    *image = buffer->image;
}

static void swap_frames(kept_frame **a, kept_frame **b)
{
    kept_frame *spare = *a;
    *a = *b;
    *b = spare;
}

static void offer(live_camera *camera)
{
    kept_frame *kept = camera->filling;
    keep_image(&kept->frame.image, &kept->image);
    keep_image(&kept->frame.colour, &kept->colour);
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&camera->lock);
    swap_frames(&camera->filling, &camera->waiting);
    camera->is_waiting = true;
    camera->state.frames++;
    camera->state.fault.message[0] = '\0';
    g_cond_broadcast(&camera->changed);
}

static void report_and_rest(live_camera *camera, alight_error *error)
{
    const gint64 until_us = g_get_monotonic_time() + G_USEC_PER_SEC / 4;
    file_blame(camera->name, error);
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&camera->lock);
    if (!camera->settings.stop)
        camera->state.fault = *error;
    while (!camera->settings.stop && g_cond_wait_until(&camera->changed, &camera->lock, until_us))
        continue;
}

static void drain(void *data)
{
    live_camera *camera = data;
    source_event event = SOURCE_FRAME;
    while (event != SOURCE_END && !camera->settings.stop) {
        alight_error error;
        camera->filling->frame = (alight_frame){.pose = alight_pose_unknown()};
        event = camera->feed->next(camera->feed, &camera->filling->frame, &error);
        if (event == SOURCE_FRAME)
            offer(camera);
        else if (event == SOURCE_REFUSED)
            report_and_rest(camera, &error);
    }
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&camera->lock);
    camera->state.has_ended = true;
}

bool live_camera_is_simulated(const char *address)
{
    return g_ascii_strncasecmp(address, simulated_prefix, strlen(simulated_prefix)) == 0;
}

static camera_feed *open_feed(const char *address, const feed_settings *settings,
                              alight_error *error)
{
    if (live_camera_is_simulated(address))
        return feed_open_module(address + strlen(simulated_prefix), settings, error);
    g_autoptr(GArray) items = listing_make(&address, 1, NULL);
    const input_item *item = item_at(items, 0);
    if (item->refusal && !g_file_test(address, G_FILE_TEST_IS_DIR))
        REFUSE(error, "%s", item->refusal);
    else if (item->kind == INPUT_STILL)
        REFUSE(error, "is a photo or a folder; give /dev/videoN, rtsp://..., or a video file");
    else
        return feed_open_video(address, item->kind == INPUT_LIVE, settings, error);
    return NULL;
}

alight_status live_camera_open(const char *address, const source_options *options,
                               const double offset_m[3], live_camera **out, alight_error *error)
{
    live_camera *camera = g_new0(live_camera, 1);
    feed_settings *settings = &camera->settings;
    settings->options = *options;
    memcpy(settings->offset_m, offset_m, sizeof settings->offset_m);
    camera->name = listing_public_address(address);
    camera->filling = &camera->frames[0];
    camera->waiting = &camera->frames[1];
    camera->taken = &camera->frames[2];
    g_mutex_init(&camera->lock);
    g_cond_init(&camera->changed);
    if (source_read_lens(options, &settings->calibration, error) == ALIGHT_OK) {
        camera->feed = open_feed(address, settings, error);
        if (!camera->feed)
            file_blame(camera->name, error);
    }
    if (!camera->feed) {
        live_camera_close(camera);
        *out = NULL;
        return ALIGHT_BAD_INPUT;
    }
    camera->thread = errand_start("pictures", drain, camera);
    *out = camera;
    return ALIGHT_OK;
}

bool live_camera_close(live_camera *camera)
{
    if (!camera)
        return true;
    g_mutex_lock(&camera->lock);
    camera->settings.stop = true;
    g_cond_broadcast(&camera->changed);
    g_mutex_unlock(&camera->lock);
    if (camera->thread && !errand_finish(camera->thread))
        return false;
    if (camera->feed)
        camera->feed->close(camera->feed);
    for (size_t i = 0; i < G_N_ELEMENTS(camera->frames); i++) {
        g_free(camera->frames[i].image.bytes);
        g_free(camera->frames[i].colour.bytes);
    }
    g_mutex_clear(&camera->lock);
    g_cond_clear(&camera->changed);
    g_free(camera->name);
    g_free(camera);
    return true;
}

const char *live_camera_name(const live_camera *camera)
{
    return camera->name;
}

double live_camera_now_s(const live_camera *camera)
{
    return camera->feed->now_s ? camera->feed->now_s() : feed_steady_s();
}

bool live_camera_take(live_camera *camera, double patience_s, alight_frame *frame)
{
    const gint64 until_us = g_get_monotonic_time() + (gint64)(patience_s * G_USEC_PER_SEC);
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&camera->lock);
    while (!camera->is_waiting)
        if (!g_cond_wait_until(&camera->changed, &camera->lock, until_us))
            return false;
    swap_frames(&camera->waiting, &camera->taken);
    camera->is_waiting = false;
    *frame = camera->taken->frame;
    return true;
}

live_camera_state live_camera_look(live_camera *camera)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&camera->lock);
    return camera->state;
}
