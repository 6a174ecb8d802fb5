/* Builds one of a recipe's worlds and takes shots of it, without writing anything. */
#ifndef ALIGHT_TESTS_SIM_TARGETS_RIG_H
#define ALIGHT_TESTS_SIM_TARGETS_RIG_H

#include "sim/render/renderer.h"
#include "sim/synth/recipe.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Both fail on NAN. */
#define assert_between(value, low, high) rig_check(value, low, high, #value, __LINE__)
#define assert_close(value, expected, tolerance)                                                   \
    rig_check((value) - (expected), -(tolerance), tolerance, #value " less " #expected, __LINE__)
void rig_check(double value, double low, double high, const char *what, int line);

typedef struct {
    texture_store *store;
    sim_scene *scene;
    sim_renderer *renderer;
    const sim_recipe *recipe;
    recipe_options options;
    recipe_world world;
    json_t *fields; /* of the last shot */
} rig;

rig rig_new(void);
void rig_clear(rig *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rig, rig_clear)

const recipe_preset *rig_preset(const sim_recipe *recipe, const char *name);
void rig_build(rig *set, const sim_recipe *recipe, const recipe_preset *preset, long world);
sim_shot rig_shoot(rig *set, long frame);

int rig_count(const rig *set, object_class kind);
int rig_find(const rig *set, object_class kind); /* the first, which must exist */

/* Through a pinhole. */
vec2 rig_project(const sim_shot *shot, vec3 point);

/* Commits the scene, and looks at a point in a square of this width from ten widths away, with the
 * sun behind the camera. */
enum { RIG_VIEW_PX = 200 };
const sim_film *rig_view(rig *set, vec3 centre, double width_m, double heading_deg,
                         double pitch_deg);

/* The pixels that show an object. The box's edges are from 0 to the film's size. */
typedef struct {
    int left, top, right, bottom, area;
} rig_mask;
rig_mask rig_measure(const sim_film *film, int object);

rgb rig_light(const sim_film *film, int x_px, int y_px);

#endif
