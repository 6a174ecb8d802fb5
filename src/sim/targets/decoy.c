#include "sim/targets/decoy.h"

#include "sim/targets/art.h"
#include "sim/targets/mat.h"

enum { WHITE = 0xecece8, BLACK = 0x1e1e20, IRON = 0x4c443e };

static const struct {
    const char *name;
    double smallest_m, largest_m, round, wrinkle_m;
} kinds[DECOY_KINDS] = {
    [DECOY_LETTER] = {"letter", 0.5, 1.6, 0.6, 0.005},
    [DECOY_DISC] = {"disc", 0.3, 1.3, 1, 0.01},
    [DECOY_MANHOLE] = {"manhole", 0.6, 0.8, 0.8, 0},
    [DECOY_TARPAULIN] = {"tarpaulin", 1, 1.65, 0, 0.08},
    [DECOY_SURVEY_MARK] = {"survey mark", 0.4, 1.2, 0, 0.005},
    [DECOY_POSTER] = {"poster", 0.3, 1, 0, 0.01},
    [DECOY_BULLSEYE] = {"bullseye", 0.5, 1.3, 0.6, 0.005},
    [DECOY_SIGN] = {"sign", 0.5, 0.9, 0, 0},
};

static void draw_manhole(cairo_t *art)
{
    art_ink(art, 0x2a2622);
    for (int row = -5; row <= 5; row++)
        for (int column = -5; column <= 5; column++)
            art_bar(art, 0.19 * column, 0.19 * row, 0.06, 0.06);
    art_ring(art, 0.93, 0.16, IRON);
    art_ring(art, 0.86, 0.03, BLACK);
    art_disc(art, 0.25, IRON);
}

static void draw_poster(cairo_t *art, random_stream *random)
{
    art_bar(art, random_uniform(random, -0.4, 0.4), -0.5, 0.4, 0.3);
    for (int row = 0; row < 7; row++) {
        const double half = random_uniform(random, 0.4, 0.8);
        art_bar(art, half - 0.8, 0.13 * row, half, 0.025);
    }
}

static cairo_t *draw(decoy_kind kind, random_stream *random)
{
    static const uint32_t schemes[][2] = {
        {0xf86414, WHITE},    {0xf86414, BLACK}, {0x1c64c8, WHITE}, {WHITE, BLACK},
        {0x555555, 0xf0c420}, {0x2f6446, WHITE}, {WHITE, 0xb82420}};
    const uint32_t *scheme = schemes[random_below(random, G_N_ELEMENTS(schemes))];
    cairo_t *art = art_begin(256, kind == DECOY_MANHOLE ? IRON : scheme[0]);
    art_ink(art, scheme[1]);
    if (kind == DECOY_LETTER || kind == DECOY_SIGN) {
        if (random_chance(random, 0.75))
            art_ring(art, 0.8, random_uniform(random, 0.05, 0.14), scheme[1]);
        art_letter(art, "EFKLPSTXZ"[random_below(random, 9)], 0.27, 0.38, 0.16);
    } else if (kind == DECOY_DISC) {
        art_ring(art, random_uniform(random, 0.6, 1), 0.08, scheme[1]);
    } else if (kind == DECOY_MANHOLE) {
        draw_manhole(art);
    } else if (kind == DECOY_SURVEY_MARK) {
        art_bar(art, -0.5, -0.5, 0.5, 0.5);
        art_bar(art, 0.5, 0.5, 0.5, 0.5);
    } else if (kind == DECOY_POSTER) {
        draw_poster(art, random);
    } else if (kind == DECOY_BULLSEYE) {
        for (int ring = 0; ring < 3; ring++)
            art_ring(art, 0.08 + 0.36 * ring, 0.17, scheme[1]);
    }
    return art;
}

int decoy_add(sim_scene *scene, decoy_kind kind, random_stream *random, target_spot spot)
{
    mat_shape shape = {
        .top_m = 0.01, .wrinkle_m = kinds[kind].wrinkle_m, .seed = (uint32_t)random_bits(random)};
    shape.size_m = random_uniform(random, kinds[kind].smallest_m, kinds[kind].largest_m);
    shape.round = random_chance(random, kinds[kind].round);
    const art_wear wear = {.amount = random_uniform(random, 0, 0.7), .seed = shape.seed};
    const sim_material material = art_finish(scene, draw(kind, random), wear);
    shape.material = scene_material(scene, &material);
    const double middle_m = kind == DECOY_SIGN ? random_uniform(random, 1.6, 2.4) : shape.top_m;
    const int object = mat_object(
        scene, (object_label){.kind = CLASS_CLUTTER, .type = kinds[kind].name}, spot, middle_m);
    if (kind != DECOY_SIGN) {
        mat_lay(scene, shape, spot, object);
        return object;
    }
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material = shape.material;
    mesh_card(mesh, (vec3){-shape.size_m / 2, -0.03, middle_m + shape.size_m / 2},
              (vec3){shape.size_m, 0, 0}, (vec3){0, 0, -shape.size_m});
    mesh->material = 0;
    mesh->colour = rgb_grey(0.35);
    mesh_tube(mesh, (vec3){0, 0, 0}, (vec3){0, 0, middle_m}, 0.025, 0.025, 8);
    spot_settle(scene, mesh, spot, object);
    return object;
}
