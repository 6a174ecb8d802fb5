#include "sim/worlds/aerial.h"
#include "sim/worlds/pick.h"

enum { PUBLISHED_WORLDS = 3, PUBLISHED_MOST_FACES = 8 };

static const char *const worlds[] = {"urban", "semi-urban", "rural", "village", NULL};

/* Method 1's table, in the order of the worlds. */
static const roof_rules published_roofs[PUBLISHED_WORLDS] = {
    {9, 2, {0, 15, 20, 25, 30, 35, 45, 55, 57}, {CLAD_CONCRETE, CLAD_WOOD}},
    {2, 2, {55, 57}, {CLAD_BRICK, CLAD_CONCRETE}},
    {4, 1, {15, 30, 45, 60}, {CLAD_STRAW}}};
static const double published_shares[] = {51, 12, 37, 0}, broad_shares[] = {35, 17, 18, 30};

static const recipe_preset presets[] = {
    {"default", "any roof from 0 to 60 degrees, seen from 20 to 80 m", 1000, 10, 640, 480, NULL},
    {"method-1", "the published worlds, slopes, heights and camera angles", 1767, 10, 640, 640,
     published_roofs},
    {NULL, NULL, 0, 0, 0, 0, NULL}};

static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    const roof_rules *rules = options->preset->settings;
    int choice =
        index_at_share(spread_evenly(world->index, (sqrt(5) - 1) / 2),
                       rules ? published_shares : broad_shares, G_N_ELEMENTS(broad_shares));
    for (int i = 0; worlds[i]; i++)
        if (g_strcmp0(options->world, worlds[i]) == 0)
            choice = i;
    const bool is_village = choice == PUBLISHED_WORLDS;
    world_options wanted = world_defaults(worlds[choice]);
    wanted.radius_m = 110;
    wanted.clearing_m = is_village ? 7 : 0;
    wanted.roofs = rules ? &rules[is_village ? 0 : choice] : NULL;
    return aerial_build(options, wanted,
                        rules ? aerial_range(options->height_m, 25, 50)
                              : aerial_range(options->height_m, 20, 80),
                        random, world, error);
}

/* A point near a building, not far from the origin. */
static vec3 choose_target(const sim_world *world, double spread_m, random_stream *random)
{
    int count = 0;
    const world_building *buildings = world_buildings(world, &count);
    vec3 target_m = {0, 0, 0};
    for (int tries = 0; tries < 50 && count > 0; tries++) {
        target_m = buildings[random_below(random, count)].eaves_centre_m;
        if (hypot(target_m.x, target_m.y) < 100)
            break;
    }
    target_m.x += random_uniform(random, -spread_m, spread_m);
    target_m.y += random_uniform(random, -spread_m, spread_m);
    return target_m;
}

/* No fewer than are in the picture: all the faces of each building whose sphere reaches into it. */
static int most_faces_seen(const sim_world *world, const sim_shot *shot)
{
    const rigid camera_from_world = rigid_inverse(shot->world_from_camera);
    const double wide_rad = atan(shot->camera.width_px / (2 * shot->camera.fx_px));
    const double tall_rad = atan(shot->camera.height_px / (2 * shot->camera.fy_px));
    int count = 0, faces = 0;
    const world_building *buildings = world_buildings(world, &count);
    for (int i = 0; i < count; i++) {
        const vec3 at = rigid_apply(camera_from_world, buildings[i].eaves_centre_m);
        if (fabs(at.x) * cos(wide_rad) - at.z * sin(wide_rad) < buildings[i].reach_m &&
            fabs(at.y) * cos(tall_rad) - at.z * sin(tall_rad) < buildings[i].reach_m)
            faces += buildings[i].face_count;
    }
    return faces;
}

static aerial_view published_view(long index)
{
    static const double heights_m[] = {25, 40, 50}, pitches_deg[] = {90, 75, 60},
                        shares[] = {58, 27, 15};
    return (aerial_view){heights_m[index % 3],
                         pitches_deg[index_at_share(spread_evenly(index, M_SQRT2), shares, 3)]};
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    (void)fields;
    const aerial_plan *plan = world->plan;
    const bool is_published = options->preset->settings;
    aerial_view view = published_view(index);
    if (is_published) {
        aerial_plain_lens(options, 60, random, shot);
    } else {
        view.height_m = random_log_uniform(random, 20, 80);
        view.pitch_deg = fmin(random_uniform(random, 55, 115), 90);
    }
    view.height_m = recipe_pick(random, options->height_m, view.height_m);
    view.pitch_deg = recipe_pick(random, options->pitch_deg, view.pitch_deg);

    rigid best = shot->world_from_camera;
    int least_excess = INT_MAX;
    double spread_m = 0.15 * view.height_m;
    for (int tries = 0; tries < 500 && least_excess > 0; tries++) {
        const vec3 target_m = choose_target(plan->world, spread_m, random);
        const bool is_free = aerial_aim(world, target_m, view, random, shot);
        const int excess =
            (is_free ? 0 : 1000) +
            (is_published ? max_int(most_faces_seen(plan->world, shot) - PUBLISHED_MOST_FACES, 0)
                          : 0);
        spread_m += is_free ? 0 : 0.1; /* a low camera fits only between the buildings */
        if (excess < least_excess) {
            least_excess = excess;
            best = shot->world_from_camera;
        }
    }
    shot->world_from_camera = best;
}

const sim_recipe recipe_roofs = {.name = "roofs",
                                 .summary = "buildings, each roof face labelled with its slope",
                                 .presets = presets,
                                 .worlds = worlds,
                                 .build = build,
                                 .shoot = shoot};
