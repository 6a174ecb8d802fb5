#include "page/devtools.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gio/gio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_S = 180 };

struct devtools {
    GSubprocess *child;
    char *profile, *tab_id;
    FILE *replies;
    int socket, last_id;
    json_t *events, *reply;
};

static char *find_browser(void)
{
    const char *const names[] = {g_getenv("ALIGHT_BROWSER"), "chromium", "google-chrome",
                                 "chromium-browser"};
    char *path = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !path; i++)
        path = names[i] ? g_find_program_in_path(names[i]) : NULL;
    return path;
}

/* The browser reads commands from descriptor 3 and answers on 4. It resolves no name. */
static void launch(devtools *link, const char *program)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    assert_int_equal(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), 0);
    link->socket = ends[0];
    link->replies = fdopen(ends[0], "r");
    link->profile = g_dir_make_tmp("alight-browser-XXXXXX", NULL);
    assert_non_null(link->profile);

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_setenv(launcher, "HOME", link->profile, TRUE);
    g_subprocess_launcher_take_fd(launcher, dup(ends[1]), 3);
    g_subprocess_launcher_take_fd(launcher, ends[1], 4);
    g_autofree char *profile = g_strconcat("--user-data-dir=", link->profile, NULL);
    link->child = g_subprocess_launcher_spawn(
        launcher, NULL, program, "--headless", "--remote-debugging-pipe", profile, "--no-sandbox",
        "--no-first-run", "--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions",
        "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND", "--no-startup-window", NULL);
    assert_non_null(link->child);
}

/* Keeps an event. Returns the message's id, or 0 for an event. */
static int receive(devtools *link)
{
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', link->replies) < 0)
        fail_msg("the browser ended, or was silent for %d s", PATIENCE_S);
    json_t *message = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(message);
    const int id = (int)json_integer_value(json_object_get(message, "id"));
    if (id == 0) {
        json_array_append_new(link->events, message);
    } else {
        json_decref(link->reply);
        link->reply = message;
    }
    return id;
}

static void send_command(devtools *link, const char *method, json_t *parameters)
{
    json_auto_t *message = json_pack("{si ss so* ss*}", "id", ++link->last_id, "method", method,
                                     "params", parameters, "sessionId", link->tab_id);
    char *text = json_dumps(message, JSON_COMPACT);
    const size_t size = strlen(text) + 1;
    assert_int_equal(send(link->socket, text, size, MSG_NOSIGNAL), size);
    free(text);
}

json_t *devtools_call(devtools *link, const char *method, json_t *parameters)
{
    send_command(link, method, parameters);
    while (receive(link) != link->last_id)
        continue;
    json_t *result = json_object_get(link->reply, "result");
    if (!result)
        fail_msg("%s: %s", method, json_dumps(link->reply, 0));
    return result;
}

void devtools_await(devtools *link, const char *event)
{
    for (size_t i = 0;; i++) {
        while (i >= json_array_size(link->events))
            receive(link);
        const json_t *method = json_object_get(json_array_get(link->events, i), "method");
        if (g_strcmp0(json_string_value(method), event) == 0)
            return;
    }
}

json_t *devtools_events(const devtools *link)
{
    return link->events;
}

devtools *devtools_start(void)
{
    g_autofree char *program = find_browser();
    if (!program)
        return NULL;
    devtools *link = g_new0(devtools, 1);
    link->events = json_array();
    launch(link, program);
    json_t *target =
        devtools_call(link, "Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    json_t *attached = devtools_call(
        link, "Target.attachToTarget",
        json_pack("{sO sb}", "targetId", json_object_get(target, "targetId"), "flatten", true));
    link->tab_id = g_strdup(json_string_value(json_object_get(attached, "sessionId")));
    return link;
}

void devtools_stop(devtools *link)
{
    g_clear_pointer(&link->tab_id, g_free);
    send_command(link, "Browser.close", NULL);
    assert_true(g_subprocess_wait(link->child, NULL, NULL));
    (void)fclose(link->replies);
    char *removal[] = {"rm", "-rf", link->profile, NULL};
    (void)g_spawn_sync(NULL, removal, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                       NULL);
    g_object_unref(link->child);
    json_decref(link->events);
    json_decref(link->reply);
    g_free(link->profile);
    g_free(link);
}
