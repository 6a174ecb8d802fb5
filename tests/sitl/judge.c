/* sitl_judge TRACK FROM_S: scores a simulated camera's track from that time on, as `fly` would. */
#include "evaluate/fly/score.h"
#include "mission/fields.h"
#include "sim/live/address.h"
#include "sim/live/track.h"

#include <alight/guide.h>

static bool read_picture(FILE *track, vehicle_state *lens, bool *shows_walker)
{
    json_auto_t *line = json_loadf(track, JSON_DISABLE_EOF_CHECK, NULL);
    vec3 *at = &lens->position_m, *speed = &lens->velocity_mps;
    euler_angles *turn = &lens->attitude;
    int on_ground = 0, shown = 0;
    const bool whole =
        json_unpack(line, "{sF s[FFF] s[FFF] s[FFF] sb sb}", "time_s", &lens->time_s, "position_m",
                    &at->x, &at->y, &at->z, "velocity_mps", &speed->x, &speed->y, &speed->z,
                    "attitude_deg", &turn->roll_deg, &turn->pitch_deg, &turn->yaw_deg, "on_ground",
                    &on_ground, "shows_walker", &shown) == 0;
    lens->on_ground = on_ground;
    *shows_walker = shown;
    return whole;
}

/* The same states move the walker in the same way as they did in flight. */
static landing_score score_track(FILE *track, landing_world *world, double from_s)
{
    const alight_options limits = alight_options_defaults();
    landing_scorer scorer = scorer_begin(world, &limits, alight_guide_defaults().search_radius_m);
    vehicle_state lens = {0};
    bool shows_walker = false, has_flown = false;
    while (!scorer.score.outcome && read_picture(track, &lens, &shows_walker)) {
        landing_advance(world, &lens);
        has_flown = has_flown || (lens.time_s >= from_s && !lens.on_ground);
        if (!has_flown)
            continue;
        lens.mode = lens.on_ground ? VEHICLE_LANDED : VEHICLE_GUIDED;
        if (shows_walker)
            scorer_walker_shown(&scorer, &lens);
        scorer_follow(&scorer, &lens);
    }
    return scorer.score;
}

static void print_score(const landing_score *score)
{
    json_auto_t *line =
        json_pack("{ss ss so so so so so}", "outcome", outcome_names[score->outcome], "fault",
                  fault_names[score->fault], "miss_m", fields_number_json(score->miss_m),
                  "impact_mps", fields_number_json(score->impact_mps), "slope_deg",
                  fields_number_json(score->place.slope_deg), "walker_shown_height_m",
                  fields_number_json(score->walker_shown_height_m), "sink_m",
                  fields_number_json(score->sink_m));
    json_dumpf(line, stdout, 0);
}

int main(int argc, char **argv)
{
    FILE *track = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!track)
        g_error("give a track and a time");
    json_auto_t *head = json_loadf(track, JSON_DISABLE_EOF_CHECK, NULL);
    const char *text = NULL;
    int version = 0;
    if (json_unpack(head, "{si ss}", "version", &version, "address", &text) ||
        version != TRACK_VERSION)
        g_error("%s is no track of this version", argv[1]);
    live_address address;
    alight_error error;
    texture_store *textures = texture_store_new();
    landing_world *world = address_parse(text, &address, &error)
                               ? NULL
                               : landing_build(&address.world, textures, &error);
    if (!world)
        g_error("%s", error.message);
    const landing_score score = score_track(track, world, g_ascii_strtod(argv[2], NULL));
    print_score(&score);
    landing_free(world);
    texture_store_free(textures);
    address_clear(&address);
    return fclose(track) != 0;
}
