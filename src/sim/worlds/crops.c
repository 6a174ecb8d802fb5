#include "sim/worlds/covers.h"

crop field_crop(const land_parcel *field)
{
    static const crop crops[] = {CROP_PASTURE, CROP_PASTURE, CROP_PASTURE, CROP_PLOUGH, CROP_PLOUGH,
                                 CROP_ROWS,    CROP_ROWS,    CROP_CEREAL,  CROP_CEREAL, CROP_CEREAL,
                                 CROP_STUBBLE, CROP_STUBBLE, CROP_ORCHARD};
    return crops[field->bits % G_N_ELEMENTS(crops)];
}

/* Where pixels are among the passes of a tractor. */
typedef struct {
    _Alignas(64) float across_m[LANES];
    float streaks[LANES]; /* noise drawn out along the rows, with a deviation of about 1 */
    float weight[LANES];  /* of the crop */
    float soil[LANES];    /* the weight of the soil that shows, which each crop adds to */
    float growth;         /* of the whole field, 0 to 1 */
    float boom_m;
} furrows;

static void leafy_rows(const ground_packet *ground, furrows *at, float spacing_m,
                       const float filled[LANES], lanes3 *sum)
{
    _Alignas(64) float leafy[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float width_m =
            spacing_m *
            clamp_float(filled[i] + 0.16F * band(&noise, 0, AT_50CM, AT_3CM), 0.01F, 0.99F);
        const float plants =
            bars(at->across_m[i] + width_m / 2 + 0.04F * band(&noise, 2, AT_25CM, AT_6CM),
                 spacing_m, width_m, ground->pixel_m[i]);
        leafy[i] = at->weight[i] * plants;
        at->soil[i] += at->weight[i] - leafy[i];
    }
    strokes(ground, 0.16F, 0.035F, leafy);
    const rgb leaves = rgb_mul(ground->palette.lush, (rgb){0.7F, 0.95F, 1});
    ADD_COVER(ground, leafy, sum, rgb_scale(leaves, mottle(&dab.noise, 0.06F, 0.15F, 0.25F)));
}

ALIGHT_VECTORISED void cover_bed(const ground_packet *ground, const float across_m[LANES],
                                 uint32_t bits, const float weight[LANES], lanes3 *sum)
{
    furrows at = {0};
    _Alignas(64) float filled[LANES];
    EACH_LANE {
        at.across_m[i] = across_m[i];
        at.weight[i] = weight[i];
        filled[i] = 0.8F * hash_share(hash_cell(floor_int(across_m[i] / 1.2F + 0.25F), 0, bits), 0);
    }
    leafy_rows(ground, &at, 0.6F, filled, sum);
    cover_soil(ground, at.soil, sum);
}

static float tramlines(const ground_packet *ground, const furrows *at, int i)
{
    return bars(at->across_m[i] - 5, at->boom_m, 0.45F, ground->pixel_m[i] + 0.15F) +
           bars(at->across_m[i] - 6.8F, at->boom_m, 0.45F, ground->pixel_m[i] + 0.15F);
}

static void cereal(const ground_packet *ground, const furrows *at, lanes3 *sum)
{
    _Alignas(64) float stalks[LANES];
    EACH_LANE
        stalks[i] = 1 + 0.18F * waves(at->across_m[i], 0.17F, ground->pixel_m[i]);
    strokes(ground, 0.09F, 0.011F, stalks);
    strokes(ground, 0.13F, 0.007F, stalks);
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float ripe = 1.9F * at->growth - 0.5F + 0.14F * band(&noise, 0, AT_64M, AT_4M);
        const rgb ears = rgb_mix(rgb_mul(ground->palette.lush, (rgb){0.72F, 0.85F, 1.1F}),
                                 (rgb){0.3F, 0.235F, 0.125F}, ramp(ripe, 0, 1));
        add_colour(sum, i,
                   rgb_mix(rgb_scale(ears, mottle(&noise, 0.04F, 0.07F, 0.2F) * stalks[i]),
                           rgb_scale(ground->palette.soil, 0.7), 0.7F * tramlines(ground, at, i)),
                   at->weight[i]);
    }
}

static void stubble(const ground_packet *ground, furrows *at, lanes3 *sum)
{
    _Alignas(64) float strewn[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float across_m = at->across_m[i], pixel_m = ground->pixel_m[i];
        const float swath =
            bars(across_m + 0.15F * band(&noise, 0, AT_2M, AT_12CM), 5.5F, 1.3F, pixel_m + 0.5F);
        const float straw = 0.5F + 0.35F * swath + 0.2F * waves(across_m, 0.2F, pixel_m) +
                            0.2F * band(&noise, 0, AT_12CM, AT_8MM);
        const float weeds =
            0.5F * at->growth * ramp(band(&noise, 2, AT_32M, AT_25CM) + at->streaks[i], 0, 2.5F);
        const float dead = at->weight[i] * (1 - weeds);
        add_colour(sum, i, ground->palette.lush, at->weight[i] * weeds);
        strewn[i] = dead * clamp_float(straw, 0, 1);
        at->soil[i] += dead - strewn[i];
    }
    strokes(ground, 0.17F, 0.007F, strewn);
    EACH_LANE
        add_colour(sum, i, (rgb){0.35F, 0.29F, 0.17F}, strewn[i]);
}

static void plough(const ground_packet *ground, furrows *at)
{
    EACH_LANE {
        const ground_dab dab = dab_at(ground, i);
        const float across_m = at->across_m[i] + 0.05F * band(&dab.noise, 0, AT_1M, AT_6CM);
        at->soil[i] += at->weight[i] * (0.7F + 0.7F * at->growth) *
                       (1 + 0.22F * waves(across_m, 0.5F, dab.pixel_m) +
                        0.05F * waves(across_m, 3, dab.pixel_m));
    }
}

static void row_crop(const ground_packet *ground, furrows *at, lanes3 *sum)
{
    _Alignas(64) float filled[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        filled[i] = (0.25F + 0.6F * at->growth + 0.11F * band(&noise, 2, AT_32M, AT_2M) +
                     0.07F * at->streaks[i]) *
                    (1 - tramlines(ground, at, i));
    }
    leafy_rows(ground, at, 0.75F, filled, sum);
}

static void pasture(const ground_packet *ground, const furrows *at, lanes3 *sum)
{
    _Alignas(64) float drier[LANES];
    EACH_LANE
        drier[i] = 0.6F * at->growth - 0.35F + 0.04F * at->streaks[i];
    cover_lawn(ground, drier, at->weight, sum);
}

/* Sets all but the weights. */
static void find_furrows(const ground_packet *ground, const land_parcel *field, furrows *at)
{
    const int along = field->long_axis;
    const float *long_m = ground->plan.at[along], *short_m = ground->plan.at[!along];
    const float start_m = field->low[along], end_m = field->high[along],
                side_m = field->low[!along];
    _Alignas(64) float drawn_m[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        /* The tractor turns on a headland at each end, whose rows run the other way. */
        const float inset_m = min_float(long_m[i] - start_m, end_m - long_m[i]);
        const float3 headland = {inset_m, short_m[i], 0},
                     middle = {short_m[i] - side_m, long_m[i], 0};
        const float3 pass = f3_choose(inset_m < 11, headland, middle);
        at->across_m[i] = pass.x + 0.12F * band(&noise, 2, AT_32M, AT_8M);
        drawn_m[i] = pass.y / 40;
    }
    grain_packet drawn_out;
    grain_sample(at->across_m, drawn_m, ground->pixel_m, field->bits, &drawn_out);
    EACH_LANE
        at->streaks[i] = band(&(grain){&drawn_out, i}, 0, AT_4M, AT_25CM);
    at->growth = hash_share(field->bits, 1);
    at->boom_m = 12 + 6 * (float)((field->bits >> 20) % 3);
}

ALIGHT_VECTORISED void cover_field(const ground_packet *ground, const land_parcel *field,
                                   const float weight[LANES], lanes3 *sum)
{
    furrows at;
    find_furrows(ground, field, &at);
    _Alignas(64) float margin[LANES];
    EACH_LANE {
        const grain noise = {&ground->noise, i};
        const float margin_m = 1.8F + 0.35F * band(&noise, 1, AT_8M, AT_12CM);
        const float sown =
            weight[i] * inside(margin_m - parcel_inset_m(field, plan_lane(&ground->plan, i)),
                               ground->pixel_m[i] + 0.3F);
        const float level = 0.85F + 0.3F * hash_share(field->bits, 3) + 0.07F * at.streaks[i] +
                            0.09F * band(&noise, 1, AT_128M, AT_16M);
        const float failed = band(&noise, 0, AT_64M, AT_16M) +
                             0.4F * band(&noise, 2, AT_8M, AT_50CM) + 0.25F * at.streaks[i];
        margin[i] = weight[i] - sown;
        at.soil[i] = sown * 0.6F * ramp(failed, 0.9F, 1.8F);
        at.weight[i] = (sown - at.soil[i]) * level;
    }
    cover_rough(ground, margin, sum);
    switch (field_crop(field)) {
    case CROP_PLOUGH:
        plough(ground, &at);
        break;
    case CROP_ROWS:
        row_crop(ground, &at, sum);
        break;
    case CROP_CEREAL:
        cereal(ground, &at, sum);
        break;
    case CROP_STUBBLE:
        stubble(ground, &at, sum);
        break;
    default:
        pasture(ground, &at, sum);
    }
    cover_soil(ground, at.soil, sum);
}
