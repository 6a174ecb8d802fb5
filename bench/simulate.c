/* Times `people` frames beside bare Embree on the same scene and view, or exports one for Blender.
 *
 *   bench_simulate time PRESET FRAMES STEP     a CSV row for frames 0, STEP, 2 * STEP ...
 *   bench_simulate export PRESET INDEX FOLDER */
#include "simulate_export.h"
#include "stopwatch.h"

#include "sim/render/packets.h"
#include "sim/render/sky.h"
#include "sim/synth/record.h"

#include <stdio.h>

/* One pinhole ray and one shadow ray for each pixel of a 4x4 tile. Returns how many are lit. */
ALIGHT_VECTORISED static int trace_bare(const synth_frame *frame, float3 to_sun, int left, int top)
{
    const alight_camera *camera = &frame->shot.camera;
    const mat3 axes = mat3_transpose(frame->shot.world_from_camera.rotation);
    const float3 eye = f3_from_vec3(frame->shot.world_from_camera.translation);
    const float3 right = f3_from_vec3(vec3_scale(mat3_row(axes, 0), 1 / camera->fx_px));
    const float3 down = f3_from_vec3(vec3_scale(mat3_row(axes, 1), 1 / camera->fy_px));
    const float3 first =
        f3_step(f3_step(f3_from_vec3(mat3_row(axes, 2)), right, (float)(left - camera->cx_px)),
                down, (float)(top - camera->cy_px));
    _Alignas(64) int valid[LANES];
    struct RTCRayHit16 query;
    struct RTCRay16 *ray = &query.ray;
    EACH_LANE {
        const float3 direction =
            f3_step(f3_step(first, right, (float)(i & 3)), down, (float)(i >> 2));
        ray->org_x[i] = eye.x, ray->org_y[i] = eye.y, ray->org_z[i] = eye.z;
        ray->dir_x[i] = direction.x, ray->dir_y[i] = direction.y, ray->dir_z[i] = direction.z;
        ray->tnear[i] = ray->time[i] = 0;
        ray->tfar[i] = INFINITY;
        ray->flags[i] = 0;
        ray->mask[i] = query.hit.geomID[i] = ~0U;
        valid[i] = -1;
    }
    packet_intersect(frame->scene, valid, &query);
    EACH_LANE {
        const float reach = 0.999F * min_float(ray->tfar[i], 1e5F);
        valid[i] = query.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID ? 0 : -1;
        ray->org_x[i] += reach * ray->dir_x[i];
        ray->org_y[i] += reach * ray->dir_y[i];
        ray->org_z[i] += reach * ray->dir_z[i];
        ray->dir_x[i] = to_sun.x, ray->dir_y[i] = to_sun.y, ray->dir_z[i] = to_sun.z;
        ray->tfar[i] = INFINITY;
    }
    packet_occlude(frame->scene, valid, ray, true);
    int lit = 0;
    EACH_LANE
        lit += valid[i] & (ray->tfar[i] > 0);
    return lit;
}

static alight_status time_frame(synth_source *source, synth_worker *worker, long index,
                                alight_error *error)
{
    synth_frame frame;
    const double began_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    if (synth_stage(worker, index, &frame, error))
        return ALIGHT_BAD_INPUT;
    const double staged_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    if (synth_render(worker, &frame, error))
        return ALIGHT_BAD_INPUT;
    json_decref(record_of_frame(synth_source_options(source), &frame));
    const double rendered_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    const float3 to_sun = sky_from_light(&frame.shot.light).to_sun;
    int lit = 0;
    for (int top = 0; top < frame.film->height_px; top += 4)
        for (int left = 0; left < frame.film->width_px; left += 4)
            lit += trace_bare(&frame, to_sun, left, top);
    printf("%.3f,%.3f,%.3f,%d,%d\n", staged_ms - began_ms, rendered_ms - staged_ms,
           clock_ms(CLOCK_PROCESS_CPUTIME_ID) - rendered_ms, lit, frame.object_count);
    return ALIGHT_OK;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    synth_options options = synth_defaults();
    options.recipe = "people";
    options.preset = argv[2];
    const long number = (long)g_ascii_strtoll(argv[3], NULL, 10);
    alight_error error;
    synth_source *source = synth_open(&options, &error);
    alight_status status = source ? ALIGHT_OK : ALIGHT_BAD_INPUT;
    if (source) {
        synth_worker *worker = synth_worker_new(source);
        if (g_str_equal(argv[1], "export")) {
            status = export_frame(worker, number, argv[4], &error);
        } else {
            puts("world_ms,frame_ms,bare_ms,lit,objects");
            for (long i = 0; i < number && status == ALIGHT_OK; i++)
                status = time_frame(source, worker, i * (long)g_ascii_strtoll(argv[4], NULL, 10),
                                    &error);
        }
        synth_worker_free(worker);
    }
    synth_close(source);
    if (status != ALIGHT_OK)
        g_printerr("%s\n", error.message);
    return status != ALIGHT_OK;
}
