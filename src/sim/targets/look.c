#include "sim/targets/look.h"

#include <glib.h>

static const person_look characters[LOOK_CHARACTERS] = {
    {.name = "hiker",
     .height_m = 1.80,
     .girth = 1.0,
     .skin = 0xc99674,
     .hair_colour = 0x3d2b1c,
     .hat = HAT_CAP,
     .hat_colour = 0x27374f,
     .shoes = 0x4a3624,
     .beard = true,
     .top = TOP_SHIRT,
     .top_cloth = {0xa82a26, CLOTH_CHECKED, 0x25201f},
     .legs = LEGS_SHORTS,
     .legs_cloth = {.colour = 0x55583f},
     .backpack = 0x2c5a7a},
    {.name = "builder",
     .height_m = 1.76,
     .girth = 1.28,
     .skin = 0xb57e5a,
     .hair_colour = 0x1c1714,
     .hat = HAT_HELMET,
     .hat_colour = 0xe6e4dc,
     .shoes = 0x33281e,
     .top = TOP_VEST,
     .top_cloth = {.colour = 0xf26a14},
     .under = 0x3c4450,
     .legs_cloth = {.colour = 0x2b3447}},
    {.name = "runner",
     .height_m = 1.68,
     .girth = 0.88,
     .feminine = 1,
     .skin = 0x70472f,
     .hair = HAIR_PONYTAIL,
     .hair_colour = 0x161211,
     .shoes = 0xdcdcd8,
     .top = TOP_SLEEVELESS,
     .top_cloth = {.colour = 0xd8467f},
     .legs = LEGS_SHORTS,
     .legs_cloth = {.colour = 0x232328}},
    {.name = "clerk",
     .height_m = 1.87,
     .girth = 0.98,
     .skin = 0x5c3b29,
     .hair_colour = 0x141110,
     .shoes = 0x1d1a19,
     .top = TOP_JACKET,
     .top_cloth = {.colour = 0x343a48},
     .under = 0xe0e2e6,
     .legs_cloth = {.colour = 0x343a48}},
    {.name = "tourist",
     .height_m = 1.63,
     .girth = 1.0,
     .feminine = 1,
     .skin = 0xdcae92,
     .hair = HAIR_LONG,
     .hair_colour = 0x7a4524,
     .shoes = 0x6e4a30,
     .top_cloth = {0xe4e1d8, CLOTH_STRIPED, 0x2a3a66},
     .legs = LEGS_SKIRT,
     .legs_cloth = {.colour = 0x1f6f6a}},
    {.name = "farmer",
     .height_m = 1.71,
     .girth = 1.14,
     .skin = 0xc48a68,
     .hair = HAIR_BALDING,
     .hair_colour = 0x9a9690,
     .hat = HAT_BRIMMED,
     .hat_colour = 0xb99c62,
     .shoes = 0x2f3326,
     .top = TOP_SHIRT,
     .top_cloth = {.colour = 0x8fb0d2},
     .legs_cloth = {.colour = 0x4b3c2e}},
    {.name = "student",
     .height_m = 1.73,
     .girth = 0.92,
     .skin = 0xd0a37c,
     .hair = HAIR_CURLY,
     .hair_colour = 0x211913,
     .shoes = 0xd6d3cc,
     .top = TOP_HOODIE,
     .top_cloth = {.colour = 0x2f6b3c},
     .legs_cloth = {.colour = 0x44608a}},
    {.name = "child",
     .height_m = 1.32,
     .girth = 0.97,
     .feminine = 0.3,
     .skin = 0xd9a888,
     .hair_colour = 0x8a6636,
     .shoes = 0xb03028,
     .top_cloth = {0xe8c22a, CLOTH_PRINTED, 0x284a9a},
     .legs = LEGS_SHORTS,
     .legs_cloth = {.colour = 0x2a4a8c}},
};

person_look look_character(int index)
{
    person_look look = characters[index];
    look.seed = (uint32_t)index;
    return look;
}

static uint32_t mix_codes(uint32_t a, uint32_t b, double share_of_b)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (uint32_t)lround((a >> shift & 255U) * (1 - share_of_b) +
                                  (b >> shift & 255U) * share_of_b)
                 << shift;
    return mixed;
}

/* One of a palette, tinged with another. */
static uint32_t shade_of(random_stream *random, const uint32_t *palette, int count)
{
    const uint32_t base = palette[random_below(random, count)];
    const uint32_t tinge = palette[random_below(random, count)];
    return mix_codes(base, tinge, 0.3 * pow(random_uniform(random, 0, 1), 2));
}

#define SHADE_OF(random, palette) shade_of(random, palette, G_N_ELEMENTS(palette))
#define ONE_OF(random, choices) (choices)[random_below(random, G_N_ELEMENTS(choices))]

uint32_t look_random_dye(random_stream *random)
{
    static const uint32_t dyes[] = {0x202024, 0x26262a, 0x3a3d44, 0x85878a, 0xe2e2de,
                                    0xe6e0d0, 0x24304e, 0x2c56a4, 0x8db2d6, 0xb42824,
                                    0x6a2230, 0x2f6b3c, 0x565c3c, 0xe0bc2c, 0xe46c20,
                                    0xdc7c9c, 0x5c3c84, 0x24888c, 0xb49c74, 0x5a4030};
    return SHADE_OF(random, dyes);
}

static cloth random_cloth(random_stream *random, double patterned)
{
    cloth made = {.colour = look_random_dye(random)};
    made.second_colour = look_random_dye(random);
    if (random_chance(random, patterned))
        made.pattern = (cloth_pattern)(1 + random_below(random, CLOTH_PRINTED));
    return made;
}

static void dress(person_look *look, random_stream *random)
{
    static const top_style tops[] = {TOP_TSHIRT, TOP_TSHIRT, TOP_TSHIRT, TOP_TSHIRT, TOP_SLEEVELESS,
                                     TOP_SHIRT,  TOP_SHIRT,  TOP_JACKET, TOP_JACKET, TOP_JACKET,
                                     TOP_HOODIE, TOP_HOODIE, TOP_VEST};
    static const uint32_t trousers[] = {0x2b3a58, 0x44608a, 0x6c86a8, 0x202024, 0x25262c,
                                        0x4a4c50, 0x9c8a68, 0x4e523a, 0x4b3c2e, 0x222a40};
    static const uint32_t shoes[] = {0x1d1a19, 0x26262a, 0xdcdcd8, 0x4a3624, 0x77787c, 0x2c3c64};
    static const uint32_t fluorescent[] = {0xf26a14, 0xd0e820};
    look->top = ONE_OF(random, tops);
    look->top_cloth = random_cloth(random, 0.4);
    if (look->top == TOP_VEST)
        look->top_cloth = (cloth){.colour = ONE_OF(random, fluorescent)};
    look->under = look_random_dye(random);
    if (random_chance(random, 0.35 * look->feminine))
        look->legs = random_chance(random, 0.6) ? LEGS_SKIRT : LEGS_LONG_SKIRT;
    else if (random_chance(random, look->top <= TOP_SLEEVELESS ? 0.45 : 0.08))
        look->legs = LEGS_SHORTS;
    look->legs_cloth = look->legs == LEGS_TROUSERS && random_chance(random, 0.85)
                           ? (cloth){.colour = SHADE_OF(random, trousers)}
                           : random_cloth(random, 0.25);
    look->shoes = SHADE_OF(random, shoes);
    if (random_chance(random, 0.3))
        look->hat = (hat_style)(1 + random_below(random, HAT_HELMET));
    look->hat_colour = look_random_dye(random);
    if (random_chance(random, 0.2))
        look->backpack = look_random_dye(random);
}

person_look look_random(random_stream *random)
{
    static const uint32_t hair[] = {0x141110, 0x161211, 0x211913, 0x2c2018, 0x3d2b1c,
                                    0x5a3e24, 0x7a4524, 0xa8864e, 0x9a9690};
    static const hair_style styles[2][5] = {
        {HAIR_SHORT, HAIR_SHORT, HAIR_SHORT, HAIR_BALDING, HAIR_CURLY},
        {HAIR_LONG, HAIR_LONG, HAIR_PONYTAIL, HAIR_CURLY, HAIR_SHORT}};
    const bool woman = random_chance(random, 0.5), child = random_chance(random, 0.125);
    person_look look = {.seed = (uint32_t)random_bits(random)};
    const double adult_m = fmin(fmax(random_normal(random, woman ? 1.65 : 1.78, 0.07), 1.48), 2.0);
    look.height_m = child ? random_uniform(random, 1.05, 1.45) : adult_m;
    look.girth = 0.86 + (child ? 0.2 : 0.5) * pow(random_uniform(random, 0, 1), 1.8);
    look.feminine = child ? 0.3 : woman * random_uniform(random, 0.7, 1);
    const double dark = random_uniform(random, 0, 2);
    look.skin =
        dark < 1 ? mix_codes(0xe0b49c, 0xbc8860, dark) : mix_codes(0xbc8860, 0x4c3022, dark - 1);
    look.hair = ONE_OF(random, styles[woman]);
    if (child && look.hair == HAIR_BALDING)
        look.hair = HAIR_SHORT;
    look.hair_colour = shade_of(random, hair, dark > 1 ? 4 : (int)G_N_ELEMENTS(hair) - child);
    look.beard = !woman && !child && random_chance(random, 0.25);
    dress(&look, random);
    return look;
}

uint32_t look_any_colour(random_stream *random)
{
    static const uint32_t hues[] = {0xff1010, 0xff7808, 0xffe010, 0x20c030,
                                    0x10c8e0, 0x1040f0, 0xe020c0, 0xff1010};
    const double hue = random_uniform(random, 0, 7);
    const uint32_t pure = mix_codes(hues[(int)hue], hues[(int)hue + 1], hue - floor(hue));
    const uint32_t grey = 0x010101U * (uint32_t)(16 + random_below(random, 232));
    return mix_codes(pure, grey, random_uniform(random, 0, 1));
}

person_look look_any(random_stream *random)
{
    static const uint32_t earths[] = {0x4c5834, 0x607040, 0x7c7050, 0xa89870,
                                      0x5c4c38, 0x787874, 0x4c4c4c, 0xa0a09c};
    static const uint32_t darks[] = {0x161618, 0x1c1c22, 0x20263a, 0x2c2c2c, 0x30261e};
    person_look look = look_random(random);
    const double wardrobe = random_uniform(random, 0, 1);
    if (wardrobe < 0.25) {
        look.top_cloth.colour = look_any_colour(random);
        look.hat_colour = look_any_colour(random);
        if (wardrobe < 0.1)
            look.legs_cloth.colour = look_any_colour(random);
    } else if (wardrobe < 0.37) {
        look.top_cloth.colour = SHADE_OF(random, earths);
        look.top_cloth.second_colour = look.hat_colour = SHADE_OF(random, earths);
        look.legs_cloth.colour = SHADE_OF(random, earths);
    } else if (wardrobe < 0.52) { /* for winter */
        look.top = random_chance(random, 0.5) ? TOP_JACKET : TOP_HOODIE;
        look.top_cloth = (cloth){.colour = SHADE_OF(random, darks)};
        look.legs = LEGS_TROUSERS;
        look.legs_cloth = (cloth){.colour = SHADE_OF(random, darks)};
        look.girth = fmin(look.girth + 0.15, 1.4);
    } else if (wardrobe < 0.58) {
        look.top_cloth = (cloth){.colour = 0xececec};
    } else if (wardrobe < 0.62) {
        look.legs_cloth = look.top_cloth;
    } else if (wardrobe < 0.65) { /* for the beach */
        look.top = TOP_SLEEVELESS;
        look.top_cloth = (cloth){.colour = look.skin};
        look.legs = LEGS_SHORTS;
    }
    return look;
}
