#include "sim/worlds/covers.h"
#include "sim/worlds/pick.h"

land_palette palette_draw(random_stream *random, double least_dry, double most_dry)
{
    static const rgb greens[] = {{0.085F, 0.125F, 0.038F},
                                 {0.105F, 0.14F, 0.038F},
                                 {0.072F, 0.112F, 0.045F},
                                 {0.12F, 0.16F, 0.052F}};
    static const rgb soils[] = {{0.16F, 0.115F, 0.075F},
                                {0.11F, 0.085F, 0.062F},
                                {0.19F, 0.125F, 0.08F},
                                {0.22F, 0.175F, 0.12F}};
    static const rgb sands[] = {
        {0.4F, 0.3F, 0.19F}, {0.38F, 0.25F, 0.15F}, {0.39F, 0.33F, 0.24F}, {0.33F, 0.26F, 0.18F}};
    land_palette palette;
    palette.lush = pick_near(random, PICK(random, greens), 0.15);
    palette.dry = pick_near(random, (rgb){0.235F, 0.2F, 0.115F}, 0.15);
    palette.soil = pick_near(random, PICK(random, soils), 0.15);
    palette.sand = pick_near(random, PICK(random, sands), 0.1);
    palette.rock = pick_near(random, (rgb){0.23F, 0.205F, 0.18F}, 0.25);
    palette.asphalt = pick_near(random, rgb_grey(random_uniform(random, 0.08, 0.22)), 0.1);
    palette.dryness = (float)random_uniform(random, least_dry, most_dry);
    return palette;
}

static float stroke(const ground_dab *dab, int layer, float length_m, float width_m)
{
    const float per_m = 1 / length_m;
    const float x = dab->x_m * per_m + 0.37F * layer, y = dab->y_m * per_m + 0.61F * layer;
    const uint32_t bits = hash_cell(floor_int(x), floor_int(y), dab->seed + (uint32_t)layer);
    const float dx = fraction(x) - 0.3F - 0.4F * hash_share(bits, 0);
    const float dy = fraction(y) - 0.3F - 0.4F * hash_share(bits, 1);
    const float turn = hash_share(bits, 2);
    const float offset_m = (dx * sway(turn) + dy * sway(turn + 0.25F)) * length_m;
    return line(offset_m, width_m, dab->pixel_m) * ramp(dx * dx + dy * dy, 0.3F, 0.1F) *
           (1.6F * hash_share(bits, 3) - 0.6F);
}

ALIGHT_VECTORISED void strokes(const ground_packet *ground, float length_m, float width_m,
                               float brightness[LANES])
{
    _Alignas(64) float seen[LANES], sum[LANES];
    EACH_LANE {
        seen[i] = visible(length_m / 2, ground->pixel_m[i]);
        sum[i] = 0;
    }
    if (!any_positive(seen))
        return;
    for (int layer = 0; layer < 4; layer++)
        EACH_LANE {
            const ground_dab dab = dab_at(ground, i);
            sum[i] += stroke(&dab, layer, length_m, width_m);
        }
    EACH_LANE
        brightness[i] *= clamp_float(1 + 0.8F * seen[i] * sum[i], 0.3F, 1.7F);
}

static rgb soil(const ground_dab *dab)
{
    const grain *noise = &dab->noise;
    const float damp =
        ramp(band(noise, 0, AT_64M, AT_4M) + 0.3F * band(noise, 0, AT_2M, AT_25CM), -1.6F, 1.6F);
    const float crevices = line(band(noise, 0, AT_12CM, AT_16MM), 0.35F, 0.1F + 25 * dab->pixel_m);
    const float clods = specks(dab->x_m, dab->y_m, 0.09F, 0.6F, dab->pixel_m, dab->seed);
    return rgb_scale(dab->palette->soil, (1.25F - 0.45F * damp) *
                                             mottle(noise, 0.04F, 0.1F, 0.16F) *
                                             (1 - 0.4F * crevices + 0.35F * clods));
}

static rgb dirt(const ground_dab *dab)
{
    const grain *noise = &dab->noise;
    const float dust = 0.45F + 0.16F * band(noise, 2, AT_16M, AT_2M);
    const float crust = ramp(band(noise, 0, AT_2M, AT_3CM), 0.5F, 0.9F);
    const float trodden =
        line(band(noise, 0, AT_16M, AT_8M) + 0.06F * band(noise, 1, AT_2M, AT_12CM), 0.07F,
             0.06F + 0.2F * dab->pixel_m);
    const rgb earth = rgb_mix(dab->palette->soil, dab->palette->sand,
                              clamp_float(dust - 0.14F * crust + 0.16F * trodden, 0, 1));
    const float stones =
        specks(dab->x_m, dab->y_m, 0.11F, 0.15F + 0.4F * crust, dab->pixel_m, dab->seed);
    const float litter =
        specks(dab->y_m, dab->x_m, 0.37F, 0.06F + 0.25F * crust, dab->pixel_m, dab->seed);
    return rgb_scale(earth, (mottle(noise, 0.03F, 0.03F, 0.1F + 0.1F * crust) + 0.4F * stones) *
                                (1 - 0.45F * litter));
}

static rgb gravel(const ground_dab *dab)
{
    const rgb stone = rgb_mix(dab->palette->rock, dab->palette->sand, 0.35);
    const float pale = specks(dab->x_m, dab->y_m, 0.06F, 0.7F, dab->pixel_m, dab->seed);
    return rgb_scale(stone, mottle(&dab->noise, 0.07F, 0.08F, 0.3F) + 0.5F * pale);
}

static rgb grass(const ground_dab *dab, float drier, float patchy)
{
    const grain *noise = &dab->noise;
    const land_palette *palette = dab->palette;
    const float thirst = palette->dryness + drier + 0.21F * band(noise, 0, AT_64M, AT_8M) +
                         patchy * band(noise, 0, AT_4M, AT_50CM) +
                         0.12F * band(noise, 0, AT_25CM, AT_8MM);
    rgb colour = rgb_mix(palette->lush, palette->dry, ramp(thirst, -0.25F, 1.25F));
    const float weeds = band(noise, 1, AT_2M, AT_12CM) + 0.7F * band(noise, 2, AT_32M, AT_4M);
    colour = rgb_mix(colour, rgb_mul(palette->lush, (rgb){0.6F, 0.82F, 0.85F}),
                     0.6F * ramp(weeds, 0.9F, 1.9F));
    /* Single plants stay green in a dry sward, and give it a scale. */
    const float fray_m = band(noise, 2, AT_12CM, AT_16MM), thick = band(noise, 1, AT_16M, AT_4M);
    const float plants =
        specks(dab->x_m + 0.05F * fray_m, dab->y_m + 0.05F * band(noise, 0, AT_12CM, AT_16MM),
               0.45F, 1.5F * patchy + 0.25F * thick, dab->pixel_m, dab->seed + 1) +
        specks(dab->y_m + 0.1F * fray_m, dab->x_m + 0.2F * band(noise, 0, AT_50CM, AT_3CM), 1.9F,
               patchy - 0.15F * thick, dab->pixel_m, dab->seed + 2);
    colour = rgb_mix(colour, rgb_scale(palette->lush, 0.62), 0.55F * min_float(plants, 1));
    const float worn = thirst + 0.22F * band(noise, 2, AT_8M, AT_3CM);
    return rgb_mix(colour, rgb_scale(palette->soil, 1.3), 0.8F * ramp(worn, 1.0F, 1.6F));
}

static rgb lawn(const ground_dab *dab, float drier, float blades)
{
    const rgb colour =
        rgb_scale(grass(dab, drier, 0.1F), mottle(&dab->noise, 0.06F, 0.07F, 0.21F) * blades);
    const float leaves = specks(dab->x_m, dab->y_m, 0.21F,
                                0.1F * band(&dab->noise, 1, AT_8M, AT_2M), dab->pixel_m, dab->seed);
    return rgb_mix(colour, dab->palette->dry, 0.7F * leaves);
}

static rgb meadow(const ground_dab *dab, float drier)
{
    const grain *noise = &dab->noise;
    const float tussocks =
        ramp(band(noise, 1, AT_1M, AT_6CM) + 0.5F * band(noise, 2, AT_16M, AT_2M), 0.5F, 1.5F);
    const rgb colour = rgb_mix(grass(dab, drier + 0.1F, 0.15F), rgb_scale(dab->palette->lush, 0.55),
                               0.6F * tussocks);
    return rgb_scale(colour, mottle(noise, 0.08F, 0.1F, 0.24F));
}

static rgb rock(const ground_dab *dab, float z_m)
{
    const grain *noise = &dab->noise;
    const float strata = waves(z_m + 5 * band(noise, 2, AT_128M, AT_8M), 23, dab->pixel_m);
    const float cracks = line(band(noise, 0, AT_2M, AT_25CM), 0.1F, 3 * dab->pixel_m);
    return rgb_scale(dab->palette->rock, mottle(noise, 0.16F, 0.14F, 0.12F) * (1 - 0.5F * cracks) *
                                             (1 + 0.08F * strata) *
                                             (1 + 0.13F * band(noise, 1, AT_128M, AT_32M)));
}

static rgb forest_floor(const ground_dab *dab)
{
    const grain *noise = &dab->noise;
    const rgb litter = rgb_scale(rgb_mix(dab->palette->soil, dab->palette->dry, 0.25), 0.55);
    const float green = ramp(band(noise, 0, AT_8M, AT_6CM), -0.9F, 0.5F);
    return rgb_scale(rgb_mix(litter, rgb_scale(dab->palette->lush, 0.55), green),
                     mottle(noise, 0.1F, 0.22F, 0.35F));
}

static rgb canopy(const ground_dab *dab)
{
    const grain *noise = &dab->noise;
    const float crowns = ramp(band(noise, 0, AT_8M, AT_1M), -1.0F, 0.7F);
    return rgb_scale((rgb){0.04F, 0.068F, 0.022F},
                     (0.3F + 0.9F * crowns) * (1 + 0.15F * band(noise, 1, AT_128M, AT_16M)));
}

ALIGHT_VECTORISED void cover_soil(const ground_packet *ground, const float weight[LANES],
                                  lanes3 *sum)
{
    ADD_COVER(ground, weight, sum, soil(&dab));
}

ALIGHT_VECTORISED void cover_dirt(const ground_packet *ground, const float weight[LANES],
                                  lanes3 *sum)
{
    ADD_COVER(ground, weight, sum, dirt(&dab));
}

ALIGHT_VECTORISED void cover_gravel(const ground_packet *ground, const float weight[LANES],
                                    lanes3 *sum)
{
    ADD_COVER(ground, weight, sum, gravel(&dab));
}

ALIGHT_VECTORISED void cover_canopy(const ground_packet *ground, const float weight[LANES],
                                    lanes3 *sum)
{
    ADD_COVER(ground, weight, sum, canopy(&dab));
}

ALIGHT_VECTORISED void cover_rock(const ground_packet *ground, const float z_m[LANES],
                                  const float weight[LANES], lanes3 *sum)
{
    ADD_COVER(ground, weight, sum, rock(&dab, z_m[i]));
}

ALIGHT_VECTORISED void cover_lawn(const ground_packet *ground, const float drier[LANES],
                                  const float weight[LANES], lanes3 *sum)
{
    if (!any_positive(weight))
        return;
    _Alignas(64) float blades[LANES];
    EACH_LANE
        blades[i] = 1;
    strokes(ground, 0.06F, 0.006F, blades);
    ADD_COVER(ground, weight, sum, lawn(&dab, drier[i], blades[i]));
}

ALIGHT_VECTORISED void cover_meadow(const ground_packet *ground, const float drier[LANES],
                                    const float weight[LANES], lanes3 *sum)
{
    if (!any_positive(weight))
        return;
    _Alignas(64) float stroked[LANES];
    memcpy(stroked, weight, sizeof stroked);
    strokes(ground, 0.14F, 0.008F, stroked);
    ADD_COVER(ground, stroked, sum, meadow(&dab, drier[i]));
}

void cover_rough(const ground_packet *ground, const float weight[LANES], lanes3 *sum)
{
    _Alignas(64) float drier[LANES];
    EACH_LANE
        drier[i] = -0.1F;
    cover_meadow(ground, drier, weight, sum);
}

ALIGHT_VECTORISED void cover_forest_floor(const ground_packet *ground, const float weight[LANES],
                                          lanes3 *sum)
{
    if (!any_positive(weight))
        return;
    _Alignas(64) float stroked[LANES];
    memcpy(stroked, weight, sizeof stroked);
    strokes(ground, 0.4F, 0.02F, stroked);
    ADD_COVER(ground, stroked, sum, forest_floor(&dab));
}
