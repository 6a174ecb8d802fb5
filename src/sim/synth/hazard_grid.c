#include "sim/synth/hazard_grid.h"

#include "dataset/hazards.h"
#include "geometry/camera.h"
#include "sim/render/view.h"

enum { LEAST_CELL_PX = 8, MOST_CELLS = 64 };

static const double hazard_share = 0.4;

typedef struct {
    const sim_scene *scene;
    const sim_shot *shot;
    const sim_film *film;
    object_class *classes; /* of each object */
    bool shows_photo;
} frame_truth;

static ground_shows ground_at(const frame_truth *truth, int x, int y)
{
    const vec3 ray = vec2_ray(camera_ideal_from_pixel(&truth->shot->camera, (vec2){x, y}));
    const vec3 at = rigid_apply(shot_pose_at_row(truth->shot, y),
                                vec3_scale(ray, truth->film->depth_m[y * truth->film->stride + x]));
    return scene_ground_shows(truth->scene, (vec2){at.x, at.y});
}

/* The ground's paint is read once, as near to the cell's middle as it shows. */
static uint8_t judge_cell(frame_truth *truth, int left, int top, int right, int bottom)
{
    int counts[CLASS_COUNT] = {0}, nearest = INT_MAX, ground_x = 0, ground_y = 0;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const object_class kind =
                truth->classes[truth->film->object[y * truth->film->stride + x]];
            const int out = abs(2 * x - left - right) + abs(2 * y - top - bottom);
            counts[kind]++;
            if (kind == CLASS_GROUND && out < nearest) {
                nearest = out;
                ground_x = x;
                ground_y = y;
            }
        }
    const int ground = counts[CLASS_GROUND];
    const ground_shows shows = ground ? ground_at(truth, ground_x, ground_y) : SHOWS_OPEN_GROUND;
    truth->shows_photo |= shows == SHOWS_PHOTO;
    const int water = counts[CLASS_WATER], vehicle = counts[CLASS_VEHICLE];
    const int tall = counts[CLASS_VEGETATION] + (shows == SHOWS_TREES ? ground : 0);
    const int unsure = shows == SHOWS_UNSURE || shows == SHOWS_PHOTO ? ground : 0;
    const double lacking = hazard_share * (right - left) * (bottom - top) - water - tall - vehicle;
    if (lacking > 0)
        return unsure >= lacking ? HAZARD_CELL_UNKNOWN : HAZARD_CELL_NONE;
    if (water >= max_int(tall, vehicle))
        return HAZARD_CELL_WATER;
    return tall >= vehicle ? HAZARD_CELL_VEGETATION : HAZARD_CELL_VEHICLE;
}

char *hazard_grid_text(const sim_scene *scene, const sim_shot *shot, const sim_film *film,
                       bool *shows_photo)
{
    const int width = film->width_px, height = film->height_px;
    const double cell_px = fmax(LEAST_CELL_PX, max_int(width, height) / (double)MOST_CELLS);
    const int columns = (int)lround(width / cell_px), rows = (int)lround(height / cell_px);
    object_class *classes = g_new0(object_class, scene_object_count(scene));
    for (int object = 0; object < scene_object_count(scene); object++)
        classes[object] = scene_label(scene, object)->kind;
    frame_truth truth = {scene, shot, film, classes, false};
    uint8_t cells[MOST_CELLS * MOST_CELLS];
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            cells[row * columns + column] =
                judge_cell(&truth, column * width / columns, row * height / rows,
                           (column + 1) * width / columns, (row + 1) * height / rows);
    g_free(classes);
    *shows_photo = truth.shows_photo;
    return hazards_encode(cells, columns, rows);
}
