#include "sim/targets/body.h"

/* Up the spine from the hip joints. */
static const section trunk[] = {
    {-0.105, 0.004, 0.004, 0.004}, {-0.085, 0.095, 0.05, 0.07}, {-0.035, 0.155, 0.082, 0.112},
    {0.03, 0.168, 0.094, 0.118},   {0.10, 0.156, 0.097, 0.098}, {0.17, 0.145, 0.1, 0.085},
    {0.27, 0.15, 0.108, 0.092},    {0.37, 0.162, 0.114, 0.106}, {0.45, 0.172, 0.094, 0.106},
    {0.50, 0.176, 0.066, 0.088},   {0.53, 0.145, 0.05, 0.074},  {0.56, 0.082, 0.042, 0.06},
    {0.585, 0.054, 0.048, 0.052},  {0.68, 0.05, 0.06, 0.04}};

static section bare_section(const person_look *look, double up_m)
{
    section cut = section_at(trunk, G_N_ELEMENTS(trunk), up_m);
    const double waist = bulge(up_m, 0.17, 0.25), fat = look->girth - 1;
    const double below_neck = ease(up_m, 0.6, 0.53);
    cut.side *= 1 + fat * (0.5 + 0.4 * waist) +
                look->feminine * (0.13 * bulge(up_m, 0, 0.16) - 0.1 - 0.03 * waist);
    cut.front *= 1 + below_neck * fat * (0.8 + 0.9 * waist) +
                 look->feminine * (0.26 * bulge(up_m, 0.35, 0.11) - 0.1);
    cut.back *= 1 + below_neck * fat * 0.7 + look->feminine * (0.14 * bulge(up_m, 0, 0.14) - 0.08);
    return cut;
}

static double hem_m(const person_look *look)
{
    if (look->legs >= LEGS_SKIRT)
        return 0.12;
    return look->top == TOP_SHIRT ? 0.1 : look->top == TOP_JACKET ? -0.02 : 0.02;
}

static bool is_thick(const person_look *look)
{
    return look->top == TOP_JACKET || look->top == TOP_HOODIE;
}

static section dressed_section(const person_look *look, double up_m)
{
    section cut = bare_section(look, up_m);
    if (up_m < hem_m(look))
        return cut;
    const double loose_m = (is_thick(look) ? 0.02 : 0.009) * ease(up_m, 0.61, 0.57);
    const double hang = (1 - 0.6 * look->feminine) * bulge(up_m, 0.17, 0.2);
    return (section){up_m, cut.side + loose_m + 0.012 * hang, cut.front + loose_m + 0.005 * hang,
                     cut.back + loose_m + 0.018 * hang};
}

/* What shows at a point of the top: its cloth, or something on it or under it. */
static rgb top_colour(const person_look *look, const fabric *top, vec3 at, rgb woven)
{
    const double off_m = fabs(at.y);
    const bool front = at.x > 0;
    if (look->backpack && at.z > 0.26 && fabs(off_m - 0.105) < 0.021)
        return rgb_scale(rgb_hex(look->backpack), 0.5);
    if (look->top == TOP_JACKET && front && off_m < 0.012 + 0.05 * ease(at.z, 0.15, 0.55))
        return rgb_hex(look->under);
    if (look->top == TOP_VEST) {
        if (at.z > 0.36 && (off_m > 0.14 || (front && off_m < 0.3 * (at.z - 0.36))))
            return rgb_hex(look->under);
        if (fabs(at.z - 0.13) < 0.022 || fabs(at.z - 0.26) < 0.022)
            return rgb_grey(0.6);
    }
    if (look->top == TOP_SLEEVELESS && at.z > 0.43 &&
        (off_m > 0.125 || (off_m < 0.07 && at.z > 0.47)))
        return rgb_hex(look->skin);
    if (look->top == TOP_SHIRT && front && off_m < 0.01)
        return rgb_scale(woven, 0.6);
    if (top->pattern == CLOTH_PRINTED && front && hypot(off_m, at.z - 0.35) < 0.075)
        return rgb_mix(top->second, woven, bulge(at.z, 0.34, 0.025));
    return woven;
}

static void add_backpack(const body *figure)
{
    static const section pack[] = {{-0.23, 0.002, 0.002, 0.002}, {-0.22, 0.12, 0.05, 0.07},
                                   {-0.16, 0.15, 0.07, 0.11},    {-0.03, 0.15, 0.07, 0.115},
                                   {0, 0.148, 0.07, 0.085},      {0.13, 0.135, 0.07, 0.075},
                                   {0.19, 0.095, 0.06, 0.04},    {0.21, 0.002, 0.02, -0.016}};
    rigid frame = skeleton_spine(figure->bones, 0.31);
    const double behind_m = dressed_section(figure->look, 0.31).back + 0.05;
    frame.translation = rigid_apply(frame, (vec3){-behind_m, 0, 0});
    figure->mesh->frame = frame;
    rings_solid(figure->mesh, pack, G_N_ELEMENTS(pack), 0.35, rgb_hex(figure->look->backpack));
}

void body_add_trunk(const body *figure)
{
    enum { SIDES = 40, RINGS = 52 };
    const person_look *look = figure->look;
    sim_mesh *mesh = figure->mesh;
    const fabric top = fabric_cut(look->top_cloth, look->seed);
    const fabric legs = fabric_cut(look->legs_cloth, look->seed + 10);
    const rgb skin = rgb_scale(rgb_hex(look->skin), 0.85);
    const int first = (int)mesh->points->len;
    for (int ring = 0; ring < RINGS; ring++) {
        const double up_m = blend(trunk[0].at, 0.68, ring / (RINGS - 1.0));
        section cut = dressed_section(look, up_m);
        cut.at = 0;
        mesh->frame = skeleton_spine(figure->bones, up_m);
        const bool below = up_m < hem_m(look);
        for (int i = 0; i < SIDES; i++) {
            const double angle_rad = ring_angle_rad(i, SIDES);
            const vec3 at = section_point(cut, angle_rad, 0.18 * ease(up_m, 0.58, 0.48));
            const double collar_m = look->top >= TOP_SHIRT ? 0.585 : 0.565;
            if (up_m > collar_m - 0.05 * bulge(angle_rad, 0, 0.9)) {
                ring_vertex(mesh, at, skin);
                continue;
            }
            const fabric_point weave =
                fabric_at(below ? &legs : &top, angle_rad, 0.14, up_m, bulge(up_m, 0.1, 0.15));
            rgb colour = weave.colour;
            if (!below)
                colour = top_colour(look, &top, (vec3){at.x, at.y, up_m}, colour);
            else if (up_m > hem_m(look) - 0.03) /* a belt, or the hem's shade */
                colour = rgb_scale(colour, 0.4);
            ring_vertex(mesh, vec3_scale(at, 1 + 0.05 * weave.fold * ease(up_m, 0.55, 0.35)),
                        colour);
        }
    }
    rings_join(mesh, first, SIDES);
    if (look->top == TOP_HOODIE) {
        mesh->frame = skeleton_spine(figure->bones, 0.55);
        mesh->colour = rgb_scale(top.colour, 0.85);
        mesh_ellipsoid(mesh, (vec3){-0.075, 0, 0}, (vec3){0.08, 0.115, 0.065}, 12);
    }
    if (look->backpack)
        add_backpack(figure);
}
