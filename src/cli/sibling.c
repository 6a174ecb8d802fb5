/* The entry point of a command that is a program of its own. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    static char name[] = G_STRINGIFY(ALIGHT_COMMAND);
    argv[0] = name;
    signals_catch();
    const int status = G_PASTE(command_, ALIGHT_COMMAND)(argv);
    return status == EXIT_DONE && console_is_broken() ? EXIT_FAILED : status;
}
