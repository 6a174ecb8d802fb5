/* The worlds without a pad. */
#include "sim/landing/setting.h"
#include "sim/worlds/pick.h"

static const char *const lands[] = {"park",    "farmland", "desert", "rural", "village",
                                    "village", "town",     "town",   "urban", "semi-urban"};

static const double radius_m = 90, starts_within_m = 20;

/* Open water, or a steep hillside. Returns the world's name. */
static const char *build_nowhere(landing_setting *setting)
{
    world_options options = world_defaults("farmland");
    options.radius_m = radius_m;
    options.without_buildings = true;
    if (random_chance(&setting->random, 0.5))
        options.clearing_m = options.pond_m = 300;
    else
        options.incline_deg = random_uniform(&setting->random, 15, 25);
    setting_build_land(setting, options);
    return options.pond_m > 0 ? "lake" : "hillside";
}

/* The nearest roof that is too steep, or else the given point. */
static vec2 over_steep_roof(const sim_world *land, vec2 otherwise_m)
{
    int count = 0;
    const world_building *buildings = world_buildings(land, &count);
    double nearest_m = 2 * starts_within_m;
    for (int i = 0; i < count; i++) {
        const vec2 at_m = {buildings[i].eaves_centre_m.x, buildings[i].eaves_centre_m.y};
        if (buildings[i].slope_deg > 10 && hypot(at_m.x, at_m.y) < nearest_m) {
            nearest_m = hypot(at_m.x, at_m.y);
            otherwise_m = at_m;
        }
    }
    return otherwise_m;
}

/* A quarter of the starts are over a pond, and a quarter over a sloped roof where there is one. */
static vec2 build_somewhere(landing_setting *setting)
{
    random_stream *random = &setting->random;
    world_options options = world_defaults(PICK(random, lands));
    options.radius_m = radius_m;
    const int start = random_below(random, 4);
    const vec2 anywhere_m = setting_around(random, 0, starts_within_m);
    if (start == 0) {
        options.pond_m = random_uniform(random, 5, 10);
        options.clearing_m = options.pond_m + 4;
        setting->world->name = "pond";
    }
    setting_build_land(setting, options);
    for (int left = random_below(random, 5) - 1; left > 0; left--)
        setting_add_bystander(setting, anywhere_m, 0, 25);
    if (start == 1)
        return over_steep_roof(setting->set.land, anywhere_m);
    return start == 0 ? setting_around(random, 0, options.pond_m / 2) : anywhere_m;
}

double setting_for_site(landing_setting *setting)
{
    landing_world *world = setting->world;
    vec2 start_m = {0, 0};
    if (world->story == STORY_NOWHERE)
        world->name = build_nowhere(setting);
    else
        start_m = build_somewhere(setting);
    const sim_world *land = setting->set.land;
    const double above_m =
        world_surface_m(land, start_m) + random_uniform(&setting->random, 15, 25);
    world->start_m = landing_swap_axes(
        (vec3){start_m.x, start_m.y, fmax(above_m, world_top_m(land, start_m, 10) + 8)});
    world->start_yaw_deg = random_uniform(&setting->random, -180, 180);
    return random_uniform(&setting->random, 65, 78);
}
