#include "sim/synth/labels.h"

#include "sim/render/view.h"
#include "sim/scene/parts.h"

/* Sums over an object's pixels. The slope is from the normal's level and upright parts, which keeps
 * a cone's slope where its mean normal would not. */
typedef struct {
    int object, area_px;
    double left, top, right, bottom;
    double level, upright, depth_m;
} object_sums;

static void include(object_sums *sums, double left, double top, double right, double bottom)
{
    sums->left = MIN(sums->left, left);
    sums->top = MIN(sums->top, top);
    sums->right = MAX(sums->right, right);
    sums->bottom = MAX(sums->bottom, bottom);
}

static void add_run(object_sums *sums, const sim_film *film, int y, int from, int to)
{
    if (sums->area_px == 0)
        *sums = (object_sums){film->object[y * film->stride + from], .left = from, .top = y};
    include(sums, from, y, to, y + 1);
    sums->area_px += to - from;
    for (int at = y * film->stride + from; at < y * film->stride + to; at++) {
        const float east = film->normal[0][at], north = film->normal[1][at];
        sums->level += sqrtf(east * east + north * north);
        sums->upright += fabsf(film->normal[2][at]);
        sums->depth_m += film->depth_m[at];
    }
}

/* A point of an object's outline, and where it lies in the picture; NAN if nowhere. */
typedef struct {
    vec3 position;
    vec2 at;
} outline_point;

static bool in_box(const object_sums *sums, vec2 at, double margin_px)
{
    return at.x >= sums->left - margin_px && at.x <= sums->right + margin_px &&
           at.y >= sums->top - margin_px && at.y <= sums->bottom + margin_px;
}

/* Grows the box to the point if the camera sees it. */
static outline_point visit(object_sums *sums, const sim_scene *scene, const sim_shot *shot,
                           vec3 position)
{
    const vec2 pixel = shot_project(shot, position), at = {pixel.x + 0.5, pixel.y + 0.5};
    const object_sums picture = {.right = shot->camera.width_px, .bottom = shot->camera.height_px};
    if (in_box(&picture, at, 0) && !in_box(sums, at, 0)) {
        const vec3 eye = shot_pose_at_row(shot, pixel.y).translation,
                   sight = vec3_sub(position, eye);
        const scene_hit hit = scene_cast(scene, eye, vec3_unit(sight));
        if (hit.object == sums->object || hit.distance_m > 0.99999 * vec3_norm(sight) - 1e-3)
            include(sums, at.x, at.y, at.x, at.y);
    }
    return (outline_point){position, at};
}

static bool could_grow_box(const object_sums *sums, const alight_camera *camera, vec2 a, vec2 b)
{
    if (isnan(a.x) || isnan(b.x))
        return isnan(a.x) != isnan(b.x);
    return !(in_box(sums, a, 0.5) && in_box(sums, b, 0.5)) && vec2_distance(a, b) > 0.75 &&
           MAX(a.x, b.x) > 0 && MAX(a.y, b.y) > 0 && MIN(a.x, b.x) < camera->width_px &&
           MIN(a.y, b.y) < camera->height_px;
}

/* Halves a side until each piece is in the box, out of the picture, or shorter than a pixel. */
static void follow_side(object_sums *sums, const sim_scene *scene, const sim_shot *shot,
                        outline_point from, outline_point to)
{
    enum { MAX_HALVINGS = 16 };
    outline_point ends[MAX_HALVINGS] = {to};
    for (int count = 1; count > 0;) {
        const outline_point end = ends[count - 1];
        if (count < MAX_HALVINGS && could_grow_box(sums, &shot->camera, from.at, end.at) &&
            vec3_norm(vec3_sub(end.position, from.position)) > 1e-4)
            ends[count++] =
                visit(sums, scene, shot, vec3_scale(vec3_add(from.position, end.position), 0.5));
        else
            from = ends[--count];
    }
}

/* A sharp tip can reach far past the last pixel centre that it covers, so a box also takes in as
 * much of its object's corners and sides as the camera sees. */
static void take_in_outlines(object_sums *all, const sim_scene *scene, const sim_shot *shot)
{
    const object_corner *corners = (const object_corner *)scene->corners->data;
    g_autofree vec2 *at = g_new0(vec2, scene->corners->len + 1);
    for (guint i = 0; i < scene->corners->len; i++)
        if (all[corners[i].object].area_px > 0)
            at[i] = visit(&all[corners[i].object], scene, shot, corners[i].position).at;
    for (guint i = 0; i < scene->sides->len; i++) {
        const guint *side = (const guint *)scene->sides->data + 2 * i, a = side[0], b = side[1];
        object_sums *sums = &all[corners[a].object];
        if (sums->area_px > 0 && could_grow_box(sums, &shot->camera, at[a], at[b]))
            follow_side(sums, scene, shot, (outline_point){corners[a].position, at[a]},
                        (outline_point){corners[b].position, at[b]});
    }
}

void labels_find(const sim_scene *scene, const sim_shot *shot, const sim_film *film, GArray *seen)
{
    g_autofree object_sums *all = g_new0(object_sums, scene_object_count(scene));
    for (int y = 0; y < film->height_px; y++) {
        const int *row = film->object + y * film->stride;
        for (int from = 0, to = 1; from < film->width_px; from = to++) {
            while (to < film->width_px && row[to] == row[from])
                to++;
            if (class_is_annotated(scene_label(scene, row[from])->kind))
                add_run(&all[row[from]], film, y, from, to);
        }
    }
    take_in_outlines(all, scene, shot);
    g_array_set_size(seen, 0);
    for (int instance = 0; instance < scene_object_count(scene); instance++) {
        const object_sums *sums = &all[instance];
        if (sums->area_px == 0)
            continue;
        const object_label *label = scene_label(scene, instance);
        const vec2 centre =
            label->has_centre ? shot_project(shot, label->centre) : (vec2){NAN, NAN};
        const seen_object object = {
            .instance = instance,
            .label = label,
            .box = {sums->left, sums->top, sums->right - sums->left, sums->bottom - sums->top},
            .area_px = sums->area_px,
            .truncated = sums->left < 1 || sums->top < 1 || sums->right > film->width_px - 1 ||
                         sums->bottom > film->height_px - 1,
            .slope_deg = atan2(sums->level, sums->upright) / RAD_PER_DEG,
            .depth_m = sums->depth_m / sums->area_px,
            .centre_px = {centre.x + 0.5, centre.y + 0.5}};
        g_array_append_val(seen, object);
    }
}

view_labels labels_of_view(const sim_scene *scene, const sim_shot *shot)
{
    const vec3 eye = shot->world_from_camera.translation;
    const scene_hit below = scene_cast(scene, eye, (vec3){0, 0, -1});
    const bool over_water = scene_label(scene, below.object)->kind == CLASS_WATER;
    const mat3 axes = mat3_transpose(shot->world_from_camera.rotation);
    const vec3 down_picture = mat3_row(axes, 1), ahead = mat3_row(axes, 2);
    /* Looking down, the heading is where the top of the picture points. */
    const vec3 forward = vec3_step(ahead, down_picture, ahead.z);
    return (view_labels){
        .height_m = over_water ? below.distance_m : eye.z - scene_ground_m(scene, eye.x, eye.y),
        .clearance_m = below.distance_m,
        .pitch_deg = atan2(-ahead.z, hypot(ahead.x, ahead.y)) / RAD_PER_DEG,
        .heading_deg = fmod(atan2(forward.x, forward.y) / RAD_PER_DEG + 360, 360),
        .fov_deg = 2 * atan(0.5 * shot->camera.width_px / shot->camera.fx_px) / RAD_PER_DEG};
}
