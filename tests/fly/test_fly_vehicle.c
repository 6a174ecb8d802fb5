/* The simulated multirotor against what statics and its traits say. */
#include "core/checks.h"
#include "sim/vehicle/vehicle.h"

#include <glib.h>

static const vehicle_traits calm = {.tilt_lag_s = 0.15,
                                    .thrust_lag_s = 0.05,
                                    .velocity_gain_per_s = 2,
                                    .drag_per_s = 0.2,
                                    .timeout_s = 1,
                                    .battery_s = 600};
static const vec3 high_m = {0, 0, -50};

/* Over level ground at 0. Without an order, the autopilot hears nothing. */
static void fly(sim_vehicle *vehicle, double seconds, const vehicle_order *order)
{
    for (long left = lround(seconds / VEHICLE_STEP_S); left > 0; left--) {
        if (order)
            vehicle_command(vehicle, *order);
        vehicle_step(vehicle, 0);
    }
}

/* 5 m/s of airspeed needs 1 m/s2, which is a lean of 5.82 degrees into a wind from the north. */
static void it_leans_into_the_wind_at_any_heading(G_GNUC_UNUSED void **state)
{
    static const euler_angles expected[] = {
        {0, -5.82, 0}, {-5.82, 0, 90}, {0, 5.82, 180}, {5.82, 0, -90}};
    vehicle_traits windy = calm;
    windy.wind_mps = windy.gust_mps = 5;
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        sim_vehicle vehicle = vehicle_start(&windy, high_m, expected[i].yaw_deg, 0, false);
        fly(&vehicle, 10, NULL);
        assert_near(vehicle.truth.attitude.roll_deg, expected[i].roll_deg, 0.02);
        assert_near(vehicle.truth.attitude.pitch_deg, expected[i].pitch_deg, 0.02);
        assert_near3(vehicle.truth.position_m, 0, 0, -50, 0.01);
    }
}

static void it_follows_an_order_late_and_drops_a_stale_one(G_GNUC_UNUSED void **state)
{
    const vehicle_order order = {{0, 2, 0.5}, NAN, 20};
    sim_vehicle vehicle = vehicle_start(&calm, high_m, 0, 0, false);
    fly(&vehicle, 0.3, &order);
    assert_true(vehicle.truth.velocity_mps.y < 0.75);
    assert_true(vehicle.truth.attitude.roll_deg > 8);
    fly(&vehicle, 7.7, &order);
    assert_near3(vehicle.truth.velocity_mps, 0, 2, 0.5, 0.02);
    assert_near(vehicle.truth.attitude.yaw_deg, 157, 1);
    assert_near3(vehicle.truth.spin_radps, 0, 0, 20 * RAD_PER_DEG, 0.03);
    const double down_m = vehicle.truth.position_m.z;
    fly(&vehicle, 10, NULL);
    assert_near3(vehicle.truth.velocity_mps, 0, 0, 0, 0.01);
    assert_near(vehicle.truth.position_m.z - down_m, 0.5 * calm.timeout_s + 0.1, 0.03);
    fly(&vehicle, 6, &(vehicle_order){.yaw_deg = -100});
    assert_near(vehicle.truth.attitude.yaw_deg, -100, 0.5);
}

static void it_takes_off_and_land_ignores_orders(G_GNUC_UNUSED void **state)
{
    const vehicle_order up = {{0, 0, -1}, NAN, 0};
    sim_vehicle vehicle = vehicle_start(&calm, (vec3){3, 4, -VEHICLE_LEGS_M}, 0, 0, true);
    fly(&vehicle, 1, &(vehicle_order){{1, 0, 0}, NAN, 0});
    assert_true(vehicle.truth.on_ground);
    vehicle_tilt_camera(&vehicle, 60);
    fly(&vehicle, 0.5, &up);
    assert_near(vehicle.truth.mount_deg, 45, 0.1);
    fly(&vehicle, 1.5, &up);
    assert_false(vehicle.truth.on_ground);
    assert_int_equal(vehicle.truth.mode, VEHICLE_GUIDED);
    vehicle_land(&vehicle);
    fly(&vehicle, 4, &up);
    assert_near(vehicle.truth.velocity_mps.z, 0.5, 0.03);
    while (vehicle.truth.mode == VEHICLE_LAND && vehicle.truth.time_s < 20)
        fly(&vehicle, VEHICLE_STEP_S, &up);
    assert_int_equal(vehicle.truth.mode, VEHICLE_LANDED);
    assert_near3(vehicle.truth.position_m, 3, 4, -VEHICLE_LEGS_M, 0.001);
}

static void an_empty_battery_lands_it(G_GNUC_UNUSED void **state)
{
    vehicle_traits spent = calm;
    spent.battery_s = 9;
    sim_vehicle vehicle = vehicle_start(&spent, high_m, 0, 0, false);
    fly(&vehicle, 4.5, NULL);
    assert_near(vehicle.estimate.battery, 0.005, 1e-6);
    assert_int_equal(vehicle.truth.mode, VEHICLE_GUIDED);
    fly(&vehicle, 5, NULL);
    assert_int_equal(vehicle.estimate.mode, VEHICLE_LAND);
}

static void gusts_and_errors_are_as_large_as_stated(G_GNUC_UNUSED void **state)
{
    enum { FLIGHTS = 200 };
    double strongest_mps = 0, drift = 0, yaw = 0, moved_m = 0;
    for (uint64_t seed = 0; seed < FLIGHTS; seed++) {
        random_stream random = random_seeded(2000 + seed);
        const vehicle_traits traits = vehicle_traits_random(&random, false);
        sim_vehicle vehicle = vehicle_start(&traits, high_m, 0, 0, false);
        for (int tenth = 0; tenth < 100; tenth++) {
            fly(&vehicle, 0.1, NULL);
            strongest_mps = fmax(strongest_mps, hypot(vehicle.wind_mps.x, vehicle.wind_mps.y));
        }
        const vehicle_state *truth = &vehicle.truth, *estimate = &vehicle.estimate;
        drift += square((estimate->position_m.x - truth->position_m.x) / traits.drift_m);
        yaw +=
            square((estimate->attitude.yaw_deg - truth->attitude.yaw_deg) / traits.yaw_error_deg);
        moved_m += hypot(truth->position_m.x, truth->position_m.y) / FLIGHTS;
    }
    assert_near(strongest_mps, 5, 1e-6);
    assert_near(sqrt(drift / FLIGHTS), 1, 0.15);
    assert_near(sqrt(yaw / FLIGHTS), 1, 0.15);
    assert_true(moved_m > 0.08 && moved_m < 0.4); /* a hover follows the drifting estimate */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_leans_into_the_wind_at_any_heading),
        cmocka_unit_test(it_follows_an_order_late_and_drops_a_stale_one),
        cmocka_unit_test(it_takes_off_and_land_ignores_orders),
        cmocka_unit_test(an_empty_battery_lands_it),
        cmocka_unit_test(gusts_and_errors_are_as_large_as_stated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
