/* How the land is divided: a grid of blocks, each with one use, and roads along their edges. The
 * grid is square in plan coordinates, which two gentle shears bend into the world's. */
#ifndef ALIGHT_SIM_WORLDS_LAYOUT_H
#define ALIGHT_SIM_WORLDS_LAYOUT_H

#include "base/random.h"
#include "base/simd.h"
#include "base/vec.h"
#include "sim/worlds/brush.h"

typedef enum {
    USE_CITY,
    USE_HOUSES,
    USE_MIXED, /* huts and houses */
    USE_HUTS,
    USE_PARK,
    USE_FIELDS,
    USE_WOOD,
    USE_WILD,
    USE_DESERT,
    USES
} land_use;

typedef enum { ROAD_NONE, ROAD_TRACK, ROAD_LANE, ROAD_STREET } road_kind;

typedef struct {
    land_use centre;      /* of the blocks near the origin */
    double centre_m;      /* how near */
    double shares[USES];  /* of the others */
    double block_m[2];    /* mean size along each axis */
    double bend;          /* the steepest shear */
    double lanes, tracks; /* the shares of grid lines with a lane, and of edges with a track */
    road_kind town_road;
} layout_rules;

enum { LAYOUT_SIDE = 96, LAYOUT_MIDDLE = LAYOUT_SIDE / 2 };

typedef struct {
    float at[2];
} plan_point;

typedef struct {
    uint32_t seed;
    float turn_cos, turn_sin;
    float bend_m[2], bend_per_m[2], bend_phase[2];
    float block_m[2];
    float lines_m[2][LAYOUT_SIDE + 1];
    uint8_t uses[LAYOUT_SIDE][LAYOUT_SIDE];
    uint8_t roads[2][LAYOUT_SIDE][LAYOUT_SIDE]; /* on a block's low edge across each axis */
} land_layout;

typedef struct {
    int index[2];
    land_use use;
    uint32_t bits;
    float low[2], high[2];
} land_block;

/* The origin is in the middle of a block. */
void layout_draw(land_layout *layout, const layout_rules *rules, random_stream *random);

static inline plan_point layout_to_plan(const land_layout *layout, vec2 world_m)
{
    const float x = (float)world_m.x, y = (float)world_m.y;
    float u = x * layout->turn_cos + y * layout->turn_sin;
    float v = y * layout->turn_cos - x * layout->turn_sin;
    u += layout->bend_m[0] * sway(v * layout->bend_per_m[0] + layout->bend_phase[0]);
    v += layout->bend_m[1] * sway(u * layout->bend_per_m[1] + layout->bend_phase[1]);
    return (plan_point){{u, v}};
}

vec2 layout_to_world(const land_layout *layout, plan_point point);
double layout_heading_rad(const land_layout *layout, plan_point point); /* of the first axis */

land_block layout_block(const land_layout *layout, int column, int row);
land_block layout_block_at(const land_layout *layout, plan_point point); /* the outermost go on */

static inline bool use_is_settled(land_use use)
{
    return use <= USE_HUTS;
}

/* How far inside its nearest edge a point is. */
static inline float box_inset_m(const float low[2], const float high[2], plan_point point)
{
    return min_float(min_float(point.at[0] - low[0], high[0] - point.at[0]),
                     min_float(point.at[1] - low[1], high[1] - point.at[1]));
}

static inline float block_inset_m(const land_block *block, plan_point point)
{
    return box_inset_m(block->low, block->high, point);
}

#define ROAD_REACH_M 7.5F /* from a centre line to the back of the pavement at a corner */

typedef struct {
    road_kind kind;
    float offset_m, along_m; /* from its centre line, and along it */
    float outside_m;         /* beyond its edge; negative on it */
    float crossing_m;        /* beyond the edge of the road that crosses it */
} road_spot;

float road_half_width_m(road_kind kind);
road_spot layout_road_at(const land_layout *layout, const land_block *block, plan_point point);

/* A block's parts: the lots of a settled one, in two rows back to back, or the fields of a farm. */
typedef struct {
    uint32_t bits;
    float low[2], high[2];
    int long_axis;
} land_parcel;

int block_parcel_count(const land_block *block);
land_parcel block_parcel(const land_block *block, int index);

typedef struct {
    _Alignas(64) float at[2][LANES];
} plan_packet;

static inline plan_point plan_lane(const plan_packet *points, int i)
{
    return (plan_point){{points->at[0][i], points->at[1][i]}};
}

/* The lanes of a packet that lie in one parcel. */
typedef struct {
    _Alignas(64) float here[LANES]; /* 1 or 0 */
    land_block block;
    land_parcel parcel;
} parcel_lanes;

/* Sorts the lanes where `wanted` is 1 by parcel, and returns how many parcels there are. */
int layout_sort(const land_layout *layout, const plan_packet *points, const float wanted[LANES],
                parcel_lanes parcels[LANES]);

static inline float parcel_inset_m(const land_parcel *parcel, plan_point point)
{
    return box_inset_m(parcel->low, parcel->high, point);
}

#endif
