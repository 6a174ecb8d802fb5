/* What the public API accepts. */
#ifndef ALIGHT_PERCEIVE_CHECKS_H
#define ALIGHT_PERCEIVE_CHECKS_H

#include <alight/alight.h>

typedef struct {
    const char *name;
    double value, lowest, highest;
    bool may_be_unknown;
} check_range;

alight_status check_ranges(const check_range *ranges, size_t count, alight_error *error);

alight_status check_options(const alight_options *options, alight_error *error);

/* last_time_s is NAN before the first frame with a time. */
alight_status check_frame(const alight_frame *frame, double last_time_s, alight_error *error);

#endif
