#include "sim/worlds/covers.h"

static const rgb white_paint = {0.68F, 0.68F, 0.65F};

/* Two families of wandering lines, which show in some stretches only. */
static float cracks(const ground_dab *dab)
{
    const grain *noise = &dab->noise;
    float sum = 0;
    for (int field = 0; field < 2; field++) {
        const float open = ramp(band(noise, field + 1, AT_16M, AT_2M), 0.2F, 0.9F);
        if (open <= 0)
            continue;
        const float across_m =
            (field ? 0.9F * dab->x_m + 0.44F * dab->y_m : 0.95F * dab->y_m - 0.3F * dab->x_m) +
            1.1F * band(noise, field, AT_8M, AT_4M) + 0.2F * band(noise, field, AT_2M, AT_50CM) +
            0.035F * band(noise, field, AT_25CM, AT_3CM);
        sum += open * bars(across_m, 3.7F, 0.022F, dab->pixel_m);
    }
    return min_float(sum, 1);
}

static float stains(const ground_dab *dab)
{
    return ramp(band(&dab->noise, 1, AT_2M, AT_12CM), 1.0F, 2.0F);
}

static rgb asphalt(const ground_dab *dab)
{
    const float age = 1 + 0.1F * band(&dab->noise, 2, AT_128M, AT_16M);
    return rgb_scale(dab->palette->asphalt, age * mottle(&dab->noise, 0.045F, 0.035F, 0.11F) *
                                                (1 - 0.7F * cracks(dab) - 0.22F * stains(dab)) *
                                                (1 + 0.6F * specks(dab->x_m, dab->y_m, 0.03F, 0.4F,
                                                                   dab->pixel_m, dab->seed)));
}

static rgb laid(const ground_dab *dab, rgb colour, bond courses, float variety, float along_m,
                float across_m)
{
    const piece slab = lay(courses, along_m, across_m, dab->pixel_m, dab->seed);
    return rgb_scale(colour, (1 + variety * slab.tone) * (1 - 0.6F * slab.joint) *
                                 mottle(&dab->noise, 0.07F, 0.05F, 0.07F) *
                                 (1 - 0.6F * cracks(dab) - 0.25F * stains(dab)));
}

static rgb marked(const ground_dab *dab, rgb under, rgb paint, float share)
{
    const float left = ramp(band(&dab->noise, 2, AT_4M, AT_16MM), 2.2F, -0.8F);
    return rgb_mix(under, paint, min_float(share, 1) * left);
}

static rgb carriageway(const ground_dab *dab, const road_spot *road)
{
    const float pixel_m = dab->pixel_m, half_m = road_half_width_m(road->kind);
    const float side_m = fabsf(road->offset_m), clear = ramp(road->crossing_m, 0, 4);
    const float wheels = waves(side_m - 0.3F, 1.5F, pixel_m) * clear;
    const uint32_t repair =
        hash_cell(floor_int(road->along_m / 7), floor_int(road->offset_m / 1.9F), dab->seed);
    const float patch = hash_share(repair, 0) < 0.05F ? 0.7F + 0.5F * hash_share(repair, 1) : 1;
    rgb colour = rgb_scale(asphalt(dab), patch * (1 + 0.055F * wheels));
    const float dust =
        ramp(road->outside_m + 0.2F * band(&dab->noise, 0, AT_4M, AT_25CM), -0.7F, 0.2F);
    colour = rgb_mix(colour, dab->palette->soil, 0.45F * dust);

    const float away = inside(5 - road->crossing_m, pixel_m);
    const rgb centre_paint = dab->seed % 3 ? white_paint : (rgb){0.62F, 0.42F, 0.06F};
    colour = marked(dab, colour, centre_paint,
                    away * line(side_m, 0.13F, pixel_m) * bars(road->along_m, 8, 3, pixel_m));
    if (road->kind == ROAD_LANE)
        return marked(dab, colour, white_paint,
                      away * line(side_m - half_m + 0.3F, 0.11F, pixel_m));
    const bool has_zebra = hash_cell(floor_int(road->along_m / 45), 0, dab->seed) % 3 == 0;
    const float zebra = line(road->crossing_m - 3.3F, 2.6F, pixel_m) *
                        bars(road->offset_m + 0.25F, 1, 0.5F, pixel_m) *
                        inside(side_m - 3.3F, pixel_m);
    return marked(dab, colour, white_paint, has_zebra ? zebra : 0);
}

static float track(const ground_dab *dab, const road_spot *road, rgb *colour)
{
    const grain *noise = &dab->noise;
    const float ragged_m = 0.16F * band(noise, 1, AT_4M, AT_6CM);
    const float side_m = fabsf(road->offset_m + 0.25F * band(noise, 0, AT_16M, AT_8M));
    const float ruts = line(side_m - 0.8F, 0.6F, dab->pixel_m + 0.3F);
    const float crown = inside(side_m + ragged_m - 0.3F, dab->pixel_m + 0.4F) *
                        ramp(band(noise, 2, AT_64M, AT_8M), -0.6F, 0.4F) *
                        ramp(road->crossing_m, 0, 3);
    *colour = rgb_scale(cover_dirt(dab), 1 + 0.22F * ruts);
    return inside(road->outside_m + ragged_m, dab->pixel_m + 0.5F) * (1 - 0.8F * crown);
}

float cover_road(const ground_dab *dab, const road_spot *road, rgb *colour)
{
    const float pixel_m = dab->pixel_m;
    if (road->outside_m > 2.2F + pixel_m)
        return 0;
    if (road->kind == ROAD_TRACK)
        return track(dab, road, colour);
    const float ragged_m = band(&dab->noise, 1, AT_2M, AT_3CM);
    float share, outside_m = road->outside_m;
    if (road->kind == ROAD_LANE) {
        share = inside(outside_m + 0.2F * ragged_m - 0.45F, pixel_m + 0.4F);
        outside_m += 0.04F * ragged_m;
        *colour = cover_gravel(dab);
    } else {
        share = inside(outside_m + 0.025F * ragged_m - 1.8F, pixel_m);
        const rgb flags = laid(dab, (rgb){0.33F, 0.315F, 0.29F}, (bond){1.5F, 4, 0.025F, 0}, 0.18F,
                               road->along_m, outside_m + 1);
        *colour = rgb_scale(flags, 1 + 0.3F * line(outside_m - 0.1F, 0.16F, pixel_m) -
                                       0.5F * line(outside_m, 0.06F, pixel_m));
    }
    const float driven = inside(outside_m, pixel_m);
    if (driven > 0)
        *colour = rgb_mix(*colour, carriageway(dab, road), driven);
    return share;
}

/* A tennis court, to the rules' dimensions. */
static rgb court(const ground_dab *dab, const float at_m[2], uint32_t bits)
{
    static const rgb surfaces[][2] = {{{0.13F, 0.22F, 0.12F}, {0.06F, 0.16F, 0.33F}},
                                      {{0.3F, 0.11F, 0.07F}, {0.08F, 0.19F, 0.11F}},
                                      {{0.38F, 0.16F, 0.08F}, {0.4F, 0.17F, 0.08F}}};
    const float x = fabsf(at_m[0]), y = fabsf(at_m[1]), pixel_m = dab->pixel_m, paint_m = 0.07F;
    const float in_play = inside(x - 11.92F, pixel_m) * inside(y - 5.52F, pixel_m);
    const float lines = line(x - 11.885F, paint_m, pixel_m) + line(y - 5.485F, paint_m, pixel_m) +
                        line(y - 4.115F, paint_m, pixel_m) +
                        line(x - 6.4F, paint_m, pixel_m) * inside(y - 4.115F, pixel_m) +
                        line(y, paint_m, pixel_m) * inside(x - 6.4F, pixel_m);
    const rgb *surface = surfaces[bits % G_N_ELEMENTS(surfaces)];
    const rgb colour = rgb_mix(rgb_mix(surface[0], surface[1], in_play), white_paint,
                               min_float(lines, 1) * in_play);
    return rgb_scale(colour, mottle(&dab->noise, 0.05F, 0.025F, 0.04F));
}

/* Rows of bays 2.5 by 5 m, facing each other across aisles of 6 m. */
static rgb parking(const ground_dab *dab, const plot *shape, const float at_m[2])
{
    const float x = at_m[0] + shape->half_m[0], y = at_m[1] + shape->half_m[1];
    const float in_row = bars(y + 5, 16, 10, dab->pixel_m);
    const float drips =
        in_row * ramp(sway(x / 2.5F - 0.25F) + band(&dab->noise, 0, AT_2M, AT_25CM), 0.8F, 2);
    return marked(dab, rgb_scale(asphalt(dab), 1 - 0.35F * drips), white_paint,
                  in_row * bars(x + 0.05F, 2.5F, 0.1F, dab->pixel_m));
}

static rgb paved(const ground_dab *dab, const plot *shape, const float at_m[2])
{
    static const rgb pavers[] = {
        {0.27F, 0.14F, 0.1F}, {0.25F, 0.24F, 0.23F}, {0.36F, 0.29F, 0.21F}, {0.17F, 0.165F, 0.16F}};
    const float x = at_m[0] + shape->half_m[0], y = at_m[1] + shape->half_m[1];
    const float level = 0.75F + 0.5F * hash_share(shape->bits, 1);
    switch (shape->cover) {
    case PLOT_CONCRETE:
        return laid(dab, rgb_scale((rgb){0.38F, 0.36F, 0.325F}, level), (bond){3, 3.2F, 0.03F, 0},
                    0.14F, x, y);
    case PLOT_PAVERS:
        return laid(dab, pavers[shape->bits % G_N_ELEMENTS(pavers)],
                    shape->bits & 4U ? (bond){0.22F, 0.11F, 0.012F, 0.5F}
                                     : (bond){0.5F, 0.5F, 0.02F, 0},
                    0.35F, x, y);
    case PLOT_PARKING:
        return parking(dab, shape, at_m);
    case PLOT_COURT:
        return court(dab, at_m, shape->bits);
    case PLOT_POOL:
        return laid(dab, (rgb){0.46F, 0.44F, 0.39F}, (bond){0.45F, 0.45F, 0.015F, 0}, 0.2F, x,
                    y); /* the coping; the water is an object of its own */
    default:
        return rgb_scale(asphalt(dab), level);
    }
}

float cover_plot(const ground_dab *dab, const plot *shape, rgb *colour)
{
    float at_m[2];
    const float outside_m = plot_outside_m(shape, dab->x_m, dab->y_m, at_m);
    if (outside_m >= 1)
        return 0;
    if (shape->cover == PLOT_SHADE) {
        *colour = rgb_scale(dab->palette->soil, 0.25);
        return 0.5F * ramp(outside_m + 0.2F * band(&dab->noise, 1, AT_2M, AT_12CM), 0.3F, -1.5F);
    }
    const float ragged_m = shape->cover == PLOT_DIRT  ? 0.7F
                           : shape->cover <= PLOT_BED ? 0.12F
                                                      : 0.008F;
    const float edge_m = outside_m + ragged_m * (1 + band(&dab->noise, 1, AT_4M, AT_3CM));
    const float share = inside(edge_m, dab->pixel_m + 0.8F * ragged_m) * ramp(outside_m, 1, 0.5F);
    if (share <= 0)
        return 0;
    if (shape->cover == PLOT_DIRT)
        *colour = cover_dirt(dab);
    else if (shape->cover == PLOT_GRAVEL)
        *colour = cover_gravel(dab);
    else if (shape->cover == PLOT_BED)
        *colour = cover_bed(dab, at_m[1], shape->bits);
    else
        *colour = paved(dab, shape, at_m);
    return share;
}
