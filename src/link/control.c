/* Who has the vehicle, and the setpoints and commands that only its holder may send. The guide
 * keeps the same rule; it is kept here too, so that no fault above can take a vehicle back. */
#include "link/modes.h"
#include "link/session.h"

static const double PATIENCE_S = 1.0;
static const double FRESH_MODE_S = 0.4; /* an older heartbeat may hide a takeover */
static const double USUAL_OFFBOARD_LOSS_S = 1.0;
static const double MODE_POLL_S = 0.25, PARTING_S = 1.0, STANDSTILL_S = 0.05;
static const double MAX_SPEED_MPS = 50.0, MAX_TURN_DPS = 360.0; /* beyond these it is a fault */

enum {
    VELOCITY_AND_YAW_RATE = POSITION_TARGET_TYPEMASK_X_IGNORE | POSITION_TARGET_TYPEMASK_Y_IGNORE |
                            POSITION_TARGET_TYPEMASK_Z_IGNORE | POSITION_TARGET_TYPEMASK_AX_IGNORE |
                            POSITION_TARGET_TYPEMASK_AY_IGNORE |
                            POSITION_TARGET_TYPEMASK_AZ_IGNORE | POSITION_TARGET_TYPEMASK_YAW_IGNORE
};

/* A yaw rate is always given: without one ArduPilot turns to face the way that it flies. */
static void send_setpoint(vehicle_link *link, vec3 velocity_ned_mps, double yaw_rate_dps)
{
    const mavlink_set_position_target_local_ned_t setpoint = {
        .time_boot_ms = session_time_ms(link),
        .target_system = link->vehicle.system_id,
        .target_component = link->autopilot_component,
        .coordinate_frame = MAV_FRAME_LOCAL_NED,
        .type_mask = VELOCITY_AND_YAW_RATE,
        .vx = (float)velocity_ned_mps.x,
        .vy = (float)velocity_ned_mps.y,
        .vz = (float)velocity_ned_mps.z,
        .yaw_rate = (float)(yaw_rate_dps * RAD_PER_DEG)};
    (void)SESSION_SEND(link, set_position_target_local_ned, &setpoint);
}

static void send_standstill(vehicle_link *link)
{
    send_setpoint(link, (vec3){0, 0, 0}, 0);
}

static bool is_ours(const vehicle_link *link)
{
    return link->vehicle.control == LINK_CONTROL_OURS;
}

static bool follows_setpoints(const vehicle_link *link)
{
    return is_ours(link) && link->vehicle.mode == LINK_MODE_GUIDED;
}

static bool is_steered(const vehicle_link *link)
{
    return follows_setpoints(link) && link->control.offer_used && link->vehicle.armed;
}

static bool mode_is_fresh(const vehicle_link *link)
{
    return link->now_s - link->vehicle.heartbeat_time_s < FRESH_MODE_S;
}

static void start_command(vehicle_link *link, const char *name, mavlink_command_long_t message)
{
    link->control.command_name = name;
    command_start(link, &link->control.command, message, PATIENCE_S);
}

static void ask_for_mode(vehicle_link *link, const char *name, uint32_t custom_mode)
{
    const bool px4 = link->vehicle.autopilot == LINK_PX4;
    start_command(link, name,
                  (mavlink_command_long_t){.command = MAV_CMD_DO_SET_MODE,
                                           .param1 = MAV_MODE_FLAG_CUSTOM_MODE_ENABLED,
                                           .param2 = px4 ? custom_mode >> 16 & 0xFF : custom_mode,
                                           .param3 = px4 ? custom_mode >> 24 : 0});
}

static uint32_t land_mode(const vehicle_link *link)
{
    return link->vehicle.autopilot == LINK_PX4 ? PX4_LAND : COPTER_LAND;
}

static void stop_commanding(vehicle_link *link)
{
    link->control.command.state = COMMAND_IDLE;
    link->control.parting_until_s = -INFINITY;
    link->control.hold_due = false;
}

static void end_control(vehicle_link *link, const char *why, bool overridden)
{
    if (is_steered(link))
        send_standstill(link); /* or the last velocity would last until the time-out */
    if (is_ours(link))
        session_news(link, "control has ended: %s", why);
    stop_commanding(link);
    link->vehicle.control = LINK_CONTROL_ENDED;
    link->vehicle.why_ended = why;
    link->vehicle.overridden = overridden;
}

/* An offer that was never used may be made again, as when a switch passes GUIDED on the ground. */
static void lose_control(vehicle_link *link, const char *why)
{
    if (link->control.offer_used) {
        end_control(link, why, true);
        return;
    }
    link->vehicle.control = LINK_CONTROL_WAITING;
    link->control.needs_switch = link->vehicle.mode == LINK_MODE_GUIDED || link->vehicle.failsafe;
    link->control.sticks_centred = false;
}

/* ---- What the vehicle says ---- */

/* The mode of a failsafe is not the pilot's choice: PX4 goes back to OFFBOARD once it clears. */
static void await_offer(vehicle_link *link, bool first)
{
    link_vehicle *vehicle = &link->vehicle;
    control_state *state = &link->control;
    if (vehicle->mode != LINK_MODE_GUIDED || vehicle->failsafe)
        state->needs_switch = vehicle->failsafe;
    if (vehicle->mode != LINK_MODE_GUIDED)
        return;
    if (!state->needs_switch)
        vehicle->control = LINK_CONTROL_OURS;
    else if (first)
        session_news(link, "to give control, switch out of %s and back", vehicle->mode_name);
}

void control_hear_heartbeat(vehicle_link *link, const mavlink_heartbeat_t *heartbeat)
{
    link_vehicle *vehicle = &link->vehicle;
    control_state *state = &link->control;
    const bool changed = !state->has_mode || heartbeat->custom_mode != state->custom_mode;
    const bool was_armed = vehicle->armed;
    state->has_mode = true;
    state->custom_mode = heartbeat->custom_mode;
    vehicle->armed = heartbeat->base_mode & MAV_MODE_FLAG_SAFETY_ARMED;
    vehicle->failsafe = heartbeat->system_status == MAV_STATE_CRITICAL ||
                        heartbeat->system_status == MAV_STATE_EMERGENCY ||
                        heartbeat->system_status == MAV_STATE_FLIGHT_TERMINATION;
    if (changed) {
        modes_describe(vehicle, heartbeat->custom_mode);
        session_news(link, "the vehicle is in %s", vehicle->mode_name);
    }
    if (changed || vehicle->failsafe)
        stop_commanding(link);

    const bool asked_for = state->land_asked && heartbeat->custom_mode == land_mode(link);
    if (vehicle->control == LINK_CONTROL_WAITING && session_may(link, LINK_GUIDE))
        await_offer(link, changed);
    else if (!is_ours(link))
        return;
    else if (was_armed && !vehicle->armed && state->offer_used)
        end_control(link, "the vehicle has disarmed", !state->land_asked);
    else if (vehicle->failsafe)
        lose_control(link, "the autopilot is in a failsafe");
    else if (changed && !asked_for)
        lose_control(link, "the flight mode was changed");
}

/* A stick that is still off centre as the pilot switches over is no takeover. */
void control_hear_sticks(vehicle_link *link)
{
    if (!is_ours(link))
        return;
    if (!link->vehicle.sticks_moved)
        link->control.sticks_centred = true;
    else if (link->control.sticks_centred && link->vehicle.armed)
        lose_control(link, "the pilot moved the sticks");
}

void control_hear_restart(vehicle_link *link)
{
    stop_commanding(link);
    if (is_ours(link))
        lose_control(link, "the autopilot has restarted");
    link->control.needs_switch = true;
}

/* PX4's failsafe for lost setpoints clears with the next one, maybe before a heartbeat shows it. */
void control_hear_silence(vehicle_link *link, double silent_s)
{
    if (link->vehicle.autopilot != LINK_PX4 || !session_may(link, LINK_GUIDE))
        return;
    const double timeout_s = parameters_value_or(link, "COM_OF_LOSS_T", USUAL_OFFBOARD_LOSS_S);
    if (is_steered(link) && !(silent_s <= timeout_s))
        lose_control(link, "the link was lost");
}

/* Both autopilots take a companion's mode over the pilot's, so a command is repeated only on a
 * heartbeat, which shows that nothing has changed. */
static void follow_command(vehicle_link *link)
{
    control_state *state = &link->control;
    link_command *command = &state->command;
    const bool launching = command->message.command != MAV_CMD_DO_SET_MODE;
    if (command->message.command == MAV_CMD_NAV_TAKEOFF && link->vehicle.ground > LINK_ON_GROUND)
        command->state = COMMAND_IDLE; /* it is done, and a repeat is refused */
    if (link->vehicle.heartbeat_time_s == link->now_s)
        command_repeat(link, command);
    if (command->state != COMMAND_REFUSED && command->state != COMMAND_UNANSWERED)
        return;
    short_text text = {0};
    text_add(&text, "the autopilot %s the command to %s",
             command->state == COMMAND_REFUSED ? "refused" : "did not answer", state->command_name);
    command->state = COMMAND_IDLE;
    session_news(link, "%s", text.bytes);
    (void)link_send_text(link, LINK_WARNING, text.bytes);
    if (launching)
        end_control(link, "the vehicle would not take off", true);
}

void control_poll(vehicle_link *link)
{
    control_state *state = &link->control;
    follow_command(link);
    if (state->hold_due && mode_is_fresh(link)) {
        state->hold_due = false;
        ask_for_mode(link, "hold", PX4_HOLD);
    }
    if (link->now_s < state->parting_until_s && session_due(link, &state->setpoint_s, STANDSTILL_S))
        send_standstill(link);
    /* PX4 sends no heartbeat for a change of mode, and lets nobody set its rate. */
    if ((is_ours(link) || state->hold_due) && link->vehicle.autopilot == LINK_PX4 &&
        session_due(link, &state->mode_asked_s, MODE_POLL_S))
        command_send(link, (mavlink_command_long_t){.command = MAV_CMD_REQUEST_MESSAGE,
                                                    .param1 = MAVLINK_MSG_ID_HEARTBEAT});
}

/* ---- What the caller asks ---- */

void link_stand_by(vehicle_link *link)
{
    const link_vehicle *vehicle = &link->vehicle;
    /* In an OFFBOARD that is not ours, setpoints would hide from PX4 that nobody flies it; in the
     * failsafe that follows, they would bring that OFFBOARD back. */
    const bool may_be_offered = vehicle->control == LINK_CONTROL_WAITING &&
                                vehicle->mode != LINK_MODE_GUIDED && !vehicle->failsafe;
    if (vehicle->autopilot == LINK_PX4 && session_may(link, LINK_GUIDE) &&
        (may_be_offered || follows_setpoints(link)))
        send_standstill(link);
}

void link_fly(vehicle_link *link, vec3 velocity_ned_mps, double yaw_rate_dps)
{
    if (!follows_setpoints(link))
        return;
    link->control.offer_used = true;
    const bool sane =
        vec3_norm(velocity_ned_mps) <= MAX_SPEED_MPS && fabs(yaw_rate_dps) <= MAX_TURN_DPS;
    /* Any climb would make PX4 take off. */
    if (link->vehicle.ground == LINK_ON_GROUND && link->control.take_off == TAKE_OFF_UNASKED)
        velocity_ned_mps.z = fmax(velocity_ned_mps.z, 0);
    if (sane)
        send_setpoint(link, velocity_ned_mps, yaw_rate_dps);
    else
        send_standstill(link);
}

/* PX4 climbs by setpoints. ArduPilot has a command, which any setpoint would cancel. */
void link_take_off(vehicle_link *link, double height_m, double climb_mps)
{
    const link_vehicle *vehicle = &link->vehicle;
    control_state *state = &link->control;
    if (!follows_setpoints(link) || !session_may(link, LINK_LAUNCH) || !(height_m > 0)) {
        link_stand_by(link);
        return;
    }
    state->offer_used = true;
    if (state->take_off == TAKE_OFF_UNASKED && vehicle->ground == LINK_ON_GROUND &&
        mode_is_fresh(link)) {
        state->take_off = TAKE_OFF_ARMING;
        if (!vehicle->armed)
            start_command(
                link, "arm",
                (mavlink_command_long_t){.command = MAV_CMD_COMPONENT_ARM_DISARM, .param1 = 1});
    }
    if (state->take_off == TAKE_OFF_ARMING && vehicle->armed) {
        state->take_off = TAKE_OFF_CLIMBING;
        state->command.state = COMMAND_IDLE;
        if (vehicle->autopilot == LINK_ARDUPILOT)
            start_command(link, "take off",
                          (mavlink_command_long_t){.command = MAV_CMD_NAV_TAKEOFF,
                                                   .param7 = (float)height_m});
    }
    if (vehicle->autopilot == LINK_PX4)
        link_fly(link, (vec3){0, 0, state->take_off == TAKE_OFF_CLIMBING ? -climb_mps : 0}, 0);
}

void link_land(vehicle_link *link, vec3 velocity_ned_mps, double yaw_rate_dps)
{
    link_fly(link, velocity_ned_mps, yaw_rate_dps);
    if (!follows_setpoints(link) || link->control.land_asked || !mode_is_fresh(link))
        return;
    link->control.land_asked = true;
    ask_for_mode(link, "land", land_mode(link));
}

void link_withdraw_land(vehicle_link *link)
{
    if (!follows_setpoints(link) || !link->control.land_asked)
        return;
    link->control.land_asked = false;
    link->control.command.state = COMMAND_IDLE;
}

/* ArduPilot holds unaided in GUIDED, and stops sooner there than in BRAKE. PX4 is sent to Hold;
 * indoors it refuses that, and is then held by setpoints for as long as the link is polled. */
void link_let_go(vehicle_link *link)
{
    if (link->vehicle.control == LINK_CONTROL_ENDED)
        return;
    const bool flying = is_steered(link);
    end_control(link, "Alight has let go", false);
    if (!flying)
        return;
    const bool px4 = link->vehicle.autopilot == LINK_PX4;
    link->control.parting_until_s = px4 ? INFINITY : link->now_s + PARTING_S;
    link->control.hold_due = px4;
}
