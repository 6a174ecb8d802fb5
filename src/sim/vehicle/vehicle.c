#include "sim/vehicle/vehicle.h"

#include "geometry/rigid.h"
#include "sim/scene/random_vector.h"

static const double gravity_mps2 = 9.81, most_tilt_deg = 30, full_battery_s = 900;
static const double most_sideways_mps2 = 2.5, most_vertical_mps2 = 1.5, land_mps = 0.5;
static const double position_gain_per_s = 1, integral_gain_per_s2 = 1, leash_m = 1;
static const double most_yaw_dps = 60, yaw_lag_s = 0.15, most_mount_dps = 90;
static const double gust_s = 2, drift_s = 30, velocity_error_s = 0.3, attitude_error_s = 10;

vehicle_traits vehicle_traits_random(random_stream *random, bool indoors)
{
    vehicle_traits traits = {.seed = random_bits(random), .timeout_s = 1};
    traits.tilt_lag_s = random_uniform(random, 0.1, 0.2);
    traits.thrust_lag_s = random_uniform(random, 0.04, 0.1);
    traits.velocity_gain_per_s = random_uniform(random, 1.8, 2.6);
    traits.drag_per_s = random_uniform(random, 0.12, 0.28);
    traits.gust_mps = fmin(random_uniform(random, 1, 6), 5) * (indoors ? 0.1 : 1);
    traits.wind_mps = traits.gust_mps * random_uniform(random, 0.4, 0.65);
    traits.wind_from_deg = random_uniform(random, 0, 360);
    traits.drift_m = random_uniform(random, 0.2, 0.7) * (indoors ? 0.4 : 1);
    traits.height_drift_m = random_uniform(random, 0.15, 0.45) * (indoors ? 0.4 : 1);
    traits.velocity_noise_mps = random_uniform(random, 0.01, 0.04);
    traits.tilt_error_deg = random_uniform(random, 0.15, 0.5);
    traits.yaw_error_deg = random_uniform(random, 1, 3);
    traits.battery_s = full_battery_s * random_uniform(random, 0.45, 0.9);
    return traits;
}

/* Two lags in a row, driven by white noise: it changes by about 1 in lasts_s. */
static void wander_step(vehicle_wander *wander, double lasts_s, random_stream *random)
{
    const double share = VEHICLE_STEP_S / lasts_s;
    wander->rough =
        vec3_add(vec3_scale(wander->rough, 1 - share), random_vector(random, 2 * sqrt(share)));
    wander->smooth = vec3_step(wander->smooth, vec3_sub(wander->rough, wander->smooth), share);
}

static vehicle_wander wander_start(random_stream *random)
{
    const vec3 smooth = random_vector(random, 1);
    return (vehicle_wander){vec3_add(smooth, random_vector(random, 1)), smooth};
}

static double limited(double value, double most)
{
    return fmax(-most, fmin(value, most));
}

static vec3 limited_vector(vec3 a, double most_sideways, double most_vertical)
{
    const double share = fmin(1, most_sideways / (hypot(a.x, a.y) + 1e-12));
    return (vec3){a.x * share, a.y * share, limited(a.z, most_vertical)};
}

/* The traits' speeds are those at 10 m and above. Below, the wind follows the logarithmic profile
 * of short grass. */
static vec3 wind_at(const sim_vehicle *vehicle, double height_m)
{
    const vehicle_traits *traits = &vehicle->traits;
    const double from_rad = traits->wind_from_deg * RAD_PER_DEG, roughness_m = 0.03;
    const vec3 mean = vec3_scale((vec3){cos(from_rad), sin(from_rad), 0}, -traits->wind_mps);
    const vec3 gust = vec3_scale(vehicle->gust.smooth, (traits->gust_mps - traits->wind_mps) / 2);
    const vec3 wind = vec3_add(mean, (vec3){gust.x, gust.y, 0.3 * gust.z});
    const double profile = log1p(fmax(height_m, 0) / roughness_m) / log1p(10 / roughness_m);
    return vec3_scale(limited_vector(wind, traits->gust_mps, traits->gust_mps), fmin(profile, 1));
}

static void estimate(sim_vehicle *vehicle)
{
    const vehicle_traits *traits = &vehicle->traits;
    const vec3 drift = vehicle->drift.smooth, turn = vehicle->attitude_error.smooth;
    vehicle_state believed = vehicle->truth;
    believed.position_m =
        vec3_add(believed.position_m, (vec3){drift.x * traits->drift_m, drift.y * traits->drift_m,
                                             drift.z * traits->height_drift_m});
    believed.velocity_mps = vec3_step(believed.velocity_mps, vehicle->velocity_error.smooth,
                                      traits->velocity_noise_mps);
    believed.attitude.roll_deg += turn.x * traits->tilt_error_deg;
    believed.attitude.pitch_deg += turn.y * traits->tilt_error_deg;
    believed.attitude.yaw_deg =
        remainder(believed.attitude.yaw_deg + turn.z * traits->yaw_error_deg, 360);
    vehicle->estimate = believed;
}

/* The body's up axis lies along the thrust. */
static euler_angles attitude_for(vec3 thrust_mps2, double yaw_deg)
{
    const double c = cos(yaw_deg * RAD_PER_DEG), s = sin(yaw_deg * RAD_PER_DEG);
    const double forward = c * thrust_mps2.x + s * thrust_mps2.y;
    const double right = c * thrust_mps2.y - s * thrust_mps2.x;
    return (euler_angles){atan2(right, hypot(forward, thrust_mps2.z)) / RAD_PER_DEG,
                          atan2(-forward, -thrust_mps2.z) / RAD_PER_DEG, remainder(yaw_deg, 360)};
}

sim_vehicle vehicle_start(const vehicle_traits *traits, vec3 position_m, double yaw_deg,
                          double mount_deg, bool on_ground)
{
    sim_vehicle vehicle = {.truth = {.position_m = position_m,
                                     .mount_deg = mount_deg,
                                     .battery = traits->battery_s / full_battery_s,
                                     .on_ground = on_ground},
                           .traits = *traits,
                           .random = random_seeded(traits->seed),
                           .ordered_s = -INFINITY,
                           .mount_order_deg = mount_deg};
    vehicle.gust = wander_start(&vehicle.random);
    vehicle.drift = wander_start(&vehicle.random);
    vehicle.velocity_error = wander_start(&vehicle.random);
    vehicle.attitude_error = wander_start(&vehicle.random);
    vehicle.wind_mps = wind_at(&vehicle, on_ground ? 0 : 10);
    vehicle.integral_mps2 = vec3_scale(vehicle.wind_mps, -traits->drag_per_s);
    vehicle.thrust_mps2 = vec3_add(vehicle.integral_mps2, (vec3){0, 0, -gravity_mps2});
    vehicle.truth.attitude = attitude_for(vehicle.thrust_mps2, yaw_deg);
    estimate(&vehicle);
    vehicle.held_m = vehicle.estimate.position_m;
    return vehicle;
}

void vehicle_command(sim_vehicle *vehicle, vehicle_order order)
{
    vehicle->order = order;
    vehicle->ordered_s = vehicle->truth.time_s;
}

void vehicle_tilt_camera(sim_vehicle *vehicle, double mount_deg)
{
    vehicle->mount_order_deg = fmax(0, fmin(mount_deg, 90));
}

void vehicle_land(sim_vehicle *vehicle)
{
    if (vehicle->truth.mode == VEHICLE_GUIDED)
        vehicle->truth.mode = vehicle->estimate.mode = VEHICLE_LAND;
}

static vehicle_order order_in_force(const sim_vehicle *vehicle)
{
    const bool guided = vehicle->truth.mode == VEHICLE_GUIDED;
    if (guided && vehicle->truth.time_s - vehicle->ordered_s <= vehicle->traits.timeout_s)
        return vehicle->order;
    return (vehicle_order){.velocity_mps = {0, 0, guided ? 0 : land_mps}, .yaw_deg = NAN};
}

/* The ordered velocity, smoothed, drags a point that a position loop follows through a velocity
 * loop. Returns the thrust to ask for. */
static vec3 steer(sim_vehicle *vehicle, vec3 ordered_mps)
{
    const vehicle_state *believed = &vehicle->estimate;
    const vec3 change_mps2 = limited_vector(
        vec3_scale(vec3_sub(ordered_mps, vehicle->wanted_mps), 1 / vehicle->traits.tilt_lag_s),
        most_sideways_mps2, most_vertical_mps2);
    vehicle->wanted_mps = vec3_step(vehicle->wanted_mps, change_mps2, VEHICLE_STEP_S);
    const vec3 held_m = vec3_step(vehicle->held_m, vehicle->wanted_mps, VEHICLE_STEP_S);
    const vec3 off_m = limited_vector(vec3_sub(held_m, believed->position_m), leash_m, leash_m);
    vehicle->held_m = vec3_add(believed->position_m, off_m);
    const vec3 slow_mps = vec3_sub(vec3_step(vehicle->wanted_mps, off_m, position_gain_per_s),
                                   believed->velocity_mps);
    vehicle->integral_mps2 = limited_vector(
        vec3_step(vehicle->integral_mps2, slow_mps, integral_gain_per_s2 * VEHICLE_STEP_S), 4, 4);
    const vec3 demand_mps2 = vec3_step(vec3_add(change_mps2, vehicle->integral_mps2), slow_mps,
                                       vehicle->traits.velocity_gain_per_s);
    vec3 thrust_mps2 = limited_vector(demand_mps2, gravity_mps2 * tan(most_tilt_deg * RAD_PER_DEG),
                                      gravity_mps2 / 2);
    thrust_mps2.z -= gravity_mps2;
    return thrust_mps2;
}

/* The lean follows as a critically damped pair of lags, and the lift as one. */
static void follow_thrust(sim_vehicle *vehicle, vec3 demand_mps2)
{
    const double rate_per_s = 2 / vehicle->traits.tilt_lag_s;
    const vec3 gap = vec3_sub(demand_mps2, vehicle->thrust_mps2);
    vec3 *rate = &vehicle->lean_rate_mps3;
    *rate = vec3_step(*rate, vec3_step(vec3_scale(gap, rate_per_s), *rate, -2),
                      rate_per_s * VEHICLE_STEP_S);
    rate->z = gap.z / vehicle->traits.thrust_lag_s;
    vehicle->thrust_mps2 = vec3_step(vehicle->thrust_mps2, *rate, VEHICLE_STEP_S);
}

static void turn(sim_vehicle *vehicle, const vehicle_order *order)
{
    vehicle_state *truth = &vehicle->truth;
    const double off_deg = remainder(order->yaw_deg - vehicle->estimate.attitude.yaw_deg, 360);
    const double wanted_dps =
        limited(isnan(order->yaw_deg) ? order->yaw_rate_dps : 2 * off_deg, most_yaw_dps);
    vehicle->yaw_rate_dps += (wanted_dps - vehicle->yaw_rate_dps) * VEHICLE_STEP_S / yaw_lag_s;
    const mat3 before = attitude_from_euler(truth->attitude);
    truth->attitude = attitude_for(
        vehicle->thrust_mps2, truth->attitude.yaw_deg + vehicle->yaw_rate_dps * VEHICLE_STEP_S);
    const mat3 change = mat3_mul(attitude_from_euler(truth->attitude), mat3_transpose(before));
    truth->spin_radps = vec3_scale(rotation_to_vector(change), 1 / VEHICLE_STEP_S);
}

static void fly(sim_vehicle *vehicle, const vehicle_order *order, double floor_down_m)
{
    vehicle_state *truth = &vehicle->truth;
    follow_thrust(vehicle, steer(vehicle, order->velocity_mps));
    turn(vehicle, order);
    const vec3 pushed_mps2 =
        vec3_step(vec3_add(vehicle->thrust_mps2, (vec3){0, 0, gravity_mps2}),
                  vec3_sub(vehicle->wind_mps, truth->velocity_mps), vehicle->traits.drag_per_s);
    truth->velocity_mps = vec3_step(truth->velocity_mps, pushed_mps2, VEHICLE_STEP_S);
    truth->position_m = vec3_step(truth->position_m, truth->velocity_mps, VEHICLE_STEP_S);
    const bool touches = truth->position_m.z + VEHICLE_LEGS_M >= floor_down_m;
    if (touches && !truth->on_ground)
        truth->mode = VEHICLE_LANDED;
    if (touches && (truth->mode == VEHICLE_LANDED || truth->velocity_mps.z > 0)) {
        truth->position_m.z = floor_down_m - VEHICLE_LEGS_M;
        truth->velocity_mps = truth->spin_radps = (vec3){0, 0, 0};
    }
    /* It has taken off once its feet are well clear. */
    truth->on_ground =
        touches || (truth->on_ground && truth->position_m.z + VEHICLE_LEGS_M > floor_down_m - 0.05);
}

void vehicle_step(sim_vehicle *vehicle, double floor_down_m)
{
    vehicle_state *truth = &vehicle->truth;
    wander_step(&vehicle->gust, gust_s, &vehicle->random);
    wander_step(&vehicle->drift, drift_s, &vehicle->random);
    wander_step(&vehicle->velocity_error, velocity_error_s, &vehicle->random);
    wander_step(&vehicle->attitude_error, attitude_error_s, &vehicle->random);
    vehicle->wind_mps = wind_at(vehicle, floor_down_m - truth->position_m.z);
    const vehicle_order order = order_in_force(vehicle);
    if (!truth->on_ground || order.velocity_mps.z < 0)
        fly(vehicle, &order, floor_down_m);
    else
        vehicle->held_m = vehicle->estimate.position_m;
    truth->mount_deg +=
        limited(vehicle->mount_order_deg - truth->mount_deg, most_mount_dps * VEHICLE_STEP_S);
    truth->time_s = (double)++vehicle->steps * VEHICLE_STEP_S;
    truth->battery = fmax(vehicle->traits.battery_s - truth->time_s, 0) / full_battery_s;
    if (truth->battery == 0)
        vehicle_land(vehicle);
    estimate(vehicle);
}
