#include "motion/map.h"

void map_clear(relief_map *map)
{
    map->newest = -1;
    for (int i = 0; i < MAP_SHEETS; i++) {
        map->sheets[i].serial = 0;
        map->held[i] = false;
    }
}

void map_advance(relief_map *map, rigid old_from_new, double turn_sigma_rad, double travel_sigma)
{
    for (int i = 0; i < MAP_SHEETS; i++) {
        sheet *layer = &map->sheets[i];
        layer->key_from_sheet = rigid_mul(rigid_inverse(old_from_new), layer->key_from_sheet);
        layer->drift_sigma = hypot(layer->drift_sigma, travel_sigma);
        layer->turn_sigma_rad = hypot(layer->turn_sigma_rad, turn_sigma_rad);
    }
}

void map_add_sheet(relief_map *map, const sheet *measured)
{
    int slot = -1;
    for (int i = 0; i < MAP_SHEETS; i++)
        if (!map->held[i] && (slot < 0 || map->sheets[i].serial < map->sheets[slot].serial))
            slot = i;
    map->newest = max_int(slot, 0);
    sheet *layer = &map->sheets[map->newest];
    *layer = *measured;
    layer->serial = ++map->serial;
    layer->contradicted = false;
    layer->key_from_sheet = rigid_identity();
    layer->drift_sigma = layer->turn_sigma_rad = 0.0;
}

void map_contradict(relief_map *map, vec3 point_key, double reach)
{
    for (sheet *layer = map->sheets; layer < map->sheets + MAP_SHEETS; layer++) {
        const cell_grid grid = layer->ground.grid;
        const vec3 point = rigid_apply(rigid_inverse(layer->key_from_sheet), point_key);
        const int middle =
            layer->serial > 0 && point.z > 0.0 ? cell_at(grid, vec3_project(point)) : -1;
        if (middle < 0)
            continue;
        const int cells = (int)fmin(reach * point_key.z / point.z / grid.pitch + 0.5, 16.0);
        const int column = middle % grid.columns, row = middle / grid.columns;
        for (int j = max_int(row - cells, 0); j <= min_int(row + cells, grid.rows - 1); j++) {
            for (int i = max_int(column - cells, 0); i <= min_int(column + cells, grid.columns - 1);
                 i++) {
                layer->ground.states[j * grid.columns + i] = CELL_CHANGED;
                layer->faces.labels[j * grid.columns + i] = NO_REGION;
            }
        }
        layer->contradicted = true;
    }
}

vec3 sheet_plane_key(const sheet *layer)
{
    return plane_moved(layer->key_from_sheet, layer->view.plane);
}

/* Starts on the main plane and moves along the ray to the depth found there. Cameras that use a
 * sheet are near its own, so that settles at once except beside a step. */
int sheet_cast(const sheet *layer, const rigid *sheet_from_camera, vec3 ray, vec3 *point_sheet)
{
    const vec3 origin = sheet_from_camera->translation, plane = layer->view.plane;
    const vec3 direction = mat3_apply(sheet_from_camera->rotation, ray);
    double level = 1.0; /* dot(plane, point) */
    int cell = -1;
    for (int step = 0; step < 3; step++) {
        const double along = (level - vec3_dot(plane, origin)) / vec3_dot(plane, direction);
        *point_sheet = vec3_step(origin, direction, along);
        if (!(along > 0.0 && point_sheet->z > 0.0))
            return -1;
        const vec2 ideal = vec3_project(*point_sheet);
        const int before = cell;
        cell = cell_at(layer->ground.grid, ideal);
        if (cell < 0 || cell == before || layer->ground.states[cell] != CELL_MEASURED)
            break;
        level = plane_inverse_depth(plane, cell_ideal_at(layer->ground.grid, cell)) /
                layer->ground.inverse_depths[cell];
    }
    return cell;
}

double map_inverse_depth(const relief_map *map, vec2 key_ideal)
{
    const sheet *layer = &map->sheets[map->newest];
    const rigid sheet_from_key = rigid_inverse(layer->key_from_sheet);
    vec3 point;
    const int cell = sheet_cast(layer, &sheet_from_key, vec2_ray(key_ideal), &point);
    if (cell < 0 || layer->ground.states[cell] != CELL_MEASURED)
        return NAN;
    return 1.0 / rigid_apply(layer->key_from_sheet, point).z;
}
