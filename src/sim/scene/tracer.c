/* Hands a scene to Embree. */
#include "base/status.h"
#include "sim/scene/noise.h"
#include "sim/scene/parts.h"

static uv_gradients find_gradients(const sim_mesh *mesh, const mesh_face *face)
{
    const vec3 origin = mesh_corner(mesh, face, 0);
    const vec3 a = vec3_sub(mesh_corner(mesh, face, 1), origin);
    const vec3 b = vec3_sub(mesh_corner(mesh, face, 2), origin);
    const vec3 normal = vec3_cross(a, b);
    const double scale = 1 / (vec3_dot(normal, normal) + 1e-30);
    const vec3 toward_a = vec3_scale(vec3_cross(b, normal), scale);
    const vec3 toward_b = vec3_scale(vec3_cross(normal, a), scale);
    uv_gradients gradients;
    for (int k = 0; k < 2; k++) {
        const double first = mesh_point_at(mesh, face->corners[0])->uv[k];
        const vec3 gradient =
            vec3_step(vec3_scale(toward_a, mesh_point_at(mesh, face->corners[1])->uv[k] - first),
                      toward_b, mesh_point_at(mesh, face->corners[2])->uv[k] - first);
        memcpy(k ? gradients.v : gradients.u,
               (float[]){(float)gradient.x, (float)gradient.y, (float)gradient.z},
               sizeof(float[3]));
    }
    return gradients;
}

static bool is_hole(const scene_model_data *model, guint face_index, float a, float b)
{
    const mesh_face *face = mesh_face_at(model->mesh, face_index);
    const sim_material *material = scene_material_at(model->scene, face->material);
    if (!material->cutout)
        return false;
    const texture_place *place = &material->layers[0].place;
    const float weights[] = {1 - a - b, a, b};
    vec2 at = {-place->origin_m.x, -place->origin_m.y};
    for (int k = 0; k < 3; k++) {
        const float *uv = mesh_point_at(model->mesh, face->corners[k])->uv;
        at = (vec2){at.x + weights[k] * uv[0], at.y + weights[k] * uv[1]};
    }
    const double c = place->turn_cos, s = place->turn_sin;
    at = (vec2){c * at.x + s * at.y, c * at.y - s * at.x};
    const texture_level *level = &material->layers[0].image->levels[0];
    const int x = floor_int((float)(at.x / place->size_m * level->width)) & (level->width - 1);
    const int y = floor_int((float)(at.y / place->size_v_m * level->height)) & (level->height - 1);
    return level->texels[y * (level->width + 1) + x] >> 24 < 128;
}

static void skip_holes(const struct RTCFilterFunctionNArguments *rays)
{
    /* The hits are laid out as in RTCHit16, with N lanes. */
    const float *a = (const float *)rays->hit + 3 * rays->N, *b = a + rays->N;
    const guint *face = (const guint *)rays->hit + 5 * rays->N;
    for (guint i = 0; i < rays->N; i++)
        if (rays->valid[i] && is_hole(rays->geometryUserPtr, face[i], a[i], b[i]))
            rays->valid[i] = 0;
}

static void attach(RTCScene tracer, RTCGeometry geometry, guint id)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tracer, geometry, id);
    rtcReleaseGeometry(geometry);
}

static void attach_model(RTCScene tracer, scene_model_data *model, guint id)
{
    const sim_mesh *mesh = model->mesh;
    if (mesh->faces->len == 0)
        return;
    model->gradients = g_new(uv_gradients, mesh->faces->len);
    for (guint i = 0; i < mesh->faces->len; i++) {
        model->gradients[i] = find_gradients(mesh, mesh_face_at(mesh, i));
        model->names_objects |= mesh_face_at(mesh, i)->object != 0;
    }
    RTCGeometry geometry = rtcNewGeometry(model->scene->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->points->data, 0, sizeof(mesh_point), mesh->points->len);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->faces->data, 0, sizeof(mesh_face), mesh->faces->len);
    if (scene_has_cutouts(model->scene, mesh)) {
        rtcSetGeometryUserData(geometry, model);
        rtcSetGeometryIntersectFilterFunction(geometry, skip_holes);
        rtcSetGeometryOccludedFilterFunction(geometry, skip_holes);
    }
    attach(tracer, geometry, id);
}

static void attach_placement(sim_scene *scene, guint id)
{
    const scene_placement *placement = scene_placement_at(scene, id);
    scene_model_data *model = scene_model_at(scene, placement->model);
    if (!model->tracer) {
        model->tracer = rtcNewScene(scene->device);
        attach_model(model->tracer, model, 0);
        rtcCommitScene(model->tracer);
    }
    const vec3 at = placement->world_from_model.translation;
    float matrix[3][4] = {{[3] = (float)at.x}, {[3] = (float)at.y}, {[3] = (float)at.z}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix[row][column] =
                (float)(placement->scale * placement->world_from_model.rotation.m[row][column]);
    RTCGeometry geometry = rtcNewGeometry(scene->device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, model->tracer);
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, matrix);
    attach(scene->tracer, geometry, id);
}

/* `listed` is the vertex's place in the list plus 1, or 0. */
static guint list_corner(sim_scene *scene, object_corner corner, guint *listed)
{
    if (!*listed ||
        g_array_index(scene->corners, object_corner, *listed - 1).object != corner.object)
        *listed = g_array_append_val(scene->corners, corner)->len;
    return *listed - 1;
}

static void list_outlines(sim_scene *scene, const scene_placement *placement)
{
    const scene_model_data *model = scene_model_at(scene, placement->model);
    if (!model->names_objects && !class_is_annotated(scene_label(scene, placement->object)->kind))
        return;
    g_autofree guint *listed = g_new0(guint, model->mesh->points->len + 1);
    for (guint i = 0; i < model->mesh->faces->len; i++) {
        const mesh_face *face = mesh_face_at(model->mesh, i);
        const int object = object_of_face(placement, face);
        if (!class_is_annotated(scene_label(scene, object)->kind) ||
            scene_material_at(scene, face->material)->cutout)
            continue;
        guint at[3];
        for (int k = 0; k < 3; k++) {
            const vec3 position = placement_apply(placement, mesh_corner(model->mesh, face, k));
            at[k] =
                list_corner(scene, (object_corner){object, position}, &listed[face->corners[k]]);
        }
        const guint sides[3][2] = {{at[0], at[1]}, {at[1], at[2]}, {at[2], at[0]}};
        g_array_append_vals(scene->sides, sides, 3);
    }
}

alight_status scene_commit(sim_scene *scene, alight_error *error)
{
    /* One builder thread gives one tree, so that ties between triangles always fall alike. */
    scene->device = rtcNewDevice("threads=1");
    if (scene->device) {
        scene->traces_sixteen =
            rtcGetDeviceProperty(scene->device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED);
        scene->tracer = rtcNewScene(scene->device);
        if (scene->has_movers) { /* each mesh then has a good tree of its own, which is kept */
            rtcSetSceneFlags(scene->tracer, RTC_SCENE_FLAG_DYNAMIC);
            rtcSetSceneBuildQuality(scene->tracer, RTC_BUILD_QUALITY_LOW);
        }
        for (int id = 0; id < FIXED_MODELS; id++)
            attach_model(scene->tracer, scene_model_at(scene, id), (guint)id);
        for (guint id = FIXED_MODELS; id < scene->placements->len; id++)
            attach_placement(scene, id);
        rtcCommitScene(scene->tracer);
    }
    for (guint id = 0; id < scene->placements->len; id++)
        list_outlines(scene, scene_placement_at(scene, id));
    const enum RTCError failure = rtcGetDeviceError(scene->device);
    if (failure != RTC_ERROR_NONE)
        return alight_fail(error, ALIGHT_NO_MEMORY,
                           "Embree could not build the world (error %d); free some memory, or "
                           "give fewer --threads",
                           (int)failure);
    return ALIGHT_OK;
}

void scene_move(sim_scene *scene, int mover, int model, rigid world_from_model)
{
    scene_placement *placement = &g_array_index(scene->placements, scene_placement, mover);
    placement->model = model;
    placement->world_from_model = world_from_model;
    rtcDetachGeometry(scene->tracer, (guint)mover);
    attach_placement(scene, (guint)mover);
    rtcCommitScene(scene->tracer);
}

scene_hit scene_cast(const sim_scene *scene, vec3 origin, vec3 direction)
{
    struct RTCRayHit query = {
        .ray = {.org_x = (float)origin.x,
                .org_y = (float)origin.y,
                .org_z = (float)origin.z,
                .dir_x = (float)direction.x,
                .dir_y = (float)direction.y,
                .dir_z = (float)direction.z,
                .tfar = INFINITY,
                .mask = ~0U},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
    if (isfinite(vec3_dot(origin, direction)))
        rtcIntersect1(scene->tracer, &query, NULL);
    const struct RTCHit *hit = &query.hit;
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID)
        return (scene_hit){.distance_m = INFINITY};
    const scene_placement *placement =
        scene_placement_at(scene, placement_of_hit(hit->instID[0], hit->geomID));
    const mesh_face *face =
        mesh_face_at(scene_model_at(scene, placement->model)->mesh, hit->primID);
    const vec3 normal = vec3_unit(
        mat3_apply(placement->world_from_model.rotation, (vec3){hit->Ng_x, hit->Ng_y, hit->Ng_z}));
    return (scene_hit){object_of_face(placement, face), query.ray.tfar,
                       vec3_step(origin, direction, query.ray.tfar),
                       vec3_scale(normal, vec3_dot(normal, direction) > 0 ? -1 : 1)};
}
