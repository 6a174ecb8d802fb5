#include "simulate_export.h"

#include "sim/render/layers.h"
#include "sim/render/renderer.h"
#include "sim/render/sky.h"
#include "sim/render/view.h"
#include "sim/scene/parts.h"

static bool save(const char *folder, const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, size ? bytes : "", (gssize)size, NULL);
}

static json_t *triple(float3 a)
{
    return json_pack("[fff]", a.x, a.y, a.z);
}

static json_t *pose_json(rigid pose, double scale)
{
    const double at[] = {pose.translation.x, pose.translation.y, pose.translation.z};
    json_t *rows = json_array();
    for (int k = 0; k < 3; k++) {
        const vec3 row = vec3_scale(mat3_row(pose.rotation, k), scale);
        json_array_append_new(rows, json_pack("[ffff]", row.x, row.y, row.z, at[k]));
    }
    return rows;
}

static bool save_geometry(const synth_frame *frame, const char *folder)
{
    const sim_scene *scene = frame->scene;
    bool saved = true;
    for (guint i = 0; i < scene->models->len; i++) {
        const sim_mesh *mesh = scene_model_at(scene, (int)i)->mesh;
        g_autofree char *points = g_strdup_printf("%u.points", i);
        g_autofree char *faces = g_strdup_printf("%u.faces", i);
        saved = saved &&
                save(folder, points, mesh->points->data, mesh->points->len * sizeof(mesh_point)) &&
                save(folder, faces, mesh->faces->data, mesh->faces->len * sizeof(mesh_face));
    }
    json_t *placements = json_array();
    for (guint i = 0; i < scene->placements->len; i++) {
        const scene_placement *placement = scene_placement_at(scene, i);
        json_array_append_new(placements,
                              json_pack("[io]", placement->model,
                                        pose_json(placement->world_from_model, placement->scale)));
    }
    const sky_model sky = sky_from_light(&frame->shot.light);
    const alight_camera *camera = &frame->shot.camera;
    json_t *about =
        json_pack("{si so so si sf so so so}", "models", scene->models->len, "placements",
                  placements, "camera", pose_json(frame->shot.world_from_camera, 1), "side_px",
                  camera->width_px, "focal_px", camera->fx_px, "to_sun", triple(sky.to_sun), "sun",
                  triple(sky.sun), "sky", triple(sky.above));
    g_autofree char *path = g_build_filename(folder, "scene.json", NULL);
    saved = saved && json_dump_file(about, path, 0) == 0;
    json_decref(about);
    return saved;
}

/* The materials as one picture to project from the camera, which spares the peer their layers. */
static bool save_albedo(const synth_frame *frame, const char *folder)
{
    camera_view view = {0};
    if (view_aim(&view, &frame->shot, NULL))
        return false;
    const int width_px = frame->shot.camera.width_px,
              count = width_px * frame->shot.camera.height_px;
    g_autofree float3 *albedo = g_new0(float3, count);
    for (int first = 0; first + LANES <= count; first += LANES) {
        float x_px[LANES], y_px[LANES];
        for (int i = 0; i < LANES; i++) {
            const div_t at = div(first + i, width_px);
            x_px[i] = at.rem;
            y_px[i] = at.quot;
        }
        ray_packet rays;
        hit_packet hits;
        surface_packet surface;
        view_rays(&view, x_px, y_px, 1, &rays);
        hits_find(frame->scene, &rays, &hits);
        layers_evaluate(frame->scene, &hits, &surface);
        for (int i = 0; i < LANES; i++)
            albedo[first + i] = lane(&surface.albedo, i);
    }
    view_clear(&view);
    return save(folder, "albedo", albedo, (size_t)count * sizeof *albedo);
}

static bool save_light(const synth_frame *frame, render_quality quality, const char *folder)
{
    sim_renderer *renderer = renderer_new();
    const sim_film *film = renderer_expose(renderer, frame->scene, &frame->shot, quality, NULL);
    g_autoptr(GArray) pixels = g_array_new(FALSE, FALSE, sizeof(float));
    for (int y = 0; film && y < film->height_px; y++)
        for (int x = 0; x < film->width_px; x++)
            for (int k = 0; k < 3; k++)
                g_array_append_val(pixels, film->light[k][y * film->stride + x]);
    renderer_free(renderer);
    return pixels->len &&
           save(folder, quality_names[quality], pixels->data, pixels->len * sizeof(float));
}

alight_status export_frame(synth_worker *worker, long index, const char *folder,
                           alight_error *error)
{
    synth_frame frame;
    if (synth_stage(worker, index, &frame, error))
        return ALIGHT_BAD_INPUT;
    /* The peer's camera is a plain pinhole. */
    alight_camera *camera = &frame.shot.camera;
    *camera = alight_camera_from_fov(camera->width_px, camera->height_px,
                                     labels_of_view(frame.scene, &frame.shot).fov_deg);
    frame.shot.sensor.readout_s = 0;
    if (save_geometry(&frame, folder) && save_albedo(&frame, folder) &&
        save_light(&frame, QUALITY_NORMAL, folder) && save_light(&frame, QUALITY_FINE, folder))
        return ALIGHT_OK;
    return alight_fail(error, ALIGHT_IO_ERROR, "%s: cannot be written", folder);
}
