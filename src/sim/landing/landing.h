/* A world to land in, with a start, people who walk, and the truth that a scorer needs. It depends
 * only on its request. Places here are north, east and down from the scene's origin. */
#ifndef ALIGHT_SIM_LANDING_LANDING_H
#define ALIGHT_SIM_LANDING_LANDING_H

#include "sim/render/shot.h"
#include "sim/scene/scene.h"
#include "sim/vehicle/vehicle.h"

typedef enum { LANDING_PAD, LANDING_FLAG, LANDING_SITE, LANDING_TARGETS } landing_target;

typedef enum {
    STORY_ANY,     /* in a request: drawn with the rest */
    STORY_PLAIN,   /* nobody comes near */
    STORY_PASSER,  /* someone walks in under the descending vehicle, and leaves again */
    STORY_STAYER,  /* someone walks in and stays */
    STORY_NOWHERE, /* no pad but look-alikes, someone by the pad, open water, or steep ground */
    STORIES
} landing_story;

extern const char *const landing_target_names[], *const landing_story_names[]; /* end with NULL */

typedef struct {
    landing_target target;
    uint64_t seed;
    long trial;
    landing_story story;
    const char *world;       /* "corridor" or one of world_names; NULL draws one */
    int width_px, height_px; /* 0 for the target's usual camera */
    double pad_size_m;       /* 0 draws one */
} landing_request;

enum { LANDING_MAX_PEOPLE = 4 };

typedef struct {
    vec3 feet_m; /* NAN until the walker has set off */
    int object;  /* in the scene */
} landing_person;

typedef struct landing_walk landing_walk;

typedef struct {
    sim_scene *scene; /* committed */
    landing_target target;
    landing_story story;
    const char *name; /* of the kind of world */
    bool indoors;
    random_stream random; /* for whatever else is to vary with the world, such as a vehicle */

    vec3 start_m; /* of the camera. The flag's mission starts on the ground, the rest in a hover. */
    double start_yaw_deg;
    bool starts_on_ground;

    alight_camera camera;
    double mount_deg; /* the camera's pitch on the body: 0 looks down, 90 forward */
    bool camera_tilts;
    sim_light light;
    sim_sensor sensor;

    /* Truth: for scorers and reports alone. */
    bool has_pad, has_flag;
    vec3 pad_m, pole_m; /* the centre of the pad's top, and the pole's foot */
    double pad_size_m;
    const char *pad_kind;
    landing_person people[LANDING_MAX_PEOPLE]; /* where they are now */
    int person_count;
    landing_walk *walk; /* NULL if nobody is to walk in; otherwise that is people[0] */
} landing_world;

static inline vec3 landing_swap_axes(vec3 a) /* to the scene's east, north and up, or back */
{
    return (vec3){a.y, a.x, -a.z};
}

/* Refuses a world that does not suit the target, and a pad that it has no room for. */
alight_status landing_check(const landing_request *request, alight_error *error);

/* The store must outlive the world. NULL if it fails. */
landing_world *landing_build(const landing_request *request, texture_store *store,
                             alight_error *error);
void landing_free(landing_world *world); /* accepts NULL */

/* Moves the walker to the time of the vehicle's true state, which never decreases. They step in
 * from just outside its picture as it comes down. Not while the scene is being rendered. */
void landing_advance(landing_world *world, const vehicle_state *truth);

/* The first thing along a unit direction that is not a person. All in the scene's axes. */
scene_hit landing_cast(const landing_world *world, vec3 origin, vec3 direction);

/* How far down the surface under a point is: ground, water, a roof or a pad, but not a person. */
double landing_floor_m(const landing_world *world, vec3 above_m);

#endif
