/* What `alight land` prints: events as they happen, and a last object. */
#ifndef ALIGHT_CLI_LAND_OUTPUT_H
#define ALIGHT_CLI_LAND_OUTPUT_H

#include "mission/replay.h"

/* As it happens, and from a log. The context is a common_arguments. */
void land_print_event(void *context, const json_t *event);
void land_print_logged(void *context, const json_t *event);

void land_print_flight(const json_t *summary, bool json);
void land_print_check(const json_t *summary, bool json);
void land_print_replay(const replay_result *result, bool json);

#endif
