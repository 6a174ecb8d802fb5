/* The ground of a world: its shape (land.c), and its colour and its water's (land_paint.c). */
#ifndef ALIGHT_SIM_WORLDS_LAND_H
#define ALIGHT_SIM_WORLDS_LAND_H

#include "sim/render/paint.h"
#include "sim/worlds/covers.h"
#include "sim/worlds/world.h"

typedef struct {
    layout_rules layout;
    double least_dry, most_dry;
    double hills_m, hills_wide_m; /* their height and their width */
    double mountains_m;           /* on the horizon */
    double wooded;                /* how much wild land is, from -1 to 1 */
    bool has_water;
} land_kind;

typedef struct {
    const land_kind *kind;
    const sim_scene *scene;
    land_layout layout;
    land_palette palette;
    plot_index plots; /* painted on the ground */
    double radius_m, clearing_m, pond_m;
    double incline;  /* its rise for each metre east */
    double origin_m; /* of the hills, which is taken off every height */
    double water_m;  /* -INFINITY without water */
    rgb water;
    const sim_texture *const *photos;
    int photo_count;
    double photo_m;
} sim_land;

const land_kind *land_kind_named(const char *name); /* NULL if there is none */

/* Adds the ground and the water to a scene, which the land must outlive. */
void land_build(sim_land *land, const land_kind *kind, const world_options *options,
                sim_scene *scene, random_stream *random);
void land_clear(sim_land *land);

/* Above 0 among trees. */
static inline float land_woodedness(const sim_land *land, land_use use, const grain *noise)
{
    const float wild = (float)land->kind->wooded + 0.6F * band(noise, 2, AT_256M, AT_32M);
    const float is_wild = (float)(use == USE_WILD), tame = (float)(2 * (use == USE_WOOD) - 1);
    return is_wild * wild + (1 - is_wild) * tame;
}

sim_material land_desert_material(const sim_land *land, sim_scene *scene, random_stream *random);

/* The context is the land. */
material_painter land_paint, land_paint_water;
ground_reader land_shows;

/* A user's photo, mirrored at its edges, with its width on size_m. */
rgb photo_paint(const sim_texture *photo, float u_m, float v_m, float pixel_m, float size_m);

#endif
