#include "sim/targets/things.h"

#include "sim/targets/art.h"
#include "sim/worlds/pick.h"

typedef struct {
    sim_scene *scene;
    sim_mesh *mesh;
    random_stream *random;
} maker;

static double between(const maker *at, double low, double high)
{
    return random_uniform(at->random, low, high);
}

static void dye(const maker *at)
{
    at->mesh->colour =
        rgb_scale(rgb_hex(random_chance(at->random, 0.7) ? look_random_dye(at->random)
                                                         : look_any_colour(at->random)),
                  0.85);
}

static vec3 within(const maker *at, vec3 low, vec3 high)
{
    low.x = between(at, low.x, high.x);
    low.y = between(at, low.y, high.y);
    low.z = between(at, low.z, high.z);
    return low;
}

static void upright(const maker *at, double from_m, double to_m, double from_radius_m,
                    double to_radius_m)
{
    mesh_tube(at->mesh, (vec3){0, 0, from_m}, (vec3){0, 0, to_m}, from_radius_m, to_radius_m, 10);
}

static void block(const maker *at, vec3 centre, vec3 half)
{
    mesh_box(at->mesh, vec3_sub(centre, half), vec3_add(centre, half));
}

/* Rough lumps in a heap; `motley` is the chance of a new colour for each. */
static void lumps(const maker *at, int count, double radius_m, double motley)
{
    for (; count > 0; count--) {
        const vec3 radii =
            vec3_scale(within(at, (vec3){0.6, 0.5, 0.4}, (vec3){1.5, 1, 1.2}), radius_m);
        vec3 centre = vec3_scale(within(at, (vec3){-1.5, -0.8, 0}, (vec3){1.5, 0.8, 0}), radius_m);
        centre.z = 0.6 * radii.z;
        const guint first = at->mesh->points->len;
        mesh_ellipsoid(at->mesh, centre, radii, 8);
        for (guint i = first; i < at->mesh->points->len; i++) {
            mesh_point *point = mesh_point_at(at->mesh, i);
            point->colour = rgb_scale(point->colour, between(at, 0.6, 1.15));
            for (int axis = 0; axis < 3; axis++)
                point->position[axis] +=
                    (float)(0.12 * radius_m) * sinf(37 * point->position[(axis + 1) % 3]);
        }
        if (random_chance(at->random, motley))
            dye(at);
    }
}

static void bin(const maker *at)
{
    const double radius_m = between(at, 0.17, 0.32), height_m = between(at, 0.5, 1.1);
    const bool round = random_chance(at->random, 0.55);
    if (round)
        upright(at, 0, height_m, 0.85 * radius_m, radius_m);
    else
        block(at, (vec3){0, 0, height_m / 2}, (vec3){radius_m, 0.9 * radius_m, height_m / 2});
    dye(at);
    if (round)
        upright(at, height_m, height_m + 0.03, radius_m * between(at, 0.5, 1.05), 0.5 * radius_m);
    else
        block(at, (vec3){0, 0, height_m}, (vec3){1.05 * radius_m, radius_m, 0.03});
}

static void post(const maker *at)
{
    const double radius_m = between(at, 0.03, 0.09), height_m = between(at, 1.1, 3);
    upright(at, 0, height_m, radius_m, radius_m);
    dye(at);
    const vec3 half = within(at, (vec3){0.02, 0.1, 0.1}, (vec3){0.18, 0.3, 0.3});
    if (random_chance(at->random, 0.5))
        block(at, (vec3){0, 0, height_m}, half);
    else if (random_chance(at->random, 0.6))
        mesh_ellipsoid(at->mesh, (vec3){0, 0, height_m}, (vec3){half.y, half.y, half.z}, 8);
}

static void bollard(const maker *at)
{
    const double radius_m = between(at, 0.06, 0.16), height_m = between(at, 0.5, 1.2);
    upright(at, 0, height_m, radius_m, radius_m);
    if (random_chance(at->random, 0.3)) /* a hydrant */
        mesh_tube(at->mesh, (vec3){0, -0.22, 0.7 * height_m}, (vec3){0, 0.22, 0.7 * height_m}, 0.06,
                  0.06, 6);
    else
        dye(at);
    mesh_ellipsoid(at->mesh, (vec3){0, 0, height_m}, (vec3){radius_m, radius_m, radius_m}, 8);
}

static void cone(const maker *at)
{
    const double height_m = between(at, 0.3, 0.9), radius_m = 0.2 * height_m;
    const rgb colour = pick_near(at->random, (rgb){0.75F, 0.12F, 0.02F}, 0.25);
    block(at, (vec3){0, 0, 0.015}, (vec3){1.3 * radius_m, 1.3 * radius_m, 0.015});
    for (int band = 0; band < 3; band++) {
        at->mesh->colour = band == 1 ? rgb_grey(0.75) : colour;
        upright(at, band * height_m / 3, (band + 1) * height_m / 3, radius_m * (1 - 0.28 * band),
                radius_m * (0.72 - 0.28 * band));
    }
}

static void bags(const maker *at)
{
    const int count = 1 + random_below(at->random, 4);
    lumps(at, count, between(at, 0.12, 0.26), 0.6);
}

static void stones(const maker *at)
{
    at->mesh->colour = pick_near(at->random, (rgb){0.26F, 0.24F, 0.21F}, 0.8);
    const int count = 1 + random_below(at->random, 3);
    lumps(at, count, between(at, 0.12, 0.36), 0);
}

static void shrub(const maker *at)
{
    const rgb green =
        rgb_mix((rgb){0.025F, 0.06F, 0.02F}, (rgb){0.16F, 0.13F, 0.05F}, square(between(at, 0, 1)));
    const double radius_m = between(at, 0.18, 0.45), half_m = between(at, 0.2, 0.9);
    for (int leaf = 0; leaf < 220; leaf++) {
        const vec3 out =
            vec3_scale(vec3_unit(within(at, (vec3){-1, -1, -1}, (vec3){1, 1, 1})), 0.9);
        const vec3 centre = {radius_m * out.x, radius_m * out.y, half_m * (1 + out.z)},
                   leaf_m = {0.12, 0.12, 0.12};
        vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = within(at, vec3_sub(centre, leaf_m), vec3_add(centre, leaf_m));
        at->mesh->colour = pick_near(at->random, green, 0.4);
        mesh_polygon(at->mesh, corners, 3);
    }
}

static void fallen_log(const maker *at)
{
    const double radius_m = between(at, 0.07, 0.2), half_m = between(at, 0.4, 0.9);
    if (random_chance(at->random, 0.7))
        at->mesh->colour = pick_near(at->random, (rgb){0.17F, 0.12F, 0.08F}, 0.7);
    mesh_tube(at->mesh, (vec3){-half_m, 0, radius_m}, (vec3){half_m, 0, radius_m}, radius_m,
              0.8 * radius_m, 7);
    for (int left = random_below(at->random, 4); left > 0; left--)
        mesh_tube(at->mesh, (vec3){0.25 * left - 0.5, 0, radius_m},
                  within(at, (vec3){-0.6, -0.6, 0}, (vec3){0.6, 0.6, 0.3}), 0.05, 0.025, 5);
}

static void boxes(const maker *at)
{
    for (int left = 1 + random_below(at->random, 3); left > 0; left--) {
        const vec3 half = within(at, (vec3){0.1, 0.08, 0.05}, (vec3){0.35, 0.25, 0.4});
        block(at, within(at, (vec3){-0.2, -0.2, half.z}, (vec3){0.2, 0.2, half.z}), half);
        dye(at);
    }
}

/* Or a bench. */
static void chair(const maker *at)
{
    const double half_m = random_chance(at->random, 0.35) ? 0.7 : 0.23;
    block(at, (vec3){0.04, 0, SEAT_M - 0.02}, (vec3){0.22, half_m, 0.02});
    block(at, (vec3){-0.25, 0, SEAT_M + 0.25}, (vec3){0.02, half_m, 0.17});
    for (int leg = 0; leg < 4; leg++)
        block(at, (vec3){leg & 1 ? 0.22 : -0.22, leg & 2 ? half_m : -half_m, SEAT_M / 2},
              (vec3){0.02, 0.02, SEAT_M / 2});
}

static void bicycle(const maker *at)
{
    static const vec3 tubes[][2] = {
        {{-0.2, 0, 0.92}, {0, 0, 0.3}},      {{0, 0, 0.3}, {0.38, 0, 0.85}},
        {{-0.16, 0, 0.8}, {0.38, 0, 0.88}},  {{0.36, 0, 1.03}, {0.58, 0, 0.34}},
        {{-0.16, 0, 0.8}, {-0.48, 0, 0.34}}, {{0.38, -0.3, 1.03}, {0.38, 0.3, 1.03}}};
    for (size_t i = 0; i < G_N_ELEMENTS(tubes); i++)
        mesh_tube(at->mesh, tubes[i][0], tubes[i][1], 0.02, 0.02, 4);
    at->mesh->colour = rgb_grey(0.02);
    block(at, (vec3){-0.22, 0, 0.92}, (vec3){0.12, 0.07, 0.02});
    for (int piece = 0; piece < 24; piece++) {
        const double hub_m = piece < 12 ? -0.48 : 0.58, from_rad = piece * M_PI / 6,
                     to_rad = from_rad + M_PI / 6;
        mesh_tube(at->mesh, (vec3){hub_m + 0.32 * cos(from_rad), 0, 0.34 + 0.32 * sin(from_rad)},
                  (vec3){hub_m + 0.32 * cos(to_rad), 0, 0.34 + 0.32 * sin(to_rad)}, 0.022, 0.022,
                  4);
    }
}

static void stripe(const maker *at)
{
    uint32_t inks[3] = {look_any_colour(at->random), 0xeeeeea, 0};
    inks[2] = look_random_dye(at->random);
    cairo_t *art = art_begin(64, inks[0]);
    cairo_rotate(art, M_PI / 4 * random_below(at->random, 3));
    const int count = 4 + random_below(at->random, 12);
    art_bands(art, count, inks, 1 + random_below(at->random, 3));
    const sim_material material = art_finish(at->scene, art, (art_wear){.amount = 0.1});
    at->mesh->material = scene_material(at->scene, &material);
    at->mesh->colour = rgb_grey(1);
}

static void towel(const maker *at)
{
    const vec3 half = within(at, (vec3){0.5, 0.3, 0}, (vec3){0.9, 0.5, 0});
    stripe(at);
    mesh_card(at->mesh, (vec3){-half.x, -half.y, 0.02}, (vec3){2 * half.x, 0, 0},
              (vec3){0, 2 * half.y, 0});
}

static void barrier(const maker *at)
{
    const vec3 size = within(at, (vec3){0.5, 0.15, 0.8}, (vec3){1, 0.7, 1.2});
    for (int side = -1; side <= 1; side += 2)
        block(at, (vec3){side * size.x, 0, size.z / 2}, (vec3){0.025, 0.05, size.z / 2});
    stripe(at);
    mesh_card(at->mesh, (vec3){-size.x, 0, size.z}, (vec3){2 * size.x, 0, 0},
              (vec3){0, 0, -size.y});
}

static void parasol(const maker *at)
{
    const double radius_m = between(at, 0.6, 1.1);
    upright(at, 0, 2.2, 0.02, 0.02);
    const rgb colours[2] = {at->mesh->colour, rgb_hex(look_any_colour(at->random))};
    for (int gore = 0; gore < 8; gore++) {
        const double from_rad = gore * M_PI / 4, to_rad = from_rad + M_PI / 4;
        at->mesh->colour = colours[gore % 2];
        mesh_polygon(at->mesh,
                     (vec3[]){{0, 0, 2.2},
                              {radius_m * cos(from_rad), radius_m * sin(from_rad), 1.9},
                              {radius_m * cos(to_rad), radius_m * sin(to_rad), 1.9}},
                     3);
    }
}

static const struct {
    void (*make)(const maker *at);
    double reach_m;
} kinds[THING_KINDS] = {[THING_BIN] = {bin, 0.4},         [THING_POST] = {post, 0.25},
                        [THING_BOLLARD] = {bollard, 0.2}, [THING_CONE] = {cone, 0.25},
                        [THING_BAGS] = {bags, 0.5},       [THING_STONES] = {stones, 0.6},
                        [THING_SHRUB] = {shrub, 0.5},     [THING_LOG] = {fallen_log, 0.8},
                        [THING_BOXES] = {boxes, 0.5},     [THING_CHAIR] = {chair, 0.6},
                        [THING_BICYCLE] = {bicycle, 0.8}, [THING_TOWEL] = {towel, 0.9},
                        [THING_BARRIER] = {barrier, 0.9}, [THING_PARASOL] = {parasol, 1.1}};

double thing_reach_m(thing_kind kind)
{
    return kinds[kind].reach_m;
}

static void settle(const maker *at, object_class kind, double scale, target_spot spot)
{
    g_autoptr(sim_mesh) scaled = mesh_new();
    mesh_append(scaled, at->mesh, scale);
    spot_settle(at->scene, scaled, spot, scene_object(at->scene, (object_label){.kind = kind}));
}

void thing_add(sim_scene *scene, thing_kind kind, random_stream *random, target_spot spot)
{
    g_autoptr(sim_mesh) mesh = mesh_new();
    const maker at = {scene, mesh, random};
    dye(&at);
    kinds[kind].make(&at);
    settle(&at, kind == THING_SHRUB ? CLASS_VEGETATION : CLASS_CLUTTER, 1, spot);
}

/* A bag that hangs from the hand, a box in front, or a stick. */
static void load(const maker *at, vec3 wrist)
{
    const vec3 half = within(at, (vec3){0.1, 0.05, 0.1}, (vec3){0.22, 0.1, 0.2});
    const int kind = random_below(at->random, 4);
    if (kind == 0)
        block(at, (vec3){0.32, 0, 1.1}, (vec3){half.z, half.x, half.z});
    else if (kind == 1)
        mesh_tube(at->mesh, wrist, (vec3){wrist.x + 0.4, 1.4 * wrist.y, 0}, 0.015, 0.015, 4);
    else
        block(at, (vec3){wrist.x, 1.2 * wrist.y, wrist.z - 0.1 - half.z}, half);
}

void thing_add_belongings(sim_scene *scene, const person_look *look, person_pose pose,
                          random_stream *random, target_spot spot)
{
    g_autoptr(sim_mesh) mesh = mesh_new();
    const maker at = {scene, mesh, random};
    dye(&at);
    const bool by_chance = random_chance(random, 0.22);
    if (pose.kind == POSE_SEATED)
        chair(&at);
    else if (pose.kind == POSE_CYCLING)
        bicycle(&at);
    else if (by_chance && (pose.kind == POSE_STANDING || pose.kind == POSE_WALKING))
        load(&at, skeleton_pose(look, pose).arms[random_below(random, 2)].end);
    else if (by_chance &&
             (pose.kind == POSE_SUPINE || pose.kind == POSE_PRONE || pose.kind == POSE_SITTING))
        towel(&at);
    else
        return;
    settle(&at, CLASS_CLUTTER, skeleton_scale(look), spot);
}
