#include "scene.h"
#include "dice.h"
#include <stdlib.h>

static const xyz UP = {0, 0, -1};

static xyz slope_normal(double slope_deg, double downhill_deg)
{
    const xyz lean = xyz_along((xyz){0}, xyz_bearing(downhill_deg), sin(slope_deg * RAD_PER_DEG));
    return xyz_along(lean, UP, cos(slope_deg * RAD_PER_DEG));
}

scene *scene_create(uint32_t seed, double slope_deg, double downhill_deg)
{
    scene *world = calloc(1, sizeof *world);
    if (!world)
        abort();
    world->seed = dice_mix(seed + 1);
    world->ground_normal = slope_normal(slope_deg, downhill_deg);
    return world;
}

double scene_ground_down_m(const scene *world, double north_m, double east_m)
{
    return -xyz_dot(world->ground_normal, (xyz){north_m, east_m, 0}) / world->ground_normal.z;
}

static xyz above_ground(const scene *world, double north_m, double east_m, double height_m)
{
    return (xyz){north_m, east_m, scene_ground_down_m(world, north_m, east_m) - height_m};
}

static scene_solid *add_ball(scene *world, scene_cover cover, xyz centre_m, double radius_m)
{
    if (world->solid_count == SCENE_MAX_SOLIDS)
        abort();
    scene_solid *solid = &world->solids[world->solid_count++];
    *solid = (scene_solid){.cover = cover, .centre_m = centre_m, .radius_m = radius_m};
    return solid;
}

static void add_face(scene_solid *solid, xyz normal, xyz through_m)
{
    solid->faces[solid->face_count++] = (scene_face){normal, xyz_dot(normal, through_m)};
}

/* Four walls and a floor; the caller adds the top. */
static scene_solid *add_walls(scene *world, scene_cover cover, scene_plot plot, double floor_m,
                              double top_m)
{
    const xyz centre_m = above_ground(world, plot.north_m, plot.east_m, (floor_m + top_m) / 2);
    const xyz size_m = {plot.length_m, plot.width_m, top_m - floor_m};
    scene_solid *solid = add_ball(world, cover, centre_m, sqrt(xyz_dot(size_m, size_m)) / 2);
    for (int side = 0; side < 4; side++) {
        const xyz outward = xyz_bearing(plot.bearing_deg + 90 * side);
        const double across_m = side % 2 ? plot.width_m : plot.length_m;
        add_face(solid, outward, xyz_along(centre_m, outward, across_m / 2));
    }
    add_face(solid, (xyz){0, 0, 1}, above_ground(world, plot.north_m, plot.east_m, floor_m));
    return solid;
}

static const double FOUNDATION_M = -2; /* so that a wall meets sloping ground */

void scene_add_house(scene *world, scene_plot plot, double eaves_m, double pitch_deg)
{
    const double ridge_m = eaves_m + plot.width_m / 2 * tan(pitch_deg * RAD_PER_DEG);
    const xyz on_ridge_m = above_ground(world, plot.north_m, plot.east_m, ridge_m);
    scene_solid *house = add_walls(world, COVER_HOUSE, plot, FOUNDATION_M, ridge_m);
    add_face(house, slope_normal(pitch_deg, plot.bearing_deg + 90), on_ridge_m);
    add_face(house, slope_normal(pitch_deg, plot.bearing_deg - 90), on_ridge_m);
}

void scene_add_box(scene *world, scene_plot plot, double height_m)
{
    add_face(add_walls(world, COVER_BOX, plot, FOUNDATION_M, height_m), UP,
             above_ground(world, plot.north_m, plot.east_m, height_m));
}

void scene_add_overhang(scene *world, scene_plot plot, double height_m)
{
    add_face(add_walls(world, COVER_OVERHANG, plot, height_m - 0.2, height_m), UP,
             above_ground(world, plot.north_m, plot.east_m, height_m));
}

void scene_add_tree(scene *world, double north_m, double east_m, double radius_m, double height_m)
{
    enum { LUMPS = 24 };
    uint32_t dice = world->seed + (uint32_t)world->solid_count;
    const xyz centre_m = above_ground(world, north_m, east_m, height_m - radius_m);
    add_ball(world, COVER_TREE, centre_m, 0.75 * radius_m);
    for (int lump = 0; lump < LUMPS; lump++) {
        const double from_top_deg = acos(dice_between(&dice, -0.1, 1)) / RAD_PER_DEG;
        const xyz outward = slope_normal(from_top_deg, dice_between(&dice, 0, 360));
        add_ball(world, COVER_TREE, xyz_along(centre_m, outward, 0.72 * radius_m),
                 dice_between(&dice, 0.14, 0.28) * radius_m);
    }
}

void scene_add_pond(scene *world, scene_pond pond)
{
    if (world->pond_count == SCENE_MAX_PONDS)
        abort();
    world->ponds[world->pond_count++] = pond;
}
