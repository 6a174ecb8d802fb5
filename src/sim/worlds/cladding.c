#include "sim/worlds/cladding.h"
#include "sim/worlds/land.h"
#include "sim/worlds/pick.h"

static const struct {
    const char *name;
    uint32_t colours[6]; /* sRGB */
    float gloss;
} claddings[CLADDINGS] = {
    [CLAD_CONCRETE] = {"concrete", {0x9a9790, 0x85837f, 0xb0aca2, 0x6d6c6a, 0xbdbbb6, 0x9b9080}, 0},
    [CLAD_BRICK] = {"brick", {0x875848, 0x926652, 0x734c41, 0xa08364, 0x805d50, 0x8c5644}, 0},
    [CLAD_TILE] = {"tile", {0x96604a, 0x855040, 0x9e7156, 0x6b4a3d, 0x4f4f52, 0x7d4438}, 0.2F},
    [CLAD_SHINGLE] = {"shingle", {0x77777b, 0x525357, 0x9a9a9e, 0x8c7462, 0x675a52, 0xa58f7c}, 0},
    [CLAD_WOOD] = {"wood", {0x7e6c59, 0x7d766c, 0x5c4d41, 0x927e66, 0x8e887e, 0x6b5546}, 0},
    [CLAD_METAL] = {"metal", {0xa3a7aa, 0x85898c, 0xc4c5c3, 0x56645a, 0x774a42, 0x5d6b7a}, 0.45F},
    [CLAD_STRAW] = {"straw", {0x998869, 0x857761, 0xa69472, 0x746a5c, 0x8d7d64, 0x8a8274}, 0}};

const char *cladding_name(cladding kind)
{
    return claddings[kind].name;
}

surface_finish finish_draw(random_stream *random, cladding kind)
{
    surface_finish finish = {.kind = kind};
    finish.colour = pick_near(random, rgb_hex(PICK(random, claddings[kind].colours)), 0.15);
    finish.age = (float)random_uniform(random, 0.2, 1);
    finish.scale = (float)random_uniform(random, 0.85, 1.25);
    finish.seed = (uint32_t)random_bits(random);
    return finish;
}

typedef struct {
    float u_m, v_m, pixel_m;
    grain noise, streaks; /* the second is drawn out down the slope */
} face_dab;

typedef struct {
    rgb colour;
    float roll; /* the surface's tilt along u */
} clad_look;

static rgb pieces(const surface_finish *finish, const face_dab *dab, bond courses, float variety,
                  rgb joint)
{
    const piece one = lay(courses, dab->u_m, dab->v_m, dab->pixel_m, finish->seed);
    const rgb hue = {1 + 0.25F * variety * one.hue, 1, 1 - 0.25F * variety * one.hue};
    return rgb_mix(rgb_scale(rgb_mul(finish->colour, hue), 1 + variety * one.tone), joint,
                   one.joint);
}

/* The shadow that each course throws on the one below. */
static float laps(const face_dab *dab, float course_m, float depth)
{
    return 1 - depth * (bars(dab->v_m + 0.2F * course_m, course_m, 0.2F * course_m, dab->pixel_m) -
                        0.2F);
}

static clad_look sheet_metal(const surface_finish *finish, const face_dab *dab)
{
    const rgb sheets = pieces(finish, dab, (bond){0.9F, 2.4F, 0.015F, 0}, 0.3F * finish->age,
                              rgb_scale(finish->colour, 0.5));
    const float ribs = waves(dab->u_m, finish->seed & 1U ? 0.3F : 0.15F, dab->pixel_m);
    const float rust = band(&dab->streaks, 1, AT_2M, AT_6CM) + band(&dab->noise, 0, AT_4M, AT_1M);
    return (clad_look){rgb_mix(rgb_scale(sheets, 1 + 0.1F * ribs), (rgb){0.17F, 0.07F, 0.035F},
                               0.8F * ramp(rust + 3 * finish->age, 2.6F, 4.2F)),
                       0.3F * ribs};
}

static clad_look pattern(const surface_finish *finish, const face_dab *dab)
{
    const rgb gap = rgb_scale(finish->colour, 0.35);
    const float fibres = band(&dab->streaks, 2, AT_12CM, AT_8MM);
    switch (finish->kind) {
    case CLAD_BRICK:
        return (clad_look){pieces(finish, dab, (bond){0.225F, 0.085F, 0.011F, 0.5F}, 0.55F,
                                  (rgb){0.3F, 0.28F, 0.25F}),
                           0};
    case CLAD_TILE: {
        const float roll = waves(dab->u_m, 0.26F, dab->pixel_m);
        const rgb tiles =
            pieces(finish, dab, (bond){0.26F, 0.35F, 0.02F, 0}, 0.2F + 0.35F * finish->age, gap);
        return (clad_look){rgb_scale(tiles, laps(dab, 0.35F, 0.4F) * (1.1F + 0.12F * roll)),
                           0.35F * roll};
    }
    case CLAD_SHINGLE:
        return (clad_look){
            rgb_scale(pieces(finish, dab, (bond){0.33F, 0.16F, 0.007F, 0.43F}, 0.42F, gap),
                      laps(dab, 0.16F, 0.25F)),
            0};
    case CLAD_WOOD: {
        const bond boards = finish->seed & 1U ? (bond){0.18F, 2.4F, 0.014F, 0.4F}
                                              : (bond){0.16F, 0.3F, 0.014F, 0.37F};
        return (clad_look){
            rgb_scale(pieces(finish, dab, boards, 0.55F, gap), 1.1F + 0.12F * fibres), 0};
    }
    case CLAD_METAL:
        return sheet_metal(finish, dab);
    case CLAD_STRAW: {
        const float layers = waves(dab->v_m + 0.12F * band(&dab->streaks, 0, AT_50CM, AT_3CM) +
                                       0.2F * band(&dab->noise, 0, AT_2M, AT_1M),
                                   0.7F, dab->pixel_m);
        return (clad_look){
            rgb_scale(finish->colour, max_float(1 + 0.22F * fibres + 0.09F * layers, 0.3F)),
            0.15F * fibres};
    }
    default:
        return (clad_look){pieces(finish, dab, (bond){finish->seed & 1U ? 1 : 2.8F, 3.4F, 0.03F, 0},
                                  0.14F, rgb_scale(finish->colour, 0.55)),
                           0};
    }
}

/* Rain streaks a slope from the top down, and leaves puddle marks where there is none. */
static rgb weathered(rgb colour, const face_dab *dab, float age, bool is_level)
{
    const grain *noise = &dab->noise;
    const float runs =
        is_level ? band(noise, 0, AT_4M, AT_25CM) : band(&dab->streaks, 0, AT_2M, AT_12CM);
    const float grime = ramp(runs + band(noise, 2, AT_8M, AT_2M), -0.6F, 2.0F);
    colour = rgb_scale(colour, mottle(noise, 0.04F + 0.04F * age, 0.05F + 0.06F * age, 0.1F) *
                                   (1.08F - 0.45F * age * grime));
    const float lichen = band(noise, 0, AT_25CM, AT_3CM) + 0.8F * band(noise, 1, AT_4M, AT_1M);
    return rgb_mix(colour, (rgb){0.15F, 0.15F, 0.085F}, 0.6F * age * ramp(lichen, 0.9F, 1.8F));
}

static void glaze_windows(paint_coat *coat, float u_m, float v_m, float pixel_m, uint32_t seed)
{
    const uint32_t bits = hash_cell(floor_int(u_m / WALL_BAY_M), floor_int(v_m / STOREY_M), seed);
    if (v_m < 0 || bits % 5 == 0)
        return;
    const float x = fabsf(fraction(u_m / WALL_BAY_M) - 0.5F) * WALL_BAY_M;
    const float y = fabsf(fraction(v_m / STOREY_M) * STOREY_M - 1.5F);
    const float outside_m = max_float(x - 0.55F - 0.4F * hash_share(seed, 1), y - 0.65F);
    const float glass = inside(outside_m + 0.07F, pixel_m) * (1 - line(x, 0.06F, pixel_m));
    const float curtain = hash_share(bits, 1) * hash_share(bits, 2);
    coat->albedo = rgb_mix(rgb_mix(coat->albedo, rgb_grey(0.65), inside(outside_m, pixel_m)),
                           rgb_scale((rgb){0.02F, 0.027F, 0.035F}, 1 + 5 * curtain), glass);
    coat->gloss = 0.9F * glass;
}

static paint_coat clad(const surface_finish *finish, const face_dab *dab, float3 normal)
{
    const clad_look look = pattern(finish, dab);
    const float roll = normal.z < 0 ? -look.roll : look.roll;
    return (paint_coat){weathered(look.colour, dab, finish->age, fabsf(normal.z) > 0.997F),
                        claddings[finish->kind].gloss * (1 - 0.5F * finish->age),
                        {-roll * normal.y, roll * normal.x, 0}};
}

ALIGHT_VECTORISED static void finish_paint(const paint_spots *spots, const void *context,
                                           paint_coats *coats)
{
    const surface_finish *finish = context;
    if (finish->photo) {
        for (int i = 0; i < LANES; i++)
            set_coat(coats, i,
                     (paint_coat){.albedo = photo_paint(finish->photo, spots->u[i], spots->v[i],
                                                        brush_width_m(spots->pixel_m[i]),
                                                        5 * finish->scale)});
        return;
    }
    _Alignas(64) float u_m[LANES], v_m[LANES], drawn_m[LANES], pixel_m[LANES];
    EACH_LANE {
        u_m[i] = spots->u[i] / finish->scale;
        v_m[i] = spots->v[i] / finish->scale;
        drawn_m[i] = v_m[i] / 9;
        pixel_m[i] = brush_width_m(spots->pixel_m[i]) / finish->scale;
        set_coat(coats, i, (paint_coat){0});
    }
    grain_packet noise, streaks;
    grain_sample(u_m, v_m, pixel_m, finish->seed, &noise);
    grain_sample(u_m, drawn_m, pixel_m, finish->seed + 1, &streaks);
    for (int i = 0; i < LANES; i++) {
        if (spots->wanted[i] == 0)
            continue;
        const face_dab dab = {u_m[i], v_m[i], pixel_m[i], {&noise, i}, {&streaks, i}};
        paint_coat coat = clad(finish, &dab, lane(&spots->normal, i));
        if (finish->has_windows)
            glaze_windows(&coat, spots->u[i], spots->v[i], brush_width_m(spots->pixel_m[i]),
                          finish->seed);
        set_coat(coats, i, coat);
    }
}

int finish_material(sim_scene *scene, surface_finish finish)
{
    const void *kept = scene_keep(scene, g_memdup2(&finish, sizeof finish), g_free);
    return scene_material(scene, &(sim_material){.paint = finish_paint, .paint_context = kept});
}
