/* Turns Ctrl-C and its kin into a request to stop, so that outputs can be finished. A second one
 * ends the program at once. */
#ifndef ALIGHT_CLI_SIGNALS_H
#define ALIGHT_CLI_SIGNALS_H

#include <stdbool.h>

void signals_catch(void);
void signals_release(void); /* from here on the first one ends the program too */
bool signals_want_stop(void);

/* Ends the program by the signal that was caught, if any: only that stops a shell's loop too. */
void signals_pass_on(void);

#endif
