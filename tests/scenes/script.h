/* A model that reads its answers from the truth. The linker puts it in the place of
 * alight_model_look, so that all of the scanner runs as it does with a network. */
#ifndef ALIGHT_SCENES_SCRIPT_H
#define ALIGHT_SCENES_SCRIPT_H

#include "tally.h"
#include <alight/model.h>

enum { SCRIPT_MOST = 8, SCRIPT_CELLS = 40 * 40 };

typedef enum { MARK_NONE, MARK_H, MARK_Z, MARK_X, MARK_BULLSEYE } script_mark;

typedef struct {
    const char *class_name; /* NULL for none */
    xyz at_m;               /* on the ground; a flag above it stands, and faces south */
    double size_m; /* of a pad, a flag or a surface; a person is 0.5 m wide and 1.8 m tall */
    bool square;
    double turn_deg, score;
    alight_guess slope_deg;
    bool missed; /* there, and not found */
    xyz error_m; /* of the centre that the model gives */
} actor;

/* The pictures show it as firm, level ground. */
typedef struct {
    alight_hazard kind;
    xyz at_m;
    double radius_m;
} script_patch;

typedef struct {
    trial run;
    scene *world;
    actor actors[SCRIPT_MOST];
    script_patch patches[SCRIPT_MOST];
    double guess_factor, guess_share; /* the guessed height over the true one, and its deviation */
    alight_model_info info;
    bool shows_pad;    /* the first actor is painted into frame.colour */
    script_mark mark;  /* or it is painted with this into frame.image, and there is no other */
    double smudge_m;   /* the radius of a grey spot on that, above the bar of the H */
    bool shows_ground; /* there is no frame.colour, which is otherwise black */

    /* Of the latest frame: */
    int looks;
    double input_px;

    alight_object objects[SCRIPT_MOST];
    alight_detail details[SCRIPT_MOST];
    float shares[ALIGHT_HAZARD_KINDS * SCRIPT_CELLS];
    uint8_t *colour;
} script;

/* Takes the world. It guesses no height until it is told to. */
script *script_open(scene *world, trial_setup setup);
/* The same, with the share of people that its file states; script_open states just enough. */
script *script_open_stating(scene *world, trial_setup setup, double people_found);
void script_close(script *play);

/* Video at 10 frames/s: by a move, or to a height over a point. */
trial_leg script_leg(double seconds, xyz move_m);
trial_leg script_leg_to(const script *play, double seconds, xyz point_m, double height_m);

/* One step of a leg. Returns the result. */
const alight_result *script_step(script *play, const trial_leg *leg);
const alight_result *script_fly(script *play, trial_leg leg);

/* Where the site's pixel, or any place's, truly is. */
trace_hit script_true_spot(const script *play, const alight_place *place);

/* Where it is said to be, in the world's frame. */
xyz script_place_m(const script *play, const alight_place *place);

static inline double level_gap_m(xyz a, xyz b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

#endif
