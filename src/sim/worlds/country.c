#include "sim/worlds/buildings.h"
#include "sim/worlds/districts.h"
#include "sim/worlds/plants.h"
#include "sim/worlds/props.h"

/* Bushes and some trees along one edge of a rectangle, a little inside it. */
static void hedgerow(world_builder *builder, const float low[2], const float high[2], int axis,
                     double across_m, double tree_share, random_stream *random)
{
    const double step_m = builder->detail == DETAIL_FAR ? 2.6 : 2;
    const int steps = (int)((high[!axis] - low[!axis] - 12) / step_m);
    const double height_m = random_uniform(random, 2, 3.2);
    bool is_gap = false;
    for (int i = 0; i < steps; i++) {
        const vec2 at_m =
            district_beside(builder, axis, across_m + random_uniform(random, -0.4, 0.4),
                            low[!axis] + 6 + step_m * i);
        is_gap = random_chance(random, is_gap ? 0.75 : 0.03);
        if (is_gap || !builder_may_use(builder, at_m, 0))
            continue;
        if (random_chance(random, tree_share))
            plant_add(builder, PLANT_BROADLEAF, at_m, random_uniform(random, 6, 16), random);
        else
            plant_add(builder, PLANT_BUSH, at_m, height_m * random_uniform(random, 0.75, 1.25),
                      random);
    }
}

static void orchard(world_builder *builder, const land_parcel *field, random_stream *random)
{
    const double spacing_m = random_uniform(random, 5.5, 8);
    for (int i = 1; i < (int)((field->high[0] - field->low[0] - 4) / spacing_m); i++)
        for (int j = 1; j < (int)((field->high[1] - field->low[1] - 4) / spacing_m); j++) {
            const vec2 at_m = district_point(builder, field->low[0] + 4 + i * spacing_m,
                                             field->low[1] + 4 + j * spacing_m);
            if (random_chance(random, 0.95) && builder_has_room(builder, at_m, 0.5))
                plant_add(builder, PLANT_BROADLEAF, at_m,
                          spacing_m * random_uniform(random, 0.55, 0.75), random);
        }
}

static void farmstead(world_builder *builder, const land_block *block, random_stream *random)
{
    const rigid yard = district_frame(builder, block->low[0] + 34, block->low[1] + 28);
    if (!builder_has_room(builder, frame_point(yard, 0, 0), 20))
        return;
    plot outline = plot_rectangle(yard, 27, 27);
    outline.corner_m = 8;
    builder_paint(builder, outline, PLOT_DIRT, random);
    builder_paint(builder, plot_rectangle(yard, 12, 9), PLOT_GRAVEL, random);
    building_house(builder, frame_moved(yard, -14, -10, 0), 13, 8, random);
    building_barn(builder, frame_moved(yard, -3, 16, 0), random_uniform(random, 18, 30), 11,
                  random);
    building_barn(builder, frame_moved(yard, 18, -5, M_PI / 2), random_uniform(random, 12, 22), 9,
                  random);
    car_add(builder, frame_point(yard, 0, -4), random_uniform(random, 0, 2 * M_PI), random);
    for (int i = 0; i < 8; i++)
        plant_lone_tree(
            builder,
            frame_point(frame_moved(yard, 0, 0, random_uniform(random, 0, 2 * M_PI)), 28, 0),
            random_uniform(random, 7, 15), random);
}

void district_farm(world_builder *builder, const land_block *block, random_stream *random)
{
    const land_layout *layout = &builder->world->land.layout;
    if (!builder->roofs && layout->roads[1][block->index[0]][block->index[1]] &&
        random_chance(random, 0.25))
        farmstead(builder, block, random);
    const double hedged = 0.15 + 0.7 * hash_share(layout->seed, 2);
    for (int i = 0; i < block_parcel_count(block); i++) {
        random_stream own = random_fork(random, (uint64_t)i);
        const land_parcel field = block_parcel(block, i);
        const crop grown = field_crop(&field);
        if (grown == CROP_ORCHARD)
            orchard(builder, &field, &own);
        for (int left = random_below(&own, grown == CROP_STUBBLE ? 25 : 4); left > 0; left--) {
            const vec2 at_m = district_anywhere(builder, field.low, field.high, &own);
            if (grown == CROP_STUBBLE && builder_has_room(builder, at_m, 3))
                prop_bale(builder, at_m, random_uniform(&own, 0, M_PI));
            else if (grown == CROP_PASTURE)
                plant_lone_tree(builder, at_m, random_uniform(&own, 7, 17), &own);
        }
        for (int axis = 0; axis < 2; axis++) {
            const bool has_road = field.low[axis] <= block->low[axis] &&
                                  layout->roads[axis][block->index[0]][block->index[1]];
            if (random_chance(&own, hedged))
                hedgerow(builder, field.low, field.high, axis,
                         field.low[axis] + (has_road ? 7.5 : 0),
                         0.3 * pow(random_uniform(&own, 0, 1), 3), &own);
        }
    }
}

void district_park(world_builder *builder, const land_block *block, random_stream *random)
{
    prop_court(builder, district_frame(builder, block->low[0] + 28, block->low[1] + 25), random);
    const vec2 from_m = district_point(
        builder, random_uniform(random, block->low[0] + 55, block->high[0]), block->low[1]);
    const vec2 to_m = district_point(
        builder, random_uniform(random, block->low[0] + 55, block->high[0]), block->high[1]);
    const rigid path = frame_at((vec3){(from_m.x + to_m.x) / 2, (from_m.y + to_m.y) / 2, 0},
                                atan2(to_m.y - from_m.y, to_m.x - from_m.x));
    builder_paint(builder, plot_rectangle(path, vec2_distance(from_m, to_m) / 2, 1.3),
                  random_chance(random, 0.5) ? PLOT_GRAVEL : PLOT_DIRT, random);
    for (int clump = 0; clump < 11; clump++) {
        const rigid centre =
            builder_stand(builder, district_anywhere(builder, block->low, block->high, random), 0);
        for (int left = 1 + random_below(random, 6); left > 0; left--) {
            const vec2 at_m =
                frame_point(frame_moved(centre, 0, 0, 2.4 * left), 3.5 * (left - 1), 0);
            if (random_chance(random, 0.7))
                plant_lone_tree(builder, at_m, random_uniform(random, 6, 17), random);
            else if (builder_has_room(builder, at_m, 1.5))
                plant_add(builder, PLANT_BUSH, at_m, random_uniform(random, 1, 3), random);
        }
    }
}

static void wild_spot(world_builder *builder, land_use use, plan_point point,
                      const land_block *block, random_stream *random)
{
    const sim_land *land = &builder->world->land;
    const vec2 at_m = layout_to_world(&land->layout, point);
    if (!builder_may_use(builder, at_m, 0) ||
        layout_road_at(&land->layout, block, point).outside_m < 2)
        return;
    grain_packet packet;
    const grain noise = grain_at((float)at_m.x, (float)at_m.y, 1, land->layout.seed, &packet);
    const float wood = land_woodedness(land, use, &noise), thicket = band(&noise, 1, AT_64M, AT_8M);
    const double choice = random_uniform(random, 0, 1), size = random_uniform(random, 0, 1);
    if (wood > 0 && choice < 0.88) {
        const double firs =
            0.5 + band(&noise, 0, AT_256M, AT_64M) + (hash_share(land->layout.seed, 1) - 0.6) * 1.5;
        const plant_kind kind = choice < 0.025 ? PLANT_BARE
                                : random_chance(random, fmin(fmax(firs, 0.03), 0.93))
                                    ? PLANT_CONIFER
                                    : PLANT_BROADLEAF;
        const double stand_m = 12 + 3 * band(&noise, 1, AT_128M, AT_32M);
        plant_add(builder, kind, at_m,
                  stand_m * (0.6 + 0.65 * size) * (kind == PLANT_CONIFER ? 1.4 : 1), random);
    } else if (use == USE_DESERT ? choice < 0.2 + 0.15 * thicket
                                 : choice < 0.03 + 0.5 * ramp(thicket + wood, -0.1F, 1)) {
        plant_add(builder, PLANT_BUSH, at_m,
                  use == USE_DESERT ? 0.35 + square(size) : 0.8 + 2.5 * square(size), random);
    } else if (choice > 0.97 - (land->kind->mountains_m > 0 ? 0.2 * ramp(-thicket, -0.6F, 1) : 0)) {
        prop_rock(builder, at_m, 0.15 + 1.1 * pow(size, 4), random);
    } else if (use != USE_DESERT && choice > 0.6 && choice < 0.606) {
        plant_lone_tree(builder, at_m, 5 + 9 * size, random);
    } else if (builder->detail == DETAIL_NEAR && choice < 0.6) {
        plant_add(builder, PLANT_TUFT, at_m, 0.25 + 0.4 * size, random);
    }
}

void district_wild(world_builder *builder, const land_block *block, random_stream *random)
{
    const double spacing_m = 5.5;
    const int columns = (int)((block->high[0] - block->low[0]) / spacing_m);
    const int rows = (int)((block->high[1] - block->low[1]) / spacing_m);
    for (int i = 0; i < columns * rows; i++) {
        random_stream own = random_fork(random, (uint64_t)i);
        const int column = i % columns, row = i / columns;
        plan_point point;
        point.at[0] = block->low[0] + (block->high[0] - block->low[0]) *
                                          (float)(column + random_uniform(&own, 0, 1)) / columns;
        point.at[1] = block->low[1] + (block->high[1] - block->low[1]) *
                                          (float)(row + random_uniform(&own, 0, 1)) / rows;
        wild_spot(builder, block->use, point, block, &own);
    }
}
