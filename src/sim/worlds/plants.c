#include "sim/worlds/plants.h"

static const stock_model *stocked(world_builder *builder, plant_kind kind, random_stream *random)
{
    const int variant = random_below(random, kind == PLANT_BROADLEAF ? PLANT_VARIANTS : 2);
    stock_model *stock = &builder->plants[kind][variant];
    if (!stock->is_made) {
        random_stream own = random_fork(&builder->stock, (uint64_t)kind * PLANT_VARIANTS + variant);
        g_autoptr(sim_mesh) mesh = mesh_new();
        plant_shape(mesh, kind, builder->detail, builder->leaves, &own);
        *stock = builder_stock(builder, mesh);
    }
    return stock;
}

/* From dark blue-green to yellow-green, and dustier in a dry land. */
static rgb foliage_tint(const world_builder *builder, plant_kind kind, random_stream *random)
{
    if (kind == PLANT_BARE)
        return pick_near(random, (rgb){1.8F, 1.9F, 2.1F}, 0.4);
    const double dryness = builder->world->land.palette.dryness;
    const double yellow = square(random_uniform(random, 0, 1));
    const rgb green = rgb_mix((rgb){0.65F, 0.75F, 0.9F}, (rgb){1.5F, 1.3F, 0.95F}, yellow);
    const double dust = square(dryness) * random_uniform(random, 0.2, kind >= PLANT_BUSH ? 1 : 0.6);
    return pick_near(random, rgb_mix(green, (rgb){2.0F, 1.15F, 2.1F}, fmin(dust, 1)), 0.2);
}

void plant_add(world_builder *builder, plant_kind kind, vec2 at_m, double height_m,
               random_stream *random)
{
    const stock_model *stock = stocked(builder, kind, random);
    const double scale = height_m / stock->height_m;
    const rigid frame = builder_stand(builder, at_m, random_uniform(random, 0, 2 * M_PI));
    const rgb tint = foliage_tint(builder, kind, random);
    if (builder_may_use(builder, at_m, scale * stock->radius_m))
        builder_place(builder, stock, frame, scale, tint, builder->vegetation);
}

void plant_lone_tree(world_builder *builder, vec2 at_m, double height_m, random_stream *random)
{
    const bool is_hot = builder->world->land.palette.dryness > 0.55F;
    const double shares[] = {[PLANT_BROADLEAF] = 10,
                             [PLANT_CONIFER] = is_hot ? 0 : 2.5,
                             [PLANT_PALM] = is_hot ? 3 : 0,
                             [PLANT_BARE] = 0.6};
    const plant_kind kind = (plant_kind)pick_weighted(random, shares, G_N_ELEMENTS(shares));
    if (!builder_has_room(builder, at_m, 0.28 * height_m) ||
        !builder_may_use(builder, at_m, 0.7 * height_m))
        return;
    plant_add(builder, kind, at_m, height_m, random);
    if (kind <= PLANT_CONIFER)
        builder_paint(builder, plot_disc(at_m, height_m * (kind == PLANT_CONIFER ? 0.27 : 0.45)),
                      PLOT_SHADE, random);
}

void plant_hedge(world_builder *builder, vec2 from_m, vec2 to_m, double height_m,
                 random_stream *random)
{
    const stock_model *stock = stocked(builder, PLANT_HEDGE, random);
    const double scale = height_m / stock->height_m, length_m = vec2_distance(from_m, to_m);
    const rigid start =
        frame_at((vec3){from_m.x, from_m.y, 0}, atan2(to_m.y - from_m.y, to_m.x - from_m.x));
    const rgb tint = foliage_tint(builder, PLANT_HEDGE, random);
    const int count = (int)ceil(length_m / (scale * HEDGE_PIECE_M));
    for (int i = 0; i < count; i++) {
        const vec2 at_m = frame_point(start, length_m * (i + 0.5) / count, 0);
        const rigid frame =
            builder_rest(builder, at_m, frame_turn_rad(start) + M_PI * random_below(random, 2));
        const rgb own = pick_near(random, tint, 0.1);
        if (builder_may_use(builder, at_m, scale * stock->radius_m))
            builder_place(builder, stock, frame, scale, own, builder->vegetation);
    }
}
