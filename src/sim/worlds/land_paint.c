#include "sim/worlds/land.h"

rgb photo_paint(const sim_texture *photo, float u_m, float v_m, float pixel_m, float size_m)
{
    const float u = fabsf(2 * fraction(u_m / size_m / 2) - 1);
    const float v = fabsf(2 * fraction(v_m / size_m / 2) - 1);
    return texture_sample(photo, u, v, pixel_m / size_m).colour;
}

static bool is_built(const sim_land *land, const ground_dab *dab)
{
    return square(dab->x_m) + square(dab->y_m) < square(land->radius_m);
}

static float inset_m(const land_parcel *parcel, plan_point point)
{
    return min_float(parcel_inset_m(parcel, point, 0), parcel_inset_m(parcel, point, 1));
}

/* Roofs and trees too far away to be built. */
static rgb far_lot(const ground_dab *dab, const land_parcel *lot, plan_point point)
{
    const rgb roof =
        rgb_mix((rgb){0.24F, 0.11F, 0.07F}, rgb_grey(0.08 + 0.3 * hash_share(lot->bits, 2)),
                hash_share(lot->bits, 3));
    const float trees = ramp(band(&dab->noise, 1, AT_16M, AT_4M), -0.3F, 0.3F);
    return rgb_mix(rgb_mix(cover_lawn(dab, 0), cover_canopy(dab), trees), roof,
                   inside(5 - inset_m(lot, point), dab->pixel_m));
}

static rgb wild(const sim_land *land, const ground_dab *dab, const paint_spot *spot, land_use use)
{
    const grain *noise = &dab->noise;
    const float wood = ramp(
        land_woodedness(land, use, noise) + 0.05F * band(noise, 0, AT_8M, AT_1M), -0.08F, 0.08F);
    const float steep = 1 - (float)fabs(spot->normal.z);
    const float rock = ramp(steep + 0.015F * band(noise, 1, AT_64M, AT_16M) +
                                0.03F * band(noise, 0, AT_8M, AT_12CM) * ramp(steep, 0.01F, 0.06F),
                            0.105F, 0.12F);
    rgb colour = {0};
    if (wood < 1) {
        /* Greener along the lines where water drains. */
        const float damp =
            ramp(fabsf(band(noise, 1, AT_128M, AT_64M) + 0.07F * band(noise, 0, AT_32M, AT_50CM)),
                 0.13F, 0);
        colour = rgb_scale(cover_meadow(dab, 0.15F * band(noise, 0, AT_256M, AT_64M) - 0.4F * damp),
                           1 - 0.15F * damp);
    }
    if (rock > 0)
        colour = rgb_mix(colour, cover_rock(dab, (float)spot->position.z), 0.85F * rock);
    if (wood <= 0)
        return colour;
    return rgb_mix(colour, is_built(land, dab) ? cover_forest_floor(dab) : cover_canopy(dab), wood);
}

/* Mown in stripes, in some gardens and parks. */
static rgb garden(const ground_dab *dab, const land_parcel *lot, plan_point point)
{
    const float own = ramp(inset_m(lot, point), 0, 0.8F);
    const float across_m = point.at[!lot->long_axis] + 0.2F * band(&dab->noise, 2, AT_16M, AT_4M);
    const float stripes = lot->bits % 3 ? 0 : 0.07F * waves(across_m, 1.6F, dab->pixel_m);
    return rgb_scale(cover_lawn(dab, own * (0.6F * hash_share(lot->bits, 1) - 0.35F)),
                     1 + own * stripes);
}

static rgb open_ground(const sim_land *land, const ground_dab *dab, const paint_spot *spot,
                       const land_block *block, plan_point point)
{
    const land_parcel parcel = block_parcel_at(block, point);
    if (land->photo_count > 0 && parcel.bits % 4 > 0)
        return photo_paint(land->photos[(parcel.bits >> 8) % (uint32_t)land->photo_count],
                           point.at[0], point.at[1], dab->pixel_m,
                           15 + 45 * hash_share(parcel.bits, 3));
    switch (block->use) {
    case USE_CITY:
    case USE_HOUSES:
        return is_built(land, dab) ? garden(dab, &parcel, point) : far_lot(dab, &parcel, point);
    case USE_PARK:
        return garden(dab, &parcel, point);
    case USE_MIXED:
    case USE_HUTS: {
        const float bare =
            band(&dab->noise, 2, AT_16M, AT_4M) + 0.4F * band(&dab->noise, 0, AT_2M, AT_6CM);
        return rgb_mix(cover_meadow(dab, -0.1F), cover_dirt(dab), ramp(bare, 0.1F, 0.9F));
    }
    case USE_FIELDS:
        return cover_field(dab, &parcel, point);
    default:
        return wild(land, dab, spot, block->use);
    }
}

/* Colours are laid from the top down, so that what is hidden is never worked out. */
typedef struct {
    rgb colour;
    float bare; /* the share of the pixel still to paint */
} glaze;

static void lay_under(glaze *paint, rgb colour, float share)
{
    paint->colour = rgb_add(paint->colour, rgb_scale(colour, paint->bare * share));
    paint->bare *= 1 - share;
}

static void lay_shore(glaze *paint, const ground_dab *dab, float above_m)
{
    const float beach_m = 0.17F + 0.2F * band(&dab->noise, 0, AT_128M, AT_16M);
    const float share =
        ramp(above_m + 0.04F * band(&dab->noise, 1, AT_8M, AT_12CM), beach_m + 0.08F, beach_m);
    if (share > 0)
        lay_under(paint,
                  rgb_scale(rgb_mix(cover_dirt(dab), cover_gravel(dab), 0.5),
                            0.6F + 0.6F * ramp(above_m, 0.02F, 0.1F)),
                  share);
}

ALIGHT_VECTORISED paint_coat land_paint(const paint_spot *spot, const void *context)
{
    const sim_land *land = context;
    ground_dab dab;
    dab.palette = &land->palette;
    dab.x_m = (float)spot->position.x;
    dab.y_m = (float)spot->position.y;
    dab.pixel_m = brush_width_m(spot->pixel_m);
    dab.seed = land->layout.seed;
    const plan_point point = layout_to_plan(&land->layout, (vec2){dab.x_m, dab.y_m});
    grain_sample(dab.x_m, dab.y_m, dab.pixel_m, dab.seed, &dab.noise);
    const land_block block = layout_block_at(&land->layout, point);

    glaze paint = {.bare = 1};
    if (spot->position.z < land->water_m + 1)
        lay_shore(&paint, &dab, (float)(spot->position.z - land->water_m));
    rgb colour = {0};
    if (block_inset_m(&block, point) < ROAD_REACH_M + dab.pixel_m) {
        const road_spot road = layout_road_at(&land->layout, &block, point);
        const float share = cover_road(&dab, &road, &colour);
        lay_under(&paint, colour, share);
    }
    for (int at = plots_near(&land->plots, dab.x_m, dab.y_m); at && paint.bare > 0;) {
        const plot_link link = g_array_index(land->plots.links, plot_link, at);
        const float share =
            cover_plot(&dab, &g_array_index(land->plots.plots, plot, link.plot), &colour);
        lay_under(&paint, colour, share);
        at = link.next;
    }
    const float rough = 0.02F + 0.07F * paint.bare;
    if (paint.bare > 0)
        lay_under(&paint, open_ground(land, &dab, spot, &block, point), 1);
    /* Several patterns may peak in one pixel. */
    const float peak = max_float(paint.colour.r, max_float(paint.colour.g, paint.colour.b));
    return (paint_coat){.albedo =
                            peak > 0.85F ? rgb_scale(paint.colour, 0.85F / peak) : paint.colour,
                        .tilt = {rough * band(&dab.noise, 0, AT_1M, AT_3CM),
                                 rough * band(&dab.noise, 2, AT_1M, AT_3CM), 0}};
}

paint_coat land_paint_water(const paint_spot *spot, const void *context)
{
    const sim_land *land = context;
    const float x = (float)spot->position.x, y = (float)spot->position.y;
    grain noise; /* drawn out along the waves' crests */
    grain_sample(x * land->layout.turn_cos + y * land->layout.turn_sin,
                 0.4F * (y * land->layout.turn_cos - x * land->layout.turn_sin), spot->pixel_m,
                 land->layout.seed + 5, &noise);
    const float depth_m = (float)(land->water_m - scene_ground_m(land->scene, x, y));
    const float murk = depth_m * (1 + 0.15F * band(&noise, 1, AT_16M, AT_50CM));
    const rgb bed = rgb_mul(land->palette.sand, (rgb){0.3F, 0.36F, 0.34F});
    const float breeze = 0.02F + 0.045F * ramp(band(&noise, 2, AT_128M, AT_16M), -0.8F, 0.8F);
    const float ripple = band(&noise, 0, AT_2M, AT_12CM);
    return (paint_coat){.albedo = rgb_scale(rgb_mix(land->water, bed, 1 / (1 + 4 * murk * murk)),
                                            1 + 2.5F * breeze * ripple),
                        .gloss = 0.93F,
                        .tilt = {breeze * ripple, breeze * band(&noise, 1, AT_2M, AT_12CM), 0}};
}
