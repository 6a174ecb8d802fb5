/* A multirotor under its own autopilot, in wind, as a companion computer meets it: orders go in,
 * and noisy telemetry comes out. It knows no scene. All is north, east, down. docs/fly.md has the
 * model. A vehicle is plain data: copy it to replay it. */
#ifndef ALIGHT_SIM_VEHICLE_VEHICLE_H
#define ALIGHT_SIM_VEHICLE_VEHICLE_H

#include "base/random.h"
#include "geometry/attitude.h"

#define VEHICLE_STEP_S 0.01
#define VEHICLE_LEGS_M 0.15  /* from the camera, which is at its centre, down to its feet */
#define VEHICLE_RADIUS_M 0.3 /* to the propellers' tips */

typedef struct {
    double tilt_lag_s, thrust_lag_s; /* from the autopilot's demand to the airframe */
    double velocity_gain_per_s;      /* of the autopilot's loop, which also integrates */
    double drag_per_s;               /* acceleration for each m/s of airspeed */
    double timeout_s;                /* after which the autopilot drops an order, and holds */
    double wind_mps, wind_from_deg;  /* the mean */
    double gust_mps;                 /* the most that the wind reaches */
    double drift_m, height_drift_m;  /* RMS errors of the estimate, which wander slowly */
    double velocity_noise_mps, tilt_error_deg, yaw_error_deg;
    double battery_s; /* of flight left at the start */
    uint64_t seed;    /* of the gusts and the errors */
} vehicle_traits;

/* Outdoors on GPS with gusts of up to 5 m/s, or indoors on optical flow in a draught. */
vehicle_traits vehicle_traits_random(random_stream *random, bool indoors);

typedef enum {
    VEHICLE_GUIDED, /* follows orders, and holds its place without one */
    VEHICLE_LAND,   /* holds its place and sinks, whatever it is told */
    VEHICLE_LANDED
} vehicle_mode;

typedef struct {
    double time_s;
    vec3 position_m, velocity_mps;
    euler_angles attitude;
    vec3 spin_radps;  /* about north, east and down */
    double mount_deg; /* the camera's pitch on the body: 0 looks down, 90 forward */
    double battery;   /* the share of a full one that is left */
    bool on_ground;
    vehicle_mode mode;
} vehicle_state;

typedef struct {
    vec3 velocity_mps;
    double yaw_deg, yaw_rate_dps; /* a heading to turn to; or, if that is NAN, a rate */
} vehicle_order;

/* A value that wanders about 0 with a deviation of 1. */
typedef struct {
    vec3 rough, smooth;
} vehicle_wander;

typedef struct {
    vehicle_state truth;
    vehicle_state estimate; /* the autopilot's, which it flies by and reports */
    vec3 wind_mps;
    /* The rest is private. */
    vehicle_traits traits;
    random_stream random;
    vehicle_wander gust, drift, velocity_error, attitude_error;
    vehicle_order order;
    double ordered_s, mount_order_deg;
    vec3 wanted_mps, held_m, integral_mps2, thrust_mps2, lean_rate_mps3;
    double yaw_rate_dps;
    long steps;
} sim_vehicle;

/* Hovering in the wind, or armed and standing with its camera at position_m. */
sim_vehicle vehicle_start(const vehicle_traits *traits, vec3 position_m, double yaw_deg,
                          double mount_deg, bool on_ground);

/* On the ground, an order to climb takes off. */
void vehicle_command(sim_vehicle *vehicle, vehicle_order order);
void vehicle_tilt_camera(sim_vehicle *vehicle, double mount_deg);
void vehicle_land(sim_vehicle *vehicle);

/* Advances by VEHICLE_STEP_S. The feet stop at floor_down_m, the surface under the vehicle. */
void vehicle_step(sim_vehicle *vehicle, double floor_down_m);

#endif
