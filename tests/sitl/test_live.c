/* The simulated camera without a simulator: its address, its clock, and hand-made truth. */
#include "core/checks.h"
#include "input/camera_module.h"
#include "sim/landing/camera.h"
#include "sim/live/address.h"
#include "sim/live/pace.h"
#include "sim/live/placement.h"
#include "sim/live/truth.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

/* At latitude 60, by WGS 84's radii. */
enum { LAT_E7 = 600000000, LON_E7 = -1200000000 };
static const double north_m_per_e7 = 0.0111412, east_m_per_e7 = 0.0055800;

static void assert_at(vec3 got, vec3 wanted, double within)
{
    assert_near(vec3_norm(vec3_sub(got, wanted)), 0, within);
}

static void reads_an_address(G_GNUC_UNUSED void **state)
{
    live_address address;
    assert_int_equal(
        address_parse("Flag, world=park, SEED=7,width=480,delay_ms=50,track=a=b", &address, NULL),
        ALIGHT_OK);
    assert_int_equal(address.world.target, LANDING_FLAG);
    assert_int_equal(address.world.story, STORY_PLAIN);
    assert_string_equal(address.world.world, "park");
    assert_int_equal(address.world.seed, 7);
    assert_int_equal(address.world.height_px, 360);
    assert_near(address.delay_s, 0.05, 1e-12);
    assert_string_equal(address.track_path, "a=b");
    assert_string_equal(address.truth_url, "udpin:127.0.0.1:19410");
    address_clear(&address);
}

static void says_what_is_wrong_with_an_address(G_GNUC_UNUSED void **state)
{
    static const char *const wrong[][2] = {
        {"", "pad, flag, site"},       {"park", "pad, flag, site"},
        {"pad,", "has no value"},      {"pad,seed=", "has no value"},
        {"pad,size=3", "width"},       {"pad,seed=-1", "whole number"},
        {"pad,fps=0", "from 1 to 50"}, {"pad,seed=1,seed=2", "twice"},
        {"pad,story=long", "passer"},  {"site,world=corridor", "village"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        live_address address;
        alight_error error;
        assert_int_equal(address_parse(wrong[i][0], &address, &error), ALIGHT_BAD_INPUT);
        assert_non_null(strstr(error.message, wrong[i][1]));
        address_clear(&address);
    }
}

static void keeps_the_simulators_pace(G_GNUC_UNUSED void **state)
{
    pace_clock clock = {0};
    const double early_s = pace_now_s(&clock, 99), first_s = pace_tick(&clock, 40, 100);
    assert_near(first_s - early_s, 1, 1e-9);
    for (int i = 1; i <= 100; i++) { /* at a quarter of the wall's pace */
        const double tick_s = pace_tick(&clock, 40 + 0.01 * i, 100 + 0.04 * i);
        assert_near(tick_s - first_s, 0.01 * i, 1e-9);
        assert_near(pace_now_s(&clock, 100.03 + 0.04 * i), tick_s, 0.0101);
    }
    assert_near(pace_now_s(&clock, 105.5) - first_s, 1.01, 1e-9); /* it stalls */
    assert_near(pace_now_s(&clock, 109) - first_s, 4.01, 1e-9);   /* it has died */
    assert_near(pace_tick(&clock, 41.01, 110) - first_s, 5.01, 1e-9);
    assert_near(pace_tick(&clock, 0.5, 110.5) - first_s, 5.02, 1e-9); /* and restarted */
}

static bool hear_ardupilot(truth_reader *reader, uint32_t time_ms, mavlink_sim_state_t sent)
{
    mavlink_message_t message;
    if (time_ms) {
        mavlink_msg_system_time_pack(1, 1, &message, 0, time_ms);
        assert_false(truth_hear(reader, &message));
    }
    mavlink_msg_sim_state_encode(1, 1, &message, &sent);
    return truth_hear(reader, &message);
}

/* Nose east and 30 degrees up, rolling right. */
static void reads_ardupilots_truth(G_GNUC_UNUSED void **state)
{
    truth_reader reader = {0};
    mavlink_sim_state_t sent = {.alt = 100, .pitch = M_PI / 6, .yaw = M_PI / 2, .xgyro = 2};
    assert_false(hear_ardupilot(&reader, 500, sent)); /* it has no place yet */
    sent.lat_int = LAT_E7;
    sent.lon_int = LON_E7;
    assert_true(hear_ardupilot(&reader, 1000, sent));
    assert_false(hear_ardupilot(&reader, 0, sent)); /* its time was lost */
    sent.lat_int += 1000;
    sent.lon_int -= 1000;
    sent.alt = 107;
    assert_true(hear_ardupilot(&reader, 9000, sent));
    sent.vd = NAN;
    assert_false(hear_ardupilot(&reader, 9010, sent));
    assert_near(reader.state.time_s, 9, 1e-9);
    assert_at(reader.state.position_m, (vec3){11.1412, -5.58, -7}, 0.001);
    assert_at(reader.state.spin_radps, (vec3){0, sqrt(3), -1}, 1e-5);
}

static void takes_the_steps_out_of_a_position(G_GNUC_UNUSED void **state)
{
    truth_reader reader = {0};
    mavlink_sim_state_t sent = {.lon_int = LON_E7, .vn = 0.2F};
    for (int i = 0; i < 200; i++) {
        const double before_m = reader.state.position_m.x;
        sent.lat_int = LAT_E7 + (int32_t)lround(0.002 * i / north_m_per_e7);
        assert_true(hear_ardupilot(&reader, 1000 + 10 * i, sent));
        assert_near(reader.state.position_m.x, 0.002 * i, 0.001);
        assert_near(reader.state.position_m.x - before_m, i ? 0.002 : 0, 0.0003);
    }
}

static landing_world *build_world(const char *text, texture_store *textures)
{
    live_address address;
    assert_int_equal(address_parse(text, &address, NULL), ALIGHT_OK);
    landing_world *world = landing_build(&address.world, textures, NULL);
    address_clear(&address);
    assert_non_null(world);
    return world;
}

static void stands_on_a_raised_platform(G_GNUC_UNUSED void **state)
{
    texture_store *textures = texture_store_new();
    landing_world *world = build_world("flag,world=corridor,seed=8100", textures);
    vehicle_placement placement = placement_make(world, (euler_angles){0}, (vec3){0});
    vehicle_state body = {0}, lens = placement_apply(&placement, body);
    assert_true(lens.on_ground);
    assert_at(lens.position_m, world->start_m, 0.005);
    body.position_m = vec3_sub(world->pad_m, world->start_m);
    body.position_m.z = -2;
    assert_false(placement_apply(&placement, body).on_ground);
    body.position_m.z = 0.5; /* under it */
    for (int i = 0; i < 2; i++) {
        lens = placement_apply(&placement, body);
        assert_true(lens.on_ground);
        assert_at(lens.position_m, vec3_sub(world->pad_m, (vec3){0, 0, VEHICLE_LEGS_M}), 0.005);
    }
    landing_free(world);
    texture_store_free(textures);
}

static void send_px4(GSocket *peer, uint64_t time_us, vec3 at_m)
{
    const mavlink_hil_state_quaternion_t sent = {
        .time_usec = time_us,
        .attitude_quaternion = {M_SQRT1_2, 0, 0, M_SQRT1_2}, /* nose east */
        .lat = LAT_E7 + (int32_t)lround(at_m.x / north_m_per_e7),
        .lon = LON_E7 + (int32_t)lround(at_m.y / east_m_per_e7),
        .alt = (int32_t)lround(-1000 * at_m.z)};
    mavlink_message_t message;
    mavlink_msg_hil_state_quaternion_encode(1, 1, &message, &sent);
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    const size_t size = mavlink_msg_to_send_buffer(bytes, &message);
    assert_int_equal(g_socket_send(peer, (const char *)bytes, size, NULL, NULL), size);
}

static camera_picture await_picture(module_camera *camera)
{
    camera_picture picture;
    for (int tries = 0; alight_camera_functions()->next(camera, &picture, NULL) != SOURCE_FRAME;)
        assert_true(++tries < 60);
    return picture;
}

static double mean_difference(alight_image a, alight_image b)
{
    double sum = 0;
    for (int y = 0; y < a.height_px; y++)
        for (int x = 0; x < 3 * a.width_px; x++)
            sum += abs(a.pixels[y * a.stride_bytes + x] - b.pixels[y * b.stride_bytes + x]);
    return sum / (3.0 * a.width_px * a.height_px);
}

/* With the nose east, a lens 1 m forward is 1 m east; turned right on the body, it faces south. */
static void shows_the_true_pose(G_GNUC_UNUSED void **state)
{
    g_autoptr(GSocket) server = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    assert_true(g_socket_bind(server, any_port, FALSE, NULL) && g_socket_listen(server, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(server, NULL);
    g_autofree char *text =
        g_strdup_printf("flag,world=corridor,seed=8100,width=160,truth=tcp:127.0.0.1:%u",
                        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    const camera_request request = {
        .address = text, .fov_deg = 80, .mount = {0, 30, 90}, .offset_m = {1, 0, 0}};
    const camera_functions *functions = alight_camera_functions();
    module_camera *camera = functions->open(&request, NULL);
    assert_non_null(camera);
    camera_picture picture;
    alight_error error;
    assert_int_equal(functions->next(camera, &picture, &error), SOURCE_REFUSED);
    assert_non_null(strstr(error.message, "no simulator"));

    g_autoptr(GSocket) peer = g_socket_accept(server, NULL, NULL);
    const vec3 moved_m = {100 * north_m_per_e7, -100 * east_m_per_e7, -2};
    send_px4(peer, 1000000, (vec3){0});
    (void)await_picture(camera);
    send_px4(peer, 5000000, moved_m);
    picture = await_picture(camera);
    assert_true(picture.exposure_s <= functions->now_s());

    texture_store *textures = texture_store_new();
    landing_world *world = build_world(text, textures);
    world->camera = alight_camera_from_fov(160, 120, 80);
    landing_camera *lens = landing_camera_new(QUALITY_DRAFT);
    vehicle_state wanted = {.time_s = 5, .attitude.yaw_deg = 180, .mount_deg = 30};
    wanted.position_m = vec3_add(vec3_add(world->start_m, moved_m), (vec3){0, 1, 0});
    alight_image right, beside;
    assert_int_equal(landing_camera_shoot(lens, world, &wanted, &right, NULL), ALIGHT_OK);
    const double difference = mean_difference(picture.colour, right);
    wanted.position_m.y += 0.05;
    assert_int_equal(landing_camera_shoot(lens, world, &wanted, &beside, NULL), ALIGHT_OK);
    assert_true(difference < 0.3 * mean_difference(picture.colour, beside));
    landing_camera_free(lens);
    landing_free(world);
    texture_store_free(textures);
    functions->close(camera);
}

static void keeps_an_earlier_track(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = NULL, *kept = NULL;
    assert_true(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
    assert_true(g_file_set_contents(path, "earlier", -1, NULL));
    g_autofree char *text = g_strconcat("flag,world=corridor,track=", path, NULL);
    const camera_request request = {.address = text, .fov_deg = NAN};
    alight_error error;
    assert_null(alight_camera_functions()->open(&request, &error));
    assert_non_null(strstr(error.message, path));
    assert_true(g_file_get_contents(path, &kept, NULL, NULL));
    assert_string_equal(kept, "earlier");
    assert_int_equal(g_remove(path), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_an_address),
                                       cmocka_unit_test(says_what_is_wrong_with_an_address),
                                       cmocka_unit_test(keeps_the_simulators_pace),
                                       cmocka_unit_test(reads_ardupilots_truth),
                                       cmocka_unit_test(takes_the_steps_out_of_a_position),
                                       cmocka_unit_test(stands_on_a_raised_platform),
                                       cmocka_unit_test(shows_the_true_pose),
                                       cmocka_unit_test(keeps_an_earlier_track)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
