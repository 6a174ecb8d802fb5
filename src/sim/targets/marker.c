#include "sim/targets/marker.h"

#include "sim/targets/look.h"
#include "sim/targets/marker_art.h"
#include "sim/targets/strokes.h"
#include "sim/worlds/pick.h"

static const struct {
    const char *name, *material;
    double smallest_m, largest_m, round, wrinkle, most_gloss;
} kinds[MARKER_KINDS] = {
    [MARKER_PAPER] = {"sheet", "paper", 0.25, 1.3, 0.05, 0.04, 0.6},
    [MARKER_ROUND_MAT] = {"round mat", "nylon", 0.4, 1.6, 1, 0.035, 0.7},
    [MARKER_SQUARE_MAT] = {"square mat", "vinyl", 0.45, 2.5, 0, 0.025, 0.8},
    [MARKER_BOARD] = {"board", "wood", 0.4, 2.5, 0.2, 0, 0.6},
    [MARKER_HELIPAD] = {"helipad", "paint", 2, 20, 0.5, 0, 0.2},
    [MARKER_TAPE] = {"tape", "tape", 0.35, 2.5, 0.1, 0, 0.6},
    [MARKER_PAINT] = {"marking", "paint", 0.8, 12, 0.6, 0, 0.1},
};

marker_look marker_random(random_stream *random, double least_m, double most_m)
{
    static const double shares[MARKER_KINDS] = {5, 4, 2, 1.5, 3, 1.3, 2};
    marker_look look = {.is_pad = true, .side_px = 256};
    do {
        look.kind = (marker_kind)pick_weighted(random, shares, MARKER_KINDS);
        look.size_m =
            random_log_uniform(random, kinds[look.kind].smallest_m, kinds[look.kind].largest_m);
    } while (look.size_m < least_m || look.size_m > most_m);
    return look;
}

static void lay_strokes(sim_scene *scene, const marker_look *look, random_stream *random,
                        stroke_pen pen, target_spot spot, int object)
{
    /* Pairs of ends, in half widths and half heights. */
    static const struct {
        int count;
        vec2 ends[12];
    } signs[] = {
        {3, {{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {-1, 0}, {1, 0}}}, /* the H */
        {2, {{-1, -1}, {1, 1}, {1, -1}, {-1, 1}}},
        {2, {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}},
        {2, {{-1, 1}, {1, 1}, {0, -1}, {0, 1}}},
        {2, {{-1, 1}, {-1, -1}, {-1, -1}, {1, -1}}},
        {3, {{0, -1}, {0, 1}, {0, 1}, {-0.7, 0.3}, {0, 1}, {0.7, 0.3}}},
        {3, {{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {-1, 1}, {1, 1}}},
        {3, {{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {-1, 1}, {1, -1}}},
        {4, {{-1, -1}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, 1}, {1, 1}}},
        {4, {{-1, -1}, {-1, 1}, {-0.33, -1}, {-0.33, 1}, {0.33, -1}, {0.33, 1}, {1, -1}, {1, 1}}},
        {2, {{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}},
        {1, {{-1.6, 0}, {1.6, 0}}},
        {6,
         {{-1, -1},
          {-1, 1},
          {1, -1},
          {1, 1},
          {-1, 0},
          {1, 0},
          {-1, 1},
          {1, 1},
          {-1, -1},
          {1, -1},
          {0, -1},
          {0, 1}}}};
    const int sign = look->is_pad ? 0 : 1 + random_below(random, G_N_ELEMENTS(signs) - 1);
    const bool ringed = random_chance(random, kinds[look->kind].round),
               boxed = !ringed && random_chance(random, 0.3);
    const double half_m = look->size_m / 2, wide = random_uniform(random, 0.55, 0.9);
    const double tall_m = half_m * (ringed || boxed ? random_uniform(random, 0.42, 0.62) : 0.85);
    pen.width_m = tall_m * wide * random_log_uniform(random, 0.2, 0.6);
    for (int i = 0; i < signs[sign].count; i++) {
        const vec2 *ends = signs[sign].ends + 2 * i;
        stroke_line(&pen, (vec2){ends[0].x * wide * tall_m, ends[0].y * tall_m},
                    (vec2){ends[1].x * wide * tall_m, ends[1].y * tall_m});
    }
    pen.width_m = fmin(pen.width_m * random_uniform(random, 0.5, 1), 0.16 * half_m);
    const double out_m = half_m - pen.width_m / 2;
    if (ringed)
        stroke_ring(&pen, out_m);
    for (int side = -1; side <= 1 && boxed; side += 2) {
        stroke_line(&pen, (vec2){side * out_m, -out_m}, (vec2){side * out_m, out_m});
        stroke_line(&pen, (vec2){-out_m, side * out_m}, (vec2){out_m, side * out_m});
    }
    spot_settle(scene, pen.mesh, spot, object);
}

static mat_shape pick_shape(const marker_look *look, random_stream *random)
{
    mat_shape shape = {.seed = (uint32_t)random_bits(random),
                       .top_m = 0.002 + 0.002 * look->size_m};
    shape.round = random_chance(random, kinds[look->kind].round);
    if (!shape.round && random_chance(random, look->kind == MARKER_PAPER ? 0.65 : 0.15))
        shape.longer = random_uniform(random, 0.1, 0.5);
    shape.size_m = look->size_m / (1 + shape.longer);
    shape.wrinkle_m =
        kinds[look->kind].wrinkle * look->size_m * square(random_uniform(random, 0, 1));
    if (look->kind == MARKER_BOARD)
        shape.top_m = random_log_uniform(random, 0.01, 0.2);
    return shape;
}

int marker_add(sim_scene *scene, const marker_look *look, random_stream *random, target_spot spot)
{
    static const uint32_t tapes[] = {0xf0f0ec, 0xf0f0ec, 0xf0f0ec, 0xf4cc1c, 0xf4cc1c,
                                     0x1a1a1c, 0x2070d0, 0xf86414, 0xd02820};
    const bool is_bare = look->kind >= MARKER_TAPE,
               is_paint = look->kind == MARKER_PAINT || look->kind == MARKER_HELIPAD;
    mat_shape shape = pick_shape(look, random);
    const marker_colours colours = marker_pick_colours(random, look->kind);
    art_wear wear = {.amount = pow(random_uniform(random, 0, 1), is_paint ? 1 : 3),
                     .beneath = is_bare ? 0x68665c : colours.ground,
                     .seed = shape.seed};
    wear.flaking = is_paint ? wear.amount : 0;
    cairo_t *art = is_bare
                       ? art_begin(look->side_px / 2,
                                   tapes[random_below(random, is_paint && random_chance(random, 0.8)
                                                                  ? 5
                                                                  : (int)G_N_ELEMENTS(tapes))])
                       : marker_draw(look, &shape, colours, random);
    sim_material material = art_finish(scene, art, wear);
    material.gloss = kinds[look->kind].most_gloss * square(random_uniform(random, 0, 1));
    shape.material = scene_material(scene, &material);
    const int object = mat_object(scene,
                                  (object_label){.kind = look->is_pad ? CLASS_PAD : CLASS_CLUTTER,
                                                 .type = kinds[look->kind].name,
                                                 .material = kinds[look->kind].material},
                                  spot, shape.top_m);
    if (!is_bare) {
        mat_lay(scene, shape, spot, object);
        return object;
    }
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material = shape.material;
    const stroke_pen pen = {.mesh = mesh,
                            .random = random,
                            .picture_m = look->size_m,
                            .top_m = shape.top_m,
                            .ragged = fmax(random_uniform(random, -0.2, 0.2), 0)};
    lay_strokes(scene, look, random, pen, spot, object);
    return object;
}
