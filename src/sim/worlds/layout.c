#include "sim/worlds/layout.h"

#include "sim/worlds/pick.h"

vec2 layout_to_world(const land_layout *layout, plan_point point)
{
    float u = point.at[0], v = point.at[1];
    v -= layout->bend_m[1] * sway(u * layout->bend_per_m[1] + layout->bend_phase[1]);
    u -= layout->bend_m[0] * sway(v * layout->bend_per_m[0] + layout->bend_phase[0]);
    return (vec2){u * layout->turn_cos - v * layout->turn_sin,
                  v * layout->turn_cos + u * layout->turn_sin};
}

double layout_heading_rad(const land_layout *layout, plan_point point)
{
    const vec2 from = layout_to_world(layout, (plan_point){{point.at[0] - 1, point.at[1]}});
    const vec2 to = layout_to_world(layout, (plan_point){{point.at[0] + 1, point.at[1]}});
    return atan2(to.y - from.y, to.x - from.x);
}

static land_use choose_use(const land_layout *layout, const layout_rules *rules, int column,
                           int row, random_stream *random)
{
    const double distance_m = hypot((column - LAYOUT_MIDDLE) * rules->block_m[0],
                                    (row - LAYOUT_MIDDLE) * rules->block_m[1]);
    if (distance_m <= rules->centre_m * random_uniform(random, 0.75, 1.25))
        return rules->centre;
    /* Most blocks follow their district, so that woods and housing come in stretches. */
    random_stream district =
        random_seeded(hash_cell((column + row / 2) / 2, row / 2, layout->seed));
    return (land_use)pick_weighted(random_chance(random, 0.7) ? &district : random, rules->shares,
                                   USES);
}

static road_kind choose_road(const layout_rules *rules, land_use one, land_use other, bool is_lane,
                             random_stream *random)
{
    if (one == USE_CITY || other == USE_CITY)
        return ROAD_STREET;
    if (use_is_settled(one) || use_is_settled(other))
        return is_lane && rules->town_road < ROAD_LANE ? ROAD_LANE : rules->town_road;
    if (is_lane)
        return ROAD_LANE;
    return random_chance(random, rules->tracks) ? ROAD_TRACK : ROAD_NONE;
}

static void draw_lines(land_layout *layout, const layout_rules *rules, random_stream *random)
{
    const double turn_rad = random_uniform(random, 0, 2 * M_PI);
    layout->turn_cos = (float)cos(turn_rad);
    layout->turn_sin = (float)sin(turn_rad);
    for (int axis = 0; axis < 2; axis++) {
        const double wavelength_m = rules->block_m[0] * random_uniform(random, 2.5, 5);
        const double shear = rules->bend * random_uniform(random, 0.3, 1);
        layout->bend_per_m[axis] = (float)(1 / wavelength_m);
        layout->bend_m[axis] = (float)(shear * wavelength_m / 8);
        layout->bend_phase[axis] = (float)random_uniform(random, 0, 1);
        layout->block_m[axis] = (float)rules->block_m[axis];
    }
    const plan_point origin = layout_to_plan(layout, (vec2){0, 0});
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i <= LAYOUT_SIDE; i++) {
            const double blocks = i - LAYOUT_SIDE / 2.0 - 0.5 + random_uniform(random, -0.1, 0.1);
            layout->lines_m[axis][i] = origin.at[axis] + (float)blocks * layout->block_m[axis];
        }
}

void layout_draw(land_layout *layout, const layout_rules *rules, random_stream *random)
{
    layout->seed = (uint32_t)random_bits(random);
    draw_lines(layout, rules, random);
    for (int i = 0; i < LAYOUT_SIDE; i++)
        for (int j = 0; j < LAYOUT_SIDE; j++) {
            const land_use use = choose_use(layout, rules, i, j, random);
            layout->uses[i][j] = (uint8_t)use;
            for (int axis = 0; axis < 2; axis++) {
                const int line_index = axis ? j : i;
                if (line_index == 0)
                    continue;
                const uint32_t bits = hash_cell(line_index, axis, layout->seed + 1);
                const land_use before = layout->uses[i - !axis][j - axis];
                layout->roads[axis][i][j] = (uint8_t)choose_road(
                    rules, use, before, hash_share(bits, 0) < rules->lanes, random);
            }
        }
}

land_block layout_block(const land_layout *layout, int column, int row)
{
    return (land_block){{column, row},
                        layout->uses[column][row],
                        hash_cell(column, row, layout->seed + 2),
                        {layout->lines_m[0][column], layout->lines_m[1][row]},
                        {layout->lines_m[0][column + 1], layout->lines_m[1][row + 1]}};
}

land_block layout_block_at(const land_layout *layout, plan_point point)
{
    int index[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *lines_m = layout->lines_m[axis], at_m = point.at[axis];
        const int guess = clamp_int(floor_int((at_m - lines_m[0]) * (1 / layout->block_m[axis])), 1,
                                    LAYOUT_SIDE - 2);
        index[axis] = guess - (at_m < lines_m[guess]) + (at_m >= lines_m[guess + 1]);
    }
    return layout_block(layout, index[0], index[1]);
}

float road_half_width_m(road_kind kind)
{
    static const float half_widths_m[] = {0, 1.6F, 2.9F, 3.7F};
    return half_widths_m[kind];
}

/* The road on one of the two grid lines through a corner. One that ends there ends round. */
static road_spot road_through(const land_layout *layout, const int corner[2], int axis,
                              plan_point point)
{
    const float offset_m = point.at[axis] - layout->lines_m[axis][corner[axis]];
    const float past_m = point.at[!axis] - layout->lines_m[!axis][corner[!axis]];
    const road_kind after = layout->roads[axis][corner[0]][corner[1]];
    const road_kind before = layout->roads[axis][corner[0] - axis][corner[1] - !axis];
    const road_kind here = past_m >= 0 ? after : before, there = past_m >= 0 ? before : after;
    road_spot road = {here, offset_m, point.at[!axis], 1e3F, 1e3F};
    if (here != ROAD_NONE)
        road.outside_m = fabsf(offset_m) - road_half_width_m(here);
    if (there > here) {
        const float end_m = sqrtf(offset_m * offset_m + past_m * past_m) - road_half_width_m(there);
        if (end_m < road.outside_m) {
            road.kind = there;
            road.outside_m = end_m;
        }
    }
    return road;
}

road_spot layout_road_at(const land_layout *layout, const land_block *block, plan_point point)
{
    int corner[2];
    for (int axis = 0; axis < 2; axis++) {
        const bool high = 2 * point.at[axis] > block->low[axis] + block->high[axis];
        corner[axis] = clamp_int(block->index[axis] + high, 1, LAYOUT_SIDE - 1);
    }
    const road_spot a = road_through(layout, corner, 0, point);
    const road_spot b = road_through(layout, corner, 1, point);
    bool first = a.outside_m < b.outside_m;
    if (a.kind != b.kind && (a.kind > b.kind ? a : b).outside_m < 0)
        first = a.kind > b.kind;
    road_spot road = first ? a : b;
    road.crossing_m = first ? b.outside_m : a.outside_m;
    if (a.kind == b.kind) { /* rounds the kerb between them */
        const float overlap = max_float(1 - fabsf(a.outside_m - b.outside_m) / 5, 0);
        road.outside_m -= 1.25F * overlap * overlap;
    }
    return road;
}

static inline void parcel_grid(const land_block *block, int counts[2])
{
    if (use_is_settled(block->use)) {
        const float frontage_m = block->use == USE_CITY ? 36 : 17 + 6 * hash_share(block->bits, 0);
        counts[0] = max_int(floor_int((block->high[0] - block->low[0] - 10) / frontage_m), 1);
        counts[1] = 2;
        return;
    }
    const int strips = block->use == USE_FIELDS ? 1 + (int)((block->bits >> 8) % 3) : 1;
    counts[0] = block->bits & 1U ? 1 : strips;
    counts[1] = block->bits & 1U ? strips : 1;
}

int block_parcel_count(const land_block *block)
{
    int counts[2];
    parcel_grid(block, counts);
    return counts[0] * counts[1];
}

/* Lots stand back from the middle of the roads around them. */
static float setback_m(const land_block *block)
{
    return use_is_settled(block->use) ? 6 : 0;
}

static inline land_parcel parcel_of(const land_block *block, const int counts[2],
                                    const int index[2])
{
    land_parcel parcel = {.bits = hash_cell(index[0], index[1], block->bits)};
    const float inset_m = setback_m(block);
    for (int axis = 0; axis < 2; axis++) {
        const float size_m = (block->high[axis] - block->low[axis] - 2 * inset_m) / counts[axis];
        parcel.low[axis] = block->low[axis] + inset_m + size_m * index[axis];
        parcel.high[axis] = parcel.low[axis] + size_m;
    }
    parcel.long_axis = parcel.high[1] - parcel.low[1] > parcel.high[0] - parcel.low[0];
    return parcel;
}

land_parcel block_parcel(const land_block *block, int index)
{
    int counts[2];
    parcel_grid(block, counts);
    return parcel_of(block, counts, (int[]){index % counts[0], index / counts[0]});
}

static int parcel_index(const land_block *block, const int counts[2], float inset_m,
                        plan_point point, int axis)
{
    const float share = (point.at[axis] - block->low[axis] - inset_m) /
                        (block->high[axis] - block->low[axis] - 2 * inset_m);
    return clamp_int(floor_int(share * counts[axis]), 0, counts[axis] - 1);
}

static void take_parcel(const land_layout *layout, const plan_packet *points, int first,
                        float left[LANES], parcel_lanes *out)
{
    const plan_point start = plan_lane(points, first);
    const land_block block = layout_block_at(layout, start);
    int counts[2];
    parcel_grid(&block, counts);
    const float inset_m = setback_m(&block);
    const int index[] = {parcel_index(&block, counts, inset_m, start, 0),
                         parcel_index(&block, counts, inset_m, start, 1)};
    out->block = block;
    out->parcel = parcel_of(&block, counts, index);
    EACH_LANE {
        const plan_point point = plan_lane(points, i);
        const int apart = abs(parcel_index(&block, counts, inset_m, point, 0) - index[0]) +
                          abs(parcel_index(&block, counts, inset_m, point, 1) - index[1]) +
                          (block_inset_m(&block, point) > 0 ? 0 : abs(i - first));
        out->here[i] = left[i] * (apart == 0 ? 1.0F : 0.0F);
        left[i] -= out->here[i];
    }
}

ALIGHT_VECTORISED int layout_sort(const land_layout *layout, const plan_packet *points,
                                  const float wanted[LANES], parcel_lanes parcels[LANES])
{
    _Alignas(64) float left[LANES];
    EACH_LANE
        left[i] = wanted[i];
    int count = 0;
    for (int first; (first = first_positive(left)) < LANES;)
        take_parcel(layout, points, first, left, &parcels[count++]);
    return count;
}
