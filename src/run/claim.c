#include "run/claim.h"

#include "input/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_JSON_MEGABYTES = 1000 }; /* the results of a million epochs */

alight_status claim_fail(const char *folder, const char *name, alight_error *error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_unwritable(path, cause, error);
}

static char *partial_path(const char *folder, const char *name)
{
    g_autofree char *leaf = g_path_get_basename(name);
    return g_strdup_printf("%s/%s/%s.partial", folder, CLAIM_UNFINISHED, leaf);
}

FILE *claim_open(const char *folder, const char *name, alight_error *error)
{
    g_autofree char *partial = partial_path(folder, name);
    FILE *stream = fopen(partial, "wbe");
    if (!stream)
        claim_fail(folder, name, error);
    return stream;
}

/* Until the run is finished, a frame in a subfolder that a power cut shortens is made again. */
alight_status claim_close(const char *folder, const char *name, FILE *stream, alight_status status,
                          alight_error *error)
{
    if (!stream)
        return ALIGHT_IO_ERROR;
    g_autofree char *partial = partial_path(folder, name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const bool is_frame = strchr(name, '/');
    const bool written = !fflush(stream) && !ferror(stream) && (is_frame || !fsync(fileno(stream)));
    if (fclose(stream) != 0 || !written || (status == ALIGHT_OK && rename(partial, path) != 0))
        status = status == ALIGHT_OK ? claim_fail(folder, name, error) : status;
    return status;
}

char *claim_draft(const char *folder, const char *name)
{
    char *draft = g_build_filename(folder, CLAIM_UNFINISHED, name, NULL);
    g_autofree char *partial = partial_path(folder, name);
    (void)remove(draft); /* what a kill left */
    (void)remove(partial);
    return draft;
}

alight_status claim_publish(const char *folder, const char *name, alight_error *error)
{
    g_autofree char *draft = g_build_filename(folder, CLAIM_UNFINISHED, name, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return rename(draft, path) == 0 ? ALIGHT_OK : claim_fail(folder, name, error);
}

alight_status claim_save_json(const char *folder, const char *name, const json_t *value,
                              size_t flags, alight_error *error)
{
    FILE *stream = claim_open(folder, name, error);
    const bool failed =
        stream && (json_dumpf(value, stream, flags) != 0 || fputc('\n', stream) == EOF);
    return claim_close(folder, name, stream, failed ? claim_fail(folder, name, error) : ALIGHT_OK,
                       error);
}

json_t *claim_load_json(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, MAX_JSON_MEGABYTES, &bytes, NULL);
    return file ? json_loadb((const char *)bytes.data, bytes.size, 0, NULL) : NULL;
}

/* The first key of a whose value b does not share; NULL if none. */
static const char *first_difference(json_t *a, const json_t *b)
{
    for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(b, json_object_iter_key(at))))
            return json_object_iter_key(at);
    return NULL;
}

static bool is_empty(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (!g_str_equal(name, CLAIM_UNFINISHED))
            return false;
    return true;
}

static alight_status check_owner(const char *folder, json_t *run, alight_error *error)
{
    if (is_empty(folder))
        return ALIGHT_OK;
    json_t *owner = claim_load_json(folder, "run.json");
    const char *key = first_difference(run, owner);
    key = key ? key : first_difference(owner, run);
    if (!json_object_get(owner, "alight"))
        REFUSE(error, "%s: holds other files; give --out a new or empty folder", folder);
    else if (key)
        REFUSE(error,
               "%s: holds another run, which differs in \"%.40s\" (see its run.json); repeat that "
               "run's options to resume it, or give --out a new folder",
               folder, key);
    json_decref(owner);
    return key ? ALIGHT_BAD_INPUT : ALIGHT_OK;
}

alight_status claim_subfolder(const char *folder, const char *name, alight_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_mkdir_with_parents(path, 0777) == 0 ? ALIGHT_OK : claim_fail(folder, name, error);
}

alight_status claim_folder(const char *folder, const char *command, json_t *run, int *lock,
                           alight_error *error)
{
    if (claim_subfolder(folder, "", error))
        return ALIGHT_IO_ERROR;
    g_autofd int held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (held < 0)
        return claim_fail(folder, "", error);
    if (flock(held, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return REFUSE(
            error,
            "%s: another alight %s is writing there; wait for it, or give --out a new folder",
            folder, command);
    if (check_owner(folder, run, error))
        return ALIGHT_BAD_INPUT;
    *lock = g_steal_fd(&held);
    if (claim_subfolder(folder, CLAIM_UNFINISHED, error))
        return ALIGHT_IO_ERROR;
    return claim_save_json(folder, "run.json", run, JSON_INDENT(2), error);
}

bool claim_remove(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return remove(path) == 0;
}

void claim_remove_unfinished(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CLAIM_UNFINISHED, NULL);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        claim_remove(path, name);
    claim_remove(folder, CLAIM_UNFINISHED);
}

bool claim_is_unfinished(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CLAIM_UNFINISHED, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}
