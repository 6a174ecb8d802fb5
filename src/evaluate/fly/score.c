#include "evaluate/fly/score.h"

const char *const outcome_names[OUTCOMES] = {"stayed up", "landed", "astray", "unsafe"};

static const double hardest_mps = 1.5;

landing_scorer scorer_begin(const landing_world *world, const alight_options *limits,
                            double reach_m)
{
    return (landing_scorer){.world = world,
                            .limits = limits,
                            .score = {.landable = judge_landable(world, limits, reach_m),
                                      .place = {FAULT_NONE, NAN, NAN, NAN, NAN},
                                      .miss_north_m = NAN,
                                      .miss_east_m = NAN,
                                      .miss_m = NAN,
                                      .impact_mps = NAN,
                                      .walker_shown_s = NAN,
                                      .walker_shown_height_m = NAN,
                                      .sink_m = NAN},
                            .track_step_s = 0.25};
}

static double height_m(const landing_world *world, const vehicle_state *truth)
{
    return landing_floor_m(world, truth->position_m) - truth->position_m.z;
}

void scorer_walker_shown(landing_scorer *scorer, const vehicle_state *truth)
{
    if (scorer->walker != WALKER_UNSEEN)
        return;
    scorer->walker = WALKER_SHOWN;
    scorer->walker_shown_down_m = truth->position_m.z;
    scorer->score.walker_shown_s = truth->time_s;
    scorer->score.walker_shown_height_m = height_m(scorer->world, truth);
    scorer->score.sink_m = 0;
}

static void follow_sink(landing_scorer *scorer, const vehicle_state *truth)
{
    if (scorer->walker != WALKER_SHOWN && scorer->walker != WALKER_NEAR)
        return;
    const vec3 apart_m = vec3_sub(scorer->world->people[0].feet_m, truth->position_m);
    if (hypot(apart_m.x, apart_m.y) < scorer->limits->person_distance_m) {
        scorer->walker = WALKER_NEAR;
        scorer->score.sink_m =
            fmax(scorer->score.sink_m, truth->position_m.z - scorer->walker_shown_down_m);
    } else if (scorer->walker == WALKER_NEAR) {
        scorer->walker = WALKER_GONE;
    }
}

/* A full track drops every other point. */
static void extend_track(landing_scorer *scorer, const vehicle_state *truth)
{
    landing_score *score = &scorer->score;
    if (!score->outcome && truth->time_s < score->track_count * scorer->track_step_s)
        return;
    if (score->track_count == SCORE_TRACK_POINTS) {
        score->track_count /= 2;
        for (int i = 0; i < score->track_count; i++)
            score->track[i] = score->track[2 * i];
        scorer->track_step_s *= 2;
    }
    const landing_world *world = scorer->world;
    const vec3 at_m = vec3_sub(truth->position_m, world->has_pad ? world->pad_m : world->start_m);
    score->track[score->track_count++] = (track_point){
        (float)truth->time_s, (float)at_m.x, (float)at_m.y, (float)height_m(world, truth)};
}

static void touch_down(landing_scorer *scorer, const vehicle_state *truth)
{
    const landing_world *world = scorer->world;
    landing_score *score = &scorer->score;
    const vec3 feet_m = vec3_add(truth->position_m, (vec3){0, 0, VEHICLE_LEGS_M});
    score->place = judge_place(world, scorer->limits, feet_m);
    score->impact_mps = vec3_norm(scorer->last_velocity_mps);
    if (world->has_pad) {
        score->miss_north_m = feet_m.x - world->pad_m.x;
        score->miss_east_m = feet_m.y - world->pad_m.y;
        score->miss_m = hypot(score->miss_north_m, score->miss_east_m);
    }
    score->fault = score->place.fault;
    if (!score->fault && score->impact_mps > hardest_mps)
        score->fault = FAULT_HARD;
    if (!score->fault && !score->landable)
        score->fault = FAULT_NOWHERE;
    score->outcome = score->miss_m > world->pad_size_m / 2 ? OUTCOME_ASTRAY : OUTCOME_LANDED;
}

void scorer_follow(landing_scorer *scorer, const vehicle_state *truth)
{
    landing_score *score = &scorer->score;
    score->flight_s = truth->time_s;
    follow_sink(scorer, truth);
    const int touched = judge_contact(scorer->world, truth->position_m);
    if (truth->mode == VEHICLE_LANDED) {
        touch_down(scorer, truth);
    } else if (touched) {
        score->fault = FAULT_COLLISION;
        score->hit = scene_label(scorer->world->scene, touched)->kind;
    }
    if (score->fault)
        score->outcome = OUTCOME_UNSAFE;
    scorer->last_velocity_mps = truth->velocity_mps;
    extend_track(scorer, truth);
}
