/* What a long job calls as it goes, with or without a bar. False asks it to stop. */
#ifndef ALIGHT_CLI_PROGRESS_H
#define ALIGHT_CLI_PROGRESS_H

#include <stdbool.h>

bool progress_shown(double share, long done);
bool progress_quiet(double share, long done);

#endif
