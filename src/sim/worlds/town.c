#include "sim/worlds/buildings.h"
#include "sim/worlds/districts.h"
#include "sim/worlds/plants.h"
#include "sim/worlds/props.h"

/* A parcel as its owner sees it: x along the street from its middle, y back from the front. */
typedef struct {
    world_builder *builder;
    random_stream *random;
    land_parcel parcel;
    double facing; /* 1 if the street is on the low side, else -1 */
    double half_width_m, depth_m;
    double garden_m; /* how far back the garden starts; 0 without a house */
} town_lot;

static rigid lot_frame(const town_lot *lot, double x_m, double y_m)
{
    const land_parcel *parcel = &lot->parcel;
    const double front_m = lot->facing > 0 ? parcel->low[1] : parcel->high[1];
    const rigid frame =
        district_frame(lot->builder, parcel->low[0] + lot->half_width_m + lot->facing * x_m,
                       front_m + lot->facing * y_m);
    return frame_moved(frame, 0, 0, lot->facing > 0 ? 0 : M_PI);
}

static vec2 lot_point(const town_lot *lot, double x_m, double y_m)
{
    return frame_point(lot_frame(lot, x_m, y_m), 0, 0);
}

static double between(const town_lot *lot, double low, double high)
{
    return random_uniform(lot->random, low, high);
}

static vec2 lot_anywhere(const town_lot *lot, double from_y_m, double to_y_m)
{
    const double x_m = between(lot, -1, 1) * (lot->half_width_m - 1.5);
    return lot_point(lot, x_m, between(lot, from_y_m, to_y_m));
}

static void pave(const town_lot *lot, rigid frame, double half_x_m, double half_y_m,
                 plot_cover cover)
{
    builder_paint(lot->builder, plot_rectangle(frame, half_x_m, half_y_m), cover, lot->random);
}

static void enclose(const town_lot *lot, double from_y_m)
{
    static const uint32_t colours[] = {0x7d6650, 0x8c857a, 0xcfcdc6, 0x5b4c40, 0x7d6152};
    const double x_m = lot->facing * lot->half_width_m;
    const vec2 corners[] = {lot_point(lot, x_m, from_y_m), lot_point(lot, x_m, lot->depth_m),
                            lot_point(lot, -x_m, lot->depth_m)};
    for (int i = 0; i < (lot->facing > 0 ? 2 : 1); i++) {
        const double choice = between(lot, 0, 1), height_m = between(lot, 1.2, 1.9);
        if (choice < 0.35)
            plant_hedge(lot->builder, corners[i], corners[i + 1], height_m, lot->random);
        else if (choice < 0.88)
            prop_fence(lot->builder, corners[i], corners[i + 1], height_m,
                       rgb_hex(PICK(lot->random, colours)));
    }
}

static void plant_garden(const town_lot *lot, int most_trees, int most_bushes)
{
    world_builder *builder = lot->builder;
    for (int left = random_below(lot->random, most_trees + 1); left > 0; left--) {
        const double y_m = random_chance(lot->random, 0.3) ? 0.5 : lot->depth_m - 7;
        const vec2 at_m = lot_anywhere(lot, y_m, y_m + (y_m > 1 ? 7 : 2));
        plant_lone_tree(builder, at_m, between(lot, 4.5, builder->roofs ? 8 : 13), lot->random);
    }
    for (int left = random_below(lot->random, most_bushes + 1); left > 0; left--) {
        const vec2 at_m = lot_anywhere(lot, 0, lot->depth_m - 1);
        if (builder_has_room(builder, at_m, 0.6))
            plant_add(builder, PLANT_BUSH, at_m, between(lot, 0.7, 2.4), lot->random);
    }
    for (int left = random_below(lot->random, 4); left > 0; left--)
        prop_yard_thing(builder, lot_anywhere(lot, lot->depth_m / 2, lot->depth_m - 2),
                        lot->random);
}

static void back_garden(const town_lot *lot, double from_y_m)
{
    world_builder *builder = lot->builder;
    random_stream *random = lot->random;
    const double side = pick_sign(random), choice = between(lot, 0, 1);
    if (!builder->roofs && random_chance(random, 0.55))
        building_shed(builder, lot_frame(lot, side * (lot->half_width_m - 4), lot->depth_m - 3),
                      random);
    const rigid frame = lot_frame(lot, -side * 3, (from_y_m + lot->depth_m) / 2 + 0.5);
    if (!builder_has_room(builder, frame_point(frame, 0, 0), 3.2) || lot->depth_m - from_y_m < 7)
        return;
    if (choice < 0.25)
        prop_pool(builder, frame, random);
    else if (choice < 0.6)
        pave(lot, frame, between(lot, 2, 4), 2.2, PLOT_BED);
}

/* Bushes in a row, as along a wall or a fence. */
static void border(const town_lot *lot, vec2 from_m, vec2 to_m)
{
    const int count = (int)(vec2_distance(from_m, to_m) / 1.3);
    const double filled = between(lot, 0, 0.9), height_m = between(lot, 0.7, 1.9);
    for (int i = 0; i < count; i++) {
        const double share = (i + between(lot, 0.2, 0.8)) / count;
        const vec2 at_m = {from_m.x + share * (to_m.x - from_m.x),
                           from_m.y + share * (to_m.y - from_m.y)};
        if (random_chance(lot->random, filled) && builder_may_use(lot->builder, at_m, 2)) {
            plant_add(lot->builder, PLANT_BUSH, at_m, height_m * between(lot, 0.6, 1.3),
                      lot->random);
            builder_paint(lot->builder, plot_disc(at_m, 1.1), PLOT_SHADE, lot->random);
        }
    }
}

static void house_lot(town_lot *lot)
{
    static const plot_cover drives[] = {PLOT_CONCRETE, PLOT_CONCRETE, PLOT_PAVERS, PLOT_ASPHALT,
                                        PLOT_GRAVEL};
    random_stream *random = lot->random;
    const double length_m = between(lot, 10.5, fmin(2 * lot->half_width_m - 5.5, 17));
    const double width_m = between(lot, 7, fmin(length_m - 1, 10.5)), side = pick_sign(random);
    const double y_m = between(lot, 4, 6) + width_m / 2;
    const rigid frame = lot_frame(lot, -side * 1.3, y_m);
    const plot_cover cover = PICK(random, drives);
    if (!building_house(lot->builder, frame, length_m, width_m, random))
        return;
    lot->garden_m = y_m + width_m / 2 + 1;
    const rigid drive = frame_moved(frame, side * (length_m / 2 + 1.9), -y_m / 2 - 2, 0);
    pave(lot, drive, 1.7, y_m / 2 + 4, cover);
    pave(lot, frame_moved(frame, side * between(lot, 1, 3), -(y_m + width_m / 2) / 2 - 2, 0), 0.55,
         (y_m - width_m / 2) / 2 + 2, cover);
    pave(lot, frame_moved(frame, between(lot, -2, 2), width_m / 2 + 1.8, 0), between(lot, 2, 5),
         1.8, PICK(random, drives));
    if (random_chance(random, 0.65))
        car_add(lot->builder, frame_point(drive, 0, between(lot, 0, 3)),
                frame_turn_rad(frame) + side * M_PI / 2, random);
    border(lot, frame_point(frame, 0, -width_m / 2 - 1.2),
           frame_point(frame, -side * length_m / 2, -width_m / 2 - 1.2));
}

static void house_garden(const town_lot *lot)
{
    back_garden(lot, lot->garden_m);
    plant_garden(lot, 8, 6);
    const double x_m = lot->half_width_m - 1, y_m = lot->depth_m - 1, side = pick_sign(lot->random);
    border(lot, lot_point(lot, -x_m, y_m), lot_point(lot, x_m, y_m));
    border(lot, lot_point(lot, side * x_m, lot->garden_m), lot_point(lot, side * x_m, y_m));
    enclose(lot, between(lot, 0.5, 8));
}

static void car_park(const town_lot *lot, double depth_m)
{
    const double half_m = 1.25 * floor(lot->half_width_m / 1.25 - 1),
                 full = between(lot, 0.15, 0.85);
    const rigid frame = lot_frame(lot, 0, depth_m / 2 + 0.3);
    pave(lot, frame_moved(frame, 0, -depth_m / 2, 0), 3, 4, PLOT_ASPHALT);
    pave(lot, frame, half_m, depth_m / 2, PLOT_PARKING);
    static const double rows_m[] = {2.5, 13.5, 18.5};
    for (size_t row = 0; row < G_N_ELEMENTS(rows_m) && rows_m[row] < depth_m - 2; row++)
        for (int bay = 0; bay < (int)(half_m / 1.25); bay++)
            if (random_chance(lot->random, full))
                car_add(lot->builder,
                        frame_point(frame, 2.5 * bay + 1.25 - half_m, rows_m[row] - depth_m / 2),
                        frame_turn_rad(frame) + pick_sign(lot->random) * M_PI / 2, lot->random);
}

static void city_lot(const town_lot *lot, bool sells_petrol)
{
    world_builder *builder = lot->builder;
    const rigid middle = lot_frame(lot, 0, lot->depth_m / 2);
    const double choice = between(lot, 0, 1),
                 length_m = 2 * lot->half_width_m - between(lot, 6, 16);
    const double width_m = between(lot, 10, 15);
    if (sells_petrol) {
        pave(lot, frame_moved(middle, 0, -2, 0), lot->half_width_m - 1.5, lot->depth_m / 2 + 1,
             PLOT_CONCRETE);
        building_petrol_station(builder, middle, lot->random);
        car_add(builder, frame_point(middle, -12, 6), frame_turn_rad(middle) + M_PI / 2,
                lot->random);
        return;
    }
    if (choice < 0.15) {
        car_park(lot, 21);
    } else if (choice < 0.3) {
        pave(lot, frame_moved(middle, 0, -2, 0), lot->half_width_m - 1, lot->depth_m / 2 + 1,
             PLOT_ASPHALT);
        building_barn(builder, middle, length_m, width_m + 2, lot->random);
    } else {
        const rigid frame = lot_frame(lot, 0, choice < 0.65 ? 13 + width_m / 2 : 3 + width_m / 2);
        pave(lot, frame, length_m / 2 + 2, width_m / 2 + 3,
             choice < 0.5 ? PLOT_CONCRETE : PLOT_PAVERS);
        building_flats(builder, frame, length_m, width_m, lot->random);
        if (choice < 0.65)
            car_park(lot, 11);
    }
}

static void hut_lot(const town_lot *lot, bool has_house)
{
    world_builder *builder = lot->builder;
    random_stream *random = lot->random;
    const double y_m = between(lot, 6, 10);
    plot yard = plot_rectangle(lot_frame(lot, 0, y_m + 2), lot->half_width_m - 1, 10);
    yard.corner_m = 6;
    builder_paint(builder, yard, PLOT_DIRT, random);
    pave(lot, lot_frame(lot, between(lot, -4, 4), -1), 1.3, 6, PLOT_DIRT);
    if (has_house)
        building_house(builder, frame_moved(lot_frame(lot, 0, y_m), 0, 0, between(lot, -0.1, 0.1)),
                       between(lot, 8, 12), 7, random);
    for (int left = builder->roofs ? !has_house : 5; left > 0; left--) {
        const double x_m = between(lot, -1, 1) * (lot->half_width_m - 5);
        const vec2 at_m = lot_point(lot, x_m, between(lot, 3, lot->depth_m - 7));
        building_hut(builder, builder_stand(builder, at_m, between(lot, 0, M_PI)), random);
    }
    if (random_chance(random, 0.6))
        pave(lot, lot_frame(lot, 0, lot->depth_m - 3.2), between(lot, 3, 8), 3, PLOT_BED);
}

static town_lot lot_of(world_builder *builder, const land_block *block, int index,
                       random_stream *random)
{
    const land_parcel parcel = block_parcel(block, index);
    return (town_lot){.builder = builder,
                      .random = random,
                      .parcel = parcel,
                      .facing = 2 * index < block_parcel_count(block) ? 1 : -1,
                      .half_width_m = (parcel.high[0] - parcel.low[0]) / 2,
                      .depth_m = parcel.high[1] - parcel.low[1]};
}

/* All the buildings come before the gardens, or a neighbour's tree would take their room. */
void district_settle(world_builder *builder, const land_block *block, random_stream *random)
{
    const int count = block_parcel_count(block);
    const bool is_central = block->index[0] == LAYOUT_MIDDLE && block->index[1] == LAYOUT_MIDDLE;
    const int station = random_below(random, is_central ? count : 6 * count);
    g_autofree town_lot *lots = g_new(town_lot, count);
    for (int i = 0; i < count; i++) {
        town_lot *lot = &lots[i];
        *lot = lot_of(builder, block, i, random);
        if (block->use == USE_CITY)
            city_lot(lot, i == station);
        else if (random_chance(random, builder->roofs ? 0.5 : 0.04))
            continue;
        else if (block->use == USE_HOUSES)
            house_lot(lot);
        else
            hut_lot(lot, block->use == USE_MIXED && random_chance(random, 0.55));
    }
    for (int i = 0; i < count; i++) {
        if (lots[i].garden_m > 0) {
            house_garden(&lots[i]);
            continue;
        }
        if (block->use != USE_CITY || i != station)
            plant_garden(&lots[i], block->use == USE_HUTS ? 3 : 6, 8);
        if (random_chance(random, 0.5))
            enclose(&lots[i], block->use == USE_CITY ? lots[i].depth_m / 2 : 2);
    }
}
