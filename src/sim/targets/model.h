/* A user's own target, from a glTF or OBJ file. */
#ifndef ALIGHT_SIM_TARGETS_MODEL_H
#define ALIGHT_SIM_TARGETS_MODEL_H

#include "sim/targets/spot.h"

enum { MODEL_MAX_MEGABYTES = 200, MODEL_MAX_TRIANGLES = 2000000, MODEL_MAX_MATERIALS = 128 };

typedef struct {
    sim_mesh *mesh; /* in metres, centred over the origin, resting on z = 0 and facing x */
    char *name;     /* the file's, without its folder */
    object_class kind;
} target_model;

/* `request` is a path, which ",up=y" or ",up=z" and ",unit=" with m, cm, mm, in or ft may follow.
 * kind is CLASS_PERSON or CLASS_PAD; a size that no such thing has is refused. The model's
 * materials go into the scene, so it serves that scene alone. On failure there is nothing to clear.
 */
alight_status model_load(sim_scene *scene, const char *request, object_class kind,
                         target_model *model, alight_error *error);
void model_clear(target_model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(target_model, model_clear)

/* The file that a request names. The caller frees it. */
char *model_path(const char *request);

/* One of a NULL-terminated list of requests, each in turn as the index rises. */
const char *model_in_turn(const char *const *requests, long index);

double model_reach_m(const target_model *model);

/* Returns the object. Its label's centre is the middle of a person, or of a pad's top. */
int model_add(sim_scene *scene, const target_model *model, target_spot spot);

#endif
