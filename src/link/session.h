/* What the files of src/link share: the link's state, and each part's entry points. */
#ifndef ALIGHT_LINK_SESSION_H
#define ALIGHT_LINK_SESSION_H

#include "base/text.h"
#include "link/clock.h"
#include "link/link.h"
#include "link/port.h"
#include "link/wire.h"

enum { OWN_COMPONENT = MAV_COMP_ID_ONBOARD_COMPUTER };
enum { MAX_POSES = 256, MAX_PARAMETERS = 64, MAX_TIME_REQUESTS = 16 };

typedef enum {
    COMMAND_IDLE,
    COMMAND_PENDING,
    COMMAND_ACCEPTED,
    COMMAND_REFUSED,
    COMMAND_UNANSWERED
} command_state;

/* A command that is sent until it is answered. An answer names only the command's number, so no two
 * of these carry the same one. */
typedef struct {
    command_state state;
    mavlink_command_long_t message;
    double patience_s, sent_s;
    int tries;
} link_command;

typedef struct {
    link_command command;
    size_t next; /* in the list of streams */
    bool some_unanswered;
    double finished_s; /* when the list was last gone through */
} stream_state;

typedef struct {
    link_pose poses[MAX_POSES];
    unsigned long poses_put, poses_taken;
    double counted_since_s;
    int attitudes, positions;
    uint32_t position_ms;  /* the last one's own stamp */
    bool position_invalid; /* says PX4's estimator */
    bool has_reset_counter;
    uint8_t reset_counter;
} telemetry_state;

typedef struct {
    link_clock clock;
    int64_t asked_ns[MAX_TIME_REQUESTS];
    unsigned asked_count;
    double asked_s;
} timesync_state;

typedef enum { TAKE_OFF_UNASKED, TAKE_OFF_ARMING, TAKE_OFF_CLIMBING } take_off_stage;

typedef struct {
    link_command command; /* arm, take off, Land or Hold */
    const char *command_name;
    bool has_mode;
    uint32_t custom_mode;
    bool needs_switch;   /* the present spell in GUIDED is no offer */
    bool sticks_centred; /* at some time since control was given */
    bool offer_used, land_asked, hold_due;
    take_off_stage take_off;
    double parting_until_s; /* after letting go, standstill is sent until then */
    double setpoint_s, mode_asked_s;
} control_state;

typedef struct {
    link_command command;
    bool claimed, refused;
    double asked_deg;
    mat3 attitude; /* of the gimbal's forward, right and down */
    bool on_body, from_north;
    double reported_s;
} gimbal_state;

typedef struct {
    char name[MAVLINK_MSG_PARAM_VALUE_FIELD_PARAM_ID_LEN + 1];
    link_parameter state;
    double value, asked_s;
    int tries;
} parameter_entry;

/* The guide's last change, which is told to the pilot when its turn comes. */
typedef struct {
    short_text text;
    link_severity severity;
    int repeats;
    double due_s;
} notice_state;

struct vehicle_link {
    link_options options;
    link_port *port;
    wire_reader reader;
    mavlink_status_t encoder;
    mavlink_message_t outgoing;
    double now_s, heartbeat_sent_s;
    double heard_s; /* the autopilot's last packet */
    uint8_t own_system, autopilot_component, sequence;
    bool told_of_stranger;
    uint16_t text_id;
    link_vehicle vehicle;
    stream_state streams;
    telemetry_state telemetry;
    timesync_state timesync;
    control_state control;
    gimbal_state gimbal;
    notice_state notice;
    parameter_entry parameters[MAX_PARAMETERS];
    int parameter_count;
};

/* link.c */
#define SESSION_SEND(link, name, payload)                                                          \
    (mavlink_msg_##name##_encode_status((link)->own_system, OWN_COMPONENT, &(link)->encoder,       \
                                        &(link)->outgoing, payload),                               \
     session_transmit(link))
bool session_transmit(vehicle_link *link);                      /* the outgoing message */
bool session_may(const vehicle_link *link, link_rights rights); /* and there is a vehicle */
__attribute__((format(printf, 2, 3))) void session_news(vehicle_link *link, const char *format,
                                                        ...);
void session_restarted(vehicle_link *link);

/* True, and *last_s becomes now, once in each period. */
bool session_due(const vehicle_link *link, double *last_s, double period_s);

static inline uint32_t session_time_ms(const vehicle_link *link)
{
    return (uint32_t)(int64_t)(link->now_s * 1e3);
}

/* command.c */
void command_send(vehicle_link *link, mavlink_command_long_t message); /* once, unheeded */
void command_start(vehicle_link *link, link_command *command, mavlink_command_long_t message,
                   double patience_s);
void command_repeat(vehicle_link *link, link_command *command);
void command_answer(link_command *command, const mavlink_command_ack_t *answer);

/* streams.c */
void streams_restart(vehicle_link *link);
void streams_poll(vehicle_link *link);

/* timesync.c */
void timesync_hear(vehicle_link *link, const mavlink_message_t *message);
void timesync_poll(vehicle_link *link);
double timesync_stamp(vehicle_link *link, uint32_t time_boot_ms); /* on our clock */

/* telemetry.c */
void telemetry_forget(vehicle_link *link);
void telemetry_hear(vehicle_link *link, const mavlink_message_t *message);
void telemetry_poll(vehicle_link *link);

/* sticks.c */
void sticks_hear(vehicle_link *link, const mavlink_message_t *message);

/* control.c */
void control_hear_heartbeat(vehicle_link *link, const mavlink_heartbeat_t *heartbeat);
void control_hear_sticks(vehicle_link *link);
void control_hear_restart(vehicle_link *link);
void control_hear_silence(vehicle_link *link, double silent_s);
void control_poll(vehicle_link *link);

/* gimbal.c */
void gimbal_hear(vehicle_link *link, const mavlink_message_t *message);
euler_angles gimbal_mount(const vehicle_link *link, euler_angles body);

/* parameters.c */
void parameters_hear(vehicle_link *link, const mavlink_message_t *message);
void parameters_poll(vehicle_link *link);
double parameters_value_or(vehicle_link *link, const char *name, double fallback);

#endif
