/* Finds each still of a listing in the telemetry, by its name or its capture time. */
#ifndef ALIGHT_INPUT_MATCHING_H
#define ALIGHT_INPUT_MATCHING_H

#include "input/listing.h"

/* Replaces each still's pose by the log's, or gives it a refusal. */
void matching_apply(GArray *items, const telemetry_log *log);

#endif
