/* The two files that a flight leaves: the guide's every step as JSON lines (docs/land.md), and the
 * link's packets as a .tlog. No fault of the disk stops a flight. For one thread at a time. */
#ifndef ALIGHT_MISSION_FLIGHT_LOG_H
#define ALIGHT_MISSION_FLIGHT_LOG_H

#include <alight/guide.h>

#include <jansson.h>

#define FLIGHT_LOG_FORMAT "alight-flight"
enum { FLIGHT_LOG_VERSION = 1 };

typedef struct flight_log flight_log;

/* Makes the folder, and two new files named after the time. Never NULL: ask flight_log_fault. */
flight_log *flight_log_open(const char *folder, const alight_guide_options *options,
                            const alight_options *limits);

const char *flight_log_path(const flight_log *log); /* NULL if it could not be made */

void flight_log_packet(flight_log *log, const uint8_t *bytes, size_t size);
void flight_log_event(flight_log *log, const json_t *event);

/* Also sends everything so far on its way to the disk. */
void flight_log_step(flight_log *log, const alight_guide_input *input,
                     const alight_guide_output *output);

/* Whether anything is being lost, and then why. */
bool flight_log_fault(flight_log *log, alight_error *error);

/* False, with the reason, if anything was lost. */
bool flight_log_close(flight_log *log, alight_error *error);

#endif
