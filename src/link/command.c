#include "link/session.h"

enum { MAX_TRIES = 5 };

void command_send(vehicle_link *link, mavlink_command_long_t message)
{
    message.target_system = link->vehicle.system_id;
    message.target_component = link->autopilot_component;
    (void)SESSION_SEND(link, command_long, &message);
}

void command_start(vehicle_link *link, link_command *command, mavlink_command_long_t message,
                   double patience_s)
{
    *command = (link_command){.state = COMMAND_PENDING,
                              .message = message,
                              .patience_s = patience_s,
                              .sent_s = -INFINITY};
    command_repeat(link, command);
}

void command_repeat(vehicle_link *link, link_command *command)
{
    if (command->state != COMMAND_PENDING || link->now_s - command->sent_s < command->patience_s)
        return;
    if (command->tries == MAX_TRIES) {
        command->state = COMMAND_UNANSWERED;
        return;
    }
    command->message.confirmation = command->tries++;
    command->sent_s = link->now_s;
    command_send(link, command->message);
}

void command_answer(link_command *command, const mavlink_command_ack_t *answer)
{
    if (command->state == COMMAND_PENDING && answer->command == command->message.command &&
        answer->result != MAV_RESULT_IN_PROGRESS)
        command->state = answer->result == MAV_RESULT_ACCEPTED ? COMMAND_ACCEPTED : COMMAND_REFUSED;
}
