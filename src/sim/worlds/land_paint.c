#include "sim/worlds/land.h"

rgb photo_paint(const sim_texture *photo, float u_m, float v_m, float pixel_m, float size_m)
{
    const float u = fabsf(2 * fraction(u_m / size_m / 2) - 1);
    const float v = fabsf(2 * fraction(v_m / size_m / 2) - 1);
    return texture_sample(photo, u, v, pixel_m / size_m).colour;
}

/* Splits off the weight of the lanes that are too far out for things to stand on. */
static void split_unbuilt(const sim_land *land, const ground_packet *ground, float weight[LANES],
                          float far[LANES])
{
    const float radius2 = (float)square(land->radius_m);
    EACH_LANE {
        const float x_m = ground->x_m[i], y_m = ground->y_m[i];
        far[i] = weight[i] * (x_m * x_m + y_m * y_m < radius2 ? 0.0F : 1.0F);
        weight[i] -= far[i];
    }
}

/* Roofs and trees too far away to be built. */
static void far_lot(const ground_packet *ground, const land_parcel *lot, const float weight[LANES],
                    lanes3 *sum)
{
    const rgb roof =
        rgb_mix((rgb){0.24F, 0.11F, 0.07F}, rgb_grey(0.08 + 0.3 * hash_share(lot->bits, 2)),
                hash_share(lot->bits, 3));
    _Alignas(64) float lawn[LANES], trees[LANES];
    EACH_LANE {
        const float roofed =
            weight[i] *
            inside(5 - parcel_inset_m(lot, plan_lane(&ground->plan, i)), ground->pixel_m[i]);
        add_colour(sum, i, roof, roofed);
        trees[i] = (weight[i] - roofed) *
                   ramp(band(&(grain){&ground->noise, i}, 1, AT_16M, AT_4M), -0.3F, 0.3F);
        lawn[i] = weight[i] - roofed - trees[i];
    }
    cover_lawn(ground, (float[LANES]){0}, lawn, sum);
    cover_canopy(ground, trees, sum);
}

static void wild(const sim_land *land, const ground_packet *ground, const paint_spots *spots,
                 land_use use, const float weight[LANES], lanes3 *sum)
{
    _Alignas(64) float wood[LANES], far_wood[LANES], rock[LANES], meadow[LANES], drier[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        wood[i] = weight[i] *
                  ramp(land_woodedness(land, use, &noise) + 0.05F * band(&noise, 0, AT_8M, AT_1M),
                       -0.08F, 0.08F);
        const float steep = 1 - fabsf(spots->normal.z[i]), open = weight[i] - wood[i];
        rock[i] = open * 0.85F *
                  ramp(steep + 0.015F * band(&noise, 1, AT_64M, AT_16M) +
                           0.03F * band(&noise, 0, AT_8M, AT_12CM) * ramp(steep, 0.01F, 0.06F),
                       0.105F, 0.12F);
        /* Greener along the lines where water drains. */
        const float damp =
            ramp(fabsf(band(&noise, 1, AT_128M, AT_64M) + 0.07F * band(&noise, 0, AT_32M, AT_50CM)),
                 0.13F, 0);
        drier[i] = 0.15F * band(&noise, 0, AT_256M, AT_64M) - 0.4F * damp;
        meadow[i] = (open - rock[i]) * (1 - 0.15F * damp);
    }
    split_unbuilt(land, ground, wood, far_wood);
    cover_meadow(ground, drier, meadow, sum);
    cover_rock(ground, spots->position.z, rock, sum);
    cover_forest_floor(ground, wood, sum);
    cover_canopy(ground, far_wood, sum);
}

/* Mown in stripes, in some gardens and parks. */
static void garden(const ground_packet *ground, const land_parcel *lot, const float weight[LANES],
                   lanes3 *sum)
{
    const float contrast = lot->bits % 3 ? 0 : 0.07F, *across_m = ground->plan.at[!lot->long_axis];
    _Alignas(64) float drier[LANES], mown[LANES];
    EACH_LANE {
        const float own = ramp(parcel_inset_m(lot, plan_lane(&ground->plan, i)), 0, 0.8F);
        const float wander_m = 0.2F * band(&(grain){&ground->noise, i}, 2, AT_16M, AT_4M);
        drier[i] = own * (0.6F * hash_share(lot->bits, 1) - 0.35F);
        mown[i] = weight[i] *
                  (1 + own * contrast * waves(across_m[i] + wander_m, 1.6F, ground->pixel_m[i]));
    }
    cover_lawn(ground, drier, mown, sum);
}

static void yard(const ground_packet *ground, const float weight[LANES], lanes3 *sum)
{
    _Alignas(64) float dirt[LANES], grass[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float bare = band(&noise, 2, AT_16M, AT_4M) + 0.4F * band(&noise, 0, AT_2M, AT_6CM);
        dirt[i] = weight[i] * ramp(bare, 0.1F, 0.9F);
        grass[i] = weight[i] - dirt[i];
    }
    cover_rough(ground, grass, sum);
    cover_dirt(ground, dirt, sum);
}

static bool has_photo(const sim_land *land, const land_parcel *parcel)
{
    return land->photo_count > 0 && (land->photo_m > 0 || parcel->bits % 4 > 0);
}

static void lay_parcel(const sim_land *land, const ground_packet *ground, const paint_spots *spots,
                       const parcel_lanes *lanes, glaze *paint)
{
    _Alignas(64) float weight[LANES], far[LANES];
    EACH_LANE
        weight[i] = lanes->here[i] * paint->bare[i];
    if (!any_positive(weight))
        return;
    const land_parcel *parcel = &lanes->parcel;
    lanes3 *sum = &paint->colour;
    if (has_photo(land, parcel)) {
        const sim_texture *photo = land->photos[(parcel->bits >> 8) % (uint32_t)land->photo_count];
        const float share = hash_share(parcel->bits, 3);
        const float size_m =
            land->photo_m > 0 ? (float)land->photo_m * (0.7F + 0.6F * share) : 15 + 45 * share;
        ADD_COVER(
            ground, weight, sum,
            photo_paint(photo, ground->plan.at[0][i], ground->plan.at[1][i], dab.pixel_m, size_m));
        return;
    }
    switch (lanes->block.use) {
    case USE_CITY:
    case USE_HOUSES:
        split_unbuilt(land, ground, weight, far);
        if (any_positive(far))
            far_lot(ground, parcel, far, sum);
        garden(ground, parcel, weight, sum);
        break;
    case USE_PARK:
        garden(ground, parcel, weight, sum);
        break;
    case USE_MIXED:
    case USE_HUTS:
        yard(ground, weight, sum);
        break;
    case USE_FIELDS:
        cover_field(ground, parcel, weight, sum);
        break;
    default:
        wild(land, ground, spots, lanes->block.use, weight, sum);
    }
}

static bool is_wooded(const sim_land *land, land_use use, vec2 at_m)
{
    _Alignas(64) float x_m[LANES], y_m[LANES], pixel_m[LANES];
    EACH_LANE {
        x_m[i] = (float)at_m.x;
        y_m[i] = (float)at_m.y;
        pixel_m[i] = 8;
    }
    grain_packet noise;
    grain_sample(x_m, y_m, pixel_m, land->layout.seed, &noise);
    return land_woodedness(land, use, &(grain){&noise, 0}) > 0;
}

ground_shows land_shows(vec2 at_m, const void *context)
{
    const sim_land *land = context;
    if (land->kind->layout.centre == USE_DESERT)
        return land->photo_count > 0 ? SHOWS_PHOTO : SHOWS_OPEN_GROUND;
    const plan_point point = layout_to_plan(&land->layout, at_m);
    plan_packet points;
    EACH_LANE {
        points.at[0][i] = point.at[0];
        points.at[1][i] = point.at[1];
    }
    parcel_lanes found[LANES];
    layout_sort(&land->layout, &points, (float[LANES]){1}, found);
    const land_use use = found->block.use;
    if (has_photo(land, &found->parcel))
        return SHOWS_PHOTO;
    if (use == USE_FIELDS) {
        const crop grown = field_crop(&found->parcel);
        return grown == CROP_CEREAL || grown == CROP_ROWS ? SHOWS_UNSURE : SHOWS_OPEN_GROUND;
    }
    if (square(at_m.x) + square(at_m.y) < square(land->radius_m))
        return SHOWS_OPEN_GROUND;
    if (use == USE_CITY || use == USE_HOUSES)
        return SHOWS_UNSURE;
    return use >= USE_WOOD && is_wooded(land, use, at_m) ? SHOWS_TREES : SHOWS_OPEN_GROUND;
}

static void lay_shore(const ground_packet *ground, const float z_m[LANES], float water_m,
                      glaze *paint)
{
    _Alignas(64) float half[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float above_m = z_m[i] - water_m;
        const float beach_m = 0.17F + 0.2F * band(&noise, 0, AT_128M, AT_16M);
        const float share =
            ramp(above_m + 0.04F * band(&noise, 1, AT_8M, AT_12CM) - beach_m, 0.08F, 0);
        half[i] = glaze_take(paint, i, share) * (0.3F + 0.3F * ramp(above_m, 0.02F, 0.1F));
    }
    cover_dirt(ground, half, &paint->colour);
    cover_gravel(ground, half, &paint->colour);
}

/* Lanes that share a chain of plots are painted together. */
static void lay_plots(const plot_index *index, const ground_packet *ground, glaze *paint)
{
    _Alignas(64) int chain[LANES];
    EACH_LANE
        chain[i] = plots_near(index, ground->x_m[i], ground->y_m[i]);
    for (;;) {
        int at = 0;
        EACH_LANE
            at = max_int(at, chain[i]);
        if (at == 0)
            return;
        _Alignas(64) float here[LANES];
        EACH_LANE {
            here[i] = chain[i] == at ? 1.0F : 0.0F;
            chain[i] = chain[i] == at ? 0 : chain[i];
        }
        while (at) {
            const plot_link link = g_array_index(index->links, plot_link, at);
            lay_plot(ground, &g_array_index(index->plots, plot, link.plot), here, paint);
            at = link.next;
        }
    }
}

ALIGHT_VECTORISED void land_paint(const paint_spots *spots, const void *context, paint_coats *coats)
{
    const sim_land *land = context;
    ground_packet ground;
    ground.palette = land->palette;
    ground.seed = land->layout.seed;
    glaze paint;
    EACH_LANE {
        ground.x_m[i] = spots->position.x[i];
        ground.y_m[i] = spots->position.y[i];
        ground.pixel_m[i] = brush_width_m(spots->pixel_m[i]);
        const plan_point point =
            layout_to_plan(&land->layout, (vec2){ground.x_m[i], ground.y_m[i]});
        ground.plan.at[0][i] = point.at[0];
        ground.plan.at[1][i] = point.at[1];
        set_lane(&paint.colour, i, f3_all(0));
        paint.bare[i] = spots->wanted[i];
    }
    grain_sample(ground.x_m, ground.y_m, ground.pixel_m, ground.seed, &ground.noise);
    parcel_lanes parcels[LANES];
    const int count = layout_sort(&land->layout, &ground.plan, spots->wanted, parcels);

    if (isfinite(land->water_m))
        lay_shore(&ground, spots->position.z, (float)land->water_m, &paint);
    for (int k = 0; k < count; k++)
        lay_roads(&ground, &land->layout, &parcels[k].block, parcels[k].here, &paint);
    lay_plots(&land->plots, &ground, &paint);
    for (int k = 0; k < count; k++)
        lay_parcel(land, &ground, spots, &parcels[k], &paint);
    EACH_LANE {
        const grain noise = {&ground.noise, i};
        const rgb colour = {paint.colour.x[i], paint.colour.y[i], paint.colour.z[i]};
        /* Several patterns may peak in one pixel. */
        const float peak = max_float(max_float(colour.r, colour.g), max_float(colour.b, 0.85F));
        const float rough = 0.02F + 0.07F * paint.bare[i];
        set_coat(coats, i,
                 (paint_coat){.albedo = rgb_scale(colour, 0.85F / peak),
                              .tilt = {rough * band(&noise, 0, AT_1M, AT_3CM),
                                       rough * band(&noise, 2, AT_1M, AT_3CM), 0}});
    }
}

ALIGHT_VECTORISED void land_paint_water(const paint_spots *spots, const void *context,
                                        paint_coats *coats)
{
    const sim_land *land = context;
    _Alignas(64) float across_m[LANES], along_m[LANES], depth_m[LANES];
    EACH_LANE {
        const float x = spots->position.x[i], y = spots->position.y[i];
        across_m[i] = x * land->layout.turn_cos + y * land->layout.turn_sin;
        along_m[i] = 0.4F * (y * land->layout.turn_cos - x * land->layout.turn_sin);
        depth_m[i] = (float)(land->water_m - scene_ground_m(land->scene, x, y));
    }
    grain_packet drawn_out, rippling; /* along the waves' crests */
    grain_sample(across_m, along_m, spots->pixel_m, land->layout.seed + 5, &drawn_out);
    grain_sample_rippling(across_m, along_m, spots->pixel_m, land->layout.seed + 5, spots->time_s,
                          &rippling);
    const rgb bed = rgb_mul(land->palette.sand, (rgb){0.3F, 0.36F, 0.34F});
    EACH_LANE {
        const grain noise = {&drawn_out, i}, moving = {&rippling, i};
        const float murk = depth_m[i] * (1 + 0.15F * band(&noise, 1, AT_16M, AT_50CM));
        const float breeze = 0.02F + 0.045F * ramp(band(&noise, 2, AT_128M, AT_16M), -0.8F, 0.8F);
        const float ripple = band(&moving, 0, AT_2M, AT_12CM);
        set_coat(
            coats, i,
            (paint_coat){.albedo = rgb_scale(rgb_mix(land->water, bed, 1 / (1 + 4 * murk * murk)),
                                             1 + 2.5F * breeze * ripple),
                         .gloss = 0.93F,
                         .tilt = {breeze * ripple, breeze * band(&moving, 1, AT_2M, AT_12CM), 0}});
    }
}
