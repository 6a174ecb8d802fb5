/* Assimp's side of loading a model. Messages do not name the file. */
#ifndef ALIGHT_SIM_TARGETS_MODEL_READ_H
#define ALIGHT_SIM_TARGETS_MODEL_READ_H

#include "sim/targets/model.h"

typedef struct {
    const struct aiScene *file;
    const char *folder; /* absolute */
    bool is_obj;
} model_source;

/* Adds the file's triangles to the mesh, in its own axes and units, and its materials to the scene.
 */
alight_status model_read(sim_scene *scene, const char *path, bool is_obj, sim_mesh *mesh,
                         alight_error *error);

/* Adds one of the file's materials to the scene, and gives its number there. */
alight_status model_read_material(sim_scene *scene, const model_source *source, unsigned index,
                                  int *number, alight_error *error);

#endif
