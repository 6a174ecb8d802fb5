#include "sim/targets/flag.h"

#include "sim/targets/art.h"
#include "sim/targets/curve.h"
#include "sim/targets/look.h"

enum { COLUMNS = 41, ROWS = 25, WHITE = 0xf2f2ee, RED = 0xce1a2a, GREEN = 0x0a7048 };

flag_look flag_random(random_stream *random, flag_design design)
{
    flag_look look = {.design = design, .seed = random_bits(random)};
    look.hoist_m = random_log_uniform(random, 0.4, 1.5);
    look.fly_m =
        look.hoist_m * (design == FLAG_TRICOLOUR ? 1.75 : random_uniform(random, 1.4, 1.9));
    look.pole_m = look.hoist_m * random_uniform(random, 3, 5.5);
    look.wind = sqrt(random_uniform(random, 0, 1));
    look.time_s = random_uniform(random, 0, 10);
    return look;
}

/* A brown bird over a green wreath: no more than that shows from a drone. */
static void draw_emblem(cairo_t *art)
{
    art_ink(art, 0x4c7a3c);
    cairo_set_line_width(art, 0.08);
    cairo_arc(art, 0, 0, 0.39, 0.05, M_PI - 0.05);
    cairo_stroke(art);
    art_ink(art, 0x4898b0);
    art_bar(art, 0, 0.26, 0.15, 0.03);
    static const vec2 bird[] = {{-0.24, -0.16}, {-0.12, -0.27}, {-0.04, -0.17}, {0.04, -0.38},
                                {0.24, -0.26},  {0.33, 0.04},   {0.17, -0.02},  {0.24, 0.18},
                                {-0.04, 0.2},   {-0.15, 0}};
    art_ink(art, 0x74502c);
    for (size_t i = 0; i < G_N_ELEMENTS(bird); i++)
        cairo_line_to(art, bird[i].x, bird[i].y);
    cairo_fill(art);
}

static void invent(cairo_t *art, const flag_look *look, uint32_t inks[3], random_stream *random)
{
    static const int bands[] = {1, 1, 2, 2, 3, 3, 3, 5, 9, 13};
    static const double turns_rad[] = {0, M_PI / 2, M_PI / 2, M_PI / 4};
    for (int i = 0; i < 3; i++)
        if (random_chance(random, 0.3))
            inks[i] = look_any_colour(random);
    const int count = bands[random_below(random, G_N_ELEMENTS(bands))];
    cairo_save(art);
    cairo_rotate(art, turns_rad[random_below(random, G_N_ELEMENTS(turns_rad))]);
    art_bands(art, count, inks, 2 + random_below(random, 2));
    cairo_restore(art);
    art_ink(art, inks[2]);
    const int charge = random_below(random, 6);
    if (charge == 0) {
        cairo_move_to(art, -1, -1);
        cairo_line_to(art, random_uniform(random, -0.4, 1), 0);
        cairo_line_to(art, -1, 1);
        cairo_fill(art);
    } else if (charge == 1) {
        art_letter(art, 'X', 1, 1, random_uniform(random, 0.15, 0.35));
    } else if (charge == 2) {
        art_bar(art, -0.6, -0.5, 0.4, 0.5);
    }
    art_ink(art, inks[1 + random_below(random, 2)]);
    cairo_scale(art, look->hoist_m / look->fly_m, 1);
    for (int stars = random_below(random, 8) - 3, left = stars; left > 0; left--) {
        const double x = random_uniform(random, -1.2, 0.4);
        art_star(art, x, random_uniform(random, -0.5, 0.3), 0.55 / stars);
    }
}

static cairo_t *draw(const flag_look *look, random_stream *random)
{
    static const uint32_t dyes[] = {RED,   WHITE,    0x1c3c8c, 0xf4c818, GREEN,
                                    WHITE, 0x1c1c1e, 0xf06c18, 0x4c9cd8};
    const int count = G_N_ELEMENTS(dyes), first = random_below(random, count);
    uint32_t inks[3] = {GREEN, WHITE, RED};
    for (int i = 0, at = first; i < 3 && look->design != FLAG_TRICOLOUR; i++) {
        inks[i] = dyes[at % count];
        at += 1 + random_below(random, 3);
    }
    cairo_t *art = art_begin(256, inks[0]);
    art_ink(art, inks[1]);
    switch (look->design) {
    case FLAG_LEVEL_BANDS:
    case FLAG_TRICOLOUR:
    case FLAG_UPRIGHT_BANDS:
        cairo_rotate(art, look->design == FLAG_LEVEL_BANDS ? M_PI / 2 : 0);
        art_bar(art, 0, 0, 1 / 3.0, 1);
        art_ink(art, inks[2]);
        art_bar(art, 2 / 3.0, 0, 1 / 3.0, 1);
        break;
    case FLAG_CROSS:
        art_bar(art, -0.25, 0, 0.12, 1);
        art_bar(art, 0, 0, 1, 0.19);
        break;
    case FLAG_CANTON:
        for (int band = 0; band < 4; band++)
            art_bar(art, 0, (4 * band - 6) / 9.0, 1, 1 / 9.0);
        art_ink(art, inks[2]);
        art_bar(art, -0.6, -4 / 9.0, 0.4, 5 / 9.0);
        break;
    case FLAG_CHEQUERED:
        for (int row = 0; row < 4; row++)
            for (int column = row % 2; column < 6; column += 2)
                art_bar(art, (column - 2.5) / 3, (row - 1.5) / 2, 1 / 6.0, 0.25);
        break;
    case FLAG_INVENTED:
        invent(art, look, inks, random);
        break;
    default:
        break;
    }
    cairo_scale(art, look->hoist_m / look->fly_m, 1);
    if (look->design == FLAG_DISC)
        art_disc(art, 0.58, inks[1]);
    if (look->design == FLAG_TRICOLOUR)
        draw_emblem(art);
    return art;
}

/* The cloth closes like a fan about its top corner as the wind drops, and pleats take up what is
 * left over, so it hardly stretches. Waves run from the pole to the free edge. */
static vec3 cloth_point(const flag_look *look, double out_m, double down_m)
{
    const double pleats = 11, phase = (double)(look->seed % 628) / 100;
    const double radius_m = hypot(out_m, down_m), angle_rad = atan2(out_m, down_m);
    const double open = blend(0.2, 0.97, look->wind), free = out_m / look->fly_m;
    const double pleat = sqrt(2 * (1 - square(open))) / pleats * sin(pleats * angle_rad);
    const double wave = 9 * free + 2.5 * down_m / look->hoist_m - 7 * look->time_s + phase;
    const double ripple_m = look->wind * look->fly_m * sqrt(free) *
                            (0.05 * sin(wave) + 0.012 * sin(2.3 * wave + phase));
    const double flat_m = radius_m / hypot(1, pleat);
    return (vec3){flat_m * sin(open * angle_rad) * (1 - 0.04 * look->wind),
                  flat_m * pleat + ripple_m,
                  look->pole_m - 0.05 - flat_m * cos(open * angle_rad) + 0.2 * ripple_m};
}

static void add_pole(sim_scene *scene, const flag_look *look, random_stream *random,
                     target_spot spot)
{
    g_autoptr(sim_mesh) mesh = mesh_new();
    const double radius_m = 0.008 + 0.004 * look->pole_m;
    mesh->colour = rgb_grey(random_uniform(random, 0.15, 0.75));
    mesh_tube(mesh, (vec3){0, 0, 0}, (vec3){0, 0, look->pole_m}, radius_m, 0.7 * radius_m, 10);
    mesh->colour = rgb_hex(0xb89840);
    mesh_ellipsoid(mesh, (vec3){0, 0, look->pole_m}, vec3_scale((vec3){1, 1, 1}, 1.7 * radius_m),
                   8);
    mesh->colour = rgb_grey(random_uniform(random, 0.03, 0.3));
    mesh_tube(mesh, (vec3){0, 0, 0}, (vec3){0, 0, 0.06}, 0.2, 0.17, 16);
    spot_settle(scene, mesh, spot,
                scene_object(scene, (object_label){.kind = CLASS_CLUTTER, .type = "pole"}));
}

int flag_add(sim_scene *scene, const flag_look *look, target_spot spot)
{
    static const char *const names[FLAG_INVENTED + 1] = {
        "tricolour", "upright bands", "level bands", "cross",   "disc",
        "canton",    "chequered",     "plain",       "invented"};
    random_stream random = random_seeded(look->seed);
    const art_wear wear = {.amount = random_uniform(&random, 0, 0.25),
                           .seed = (uint32_t)look->seed};
    sim_material material = art_finish(scene, draw(look, &random), wear);
    material.translucency = 0.4;
    vec3 points[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            points[row * COLUMNS + column] = cloth_point(look, look->fly_m * column / (COLUMNS - 1),
                                                         look->hoist_m * row / (ROWS - 1));
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material = scene_material(scene, &material);
    mesh->frame = spot_frame(scene, spot);
    mesh_sheet(mesh, points, COLUMNS, ROWS);
    const int object = scene_object(
        scene, (object_label){.kind = CLASS_FLAG,
                              .type = names[look->design],
                              .has_centre = true,
                              .centre = rigid_apply(mesh->frame, points[ROWS * COLUMNS / 2])});
    scene_add(scene, mesh, object);
    add_pole(scene, look, &random, spot);
    return object;
}
