#include "program.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static outcome last;

static void forget_outcome(void)
{
    g_free(last.out);
    g_free(last.err);
    last = (outcome){0};
}

/* GLib reaps on SIGCHLD, which ThreadSanitizer holds back for ever if it reaches a thread that
 * sleeps in a futex. So it is raised again here, once the child has ended. */
bool await_end(GSubprocess *child)
{
    const char *pid = g_subprocess_get_identifier(child);
    siginfo_t ending;
    if (pid)
        (void)waitid(P_PID, (id_t)g_ascii_strtoll(pid, NULL, 10), &ending, WEXITED | WNOWAIT);
    return raise(SIGCHLD) == 0 && g_subprocess_wait(child, NULL, NULL);
}

int scratch_enter(void **state)
{
    *state = g_dir_make_tmp("alight-test-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

int scratch_leave(void **state)
{
    g_autofree char *folder = *state;
    forget_outcome();
    g_autoptr(GSubprocess) child = g_subprocess_new(0, NULL, "rm", "-r", folder, NULL);
    return await_end(child) && g_subprocess_get_successful(child) ? 0 : -1;
}

static void prepare_child(gpointer data)
{
    const surroundings *around = data;
    const rlim_t limit = around->limit_bytes;
    if (around->terminal)
        dup2(around->terminal, STDERR_FILENO);
    if (around->output)
        dup2(around->output, STDOUT_FILENO);
    if (limit)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
    if (around->memory_mb) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20});
#ifndef __SANITIZE_ADDRESS__ /* which maps terabytes, and is given the cap as an option */
        const rlim_t memory = (rlim_t)around->memory_mb << 20;
        setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
#endif
    }
    (void)signal(SIGINT, SIG_DFL); /* a shell's background job inherits it ignored */
}

static GSubprocess *launch(const char *path, const char *arguments, surroundings around,
                           const char *asan_options)
{
    g_autofree char *program = g_shell_quote(path);
    g_autofree char *line = g_strconcat(program, " ", arguments, NULL);
    g_auto(GStrv) argv = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, prepare_child, &around, NULL);
    /* A sanitizer's report must not pass for the program's own exit status 1. */
    g_autofree char *options = g_strconcat("exitcode=99", asan_options, NULL);
    g_subprocess_launcher_setenv(launcher, "ASAN_OPTIONS", options, TRUE);
    g_subprocess_launcher_setenv(launcher, "UBSAN_OPTIONS", "exitcode=99", TRUE);
    GSubprocess *child = g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, NULL);
    assert_non_null(child);
    return child;
}

GSubprocess *start(const char *arguments, surroundings around)
{
    g_autofree char *cap =
        g_strdup_printf(":quarantine_size_mb=16:hard_rss_limit_mb=%d", around.memory_mb);
    return launch(ALIGHT_PROGRAM, arguments, around, around.memory_mb ? cap : "");
}

GSubprocess *start_under_mpi(const char *launcher_arguments)
{
    /* MPICH 5.0 reads past the end of its own copy of a UCX address while it starts. */
    g_autofree char *path = g_canonicalize_filename("mpich.supp", NULL);
    assert_true(
        g_file_set_contents(path, "interceptor_via_fun:MPIDI_UCX_comm_addr_exchange\n", -1, NULL));
    g_autofree char *options = g_strdup_printf(":suppressions='%s'", path);
    return launch(ALIGHT_MPIEXEC, launcher_arguments, (surroundings){0}, options);
}

static char *read_all(GInputStream *stream)
{
    GString *text = g_string_new(NULL);
    char block[4096];
    gssize size = 0;
    while ((size = g_input_stream_read(stream, block, sizeof block, NULL, NULL)) > 0)
        g_string_append_len(text, block, size);
    return g_string_free(text, FALSE);
}

const outcome *finish(GSubprocess *child)
{
    forget_outcome();
    last.out = read_all(g_subprocess_get_stdout_pipe(child));
    last.err = read_all(g_subprocess_get_stderr_pipe(child));
    assert_true(await_end(child));
    last.status = g_subprocess_get_if_exited(child) ? g_subprocess_get_exit_status(child)
                                                    : -g_subprocess_get_term_sig(child);
    g_object_unref(child);
    if (last.status == 99)
        fail_msg("%s", last.err);
    return &last;
}

const outcome *run(const char *arguments)
{
    return finish(start(arguments, (surroundings){0}));
}

static void drop_line(GInputStream *stream)
{
    char byte = 0;
    while (byte != '\n')
        assert_int_equal(g_input_stream_read(stream, &byte, 1, NULL, NULL), 1);
}

void await_line(GSubprocess *child)
{
    drop_line(g_subprocess_get_stdout_pipe(child));
}

void await_error_line(GSubprocess *child)
{
    drop_line(g_subprocess_get_stderr_pipe(child));
}

int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

void expect_text(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in:\n%s", part, text);
}

int options_in_manual(const char *help_arguments, const char *path)
{
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents(path, &manual, NULL, NULL));
    g_auto(GStrv) words = g_strsplit_set(run(help_arguments)->out, " =,\n", -1);
    int options = 0;
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, "--")) {
            expect_text(manual, *word);
            options++;
        }
    return options;
}

json_t *parse_lines(const char *text)
{
    json_t *values = json_array();
    for (const char *end = strchr(text, '\n'); end; text = end + 1, end = strchr(text, '\n'))
        assert_int_equal(json_array_append_new(values, json_loadb(text, end - text, 0, NULL)), 0);
    assert_string_equal(text, "");
    return values;
}

json_t *load_json(const char *path)
{
    json_error_t error;
    json_t *json = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!json)
        fail_msg("%s: %s", path, error.text);
    return json;
}

double number_at(const json_t *object, const char *key)
{
    if (!json_is_number(json_object_get(object, key)))
        fail_msg("%s is not a number", key);
    return json_number_value(json_object_get(object, key));
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *list_files(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    assert_non_null(entries);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return g_strjoinv(" ", (char **)names->pdata);
}

char *fingerprint(const char *folder)
{
    g_autofree char *list = list_files(folder);
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *contents = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(path, &contents, &size, NULL));
        g_checksum_update(sum, (const guchar *)contents, (gssize)size);
    }
    return g_strconcat(list, " ", g_checksum_get_string(sum), NULL);
}
