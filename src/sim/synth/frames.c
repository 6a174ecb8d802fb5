#include "sim/synth/frames.h"

#include "sim/render/sensor.h"
#include "sim/scene/random_vector.h"
#include "sim/synth/assets.h"
#include "sim/targets/corridor.h"

#include <malloc.h>

enum { STREAM_WORLD, STREAM_SHOT, STREAM_OVERRIDE, STREAM_FLIGHT, STREAM_GRAIN };

/* Built by the first worker that needs it, and freed when the last one moves on. */
typedef struct {
    recipe_world world;
    int users;
    GMutex building;
    bool built;
    alight_status status;
    alight_error error;
    sim_shot first_shot; /* of a flight, as are the rest */
    flight_plan plan;
    autopilot pilot;
} shared_world;

struct synth_source {
    synth_options options;
    const sim_recipe *recipe;
    recipe_options for_recipe;
    synth_assets assets;
    texture_store *textures;
    GMutex lock;
    GSList *worlds;
};

struct synth_worker {
    synth_source *source;
    shared_world *world;
    sim_renderer *renderer;
    sim_developer *developer;
    json_t *fields;
    GArray *objects;
};

synth_source *synth_open(const synth_options *options, alight_error *error)
{
    synth_source *source = g_new(synth_source, 1);
    *source = (synth_source){.options = *options, .textures = texture_store_new()};
    g_mutex_init(&source->lock);
    synth_options *own = &source->options;
    const recipe_preset *preset = NULL;
    if (synth_resolve(own, &source->recipe, &preset, error) ||
        assets_load(&source->assets, own, options->width_px != 0, error)) {
        synth_close(source);
        return NULL;
    }
    source->for_recipe = (recipe_options){.seed = own->seed,
                                          .preset = preset,
                                          .world = own->world,
                                          .width_px = own->width_px,
                                          .height_px = own->height_px,
                                          .height_m = own->height_m,
                                          .pitch_deg = own->pitch_deg,
                                          .fov_deg = own->fov_deg,
                                          .photos = (void *)source->assets.photos->pdata,
                                          .photo_count = (int)source->assets.photos->len,
                                          .models = own->models};
    /* A world's detail suits the lowest camera. */
    if (own->fly && own->flight.path == PATH_DESCENT)
        source->for_recipe.height_m =
            (recipe_range){fmin(own->height_m.low, DESCENT_END_M),
                           isnan(own->height_m.high) ? USUAL_HEIGHT_M : own->height_m.high};
    return source;
}

void synth_close(synth_source *source)
{
    if (!source)
        return;
    assets_clear(&source->assets);
    texture_store_free(source->textures);
    g_mutex_clear(&source->lock);
    g_free(source);
}

const synth_options *synth_source_options(const synth_source *source)
{
    return &source->options;
}

const char *synth_source_digest(const synth_source *source)
{
    return source->assets.digest;
}

long synth_frames_per_world(const synth_source *source)
{
    if (source->options.frames_per_world)
        return source->options.frames_per_world;
    return source->options.fly ? SYNTH_MAX_COUNT : source->for_recipe.preset->frames_per_world;
}

static random_stream stream_for(const synth_source *source, int purpose, long index)
{
    const random_stream run = random_seeded(source->options.seed);
    const random_stream part = random_fork(&run, (uint64_t)purpose);
    return random_fork(&part, (uint64_t)index);
}

/* What the user asked for goes before what the recipe chose. */
static void override(const synth_options *options, random_stream random, sim_shot *shot)
{
    const double hour = recipe_pick(&random, options->hour, NAN);
    if (!isnan(hour))
        light_set_hour(&shot->light, hour);
    shot->light.overcast = recipe_pick(&random, options->overcast, shot->light.overcast);
    if (options->clean) {
        shot->sensor = sensor_clean();
        shot->sensor.exposure_s = 0;
        memset(shot->camera.distortion, 0, sizeof shot->camera.distortion);
    }
    shot->sensor.exposure_s = recipe_pick(&random, options->shutter_s, shot->sensor.exposure_s);
    shot->sensor.readout_s = recipe_pick(&random, options->readout_s, shot->sensor.readout_s);
}

static sim_shot random_shot(const synth_source *source, random_stream *random, double fov_deg)
{
    const synth_options *options = &source->options;
    sim_shot shot = {.light = light_random(random)};
    shot.sensor = sensor_random(random);
    shot.camera = lens_random(random, options->width_px, options->height_px,
                              recipe_pick(random, options->fov_deg, fov_deg));
    shot.velocity_mps = random_vector(random, 0.7);
    shot.spin_radps = random_vector(random, 0.08);
    return shot;
}

static sim_shot still_shot(const synth_source *source, const recipe_world *world, long index,
                           json_t *fields)
{
    random_stream random = stream_for(source, STREAM_SHOT, index);
    const double fov_deg = random_uniform(&random, 50, 85);
    sim_shot shot = random_shot(source, &random, fov_deg);
    source->recipe->shoot(&source->for_recipe, world, index, &random, &shot, fields);
    override(&source->options, stream_for(source, STREAM_OVERRIDE, index), &shot);
    return shot;
}

/* The camera and the sensor, which stay the same for a whole flight. */
static sim_shot flight_shot(const synth_source *source, const sim_light *light)
{
    random_stream random = stream_for(source, STREAM_FLIGHT, 1);
    sim_shot shot = random_shot(source, &random, 70);
    shot.light = *light;
    override(&source->options, stream_for(source, STREAM_OVERRIDE, 0), &shot);
    if (source->options.camera_path)
        shot.camera = source->assets.camera;
    return shot;
}

alight_camera synth_flight_camera(const synth_source *source)
{
    return flight_shot(source, &(sim_light){0}).camera;
}

/* The recipe's first shot lends its light, and tells how high to fly indoors. */
static alight_status plan_flight(const synth_source *source, shared_world *shared)
{
    const synth_options *options = &source->options;
    const sim_scene *scene = shared->world.scene;
    json_t *unused = json_object();
    const sim_shot still = still_shot(source, &shared->world, 0, unused);
    json_decref(unused);
    random_stream random = stream_for(source, STREAM_FLIGHT, 0);
    shared->first_shot = flight_shot(source, &still.light);
    shared->pilot = autopilot_random(&options->noise, &random);
    const bool indoors = still.light.indoor_light > 0;
    const double usual_m = indoors ? 3 : fmin(USUAL_HEIGHT_M, scene_radius_m(scene));
    const double height_m = recipe_pick(&random, options->height_m, usual_m);
    const double pitch_deg =
        recipe_pick(&random, options->pitch_deg, options->flight.path == PATH_ORBIT ? 60 : 90);
    return flight_plan_make(scene, &options->flight,
                            MAX(options->count - 1, 1) / options->flight.frames_per_s, height_m,
                            indoors ? CORRIDOR_FREE_Z_M : INFINITY, pitch_deg, &random,
                            &shared->plan, &shared->error);
}

static alight_status build_world(const synth_source *source, shared_world *shared)
{
    random_stream random = stream_for(source, STREAM_WORLD, shared->world.index);
    shared->world.scene = scene_new(source->textures);
    alight_status status =
        source->recipe->build(&source->for_recipe, &random, &shared->world, &shared->error);
    if (status == ALIGHT_OK)
        status = scene_commit(shared->world.scene, &shared->error);
    return status == ALIGHT_OK && source->options.fly ? plan_flight(source, shared) : status;
}

static void leave_world(synth_worker *worker)
{
    shared_world *shared = g_steal_pointer(&worker->world);
    if (!shared)
        return;
    synth_source *source = worker->source;
    g_mutex_lock(&source->lock);
    const bool last = --shared->users == 0;
    if (last)
        source->worlds = g_slist_remove(source->worlds, shared);
    g_mutex_unlock(&source->lock);
    if (!last)
        return;
    scene_free(shared->world.scene);
    g_free(shared->world.plan);
    g_mutex_clear(&shared->building);
    g_free(shared);
#ifdef __GLIBC__
    malloc_trim(0); /* or the holes that worlds leave in the heap add up over a long run */
#endif
}

static shared_world *find_or_add_world(synth_source *source, long index)
{
    for (const GSList *link = source->worlds; link; link = link->next) {
        shared_world *shared = link->data;
        if (shared->world.index == index)
            return shared;
    }
    shared_world *shared = g_new0(shared_world, 1);
    shared->world.index = index;
    g_mutex_init(&shared->building);
    source->worlds = g_slist_prepend(source->worlds, shared);
    return shared;
}

static void enter_world(synth_worker *worker, long index)
{
    synth_source *source = worker->source;
    leave_world(worker);
    g_mutex_lock(&source->lock);
    shared_world *shared = worker->world = find_or_add_world(source, index);
    shared->users++;
    g_mutex_unlock(&source->lock);

    g_mutex_lock(&shared->building);
    if (!shared->built)
        shared->status = build_world(source, shared);
    shared->built = true;
    g_mutex_unlock(&shared->building);
}

synth_worker *synth_worker_new(synth_source *source)
{
    synth_worker *worker = g_new(synth_worker, 1);
    *worker = (synth_worker){.source = source,
                             .renderer = renderer_new(),
                             .developer = developer_new(),
                             .fields = json_object(),
                             .objects = g_array_new(FALSE, FALSE, sizeof(seen_object))};
    return worker;
}

void synth_worker_free(synth_worker *worker)
{
    leave_world(worker);
    renderer_free(worker->renderer);
    developer_free(worker->developer);
    json_decref(worker->fields);
    g_array_unref(worker->objects);
    g_free(worker);
}

alight_status synth_stage(synth_worker *worker, long index, synth_frame *frame, alight_error *error)
{
    const synth_source *source = worker->source;
    const long world_index = index / synth_frames_per_world(source);
    if (!worker->world || worker->world->world.index != world_index)
        enter_world(worker, world_index);
    const shared_world *shared = worker->world;
    if (shared->status != ALIGHT_OK)
        return alight_fail(error, shared->status, "%s", shared->error.message);
    json_object_clear(worker->fields);
    *frame = (synth_frame){index, world_index, shared->world.scene, .fields = worker->fields,
                           .telemetry = alight_pose_unknown()};
    if (source->options.fly) {
        frame->telemetry = autopilot_report(&shared->pilot, &shared->plan, index);
        frame->shot = shared->first_shot;
        flight_move(&shared->plan, frame->telemetry.time_s, &frame->shot);
    } else {
        frame->shot = still_shot(source, &shared->world, index, worker->fields);
    }
    random_stream grain = stream_for(source, STREAM_GRAIN, index);
    frame->shot.sensor.noise_seed = (uint32_t)random_bits(&grain);
    return ALIGHT_OK;
}

alight_status synth_render(synth_worker *worker, synth_frame *frame, alight_error *error)
{
    frame->film = renderer_expose(worker->renderer, frame->scene, &frame->shot,
                                  worker->source->options.quality, error);
    if (!frame->film)
        return ALIGHT_BAD_INPUT;
    labels_find(frame->scene, &frame->shot, frame->film, worker->objects);
    frame->objects = (const seen_object *)worker->objects->data;
    frame->object_count = (int)worker->objects->len;
    return developer_jpeg(worker->developer, frame->film, &frame->shot, &frame->jpeg, error);
}

alight_status synth_pixels(synth_worker *worker, alight_image *image, alight_error *error)
{
    return developer_pixels(worker->developer, image, error);
}
