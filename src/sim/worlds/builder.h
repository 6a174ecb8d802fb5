/* What the parts of a world share while it is built. */
#ifndef ALIGHT_SIM_WORLDS_BUILDER_H
#define ALIGHT_SIM_WORLDS_BUILDER_H

#include "sim/worlds/cladding.h"
#include "sim/worlds/land.h"
#include "sim/worlds/pick.h"

struct sim_world {
    sim_land land;
    plot_index solids; /* the outline of all that stands */
    GArray *buildings; /* of world_building */
};

typedef enum { DETAIL_NEAR, DETAIL_MIDDLE, DETAIL_FAR } detail_level;

typedef enum {
    PLANT_BROADLEAF,
    PLANT_CONIFER,
    PLANT_PALM,
    PLANT_BARE,
    PLANT_BUSH,
    PLANT_HEDGE,
    PLANT_TUFT,
    PLANTS
} plant_kind;

enum { PLANT_VARIANTS = 3, FINISH_VARIANTS = 6, CAR_KINDS = 4, ROCK_VARIANTS = 3 };

/* Made when first wanted. */
typedef struct {
    bool is_made;
    int model;
    double radius_m, height_m;
} stock_model;

typedef struct {
    sim_scene *scene;
    sim_world *world;
    const roof_rules *roofs;
    bool without_buildings;
    detail_level detail;
    random_stream stock; /* only ever forked, so that the order of making does not matter */
    sim_mesh *mesh;      /* all that is not placed */
    stock_model plants[PLANTS][PLANT_VARIANTS], cars[CAR_KINDS], rocks[ROCK_VARIANTS];
    int finishes[2][CLADDINGS][FINISH_VARIANTS];     /* without and with windows; 0 until made */
    int leaves, glass, lacquer, weathered, pool;     /* materials for the pen's colour to tint */
    int vegetation, vehicles, clutter, walls, water; /* objects */
} world_builder;

void builder_init(world_builder *builder, sim_scene *scene, sim_world *world,
                  const world_options *options, random_stream stock);

/* Level, on the ground. */
rigid builder_stand(const world_builder *builder, vec2 at_m, double turn_rad);

/* Leaning with the ground. */
rigid builder_rest(const world_builder *builder, vec2 at_m, double turn_rad);

/* Whether a disc is inside the world, dry, and outside the clearing; and also off the roads and
 * clear of all that stands. */
bool builder_may_use(const world_builder *builder, vec2 at_m, double radius_m);
bool builder_has_room(const world_builder *builder, vec2 at_m, double radius_m);

void builder_occupy(world_builder *builder, plot outline, double top_m);
void builder_paint(world_builder *builder, plot outline, plot_cover cover, random_stream *random);

/* Sets the pen for what is added to the mesh next. */
void builder_pen(world_builder *builder, int object, int material, rgb colour);

/* One of this world's finishes in a cladding, as a material. */
int builder_finish(world_builder *builder, cladding kind, bool has_windows, random_stream *random);

/* Keeps a mesh as a model, and measures it. */
stock_model builder_stock(world_builder *builder, const sim_mesh *mesh);
void builder_place(world_builder *builder, const stock_model *stock, rigid frame, double scale,
                   rgb tint, int object);

static inline vec2 frame_point(rigid frame, double x_m, double y_m)
{
    const vec3 point = rigid_apply(frame, (vec3){x_m, y_m, 0});
    return (vec2){point.x, point.y};
}

static inline rigid frame_moved(rigid frame, double x_m, double y_m, double turn_rad)
{
    return rigid_mul(frame, frame_at((vec3){x_m, y_m, 0}, turn_rad));
}

static inline double frame_turn_rad(rigid frame)
{
    return atan2(frame.rotation.m[1][0], frame.rotation.m[0][0]);
}

#endif
