/* A picture's hazards and scale, and which classes it labels, on the cells of an input. */
#include "train/tasks/all.h"

#include "dataset/hazards.h"
#include "dataset/mix.h"
#include "geometry/camera.h"
#include "train/tasks/labels.h"

/* Flatter views than these see hills and walls, and not the ground below. */
static const double least_pitch_deg = 45, least_ray_down = 0.4;

alight_status all_read_facts(const train_task *task, int image, picture_facts *facts,
                             alight_error *error)
{
    const dataset_image *labelled = &task->set->images[image];
    /* A photo that the simulator lays on the ground has any scale, and roofs without a box. */
    const bool on_photo = fields_number(labelled->fields, "photo_ground") > 0;
    facts->complete = g_new(bool, all_class_count(task));
    for (int i = 0; i < all_class_count(task); i++) {
        const char *name = task_class_names(task)[i];
        facts->complete[i] =
            mix_labels_class(labelled, name) && !(on_photo && g_str_equal(name, "surface"));
    }

    const dataset_field *hazards = fields_find(labelled->fields, "hazards");
    if (hazards && !field_is_empty(hazards)) {
        facts->hazards = hazards_decode(hazards->kind == FIELD_TEXT ? hazards->text : "",
                                        &facts->hazard_columns, &facts->hazard_rows, error);
        if (!facts->hazards)
            return ALIGHT_BAD_INPUT;
    }

    facts->pitch_deg = isnan(camera_angle_deg(labelled)) ? 90 : camera_angle_deg(labelled);
    facts->height_m =
        on_photo || facts->pitch_deg < least_pitch_deg ? NAN : labelled_height_m(labelled);
    if (isnan(facts->height_m))
        return ALIGHT_OK;
    if (height_check(facts->height_m, error))
        return ALIGHT_BAD_INPUT;
    return labelled_camera(labelled, &task->pictures[image].frame, &facts->camera, error);
}

static bool is_inside(vec2 share)
{
    return share.x >= 0 && share.x < 1 && share.y >= 0 && share.y < 1;
}

/* Over level ground. */
static float log_size_at(const picture_facts *facts, const tile *laid, vec2 at_px)
{
    const vec2 share = tile_share_at(laid, at_px);
    if (isnan(facts->height_m) || !is_inside(share))
        return NAN;
    const alight_camera *camera = &facts->camera;
    const vec2 pixel = {share.x * camera->width_px - 0.5, share.y * camera->height_px - 0.5};
    const double pitch_rad = facts->pitch_deg * RAD_PER_DEG;
    const double ray_down =
        camera_ideal_from_pixel(camera, pixel).y * cos(pitch_rad) + sin(pitch_rad);
    const double zoom =
        sqrt(laid->spot.width_px * laid->spot.height_px / camera->width_px / camera->height_px);
    return ray_down >= least_ray_down
               ? (float)log(facts->height_m / ray_down / (camera->fx_px * zoom)) + SCALE_LOG_OFFSET
               : NAN;
}

/* From four points of the cell with this corner. */
static void label_hazards(const picture_facts *facts, const tile *laid, vec2 corner_px,
                          float shares[ALIGHT_HAZARD_KINDS])
{
    static const uint8_t letters[ALIGHT_HAZARD_KINDS] = {
        [ALIGHT_HAZARD_WATER] = HAZARD_CELL_WATER,
        [ALIGHT_HAZARD_VEGETATION] = HAZARD_CELL_VEGETATION,
        [ALIGHT_HAZARD_VEHICLE] = HAZARD_CELL_VEHICLE};
    static const vec2 points[] = {{0.25, 0.25}, {0.75, 0.25}, {0.25, 0.75}, {0.75, 0.75}};
    float known = 0, counts[ALIGHT_HAZARD_KINDS] = {0};
    for (size_t i = 0; facts->hazards && i < G_N_ELEMENTS(points); i++) {
        const vec2 share = tile_share_at(
            laid, vec2_add(corner_px, vec2_scale(points[i], CELLS_HAZARDS_STRIDE_PX)));
        const uint8_t letter =
            is_inside(share)
                ? facts->hazards[(int)(share.y * facts->hazard_rows) * facts->hazard_columns +
                                 (int)(share.x * facts->hazard_columns)]
                : HAZARD_CELL_UNKNOWN;
        known += (float)(letter != HAZARD_CELL_UNKNOWN);
        for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++)
            counts[kind] += (float)(letter == letters[kind]);
    }
    for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++)
        shares[kind] = known >= 3 ? counts[kind] / known : NAN;
}

void all_label_ground(const train_task *task, int image, const tile *laid, int pane,
                      task_slot *slot)
{
    enum { SIDE_PX = CELLS_SCALE_STRIDE_PX };
    const picture_facts *facts = &((const all_task *)task->own)->facts[image];
    const int columns = task->width_px / SIDE_PX;
    if (!slot->ground)
        slot->ground = g_array_new(FALSE, FALSE, sizeof(ground_cell));
    g_array_set_size(slot->ground, columns * (task->height_px / SIDE_PX));
    const alight_box *part = &laid->pane;
    for (int y_px = (int)part->y_px; y_px < part->y_px + part->height_px; y_px += SIDE_PX)
        for (int x_px = (int)part->x_px; x_px < part->x_px + part->width_px; x_px += SIDE_PX) {
            ground_cell *cell = &g_array_index(slot->ground, ground_cell,
                                               y_px / SIDE_PX * columns + x_px / SIDE_PX);
            cell->complete = facts->complete;
            cell->pane = pane;
            cell->log_size =
                log_size_at(facts, laid, (vec2){x_px + SIDE_PX / 2.0, y_px + SIDE_PX / 2.0});
            for (int row = 0; row < HAZARD_CELLS_ACROSS; row++)
                for (int column = 0; column < HAZARD_CELLS_ACROSS; column++)
                    label_hazards(facts, laid,
                                  (vec2){x_px + column * CELLS_HAZARDS_STRIDE_PX,
                                         y_px + row * CELLS_HAZARDS_STRIDE_PX},
                                  cell->hazards[row][column]);
        }
}
