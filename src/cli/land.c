/* `alight land`: a flight, the check before it, or its replay. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/land_arguments.h"
#include "cli/land_output.h"
#include "cli/scan_models.h"
#include "cli/signals.h"
#include "input/live_camera.h"
#include "mission/check.h"
#include "mission/flight.h"

#include <unistd.h>

static int replay(land_arguments *arguments)
{
    signals_release(); /* there is no file to finish */
    replay_result result;
    alight_error error;
    const alight_status status =
        replay_log(arguments->replay_path, land_print_logged, &arguments->common, &result, &error);
    if (status == ALIGHT_OK)
        land_print_replay(&result, arguments->common.json);
    else
        console_error("%s", error.message);
    json_decref(result.differences);
    return status == ALIGHT_OK && result.differing_steps == 0 ? EXIT_DONE : EXIT_FAILED;
}

static int fly_or_check(land_arguments *arguments)
{
    mission_plan *plan = &arguments->plan;
    plan->wants_stop = signals_want_stop;
    plan->tell = land_print_event;
    plan->context = &arguments->common;
    mission_outcome outcome = {0};
    alight_error error;
    const bool simulated = live_camera_is_simulated(plan->video);
    alight_status status = scan_models_open(&arguments->models, simulated, &plan->scanning, &error);
    g_autofree char *shortfall =
        scan_models_cannot_land(&plan->scanning, simulated, plan->guiding.target);
    plan->model_shortfall = shortfall;
    if (status == ALIGHT_OK && shortfall) {
        console_error("%s", shortfall);
        if (plan->guiding.control && !arguments->check) {
            console_error("--guide would take control and never land; give a --model that "
                          "can clear the target, or leave out --guide");
            scan_models_close(&plan->scanning);
            return EXIT_USAGE; /* which a service is not restarted after */
        }
    }
    if (status == ALIGHT_OK)
        status = (arguments->check ? mission_check : mission_fly)(plan, &outcome, &error);
    if (status == ALIGHT_OK)
        (arguments->check ? land_print_check : land_print_flight)(outcome.summary,
                                                                  arguments->common.json);
    else
        console_error("%s", error.message);
    if (outcome.hangs) {
        console_error("the camera or a model hangs, and is left behind; check its driver");
        _exit(EXIT_FAILED);
    }
    json_decref(outcome.summary);
    scan_models_close(&plan->scanning);
    return outcome.succeeded ? EXIT_DONE : EXIT_FAILED;
}

int command_land(char **argv)
{
    land_arguments arguments;
    int status = land_arguments_parse(argv, &arguments);
    if (status == EXIT_DONE && !arguments.common.answered)
        status = arguments.replay_path ? replay(&arguments) : fly_or_check(&arguments);
    land_arguments_clear(&arguments);
    return status;
}
