#include "sim/targets/pad.h"

#include "sim/targets/art.h"
#include "sim/targets/mat.h"

enum { SIDE_PX = 512, WHITE = 0xf0f0ec, BLACK = 0x1c1c1e, YELLOW = 0xf0c420 };

static const double apron_sizes = 1.5;

static const struct {
    const char *name, *material;
    double smallest_m, largest_m, top_m, wrinkle, gloss;
} kinds[PAD_KINDS] = {
    [PAD_PAINTED] = {"painted", "paint", 1.5, 8, 0.02, 0, 0.05},
    [PAD_ORANGE] = {"foldable orange", "nylon", 0.5, 1.1, 0.006, 0.012, 0.25},
    [PAD_BLUE] = {"foldable blue", "nylon", 0.5, 1.1, 0.006, 0.012, 0.25},
    [PAD_PRINTED] = {"printed", "paper", 0.2, 1.2, 0.005, 0.012, 0.1},
    [PAD_PLATFORM] = {"platform", "wood", 0.8, 1.2, 0.12, 0, 0.1},
};

pad_look pad_random(random_stream *random, pad_kind kind)
{
    pad_look look = {.kind = kind, .seed = random_bits(random)};
    look.size_m = random_log_uniform(random, kinds[kind].smallest_m, kinds[kind].largest_m);
    look.wear = pow(random_uniform(random, 0, 1), kind == PAD_PAINTED ? 1 : 2.5);
    return look;
}

double pad_reach_m(const pad_look *look)
{
    return look->size_m * M_SQRT1_2 * (look->kind == PAD_PAINTED ? apron_sizes : 1);
}

static void draw_h(cairo_t *art, random_stream *random, double half_height, uint32_t colour)
{
    const double stroke = half_height * random_uniform(random, 0.24, 0.42);
    const double half_width = half_height * random_uniform(random, 0.62, 0.85);
    art_ink(art, colour);
    art_letter(art, 'H', half_width - stroke / 2, half_height - stroke / 2, stroke);
}

static void draw_border(cairo_t *art, double width, bool dashed)
{
    cairo_set_dash(art, (const double[]){0.16, 0.1}, dashed ? 2 : 0, 0);
    cairo_set_line_width(art, width);
    cairo_rectangle(art, -0.92, -0.92, 1.84, 1.84);
    cairo_stroke(art);
    cairo_set_dash(art, NULL, 0, 0);
}

static cairo_t *draw_painted(random_stream *random, bool round, uint32_t paving)
{
    static const uint32_t coats[] = {0x2f6446, 0x9c3028, 0x2c5488, 0x38393c};
    cairo_t *art = art_begin(SIDE_PX, paving);
    const uint32_t coat = coats[random_below(random, G_N_ELEMENTS(coats))];
    if (random_chance(random, 0.4))
        art_disc(art, random_chance(random, 0.5) ? 2 : 0.8, coat);
    art_ink(art, WHITE);
    const bool bordered = !round && random_chance(random, 0.6);
    if (bordered)
        draw_border(art, 0.05, random_chance(random, 0.4));
    const double width = random_uniform(random, 0.05, 0.12);
    if (!bordered || random_chance(random, 0.7))
        art_ring(art, bordered ? 0.78 : 0.9, width, random_chance(random, 0.5) ? YELLOW : WHITE);
    if (random_chance(random, 0.12)) { /* a hospital's */
        art_ink(art, WHITE);
        art_bar(art, 0, 0, 0.66, 0.24);
        art_bar(art, 0, 0, 0.24, 0.66);
        draw_h(art, random, 0.25, 0xc02820);
        return art;
    }
    const uint32_t colour = random_chance(random, 0.25) ? YELLOW : WHITE;
    draw_h(art, random, random_uniform(random, 0.36, 0.52), colour);
    return art;
}

static void draw_compass(cairo_t *art, bool lettered)
{
    cairo_save(art);
    for (int point = 0; point < 4; point++) {
        cairo_save(art);
        cairo_translate(art, 0, -0.83);
        if (lettered) {
            art_letter(art, "NESW"[point], 0.035, 0.045, 0.022);
        } else {
            cairo_move_to(art, 0, -0.07);
            cairo_line_to(art, 0.09, 0.06);
            cairo_line_to(art, -0.09, 0.06);
            cairo_fill(art);
        }
        cairo_restore(art);
        cairo_rotate(art, M_PI / 2);
    }
    cairo_restore(art);
}

static cairo_t *draw_foldable(random_stream *random, bool round, bool orange)
{
    static const uint32_t dyes[2][3] = {{0x1c64c8, 0x2088d8, 0x2448a8},
                                        {0xf86414, 0xfa7c18, 0xf04c1c}};
    cairo_t *art = art_begin(SIDE_PX, dyes[orange][random_below(random, 3)]);
    const uint32_t ink = random_chance(random, orange ? 0.5 : 0.1) ? BLACK : WHITE;
    if (random_chance(random, 0.85))
        art_ring(art, 0.68, random_uniform(random, 0.03, 0.1), ink);
    draw_h(art, random, random_uniform(random, 0.36, 0.48), ink);
    if (random_chance(random, 0.7))
        draw_compass(art, random_chance(random, 0.5));
    if (round) /* the sprung rim */
        art_ring(art, 1, 0.09, BLACK);
    else
        draw_border(art, 0.025, false);
    return art;
}

static cairo_t *draw_printed(random_stream *random)
{
    static const uint32_t inks[] = {BLACK, BLACK, BLACK, BLACK, 0xb82420, 0x203c90};
    uint32_t ink = inks[random_below(random, G_N_ELEMENTS(inks))];
    cairo_t *art = art_begin(SIDE_PX, WHITE);
    const int design = random_below(random, 5);
    art_ink(art, ink);
    if (design == 0) {
        art_disc(art, random_chance(random, 0.5) ? 2 : 0.92, ink);
        ink = random_chance(random, 0.3) ? YELLOW : WHITE;
    }
    if (design == 1)
        draw_border(art, 0.08, false);
    else if (design < 4)
        art_ring(art, 0.8, random_uniform(random, 0.06, 0.16), ink);
    draw_h(art, random, random_uniform(random, 0.42, design == 4 ? 0.8 : 0.55), ink);
    return art;
}

static cairo_t *draw_platform(void)
{
    cairo_t *art = art_begin(SIDE_PX, WHITE);
    art_ring(art, 0.8, 0.12, BLACK);
    art_letter(art, 'H', 0.27, 0.39, 0.17);
    return art;
}

/* Paving that reaches beyond the paint, and is no part of the pad. */
static void add_apron(sim_scene *scene, const pad_look *look, art_wear wear, target_spot spot)
{
    const sim_material paving = art_finish(scene, art_begin(SIDE_PX / 2, wear.beneath), wear);
    mat_lay(scene,
            (mat_shape){.size_m = apron_sizes * look->size_m,
                        .top_m = 0.016,
                        .material = scene_material(scene, &paving)},
            spot, scene_object(scene, (object_label){.kind = CLASS_ROAD}));
}

int pad_add(sim_scene *scene, const pad_look *look, target_spot spot)
{
    static const uint32_t pavings[] = {0x4a4a4c, 0x5c5c5a, 0x7c7a74, 0x96938a};
    random_stream random = random_seeded(look->seed);
    mat_shape shape = {.size_m = look->size_m,
                       .top_m = kinds[look->kind].top_m,
                       .wrinkle_m = kinds[look->kind].wrinkle * look->size_m,
                       .seed = (uint32_t)look->seed};
    art_wear wear = {.amount = look->wear, .seed = shape.seed};
    cairo_t *art;
    if (look->kind == PAD_PAINTED) {
        wear.flaking = look->wear;
        wear.beneath = pavings[random_below(&random, G_N_ELEMENTS(pavings))];
        shape.round = random_chance(&random, 0.45);
        art = draw_painted(&random, shape.round, wear.beneath);
        if (random_chance(&random, 0.5))
            add_apron(scene, look, wear, spot);
    } else if (look->kind == PAD_PRINTED) {
        art = draw_printed(&random);
    } else if (look->kind == PAD_PLATFORM) {
        art = draw_platform();
    } else {
        shape.round = random_chance(&random, 0.8);
        art = draw_foldable(&random, shape.round, look->kind == PAD_ORANGE);
    }
    sim_material material = art_finish(scene, art, wear);
    material.gloss = kinds[look->kind].gloss;
    shape.material = scene_material(scene, &material);
    const int object = mat_object(scene,
                                  (object_label){.kind = CLASS_PAD,
                                                 .type = kinds[look->kind].name,
                                                 .material = kinds[look->kind].material},
                                  spot, shape.top_m);
    mat_lay(scene, shape, spot, object);
    return object;
}
