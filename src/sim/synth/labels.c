#include "sim/synth/labels.h"

#include "sim/render/view.h"
#include "sim/scene/parts.h"

/* Sums over an object's pixels. The slope is from the normal's level and upright parts, which keeps
 * a cone's slope where its mean normal would not. */
typedef struct {
    int area_px;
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
        *sums = (object_sums){.left = from, .top = y};
    include(sums, from, y, to, y + 1);
    sums->area_px += to - from;
    for (int at = y * film->stride + from; at < y * film->stride + to; at++) {
        const float east = film->normal[0][at], north = film->normal[1][at];
        sums->level += sqrtf(east * east + north * north);
        sums->upright += fabsf(film->normal[2][at]);
        sums->depth_m += film->depth_m[at];
    }
}

/* A sharp corner can reach far past the last pixel centre that it covers, so a box also takes in
 * every corner of the object that the camera sees. */
static void include_corner(object_sums *sums, const sim_scene *scene, const sim_shot *shot,
                           vec3 corner)
{
    const vec2 pixel = shot_project(shot, corner);
    const double x = pixel.x + 0.5, y = pixel.y + 0.5;
    const bool in_picture =
        x >= 0 && y >= 0 && x <= shot->camera.width_px && y <= shot->camera.height_px;
    if (!in_picture || (x >= sums->left && x <= sums->right && y >= sums->top && y <= sums->bottom))
        return;
    const vec3 eye = shot_pose_at_row(shot, pixel.y).translation, sight = vec3_sub(corner, eye);
    if (scene_cast(scene, eye, vec3_unit(sight)).distance_m > 0.9999 * vec3_norm(sight))
        include(sums, x, y, x, y);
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
    for (guint i = 0; i < scene->corners->len; i++) {
        const object_corner *corner = &g_array_index(scene->corners, object_corner, i);
        if (all[corner->object].area_px > 0)
            include_corner(&all[corner->object], scene, shot, corner->position);
    }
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
            .truncated = sums->left == 0 || sums->top == 0 || sums->right == film->width_px ||
                         sums->bottom == film->height_px,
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
