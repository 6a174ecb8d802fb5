/* The guide's limits, as options of the commands that fly. */
#ifndef ALIGHT_CLI_GUIDE_ARGUMENTS_H
#define ALIGHT_CLI_GUIDE_ARGUMENTS_H

#include "cli/limit_arguments.h"
#include <alight/guide.h>

limit_arguments limit_arguments_of_guide(alight_guide_options *options);

#endif
