/* The `mixed` recipe: as many labels in a frame as will fit, as varied as can be, for training. */
#include "sim/targets/corridor.h"
#include "sim/targets/decoy.h"
#include "sim/targets/flag.h"
#include "sim/targets/marker.h"
#include "sim/targets/person.h"
#include "sim/targets/stage.h"
#include "sim/targets/things.h"
#include "sim/worlds/board.h"
#include "sim/worlds/props.h"

static const recipe_preset presets[] = {
    {"default", "crowded frames in any world, indoors too, from 0.3 m to far off", 1000, 10, 512,
     512, NULL},
    {0}};

typedef struct {
    int first, end;
} subject_range;

typedef struct {
    stage set;
    double spread_m; /* targets lie this far from the origin, and most frames are 2 spreads wide */
    subject_range pads, decoys, flags, people;
} mixed_plan;

typedef struct {
    mixed_plan *plan;
    sim_scene *scene;
    random_stream *random;
} dresser;

static bool find(const dresser *at, double reach_m, target_spot *spot)
{
    return stage_scatter(&at->plan->set, at->random, (vec2){0, 0}, 1.15 * at->plan->spread_m,
                         reach_m, spot);
}

/* `usual` give or take a half. */
static int about(const dresser *at, double usual)
{
    return (int)(usual * random_uniform(at->random, 0.5, 1.5) + random_uniform(at->random, 0, 1));
}

static subject_range add_markers(const dresser *at, int count, bool are_pads)
{
    stage *set = &at->plan->set;
    const int first = set->subject_count;
    const double spread_m = at->plan->spread_m;
    for (; count > 0; count--) {
        marker_look look =
            marker_random(at->random, spread_m / 16, spread_m * (set->subject_count ? 0.4 : 0.9));
        look.is_pad = are_pads;
        look.side_px = are_pads && set->subject_count < 3 ? 512 : 256;
        target_spot spot;
        if (find(at, 0.68 * look.size_m, &spot))
            stage_feature(set, at->scene, marker_add(at->scene, &look, at->random, spot),
                          look.size_m);
    }
    return (subject_range){first, set->subject_count};
}

static subject_range add_flags(const dresser *at, int count)
{
    stage *set = &at->plan->set;
    const int first = set->subject_count;
    for (; count > 0; count--) {
        const flag_design design = random_chance(at->random, 0.45)
                                       ? FLAG_INVENTED
                                       : (flag_design)random_below(at->random, FLAG_DESIGNS);
        flag_look flag = flag_random(at->random, design);
        flag.pole_m = fmin(fmax(flag.pole_m * random_uniform(at->random, 0.5, 1),
                                1.1 * hypot(flag.fly_m, flag.hoist_m)),
                           set->land ? 8 : 3.5);
        target_spot spot;
        if (find(at, set->land ? 0.3 : flag.fly_m, &spot))
            stage_feature(set, at->scene, flag_add(at->scene, &flag, spot), flag.fly_m);
    }
    return (subject_range){first, set->subject_count};
}

static subject_range add_people(const dresser *at, int count)
{
    static const struct {
        double share, reach_m;
    } poses[POSE_KINDS] = {
        [POSE_STANDING] = {22, 0.24}, [POSE_WALKING] = {22, 0.27}, [POSE_SQUATTING] = {7, 0.35},
        [POSE_PRONE] = {8, 0.85},     [POSE_SITTING] = {7, 0.45},  [POSE_SEATED] = {4, 0.45},
        [POSE_SUPINE] = {6, 0.85},    [POSE_ON_SIDE] = {5, 0.75},  [POSE_BENDING] = {4, 0.45},
        [POSE_KNEELING] = {3, 0.45},  [POSE_REACHING] = {6, 0.35}, [POSE_RUNNING] = {4, 0.4},
        [POSE_CYCLING] = {3, 0.7}};
    double shares[POSE_KINDS];
    for (int kind = 0; kind < POSE_KINDS; kind++)
        shares[kind] = poses[kind].share;
    stage *set = &at->plan->set;
    const int first = set->subject_count;
    const double detail_m = fmin(0.02 + 0.002 * at->plan->spread_m, 0.045);
    target_spot spot = {0};
    for (; count > 0; count--) {
        const person_look look = look_any(at->random);
        person_pose pose = pose_random(at->random);
        pose.kind = (pose_kind)pick_weighted(at->random, shares, POSE_KINDS);
        const double reach_m = poses[pose.kind].reach_m;
        const bool joins = set->subject_count > first && random_chance(at->random, 0.35) &&
                           stage_scatter(set, at->random, (vec2){spot.x_m, spot.y_m}, 0.5 + reach_m,
                                         reach_m, &spot);
        if (!joins && !find(at, reach_m, &spot))
            continue;
        stage_feature(set, at->scene, person_add_coarse(at->scene, &look, pose, spot, detail_m),
                      look.height_m);
        thing_add_belongings(at->scene, &look, pose, at->random, spot);
    }
    return (subject_range){first, set->subject_count};
}

static void add_cars(const dresser *at, int count)
{
    const material_layer white = {.tint = {1, 1, 1}};
    const int paint = scene_material(at->scene, &(sim_material){.layers = {white}, .gloss = 0.8});
    const int glass = scene_material(at->scene, &(sim_material){.layers = {white}, .gloss = 0.93});
    const int object = scene_object(at->scene, (object_label){.kind = CLASS_VEHICLE});
    target_spot spot;
    for (; count > 0 && find(at, 2.5, &spot); count--) {
        g_autoptr(sim_mesh) mesh = mesh_new();
        car_shape(mesh, random_below(at->random, CAR_KINDS), paint, glass);
        scene_place(at->scene, scene_model(at->scene, mesh), spot_frame(at->scene, spot), 1,
                    rgb_scale(rgb_hex(look_random_dye(at->random)), 0.85), object);
    }
}

static void add_others(const dresser *at, const recipe_options *options)
{
    const double spread_m = at->plan->spread_m;
    target_spot spot;
    for (int left = about(at, spread_m / 8); left > 0 && find(at, BOARD_REACH_M, &spot); left--)
        board_add(at->scene, options->photos,
                  random_chance(at->random, 0.2) ? options->photo_count : 0,
                  spot_frame(at->scene, spot), at->random);
    for (int left = about(at, spread_m / 5); left > 0 && find(at, DECOY_REACH_M, &spot); left--)
        decoy_add(at->scene, (decoy_kind)random_below(at->random, DECOY_KINDS), at->random, spot);
    for (int left = about(at, 2.6 * spread_m); left > 0; left--) {
        const thing_kind kind = (thing_kind)random_below(
            at->random, random_chance(at->random, 0.5) ? THING_KINDS : THING_CHAIR);
        if (find(at, thing_reach_m(kind), &spot))
            thing_add(at->scene, kind, at->random, spot);
    }
}

static ground_shows all_photo(vec2 at_m, const void *context)
{
    (void)at_m;
    (void)context;
    return SHOWS_PHOTO;
}

/* Covers the corridor's tiles with a photo, boards or carpet. */
static void add_floor(const dresser *at, const recipe_options *options, bool with_photo)
{
    static const cladding floors[] = {CLAD_WOOD, CLAD_WOOD, CLAD_CONCRETE};
    surface_finish finish = finish_draw(at->random, PICK(at->random, floors));
    finish.age /= 4;
    if (finish.kind == CLAD_CONCRETE)
        finish.colour = rgb_scale(rgb_hex(look_random_dye(at->random)), 0.7);
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material = finish_material(at->scene, finish);
    if (with_photo) {
        material_layer photo = {
            .image = options->photos[random_below(at->random, options->photo_count)]};
        photo.place.size_m = random_log_uniform(at->random, 1, 5);
        mesh->material =
            scene_material(at->scene, &(sim_material){.layers = {photo}, .gloss = 0.2});
        scene_describe_ground(at->scene, all_photo, NULL);
    }
    const double x_m = CORRIDOR_FREE_X_M + 0.5, y_m = CORRIDOR_FREE_Y_M, z_m = 0.001;
    mesh_quad(mesh, (vec3){-x_m, -y_m, z_m}, (vec3){x_m, -y_m, z_m}, (vec3){x_m, y_m, z_m},
              (vec3){-x_m, y_m, z_m});
    scene_add(at->scene, mesh, scene_object(at->scene, (object_label){.kind = CLASS_GROUND}));
}

static alight_status build_place(const dresser *at, const recipe_options *options,
                                 alight_error *error)
{
    /* In the order of stage_worlds. */
    static const double shares[] = {11, 12, 10, 8, 9, 12, 14, 5, 5, 3, 5, 6};
    const char *any = stage_worlds[pick_weighted(at->random, shares, G_N_ELEMENTS(shares))];
    world_options land = world_defaults(options->world ? options->world : any);
    const bool with_photos = random_chance(at->random, 0.5) && options->photo_count > 0;
    if (g_str_equal(land.name, "corridor")) {
        at->plan->spread_m = random_uniform(at->random, 2.5, 4.5);
        corridor_build(at->scene, at->random);
        if (with_photos || random_chance(at->random, 0.6))
            add_floor(at, options, with_photos);
        return ALIGHT_OK;
    }
    const double spread_m = at->plan->spread_m = random_log_uniform(at->random, 3.5, 20);
    land.radius_m = 50 + 4 * spread_m;
    land.nearest_m = spread_m > 12 ? 20 : 3;
    land.clearing_m = spread_m * random_uniform(at->random, 0.4, 1.1);
    land.paved_clearing = random_chance(at->random, with_photos ? 0.1 : 0.45);
    if (with_photos) {
        land.photos = options->photos;
        land.photo_count = options->photo_count;
        land.photo_m = spread_m * random_log_uniform(at->random, 0.8, 2.2);
    }
    at->plan->set.land = world_build(at->scene, &land, at->random, error);
    return at->plan->set.land ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    mixed_plan *plan = world->plan = g_new0(mixed_plan, 1);
    const dresser at = {plan, world->scene, random};
    if (build_place(&at, options, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    const double spread_m = plan->spread_m;
    plan->pads = add_markers(&at, about(&at, 5 + spread_m / 4), true);
    plan->decoys = add_markers(&at, about(&at, 3 + spread_m / 4), false);
    if (plan->set.land && spread_m > 6)
        add_cars(&at, about(&at, spread_m / 7));
    plan->flags = add_flags(&at, about(&at, 1.2 + spread_m / 6));
    plan->people = add_people(&at, about(&at, (plan->set.land ? 3.2 : 1.5) * spread_m));
    add_others(&at, options);
    return ALIGHT_OK;
}

/* Worse and better cameras than the usual. */
static void widen_camera(const recipe_options *options, random_stream *random, sim_shot *shot)
{
    sim_sensor *sensor = &shot->sensor;
    sensor->exposure_ev = random_normal(random, 0.05, 0.5);
    sensor->saturation = random_uniform(random, 0.6, 1.4);
    sensor->sharpen = random_uniform(random, -1, 1);
    sensor->jpeg_quality = 55 + random_below(random, 41);
    if (random_chance(random, 0.45)) { /* as in a tile cut from a large picture */
        const double fov_deg =
            recipe_pick(random, options->fov_deg, random_uniform(random, 15, 50));
        shot->camera = lens_random(random, options->width_px, options->height_px, fov_deg);
    }
}

static bool pick_subject(const mixed_plan *plan, subject_range range, int most,
                         random_stream *random, aim *wanted)
{
    if (range.end > range.first)
        wanted->subject =
            plan->set.subjects[range.first +
                               random_below(random, min_int(range.end - range.first, most))];
    return range.end > range.first;
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    (void)index;
    (void)fields;
    const mixed_plan *plan = world->plan;
    const bool indoors = !plan->set.land;
    widen_camera(options, random, shot);
    shot->sensor.exposure_ev += indoors ? 0.6 : 0;
    aim wanted = {.heading_deg = NAN, .off_centre = 0.8, .roll_deg = random_normal(random, 0, 4)};
    wanted.pitch_deg = random_chance(random, 0.55) ? fmin(random_uniform(random, 60, 110), 90)
                                                   : random_uniform(random, 18, 60);
    const double view = random_uniform(random, 0, indoors ? 0.55 : 1);
    if (view < 0.2 && pick_subject(plan, plan->pads, 3, random, &wanted)) {
        wanted.share = random_log_uniform(random, 0.2, 3.2);
        wanted.off_centre = wanted.share > 1.5 ? 0.55 : 0.9; /* some of the bar must show */
        wanted.pitch_deg = fmin(wanted.pitch_deg + 12 * wanted.share, 90);
    } else if (view < 0.25 && pick_subject(plan, plan->decoys, INT_MAX, random, &wanted)) {
        wanted.share = random_log_uniform(random, 0.2, 2);
    } else if (view < 0.29 && pick_subject(plan, plan->flags, INT_MAX, random, &wanted)) {
        wanted.share = random_log_uniform(random, 0.12, 0.7);
        wanted.pitch_deg = random_uniform(random, 0, 50);
    } else if (view < 0.33 && pick_subject(plan, plan->people, INT_MAX, random, &wanted)) {
        wanted.share = random_log_uniform(random, 0.15, 0.5);
    } else {
        const double widest_m = wanted.pitch_deg > 60 ? 32 : 55;
        wanted.subject = (aim_subject){{0, 0, 0.5}, 2};
        wanted.share = 2 / fmin(plan->spread_m * random_log_uniform(random, 1.2, 2.8), widest_m);
        wanted.off_centre = 0.4;
    }
    aim_shot(options, world->scene, plan->set.land, wanted, random, shot);
}

const sim_recipe recipe_mixed = {
    .name = "mixed",
    .summary = "people, pads, flags, boards and look-alikes together, for training",
    .presets = presets,
    .worlds = stage_worlds,
    .build = build,
    .shoot = shoot};
