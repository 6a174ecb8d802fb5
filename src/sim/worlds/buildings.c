#include "sim/worlds/buildings.h"
#include "sim/worlds/props.h"
#include "sim/worlds/roof.h"

typedef struct {
    const char *type;
    double flat, hipped; /* the shares of such roofs */
    double coverings[CLADDINGS];
    double walls[CLADDINGS];
    bool has_windows;
} building_style;

static const building_style house = {
    "house", 0.1, 0.45, {0.6, 0.3, 4, 4, 0.6, 1.5, 0.15}, {5, 3, [CLAD_WOOD] = 1}, true};
static const building_style flats = {"flats", 0.65, 0.5, {1.5, 0, 2, 1, 0.3, 2}, {3, 2}, true};
static const building_style barn = {
    "barn", 0.15, 0, {1, [CLAD_WOOD] = 0.5, 5}, {1, 1, [CLAD_WOOD] = 2, 2}, false};
static const building_style shed = {"shed", 0.2, 0.1, {1, 0, 1, 2, 2, 3}, {1, 1, [CLAD_WOOD] = 3},
                                    false};
static const building_style hut = {
    "hut", 0.02, 0.55, {0.4, 0.4, 0.4, 0, 0.7, 2, 6}, {1, 2, [CLAD_WOOD] = 2}, false};
static const building_style petrol_station = {"petrol station", 1, 0, {1}, {1}, true};

static double draw_slope_deg(const roof_rules *rules, const building_style *style,
                             random_stream *random)
{
    const bool is_flat = random_chance(random, style->flat);
    if (!rules)
        return is_flat ? 0 : random_uniform(random, 0, 60);
    return rules->slopes_deg[is_flat ? 0 : random_below(random, rules->slope_count)];
}

static roofed_block draft(world_builder *builder, const building_style *style, rigid frame,
                          vec3 size_m, random_stream *random)
{
    static const uint32_t trims[] = {0xd6d4ce, 0xc2c0ba, 0x4a4038, 0x8b8c8d, 0xa8a49a};
    const roof_rules *rules = builder->roofs;
    roofed_block block = {
        .frame = builder_stand(builder, frame_point(frame, 0, 0), frame_turn_rad(frame)),
        .half_length_m = fmax(size_m.x, size_m.y) / 2,
        .half_width_m = size_m.y / 2,
        .eaves_m = size_m.z,
        .slope_deg = draw_slope_deg(rules, style, random)};
    const double rise = tan(block.slope_deg * RAD_PER_DEG);
    block.shape = random_chance(random, style->hipped) ? ROOF_HIP : ROOF_GABLE;
    if (rise * size_m.y < 3 && random_chance(random, block.slope_deg < 10 ? 0.8 : 0.35))
        block.shape = ROOF_SHED;
    block.overhang_m = fmin(random_uniform(random, 0.3, 0.6), 0.55 / fmax(rise, 0.1));
    block.covering = (cladding)pick_weighted(random, style->coverings, CLADDINGS);
    if (block.slope_deg == 0) {
        block.shape = ROOF_FLAT;
        block.overhang_m *= style->has_windows ? 0 : 0.5;
        block.covering = random_chance(random, 0.8) ? CLAD_CONCRETE : CLAD_METAL;
    }
    if (rules)
        block.covering = rules->claddings[random_below(random, rules->cladding_count)];
    block.roof_material = builder_finish(builder, block.covering, false, random);
    const cladding walls = (cladding)pick_weighted(random, style->walls, CLADDINGS);
    block.wall_material = builder_finish(builder, walls, style->has_windows, random);
    block.roof_tint = pick_near(random, rgb_grey(1), 0.18);
    block.wall_tint = pick_near(random, rgb_grey(1), 0.15);
    block.trim = rgb_hex(PICK(random, trims));
    return block;
}

static bool fits(const world_builder *builder, const roofed_block *block)
{
    const double reach_m = hypot(block->half_length_m + 0.6, block->half_width_m + 4.9);
    const double end_m = block->half_length_m - block->half_width_m;
    if (!builder_may_use(builder, frame_point(block->frame, 0, 0), reach_m))
        return false;
    for (int i = -1; i <= 1; i++)
        if (!builder_has_room(builder, frame_point(block->frame, i * end_m, 0),
                              block->half_width_m + 0.7))
            return false;
    return true;
}

static void raise_block(world_builder *builder, const roofed_block *block, random_stream *random)
{
    const double margin_m = block->overhang_m + 0.2, furniture_m = 2.5;
    roof_build(builder, block, random);
    plot outline = plot_rectangle(block->frame, block->half_length_m + margin_m,
                                  block->half_width_m + margin_m);
    if (block->shape == ROOF_CONE)
        outline.corner_m = outline.half_m[1];
    builder_occupy(builder, outline, block->frame.translation.z + roof_top_m(block) + furniture_m);
    outline.half_m[0] += 0.5F;
    outline.half_m[1] += 0.5F;
    if (!block->is_open)
        builder_paint(builder, outline, PLOT_SHADE, random);
}

/* The wing is optional. */
static bool raise_building(world_builder *builder, const building_style *style,
                           const roofed_block *block, const roofed_block *wing,
                           random_stream *random)
{
    if (builder->without_buildings || !fits(builder, block))
        return false;
    const double long_m = block->half_length_m + block->overhang_m;
    const double wide_m =
        (wing ? 2 * wing->half_length_m : block->half_width_m) + block->overhang_m;
    world_building record = {
        .type = style->type,
        .eaves_centre_m = rigid_apply(block->frame, (vec3){0, 0, block->eaves_m}),
        .length_m = 2 * block->half_length_m,
        .width_m = 2 * block->half_width_m,
        .eaves_m = block->eaves_m,
        .reach_m = vec3_norm((vec3){long_m, wide_m, fmax(roof_top_m(block) - block->eaves_m, 0.6)}),
        .slope_deg = block->slope_deg,
        .first_face = scene_object_count(builder->scene)};
    raise_block(builder, block, random);
    if (wing)
        raise_block(builder, wing, random);
    record.face_count = scene_object_count(builder->scene) - record.first_face;
    g_array_append_val(builder->world->buildings, record);
    if (block->half_width_m > 2.8)
        roof_furnish(builder, block, random);
    return true;
}

bool building_house(world_builder *builder, rigid frame, double length_m, double width_m,
                    random_stream *random)
{
    const double eaves_m = STOREY_M * (random_chance(random, 0.6) ? 1.0 : 2.0);
    const roofed_block block =
        draft(builder, &house, frame, (vec3){length_m, width_m, eaves_m}, random);
    roofed_block wing = block;
    wing.is_wing = true;
    wing.half_width_m *= random_uniform(random, 0.55, 0.8);
    wing.half_length_m = (block.half_width_m + random_uniform(random, 2, 3.5)) / 2;
    const double side = pick_sign(random);
    const double shift_m = pick_sign(random) * (block.half_length_m - wing.half_width_m - 0.4);
    wing.frame = frame_moved(block.frame, shift_m,
                             side * (wing.half_length_m + block.overhang_m + 0.1), side * M_PI / 2);
    const bool has_wing = !builder->roofs && block.shape >= ROOF_GABLE && block.slope_deg > 12 &&
                          random_chance(random, 0.55);
    return raise_building(builder, &house, &block, has_wing ? &wing : NULL, random);
}

bool building_flats(world_builder *builder, rigid frame, double length_m, double width_m,
                    random_stream *random)
{
    const double eaves_m = STOREY_M * (double)(2 + random_below(random, builder->roofs ? 2 : 5));
    roofed_block block = draft(builder, &flats, frame, (vec3){length_m, width_m, eaves_m}, random);
    /* Nobody puts a steep roof on a deep plan. */
    block.half_width_m = fmin(block.half_width_m, 7 / tan(fmax(block.slope_deg, 1) * RAD_PER_DEG));
    return raise_building(builder, &flats, &block, NULL, random);
}

bool building_barn(world_builder *builder, rigid frame, double length_m, double width_m,
                   random_stream *random)
{
    const vec3 size_m = {length_m, width_m, random_uniform(random, 3.5, 5.5)};
    roofed_block block = draft(builder, &barn, frame, size_m, random);
    block.half_width_m = fmin(block.half_width_m, 6 / tan(fmax(block.slope_deg, 1) * RAD_PER_DEG));
    return raise_building(builder, &barn, &block, NULL, random);
}

bool building_shed(world_builder *builder, rigid frame, random_stream *random)
{
    const double length_m = random_uniform(random, 2.6, 6);
    const roofed_block block =
        draft(builder, &shed, frame, (vec3){length_m, 1.2 + 0.35 * length_m, 2.2}, random);
    return raise_building(builder, &shed, &block, NULL, random);
}

bool building_hut(world_builder *builder, rigid frame, random_stream *random)
{
    const double width_m = random_uniform(random, 3.4, 5.6);
    const vec3 size_m = {width_m * random_uniform(random, 1.1, 1.7), width_m, 2.2};
    roofed_block block = draft(builder, &hut, frame, size_m, random);
    if (block.slope_deg >= 15 && random_chance(random, block.covering == CLAD_STRAW ? 0.5 : 0.12)) {
        block.shape = ROOF_CONE;
        block.half_length_m = block.half_width_m;
    }
    return raise_building(builder, &hut, &block, NULL, random);
}

bool building_petrol_station(world_builder *builder, rigid frame, random_stream *random)
{
    static const uint32_t brands[] = {0xb5231f, 0x1f7a3a, 0xd9b01c, 0x1f4f9e};
    roofed_block canopy =
        draft(builder, &petrol_station, frame_moved(frame, 0, -5, 0), (vec3){17, 9, 5.2}, random);
    canopy.is_open = true;
    canopy.overhang_m = 0.3;
    canopy.trim = rgb_hex(PICK(random, brands));
    canopy.roof_tint = rgb_grey(1.35);
    if (!raise_building(builder, &petrol_station, &canopy, NULL, random))
        return false;
    for (int i = -1; i <= 1; i++) {
        builder_pen(builder, builder->clutter, builder->weathered, rgb_grey(0.45));
        prop_box(builder->mesh, (vec3){5.5 * i, 0, -0.3}, 0.6, 2.2, 0.45);
        builder->mesh->colour = canopy.trim;
        prop_box(builder->mesh, (vec3){5.5 * i, 0, 0}, 0.28, 0.55, 1.9);
    }
    const roofed_block shop =
        draft(builder, &petrol_station, frame_moved(frame, 2, 9, 0), (vec3){14, 7, 3.3}, random);
    raise_building(builder, &petrol_station, &shop, NULL, random);
    return true;
}
