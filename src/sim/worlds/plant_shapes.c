#include "sim/worlds/plants.h"

static const rgb bark = {0.11F, 0.085F, 0.06F};
static const vec3 up = {0, 0, 1};

typedef struct {
    sim_mesh *mesh;
    random_stream *random; /* the plant's build */
    random_stream scatter; /* its leaves, which differ with the level of detail */
    detail_level detail;
    int leaf_material;
    rgb green;
} grower;

static vec3 in_ball(random_stream *random)
{
    vec3 point;
    do {
        point.x = random_uniform(random, -1, 1);
        point.y = random_uniform(random, -1, 1);
        point.z = random_uniform(random, -1, 1);
    } while (vec3_dot(point, point) > 1);
    return point;
}

static vec3 outward(double bearing_rad, double rise_rad)
{
    return (vec3){cos(bearing_rad) * cos(rise_rad), sin(bearing_rad) * cos(rise_rad),
                  sin(rise_rad)};
}

static void blade(grower *plant, vec3 root, vec3 half_width, vec3 tip, rgb colour)
{
    sim_mesh *mesh = plant->mesh;
    mesh->material = plant->leaf_material;
    mesh->colour = colour;
    const vec3 flat = {0, 0, 0};
    const int first = mesh_vertex(mesh, vec3_sub(root, half_width), flat, (vec2){0, 0});
    mesh_vertex(mesh, vec3_add(root, half_width), flat, (vec2){0, 0});
    mesh_vertex(mesh, tip, flat, (vec2){0, 0});
    mesh_triangle(mesh, first, first + 1, first + 2);
}

static void limb(grower *plant, vec3 from, vec3 to, double radius_m)
{
    plant->mesh->material = 0;
    plant->mesh->colour = bark;
    mesh_tube(plant->mesh, from, to, radius_m, 0.6 * radius_m, radius_m > 0.12 ? 6 : 3);
}

/* The dark inside of a mass of leaves, which also ends rays early. */
static void heart(grower *plant, vec3 centre, vec3 radii)
{
    plant->mesh->material = 0;
    plant->mesh->colour = rgb_scale(plant->green, 0.4);
    mesh_ellipsoid(plant->mesh, centre, radii, 5);
}

/* Leaves that turn to the light, darker toward the underside. Coarser detail has fewer and larger
 * ones, of the same total area. */
static void spray(grower *plant, vec3 centre, double radius_m, vec3 facing, double fine_leaf_m,
                  rgb colour)
{
    static const double coarser[] = {0.85, 1.7, 3.6};
    const double leaf_m = fmin(fine_leaf_m * coarser[plant->detail], 1.6 * radius_m);
    random_stream *random = &plant->scatter;
    for (int left = (int)ceil(7 * square(radius_m / leaf_m)); left > 0; left--) {
        vec3 offset = in_ball(random);
        offset.z *= 0.65;
        const vec3 normal = vec3_step(vec3_step(facing, up, 0.9), in_ball(random), 1.1);
        const vec3 along = vec3_unit(vec3_cross(normal, in_ball(random)));
        const vec3 across = vec3_unit(vec3_cross(normal, along));
        const vec3 at = vec3_step(centre, offset, radius_m);
        blade(plant, vec3_step(at, along, -0.4 * leaf_m), vec3_scale(across, 0.4 * leaf_m),
              vec3_step(at, along, 0.7 * leaf_m),
              rgb_scale(pick_near(random, colour, 0.22), 1 + 0.45 * offset.z));
    }
}

static void bough(grower *plant, vec3 centre, double radius_m, int sprays, double leaf_m,
                  double light)
{
    random_stream *random = plant->random;
    const rgb colour = rgb_scale(pick_near(random, plant->green, 0.2), light);
    heart(plant, centre, vec3_scale((vec3){1, 1, 0.7}, 0.55 * radius_m));
    for (int i = 0; i < sprays; i++) {
        const double rise = 1 - 1.35 * (i + 0.5) / sprays;
        const vec3 out = outward(2.4 * i + random_uniform(random, 0, 1.2), asin(rise));
        vec3 offset = vec3_scale(out, radius_m * random_uniform(random, 0.65, 1.15));
        offset.z *= 0.8;
        const double size_m = radius_m * random_uniform(random, 0.26, 0.44);
        spray(plant, vec3_add(centre, offset), size_m, vec3_scale(out, 0.7), leaf_m,
              rgb_scale(pick_near(random, colour, 0.2), 0.8 + 0.35 * rise));
    }
}

static void broadleaf(grower *plant)
{
    random_stream *random = plant->random;
    const double spread_m = random_uniform(random, 2.6, 3.6);
    const vec3 fork = {0, 0, 3};
    limb(plant, (vec3){0, 0, -1}, fork, 0.25);
    const int boughs = 22;
    for (int i = 0; i < boughs; i++) {
        const double rise = 1 - 1.2 * (i + 0.5) / boughs;
        const vec3 out = outward(2.4 * i + random_uniform(random, 0, 0.9), asin(rise));
        const double reach = random_uniform(random, 0.7, 1.2);
        const vec3 centre = {out.x * spread_m * reach, out.y * spread_m * reach,
                             5 + 3.4 * out.z * reach};
        limb(plant, fork, centre, 0.09);
        bough(plant, centre, random_uniform(random, 0.85, 1.5), 13, 0.17, 0.8 + 0.3 * rise);
    }
}

static void conifer(grower *plant)
{
    random_stream *random = plant->random;
    const double height_m = 12, spread_m = random_uniform(random, 2.4, 3.3);
    limb(plant, (vec3){0, 0, -1}, (vec3){0, 0, 4}, 0.2);
    plant->mesh->colour = rgb_scale(plant->green, 0.25);
    mesh_tube(plant->mesh, (vec3){0, 0, 2.2}, (vec3){0, 0, height_m - 0.5}, 0.42 * spread_m, 0, 6);
    const int branches = 75;
    for (int i = 0; i < branches; i++) {
        const double low = sqrt((i + 0.3) / branches);
        const double length_m = spread_m * low * random_uniform(random, 0.7, 1.15);
        const vec3 out = outward(2.4 * i + random_uniform(random, 0, 0.6), 0.35 - 0.55 * low);
        const rgb colour = pick_near(random, plant->green, 0.2);
        const int sprays = 1 + (int)(length_m / 0.42);
        for (int k = 0; k < sprays; k++) {
            const double along = 1 - 0.65 * k / sprays;
            spray(plant, vec3_step((vec3){0, 0, height_m - 9.8 * low}, out, along * length_m),
                  0.24 + 0.45 * (1 - along), vec3_scale(out, 0.5), 0.16,
                  rgb_scale(colour, (0.35 + 0.85 * along) * (1.15 - 0.35 * low)));
        }
    }
}

static void palm(grower *plant)
{
    random_stream *random = plant->random;
    const vec3 crown = {random_uniform(random, -0.7, 0.7), 0, 7.5};
    limb(plant, (vec3){0, 0, -1}, crown, 0.2);
    const int fronds = 26, leaflets = plant->detail == DETAIL_FAR ? 7 : 20;
    for (int i = 0; i < fronds; i++) {
        const double bearing_rad = 2.4 * i + random_uniform(random, 0, 0.4),
                     step_m = 3.0 / leaflets;
        const vec3 side = outward(bearing_rad + M_PI / 2, 0);
        const rgb colour =
            pick_near(random, i < fronds - 3 ? plant->green : (rgb){0.2F, 0.15F, 0.06F}, 0.25);
        vec3 at = crown;
        for (int k = 0; k < leaflets; k++) {
            const double along = (k + 0.5) / leaflets, length_m = 0.15 + 0.5 * sin(M_PI * along);
            const vec3 ahead = outward(bearing_rad, 1.25 - 1.3 * i / fronds - 1.2 * along);
            at = vec3_step(at, ahead, step_m);
            const vec3 droop = vec3_step(vec3_step(at, ahead, 0.25), up, -0.3 * length_m);
            for (int sign = -1; sign <= 1; sign += 2)
                blade(plant, at, vec3_scale(ahead, 0.55 * step_m),
                      vec3_step(droop, side, sign * length_m), colour);
        }
    }
}

static void bare_tree(grower *plant)
{
    enum { FORKS = 3, LIMBS = 364 }; /* six generations */
    struct {
        vec3 tip, growth;
        double radius_m;
    } limbs[LIMBS] = {{{0, 0, 2.8}, {0, 0, 3}, 0.2}};
    limb(plant, (vec3){0, 0, -1}, limbs[0].tip, 0.2);
    for (int i = 1; i < LIMBS; i++) {
        const int parent = (i - 1) / FORKS;
        const double length_m = 0.72 * vec3_norm(limbs[parent].growth);
        const vec3 heading =
            vec3_step(vec3_unit(limbs[parent].growth), in_ball(plant->random), 1.15);
        limbs[i].growth = vec3_scale(vec3_unit(vec3_step(heading, up, 0.1)), length_m);
        limbs[i].tip = vec3_add(limbs[parent].tip, limbs[i].growth);
        limbs[i].radius_m = 0.62 * limbs[parent].radius_m;
        limb(plant, limbs[parent].tip, limbs[i].tip, limbs[i].radius_m);
    }
}

static void bush(grower *plant)
{
    for (int i = 0; i < 7; i++) {
        const vec3 out = outward(2.4 * i, i ? 0.15 : 1.4);
        const vec3 centre =
            vec3_step((vec3){0, 0, 0.3}, out, random_uniform(plant->random, 0.35, 0.7));
        bough(plant, centre, random_uniform(plant->random, 0.4, 0.6), 11, 0.075, 1);
    }
}

static void hedge(grower *plant)
{
    const int boughs = 7;
    for (int i = 0; i < 2 * boughs; i++) {
        const double along_m = HEDGE_PIECE_M * ((i % boughs + 0.5) / boughs - 0.5);
        bough(plant,
              (vec3){along_m, random_uniform(plant->random, -0.08, 0.08), i < boughs ? 0.4 : 1.05},
              0.48, 10, 0.09, i < boughs ? 0.7 : 1);
    }
}

static void tuft(grower *plant)
{
    for (int i = 0; i < 70; i++) {
        const vec3 out = outward(2.4 * i, random_uniform(plant->random, 0.5, 1.5));
        const double length_m = random_uniform(plant->random, 0.25, 0.5);
        blade(plant, (vec3){0.15 * out.x, 0.15 * out.y, -0.02},
              vec3_scale(outward(2.4 * i + M_PI / 2, 0), 0.018), vec3_scale(out, length_m),
              pick_near(plant->random, plant->green, 0.4));
    }
}

void plant_shape(sim_mesh *mesh, plant_kind kind, detail_level detail, int leaf_material,
                 random_stream *random)
{
    static const struct {
        void (*grow)(grower *);
        rgb green;
    } kinds[PLANTS] = {[PLANT_BROADLEAF] = {broadleaf, {0.1F, 0.145F, 0.042F}},
                       [PLANT_CONIFER] = {conifer, {0.075F, 0.125F, 0.05F}},
                       [PLANT_PALM] = {palm, {0.085F, 0.13F, 0.035F}},
                       [PLANT_BARE] = {bare_tree, {0, 0, 0}},
                       [PLANT_BUSH] = {bush, {0.105F, 0.15F, 0.052F}},
                       [PLANT_HEDGE] = {hedge, {0.085F, 0.13F, 0.042F}},
                       [PLANT_TUFT] = {tuft, {0.15F, 0.18F, 0.06F}}};
    grower plant = {mesh, random, random_fork(random, 1), detail, leaf_material, kinds[kind].green};
    kinds[kind].grow(&plant);
}
