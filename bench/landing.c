/* Usage: bench_landing SEED TRIALS
 *
 * Flies `alight fly --target flag` at ten frames a second. For each frame it prints the time that
 * the pilot has spent since the last: on the picture, on telemetry and on guidance. */
#include "evaluate/fly/trial.h"
#include "stopwatch.h"

#include <alight/model.h>
#include <stdio.h>

static cost spent;

/* The linker's --wrap joins each pair to its name. */
#define WRAP(name)                                                                                 \
    __typeof__(alight_pilot_##name) real_##name __asm__("__real_alight_pilot_" #name),             \
        timed_##name __asm__("__wrap_alight_pilot_" #name)
WRAP(sense);
WRAP(see);
WRAP(step);

void timed_sense(alight_pilot *pilot, const alight_vehicle *vehicle)
{
    mark(&spent, -1);
    real_sense(pilot, vehicle);
    mark(&spent, 1);
}

alight_status timed_see(alight_pilot *pilot, const alight_frame *frame, double now_s,
                        alight_seen *seen, alight_error *error)
{
    mark(&spent, -1);
    const alight_status status = real_see(pilot, frame, now_s, seen, error);
    mark(&spent, 1);
    return status;
}

alight_guide_output timed_step(alight_pilot *pilot, double now_s, alight_guide_input *input)
{
    mark(&spent, -1);
    const alight_guide_output output = real_step(pilot, now_s, input);
    mark(&spent, 1);
    return output;
}

static alight_status print_frame(G_GNUC_UNUSED void *context, const trial_view *view,
                                 G_GNUC_UNUSED alight_error *error)
{
    if (view->seen->scanned) {
        printf("%ld,%d,%.4f,%.4f\n", view->result->number, view->output->state == ALIGHT_STATE_LAND,
               spent.cpu_ms, spent.wall_ms);
        spent = (cost){0};
    }
    return ALIGHT_OK;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("usage: bench_landing SEED TRIALS\n");
        return 2;
    }
    const trial_settings settings = {
        .request = {.target = LANDING_FLAG, .seed = g_ascii_strtoull(argv[1], NULL, 10)},
        .quality = QUALITY_DRAFT,
        .frames_per_s = TRIAL_FRAMES_PER_S,
        .guiding = alight_guide_defaults()};
    alight_options scanning = alight_options_defaults();
    alight_model_options rendered = alight_model_defaults();
    rendered.simulated = true;
    texture_store *store = texture_store_new();
    alight_error error;
    alight_status status = alight_model_open(NULL, &rendered, &scanning.models[0], &error);
    printf("trial,committed,cpu_ms,wall_ms\n");
    for (long i = 0; status == ALIGHT_OK && i < g_ascii_strtoll(argv[2], NULL, 10); i++) {
        trial_result result;
        status = trial_fly(&settings, i, &scanning, store, &(trial_watcher){.saw = print_frame},
                           &result, &error);
    }
    texture_store_free(store);
    alight_model_close(scanning.models[0]);
    if (status != ALIGHT_OK)
        g_printerr("bench_landing: %s\n", error.message);
    return status != ALIGHT_OK;
}
