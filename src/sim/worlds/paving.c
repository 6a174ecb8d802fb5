#include "sim/worlds/covers.h"

static const rgb white_paint = {0.68F, 0.68F, 0.65F};

static float crack(const ground_dab *dab, int field, float across_m)
{
    const grain *noise = &dab->noise;
    across_m += 1.1F * band(noise, field, AT_8M, AT_4M) +
                0.2F * band(noise, field, AT_2M, AT_50CM) +
                0.035F * band(noise, field, AT_25CM, AT_3CM);
    return ramp(band(noise, field + 1, AT_16M, AT_2M), 0.2F, 0.9F) *
           bars(across_m, 3.7F, 0.022F, dab->pixel_m);
}

/* Two families of wandering lines, which show in some stretches only. */
static float cracks(const ground_dab *dab)
{
    return min_float(crack(dab, 0, 0.95F * dab->y_m - 0.3F * dab->x_m) +
                         crack(dab, 1, 0.9F * dab->x_m + 0.44F * dab->y_m),
                     1);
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

/* The road_spots of a packet, and the lanes of each kind as 1 or 0. */
typedef struct {
    _Alignas(64) float offset_m[LANES];
    float along_m[LANES], outside_m[LANES], crossing_m[LANES];
    float of_kind[ROAD_STREET + 1][LANES];
} road_packet;

static road_spot road_lane(const road_packet *roads, int i)
{
    return (road_spot){.offset_m = roads->offset_m[i],
                       .along_m = roads->along_m[i],
                       .outside_m = roads->outside_m[i],
                       .crossing_m = roads->crossing_m[i]};
}

typedef struct {
    rgb centre_paint;
    float half_m;
    float edge_lines, zebras; /* 1 or 0 */
} road_marks;

static rgb carriageway(const ground_dab *dab, road_spot road, road_marks marks)
{
    const float pixel_m = dab->pixel_m;
    const float side_m = fabsf(road.offset_m), clear = ramp(road.crossing_m, 0, 4);
    const float wheels = waves(side_m - 0.3F, 1.5F, pixel_m) * clear;
    const uint32_t repair =
        hash_cell(floor_int(road.along_m / 7), floor_int(road.offset_m / 1.9F), dab->seed);
    const float patch = hash_share(repair, 0) < 0.05F ? 0.7F + 0.5F * hash_share(repair, 1) : 1;
    rgb colour = rgb_scale(asphalt(dab), patch * (1 + 0.055F * wheels));
    const float dust =
        ramp(road.outside_m + 0.2F * band(&dab->noise, 0, AT_4M, AT_25CM), -0.7F, 0.2F);
    colour = rgb_mix(colour, dab->palette->soil, 0.45F * dust);

    const float away = inside(5 - road.crossing_m, pixel_m);
    colour = marked(dab, colour, marks.centre_paint,
                    away * line(side_m, 0.13F, pixel_m) * bars(road.along_m, 8, 3, pixel_m));
    const float edge = marks.edge_lines * away * line(side_m - marks.half_m + 0.3F, 0.11F, pixel_m);
    const bool has_zebra = hash_cell(floor_int(road.along_m / 45), 0, dab->seed) % 3 == 0;
    const float zebra = line(road.crossing_m - 3.3F, 2.6F, pixel_m) *
                        bars(road.offset_m + 0.25F, 1, 0.5F, pixel_m) *
                        inside(side_m - 3.3F, pixel_m);
    return marked(dab, colour, white_paint, edge + zebra * (has_zebra ? marks.zebras : 0));
}

static void lay_track(const ground_packet *ground, const road_packet *roads, glaze *paint)
{
    _Alignas(64) float weight[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const road_spot road = road_lane(roads, i);
        const float ragged_m = 0.16F * band(&noise, 1, AT_4M, AT_6CM), pixel_m = ground->pixel_m[i];
        const float side_m = fabsf(road.offset_m + 0.25F * band(&noise, 0, AT_16M, AT_8M));
        const float ruts = line(side_m - 0.8F, 0.6F, pixel_m + 0.3F);
        const float crown = inside(side_m + ragged_m - 0.3F, pixel_m + 0.4F) *
                            ramp(band(&noise, 2, AT_64M, AT_8M), -0.6F, 0.4F) *
                            ramp(road.crossing_m, 0, 3);
        const float share = inside(road.outside_m + ragged_m, pixel_m + 0.5F) * (1 - 0.8F * crown);
        weight[i] =
            glaze_take(paint, i, share * roads->of_kind[ROAD_TRACK][i]) * (1 + 0.22F * ruts);
    }
    cover_dirt(ground, weight, &paint->colour);
}

static rgb pavement(const ground_dab *dab, road_spot road)
{
    const rgb flags = laid(dab, (rgb){0.33F, 0.315F, 0.29F}, (bond){1.5F, 4, 0.025F, 0}, 0.18F,
                           road.along_m, road.outside_m + 1);
    return rgb_scale(flags, 1 + 0.3F * line(road.outside_m - 0.1F, 0.16F, dab->pixel_m) -
                                0.5F * line(road.outside_m, 0.06F, dab->pixel_m));
}

/* A lane has ragged verges of gravel, and a street has pavements. */
static void lay_metalled(const ground_packet *ground, const road_packet *roads, road_kind kind,
                         glaze *paint)
{
    const float rural = kind == ROAD_LANE ? 1.0F : 0.0F;
    _Alignas(64) float verge[LANES], driven[LANES];
    EACH_LANE {
        const float ragged_m = band(&(grain){&ground->noise, i}, 1, AT_2M, AT_3CM);
        const float outside_m = roads->outside_m[i], pixel_m = ground->pixel_m[i];
        const float share =
            inside(outside_m + mix(0.025F, 0.2F, rural) * ragged_m - mix(1.8F, 0.45F, rural),
                   pixel_m + 0.4F * rural);
        const float weight = glaze_take(paint, i, share * roads->of_kind[kind][i]);
        driven[i] = weight * inside(outside_m + 0.04F * rural * ragged_m, pixel_m);
        verge[i] = weight - driven[i];
    }
    if (kind == ROAD_LANE)
        cover_gravel(ground, verge, &paint->colour);
    else
        ADD_COVER(ground, verge, &paint->colour, pavement(&dab, road_lane(roads, i)));
    const road_marks marks = {ground->seed % 3 ? white_paint : (rgb){0.62F, 0.42F, 0.06F},
                              road_half_width_m(kind), rural, 1 - rural};
    ADD_COVER(ground, driven, &paint->colour, carriageway(&dab, road_lane(roads, i), marks));
}

ALIGHT_VECTORISED void lay_roads(const ground_packet *ground, const land_layout *layout,
                                 const land_block *block, const float here[LANES], glaze *paint)
{
    _Alignas(64) float near[LANES];
    EACH_LANE
        near[i] = here[i] * (ROAD_REACH_M + ground->pixel_m[i] -
                             block_inset_m(block, plan_lane(&ground->plan, i)));
    if (!any_positive(near))
        return;
    road_packet roads = {0};
    for (int i = 0; i < LANES; i++) {
        if (near[i] <= 0)
            continue;
        const road_spot road = layout_road_at(layout, block, plan_lane(&ground->plan, i));
        roads.offset_m[i] = road.offset_m;
        roads.along_m[i] = road.along_m;
        roads.outside_m[i] = road.outside_m;
        roads.crossing_m[i] = road.crossing_m;
        roads.of_kind[road.kind][i] = road.outside_m <= 2.2F + ground->pixel_m[i];
    }
    if (any_positive(roads.of_kind[ROAD_TRACK]))
        lay_track(ground, &roads, paint);
    for (road_kind kind = ROAD_LANE; kind <= ROAD_STREET; kind++)
        if (any_positive(roads.of_kind[kind]))
            lay_metalled(ground, &roads, kind, paint);
}

/* A tennis court, to the rules' dimensions. */
static rgb court(const ground_dab *dab, float along_m, float across_m, const rgb surface[2])
{
    const float x = fabsf(along_m), y = fabsf(across_m), pixel_m = dab->pixel_m, paint_m = 0.07F;
    const float in_play = inside(x - 11.92F, pixel_m) * inside(y - 5.52F, pixel_m);
    const float lines = line(x - 11.885F, paint_m, pixel_m) + line(y - 5.485F, paint_m, pixel_m) +
                        line(y - 4.115F, paint_m, pixel_m) +
                        line(x - 6.4F, paint_m, pixel_m) * inside(y - 4.115F, pixel_m) +
                        line(y, paint_m, pixel_m) * inside(x - 6.4F, pixel_m);
    const rgb colour = rgb_mix(rgb_mix(surface[0], surface[1], in_play), white_paint,
                               min_float(lines, 1) * in_play);
    return rgb_scale(colour, mottle(&dab->noise, 0.05F, 0.025F, 0.04F));
}

/* Rows of bays 2.5 by 5 m, facing each other across aisles of 6 m. */
static rgb parking(const ground_dab *dab, float x, float y)
{
    const float in_row = bars(y + 5, 16, 10, dab->pixel_m);
    const float drips =
        in_row * ramp(sway(x / 2.5F - 0.25F) + band(&dab->noise, 0, AT_2M, AT_25CM), 0.8F, 2);
    return marked(dab, rgb_scale(asphalt(dab), 1 - 0.35F * drips), white_paint,
                  in_row * bars(x + 0.05F, 2.5F, 0.1F, dab->pixel_m));
}

typedef struct {
    rgb colour;
    bond courses;
    float variety;
} slab_style;

static slab_style slabs_of(const plot *shape, float level)
{
    static const rgb pavers[] = {
        {0.27F, 0.14F, 0.1F}, {0.25F, 0.24F, 0.23F}, {0.36F, 0.29F, 0.21F}, {0.17F, 0.165F, 0.16F}};
    if (shape->cover == PLOT_CONCRETE)
        return (slab_style){
            rgb_scale((rgb){0.38F, 0.36F, 0.325F}, level), {3, 3.2F, 0.03F, 0}, 0.14F};
    if (shape->cover == PLOT_POOL) /* the coping; the water is an object of its own */
        return (slab_style){{0.46F, 0.44F, 0.39F}, {0.45F, 0.45F, 0.015F, 0}, 0.2F};
    return (slab_style){pavers[shape->bits % G_N_ELEMENTS(pavers)],
                        shape->bits & 4U ? (bond){0.22F, 0.11F, 0.012F, 0.5F}
                                         : (bond){0.5F, 0.5F, 0.02F, 0},
                        0.35F};
}

/* x_m and y_m are in the plot's own axes. */
static void cover_paved(const ground_packet *ground, const plot *shape, const float x_m[LANES],
                        const float y_m[LANES], const float weight[LANES], lanes3 *sum)
{
    static const rgb courts[][2] = {{{0.13F, 0.22F, 0.12F}, {0.06F, 0.16F, 0.33F}},
                                    {{0.3F, 0.11F, 0.07F}, {0.08F, 0.19F, 0.11F}},
                                    {{0.38F, 0.16F, 0.08F}, {0.4F, 0.17F, 0.08F}}};
    const float *half_m = shape->half_m, level = 0.75F + 0.5F * hash_share(shape->bits, 1);
    if (shape->cover == PLOT_PARKING) {
        ADD_COVER(ground, weight, sum, parking(&dab, x_m[i] + half_m[0], y_m[i] + half_m[1]));
    } else if (shape->cover == PLOT_COURT) {
        const rgb *surface = courts[shape->bits % G_N_ELEMENTS(courts)];
        ADD_COVER(ground, weight, sum, court(&dab, x_m[i], y_m[i], surface));
    } else if (shape->cover == PLOT_ASPHALT) {
        ADD_COVER(ground, weight, sum, rgb_scale(asphalt(&dab), level));
    } else {
        const slab_style style = slabs_of(shape, level);
        ADD_COVER(ground, weight, sum,
                  laid(&dab, style.colour, style.courses, style.variety, x_m[i] + half_m[0],
                       y_m[i] + half_m[1]));
    }
}

ALIGHT_VECTORISED void lay_plot(const ground_packet *ground, const plot *shape,
                                const float here[LANES], glaze *paint)
{
    _Alignas(64) float x_m[LANES], y_m[LANES], outside_m[LANES], weight[LANES];
    EACH_LANE {
        float at_m[2];
        outside_m[i] = plot_outside_m(shape, ground->x_m[i], ground->y_m[i], at_m);
        x_m[i] = at_m[0];
        y_m[i] = at_m[1];
        weight[i] = here[i] * max_float(1 - outside_m[i], 0) * paint->bare[i];
    }
    if (!any_positive(weight))
        return;
    if (shape->cover == PLOT_SHADE) {
        EACH_LANE {
            const float edge_m =
                outside_m[i] + 0.2F * band(&(grain){&ground->noise, i}, 1, AT_2M, AT_12CM);
            const float share = (weight[i] > 0 ? 0.5F : 0) * ramp(edge_m, 0.3F, -1.5F);
            add_colour(&paint->colour, i, rgb_scale(ground->palette.soil, 0.25),
                       glaze_take(paint, i, share));
        }
        return;
    }
    const float ragged_m = shape->cover == PLOT_DIRT  ? 0.7F
                           : shape->cover <= PLOT_BED ? 0.12F
                                                      : 0.008F;
    EACH_LANE {
        const float edge_m =
            outside_m[i] + ragged_m * (1 + band(&(grain){&ground->noise, i}, 1, AT_4M, AT_3CM));
        const float share =
            inside(edge_m, ground->pixel_m[i] + 0.8F * ragged_m) * ramp(outside_m[i], 1, 0.5F);
        weight[i] = glaze_take(paint, i, here[i] * share);
    }
    if (shape->cover == PLOT_DIRT)
        cover_dirt(ground, weight, &paint->colour);
    else if (shape->cover == PLOT_GRAVEL)
        cover_gravel(ground, weight, &paint->colour);
    else if (shape->cover == PLOT_BED)
        cover_bed(ground, y_m, shape->bits, weight, &paint->colour);
    else
        cover_paved(ground, shape, x_m, y_m, weight, &paint->colour);
}
