/* The worlds with a pad, which lies at the origin: alone, or beside a flag. */
#include "sim/landing/setting.h"
#include "sim/targets/corridor.h"
#include "sim/targets/decoy.h"
#include "sim/targets/flag.h"
#include "sim/targets/pad.h"
#include "sim/worlds/pick.h"

static const char *const lands[] = {"park",  "park",       "desert", "farmland", "village", "town",
                                    "urban", "semi-urban", "rural",  "hills",    "water"};

/* What stands is kept this far from a pad's centre. */
static const double kept_clear_m = 1.7;

static void build_clearing(landing_setting *setting, double clearing_m)
{
    world_options options = world_defaults(PICK(&setting->random, lands));
    options.radius_m = 70;
    options.clearing_m = clearing_m;
    options.paved_clearing = random_chance(&setting->random, 0.4);
    setting_build_land(setting, options);
}

static void add_flat_decoy(landing_setting *setting, target_spot spot)
{
    decoy_add(setting->world->scene, (decoy_kind)random_below(&setting->random, DECOY_SIGN),
              &setting->random, spot);
}

static pad_look draw_pad(landing_setting *setting, pad_kind kind)
{
    pad_look pad;
    do
        pad = pad_random(&setting->random, kind);
    while (pad.size_m < SETTING_LEAST_PAD_M || pad.size_m > SETTING_MOST_PAD_M);
    if (setting->request->pad_size_m > 0)
        pad.size_m = setting->request->pad_size_m;
    return pad;
}

/* With nowhere to land, either a look-alike takes the pad's place or someone stays beside it. */
static void add_pad(landing_setting *setting, const pad_look *look, target_spot spot)
{
    landing_world *world = setting->world;
    const double reach_m = pad_reach_m(look);
    world->has_pad = world->story != STORY_NOWHERE || random_chance(&setting->random, 0.5);
    stage_take(&setting->set, spot, reach_m);
    if (!world->has_pad) {
        add_flat_decoy(setting, spot);
        return;
    }
    const object_label *label = scene_label(world->scene, pad_add(world->scene, look, spot));
    world->pad_m = landing_swap_axes(label->centre);
    world->pad_size_m = look->size_m;
    world->pad_kind = label->type;
    if (world->story == STORY_NOWHERE)
        setting_add_bystander(setting, (vec2){spot.x_m, spot.y_m}, 1, 4.5);
    stage_take(&setting->set, spot, kept_clear_m);
}

static void add_surroundings(landing_setting *setting, double within_m)
{
    target_spot spot;
    for (int left = random_below(&setting->random, 4); left > 0; left--)
        if (stage_scatter(&setting->set, &setting->random, (vec2){0, 0}, within_m, DECOY_REACH_M,
                          &spot))
            add_flat_decoy(setting, spot);
    for (int left = random_below(&setting->random, 4) - 1; setting->set.land && left > 0; left--)
        setting_add_bystander(setting, (vec2){0, 0}, 11, 20);
}

double setting_for_pad(landing_setting *setting)
{
    landing_world *world = setting->world;
    random_stream *random = &setting->random;
    const pad_look pad = draw_pad(setting, (pad_kind)random_below(random, PAD_KINDS));
    const double height_m = fmin(fmax(pad.size_m * random_uniform(random, 8, 16), 5), 14);
    const vec2 start_m = setting_around(random, 0, 0.6 * height_m);
    const double clearing_m = fmax(hypot(start_m.x, start_m.y), 3) + random_uniform(random, 3, 6);
    build_clearing(setting, clearing_m);
    add_pad(setting, &pad, (target_spot){.turn_rad = random_uniform(random, 0, 2 * M_PI)});
    add_surroundings(setting, clearing_m);
    world->start_m = landing_swap_axes((vec3){start_m.x, start_m.y, height_m});
    world->start_yaw_deg = random_uniform(random, -180, 180);
    return random_uniform(random, 62, 80);
}

/* In a frame whose y runs from the start toward the flag, the platform is to the flag's right. */
double setting_for_flag(landing_setting *setting)
{
    landing_world *world = setting->world;
    random_stream *random = &setting->random;
    const char *asked = setting->request->world;
    const bool indoors = random_chance(random, 0.5);
    world->indoors = asked ? g_str_equal(asked, "corridor") : indoors;
    flag_look flag = flag_random(random, FLAG_TRICOLOUR);
    flag.hoist_m = world->indoors ? 0.6 : random_uniform(random, 0.55, 0.75);
    flag.fly_m = 1.75 * flag.hoist_m;
    flag.pole_m = world->indoors ? 2.1 : random_uniform(random, 2, 4);
    flag.wind = random_uniform(random, 0.6, 1);
    rigid frame = frame_at((vec3){1.3, 0, 0}, 0);
    if (world->indoors) {
        corridor_build(world->scene, random);
    } else {
        frame = frame_at((vec3){0, 0, 0}, random_uniform(random, 0, 2 * M_PI));
        build_clearing(setting, random_uniform(random, 15, 20));
    }

    const double gap_m = fmax(random_uniform(random, 2, 3), flag.fly_m + kept_clear_m);
    const vec3 pole = rigid_apply(frame, (vec3){-gap_m, 0, 0});
    const vec3 right = vec3_unit(vec3_sub(frame.translation, pole));
    const double turn_rad = atan2(right.y, right.x) + random_uniform(random, -0.5, 0.5);
    const target_spot pole_spot = {pole.x, pole.y, turn_rad + M_PI * random_below(random, 2)};
    flag_add(world->scene, &flag, pole_spot);
    stage_take(&setting->set, pole_spot, 0.5);
    world->has_flag = true;
    world->pole_m = landing_swap_axes(pole);

    const double aside_m = random_uniform(random, -gap_m, 0);
    const vec3 start = rigid_apply(frame, (vec3){aside_m, -random_uniform(random, 7, 12), 0});
    stage_take(&setting->set, (target_spot){start.x, start.y, 0}, 1);
    world->start_m = landing_swap_axes((vec3){start.x, start.y, VEHICLE_LEGS_M});
    world->start_yaw_deg = random_uniform(random, -180, 180);
    world->starts_on_ground = true;

    const pad_look pad = draw_pad(setting, PAD_PLATFORM);
    add_pad(
        setting, &pad,
        (target_spot){frame.translation.x, frame.translation.y, random_uniform(random, 0, M_PI)});
    add_surroundings(setting, 9);
    world->camera_tilts = random_chance(random, 0.5);
    world->mount_deg = 45;
    /* A fixed camera has to see both the flag ahead and the pad below. */
    return world->camera_tilts ? random_uniform(random, 70, 85) : 95;
}
