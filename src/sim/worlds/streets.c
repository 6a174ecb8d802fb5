#include "sim/worlds/districts.h"
#include "sim/worlds/props.h"

void district_streets(world_builder *builder, const land_block *block, random_stream *random)
{
    const double space_m = 6.5; /* that a car takes */
    for (int axis = 0; axis < 2; axis++) {
        const road_kind kind =
            builder->world->land.layout.roads[axis][block->index[0]][block->index[1]];
        if (kind < ROAD_LANE)
            continue;
        const double centre_m = block->low[axis], half_m = road_half_width_m(kind);
        const double parked = kind == ROAD_STREET ? random_uniform(random, 0, 0.4) : 0;
        const int spaces = (int)((block->high[!axis] - block->low[!axis] - 20) / space_m);
        for (int i = 0; i < spaces; i++) {
            const double along_m = block->low[!axis] + 13 + space_m * i, side = pick_sign(random);
            const bool is_parked = random_chance(random, parked);
            const double across_m = centre_m + side * (is_parked ? half_m - 1.05 : 1.4);
            const vec2 at_m = district_beside(builder, axis, across_m, along_m);
            const vec2 ahead_m =
                district_beside(builder, axis, across_m, along_m + (axis ? -side : side));
            const double heading_rad = atan2(ahead_m.y - at_m.y, ahead_m.x - at_m.x);
            if (is_parked || random_chance(random, 0.06))
                car_add(builder, at_m, heading_rad, random);
            if (kind == ROAD_STREET && i % 5 == 1)
                prop_lamp_post(
                    builder,
                    district_beside(builder, axis, centre_m + side * (half_m + 0.5), along_m),
                    heading_rad + M_PI / 2);
        }
    }
}
