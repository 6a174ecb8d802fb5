#include "sim/scene/noise.h"
#include "sim/targets/body.h"

/* From the chin to the crown; the eyes are at 0. */
static const section skull[] = {
    {-0.114, 0.002, 0.062, -0.058}, {-0.106, 0.03, 0.084, -0.015}, {-0.08, 0.056, 0.09, 0.04},
    {-0.04, 0.069, 0.093, 0.075},   {0, 0.075, 0.088, 0.096},      {0.035, 0.077, 0.092, 0.101},
    {0.07, 0.068, 0.08, 0.09},      {0.1, 0.042, 0.046, 0.06},     {0.114, 0.002, -0.004, 0.008}};

/* 1 where hair grows, 0 where it does not. */
static double hair_share(const person_look *look, double around_rad, double up_m)
{
    const double line_m =
        0.064 - 0.05 * ease(around_rad, 0.7, 1.3) - 0.075 * ease(around_rad, 1.6, 2.4);
    const double grows = ease(up_m - line_m, -0.006, 0.006);
    return look->hair == HAIR_BALDING ? grows * ease(up_m, 0.06, 0.04) : grows;
}

static rgb face_colour(const person_look *look, double around_rad, double up_m)
{
    rgb colour = rgb_hex(look->skin);
    const rgb hair = rgb_hex(look->hair_colour);
    if (look->beard)
        colour = rgb_mix(colour, hair,
                         0.85 * ease(up_m - 0.025 * around_rad, -0.04, -0.058) *
                             ease(around_rad, 1.7, 1.4));
    const double socket = bulge(around_rad, 0.42, 0.4) * bulge(up_m, 0.003, 0.025);
    const double lips = bulge(around_rad, 0, 0.55) * bulge(up_m, -0.064, 0.014);
    colour = rgb_mix(rgb_scale(colour, 1 - 0.45 * socket),
                     rgb_mul(colour, (rgb){0.6F, 0.3F, 0.32F}), lips);
    return rgb_mix(colour, hair, bulge(around_rad, 0.45, 0.45) * bulge(up_m, 0.023, 0.012));
}

static void add_skull(const body *figure)
{
    enum { SIDES = 32, RINGS = 30 };
    const person_look *look = figure->look;
    sim_mesh *mesh = figure->mesh;
    const rgb hair = rgb_hex(look->hair_colour);
    const double depth = look->hat != HAT_NONE ? 0.04 : look->hair == HAIR_CURLY ? 0.24 : 0.1;
    const int first = (int)mesh->points->len;
    for (int ring = 0; ring < RINGS; ring++) {
        const double t = ring / (RINGS - 1.0),
                     up_m = 0.114 * (2 * blend(t, ease(t, 0, 1), 0.5) - 1);
        const section cut = section_at(skull, G_N_ELEMENTS(skull), up_m);
        for (int i = 0; i < SIDES; i++) {
            const double angle_rad = ring_angle_rad(i, SIDES), around_rad = fabs(angle_rad);
            const double grown = hair_share(look, around_rad, up_m);
            vec3 at = section_point(cut, angle_rad, 0.08);
            const double lock =
                noise_value((float)at.x * 45, (float)(at.y * 80 + up_m * 30), 0, look->seed);
            at.x += 0.022 * bulge(angle_rad, 0, 0.3) * ease(up_m, 0.02, -0.03) *
                    ease(up_m, -0.048, -0.034);
            ring_vertex(mesh, vec3_scale(at, 1 + grown * depth * (1 + 0.3 * lock)),
                        rgb_mix(face_colour(look, around_rad, up_m),
                                rgb_scale(hair, 1 + 0.4 * lock), grown));
        }
    }
    rings_join(mesh, first, SIDES);
    for (int side = 0; side < 2; side++) {
        mesh->colour = rgb_hex(look->skin);
        mesh_ellipsoid(mesh, (vec3){-0.008, side_sign(side) * 0.076, -0.01},
                       (vec3){0.016, 0.009, 0.029}, 6);
        mesh->colour = rgb_grey(0.02);
        mesh_ellipsoid(mesh, (vec3){0.079, side_sign(side) * 0.032, 0.002},
                       (vec3){0.006, 0.012, 0.006}, 6);
    }
}

static void add_long_hair(const body *figure)
{
    static const section loose[] = {{-0.24, 0.03, -0.125, 0.135},  {-0.2, 0.085, -0.08, 0.145},
                                    {-0.12, 0.098, -0.005, 0.125}, {-0.05, 0.097, 0.035, 0.115},
                                    {0.02, 0.089, 0.045, 0.111},   {0.07, 0.07, 0.04, 0.092}};
    static const section tail[] = {{-0.19, 0.003, -0.14, 0.146},
                                   {-0.1, 0.026, -0.118, 0.17},
                                   {0, 0.03, -0.112, 0.172},
                                   {0.045, 0.022, -0.09, 0.15},
                                   {0.06, 0.003, -0.09, 0.1}};
    const rgb colour = rgb_hex(figure->look->hair_colour);
    if (figure->look->hair == HAIR_LONG)
        rings_solid(figure->mesh, loose, G_N_ELEMENTS(loose), 0.15, colour);
    else if (figure->look->hair == HAIR_PONYTAIL)
        rings_solid(figure->mesh, tail, G_N_ELEMENTS(tail), 0, colour);
}

static void add_hat(const body *figure)
{
    /* The brim's edge, and how far the crown stands off the head. */
    static const struct {
        section brim;
        double gap_m;
    } hats[] = {[HAT_CAP] = {{0.032, 0.078, 0.18, 0.1}, 0.003},
                [HAT_BRIMMED] = {{0.022, 0.17, 0.185, 0.185}, 0.012},
                [HAT_BEANIE] = {{0.025, 0.084, 0.097, 0.11}, 0.008},
                [HAT_HELMET] = {{0.034, 0.108, 0.15, 0.13}, 0.018}};
    const double gap_m = hats[figure->look->hat].gap_m;
    section hat[] = {hats[figure->look->hat].brim, {0.042, 0.083, 0.098, 0.106},
                     {0.05, 0.082, 0.097, 0.105},  {0.085, 0.071, 0.082, 0.094},
                     {0.112, 0.046, 0.05, 0.065},  {0.125, 0, -0.006, 0.006}};
    for (size_t i = 1; i < G_N_ELEMENTS(hat); i++) {
        const double wider_m = i + 1 < G_N_ELEMENTS(hat) ? gap_m : 0.001;
        hat[i] = (section){hat[i].at + (i > 2 ? gap_m : 0), hat[i].side + wider_m,
                           hat[i].front + wider_m, hat[i].back + wider_m};
    }
    rings_solid(figure->mesh, hat, G_N_ELEMENTS(hat), 0.05, rgb_hex(figure->look->hat_colour));
}

void body_add_head(const body *figure)
{
    g_autoptr(sim_mesh) head = mesh_new();
    const body part = {head, figure->look, figure->bones};
    add_skull(&part);
    add_long_hair(&part);
    if (figure->look->hat != HAT_NONE)
        add_hat(&part);
    figure->mesh->frame = figure->bones->head;
    figure->mesh->colour = rgb_grey(1);
    mesh_append(figure->mesh, head, figure->bones->head_scale);
}
