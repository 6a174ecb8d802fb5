/* A pose says where the pelvis, the ankles and the wrists are, and the knees and elbows follow. So
 * whatever should touch the ground does, in every variation. */
#include "sim/targets/skeleton.h"

#include "sim/targets/curve.h"

static const double thigh_m = 0.42, shin_m = 0.42, upper_arm_m = 0.30, forearm_m = 0.255;
static const double hip_half_m = 0.085, shoulder_up_m = 0.478, neck_up_m = 0.60, head_m = 0.228;

typedef struct {
    const person_look *look;
    random_stream random;
    skeleton bones;
} poser;

static double between(poser *at, double low, double high)
{
    return random_uniform(&at->random, low, high);
}

/* A lean to the right, then forward, then a turn to the left. */
static mat3 turned(double right_rad, double forward_rad, double left_rad)
{
    return mat3_mul(rotation_from_vector((vec3){0, 0, left_rad}),
                    mat3_mul(rotation_from_vector((vec3){0, forward_rad, 0}),
                             rotation_from_vector((vec3){right_rad, 0, 0})));
}

static double head_scale(const person_look *look)
{
    return pow(1.75 / look->height_m, 0.6) * (1 - 0.04 * look->feminine);
}

double skeleton_scale(const person_look *look)
{
    return look->height_m /
           (SOLE_DOWN_M + shin_m + thigh_m + neck_up_m + head_m * head_scale(look));
}

rigid skeleton_spine(const skeleton *bones, double up_m)
{
    enum { STEPS = 5 };
    rigid local = rigid_identity();
    for (int step = 0; step < STEPS; step++) {
        const double share = ease(up_m * (step + 0.5) / STEPS, 0, 0.55);
        local.rotation = rotation_from_vector(vec3_scale(bones->bend_rad, share));
        local.translation = rigid_apply(local, (vec3){0, 0, up_m / STEPS});
    }
    local.rotation = rotation_from_vector(vec3_scale(bones->bend_rad, ease(up_m, 0, 0.55)));
    return rigid_mul(bones->pelvis, local);
}

/* Two bones that get as near to the goal as they can, with their joint toward `pole`. */
static limb reach(vec3 root, vec3 goal, vec3 pole, double upper_m, double lower_m)
{
    const vec3 along = vec3_unit(vec3_sub(goal, root));
    const double span_m =
        fmin(fmax(vec3_norm(vec3_sub(goal, root)), 0.15), upper_m + lower_m - 1e-4);
    const double foot_m = (square(span_m) + square(upper_m) - square(lower_m)) / (2 * span_m);
    const vec3 hinge = vec3_unit(vec3_cross(pole, along)), out = vec3_cross(along, hinge);
    const double rise_m = sqrt(square(upper_m) - square(foot_m));
    return (limb){root, vec3_step(vec3_step(root, along, foot_m), out, rise_m),
                  vec3_step(root, along, span_m), hinge};
}

static vec3 hip(const skeleton *bones, int side)
{
    return rigid_apply(bones->pelvis, (vec3){0, side_sign(side) * hip_half_m, 0});
}

static vec3 shoulder(const poser *at, int side)
{
    const double half_m = 0.168 * (1 - 0.1 * at->look->feminine) * sqrt(at->look->girth);
    return rigid_apply(skeleton_spine(&at->bones, shoulder_up_m),
                       (vec3){-0.005, side_sign(side) * half_m, 0});
}

static void put_leg(poser *at, int side, vec3 ankle, vec3 knee_toward)
{
    at->bones.legs[side] = reach(hip(&at->bones, side), ankle, knee_toward, thigh_m, shin_m);
}

static void put_arm(poser *at, int side, vec3 wrist, vec3 elbow_toward)
{
    limb *arm = &at->bones.arms[side];
    *arm = reach(shoulder(at, side), wrist, elbow_toward, upper_arm_m, forearm_m);
    arm->hinge = vec3_scale(arm->hinge, -1); /* elbows bend the other way */
}

/* Both vectors are for a left arm, from its shoulder and in the chest's axes. */
static void gesture(poser *at, int side, vec3 wrist, vec3 elbow_toward)
{
    const mat3 chest = skeleton_spine(&at->bones, shoulder_up_m).rotation;
    wrist.y *= side_sign(side);
    elbow_toward.y *= side_sign(side);
    put_arm(at, side, vec3_add(shoulder(at, side), mat3_apply(chest, wrist)),
            mat3_apply(chest, elbow_toward));
}

static void put_head(poser *at, double nod_rad, double left_rad)
{
    const rigid neck = skeleton_spine(&at->bones, neck_up_m + 0.02);
    const rigid skull = {mat3_mul(neck.rotation, turned(0, nod_rad, left_rad)), neck.translation};
    const vec3 centre = {0.018, 0, head_m / 2 * at->bones.head_scale - 0.02};
    at->bones.head = (rigid){skull.rotation, rigid_apply(skull, centre)};
}

/* Turns a foot, and returns where its ankle is when the heel or the toe is on the ground. */
static vec3 put_foot(poser *at, int side, double x_m, double out_m, double tiptoe_rad,
                     double splay_rad)
{
    at->bones.feet[side] = turned(0, tiptoe_rad, side_sign(side) * splay_rad);
    const double lever_m = tiptoe_rad > 0 ? SOLE_TOE_M : SOLE_HEEL_M;
    return (vec3){x_m, side_sign(side) * out_m,
                  SOLE_DOWN_M * cos(tiptoe_rad) + lever_m * sin(tiptoe_rad)};
}

/* Raises the pelvis until one leg is straight. */
static void stand_on(poser *at, const vec3 ankles[2])
{
    double rise_m = INFINITY;
    for (int side = 0; side < 2; side++) {
        const vec3 gap = vec3_sub(ankles[side], hip(&at->bones, side));
        rise_m = fmin(
            rise_m, gap.z + sqrt(square(thigh_m + shin_m - 0.002) - square(gap.x) - square(gap.y)));
    }
    at->bones.pelvis.translation.z += rise_m;
    for (int side = 0; side < 2; side++)
        put_leg(at, side, ankles[side], mat3_apply(at->bones.feet[side], (vec3){1, 0, 0}));
}

static void hang_arm(poser *at, int side, double swing_rad)
{
    const double length_m = between(at, 0.525, 0.548) - 0.06 * fmax(swing_rad, 0);
    const double out_m =
        between(at, 0.055, 0.11) + 0.12 * (at->look->girth - 1) + 0.03 * at->look->feminine;
    const vec3 way = vec3_unit((vec3){sin(swing_rad), out_m / length_m, -cos(swing_rad)});
    gesture(at, side, vec3_scale(way, length_m), (vec3){-1, 0.35, 0});
}

static void idle_arm(poser *at, int side, int habit)
{
    static const vec3 habits[][2] = {
        {{0.03, 0.02, -0.39}, {-0.3, 1, 0}},     /* on the hip */
        {{0.28, -0.10, -0.20}, {-0.3, 0.4, -1}}, /* holding a phone */
        {{0.08, -0.01, -0.48}, {-1, 0.8, 0}},    /* at a pocket */
        {{0.20, -0.20, -0.23}, {0.2, 1, -0.8}},  /* folded */
        {{0.12, 0.24, 0.30}, {0, 1, -0.7}},      /* waving */
        {{0.47, 0.22, -0.04}, {0, 0.5, -1}},     /* pointing */
    };
    if (habit >= (int)G_N_ELEMENTS(habits)) {
        hang_arm(at, side, between(at, -0.03, 0.2));
        return;
    }
    vec3 wrist = habits[habit][0];
    wrist.x *= between(at, 0.95, 1.1) * sqrt(at->look->girth);
    wrist.z += between(at, -0.025, 0.025);
    gesture(at, side, wrist, habits[habit][1]);
}

static void stand(poser *at)
{
    const double weight = between(at, -1, 1), apart_m = between(at, 0.1, 0.19);
    const double ahead_m = between(at, -0.11, 0.11);
    at->bones.pelvis = (rigid){turned(0.05 * weight, 0, -0.8 * ahead_m), {0.01, 0.04 * weight, 0}};
    at->bones.bend_rad = (vec3){-0.08 * weight, between(at, -0.03, 0.1), 0};
    at->bones.bend_rad.z = between(at, -0.2, 0.2);
    vec3 ankles[2];
    for (int side = 0; side < 2; side++)
        ankles[side] = put_foot(at, side, side_sign(side) * ahead_m - 0.02, apart_m, 0,
                                between(at, 0.05, 0.4));
    stand_on(at, ankles);
    const int habit = random_below(&at->random, 13), busy = random_below(&at->random, 2);
    const bool both = habit == 3 || (habit < 3 && random_chance(&at->random, 0.5));
    for (int side = 0; side < 2; side++)
        idle_arm(at, side, both || side == busy ? habit : INT_MAX);
    const double nod_rad = habit == 1 ? 0.4 : between(at, -0.25, 0.15);
    put_head(at, nod_rad, between(at, -0.5, 0.5));
}

static void walk(poser *at, double strides)
{
    const double phase = 2 * M_PI * strides, half_step_m = between(at, 0.24, 0.32);
    at->bones.pelvis = (rigid){turned(0, 0.04, -0.1 * cos(phase)), {0, 0.015 * sin(phase), 0}};
    at->bones.bend_rad = (vec3){0, between(at, 0, 0.12), 0.2 * cos(phase)};
    vec3 ankles[2];
    for (int side = 0; side < 2; side++) {
        const double ahead = side_sign(side) * cos(phase),
                     lift = fmax(-side_sign(side) * sin(phase), 0);
        const double tiptoe_rad =
            0.55 * ease(ahead - 0.5 * lift, -0.3, -1.1) - 0.25 * ease(ahead, 0.5, 1);
        ankles[side] = put_foot(at, side, half_step_m * ahead - 0.03, 0.08, tiptoe_rad, 0.1);
        ankles[side].z += 0.06 * lift;
    }
    stand_on(at, ankles);
    const double swing_rad = between(at, 0.2, 0.42);
    for (int side = 0; side < 2; side++)
        hang_arm(at, side, 0.07 - side_sign(side) * swing_rad * cos(phase));
    const double nod_rad = between(at, -0.1, 0.2);
    put_head(at, nod_rad, between(at, -0.3, 0.3));
}

static void squat(poser *at)
{
    const double tiptoe_rad = fmax(between(at, -0.4, 0.6), 0), lean_rad = between(at, 0.2, 0.45);
    const double seat_m = between(at, 0.26, 0.38) + 0.13 * tiptoe_rad,
                 stagger_m = between(at, -0.08, 0.08);
    at->bones.pelvis = (rigid){turned(0, lean_rad, 0), {-0.2 + 0.12 * tiptoe_rad, 0, seat_m}};
    at->bones.bend_rad = (vec3){0, between(at, 0.25, 0.5), 0};
    at->bones.bend_rad.z = between(at, -0.2, 0.2);
    const double apart_m = between(at, 0.12, 0.2), splay_rad = between(at, 0.2, 0.5);
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side);
        put_leg(at, side, put_foot(at, side, sign * stagger_m, apart_m, tiptoe_rad, splay_rad),
                (vec3){1, sign * splay_rad, 0.6});
        const vec3 knee = at->bones.legs[side].joint;
        const vec3 wrists[] = {vec3_add(knee, (vec3){-0.04, 0, 0.09}),
                               {knee.x + 0.2, sign * 0.06, knee.z + 0.04},
                               {knee.x + 0.12, sign * 0.08, 0.2}};
        put_arm(at, side, wrists[random_below(&at->random, 3)], (vec3){-0.5, sign, -0.3});
    }
    const double nod_rad = between(at, -0.65, -0.1);
    put_head(at, nod_rad, between(at, -0.4, 0.4));
}

static void lie(poser *at)
{
    const bool propped = random_chance(&at->random, 0.35);
    at->bones.pelvis = (rigid){turned(0, M_PI / 2, 0), {0, 0, 0.098 * at->look->girth}};
    at->bones.bend_rad = (vec3){between(at, -0.15, 0.15), propped ? -0.62 : -0.03, 0};
    const int drawn_up = random_below(&at->random, 5);
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side), splay_rad = between(at, 0, 0.17);
        const double length_m = side == drawn_up ? between(at, 0.62, 0.78) : 0.836;
        put_leg(at, side,
                (vec3){-length_m * cos(splay_rad), sign * (hip_half_m + length_m * sin(splay_rad)),
                       0.07},
                side == drawn_up ? (vec3){0, sign, -0.08} : (vec3){0, 0.4 * sign, -1});
        at->bones.feet[side] =
            mat3_mul(turned(sign * between(at, 0.7, 1.2), 0, 0), turned(0, 2.45, 0));
        static const vec2 wrists[] = {{0.36, -0.1}, {0.24, 0.1}, {0.48, 0.12}, {-0.5, 0.17}};
        const vec2 wrist = wrists[propped ? 0 : 1 + random_below(&at->random, 3)];
        const vec3 from = shoulder(at, side);
        put_arm(
            at, side,
            (vec3){from.x + wrist.x, from.y + sign * (wrist.y + between(at, -0.03, 0.06)), 0.035},
            propped ? (vec3){-0.5, 0.4 * sign, -1} : (vec3){0, sign, -0.2});
    }
    const double cheek = side_sign(random_below(&at->random, 2)),
                 left_rad = cheek * between(at, 1, 1.35);
    put_head(at, propped ? -0.5 : 0, propped ? 0.2 * left_rad : left_rad);
}

static vec3 jitter(poser *at, vec3 middle, double by_m)
{
    middle.x += between(at, -by_m, by_m);
    middle.y += between(at, -by_m, by_m);
    middle.z += between(at, -by_m, by_m);
    return middle;
}

static void glance(poser *at, double nod_rad)
{
    const vec3 turn = jitter(at, (vec3){nod_rad, 0, 0}, 0.3);
    put_head(at, turn.x, 2 * turn.y);
}

/* Puts an ankle, and turns the foot as the shin is turned. */
static void swing_leg(poser *at, int side, vec3 ankle, vec3 knee_toward)
{
    put_leg(at, side, ankle, knee_toward);
    const limb *leg = &at->bones.legs[side];
    const vec3 up = vec3_unit(vec3_sub(leg->joint, leg->end)),
               ahead = vec3_unit(
                   vec3_cross(vec3_cross(vec3_sub(leg->root, leg->end), knee_toward), up));
    at->bones.feet[side] = mat3_transpose(mat3_from_rows(ahead, vec3_cross(up, ahead), up));
}

/* On the ground: legs out, knees up or cross-legged. */
static void sit(poser *at)
{
    const double lean_rad = between(at, -0.6, 0.1);
    at->bones.pelvis = (rigid){turned(0, lean_rad, 0), {-0.2, 0, 0.11}};
    at->bones.bend_rad = jitter(at, (vec3){0, 0.3, 0}, 0.2);
    const bool crossed = random_chance(&at->random, 0.3);
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side), out_m = between(at, 0.2, 0.66);
        if (crossed)
            swing_leg(at, side, (vec3){0.1 + 0.1 * side, -0.1 * sign, 0.06},
                      (vec3){0.4, sign, 0.3});
        else
            swing_leg(at, side, (vec3){out_m, sign * between(at, 0.08, 0.35), 0.08},
                      (vec3){0, 0.3 * sign, 1});
        const vec3 behind = {-0.55, 0.3 * sign, 0.04};
        put_arm(at, side, lean_rad < -0.35 ? behind : jitter(at, at->bones.legs[side].joint, 0.08),
                (vec3){-0.6, sign, -0.3});
    }
    glance(at, 0.1);
}

static void sit_on_seat(poser *at)
{
    at->bones.pelvis = (rigid){turned(0, between(at, -0.25, 0.2), 0), {0, 0, SEAT_M + 0.09}};
    at->bones.bend_rad = jitter(at, (vec3){0, 0.2, 0}, 0.2);
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side), out_m = between(at, 0.25, 0.65);
        put_leg(at, side, put_foot(at, side, out_m, between(at, 0.07, 0.25), 0, 0.2),
                (vec3){1, 0.25 * sign, 1});
        put_arm(at, side, jitter(at, (vec3){0.28, 0.12 * sign, 0.72}, 0.08),
                (vec3){-0.6, sign, -0.5});
    }
    glance(at, 0.1);
}

/* The head is toward -x. */
static void lie_on_back(poser *at)
{
    at->bones.pelvis = (rigid){turned(0, -M_PI / 2, 0), {0, 0, 0.1 * at->look->girth}};
    at->bones.bend_rad = (vec3){between(at, -0.3, 0.3), 0.03, 0};
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side), splay_rad = between(at, -0.05, 0.45);
        const double length_m = fmin(between(at, 0.4, 1.5), 0.835);
        swing_leg(at, side,
                  (vec3){length_m * cos(splay_rad), sign * (hip_half_m + length_m * sin(splay_rad)),
                         0.07},
                  (vec3){0, sign * between(at, 0, 1.5), 1});
        const double out_rad = between(at, -0.4, 3), arm_m = fmin(between(at, 0.25, 0.8), 0.55);
        const vec3 from = shoulder(at, side);
        put_arm(at, side,
                (vec3){from.x + arm_m * cos(out_rad), from.y + sign * arm_m * sin(out_rad),
                       out_rad < 0.1 ? 0.25 : 0.04},
                (vec3){sin(out_rad), sign * (0.3 + fabs(cos(out_rad))), -0.1});
    }
    glance(at, 0.1);
}

/* From straight to curled up. */
static void lie_on_side(poser *at)
{
    const int upper = random_below(&at->random, 2);
    const double sign = side_sign(upper), curl = between(at, 0, 1);
    at->bones.pelvis = (rigid){turned(sign * M_PI / 2, 0, 0), {0, 0, 0.16 * at->look->girth}};
    at->bones.bend_rad = (vec3){0, 0.7 * curl, 0};
    for (int side = 0; side < 2; side++) {
        const double high_m = side == upper ? 0.15 : 0.06;
        const double length_m = 0.83 - 0.45 * curl * between(at, 0.6, 1);
        swing_leg(at, side, (vec3){between(at, -0.15, 0.3), sign * length_m, high_m},
                  (vec3){1, 0, -0.1});
        const vec3 from = shoulder(at, side), by = jitter(at, (vec3){0.3, 0, 0}, 0.15);
        put_arm(at, side, (vec3){from.x + by.x, from.y + 2 * by.y, high_m}, (vec3){0.2, sign, 0});
    }
    put_head(at, 0.4 * curl, 0);
}

static void bend_over(poser *at)
{
    stand(at);
    const vec3 ankles[2] = {at->bones.legs[0].end, at->bones.legs[1].end};
    at->bones.pelvis = (rigid){turned(0, between(at, 0.4, 1.1), 0), {-0.15, 0, 0}};
    at->bones.bend_rad = jitter(at, (vec3){0, 0.4, 0}, 0.2);
    stand_on(at, ankles);
    for (int side = 0; side < 2; side++)
        put_arm(at, side, vec3_add(shoulder(at, side), jitter(at, (vec3){0.05, 0, -0.45}, 0.18)),
                (vec3){-1, side_sign(side), 0});
    glance(at, -0.1);
}

/* From upright to on all fours. */
static void kneel(poser *at)
{
    const double lean_rad = between(at, 0, 1.3), seat_m = between(at, 0.3, 0.48);
    at->bones.pelvis = (rigid){turned(0, lean_rad, 0), {0, 0, seat_m}};
    at->bones.bend_rad = jitter(at, (vec3){0, 0.15, 0}, 0.15);
    const double knee_m = sqrt(square(thigh_m) - square(seat_m - 0.065));
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side);
        swing_leg(at, side, (vec3){knee_m - shin_m, sign * between(at, 0.08, 0.2), 0.12},
                  (vec3){1, 0.1 * sign, -0.5});
        put_arm(at, side, vec3_add(shoulder(at, side), jitter(at, (vec3){0.15, 0, -0.5}, 0.12)),
                (vec3){-1, sign, 0});
    }
    glance(at, -0.3 * lean_rad);
}

/* Arms out, up or ahead. */
static void reach_out(poser *at)
{
    stand(at);
    const bool alike = random_chance(&at->random, 0.6);
    vec3 way = {0};
    for (int side = 0; side < 2; side++) {
        if (side == 0 || !alike) {
            const double up_rad = between(at, -0.8, 1.3), ahead_rad = between(at, -0.2, 1.6);
            way = (vec3){cos(up_rad) * sin(ahead_rad), cos(up_rad) * cos(ahead_rad), sin(up_rad)};
        }
        gesture(at, side, vec3_scale(way, between(at, 0.42, 0.58)), (vec3){-0.7, 0.1, -0.7});
    }
    glance(at, -0.3);
}

static void run(poser *at, double strides)
{
    const double phase = 2 * M_PI * strides;
    at->bones.pelvis = (rigid){turned(0, between(at, 0.08, 0.3), 0), {0, 0, 0.88}};
    at->bones.bend_rad = (vec3){0, 0.1, 0.3 * cos(phase)};
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side), ahead = sign * cos(phase);
        const double lift_m = 0.3 * fmax(-sign * sin(phase), 0) + 0.2 * fmax(-ahead, 0);
        swing_leg(at, side, (vec3){0.5 * ahead - 0.1, 0.09 * sign, 0.09 + lift_m},
                  (vec3){1, 0, 0.1});
        gesture(at, side, (vec3){0.12 - 0.24 * ahead, 0.05, -0.28 - 0.06 * ahead},
                (vec3){-1, 0.4, -0.5});
    }
    glance(at, -0.2);
}

static void cycle(poser *at, double strides)
{
    const double phase = 2 * M_PI * strides;
    at->bones.pelvis = (rigid){turned(0, between(at, 0.15, 0.6), 0), {-0.2, 0, 1}};
    at->bones.bend_rad = (vec3){0, 0.3, 0};
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side);
        swing_leg(
            at, side,
            (vec3){0.17 * sign * cos(phase) - 0.05, 0.13 * sign, 0.38 + 0.17 * sign * sin(phase)},
            (vec3){1, 0.1 * sign, 0.3});
        put_arm(at, side, (vec3){0.38, 0.25 * sign, 1.05}, (vec3){-0.5, sign, -0.5});
    }
    glance(at, -0.4);
}

skeleton skeleton_pose(const person_look *look, person_pose pose)
{
    static void (*const still[POSE_KINDS])(poser *) = {
        [POSE_STANDING] = stand,      [POSE_SQUATTING] = squat,    [POSE_PRONE] = lie,
        [POSE_SITTING] = sit,         [POSE_SEATED] = sit_on_seat, [POSE_SUPINE] = lie_on_back,
        [POSE_ON_SIDE] = lie_on_side, [POSE_BENDING] = bend_over,  [POSE_KNEELING] = kneel,
        [POSE_REACHING] = reach_out};
    static void (*const moving[POSE_KINDS])(poser *, double) = {
        [POSE_WALKING] = walk, [POSE_RUNNING] = run, [POSE_CYCLING] = cycle};
    poser at = {look, random_seeded(pose.seed), {.head_scale = head_scale(look)}};
    if (moving[pose.kind])
        moving[pose.kind](&at, pose.strides);
    else
        still[pose.kind](&at);
    return at.bones;
}
