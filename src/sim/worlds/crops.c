#include "sim/worlds/covers.h"

crop field_crop(const land_parcel *field)
{
    static const crop crops[] = {CROP_PASTURE, CROP_PASTURE, CROP_PASTURE, CROP_PLOUGH, CROP_PLOUGH,
                                 CROP_ROWS,    CROP_ROWS,    CROP_CEREAL,  CROP_CEREAL, CROP_CEREAL,
                                 CROP_STUBBLE, CROP_STUBBLE, CROP_ORCHARD};
    return crops[field->bits % G_N_ELEMENTS(crops)];
}

/* Where a pixel is among the passes of a tractor. */
typedef struct {
    float across_m;
    float streaks; /* noise drawn out along the rows, with a deviation of about 1 */
    float growth;  /* of the whole field, 0 to 1 */
    uint32_t bits;
} furrow_spot;

static rgb leafy_rows(const ground_dab *dab, float across_m, float spacing_m, float filled)
{
    const grain *noise = &dab->noise;
    filled += 0.16F * band(noise, 0, AT_50CM, AT_3CM);
    const float width_m = spacing_m * clamp_float(filled, 0.01F, 0.99F);
    const float plants = bars(across_m + width_m / 2 + 0.04F * band(noise, 2, AT_25CM, AT_6CM),
                              spacing_m, width_m, dab->pixel_m);
    const rgb leaves = rgb_mul(dab->palette->lush, (rgb){0.7F, 0.95F, 1});
    return rgb_mix(
        cover_soil(dab),
        rgb_scale(leaves, mottle(noise, 0.06F, 0.15F, 0.25F) * strokes(dab, 0.16F, 0.035F)),
        plants);
}

rgb cover_bed(const ground_dab *dab, float across_m, uint32_t bits)
{
    const uint32_t row = hash_cell(floor_int(across_m / 1.2F + 0.25F), 0, bits);
    return leafy_rows(dab, across_m, 0.6F, 0.8F * hash_share(row, 0));
}

static float tramlines(const ground_dab *dab, const furrow_spot *at)
{
    const float boom_m = 12 + 6 * (float)((at->bits >> 20) % 3);
    return bars(at->across_m - 5, boom_m, 0.45F, dab->pixel_m + 0.15F) +
           bars(at->across_m - 6.8F, boom_m, 0.45F, dab->pixel_m + 0.15F);
}

static rgb cereal(const ground_dab *dab, const furrow_spot *at)
{
    const grain *noise = &dab->noise;
    const float ripe = 1.9F * at->growth - 0.5F + 0.14F * band(noise, 0, AT_64M, AT_4M);
    const rgb ears = rgb_mix(rgb_mul(dab->palette->lush, (rgb){0.72F, 0.85F, 1.1F}),
                             (rgb){0.3F, 0.235F, 0.125F}, ramp(ripe, 0, 1));
    const float drills = 0.18F * waves(at->across_m, 0.17F, dab->pixel_m);
    return rgb_mix(rgb_scale(ears, mottle(noise, 0.04F, 0.07F, 0.2F) * (1 + drills) *
                                       strokes(dab, 0.09F, 0.011F) * strokes(dab, 0.13F, 0.007F)),
                   rgb_scale(dab->palette->soil, 0.7), 0.7F * tramlines(dab, at));
}

static rgb stubble(const ground_dab *dab, const furrow_spot *at)
{
    const grain *noise = &dab->noise;
    const float swath = bars(at->across_m + 0.15F * band(noise, 0, AT_2M, AT_12CM), 5.5F, 1.3F,
                             dab->pixel_m + 0.5F);
    const float straw = 0.5F + 0.35F * swath + 0.2F * waves(at->across_m, 0.2F, dab->pixel_m) +
                        0.2F * band(noise, 0, AT_12CM, AT_8MM);
    const rgb colour =
        rgb_mix(cover_soil(dab), rgb_scale((rgb){0.35F, 0.29F, 0.17F}, strokes(dab, 0.17F, 0.007F)),
                clamp_float(straw, 0, 1));
    return rgb_mix(colour, dab->palette->lush,
                   0.5F * at->growth *
                       ramp(band(noise, 2, AT_32M, AT_25CM) + at->streaks, 0, 2.5F));
}

static rgb farmed(const ground_dab *dab, crop grown, const furrow_spot *at)
{
    const grain *noise = &dab->noise;
    switch (grown) {
    case CROP_PLOUGH: {
        const float across_m = at->across_m + 0.05F * band(noise, 0, AT_1M, AT_6CM);
        return rgb_scale(cover_soil(dab), (0.7F + 0.7F * at->growth) *
                                              (1 + 0.22F * waves(across_m, 0.5F, dab->pixel_m) +
                                               0.05F * waves(across_m, 3, dab->pixel_m)));
    }
    case CROP_ROWS: {
        const float filled =
            0.25F + 0.6F * at->growth + 0.11F * band(noise, 2, AT_32M, AT_2M) + 0.07F * at->streaks;
        return leafy_rows(dab, at->across_m, 0.75F, filled * (1 - tramlines(dab, at)));
    }
    case CROP_CEREAL:
        return cereal(dab, at);
    case CROP_STUBBLE:
        return stubble(dab, at);
    default:
        return cover_lawn(dab, 0.6F * at->growth - 0.35F + 0.04F * at->streaks);
    }
}

ALIGHT_VECTORISED rgb cover_field(const ground_dab *dab, const land_parcel *field, plan_point point)
{
    const float inset_m[2] = {parcel_inset_m(field, point, 0), parcel_inset_m(field, point, 1)};
    const float margin_m = 1.8F + 0.35F * band(&dab->noise, 1, AT_8M, AT_12CM);
    const float sown = inside(margin_m - min_float(inset_m[0], inset_m[1]), dab->pixel_m + 0.3F);
    if (sown <= 0)
        return cover_meadow(dab, -0.1F);

    /* The tractor turns on a headland at each end, whose rows run the other way. */
    const int along = inset_m[field->long_axis] < 11 ? !field->long_axis : field->long_axis;
    furrow_spot at = {.across_m = along == field->long_axis ? point.at[!along] - field->low[!along]
                                                            : inset_m[!along],
                      .growth = hash_share(field->bits, 1),
                      .bits = field->bits};
    at.across_m += 0.12F * band(&dab->noise, 2, AT_32M, AT_8M);
    grain drawn_out;
    grain_sample(at.across_m, point.at[along] / 40, dab->pixel_m, field->bits, &drawn_out);
    at.streaks = band(&drawn_out, 0, AT_4M, AT_25CM);
    const float level = 0.85F + 0.3F * hash_share(field->bits, 3) + 0.07F * at.streaks +
                        0.09F * band(&dab->noise, 1, AT_128M, AT_16M);
    rgb colour = rgb_scale(farmed(dab, field_crop(field), &at), level);
    const float failed = band(&dab->noise, 0, AT_64M, AT_16M) +
                         0.4F * band(&dab->noise, 2, AT_8M, AT_50CM) + 0.25F * at.streaks;
    if (failed > 0.9F)
        colour = rgb_mix(colour, cover_soil(dab), 0.6F * ramp(failed, 0.9F, 1.8F));
    return sown < 1 ? rgb_mix(cover_meadow(dab, -0.1F), colour, sown) : colour;
}
