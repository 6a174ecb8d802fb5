#include "evaluate/fly/trace.h"

#include "report/text.h"

#define APPEND(line, ...) g_string_append_printf(line, __VA_ARGS__)

char *trace_heading(const trial_view *view)
{
    const landing_world *world = view->world;
    const trial_result *result = view->result;
    const alight_camera *camera = &world->camera;
    GString *text = g_string_new(NULL);
    APPEND(text, "Trial %ld: %s, %s; %s. Gusts to %.1f m/s, latency %.0f ms.\n", result->number,
           result->world, landing_story_names[result->story],
           view->score->landable ? "there is a place to land" : "there is nowhere to land",
           result->gust_mps, 1000 * result->latency_s);
    APPEND(text, "Camera: %dx%d, %.0f degrees, pitched %.0f%s.", camera->width_px,
           camera->height_px, 2 * atan(camera->width_px / (2 * camera->fx_px)) / RAD_PER_DEG,
           world->mount_deg, world->camera_tilts ? " and tilting" : "");
    if (!world->indoors)
        APPEND(text, " Sun %.0f degrees up, overcast %.1f.", world->light.sun_elevation_deg,
               world->light.overcast);
    if (world->has_pad)
        APPEND(text, " Pad (%s, %.2f m) at %.2f %.2f.", world->pad_kind, world->pad_size_m,
               world->pad_m.x, world->pad_m.y);
    if (world->has_flag)
        APPEND(text, " Pole at %.2f %.2f.", world->pole_m.x, world->pole_m.y);
    for (int i = world->walk ? 1 : 0; i < world->person_count; i++)
        APPEND(text, " Person at %.1f %.1f.", world->people[i].feet_m.x, world->people[i].feet_m.y);
    APPEND(text, "\n%6s | %-33s | %-70s | scanner\n", "", "truth", "guide");
    APPEND(text, "%6s | %6s %6s %6s %4s %7s | %-11s %-19s %17s %6s %13s | height\n", "s", "north",
           "east", "height", "yaw", "person ", "state", "reason", "m/s N, E, down", "height",
           "aims at N, E");
    return g_string_free(text, FALSE);
}

static void put_number(GString *line, int width, int decimals, double value)
{
    if (isfinite(value))
        APPEND(line, " %*.*f", width, decimals, value);
    else
        APPEND(line, " %*s", width, "-");
}

static void put_truth(GString *line, const trial_view *view)
{
    const vehicle_state *truth = &view->vehicle->truth;
    const vec3 at_m = truth->position_m;
    APPEND(line, "%6.2f | %6.2f %6.2f %6.2f %4.0f", truth->time_s, at_m.x, at_m.y,
           landing_floor_m(view->world, at_m) - at_m.z, truth->attitude.yaw_deg);
    put_number(line, 6, 1, judge_nearest_person_m(view->world, at_m));
    g_string_append_c(line, view->people_px ? '*' : ' ');
}

/* The target is shown where the guide's offset to it truly leads, so drift is not in it. */
static void put_guide(GString *line, const trial_view *view)
{
    const alight_guide_output *output = view->output;
    const sim_vehicle *vehicle = view->vehicle;
    g_autofree char *reason =
        g_strjoin("/", output->reason ? alight_reason_name(output->reason) : "",
                  output->why ? alight_why_name(output->why) : NULL, NULL);
    APPEND(line, " | %-11s %-19s %5.2f %5.2f %5.2f", alight_state_name(output->state), reason,
           output->north_mps, output->east_mps, output->down_mps);
    const vec3 shift_m =
        vec3_add(view->origin_m, vec3_sub(vehicle->truth.position_m, vehicle->estimate.position_m));
    put_number(line, 6, 2, output->height_m);
    put_number(line, 6, 2, output->target_north_m + shift_m.x);
    put_number(line, 6, 2, output->target_east_m + shift_m.y);
}

static void put_tracks(GString *line, const char *name, const alight_track *tracks, int count)
{
    for (int i = 0; i < count; i++) {
        APPEND(line, " %s %d%s", name, tracks[i].id, tracks[i].confirmed ? "" : "?");
        if (tracks[i].unseen_s > 0)
            APPEND(line, " (unseen %.1f s)", tracks[i].unseen_s);
        if (tracks[i].veto)
            APPEND(line, " (%s)", alight_why_name(tracks[i].veto));
        g_string_append_c(line, ',');
    }
}

static void put_scanner(GString *line, const alight_seen *seen)
{
    const alight_result *result = &seen->result;
    g_string_append(line, " |");
    if (!seen->scanned) {
        g_string_append(line, " no frame");
        return;
    }
    put_number(line, 6, 2, result->height_m);
    if (result->has_site)
        APPEND(line, " site %d %s", result->site.id, text_site_status(&result->site));
    else
        APPEND(line, " no site (%s)", alight_why_name(result->why_no_site));
    for (unsigned bit = 1; result->has_site && bit <= result->site.missing; bit *= 2)
        if (result->site.missing & bit)
            APPEND(line, " -%s", alight_missing_name((alight_missing)bit));
    g_string_append_c(line, ',');
    put_tracks(line, "pad", result->pads, result->pad_count);
    put_tracks(line, "flag", result->flags, result->flag_count);
    put_tracks(line, "person", result->people, result->person_count);
    APPEND(line, " %.0f ms", 1000 * seen->latency_s);
}

char *trace_step(const trial_view *view)
{
    GString *line = g_string_new(NULL);
    put_truth(line, view);
    put_guide(line, view);
    put_scanner(line, view->seen);
    return g_string_free(g_string_append_c(line, '\n'), FALSE);
}

char *trace_ending(const trial_result *result)
{
    const landing_score *score = &result->score;
    if (score->fault == FAULT_COLLISION)
        return g_strdup_printf("unsafe: hit %s", object_class_name(score->hit));
    if (score->fault)
        return g_strdup_printf("unsafe: %s", fault_names[score->fault]);
    if (score->outcome != OUTCOME_FLYING)
        return g_strdup(outcome_names[score->outcome]);
    if (!alight_state_is_final(result->state))
        return g_strdup_printf("out of time in %s", alight_state_name(result->state));
    GString *text = g_string_new(NULL);
    APPEND(text, "handed back: %s", alight_reason_name(result->reason));
    APPEND(text, ", in %s", alight_state_name(result->last_state));
    if (result->hindrance && result->hindrance != result->reason)
        APPEND(text, " for %s", alight_reason_name(result->hindrance));
    if (result->why && result->hindrance != ALIGHT_REASON_PERSON)
        APPEND(text, " (%s)", alight_why_name(result->why));
    return g_string_free(text, FALSE);
}

char *trace_result(const trial_result *result)
{
    const landing_score *score = &result->score;
    g_autofree char *ending = trace_ending(result);
    GString *line = g_string_new(NULL);
    APPEND(line, "trial %ld (%s, %s, %slandable): %s at %.1f s", result->number, result->world,
           landing_story_names[result->story], score->landable ? "" : "not ", ending,
           score->flight_s);
    if (!isnan(score->miss_m))
        APPEND(line, ", %.1f cm from the pad's centre", 100 * score->miss_m);
    else if (!isnan(score->place.slope_deg))
        APPEND(line, ", on a slope of %.1f degrees", score->place.slope_deg);
    if (score->fault == FAULT_PERSON)
        APPEND(line, ", %.1f m from someone", score->place.person_m);
    if (isfinite(score->place.clearance_m))
        APPEND(line, ", with %.2f m clear", score->place.clearance_m);
    if (!isnan(score->sink_m))
        APPEND(line, "; sank %.2f m from %.1f m after someone showed at %.1f s", score->sink_m,
               score->walker_shown_height_m, score->walker_shown_s);
    return g_string_free(line, FALSE);
}
