#include "evaluate/fly/trial.h"

#include "base/status.h"
#include "sim/scene/random_vector.h"
#include "sim/targets/corridor.h"

/* In the vehicle's steps. */
enum { TELEMETRY_EVERY = 2, GUIDE_EVERY = 5 };
G_STATIC_ASSERT(GUIDE_EVERY *ALIGHT_GUIDE_RATE_HZ == 100);

static const double least_latency_s = 0.05, most_latency_s = 0.2, jitter_s = 0.005;
static const double overtime_s = 30; /* for a guide that fails to keep its own limit */

/* A frame on its way to the pilot. */
typedef struct {
    alight_image image; /* of the pixels below */
    double arrives_s;
    int people_px;
    uint8_t pixels[];
} posted_frame;

typedef struct {
    const trial_settings *settings;
    const trial_watcher *watcher;
    trial_result *result;
    random_stream random;
    landing_world *world;
    landing_camera *camera;
    sim_vehicle vehicle;
    landing_scorer scorer;
    alight_pilot *pilot;
    GQueue posted;
    double next_exposure_s;
    vehicle_state reported; /* the estimate that is on its way */
    alight_guide_output output;
    alight_frame frame;
    alight_seen seen;
    trial_view view;
} trial;

static alight_status hire_pilot(trial *flight, const alight_options *scanning, alight_error *error)
{
    static const alight_target targets[LANDING_TARGETS] = {[LANDING_PAD] = ALIGHT_TARGET_PAD,
                                                           [LANDING_FLAG] = ALIGHT_TARGET_FLAG,
                                                           [LANDING_SITE] = ALIGHT_TARGET_SITE};
    const landing_world *world = flight->world;
    alight_guide_options options = flight->settings->guiding;
    options.target = targets[world->target];
    options.control = true;
    options.take_off = world->starts_on_ground;
    options.mount_pitch_deg = world->mount_deg;
    options.tilting = world->camera_tilts;
    if (world->indoors)
        options.ceiling_m = fmin(options.ceiling_m, CORRIDOR_FREE_Z_M - 0.4);
    return alight_pilot_create(&options, scanning, &flight->pilot, error);
}

/* The autopilot's frame starts where it was switched on, which for a hover is somewhere else. */
static void launch(trial *flight, const alight_options *limits)
{
    const landing_world *world = flight->world;
    const vehicle_traits traits = vehicle_traits_random(&flight->random, world->indoors);
    flight->vehicle = vehicle_start(&traits, world->start_m, world->start_yaw_deg, world->mount_deg,
                                    world->starts_on_ground);
    flight->reported = flight->vehicle.estimate;
    flight->scorer = scorer_begin(world, limits, flight->settings->guiding.search_radius_m);
    const vec3 elsewhere_m = random_vector(&flight->random, 30);
    flight->view =
        (trial_view){.world = world,
                     .result = flight->result,
                     .score = &flight->scorer.score,
                     .vehicle = &flight->vehicle,
                     .origin_m = world->starts_on_ground
                                     ? flight->reported.position_m
                                     : (vec3){elsewhere_m.x, elsewhere_m.y, elsewhere_m.z / 10},
                     .pilot = flight->pilot,
                     .output = &flight->output,
                     .frame = &flight->frame,
                     .seen = &flight->seen};
    trial_result *result = flight->result;
    result->story = world->story;
    g_strlcpy(result->world, world->name, sizeof result->world);
    g_strlcpy(result->pad, world->has_pad ? world->pad_kind : "", sizeof result->pad);
    result->pad_size_m = world->has_pad ? world->pad_size_m : NAN;
    result->camera_tilts = world->camera_tilts;
    result->gust_mps = traits.gust_mps;
    result->latency_s = random_uniform(&flight->random, least_latency_s, most_latency_s);
    result->measured_latency_s = NAN;
}

/* Each report is one period old when it comes, and is stamped with when it was true. */
static void send_telemetry(trial *flight)
{
    const vehicle_state *state = &flight->reported;
    const vec3 at_m = vec3_sub(state->position_m, flight->view.origin_m);
    alight_vehicle report = alight_vehicle_unknown();
    report.attitude_time_s = report.position_time_s = report.mode_time_s = state->time_s;
    report.roll_deg = state->attitude.roll_deg;
    report.pitch_deg = state->attitude.pitch_deg;
    report.yaw_deg = state->attitude.yaw_deg;
    report.mount_pitch_deg = flight->world->camera_tilts ? state->mount_deg : NAN;
    report.north_m = at_m.x;
    report.east_m = at_m.y;
    report.down_m = at_m.z;
    report.north_mps = state->velocity_mps.x;
    report.east_mps = state->velocity_mps.y;
    report.down_mps = state->velocity_mps.z;
    report.mode = state->mode == VEHICLE_GUIDED ? ALIGHT_MODE_OFFERED : ALIGHT_MODE_LAND;
    report.armed = !state->on_ground || flight->output.command == ALIGHT_COMMAND_TAKE_OFF;
    report.on_ground = state->on_ground;
    report.battery = state->battery;
    alight_pilot_sense(flight->pilot, &report);
    flight->reported = flight->vehicle.estimate;
}

static alight_status expose(trial *flight, double height_m, alight_error *error)
{
    const vehicle_state *truth = &flight->vehicle.truth;
    const landing_world *world = flight->world;
    const double usual_per_s = TRIAL_FRAMES_PER_S / (height_m > TRIAL_HIGH_M ? 2 : 1);
    const double asked_per_s = flight->settings->frames_per_s;
    flight->next_exposure_s += 1 / (isnan(asked_per_s) ? usual_per_s : asked_per_s);
    landing_advance(flight->world, truth);
    alight_image image;
    const alight_status status = landing_camera_shoot(flight->camera, world, truth, &image, error);
    if (status)
        return status;
    const size_t size = image.stride_bytes * (size_t)image.height_px;
    posted_frame *post = g_malloc(sizeof *post + size);
    post->image = image;
    post->image.pixels = memcpy(post->pixels, image.pixels, size);
    post->arrives_s = truth->time_s + flight->result->latency_s +
                      random_uniform(&flight->random, -jitter_s, jitter_s);
    post->people_px = 0;
    for (int i = 0; i < world->person_count; i++) {
        const int count = landing_camera_count(flight->camera, world->people[i].object);
        post->people_px += count;
        if (count && i == 0 && world->walk)
            scorer_walker_shown(&flight->scorer, truth);
    }
    g_queue_push_tail(&flight->posted, post);
    return ALIGHT_OK;
}

/* A frame is stamped with when it arrives: the pilot has to find the latency. */
static alight_status deliver_frame(trial *flight, alight_error *error)
{
    const double now_s = flight->vehicle.truth.time_s;
    const posted_frame *next = g_queue_peek_head(&flight->posted);
    if (!next || next->arrives_s > now_s)
        return ALIGHT_OK;
    g_autofree posted_frame *post = g_queue_pop_head(&flight->posted);
    flight->frame = (alight_frame){
        .camera = flight->world->camera, .image = post->image, .pose = alight_pose_unknown()};
    flight->frame.pose.time_s = post->arrives_s;
    flight->view.people_px = post->people_px;
    alight_status status =
        alight_pilot_see(flight->pilot, &flight->frame, now_s, &flight->seen, error);
    flight->result->frames++;
    flight->result->measured_latency_s = flight->seen.latency_s;
    if (status == ALIGHT_OK && flight->watcher->saw)
        status = flight->watcher->saw(flight->watcher->context, &flight->view, error);
    flight->frame.image.pixels = NULL;
    return status;
}

static void obey(trial *flight)
{
    const alight_guide_output *output = &flight->output;
    const alight_command command = output->command;
    if (command == ALIGHT_COMMAND_TAKE_OFF || command == ALIGHT_COMMAND_VELOCITY ||
        command == ALIGHT_COMMAND_LAND)
        vehicle_command(&flight->vehicle,
                        (vehicle_order){{output->north_mps, output->east_mps, output->down_mps},
                                        NAN,
                                        output->yaw_rate_dps});
    if (command == ALIGHT_COMMAND_LAND)
        vehicle_land(&flight->vehicle);
    if (flight->world->camera_tilts && !isnan(output->mount_pitch_deg))
        vehicle_tilt_camera(&flight->vehicle, output->mount_pitch_deg);
}

static void guide(trial *flight)
{
    trial_result *result = flight->result;
    flight->output = alight_pilot_step(flight->pilot, flight->vehicle.truth.time_s, NULL);
    result->state = flight->output.state;
    result->reason = flight->output.reason;
    if (!alight_state_is_final(result->state)) {
        result->last_state = result->state;
        result->hindrance = result->reason;
        result->why = flight->output.why;
    }
    if (flight->watcher->stepped)
        flight->watcher->stepped(flight->watcher->context, &flight->view);
    obey(flight);
}

static alight_status step(trial *flight, alight_error *error)
{
    sim_vehicle *vehicle = &flight->vehicle;
    const vehicle_state *truth = &vehicle->truth;
    if (flight->watcher->goes_on && !flight->watcher->goes_on())
        return alight_fail(error, ALIGHT_IO_ERROR, "stopped");
    const double floor_m = landing_floor_m(flight->world, truth->position_m);
    if (vehicle->steps % TELEMETRY_EVERY == 0)
        send_telemetry(flight);
    alight_status status = ALIGHT_OK;
    if (truth->time_s + VEHICLE_STEP_S / 2 > flight->next_exposure_s)
        status = expose(flight, floor_m - truth->position_m.z, error);
    status = status ? status : deliver_frame(flight, error);
    if (status)
        return status;
    if (vehicle->steps % GUIDE_EVERY == 0)
        guide(flight);
    vehicle_step(vehicle, floor_m);
    scorer_follow(&flight->scorer, truth);
    return ALIGHT_OK;
}

/* Once in Land it is the autopilot's to finish, whatever the guide says. */
static bool is_over(const trial *flight)
{
    const vehicle_state *truth = &flight->vehicle.truth;
    return flight->scorer.score.outcome != OUTCOME_FLYING ||
           (alight_state_is_final(flight->output.state) && truth->mode == VEHICLE_GUIDED) ||
           truth->time_s > flight->settings->guiding.max_flight_s + overtime_s;
}

alight_status trial_fly(const trial_settings *settings, long number, const alight_options *scanning,
                        texture_store *store, const trial_watcher *watcher, trial_result *result,
                        alight_error *error)
{
    landing_request request = settings->request;
    request.trial = number;
    *result = (trial_result){.number = number};
    trial flight = {.settings = settings,
                    .watcher = watcher,
                    .result = result,
                    .world = landing_build(&request, store, error)};
    if (!flight.world)
        return ALIGHT_BAD_INPUT;
    flight.random = flight.world->random;
    flight.camera = landing_camera_new(settings->quality);
    alight_status status = hire_pilot(&flight, scanning, error);
    if (status == ALIGHT_OK)
        launch(&flight, scanning);
    while (status == ALIGHT_OK && !is_over(&flight))
        status = step(&flight, error);
    result->score = flight.scorer.score;
    g_queue_clear_full(&flight.posted, g_free);
    alight_pilot_destroy(flight.pilot);
    landing_camera_free(flight.camera);
    landing_free(flight.world);
    return status;
}
