/* The worlds, measured by casting rays at them. */
#include "sim/worlds/props.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    sim_scene *scene;
    const sim_world *world;
} built_world;

static built_world build(texture_store *store, world_options options, uint64_t seed)
{
    built_world built = {scene_new(store), NULL};
    random_stream random = random_seeded(seed);
    built.world = world_build(built.scene, &options, &random, NULL);
    assert_non_null(built.world);
    assert_int_equal(scene_commit(built.scene, NULL), ALIGHT_OK);
    return built;
}

static scene_hit from_above(const built_world *built, double x_m, double y_m)
{
    const double z_m = world_surface_m(built->world, (vec2){x_m, y_m}) + 60;
    return scene_cast(built->scene, (vec3){x_m, y_m, z_m}, (vec3){0, 0, -1});
}

static scene_hit anywhere(const built_world *built, vec2 centre_m, double within_m,
                          random_stream *random)
{
    const double out_m = within_m * sqrt(random_uniform(random, 0, 1)),
                 bearing_rad = random_uniform(random, 0, 2 * M_PI);
    return from_above(built, centre_m.x + out_m * cos(bearing_rad),
                      centre_m.y + out_m * sin(bearing_rad));
}

static object_class class_of(const built_world *built, scene_hit hit)
{
    return scene_label(built->scene, hit.object)->kind;
}

static rgb ground_albedo(const built_world *built, double x_m, double y_m, float pixel_m)
{
    const float3 position = f3_from_vec3((vec3){x_m, y_m, scene_ground_m(built->scene, x_m, y_m)});
    paint_spots spots = {.wanted = {1}};
    for (int i = 0; i < LANES; i++) {
        set_lane(&spots.position, i, position);
        spots.normal.z[i] = 1;
        spots.pixel_m[i] = pixel_m;
    }
    paint_coats coats;
    land_paint(&spots, &built->world->land, &coats);
    return (rgb){coats.albedo.x[0], coats.albedo.y[0], coats.albedo.z[0]};
}

/* Every face has the building's slope, and every face but a cone is one plane. */
static void check_roof(const built_world *built, const world_building *building, GHashTable *seen)
{
    random_stream random = random_seeded(1);
    scene_hit first[16] = {0};
    assert_int_in_range(building->face_count, 1, G_N_ELEMENTS(first));
    for (int i = 0; i < 100; i++) {
        const scene_hit hit =
            anywhere(built, (vec2){building->eaves_centre_m.x, building->eaves_centre_m.y},
                     building->reach_m, &random);
        const int face = hit.object - building->first_face;
        if (face < 0 || face >= building->face_count)
            continue;
        const object_label *label = scene_label(built->scene, hit.object);
        assert_int_equal(label->kind, CLASS_SURFACE);
        const double slope_deg =
            atan2(hypot(hit.normal.x, hit.normal.y), fabs(hit.normal.z)) / RAD_PER_DEG;
        assert_true(fabs(slope_deg - building->slope_deg) < 0.01);
        assert_true(vec3_norm(vec3_sub(hit.position, building->eaves_centre_m)) <=
                    building->reach_m);
        if (!first[face].object)
            first[face] = hit;
        if (strcmp(label->type, "conical") != 0)
            assert_true(fabs(vec3_dot(vec3_sub(hit.position, first[face].position), hit.normal)) <
                        0.002);
        g_hash_table_add(seen, g_strdup(label->type));
        g_hash_table_add(seen, g_strdup(label->material));
        g_hash_table_add(seen, g_strdup(building->type));
        g_hash_table_add(seen, g_strdup_printf("%d0s", (int)building->slope_deg / 10));
    }
}

static void roofs_of_every_kind_have_their_slopes(void **store)
{
    static const char *const wanted[] = {
        "flat",           "shed", "gable", "hip",   "conical", "concrete", "brick", "tile",
        "shingle",        "wood", "metal", "straw", "house",   "flats",    "hut",   "barn",
        "petrol station", "00s",  "10s",   "20s",   "30s",     "40s",      "50s"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < 4; i++) {
        world_options options = world_defaults(world_names[i]);
        options.nearest_m = 30;
        const built_world built = build(*store, options, 1);
        int count = 0;
        const world_building *buildings = world_buildings(built.world, &count);
        assert_true(count >= 10);
        for (int k = 0; k < count; k++)
            check_roof(&built, &buildings[k], seen);
        scene_free(built.scene);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!g_hash_table_contains(seen, wanted[i]))
            fail_msg("no roof is %s", wanted[i]);
}

static void things_are_their_real_size(void **store)
{
    world_options options = world_defaults("village");
    options.nearest_m = 30;
    const built_world built = build(*store, options, 2);
    random_stream random = random_seeded(3);
    double tallest_m[CLASS_COUNT] = {0}, lowest_roof_m = INFINITY, roofs_m2 = 0, plans_m2 = 0;
    const int rays = 60000;
    const double radius_m = options.radius_m + 15;
    for (int i = 0; i < rays; i++) {
        const scene_hit hit = anywhere(&built, (vec2){0, 0}, radius_m, &random);
        const object_class kind = class_of(&built, hit);
        const double height_m =
            hit.position.z - scene_ground_m(built.scene, hit.position.x, hit.position.y);
        tallest_m[kind] = fmax(tallest_m[kind], height_m);
        if (kind == CLASS_SURFACE) {
            lowest_roof_m = fmin(lowest_roof_m, height_m);
            roofs_m2 += M_PI * square(radius_m) / rays;
        }
    }
    assert_true(tallest_m[CLASS_VEHICLE] > 1.4 && tallest_m[CLASS_VEHICLE] < 2.4);
    assert_true(tallest_m[CLASS_VEGETATION] > 9 && tallest_m[CLASS_VEGETATION] < 35);
    assert_true(lowest_roof_m > 1.4 && tallest_m[CLASS_SURFACE] > 7 &&
                tallest_m[CLASS_SURFACE] < 16);
    int count = 0;
    const world_building *buildings = world_buildings(built.world, &count);
    for (int i = 0; i < count; i++) {
        const double plan_m2 = buildings[i].length_m * buildings[i].width_m;
        assert_true(strcmp(buildings[i].type, "house") != 0 || (plan_m2 > 50 && plan_m2 < 200));
        plans_m2 += plan_m2;
    }
    assert_true(roofs_m2 > 0.9 * plans_m2 && roofs_m2 < 1.4 * plans_m2); /* eaves and wings add */
    scene_free(built.scene);

    for (int kind = 0; kind < CAR_KINDS; kind++) {
        g_autoptr(sim_mesh) car = mesh_new();
        car_shape(car, kind, 0, 0);
        double half_m[2] = {0, 0};
        for (guint i = 0; i < 2 * car->points->len; i++)
            half_m[i % 2] =
                fmax(half_m[i % 2], g_array_index(car->points, mesh_point, i / 2).position[i % 2]);
        assert_true(half_m[0] > 1.9 && half_m[0] < 2.8 && half_m[1] > 0.85 && half_m[1] < 1.2);
    }
}

static void check_open_ground(const built_world *built, random_stream *random)
{
    for (int i = 0; i < 300; i++) {
        const scene_hit hit = anywhere(built, (vec2){0, 0}, 8, random);
        assert_int_equal(class_of(built, hit), CLASS_GROUND);
        assert_true(fabs(hit.position.z) < 1e-4);
    }
    for (int i = 0; i < 20; i++) {
        vec2 centre_m;
        int tries = 0;
        do {
            assert_true(tries++ < 1000);
            const double out_m = 60 * sqrt(random_uniform(random, 0, 1));
            const double bearing_rad = random_uniform(random, 0, 2 * M_PI);
            centre_m = (vec2){out_m * cos(bearing_rad), out_m * sin(bearing_rad)};
        } while (!world_is_open(built->world, centre_m, 2, 8));
        for (int k = 0; k < 40; k++) {
            const scene_hit hit = anywhere(built, centre_m, 2, random);
            assert_int_equal(class_of(built, hit), CLASS_GROUND);
            assert_true(
                fabs(hit.position.z - scene_ground_m(built->scene, centre_m.x, centre_m.y)) <
                2 * tan(8 * RAD_PER_DEG));
        }
    }
    for (int i = 0; i < 3000; i++) {
        const scene_hit hit = anywhere(built, (vec2){0, 0}, 80, random);
        assert_true(hit.position.z <
                    world_top_m(built->world, (vec2){hit.position.x, hit.position.y}, 0.1) + 1e-3);
    }
}

static void every_world_is_open_where_it_says_and_has_real_colours(void **store)
{
    for (int i = 0; world_names[i]; i++) {
        world_options options = world_defaults(world_names[i]);
        options.radius_m = 70;
        options.clearing_m = 8;
        options.nearest_m = i % 3 ? 200 : 5;
        const built_world built = build(*store, options, 4);
        assert_string_equal(scene_name(built.scene), world_names[i]);
        random_stream random = random_seeded(5);
        check_open_ground(&built, &random);
        for (int k = 0; k < 20000; k++) {
            const double x_m = random_uniform(&random, -300, 300),
                         y_m = random_uniform(&random, -300, 300);
            const rgb albedo =
                ground_albedo(&built, x_m, y_m, (float)random_log_uniform(&random, 0.001, 30));
            if (!(albedo.r > 0 && albedo.g > 0 && albedo.b > 0 && rgb_luminance(albedo) < 1))
                fail_msg("%s has the albedo %g, %g, %g at %g, %g", world_names[i], albedo.r,
                         albedo.g, albedo.b, x_m, y_m);
        }
        scene_free(built.scene);
    }
}

static double share_of(texture_store *store, const char *name, object_class kind)
{
    world_options options = world_defaults(name);
    options.nearest_m = 200;
    const built_world built = build(store, options, 6);
    random_stream random = random_seeded(7);
    int hits = 0;
    for (int i = 0; i < 1000; i++)
        hits += class_of(&built, anywhere(&built, (vec2){0, 0}, options.radius_m, &random)) == kind;
    scene_free(built.scene);
    return hits / 1000.0;
}

static void worlds_are_what_they_are_called(void **store)
{
    assert_true(share_of(*store, "forest", CLASS_VEGETATION) > 0.5);
    assert_true(share_of(*store, "water", CLASS_WATER) > 0.1);
    assert_true(share_of(*store, "town", CLASS_SURFACE) > 0.1);
    assert_true(share_of(*store, "farmland", CLASS_GROUND) > 0.8);

    const built_world desert = build(*store, world_defaults("desert"), 8);
    for (int i = 0; i < 12; i++) { /* mountains stand 2 degrees above the horizon all round */
        const vec3 out =
            vec3_unit((vec3){cos(i * M_PI / 6), sin(i * M_PI / 6), tan(2 * RAD_PER_DEG)});
        const scene_hit hit = scene_cast(desert.scene, (vec3){0, 0, 5}, out);
        assert_true(hit.distance_m > 500 && hit.distance_m < 4000);
    }
    scene_free(desert.scene);
}

static double fingerprint(texture_store *store, uint64_t seed)
{
    world_options options = world_defaults("town");
    options.radius_m = 60;
    options.nearest_m = 30;
    const built_world built = build(store, options, seed);
    random_stream random = random_seeded(9);
    double sum = 0;
    for (int i = 0; i < 2000; i++) {
        const vec3 at = anywhere(&built, (vec2){0, 0}, 60, &random).position;
        sum += at.z + ground_albedo(&built, at.x, at.y, 0.02F).g;
    }
    scene_free(built.scene);
    return sum;
}

static void seeds_repeat_and_differ(void **store)
{
    const double first = fingerprint(*store, 10);
    assert_true(first == fingerprint(*store, 10));
    assert_true(fabs(first - fingerprint(*store, 11)) > 1);
}

/* What a patch looks like from afar is the mean of what it looks like from close by. */
static void the_ground_keeps_its_colour_with_distance(void **store)
{
    world_options options = world_defaults("village");
    options.nearest_m = 200;
    const built_world built = build(*store, options, 12);
    random_stream random = random_seeded(13);
    double near = 0, far = 0;
    for (int i = 0; i < 20000; i++) {
        const double x_m = random_uniform(&random, -400, 400),
                     y_m = random_uniform(&random, -400, 400);
        near += rgb_luminance(ground_albedo(&built, x_m, y_m, 0.004F));
        far += rgb_luminance(ground_albedo(&built, x_m, y_m, 1));
    }
    assert_true(fabs(near / far - 1) < 0.1);
    scene_free(built.scene);
}

/* Packets from 10 cm to 200 m wide straddle roads, plots, parcels and the octaves' limits. */
static void paint_does_not_depend_on_the_packet(void **store)
{
    world_options options = world_defaults("village");
    options.nearest_m = 200;
    const built_world built = build(*store, options, 12);
    random_stream random = random_seeded(14);
    for (int k = 0; k < 2000; k++) {
        const vec2 centre_m = {random_uniform(&random, -250, 250),
                               random_uniform(&random, -250, 250)};
        const double reach_m = random_log_uniform(&random, 0.05, 100);
        paint_spots spots = {0};
        for (int i = 0; i < LANES; i++) {
            set_lane(&spots.position, i,
                     f3_from_vec3(anywhere(&built, centre_m, reach_m, &random).position));
            spots.normal.z[i] = spots.wanted[i] = 1;
            spots.pixel_m[i] = (float)(reach_m * random_log_uniform(&random, 0.01, 0.1));
        }
        paint_coats coats;
        land_paint(&spots, &built.world->land, &coats);
        for (int i = 0; i < LANES; i++) {
            const rgb alone =
                ground_albedo(&built, spots.position.x[i], spots.position.y[i], spots.pixel_m[i]);
            assert_true(fabsf(coats.albedo.y[i] - alone.g) < 1e-4F);
        }
    }
    scene_free(built.scene);
}

static void bad_options_are_refused(void **store)
{
    sim_scene *scene = scene_new(*store);
    random_stream random = random_seeded(1);
    alight_error error;
    world_options options = world_defaults("moon");
    assert_null(world_build(scene, &options, &random, &error));
    assert_true(strstr(error.message, "moon") && strstr(error.message, "farmland"));
    options = world_defaults("town");
    options.radius_m = 1e6;
    assert_null(world_build(scene, &options, &random, &error));
    assert_non_null(strstr(error.message, "radius"));
    scene_free(scene);
}

static int open_store(void **store)
{
    *store = texture_store_new();
    return 0;
}

static int close_store(void **store)
{
    texture_store_free(*store);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roofs_of_every_kind_have_their_slopes),
        cmocka_unit_test(things_are_their_real_size),
        cmocka_unit_test(every_world_is_open_where_it_says_and_has_real_colours),
        cmocka_unit_test(worlds_are_what_they_are_called),
        cmocka_unit_test(seeds_repeat_and_differ),
        cmocka_unit_test(the_ground_keeps_its_colour_with_distance),
        cmocka_unit_test(paint_does_not_depend_on_the_packet),
        cmocka_unit_test(bad_options_are_refused)};
    return cmocka_run_group_tests(tests, open_store, close_store);
}
