/* An analytic world: a ground plane through the origin, with ponds on it and solids over it.
 * Adding past a capacity aborts. */
#ifndef ALIGHT_SUPPORT_SCENE_H
#define ALIGHT_SUPPORT_SCENE_H

#include "xyz.h"
#include <stdint.h>

typedef enum {
    COVER_SKY,
    COVER_GROUND,
    COVER_HOUSE,
    COVER_BOX,
    COVER_OVERHANG,
    COVER_TREE,
    COVER_STILL_WATER,    /* no texture */
    COVER_RIPPLING_WATER, /* a new texture in every frame */
    COVER_COUNT
} scene_cover;

enum { SCENE_MAX_FACES = 7, SCENE_MAX_SOLIDS = 4096, SCENE_MAX_PONDS = 4 };

/* Inside is where dot(normal, point) <= offset_m. */
typedef struct {
    xyz normal;
    double offset_m;
} scene_face;

/* The convex body inside all faces, which the ball bounds; without faces, the ball itself. */
typedef struct {
    scene_cover cover;
    xyz centre_m;
    double radius_m;
    int face_count;
    scene_face faces[SCENE_MAX_FACES];
} scene_solid;

typedef struct {
    scene_cover cover;
    double north_m, east_m, radius_m;
} scene_pond;

typedef struct {
    uint32_t seed;
    xyz ground_normal; /* points up */
    int solid_count, pond_count;
    scene_solid solids[SCENE_MAX_SOLIDS];
    scene_pond ponds[SCENE_MAX_PONDS];
} scene;

/* A rectangle on the map, by its centre. Its length lies along the bearing. */
typedef struct {
    double north_m, east_m, length_m, width_m, bearing_deg;
} scene_plot;

/* Bare ground that falls toward downhill_deg. The caller frees it with free(). */
scene *scene_create(uint32_t seed, double slope_deg, double downhill_deg);

double scene_ground_down_m(const scene *world, double north_m, double east_m);

/* The ridge runs along the plot's length. */
void scene_add_house(scene *world, scene_plot plot, double eaves_m, double pitch_deg);
void scene_add_box(scene *world, scene_plot plot, double height_m);
/* A thin slab in the air, with open ground under it. */
void scene_add_overhang(scene *world, scene_plot plot, double height_m);
/* A crown of about two dozen lumps. */
void scene_add_tree(scene *world, double north_m, double east_m, double radius_m, double height_m);
void scene_add_pond(scene *world, scene_pond pond);

#endif
