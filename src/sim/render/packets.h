/* Sixteen rays at once. Without AVX-512 Embree would trace those one by one, so there it is given
 * eight and eight. */
#ifndef ALIGHT_SIM_RENDER_PACKETS_H
#define ALIGHT_SIM_RENDER_PACKETS_H

#include "sim/scene/parts.h"

/* `valid` is aligned like the rays. Whether they are coherent changes only the speed. */
void packet_intersect(const sim_scene *scene, const int *valid, struct RTCRayHit16 *query);
void packet_occlude(const sim_scene *scene, const int *valid, struct RTCRay16 *rays, bool coherent);

#endif
