/* Vertex clustering (Rossignac and Borrel, 1993). */
#include "sim/scene/mesh.h"

static guint cell_of(const mesh_point *point, double cell_m)
{
    guint key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key << 10 | ((guint)(int)floor(point->position[axis] / cell_m) & 1023U);
    return key;
}

/* Makes `mean` that of `count` points, of which this is the last. */
static void take_in(mesh_point *mean, const mesh_point *point, int count)
{
    const float share = 1.0F / (float)count;
    for (int axis = 0; axis < 3; axis++) {
        mean->position[axis] += share * (point->position[axis] - mean->position[axis]);
        mean->normal[axis] += share * (point->normal[axis] - mean->normal[axis]);
    }
    mean->colour = rgb_mix(mean->colour, point->colour, share);
}

void mesh_coarsen(sim_mesh *mesh, double cell_m)
{
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL); /* to 1 more than the new index */
    uint32_t *merged = g_new0(uint32_t, mesh->points->len + 1);
    int *counts = g_new0(int, mesh->points->len + 1);
    guint kept = 0;
    for (guint i = 0; i < mesh->points->len; i++) {
        const mesh_point point = *mesh_point_at(mesh, i);
        void *key = GUINT_TO_POINTER(cell_of(&point, cell_m));
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(cells, key));
        if (!found) {
            *mesh_point_at(mesh, kept) = point;
            found = ++kept;
            g_hash_table_insert(cells, key, GUINT_TO_POINTER(found));
        }
        merged[i] = found - 1;
        take_in(mesh_point_at(mesh, merged[i]), &point, ++counts[merged[i]]);
    }
    g_array_set_size(mesh->points, kept);
    kept = 0;
    for (guint i = 0; i < mesh->faces->len; i++) {
        mesh_face face = *mesh_face_at(mesh, i);
        uint32_t *at = face.corners;
        for (int corner = 0; corner < 3; corner++)
            at[corner] = merged[at[corner]];
        if (at[0] != at[1] && at[1] != at[2] && at[2] != at[0])
            *mesh_face_at(mesh, kept++) = face;
    }
    g_array_set_size(mesh->faces, kept);
    g_free(merged);
    g_free(counts);
}
