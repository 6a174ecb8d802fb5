#include "sim/synth/run.h"

#include "run/claim.h"
#include "run/sync.h"
#include "sim/synth/summary.h"

typedef struct {
    synth_source *source;
    const run_folder *folder;
    const rank_group *ranks;
    long count, per_world;
    int threads;

    GMutex lock;
    GCond changed;
    long next, passed, rendered;
    int running;
    alight_status status;
    alight_error *error;
} frame_queue;

/* Ranks take whole worlds in turn, unless there are too few to share out evenly. */
static bool is_own(const frame_queue *queue, long index)
{
    const long turn =
        queue->count / queue->per_world >= 4L * queue->ranks->count ? queue->per_world : 1;
    return index / turn % queue->ranks->count == queue->ranks->rank;
}

/* Likewise threads, which share the last worlds frame by frame so as to finish together. */
static long take_frames(frame_queue *queue, long *first)
{
    g_mutex_lock(&queue->lock);
    const long left = queue->count - queue->next;
    const bool plenty =
        left > queue->per_world * (queue->threads - 1) * queue->ranks->count + queue->per_world / 2;
    const long taken = MIN(plenty ? queue->per_world - queue->next % queue->per_world : 1, left);
    *first = queue->next;
    queue->next += taken;
    g_mutex_unlock(&queue->lock);
    return taken;
}

static void fail(frame_queue *queue, alight_status status, const alight_error *error)
{
    if (queue->status == ALIGHT_OK && status != ALIGHT_OK) {
        queue->status = status;
        *queue->error = *error;
    }
}

/* False once the run is to stop. */
static bool make_frame(frame_queue *queue, synth_worker *worker, long index)
{
    const bool wanted = is_own(queue, index) && !folder_has_frame(queue->folder, index);
    alight_status status = ALIGHT_OK;
    alight_error error;
    if (wanted) {
        synth_frame frame;
        status = synth_stage(worker, index, &frame, &error);
        status = status ? status : synth_render(worker, &frame, &error);
        status = status ? status : folder_save_frame(queue->folder, &frame, &error);
    }
    g_mutex_lock(&queue->lock);
    fail(queue, status, &error);
    queue->passed++;
    queue->rendered += wanted && status == ALIGHT_OK;
    const bool going = queue->status == ALIGHT_OK;
    g_mutex_unlock(&queue->lock);
    return going;
}

static void *work(void *context)
{
    frame_queue *queue = context;
    synth_worker *worker = synth_worker_new(queue->source);
    for (bool going = true; going;) {
        long first = 0;
        const long taken = take_frames(queue, &first);
        going = taken > 0;
        for (long index = first; going && index < first + taken; index++)
            going = make_frame(queue, worker, index);
    }
    synth_worker_free(worker);
    g_mutex_lock(&queue->lock);
    queue->running--;
    g_cond_signal(&queue->changed);
    g_mutex_unlock(&queue->lock);
    return NULL;
}

static void drain(frame_queue *queue, const run_options *options)
{
    static const alight_error stopped = {"stopped; run the same command again to resume"};
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->changed);
    GThread **threads = g_new0(GThread *, queue->threads);
    queue->running = queue->threads;
    for (int i = 0; i < queue->threads; i++)
        threads[i] = g_thread_new("synth", work, queue);
    g_mutex_lock(&queue->lock);
    while (queue->running > 0) {
        if (!options->progress((double)queue->passed / queue->count, queue->rendered))
            fail(queue, ALIGHT_IO_ERROR, &stopped);
        g_cond_wait_until(&queue->changed, &queue->lock,
                          g_get_monotonic_time() + G_USEC_PER_SEC / 10);
    }
    g_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->threads; i++)
        g_thread_join(threads[i]);
    g_free(threads);
    g_cond_clear(&queue->changed);
    g_mutex_clear(&queue->lock);
}

static alight_status finish(synth_source *source, const run_folder *folder, alight_error *error)
{
    if (folder_is_complete(folder))
        return ALIGHT_OK;
    if (!sync_folder(folder->path))
        return claim_fail(folder->path, "", error);
    if (synth_source_options(source)->fly) {
        const alight_camera camera = synth_flight_camera(source);
        if (summary_write_flight(folder, &camera, error))
            return ALIGHT_IO_ERROR;
    }
    return summary_write_annotations(folder, error);
}

alight_status synth_run(synth_source *source, const run_options *options, const rank_group *ranks,
                        long *rendered, alight_error *error)
{
    const bool leads = ranks->rank == 0;
    const long count = synth_source_options(source)->count;
    run_folder folder = {options->folder, source, options->truth_maps, .lock = -1};
    frame_queue queue = {source,
                         &folder,
                         ranks,
                         count,
                         synth_frames_per_world(source),
                         (int)MIN(options->threads, count),
                         .error = error};
    alight_status status =
        ranks_agree(ranks, leads ? folder_claim(&folder, error) : ALIGHT_OK, error);
    if (status == ALIGHT_OK) {
        drain(&queue, options);
        status = ranks_agree(ranks, queue.status, error);
    }
    if (status == ALIGHT_OK)
        status = ranks_agree(ranks, leads ? finish(source, &folder, error) : ALIGHT_OK, error);
    folder_release(&folder);
    *rendered = ranks_sum(ranks, queue.rendered);
    return status;
}
