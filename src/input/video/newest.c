#include "input/video/newest.h"

#include "input/files.h"

struct newest_frame {
    video_decoder *decoder;
    GThread *thread;
    AVFrame *arriving;  /* the thread's */
    alight_error error; /* the thread's, until has_ended */

    GMutex lock; /* for the rest */
    GCond changed;
    AVFrame *waiting;
    double time_s;
    bool is_waiting, has_ended;
};

static void *drain(void *data)
{
    newest_frame *newest = data;
    for (bool alive = true; alive;) {
        alive = decoder_next(newest->decoder, newest->arriving, &newest->error) == SOURCE_FRAME;
        g_mutex_lock(&newest->lock);
        if (alive) {
            av_frame_unref(newest->waiting);
            av_frame_move_ref(newest->waiting, newest->arriving);
            newest->time_s = newest->decoder->time_s;
            newest->is_waiting = true;
        }
        newest->has_ended = !alive;
        g_cond_signal(&newest->changed);
        g_mutex_unlock(&newest->lock);
    }
    return NULL;
}

newest_frame *newest_start(video_decoder *decoder)
{
    newest_frame *newest = g_new0(newest_frame, 1);
    newest->decoder = decoder;
    newest->arriving = av_frame_alloc();
    newest->waiting = av_frame_alloc();
    g_mutex_init(&newest->lock);
    g_cond_init(&newest->changed);
    newest->thread = g_thread_new("camera", drain, newest);
    return newest;
}

void newest_stop(newest_frame *newest)
{
    if (!newest)
        return;
    newest->decoder->stopping = true;
    g_thread_join(newest->thread);
    /* Leaves a moment to say goodbye: cameras allow few sessions, and keep abandoned ones. */
    newest->decoder->deadline_us = g_get_monotonic_time() + 200000;
    newest->decoder->stopping = false;
    newest->decoder->stop = NULL;
    av_frame_free(&newest->arriving);
    av_frame_free(&newest->waiting);
    g_mutex_clear(&newest->lock);
    g_cond_clear(&newest->changed);
    g_free(newest);
}

source_event newest_take(newest_frame *newest, AVFrame *frame, double *time_s, alight_error *error)
{
    g_mutex_lock(&newest->lock);
    while (!newest->is_waiting && !newest->has_ended)
        g_cond_wait(&newest->changed, &newest->lock);
    const bool has_frame = newest->is_waiting;
    av_frame_unref(frame);
    av_frame_move_ref(frame, newest->waiting);
    *time_s = newest->time_s;
    newest->is_waiting = false;
    g_mutex_unlock(&newest->lock);
    if (!has_frame)
        REFUSE(error, "%s", newest->error.message);
    return has_frame ? SOURCE_FRAME : SOURCE_REFUSED;
}
