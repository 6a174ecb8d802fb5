/* A clothed person in a scene. */
#ifndef ALIGHT_SIM_TARGETS_PERSON_H
#define ALIGHT_SIM_TARGETS_PERSON_H

#include "sim/targets/skeleton.h"
#include "sim/targets/spot.h"

const char *pose_name(pose_kind kind);

/* Mostly standing or walking. */
person_pose pose_random(random_stream *random);

/* At real size on level ground at z = 0, facing x, with the hips about over the origin. The caller
 * frees it.
 */
sim_mesh *person_mesh(const person_look *look, person_pose pose);

/* Returns the object, whose label's centre is the middle of the body's bounds. */
int person_add(sim_scene *scene, const person_look *look, person_pose pose, target_spot spot);

/* The same without detail finer than this, which is quicker to build and label. */
int person_add_coarse(sim_scene *scene, const person_look *look, person_pose pose, target_spot spot,
                      double detail_m);

#endif
