/* The ground: a grid that is fine in the middle and reaches the horizon. */
#include "sim/scene/parts.h"

/* Lines lie at cell_m * sinh(growth * i) / growth from the middle. */
static double find_growth(const ground_grid *grid)
{
    double low = 1e-9, high = 40.0 / grid->cells;
    for (int step = 0; step < 60; step++) {
        const double growth = 0.5 * (low + high);
        const double reach_m = grid->cell_m * sinh(0.5 * growth * grid->cells) / growth;
        *(reach_m < grid->half_side_m ? &low : &high) = growth;
    }
    return high;
}

void scene_add_ground(sim_scene *scene, const ground_grid *grid)
{
    g_assert(scene->ground_lines->len == 0 && grid->cells > 0);
    const int lines = grid->cells + 1;
    const double growth = find_growth(grid), middle = 0.5 * grid->cells;
    double *line_m = (double *)g_array_set_size(scene->ground_lines, (guint)lines)->data;
    for (int i = 0; i < lines; i++)
        line_m[i] =
            (float)(grid->half_side_m * sinh(growth * (i - middle)) / sinh(growth * middle));

    vec3 *points = g_new(vec3, lines * lines);
    for (int i = 0; i < lines * lines; i++) {
        const double x_m = line_m[i % lines], y_m = line_m[i / lines];
        points[i] = (vec3){x_m, y_m, grid->height_m ? grid->height_m(x_m, y_m, grid->context) : 0};
    }
    sim_mesh *mesh = scene_model_at(scene, MODEL_GROUND)->mesh;
    mesh->material = grid->material;
    mesh->object = grid->object;
    mesh_sheet(mesh, points, lines, lines);
    g_free(points);
    for (guint i = 0; i < mesh->points->len; i++) {
        mesh_point *point = mesh_point_at(mesh, i);
        memcpy(point->uv, point->position, sizeof point->uv);
    }
}

/* The cell that holds a coordinate, and how far across it that is. */
static guint find_cell(const GArray *lines, double at_m, double *share)
{
    const double *line_m = (const double *)lines->data;
    guint low = 0, high = lines->len - 1;
    while (high - low > 1) {
        const guint middle = (low + high) / 2;
        *(line_m[middle] <= at_m ? &low : &high) = middle;
    }
    *share = CLAMP((at_m - line_m[low]) / (line_m[high] - line_m[low]), 0, 1);
    return low;
}

double scene_ground_m(const sim_scene *scene, double x_m, double y_m)
{
    const guint lines = scene->ground_lines->len;
    if (lines == 0)
        return 0;
    double s, t;
    const guint column = find_cell(scene->ground_lines, x_m, &s);
    const guint row = find_cell(scene->ground_lines, y_m, &t);
    const mesh_point *at =
        mesh_point_at(scene_model_at(scene, MODEL_GROUND)->mesh, row * lines + column);
    const double first = at[0].position[2], last = at[lines + 1].position[2];
    const double between = at[s > t ? 1 : lines].position[2];
    return first + fmax(s, t) * (between - first) + fmin(s, t) * (last - between);
}
