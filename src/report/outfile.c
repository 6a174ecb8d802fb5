#include "report/outfile.h"

#include "base/status.h"
#include "input/files.h"
#include "report/text.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static void forget(outfile *file)
{
    g_free(file->path);
    g_free(file->partial_path);
    *file = (outfile){0};
}

/* Sets errno when it is not. A dangling link counts as taken. */
static bool is_free(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    errno = EEXIST;
    return false;
}

bool outfile_claim(outfile *file, const char *path)
{
    *file = (outfile){g_strdup(path), g_strconcat(path, ".partial", NULL), NULL};
    if (is_free(path))
        file->stream = fopen(file->partial_path, "wbxe");
    if (file->stream)
        return true;
    const int cause = errno;
    forget(file);
    errno = cause;
    return false;
}

static char *stem_of(const char *input_name)
{
    enum { MAX_BYTES = 200 }; /* leaves room for the endings within a file system's 255 */
    char *stem = g_strdelimit(text_printable(input_name), "/\\:*?\"<>|", '_');
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    if (strlen(stem) > MAX_BYTES)
        *g_utf8_prev_char(stem + MAX_BYTES) = '\0';
    return stem;
}

alight_status outfile_open(outfile *file, const char *folder, const char *input_name,
                           const char *extension, alight_error *error)
{
    g_autofree char *stem = stem_of(input_name);
    for (int copy = 1;; copy++) {
        g_autofree char *name = copy == 1 ? g_strdup_printf("%s.%s", stem, extension)
                                          : g_strdup_printf("%s-%d.%s", stem, copy, extension);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (outfile_claim(file, path))
            return ALIGHT_OK;
        if (errno != EEXIST)
            return file_unwritable(path, g_strerror(errno), error);
    }
}

alight_status outfile_commit(outfile *file, alight_error *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0 ||
        !is_free(file->path) || rename(file->partial_path, file->path) != 0) {
        const alight_status status = file_unwritable(file->path, g_strerror(errno), error);
        outfile_discard(file);
        return status;
    }
    (void)fclose(file->stream); /* all of it is on disk already */
    forget(file);
    return ALIGHT_OK;
}

void outfile_discard(outfile *file)
{
    if (!file->stream)
        return;
    (void)fclose(file->stream);
    (void)remove(file->partial_path);
    forget(file);
}

void outfile_leave(outfile *file)
{
    (void)fclose(file->stream);
    forget(file);
}
