#include "sim/render/hits.h"

#include "sim/render/packets.h"

static void load_rays(struct RTCRay16 *rays, const lanes3 *origin, const lanes3 *direction)
{
    EACH_LANE {
        rays->org_x[i] = origin->x[i];
        rays->org_y[i] = origin->y[i];
        rays->org_z[i] = origin->z[i];
        rays->dir_x[i] = direction->x[i];
        rays->dir_y[i] = direction->y[i];
        rays->dir_z[i] = direction->z[i];
        rays->tnear[i] = rays->time[i] = 0;
        rays->tfar[i] = INFINITY;
        rays->mask[i] = ~0U;
        rays->id[i] = rays->flags[i] = 0;
    }
}

static float3 f3_from_floats(const float xyz[3])
{
    return (float3){xyz[0], xyz[1], xyz[2]};
}

static float3 blend(float3 first, float3 second, float3 third, float a, float b)
{
    return f3_step(f3_step(f3_scale(first, 1 - a - b), second, a), third, b);
}

static float3 turned(const float3 rows[3], float3 a)
{
    return (float3){f3_dot(rows[0], a), f3_dot(rows[1], a), f3_dot(rows[2], a)};
}

/* What a triangle gives its lanes, in the world's axes. */
typedef struct {
    float3 normal[3], colour[3], uv[3], face_normal, u_gradient, v_gradient;
    int object, material;
    uint32_t facet;
} triangle_data;

/* The lanes that hit one triangle. */
typedef struct {
    uint32_t lanes; /* a bit for each */
    guint placement;
    const scene_model_data *model;
    const mesh_face *face; /* NULL for the sky */
} triangle_hit;

static void read_triangle(const sim_scene *scene, const struct RTCHit16 *found,
                          const triangle_hit *hit, triangle_data *out)
{
    const int i = __builtin_ctz(hit->lanes);
    const guint id = hit->placement;
    const scene_placement *placement = scene_placement_at(scene, id);
    const scene_model_data *model = hit->model;
    const mesh_face *face = hit->face;
    for (int k = 0; k < 3; k++) {
        const mesh_point *point = mesh_point_at(model->mesh, face->corners[k]);
        out->normal[k] = f3_from_floats(point->normal);
        out->colour[k] = f3_from_rgb(point->colour);
        out->uv[k] = (float3){point->uv[0], point->uv[1], 0};
    }
    out->face_normal = (float3){found->Ng_x[i], found->Ng_y[i], found->Ng_z[i]};
    out->u_gradient = f3_from_floats(model->gradients[found->primID[i]].u);
    out->v_gradient = f3_from_floats(model->gradients[found->primID[i]].v);
    out->object = object_of_face(placement, face);
    out->material = face->material;
    out->facet = id == MODEL_GROUND ? 1 : id * 0x9e3779b1U + found->primID[i];
    if (id < FIXED_MODELS)
        return;
    float3 rows[3];
    for (int k = 0; k < 3; k++)
        rows[k] = f3_from_vec3(mat3_row(placement->world_from_model.rotation, k));
    for (int k = 0; k < 3; k++) {
        out->normal[k] = turned(rows, out->normal[k]);
        out->colour[k] = f3_mul(out->colour[k], f3_from_rgb(placement->tint));
    }
    out->face_normal = turned(rows, out->face_normal);
    out->u_gradient = f3_scale(turned(rows, out->u_gradient), 1 / (float)placement->scale);
    out->v_gradient = f3_scale(turned(rows, out->v_gradient), 1 / (float)placement->scale);
}

static void fill_lane(hit_packet *hits, int i, const triangle_data *t, float a, float b)
{
    const float3 uv = blend(t->uv[0], t->uv[1], t->uv[2], a, b);
    set_lane(&hits->normal, i, blend(t->normal[0], t->normal[1], t->normal[2], a, b));
    set_lane(&hits->colour, i, blend(t->colour[0], t->colour[1], t->colour[2], a, b));
    set_lane(&hits->face_normal, i, t->face_normal);
    set_lane(&hits->u_gradient, i, t->u_gradient);
    set_lane(&hits->v_gradient, i, t->v_gradient);
    hits->u[i] = uv.x;
    hits->v[i] = uv.y;
    hits->object[i] = t->object;
    hits->material[i] = t->material;
    hits->facet[i] = t->facet;
}

/* Returns how many triangles were hit. */
static int list_triangles(const sim_scene *scene, const struct RTCHit16 *found,
                          triangle_hit list[LANES])
{
    int count = 0;
    uint32_t left = (1U << LANES) - 1;
    static const uint32_t bit[LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                        256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    while (left) {
        const int first = __builtin_ctz(left);
        const guint geometry = found->geomID[first], face = found->primID[first];
        const guint instance = found->instID[0][first];
        uint32_t same = 0;
        EACH_LANE
            same |=
                bit[i] & -(uint32_t)((found->geomID[i] == geometry) & (found->primID[i] == face) &
                                     (found->instID[0][i] == instance));
        triangle_hit *hit = &list[count++];
        *hit = (triangle_hit){.lanes = same, .placement = placement_of_hit(instance, geometry)};
        left &= ~same;
        if (geometry == RTC_INVALID_GEOMETRY_ID)
            continue;
        hit->model = scene_model_at(scene, scene_placement_at(scene, hit->placement)->model);
        hit->face = mesh_face_at(hit->model->mesh, face);
        __builtin_prefetch(hit->face);
        __builtin_prefetch(&hit->model->gradients[face]);
    }
    return count;
}

/* Neighbouring rays mostly share a few triangles, so each is read once for all its lanes. Few are
 * in the cache, so all are asked for before any is used. */
static void read_triangles(const sim_scene *scene, const struct RTCHit16 *found, hit_packet *hits)
{
    static const triangle_data sky = {.face_normal = {0, 0, 1}, .material = -1};
    triangle_hit list[LANES];
    const int count = list_triangles(scene, found, list);
    hits->scattered = count > 4;
    for (int n = 1; n < count; n++)
        for (int k = 0; list[n].face && k < 3; k++)
            __builtin_prefetch(mesh_point_at(list[n].model->mesh, list[n].face->corners[k])->uv);
    for (int n = 0; n < count; n++) {
        triangle_data triangle;
        if (list[n].face)
            read_triangle(scene, found, &list[n], &triangle);
        else
            triangle = sky;
        if (n == 0) {
            EACH_LANE
                fill_lane(hits, i, &triangle, found->u[i], found->v[i]);
        } else {
            for (uint32_t lanes = list[n].lanes; lanes; lanes &= lanes - 1) {
                const int i = __builtin_ctz(lanes);
                fill_lane(hits, i, &triangle, found->u[i], found->v[i]);
            }
        }
    }
}

ALIGHT_VECTORISED void hits_find(const sim_scene *scene, const ray_packet *rays, hit_packet *hits)
{
    _Alignas(64) int valid[LANES];
    struct RTCRayHit16 query;
    hits->time_s = rays->time_s;
    load_rays(&query.ray, &rays->origin, &rays->direction);
    EACH_LANE {
        valid[i] = -1;
        query.hit.geomID[i] = query.hit.instID[0][i] = query.hit.primID[i] =
            RTC_INVALID_GEOMETRY_ID;
        query.hit.u[i] = query.hit.v[i] = 0;
    }
    packet_intersect(scene, valid, &query);
    read_triangles(scene, &query.hit, hits);
    hits->scattered |= !rays->is_tile;
    EACH_LANE {
        const float3 direction = lane(&rays->direction, i), smooth = lane(&hits->normal, i);
        const float distance_m = min_float(query.ray.tfar[i], 1e5F);
        const float3 face = f3_unit(lane(&hits->face_normal, i));
        const float facing = f3_dot(face, direction);
        const float3 front = f3_scale(face, facing > 0 ? -1.0F : 1.0F);
        const float3 normal = f3_scale(smooth, f3_dot(smooth, front) < 0 ? -1.0F : 1.0F);
        set_lane(&hits->face_normal, i, front);
        set_lane(&hits->normal, i, f3_unit(f3_step(normal, front, 1e-3F)));
        set_lane(&hits->position, i, f3_step(lane(&rays->origin, i), direction, distance_m));
        hits->distance_m[i] = distance_m;
        /* A slanted footprint is an ellipse; this is the circle of its area. */
        hits->footprint_m[i] = distance_m * rays->spread_rad[i] / sqrtf(fabsf(facing) + 0.01F);
    }
}

ALIGHT_VECTORISED void hits_shadow(const sim_scene *scene, const hit_packet *hits,
                                   const lanes3 *direction, const float reach_m[LANES],
                                   float weight[LANES])
{
    if (!any_positive(weight))
        return;
    _Alignas(64) int valid[LANES];
    struct RTCRay16 rays;
    lanes3 origin;
    EACH_LANE {
        const float3 face = lane(&hits->face_normal, i);
        const float lift_m = 1e-3F + 1e-4F * hits->distance_m[i];
        const bool behind = f3_dot(face, lane(direction, i)) < 0;
        set_lane(&origin, i, f3_step(lane(&hits->position, i), face, behind ? -lift_m : lift_m));
        valid[i] = weight[i] > 0 ? -1 : 0;
    }
    load_rays(&rays, &origin, direction);
    memcpy(rays.tfar, reach_m, sizeof rays.tfar);
    packet_occlude(scene, valid, &rays, !hits->scattered);
    EACH_LANE
        weight[i] = rays.tfar[i] < 0 ? 0 : weight[i];
}
