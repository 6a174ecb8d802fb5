/* Traces a packet of rays, and looks up what they hit. */
#ifndef ALIGHT_SIM_RENDER_HITS_H
#define ALIGHT_SIM_RENDER_HITS_H

#include "sim/render/lanes.h"
#include "sim/scene/scene.h"

typedef struct {
    lanes3 origin, direction; /* unit */
    float depth_per_m[LANES]; /* along the camera's axis, per metre along the ray */
    float spread_rad[LANES];  /* of the sample */
    float time_s;             /* the shot's */
    bool is_tile;             /* a square of pixel centres; false from view_rays() */
} ray_packet;

/* A ray that hits nothing has object 0, material -1, and finite values for the rest. */
typedef struct {
    lanes3 position;
    lanes3 face_normal, normal; /* the triangle's and the smooth one, on the ray's side */
    lanes3 colour, u_gradient, v_gradient;
    float u[LANES], v[LANES], distance_m[LANES], footprint_m[LANES];
    int object[LANES], material[LANES];
    uint32_t facet[LANES]; /* differs across any edge that could need anti-aliasing */
    float time_s;
    bool scattered; /* the hits are not neighbours on a few triangles */
} hit_packet;

void hits_find(const sim_scene *scene, const ray_packet *rays, hit_packet *hits);

/* Sets a lane's weight to 0 if something lies within reach_m of its hit, in a unit direction. Lanes
 * whose weight is not positive are not traced. */
void hits_shadow(const sim_scene *scene, const hit_packet *hits, const lanes3 *direction,
                 const float reach_m[LANES], float weight[LANES]);

#endif
