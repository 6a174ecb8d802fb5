/* libalight's guidance: telemetry and pictures in, setpoints or advice out (docs/guidance.md).
 *
 * The guide is a pure state machine: the same inputs give the same outputs. The pilot joins it to a
 * scanner. Neither reads a clock: all times are seconds on one steady clock of the caller's. A
 * number that is not known is NAN. Positions are in the autopilot's local north-east-down frame. */
#ifndef ALIGHT_GUIDE_H
#define ALIGHT_GUIDE_H

#include <alight/alight.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Options ---- */

typedef enum { ALIGHT_TARGET_PAD, ALIGHT_TARGET_FLAG, ALIGHT_TARGET_SITE } alight_target;

typedef struct {
    alight_target target;
    bool control;  /* false: only advise, which needs ALIGHT_TARGET_PAD */
    bool take_off; /* may arm and take off, once, when control is offered on the ground */
    /* The camera on the body, as in alight_pose, and its lens from the centre of the vehicle. */
    double mount_roll_deg, mount_pitch_deg, mount_yaw_deg;
    double camera_forward_m, camera_right_m, camera_down_m;
    bool tilting;           /* the mount's pitch follows the output's mount_pitch_deg */
    double commit_height_m; /* of the camera over the ground; below it a landing is finished */
    double ceiling_m;       /* never climbs higher over what is below; under 8 means indoors */
    double search_radius_m; /* never goes farther from where it took control */
    double max_speed_mps, max_climb_mps, max_sink_mps;
    double max_hold_s;      /* waits this long at one site; longer outlasts more passers-by */
    double max_flight_s;    /* hands back after this long in control */
    double battery_reserve; /* hands back at this share of a full battery */
    double max_frame_age_s; /* older pictures are dropped, and stop a descent */
    /* How long before its stamp a picture was exposed: a first guess, which the pilot refines
     * unless its deviation is 0. */
    double latency_s, latency_sigma_s;
} alight_guide_options;

/* Advice for a pad, from a fixed camera that looks down, outdoors. */
ALIGHT_API alight_guide_options alight_guide_defaults(void);

/* ---- Input ---- */

typedef enum {
    ALIGHT_MODE_OTHER,   /* the pilot or the autopilot flies */
    ALIGHT_MODE_OFFERED, /* GUIDED or OFFBOARD, with a take-off that the guide asked for */
    ALIGHT_MODE_LAND     /* the autopilot's own landing, whoever asked for it */
} alight_mode;

/* The newest telemetry. Start from alight_vehicle_unknown(). */
typedef struct {
    double attitude_time_s; /* when the attitude was true */
    double roll_deg, pitch_deg, yaw_deg;
    /* A tilting mount's own report, on the body. With NAN it is taken to obey. */
    double mount_roll_deg, mount_pitch_deg, mount_yaw_deg;
    double position_time_s; /* when the position and velocity were true */
    double north_m, east_m, down_m;
    double north_mps, east_mps, down_mps;
    int resets;         /* changes when the local frame jumps, or the autopilot restarts */
    double mode_time_s; /* when the mode was last heard */
    alight_mode mode;
    bool armed;
    bool on_ground;
    bool overridden; /* a failsafe, or the pilot's sticks: final, even if the mode stays */
    double battery;  /* share of a full one, 0 to 1 */
} alight_vehicle;

ALIGHT_API alight_vehicle alight_vehicle_unknown(void);

/* Something that a frame shows or remembers, placed by the pose at exposure. */
typedef struct {
    int id; /* the scanner's; 0 if there is none */
    double north_m, east_m, down_m;
    double radius_m;
    double unseen_s; /* 0 if this frame shows it */
    bool confirmed, proven;
    alight_why veto;
} alight_mark;

enum { ALIGHT_SIGHT_MARKS = 3 };

/* What the guide needs of one frame. The pilot fills it in. */
typedef struct {
    int frame;                      /* counts from 1; 0 before the first */
    double time_s;                  /* of exposure */
    bool frozen;                    /* nothing else in it is believed */
    double north_m, east_m, down_m; /* of the camera, then */
    double half_view;               /* the tangent of half the shorter side's field of view */
    double focal_px;                /* of the picture that is measured */
    double search_range_m;          /* as in alight_result */
    double height_m;
    bool height_measured;
    double pad_height_m; /* as in alight_result */
    double clearance_m;  /* over the tallest measured thing on the output's way */
    double free_m;       /* along that way, for which the ground is measured and well below */
    int held_id;         /* the site that the scanner held */
    alight_mark site;    /* the held one, or else the best */
    int site_missing;    /* alight_missing bits; 0 if it is cleared */
    bool site_on_pad;
    alight_why why_no_site;
    alight_mark pads[ALIGHT_SIGHT_MARKS];  /* the held one, and then the surest and nearest */
    alight_mark flags[ALIGHT_SIGHT_MARKS]; /* the surest and latest */
    alight_mark person;                    /* whose zone is nearest to the target */
} alight_sight;

typedef struct {
    double time_s; /* now; never decreasing */
    alight_vehicle vehicle;
    alight_sight sight; /* the newest, whether or not the guide has had it before */
} alight_guide_input;

/* ---- Output ---- */

typedef enum {
    ALIGHT_STATE_STANDBY, /* waits for control to be offered */
    ALIGHT_STATE_ADVISE,  /* the only state without `control` */
    ALIGHT_STATE_TAKE_OFF,
    ALIGHT_STATE_FIND_FLAG,
    ALIGHT_STATE_TO_FLAG,
    ALIGHT_STATE_SEARCH, /* for a pad or a candidate */
    ALIGHT_STATE_APPROACH,
    ALIGHT_STATE_SURVEY,  /* looks for people around the site, from high enough */
    ALIGHT_STATE_INSPECT, /* measures the site's relief on a low pass */
    ALIGHT_STATE_CENTRE,
    ALIGHT_STATE_DESCEND,
    ALIGHT_STATE_HOLD,
    ALIGHT_STATE_LAND,   /* committed: the autopilot finishes */
    ALIGHT_STATE_LANDED, /* this and the next two are final */
    ALIGHT_STATE_HANDED_BACK,
    ALIGHT_STATE_OVERRIDDEN
} alight_state;

/* Why the guide is in its state, or gives no advice. */
typedef enum {
    ALIGHT_REASON_NONE,
    ALIGHT_REASON_NOT_OFFERED,
    ALIGHT_REASON_ON_GROUND, /* and not allowed to take off */
    ALIGHT_REASON_NO_TELEMETRY,
    ALIGHT_REASON_NO_PICTURES, /* none, stale or frozen */
    ALIGHT_REASON_NO_FLAG,
    ALIGHT_REASON_NO_TARGET,
    ALIGHT_REASON_LOST,
    ALIGHT_REASON_PERSON,
    ALIGHT_REASON_UNSAFE, /* the output's `why` says how */
    ALIGHT_REASON_NOT_CLEARED,
    ALIGHT_REASON_OFF_CENTRE,
    ALIGHT_REASON_BATTERY,
    ALIGHT_REASON_TIME,
    ALIGHT_REASON_TAKEOVER
} alight_reason;

/* What the autopilot is to do. Each is repeated at every step for as long as it applies. */
typedef enum {
    ALIGHT_COMMAND_NONE,     /* send no setpoint and no mode */
    ALIGHT_COMMAND_READY,    /* not in control; PX4 needs setpoints of zero to allow OFFBOARD */
    ALIGHT_COMMAND_TAKE_OFF, /* arm, and climb to take_off_m; down_mps is a rate for that */
    ALIGHT_COMMAND_VELOCITY,
    ALIGHT_COMMAND_LAND,     /* switch to Land; until it has, the velocity applies */
    ALIGHT_COMMAND_HAND_BACK /* stop, hold unaided, and tell the pilot loudly */
} alight_command;

typedef struct {
    alight_state state;
    alight_reason reason;
    alight_why why;
    bool changed; /* one of those three differs from the last step's: tell the pilot */
    alight_command command;
    double north_mps, east_mps, down_mps, yaw_rate_dps; /* always finite; clockwise from above */
    double take_off_m;                                  /* above the ground that it stands on */
    double mount_pitch_deg;                             /* for a tilting mount */
    /* The target, if there is one, and the camera's height over it. */
    double target_north_m, target_east_m, target_down_m, height_m;
    /* Send the target as LANDING_TARGET. It is then also given from the vehicle's centre, in the
     * body's axes, as of the input's time: latency and the camera's offset are taken out. */
    bool advise;
    double target_forward_m, target_right_m, target_below_m;
    double
        range_m; /* for DISTANCE_SENSOR, along body down; NAN unless free of telemetry's height */
    /* For the scanner: the site to hold, or 0; and a count that rises when the one held before is
     * to be avoided. */
    int hold_id, avoided;
    double way_north_m, way_east_m; /* the end of the stretch to check for obstacles */
} alight_guide_output;

/* Static strings: one lower-case word for programs, and a phrase for people. */
ALIGHT_API const char *alight_target_name(alight_target target);
ALIGHT_API const char *alight_state_name(alight_state state);
ALIGHT_API const char *alight_command_name(alight_command command);
ALIGHT_API const char *alight_reason_name(alight_reason reason);
ALIGHT_API const char *alight_reason_text(alight_reason reason);
ALIGHT_API bool alight_state_is_final(alight_state state);

/* ---- The guide ---- */

typedef struct alight_guide alight_guide; /* one flight; one thread at a time */

/* Copies options. `limits` are the scanner's: only their numbers are read. On failure *out is
 * NULL. */
ALIGHT_API alight_status alight_guide_create(const alight_guide_options *options,
                                             const alight_options *limits, alight_guide **out,
                                             alight_error *error);
ALIGHT_API void alight_guide_destroy(alight_guide *guide); /* accepts NULL */

enum { ALIGHT_GUIDE_RATE_HZ = 20 };

/* Call at about that rate, whether or not a frame has come. */
ALIGHT_API alight_guide_output alight_guide_step(alight_guide *guide,
                                                 const alight_guide_input *input);

/* Every field of a struct, so that a log can store it and a replay restore it. */
typedef enum { ALIGHT_FIELD_DOUBLE, ALIGHT_FIELD_INT, ALIGHT_FIELD_BOOL } alight_field_type;

typedef struct {
    const char *name; /* as in C, such as "sight.pads[0].id"; NULL ends a list */
    size_t offset;
    alight_field_type type; /* an enum is an int */
} alight_field;

ALIGHT_API const alight_field *alight_guide_option_fields(void);
ALIGHT_API const alight_field *alight_guide_limit_fields(void); /* of alight_options */
ALIGHT_API const alight_field *alight_guide_input_fields(void);
ALIGHT_API const alight_field *alight_guide_output_fields(void);

/* ---- The pilot: a scanner, the history of poses, and a guide ---- */

/* One flight. One thread may be in alight_pilot_see while another senses and steps. */
typedef struct alight_pilot alight_pilot;

ALIGHT_API alight_status alight_pilot_create(const alight_guide_options *options,
                                             const alight_options *scanning, alight_pilot **out,
                                             alight_error *error);
ALIGHT_API void alight_pilot_destroy(alight_pilot *pilot); /* accepts NULL */

/* Call whenever telemetry changes: attitude at 50 Hz and position at 20 Hz, or faster. */
ALIGHT_API void alight_pilot_sense(alight_pilot *pilot, const alight_vehicle *vehicle);

/* What became of a frame. */
typedef struct {
    bool scanned;         /* false: dropped, as stale or out of order, or for want of a pose */
    alight_pose pose;     /* at exposure */
    alight_result result; /* the scanner's, until the next frame */
    double latency_s, latency_sigma_s; /* from exposure to stamp, as measured so far */
} alight_seen;

/* Scans a frame. Of its pose only time_s is read: the camera's stamp, or when the frame arrived.
 * `seen` may be NULL. */
ALIGHT_API alight_status alight_pilot_see(alight_pilot *pilot, const alight_frame *frame,
                                          double now_s, alight_seen *seen, alight_error *error);

/* Steps the guide. `input`, unless NULL, receives what the guide was given, for a log. */
ALIGHT_API alight_guide_output alight_pilot_step(alight_pilot *pilot, double now_s,
                                                 alight_guide_input *input);

/* For alight_scanner_mask, on the thread that sees. */
ALIGHT_API const alight_scanner *alight_pilot_scanner(const alight_pilot *pilot);

#ifdef __cplusplus
}
#endif
#endif
