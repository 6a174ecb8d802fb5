#define _GNU_SOURCE
#include "dataset/staging.h"

#include "input/files.h"
#include "run/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>

alight_status staging_fail(const staging *stage, const char *name, alight_error *error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *path = g_build_filename(stage->folder, name, NULL);
    return file_unwritable(path, cause, error);
}

/* These two give false with errno. Of two runs that mark one folder, the second fails. */
static bool mark(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, STAGING_MARK, NULL);
    g_autofd int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0;
}

static bool unmark(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, STAGING_MARK, NULL);
    return remove(path) == 0;
}

alight_status staging_check_finished(const char *folder, alight_error *error)
{
    g_autofree char *path = g_build_filename(folder, STAGING_MARK, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return ALIGHT_OK;
    REFUSE(error, "is unfinished: the command that writes it is running or was killed; wait for "
                  "it, or delete the folder and run it again");
    return file_blame(folder, error);
}

alight_status staging_begin(staging *stage, const char *folder, dataset_progress *progress,
                            alight_error *error)
{
    *stage = (staging){.folder = g_strdup(folder), .progress = progress};
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
        stage->folder[end - 1] = '\0';
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (staging_check_finished(folder, error))
        return ALIGHT_BAD_INPUT;
    if (listing ? g_dir_read_name(listing) != NULL
                : g_file_test(stage->folder, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        REFUSE(error, "is there already, and nothing is overwritten; give --out a new or empty "
                      "folder");
        return file_blame(folder, error);
    }
    if (listing && !mark(folder))
        return staging_fail(stage, NULL, error);
    stage->existed = listing != NULL;
    /* A folder that exists may be a mount point, which nothing can be renamed into from outside. */
    g_autofree char *partial =
        g_strconcat(stage->folder, listing ? "/" : ".", "partial-XXXXXX", NULL);
    g_autofree char *parent = g_path_get_dirname(partial);
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(partial, 0777))
        return staging_fail(stage, NULL, error);
    stage->partial = g_steal_pointer(&partial);
    return mark(stage->partial) ? ALIGHT_OK : staging_fail(stage, NULL, error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *facts,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

/* False with errno. */
static bool publish(const staging *stage)
{
    if (!sync_folder(stage->partial) || !unmark(stage->partial))
        return false;
    if (!stage->existed)
        return rename(stage->partial, stage->folder) == 0; /* fails onto anything with content */
    g_autoptr(GDir) listing = g_dir_open(stage->partial, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *from = g_build_filename(stage->partial, name, NULL);
        g_autofree char *to = g_build_filename(stage->folder, name, NULL);
        const bool taken = g_file_test(to, G_FILE_TEST_EXISTS);
        errno = EEXIST;
        if (taken || rename(from, to) != 0)
            return false;
    }
    return listing && remove(stage->partial) == 0 && unmark(stage->folder);
}

alight_status staging_end(staging *stage, alight_status status, alight_error *error)
{
    /* If publishing fails, some files may have moved, so the folder keeps its mark. */
    const bool publishes = status == ALIGHT_OK;
    if (publishes && !publish(stage))
        status = staging_fail(stage, NULL, error);
    if (status != ALIGHT_OK && stage->partial)
        (void)nftw(stage->partial, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (!publishes && stage->existed)
        (void)unmark(stage->folder);
    g_free(stage->folder);
    g_free(stage->partial);
    *stage = (staging){0};
    return status;
}

alight_status staging_tick(const staging *stage, long done, long count, alight_error *error)
{
    if (!stage->progress || stage->progress((double)done / (double)count, done))
        return ALIGHT_OK;
    return alight_fail(error, ALIGHT_IO_ERROR, "stopped; nothing was written");
}

FILE *staging_open(const staging *stage, const char *name, alight_error *error)
{
    g_autofree char *path = g_build_filename(stage->partial, name, NULL);
    FILE *stream = fopen(path, "wbxe");
    if (!stream && errno == ENOENT) {
        g_autofree char *parent = g_path_get_dirname(path);
        stream = g_mkdir_with_parents(parent, 0777) == 0 ? fopen(path, "wbxe") : NULL;
    }
    if (!stream)
        staging_fail(stage, name, error);
    return stream;
}

alight_status staging_close(const staging *stage, const char *name, FILE *stream,
                            alight_error *error)
{
    const bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? staging_fail(stage, name, error) : ALIGHT_OK;
}

alight_status staging_write(const staging *stage, const char *name, const GString *bytes,
                            alight_error *error)
{
    FILE *stream = staging_open(stage, name, error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    (void)fwrite(bytes->str, 1, bytes->len, stream);
    return staging_close(stage, name, stream, error);
}
