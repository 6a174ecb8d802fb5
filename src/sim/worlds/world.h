/* Whole landscapes by name, for any recipe to build on. docs/worlds.md describes them. */
#ifndef ALIGHT_SIM_WORLDS_WORLD_H
#define ALIGHT_SIM_WORLDS_WORLD_H

#include "base/random.h"
#include "sim/scene/scene.h"

typedef struct sim_world sim_world;

enum { WORLD_MAX_RADIUS_M = 1500 };

extern const char *const world_names[]; /* ends with NULL */

typedef enum {
    CLAD_CONCRETE,
    CLAD_BRICK,
    CLAD_TILE,
    CLAD_SHINGLE,
    CLAD_WOOD,
    CLAD_METAL,
    CLAD_STRAW,
    CLADDINGS
} cladding;

/* Restricts a world to few, simple buildings, whose roofs have only these slopes and materials. */
typedef struct {
    int slope_count, cladding_count;
    double slopes_deg[12];
    cladding claddings[CLADDINGS];
} roof_rules;

typedef struct {
    const char *name;
    double radius_m;         /* things stand this far out; beyond, the land is only painted */
    double clearing_m;       /* the radius of level, open ground around the origin, at z = 0 */
    bool paved_clearing;     /* with concrete, pavers, asphalt, gravel or dirt; not in the desert */
    double pond_m;           /* the radius of a pond at the origin, inside the clearing */
    double incline_deg;      /* tilts all the land, up toward the east */
    double nearest_m;        /* how close the camera comes, which sets the level of detail */
    bool without_buildings;  /* so that the world adds no `surface` to the labels */
    const roof_rules *roofs; /* NULL for any roof */
    const sim_texture *const *photos; /* cover some of the ground and the roofs */
    int photo_count;
    double photo_m; /* above 0, photos about this wide cover all the ground that is not paved */
} world_options;

/* A radius of 120 m, no clearing, and detail for a camera 10 m away. */
world_options world_defaults(const char *name);

/* Fills and describes a scene, which owns the result. NULL for an unknown name. The ground's
 * height is scene_ground_m(). */
const sim_world *world_build(sim_scene *scene, const world_options *options, random_stream *random,
                             alight_error *error);

/* Whether a disc is dry ground with nothing on or over it, and nowhere steeper than this. */
bool world_is_open(const sim_world *world, vec2 centre_m, double radius_m, double max_slope_deg);

/* The height of the ground, or of the water over it. */
double world_surface_m(const sim_world *world, vec2 at_m);

/* The ground, the water, or a bound on whatever stands within radius_m: a camera above is free. */
double world_top_m(const sim_world *world, vec2 centre_m, double radius_m);

typedef struct {
    const char *type;           /* "house", "flats", "hut", "petrol station", "barn", "shed" */
    vec3 eaves_centre_m;        /* in the world */
    double length_m, width_m;   /* of the main walls */
    double eaves_m;             /* above the ground */
    double reach_m;             /* every roof face is this near to eaves_centre_m */
    double slope_deg;           /* of every roof face */
    int first_face, face_count; /* their objects */
} world_building;

const world_building *world_buildings(const sim_world *world, int *count);

#endif
