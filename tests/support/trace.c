#include "trace.h"

static const float SKY_RANGE_M = 1e4F;

static inline float dot_at(const tile_vectors *vectors, int i, xyz with)
{
    return vectors->x[i] * (float)with.x + vectors->y[i] * (float)with.y +
           vectors->z[i] * (float)with.z;
}

static inline void set_if(bool wanted, tile_vectors *vectors, int i, float x, float y, float z)
{
    vectors->x[i] = wanted ? x : vectors->x[i];
    vectors->y[i] = wanted ? y : vectors->y[i];
    vectors->z[i] = wanted ? z : vectors->z[i];
}

TILE_LOOP void trace_aim(tile *restrict rays, const viewpoint *view,
                         const tile_vectors *restrict rays_camera)
{
    const xyz north = {view->right.x, view->down.x, view->forward.x};
    const xyz east = {view->right.y, view->down.y, view->forward.y};
    const xyz down = {view->right.z, view->down.z, view->forward.z};
    rays->count = TILE_RAYS;
    rays->origin_m = view->centre_m;
    for (int i = 0; i < TILE_RAYS; i++)
        set_if(true, &rays->ray, i, dot_at(rays_camera, i, north), dot_at(rays_camera, i, east),
               dot_at(rays_camera, i, down));
}

TILE_LOOP static void flood(tile *rays, scene_pond pond)
{
    const int count = rays->count;
    const float from_north_m = (float)(rays->origin_m.x - pond.north_m);
    const float from_east_m = (float)(rays->origin_m.y - pond.east_m);
    const float radius_m = (float)pond.radius_m;
    for (int i = 0; i < count; i++) {
        const float north_m = from_north_m + rays->range_m[i] * rays->ray.x[i];
        const float east_m = from_east_m + rays->range_m[i] * rays->ray.y[i];
        const bool wet = north_m * north_m + east_m * east_m < radius_m * radius_m;
        rays->cover[i] = wet && rays->cover[i] == COVER_GROUND ? (int)pond.cover : rays->cover[i];
    }
}

TILE_LOOP void trace_ground(tile *rays, const scene *world)
{
    const int count = rays->count;
    const xyz up = world->ground_normal;
    const float distance_m = (float)xyz_dot(up, rays->origin_m);
    for (int i = 0; i < count; i++) {
        const float range_m = -distance_m / dot_at(&rays->ray, i, up);
        const bool met = range_m > 0 && range_m < SKY_RANGE_M;
        rays->range_m[i] = met ? range_m : SKY_RANGE_M;
        rays->cover[i] = met ? COVER_GROUND : COVER_SKY;
        set_if(true, &rays->normal, i, (float)up.x, (float)up.y, (float)up.z);
    }
    for (int pond = 0; pond < world->pond_count; pond++)
        flood(rays, world->ponds[pond]);
}

TILE_LOOP static void trace_ball(tile *rays, const scene_solid *ball)
{
    const int count = rays->count;
    const int cover = (int)ball->cover;
    const xyz to_centre_m = xyz_along(ball->centre_m, rays->origin_m, -1);
    const float radius_m = (float)ball->radius_m;
    const float tangent_m2 = (float)xyz_dot(to_centre_m, to_centre_m) - radius_m * radius_m;
    for (int i = 0; i < count; i++) {
        const float nearest_m = dot_at(&rays->ray, i, to_centre_m);
        const float range_m = nearest_m - sqrtf(nearest_m * nearest_m - tangent_m2);
        const bool met = (range_m > 0) & (range_m < rays->range_m[i]); /* a miss is NAN */
        rays->range_m[i] = met ? range_m : rays->range_m[i];
        rays->cover[i] = met ? cover : rays->cover[i];
        set_if(met, &rays->normal, i, (range_m * rays->ray.x[i] - (float)to_centre_m.x) / radius_m,
               (range_m * rays->ray.y[i] - (float)to_centre_m.y) / radius_m,
               (range_m * rays->ray.z[i] - (float)to_centre_m.z) / radius_m);
    }
}

/* A ray is inside a convex body from the last face that it enters to the first that it leaves. */
TILE_LOOP static void trace_convex(tile *rays, const scene_solid *body)
{
    const int count = rays->count;
    const int cover = (int)body->cover;
    float enter_m[TILE_RAYS] = {0};
    float leave_m[TILE_RAYS];
    tile_vectors normal = {0};
    for (int i = 0; i < count; i++)
        leave_m[i] = rays->range_m[i];
    for (int face = 0; face < body->face_count; face++) {
        const xyz outward = body->faces[face].normal;
        const float depth_m =
            (float)(body->faces[face].offset_m - xyz_dot(outward, rays->origin_m));
        for (int i = 0; i < count; i++) {
            const float closing = dot_at(&rays->ray, i, outward) + 1e-20F; /* never -0 */
            const float range_m = depth_m / closing;
            const bool enters = (closing < 0) & (range_m > enter_m[i]);
            const bool leaves = (closing > 0) & (range_m < leave_m[i]);
            enter_m[i] = enters ? range_m : enter_m[i];
            leave_m[i] = leaves ? range_m : leave_m[i];
            set_if(enters, &normal, i, (float)outward.x, (float)outward.y, (float)outward.z);
        }
    }
    for (int i = 0; i < count; i++) {
        const bool met = (enter_m[i] > 0) & (enter_m[i] < leave_m[i]);
        rays->range_m[i] = met ? enter_m[i] : rays->range_m[i];
        rays->cover[i] = met ? cover : rays->cover[i];
        set_if(met, &rays->normal, i, normal.x[i], normal.y[i], normal.z[i]);
    }
}

void trace_solid(tile *rays, const scene_solid *solid)
{
    if (solid->face_count)
        trace_convex(rays, solid);
    else
        trace_ball(rays, solid);
}

trace_hit trace_ray(const scene *world, xyz origin_m, xyz unit_ray)
{
    tile one = {.count = 1,
                .origin_m = origin_m,
                .ray = {{(float)unit_ray.x}, {(float)unit_ray.y}, {(float)unit_ray.z}}};
    trace_ground(&one, world);
    for (int solid = 0; solid < world->solid_count; solid++)
        trace_solid(&one, &world->solids[solid]);
    const xyz normal = {one.normal.x[0], one.normal.y[0], one.normal.z[0]};
    return (trace_hit){.cover = (scene_cover)one.cover[0],
                       .point_m = xyz_along(origin_m, unit_ray, one.range_m[0]),
                       .normal = normal,
                       .slope_deg = atan2(hypot(normal.x, normal.y), -normal.z) / RAD_PER_DEG};
}

trace_hit trace_pixel(const scene *world, const alight_camera *camera, const alight_pose *pose,
                      double x_px, double y_px)
{
    const viewpoint view = optics_viewpoint(pose);
    return trace_ray(world, view.centre_m, optics_to_world(&view, optics_ray(camera, x_px, y_px)));
}
