#include "evaluate/sweep/camera.h"

#include "sim/synth/frames.h"

/* Each pair is indexed by whether the frame is empty. */
struct sweep_worlds {
    const sweep_plan *plan;
    orbit_grid grids[2];
    recipe_preset presets[2];
    synth_source *sources[2];
};

struct sweep_camera {
    const sweep_plan *plan;
    synth_worker *workers[2];
};

sweep_worlds *worlds_open(const sweep_plan *plan, alight_error *error)
{
    sweep_worlds *worlds = g_new0(sweep_worlds, 1);
    worlds->plan = plan;
    for (int empty = 0; empty < 2; empty++) {
        recipe_preset *preset = &worlds->presets[empty];
        worlds->grids[empty] = plan->grid;
        worlds->grids[empty].empty = empty;
        *preset = orbit_preset(&worlds->grids[empty]);
        if (empty) /* without the person, every trial has the same world */
            preset->frames_per_world = preset->count;
        const synth_options options = plan_synth_options(plan, preset);
        worlds->sources[empty] = synth_open(&options, error);
        if (!worlds->sources[empty]) {
            worlds_close(worlds);
            return NULL;
        }
    }
    return worlds;
}

void worlds_close(sweep_worlds *worlds)
{
    for (int i = 0; worlds && i < 2; i++)
        synth_close(worlds->sources[i]);
    g_free(worlds);
}

sweep_camera *camera_new(sweep_worlds *worlds)
{
    sweep_camera *camera = g_new(sweep_camera, 1);
    camera->plan = worlds->plan;
    for (int i = 0; i < 2; i++)
        camera->workers[i] = synth_worker_new(worlds->sources[i]);
    return camera;
}

void camera_free(sweep_camera *camera)
{
    for (int i = 0; i < 2; i++)
        synth_worker_free(camera->workers[i]);
    g_free(camera);
}

alight_status camera_shoot(sweep_camera *camera, int frame, sweep_picture *picture,
                           alight_error *error)
{
    const sweep_shot shot = camera->plan->shots[frame];
    synth_worker *worker = camera->workers[shot.empty];
    synth_frame taken;
    alight_status status = synth_stage(worker, shot.view, &taken, error);
    status = status ? status : synth_render(worker, &taken, error);
    if (status)
        return status;
    *picture =
        (sweep_picture){.region = json_string_value(json_object_get(taken.fields, "region"))};
    for (int i = 0; i < taken.object_count; i++)
        if (taken.objects[i].label->kind == CLASS_PERSON) {
            picture->has_person = true;
            picture->person = taken.objects[i].box;
        }
    return synth_pixels(worker, &picture->image, error);
}
