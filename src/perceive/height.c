/* The point below is often not measured itself: a descent has no parallax there, and photos may not
 * overlap that far. The nearest measured cells stand in, each carried there along its own plane,
 * and the deviation grows with the distance. */
#include "perceive/height.h"

#include "base/statistics.h"

enum { WANTED_CELLS = 20, LEAST_CELLS = 12, SEARCH_STEPS = 9, MAX_SAMPLES = 15 * 15 };

static const double unmatched_share = 0.2;
static const double widest_search = 0.6; /* ideal: about 30 degrees */

typedef struct {
    int count, unmatched;
    double heights[MAX_SAMPLES], distance, noise;
    double worth; /* in well measured cells */
} samples;

static void gather(const sheet *layer, vec3 camera, vec3 down, vec2 centre, double reach,
                   samples *out)
{
    const relief *ground = &layer->ground;
    const double step = fmax(reach / 7.0, ground->grid.pitch);
    const int steps = min_int((int)(reach / step + 0.5), 7);
    out->count = out->unmatched = 0;
    out->distance = out->noise = out->worth = 0.0;
    for (int j = -steps; j <= steps; j++) {
        for (int i = -steps; i <= steps; i++) {
            const int cell =
                cell_at(ground->grid, (vec2){centre.x + i * step, centre.y + j * step});
            out->unmatched += cell >= 0 && ground->states[cell] == CELL_UNMATCHED;
            if (cell < 0 ||
                (ground->states[cell] != CELL_MEASURED && ground->states[cell] != CELL_VAGUE))
                continue;
            out->worth +=
                fmin(square(0.02 * ground->inverse_depths[cell] / ground->sigmas[cell]), 1.0);
            /* Only a cell's own face can be followed, and only as far as it is likely to go. */
            const int label = layer->faces.labels[cell];
            const vec3 loose = ground->states[cell] == CELL_VAGUE ? layer->view.plane : down;
            const vec3 own = label == NO_REGION ? loose : layer->faces.facets[label].plane;
            const vec3 plane = label == 0 || steps < 7 ? own : layer->view.plane;
            const vec3 offset = vec3_sub(relief_point(ground, cell), camera);
            const double facing = vec3_dot(plane, down) / vec3_norm(plane);
            out->heights[out->count++] = facing > 0.3
                                             ? vec3_dot(plane, offset) / vec3_dot(plane, down)
                                             : vec3_dot(down, offset);
            out->distance += vec3_norm(vec3_cross(offset, down));
            out->noise += ground->sigmas[cell] / square(ground->inverse_depths[cell]);
        }
    }
}

/* In the chain's unit, without the doubt that all sheets share. */
static estimate height_by_sheet(const frame_view *view, const sheet *layer)
{
    const rigid sheet_from_now = rigid_inverse(view_now_from_sheet(view, layer));
    const vec3 camera = sheet_from_now.translation, down = view_down_sheet(view, layer);
    const estimate none = {NAN, NAN};
    vec3 below = {NAN, NAN, NAN};
    sheet_cast(layer, &(rigid){mat3_identity(), camera}, down, &below);
    if (!(below.z > 0.0 && vec3_dot(vec3_sub(below, camera), down) > 0.0))
        return none;
    samples found = {0};
    for (int step = 0; step <= SEARCH_STEPS && found.worth < WANTED_CELLS; step++) {
        const double nearest = 2.0 * layer->ground.grid.pitch;
        const double reach = nearest * pow(widest_search / nearest, (double)step / SEARCH_STEPS);
        gather(layer, camera, down, vec3_project(below), reach, &found);
    }
    if (found.worth < LEAST_CELLS)
        return none;
    const double distance = found.distance / found.count, noise = found.noise / found.count;
    double height = 0.0;
    const double spread = robust_sigma(found.heights, found.count, &height);
    const double slope_rad = vec3_angle_rad(layer->view.plane, down);
    const double tilt_rad = view->world->tilt_sigma_rad;
    /* Texture that does not match, between here and there, is something that stands up. */
    const double unknown_thing = found.unmatched > found.count / 2 ? unmatched_share * height : 0.0;
    const double variance =
        fmax(square(spread) - square(noise), 0.0) + square(unknown_thing) +
        square(noise) * CELLS_PER_SAMPLE / found.count + square(UNSEEN_SLOPE_SIGMA * distance) +
        square(layer->drift_sigma) + square(layer->shape.depth * below.z) +
        square(height * tilt_rad) * (square(tan(fmin(slope_rad, 1.3))) + 0.5 * square(tilt_rad));
    return height > 0.0 ? (estimate){height, sqrt(variance)} : none;
}

estimate height_measure_m(const frame_view *view, int *slot)
{
    estimate heights[MAP_SHEETS], best = {NAN, INFINITY};
    double best_rank = INFINITY;
    *slot = -1;
    for (int i = 0; i < MAP_SHEETS; i++) {
        const sheet *layer = &view->map->sheets[i];
        /* The newest sheet does not expire here: every frame is still being matched against it. */
        const bool usable = i == view->map->newest || view_trusts(view, layer);
        heights[i] = usable ? height_by_sheet(view, layer) : (estimate){NAN, NAN};
        const double rank = heights[i].sigma * (1.0 + 0.5 * (view->map->serial - layer->serial));
        if (rank < best_rank) {
            best = heights[i];
            best_rank = rank;
            *slot = i;
        }
    }
    /* At the edge of a tree or a roof, sheets disagree on what is below. */
    const double own_sigma = best.sigma;
    for (int i = 0; i < MAP_SHEETS; i++) {
        const double apart = fabs(heights[i].value - best.value);
        if (apart > 3.0 * hypot(heights[i].sigma, own_sigma))
            best.sigma = fmax(best.sigma, apart / INTERVAL_SIGMAS);
    }
    const double shared = hypot(view->world->scale_sigma, lens_focal_sigma(&view->optics));
    return (estimate){best.value * view->metres_per_unit,
                      hypot(best.sigma, best.value * shared) * view->metres_per_unit};
}
