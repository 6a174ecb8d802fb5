/* The conversation with one autopilot, ArduPilot Copter or PX4, in MAVLink 2.
 *
 * Nothing here blocks once the link is open, and nothing reads a clock: every now_s is seconds on
 * one steady clock of the caller's, and so is every time that comes back. One thread at a time.
 * What is not known is NAN. */
#ifndef ALIGHT_LINK_LINK_H
#define ALIGHT_LINK_LINK_H

#include "base/vec.h"
#include "geometry/attitude.h"
#include <alight/alight.h>

typedef struct vehicle_link vehicle_link;

/* ---- Opening ---- */

/* What the link may send. It drops anything above its rights, whoever asks. */
typedef enum {
    LINK_OBSERVE, /* heartbeat, time, requests for telemetry and parameters */
    LINK_ADVISE,  /* and landing targets, range, status text and the camera's tilt */
    LINK_GUIDE,   /* and setpoints and modes, once the pilot has given control */
    LINK_LAUNCH   /* and arming and take-off */
} link_rights;

typedef struct {
    link_rights rights;
    int system_id; /* of the one vehicle to obey; 0 takes the first that is heard */
    /* Control is not offered by a vehicle that is in GUIDED or OFFBOARD already when it is first
     * heard. For a program that starts, or starts again, with nobody at the keyboard. */
    bool await_switch;
    bool send_range; /* DISTANCE_SENSOR is wanted */
    bool tilting;    /* the camera is on the autopilot's gimbal */
    /* Both optional, and called only from inside this header's functions. */
    void (*on_packet)(void *context, bool sent, const uint8_t *bytes, size_t size);
    void (*on_news)(void *context, const char *line); /* for people; printable ASCII */
    void *context;
} link_options;

/* url is one of link/url.h's forms. ALIGHT_BAD_INPUT for a wrong one, ALIGHT_IO_ERROR for a device
 * or port that cannot be had. A TCP server that is not there yet is no error. */
alight_status link_open(const char *url, const link_options *options, vehicle_link **out,
                        alight_error *error);
void link_close(vehicle_link *link); /* accepts NULL */

const char *link_name(const vehicle_link *link); /* in full, such as udpin:127.0.0.1:14550 */

/* Readable when link_poll has something to read. It changes on a reconnect, and is -1 meanwhile. */
int link_descriptor(const vehicle_link *link);

/* Reads what has come, and sends what is due. Call it as soon as the descriptor is readable, since
 * the clocks are matched by round trips, and at least 20 times a second. */
void link_poll(vehicle_link *link, double now_s);

/* ---- The vehicle ---- */

typedef enum { LINK_NO_AUTOPILOT, LINK_ARDUPILOT, LINK_PX4 } link_autopilot;

typedef enum {
    LINK_MODE_OTHER,
    LINK_MODE_GUIDED, /* GUIDED, or OFFBOARD */
    LINK_MODE_LAND
} link_mode;

typedef enum {
    LINK_CONTROL_WAITING, /* for the pilot to switch to GUIDED or OFFBOARD */
    LINK_CONTROL_OURS,
    LINK_CONTROL_ENDED /* for good: a takeover, a fault, a landing, letting go */
} link_control;

typedef enum {
    LINK_GROUND_UNKNOWN,
    LINK_ON_GROUND,
    LINK_TAKING_OFF,
    LINK_IN_AIR,
    LINK_LANDING
} link_ground;

typedef struct {
    double time_s; /* when the attitude held */
    euler_angles attitude;
    euler_angles mount; /* as in alight_pose, from a gimbal's report */
    double position_time_s;
    vec3 position_ned_m, velocity_ned_mps;
    unsigned resets; /* counts reboots and the estimator's jumps: drop stored places on a change */
} link_pose;

typedef struct {
    link_autopilot autopilot;
    int system_id;
    char version[16];    /* such as 4.7.0; empty until it is known */
    bool connected;      /* its heartbeat is fresh */
    bool clock_matched;  /* poses carry the autopilot's own stamps, and not their arrival */
    double round_trip_s; /* the best of late */
    bool armed, failsafe;
    link_ground ground;
    link_mode mode;
    char mode_name[24];
    link_control control;
    const char *why_ended; /* a static phrase, with LINK_CONTROL_ENDED */
    bool overridden;       /* it ended by neither a landing nor link_let_go */
    bool sticks_moved;     /* roll or pitch is off centre now */
    link_pose pose;        /* the newest */
    double heartbeat_time_s;
    double attitude_hz, position_hz; /* as they arrive */
    double battery_share;            /* left, 0 to 1 */
    unsigned long packets, lost_packets, strangers_packets, garbage_bytes;
} link_vehicle;

const link_vehicle *link_state(const vehicle_link *link); /* lives as long as the link */
const char *link_autopilot_name(link_autopilot autopilot);

/* Takes the oldest pose not yet taken; there is one for each attitude and each position. */
bool link_next_pose(vehicle_link *link, link_pose *pose);

/* ---- Advice. Each says whether it was sent. ---- */

/* Where the pad is now, in both forms, since the autopilots differ: from the vehicle's centre in
 * its forward, right and down, and in the poses' frame. */
bool link_send_target(vehicle_link *link, vec3 body_m, vec3 ned_m);

/* Along the body's down axis. Only ever a measurement that does not rest on the autopilot's. */
bool link_send_range(vehicle_link *link, double range_m);

typedef enum { LINK_NOTICE, LINK_WARNING, LINK_CRITICAL } link_severity;

/* For the pilot's ground station, after "Alight: ". Long text goes in several parts. */
bool link_send_text(vehicle_link *link, link_severity severity, const char *text);

/* Asks a gimbal for this mount pitch: 0 looks down, 90 forward. Call it as often as you like. */
void link_tilt_camera(vehicle_link *link, double mount_pitch_deg);

/* ---- Control ---- */

/* Call one of these four at every step. All but the first need LINK_CONTROL_OURS. */
void link_stand_by(vehicle_link *link); /* PX4 allows OFFBOARD only while setpoints come */
void link_fly(vehicle_link *link, vec3 velocity_ned_mps, double yaw_rate_dps);
void link_take_off(vehicle_link *link, double height_m, double climb_mps); /* arms, once */
/* Asks for Land, and flies at this velocity until the vehicle is in it. */
void link_land(vehicle_link *link, vec3 velocity_ned_mps, double yaw_rate_dps);
/* Stops asking for Land, unless the vehicle is in it. A Land that still comes is a takeover. */
void link_withdraw_land(vehicle_link *link);

/* Ends control for good. A vehicle that was following setpoints is left holding still; keep polling
 * for a second before link_close. */
void link_let_go(vehicle_link *link);

/* ---- Parameters; link/settings.h says what they must be ---- */

typedef enum { LINK_PARAMETER_PENDING, LINK_PARAMETER_KNOWN, LINK_PARAMETER_ABSENT } link_parameter;

/* The first call asks the autopilot; call again after link_poll until it is no longer pending. */
link_parameter link_read_parameter(vehicle_link *link, const char *name, double *value);

#endif
