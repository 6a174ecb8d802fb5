/* The inside of a scene, for the renderer and the labels. */
#ifndef ALIGHT_SIM_SCENE_PARTS_H
#define ALIGHT_SIM_SCENE_PARTS_H

#include "sim/scene/scene.h"

#include <embree4/rtcore.h>

/* The first models hold what was added directly, and are not placed. */
enum { MODEL_GROUND, MODEL_SOLID, MODEL_CUTOUT, FIXED_MODELS };

/* How u and v change per metre. */
typedef struct {
    float u[3], v[3];
} uv_gradients;

typedef struct {
    const sim_scene *scene;
    sim_mesh *mesh;
    uv_gradients *gradients; /* for each face, once committed */
    RTCScene tracer;
    bool names_objects; /* some face has an object of its own */
} scene_model_data;

typedef struct {
    int model, object;
    rigid world_from_model;
    double scale;
    rgb tint;
} scene_placement;

typedef struct {
    int object;
    vec3 position;
} object_corner;

struct sim_scene {
    texture_store *store;
    GStringChunk *strings;
    const char *name;
    double radius_m;
    ground_reader *read_ground;
    const void *ground_context;
    GPtrArray *models;
    GArray *kept;
    GArray *materials, *labels, *lamps;
    GArray *placements;   /* by Embree's geometry id; the fixed models come first, where they are */
    GArray *ground_lines; /* of double: where the ground's grid lines lie, on either axis */
    GArray *corners;      /* of object_corner: the annotated objects' vertices, once committed */
    GArray *sides;        /* of guint[2]: the corners that their triangles join */
    bool has_movers;
    RTCDevice device;
    bool traces_sixteen; /* rays as one packet */
    RTCScene tracer;
};

static inline const sim_material *scene_material_at(const sim_scene *scene, int index)
{
    return &g_array_index(scene->materials, sim_material, index);
}

static inline const scene_placement *scene_placement_at(const sim_scene *scene, guint index)
{
    return &g_array_index(scene->placements, scene_placement, index);
}

static inline scene_model_data *scene_model_at(const sim_scene *scene, int index)
{
    return scene->models->pdata[index];
}

static inline guint placement_of_hit(guint instance_id, guint geometry_id)
{
    return instance_id == RTC_INVALID_GEOMETRY_ID ? geometry_id : instance_id;
}

static inline int object_of_face(const scene_placement *placement, const mesh_face *face)
{
    return face->object ? face->object : placement->object;
}

static inline vec3 placement_apply(const scene_placement *placement, vec3 point)
{
    return rigid_apply(placement->world_from_model, vec3_scale(point, placement->scale));
}

bool scene_has_cutouts(const sim_scene *scene, const sim_mesh *mesh);

#endif
