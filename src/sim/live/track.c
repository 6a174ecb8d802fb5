#include "sim/live/track.h"

#include <jansson.h>

static json_t *vector_json(vec3 a)
{
    return json_pack("[fff]", a.x, a.y, a.z);
}

static bool write_line(FILE *track, json_t *line)
{
    const bool written = json_dumpf(line, track, 0) == 0 && fputc('\n', track) != EOF;
    json_decref(line);
    return written && fflush(track) == 0;
}

bool track_write_world(FILE *track, const char *address, const vehicle_placement *placement)
{
    const landing_world *world = placement->world;
    g_autofree char *valid = g_utf8_make_valid(address, -1);
    return write_line(track, json_pack("{si ss ss so so so? ss?}", "version", TRACK_VERSION,
                                       "address", valid, "world", world->name, "home_m",
                                       vector_json(placement->home_m), "start_m",
                                       vector_json(world->start_m), "pad_m",
                                       world->has_pad ? vector_json(world->pad_m) : NULL, "pad",
                                       world->has_pad ? world->pad_kind : NULL));
}

bool track_write_picture(FILE *track, const vehicle_state *lens, bool shows_walker)
{
    const vec3 turn_deg = {lens->attitude.roll_deg, lens->attitude.pitch_deg,
                           lens->attitude.yaw_deg};
    return write_line(track, json_pack("{sf so so so sb sb}", "time_s", lens->time_s, "position_m",
                                       vector_json(lens->position_m), "velocity_mps",
                                       vector_json(lens->velocity_mps), "attitude_deg",
                                       vector_json(turn_deg), "on_ground", lens->on_ground,
                                       "shows_walker", shows_walker));
}
