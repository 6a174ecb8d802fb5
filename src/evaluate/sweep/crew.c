#include "evaluate/sweep/crew.h"

#include "base/status.h"

typedef struct {
    sweep_crew *crew;
    sweep_camera *camera;
    model_panel panel; /* opened for its first frame */
    GArray *people[SWEEP_MAX_MODELS];
    GThread *thread;
} crew_member;

struct sweep_crew {
    const sweep_log *log;
    const sweep_model *models;
    sweep_worlds *worlds;
    crew_member *members;
    int member_count;

    /* The flight in hand. */
    GMutex lock;
    GCond landed;
    const int *frames;
    int count, next, logged, flying;
    int part;
    alight_status status;
    alight_error *error;
};

static alight_status prepare(crew_member *member, alight_error *error)
{
    const sweep_crew *crew = member->crew;
    if (member->camera)
        return ALIGHT_OK;
    member->camera = camera_new(crew->worlds);
    for (int i = 0; i < crew->log->model_count; i++)
        member->people[i] = g_array_new(FALSE, FALSE, sizeof(alight_object));
    return panel_open(&member->panel, crew->models, crew->log->model_count, error);
}

sweep_crew *crew_open(const sweep_log *log, const sweep_model *models, int threads,
                      alight_error *error)
{
    sweep_crew *crew = g_new(sweep_crew, 1);
    *crew = (sweep_crew){.log = log,
                         .models = models,
                         .worlds = worlds_open(log->plan, error),
                         .members = g_new0(crew_member, threads),
                         .member_count = threads,
                         .part = -1};
    g_mutex_init(&crew->lock);
    g_cond_init(&crew->landed);
    for (int i = 0; i < threads; i++)
        crew->members[i].crew = crew;
    if (crew->worlds && prepare(&crew->members[0], error) == ALIGHT_OK)
        return crew;
    crew_close(crew);
    return NULL;
}

void crew_close(sweep_crew *crew)
{
    if (!crew)
        return;
    for (int i = 0; i < crew->member_count; i++) {
        crew_member *member = &crew->members[i];
        if (!member->camera)
            continue;
        camera_free(member->camera);
        panel_close(&member->panel);
        for (int model = 0; model < crew->log->model_count; model++)
            g_array_unref(member->people[model]);
    }
    worlds_close(crew->worlds);
    g_cond_clear(&crew->landed);
    g_mutex_clear(&crew->lock);
    g_free(crew->members);
    g_free(crew);
}

const model_panel *crew_panel(const sweep_crew *crew)
{
    return &crew->members[0].panel;
}

sweep_camera *crew_camera(const sweep_crew *crew)
{
    return crew->members[0].camera;
}

static alight_status take_frame(crew_member *member, int frame, char **line, alight_error *error)
{
    const sweep_log *log = member->crew->log;
    sweep_picture picture;
    alight_status status = prepare(member, error);
    status = status ? status : camera_shoot(member->camera, frame, &picture, error);
    for (int i = 0; status == ALIGHT_OK && i < log->model_count; i++)
        status = panel_find(&member->panel, i, &picture.image, member->people[i], error);
    if (status == ALIGHT_OK)
        *line = log_line(log, frame, &picture, member->people);
    return status;
}

/* With the lock held. The first failure stands. */
static void note(sweep_crew *crew, alight_status status, const alight_error *error)
{
    if (crew->status == ALIGHT_OK && status != ALIGHT_OK) {
        crew->status = status;
        *crew->error = *error;
    }
}

static void *fly(void *context)
{
    crew_member *member = context;
    sweep_crew *crew = member->crew;
    g_mutex_lock(&crew->lock);
    while (crew->status == ALIGHT_OK && crew->next < crew->count) {
        const int frame = crew->frames[crew->next++];
        g_mutex_unlock(&crew->lock);
        alight_error error;
        g_autofree char *line = NULL;
        alight_status status = take_frame(member, frame, &line, &error);
        g_mutex_lock(&crew->lock);
        if (status == ALIGHT_OK && crew->log->folder)
            status = log_append(crew->log, &crew->part, line, &error);
        crew->logged += status == ALIGHT_OK;
        note(crew, status, &error);
    }
    crew->flying--;
    g_cond_signal(&crew->landed);
    g_mutex_unlock(&crew->lock);
    return NULL;
}

alight_status crew_fly(sweep_crew *crew, const int *frames, int count, crew_progress *progress,
                       alight_error *error)
{
    static const alight_error stopped = {"stopped; run the same command again to resume"};
    const int threads = MIN(crew->member_count, count);
    crew->frames = frames;
    crew->count = count;
    crew->next = crew->logged = 0;
    crew->flying = threads;
    crew->error = error;
    for (int i = 0; i < threads; i++)
        crew->members[i].thread = g_thread_new("sweep", fly, &crew->members[i]);
    g_mutex_lock(&crew->lock);
    while (crew->flying > 0) {
        if (!progress((double)crew->logged / count, crew->logged))
            note(crew, ALIGHT_IO_ERROR, &stopped);
        g_cond_wait_until(&crew->landed, &crew->lock, g_get_monotonic_time() + G_USEC_PER_SEC / 10);
    }
    g_mutex_unlock(&crew->lock);
    for (int i = 0; i < threads; i++)
        g_thread_join(crew->members[i].thread);
    alight_error closing;
    note(crew, log_close_part(crew->log, &crew->part, &closing), &closing);
    return crew->status;
}
