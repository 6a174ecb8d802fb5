/* What a person looks like: build, hair and clothes. Colours are sRGB, as 0xRRGGBB. */
#ifndef ALIGHT_SIM_TARGETS_LOOK_H
#define ALIGHT_SIM_TARGETS_LOOK_H

#include "base/random.h"

typedef enum { HAIR_SHORT, HAIR_BALDING, HAIR_CURLY, HAIR_LONG, HAIR_PONYTAIL } hair_style;
typedef enum { HAT_NONE, HAT_CAP, HAT_BRIMMED, HAT_BEANIE, HAT_HELMET } hat_style;
typedef enum { TOP_TSHIRT, TOP_SLEEVELESS, TOP_SHIRT, TOP_JACKET, TOP_HOODIE, TOP_VEST } top_style;
typedef enum { LEGS_TROUSERS, LEGS_SHORTS, LEGS_SKIRT, LEGS_LONG_SKIRT } legs_style;
typedef enum {
    CLOTH_PLAIN,
    CLOTH_STRIPED,
    CLOTH_CHECKED,
    CLOTH_BLOTCHED,
    CLOTH_PRINTED
} cloth_pattern;

typedef struct {
    uint32_t colour;
    cloth_pattern pattern;
    uint32_t second_colour;
} cloth;

typedef struct {
    const char *name; /* NULL but for the named characters */
    double height_m;  /* standing, in shoes, without hair or hat */
    double girth;     /* 0.85 slim, 1 average, 1.35 heavy */
    double feminine;  /* 0 to 1: narrower shoulders and waist, wider hips */
    uint32_t skin, hair_colour, hat_colour, shoes;
    hair_style hair;
    hat_style hat;
    bool beard;
    top_style top;
    legs_style legs;
    cloth top_cloth, legs_cloth;
    uint32_t under;    /* the shirt under a jacket or a vest */
    uint32_t backpack; /* 0 for none */
    uint32_t seed;     /* of folds and blotches */
} person_look;

enum { LOOK_CHARACTERS = 8 };

person_look look_character(int index);
person_look look_random(random_stream *random); /* one in eight is a child */

/* The colour of some everyday cloth or plastic. */
uint32_t look_random_dye(random_stream *random);

/* Any colour at all. */
uint32_t look_any_colour(random_stream *random);

/* A random person who may also be in any colours, in those of the ground, or all in one. */
person_look look_any(random_stream *random);

#endif
