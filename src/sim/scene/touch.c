/* Whether anything reaches into an ellipsoid: exact, so that no pole or wire slips between rays. */
#include "sim/scene/parts.h"

typedef struct {
    const sim_scene *scene;
    vec3 centre, radii;
    int object;
} touch_search;

static bool side_reaches_unit_ball(vec3 from, vec3 to)
{
    const vec3 along = vec3_sub(to, from);
    const double share = -vec3_dot(from, along) / (vec3_dot(along, along) + 1e-30);
    return vec3_norm(vec3_step(from, along, CLAMP(share, 0, 1))) <= 1;
}

static bool triangle_reaches_unit_ball(const vec3 corners[3])
{
    const vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    bool is_over = fabs(vec3_dot(normal, corners[0])) < vec3_norm(normal);
    for (int k = 0; k < 3; k++) {
        const vec3 from = corners[k], to = corners[(k + 1) % 3];
        if (side_reaches_unit_ball(from, to))
            return true;
        is_over = is_over && vec3_dot(vec3_cross(from, to), normal) >= 0;
    }
    return is_over;
}

static bool try_face(struct RTCPointQueryFunctionArguments *arguments)
{
    touch_search *search = arguments->userPtr;
    const struct RTCPointQueryContext *context = arguments->context;
    const scene_placement *placement = scene_placement_at(
        search->scene, context->instStackSize ? context->instID[0] : arguments->geomID);
    const sim_mesh *mesh = scene_model_at(search->scene, placement->model)->mesh;
    const mesh_face *face = mesh_face_at(mesh, arguments->primID);
    vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        const vec3 at =
            vec3_sub(placement_apply(placement, mesh_corner(mesh, face, k)), search->centre);
        corners[k] = (vec3){at.x / search->radii.x, at.y / search->radii.y, at.z / search->radii.z};
    }
    if (!search->object && triangle_reaches_unit_ball(corners))
        search->object = object_of_face(placement, face);
    return false;
}

int scene_touch(const sim_scene *scene, vec3 centre, vec3 radii)
{
    touch_search search = {scene, centre, radii, 0};
    struct RTCPointQuery query = {(float)centre.x, (float)centre.y, (float)centre.z, 0,
                                  (float)fmax(fmax(radii.x, radii.y), radii.z)};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene->tracer, &query, &context, try_face, &search);
    return search.object;
}
