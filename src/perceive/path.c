/* A strip of squares is laid under the flight, and every sheet's cells drop into them. A square
 * that gets too few is unknown: blank, restless, hidden behind something, or never in view. */
#include "perceive/path.h"

enum { ACROSS = 3, MOST_ALONG = 128 };

enum { WITNESSES = 3 }; /* cells that must show a thing; fewer may be a false match */

static const double least_covered_share = 0.3; /* of a square, by one sheet */
static const double nearest_leaves_m = 3.0;    /* under the camera */

typedef struct {
    int count;   /* of rows of squares, from margin behind the camera */
    vec2 side_m; /* of a square: along and across */
    vec2 corner_m;
    double top_m[MOST_ALONG]; /* down from the camera, to the tallest thing in each row */
    bool known[MOST_ALONG][ACROSS];
} strip;

/* Keeps the least values, in order. */
static void rank(double least[WITNESSES], double value)
{
    for (int i = 0; i < WITNESSES; i++) {
        const double larger = value < least[i] ? least[i] : value;
        least[i] = value < least[i] ? value : least[i];
        value = larger;
    }
}

/* strip_from_sheet leads to metres from the camera: along the flight, right of it, and down. */
static void drop_cells(const relief *ground, rigid strip_from_sheet, double unit_m, strip *out)
{
    float covered_m2[MOST_ALONG][ACROSS] = {{0}};
    double tops_m[MOST_ALONG][WITNESSES];
    for (int i = 0; i < MOST_ALONG * WITNESSES; i++)
        tops_m[i / WITNESSES][i % WITNESSES] = INFINITY;
    for (int row = 0; row < ground->grid.rows; row += 2)
        for (int column = 0; column < ground->grid.columns; column += 2) {
            const int cell = row * ground->grid.columns + column;
            if (ground->states[cell] != CELL_MEASURED && ground->states[cell] != CELL_VAGUE)
                continue;
            const double depth_m = unit_m / ground->inverse_depths[cell];
            const vec3 ray_m =
                mat3_apply(strip_from_sheet.rotation,
                           vec3_scale(vec2_ray(cell_ideal(ground->grid, column, row)), depth_m));
            const vec3 point_m = vec3_step(ray_m, strip_from_sheet.translation, unit_m);
            const double along = (point_m.x - out->corner_m.x) / out->side_m.x;
            const double across = (point_m.y - out->corner_m.y) / out->side_m.y;
            if (!(along >= 0.0 && along < out->count && across >= 0.0 && across < ACROSS))
                continue;
            const double doubt_m = INTERVAL_SIGMAS * fabs(ray_m.z) * ground->sigmas[cell] /
                                   ground->inverse_depths[cell];
            /* A vague cell vouches only for what even its near end leaves free. */
            const bool vague = ground->states[cell] == CELL_VAGUE;
            if (vague && doubt_m > 0.3 * point_m.z)
                continue;
            rank(tops_m[(int)along], point_m.z - (vague ? 0.0 : doubt_m));
            covered_m2[(int)along][(int)across] +=
                (float)square(2.0 * ground->grid.pitch * depth_m);
        }
    for (int i = 0; i < out->count; i++) {
        out->top_m[i] = fmin(out->top_m[i], tops_m[i][WITNESSES - 1]);
        for (int k = 0; isfinite(tops_m[i][WITNESSES - 1]) && k < ACROSS; k++)
            out->known[i][k] |=
                covered_m2[i][k] >= least_covered_share * out->side_m.x * out->side_m.y;
    }
}

/* Leaves are seldom measured, and the ground under a crown may have been, from the side. The nearer
 * a crown is to the camera's level, the further aside it seems to stand. */
static void drop_foliage(const outlook *now, mat3 strip_from_now, double margin_m, strip *out)
{
    if (now->hazards->hazard_count == 0)
        return;
    const ground_frame *ground = now->ground;
    const mat3 ground_from_strip =
        mat3_mul(ground->ground_from_now.rotation, mat3_transpose(strip_from_now));
    const vec3 eye = ground_eye(ground);
    const double height_m = ground->below.z - eye.z;
    const double aside_m = margin_m * height_m / fmax(height_m - TREETOPS_M, nearest_leaves_m);
    for (int i = 0; i < out->count; i++) {
        const double along_m = out->corner_m.x + (i + 0.5) * out->side_m.x;
        const int reach = along_m > margin_m ? (int)fmax(aside_m / out->side_m.y, 1.0) : 1;
        for (int k = -reach; k <= reach; k++) {
            const vec3 ray_m =
                mat3_apply(ground_from_strip, (vec3){along_m, k * out->side_m.y, height_m});
            if (hazards_at(now->hazards, ground, vec3_add(eye, ray_m)) == ALIGHT_WHY_VEGETATION)
                out->known[i][ACROSS / 2] = false;
        }
    }
}

alight_path path_survey(const outlook *now, vec3 to_m, double margin_m)
{
    const ground_frame *ground = now->ground;
    alight_path path = {ALIGHT_WHY_NO_PARALLAX, 0.0, NAN, NAN};
    const frame_view *view = ground ? ground->view : NULL;
    if (!view || isnan(view->metres_per_unit) || !(margin_m > 0.0))
        return path;
    const vec3 way_m = vec3_sub(to_m, ground->position_m);
    const double length_m = hypot(way_m.x, way_m.y), stretch = ground_stretch(ground);
    if (!isfinite(length_m + margin_m) || !ground_knows_north(ground))
        return path;
    /* Squares must be wider than the steps between the cells that are dropped. */
    const double step_m = 2.0 * view->map->sheets[view->map->newest].ground.grid.pitch *
                          (ground->below.z - ground_eye(ground).z);
    const double side_m = fmax(2.0 * margin_m * stretch / ACROSS, 2.0 * step_m);
    const double span_m = length_m + 2.0 * margin_m;
    strip under = {.count = (int)fmin(ceil(span_m / side_m), MOST_ALONG),
                   .corner_m = {-margin_m, -0.5 * ACROSS * side_m}};
    under.side_m = (vec2){fmax(span_m / under.count, side_m), side_m};
    for (int i = 0; i < under.count; i++)
        under.top_m[i] = INFINITY;
    const mat3 turn = rotation_from_vector((vec3){0, 0, -atan2(way_m.y, way_m.x)});
    const rigid strip_from_now = {mat3_mul(turn, ground->ned_from_now), {0, 0, 0}};
    for (const sheet *layer = view->map->sheets; layer < view->map->sheets + MAP_SHEETS; layer++)
        if (view_trusts(view, layer))
            drop_cells(&layer->ground, rigid_mul(strip_from_now, view_now_from_sheet(view, layer)),
                       view->metres_per_unit, &under);
    drop_foliage(now, strip_from_now.rotation, margin_m, &under);

    path.why = ALIGHT_WHY_NONE;
    path.clear_m = length_m;
    const double sink_m = isnan(way_m.z) ? 0.0 : way_m.z;
    for (int i = 0; i < under.count; i++) {
        /* The part of the flight that comes within the margin of this row. */
        const double from_m = fmax(i * under.side_m.x - 2.0 * margin_m, 0.0);
        const double until_m = fmin((i + 1) * under.side_m.x, length_m);
        const double lowest_m = length_m > 0.0
                                    ? sink_m * (sink_m > 0.0 ? until_m : from_m) / length_m
                                    : fmax(sink_m, 0);
        const bool blocked = under.top_m[i] / stretch < lowest_m + margin_m;
        const bool *known = under.known[i];
        if (isfinite(under.top_m[i]))
            path.below_m = fmin(path.below_m, under.top_m[i]);
        if (path.why == ALIGHT_WHY_NONE && (blocked || !(known[0] && known[1] && known[2]))) {
            path.why = blocked ? ALIGHT_WHY_OBSTACLE : ALIGHT_WHY_NO_PARALLAX;
            path.clear_m = fmin(from_m, length_m);
        }
    }
    path.top_down_m = ground->position_m.z + path.below_m;
    return path;
}
