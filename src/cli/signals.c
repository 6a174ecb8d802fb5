#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int caught; /* the handler may run on any thread */

static void on_signal(int number)
{
    caught = number;
}

static void handle_stops(void (*handler)(int))
{
    const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction once = {.sa_handler = handler,
                                   .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        struct sigaction before;
        if (sigaction(stops[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* nohup */
            sigaction(stops[i], &once, NULL);
    }
}

void signals_catch(void)
{
    handle_stops(on_signal);
    /* A closed pipe and a file size limit become failed writes. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void signals_release(void)
{
    handle_stops(SIG_DFL);
    signals_pass_on();
}

bool signals_want_stop(void)
{
    return caught != 0;
}

void signals_pass_on(void)
{
    if (caught)
        (void)raise(caught);
}
