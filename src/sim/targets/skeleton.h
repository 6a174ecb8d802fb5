/* A posed skeleton on level ground at z = 0, facing x with its left toward y. Every skeleton has
 * the bones of an adult of 1.75 m, and is scaled later. */
#ifndef ALIGHT_SIM_TARGETS_SKELETON_H
#define ALIGHT_SIM_TARGETS_SKELETON_H

#include "geometry/rigid.h"
#include "sim/targets/look.h"

typedef enum {
    POSE_STANDING,
    POSE_SQUATTING,
    POSE_PRONE,
    POSE_WALKING,
    POSE_SITTING,
    POSE_SEATED, /* on something SEAT_M high */
    POSE_SUPINE,
    POSE_ON_SIDE,
    POSE_BENDING,
    POSE_KNEELING,
    POSE_REACHING,
    POSE_RUNNING,
    POSE_CYCLING,
    POSE_KINDS
} pose_kind;

enum { POSE_COUNT = POSE_SITTING }; /* of the first ones, which an orbit can take */

#define SEAT_M 0.44

typedef struct {
    pose_kind kind;
    uint64_t seed;  /* picks the stance, and what the arms and the head do */
    double strides; /* walked so far, each of two steps */
} person_pose;

typedef struct {
    vec3 root, joint, end; /* shoulder, elbow and wrist; or hip, knee and ankle */
    vec3 hinge;            /* the joint's axis: the person's left when the limb hangs */
} limb;

typedef struct {
    rigid pelvis;  /* between the hip joints */
    vec3 bend_rad; /* of the whole spine, as a turn in the pelvis's frame */
    rigid head;    /* at its centre */
    double head_scale;
    limb arms[2], legs[2]; /* left, right */
    mat3 feet[2];
} skeleton;

/* The shoe's sole, from the ankle. */
#define SOLE_HEEL_M (-0.06)
#define SOLE_TOE_M 0.18
#define SOLE_DOWN_M 0.085

skeleton skeleton_pose(const person_look *look, person_pose pose);

/* The trunk's frame this far up the spine from the hip joints. */
rigid skeleton_spine(const skeleton *bones, double up_m);

/* What makes the skeleton as tall as the person. */
double skeleton_scale(const person_look *look);

static inline double side_sign(int side)
{
    return side == 0 ? 1 : -1;
}

#endif
