/* A world: x east, y north, z up, in metres, with what matters around the origin. One thread builds
 * it; once committed, any number may read and render it. */
#ifndef ALIGHT_SIM_SCENE_SCENE_H
#define ALIGHT_SIM_SCENE_SCENE_H

#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

typedef struct sim_scene sim_scene;

/* The four after the sky are annotated, and their values are their COCO category ids. */
typedef enum {
    CLASS_SKY,
    CLASS_SURFACE,
    CLASS_PERSON,
    CLASS_PAD,
    CLASS_FLAG,
    CLASS_GROUND,
    CLASS_ROAD,
    CLASS_WATER,
    CLASS_VEGETATION,
    CLASS_VEHICLE,
    CLASS_BUILDING,
    CLASS_CLUTTER,
    CLASS_COUNT
} object_class;

const char *object_class_name(object_class kind);

static inline bool class_is_annotated(object_class kind)
{
    return kind >= CLASS_SURFACE && kind <= CLASS_FLAG;
}

/* Boxes, areas and slopes are measured from the geometry. Strings are copied, and may be NULL. */
typedef struct {
    object_class kind;
    const char *type;     /* "gable", "painted", a user's file name */
    const char *material; /* "tile" */
    const char *pose, *character;
    bool has_centre; /* a pad's middle or a person's, to be labelled in pixels */
    vec3 centre;
} object_label;

/* The store must outlive the scene. */
sim_scene *scene_new(texture_store *store);
void scene_free(sim_scene *scene); /* accepts NULL */

/* ---- Building ---- */

/* The name is the `world` label. Out to radius_m there is something to see; 100 unless set. */
void scene_describe(sim_scene *scene, const char *name, double radius_m);

/* A texture from the store, and one that is freed with this scene. */
const sim_texture *scene_shared_texture(sim_scene *scene, texture_maker *make, int variant);
const sim_texture *scene_own_texture(sim_scene *scene, sim_texture *texture);

/* Returns data, which is destroyed with the scene. */
void *scene_keep(sim_scene *scene, void *data, GDestroyNotify destroy);

int scene_material(sim_scene *scene, const sim_material *material);

/* Returns the instance id, from 1. Any number of meshes and placements may share one. */
int scene_object(sim_scene *scene, object_label label);

/* Copies a mesh into the world: the fastest to trace. `object` is for faces that have none. */
void scene_add(sim_scene *scene, const sim_mesh *mesh, int object);

/* Copies a mesh once, to be placed many times: trees, cars. */
int scene_model(sim_scene *scene, const sim_mesh *mesh);
void scene_place(sim_scene *scene, int model, rigid world_from_model, double scale, rgb tint,
                 int object);

/* A placement that scene_move() can change later. Returns its number. */
int scene_place_mover(sim_scene *scene, int model, rigid world_from_model, int object);

/* A square of ground around the origin, whose cells widen from cell_m in the middle so as to reach
 * half_side_m. Each vertex costs about a microsecond to build. */
typedef struct {
    double (*height_m)(double x_m, double y_m, const void *context); /* NULL is level at 0 */
    const void *context;
    double half_side_m, cell_m;
    int cells; /* along a side */
    int material, object;
} ground_grid;

void scene_add_ground(sim_scene *scene, const ground_grid *grid); /* once */

/* What the ground's paint shows, which its geometry does not tell. */
typedef enum {
    SHOWS_OPEN_GROUND,
    SHOWS_TREES,
    SHOWS_UNSURE, /* crops of no height, or gardens too far away to be built */
    SHOWS_PHOTO   /* anything, at any scale */
} ground_shows;
typedef ground_shows ground_reader(vec2 at_m, const void *context);

/* The context must last as long as the scene. Without a reader, all the ground is open. */
void scene_describe_ground(sim_scene *scene, ground_reader *read, const void *context);

/* A point light that casts shadows. White paper facing it 1 m away is as bright as `intensity`. */
typedef struct {
    vec3 position;
    rgb intensity;
} sim_lamp;

void scene_add_lamp(sim_scene *scene, sim_lamp lamp);

alight_status scene_commit(sim_scene *scene, alight_error *error);

/* Gives a mover another model and place, once committed and while no other thread uses the scene.
 * Pictures and rays follow it; the boxes of labels do not. */
void scene_move(sim_scene *scene, int mover, int model, rigid world_from_model);

/* ---- Asking ---- */

const char *scene_name(const sim_scene *scene);
double scene_radius_m(const sim_scene *scene);
int scene_object_count(const sim_scene *scene); /* with the sky, which is object 0 */
const object_label *scene_label(const sim_scene *scene, int object);

/* The height of the ground's own triangles, also while building; 0 if there is no ground. */
double scene_ground_m(const sim_scene *scene, double x_m, double y_m);

ground_shows scene_ground_shows(const sim_scene *scene, vec2 at_m);

typedef struct {
    int object;        /* 0 if nothing is hit */
    double distance_m; /* then INFINITY */
    vec3 position, normal;
} scene_hit;

/* The first thing along a unit direction. Only once committed. */
scene_hit scene_cast(const sim_scene *scene, vec3 origin, vec3 direction);

/* An object that reaches into an upright ellipsoid with these radii, or 0. Only once committed. */
int scene_touch(const sim_scene *scene, vec3 centre, vec3 radii);

#endif
