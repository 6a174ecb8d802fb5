#include "base/status.h"
#include "sim/landing/setting.h"
#include "sim/landing/walk.h"
#include "sim/targets/corridor.h"

const char *const landing_target_names[] = {"pad", "flag", "site", NULL};
const char *const landing_story_names[] = {"any", "plain", "passer", "stayer", "nowhere", NULL};

enum { STREAM_SETTING, STREAM_WALK, STREAM_CAMERA, STREAM_CALLER };

static const struct {
    double (*build)(landing_setting *setting);
    int width_px, height_px;
} targets[LANDING_TARGETS] = {[LANDING_PAD] = {setting_for_pad, 480, 360},
                              [LANDING_FLAG] = {setting_for_flag, 320, 240},
                              [LANDING_SITE] = {setting_for_site, 640, 480}};

/* In turn, so that any ten trials in a row have the same mix. */
static const landing_story stories[] = {STORY_PLAIN,  STORY_PASSER, STORY_PLAIN,  STORY_NOWHERE,
                                        STORY_PLAIN,  STORY_PLAIN,  STORY_STAYER, STORY_PLAIN,
                                        STORY_PASSER, STORY_PLAIN};

alight_status landing_check(const landing_request *request, alight_error *error)
{
    if (request->pad_size_m > SETTING_MOST_PAD_M)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the worlds have no room for a pad of %g m; give one of up to %g m",
                           request->pad_size_m, SETTING_MOST_PAD_M);
    const char *const *names = request->target == LANDING_FLAG ? stage_worlds : world_names;
    if (!request->world || g_strv_contains(names, request->world))
        return ALIGHT_OK;
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return alight_fail(error, ALIGHT_BAD_INPUT,
                       "the target `%s` has no world called \"%.30s\"; choose from %s",
                       landing_target_names[request->target], request->world, list);
}

static void add_camera(landing_world *world, const landing_request *request, double fov_deg,
                       random_stream random)
{
    sim_shot shot = {.light = light_random(&random)};
    shot.sensor = sensor_random(&random);
    if (world->indoors)
        corridor_light(&shot);
    world->light = shot.light;
    world->sensor = shot.sensor;
    world->camera = lens_random(
        &random, request->width_px ? request->width_px : targets[request->target].width_px,
        request->height_px ? request->height_px : targets[request->target].height_px, fov_deg);
}

landing_world *landing_build(const landing_request *request, texture_store *store,
                             alight_error *error)
{
    if (landing_check(request, error))
        return NULL;
    const random_stream run = random_seeded(request->seed);
    const random_stream own =
        random_fork(&run, (uint64_t)request->trial * LANDING_TARGETS + request->target);
    landing_world *world = g_new(landing_world, 1);
    *world = (landing_world){
        .scene = scene_new(store),
        .random = random_fork(&own, STREAM_CALLER),
        .target = request->target,
        .story = request->story ? request->story
                                : stories[(size_t)request->trial % G_N_ELEMENTS(stories)]};
    if (world->story == STORY_PASSER || world->story == STORY_STAYER)
        walk_add(world, random_fork(&own, STREAM_WALK));
    landing_setting setting = {world, request, random_fork(&own, STREAM_SETTING), {0}};
    const double fov_deg = targets[request->target].build(&setting);
    world->name = world->name ? world->name : scene_name(world->scene);
    add_camera(world, request, fov_deg, random_fork(&own, STREAM_CAMERA));
    if (scene_commit(world->scene, error))
        g_clear_pointer(&world, landing_free);
    return world;
}

void landing_free(landing_world *world)
{
    if (world)
        scene_free(world->scene);
    g_free(world);
}

scene_hit landing_cast(const landing_world *world, vec3 origin, vec3 direction)
{
    scene_hit hit = scene_cast(world->scene, origin, direction);
    while (scene_label(world->scene, hit.object)->kind == CLASS_PERSON) {
        const double passed_m = hit.distance_m + 0.002;
        hit = scene_cast(world->scene, vec3_step(origin, direction, passed_m), direction);
        hit.distance_m += passed_m;
    }
    return hit;
}

double landing_floor_m(const landing_world *world, vec3 above_m)
{
    return above_m.z + landing_cast(world, landing_swap_axes(above_m), (vec3){0, 0, -1}).distance_m;
}
