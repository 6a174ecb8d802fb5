#include "input/files.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

alight_status file_check(const char *path, size_t *size_bytes, alight_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return REFUSE(error, "cannot be read (%s); check the path and its permissions",
                      g_strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return REFUSE(error, "is a folder, pipe or device; give a regular file");
    if (facts.st_size == 0)
        return REFUSE(error, "the file is empty; copy it again from its source");
    *size_bytes = (size_t)facts.st_size;
    return ALIGHT_OK;
}

GMappedFile *file_map(const char *path, int max_megabytes, byte_span *bytes, alight_error *error)
{
    size_t size_bytes = 0;
    if (file_check(path, &size_bytes, error))
        return NULL;
    if (size_bytes > (size_t)max_megabytes * 1000000) {
        REFUSE(error, "the file has %.0f MB; give one of at most %d MB",
               ceil((double)size_bytes / 1e6), max_megabytes);
        return NULL;
    }
    g_autoptr(GError) failure = NULL;
    GMappedFile *file = g_mapped_file_new(path, FALSE, &failure);
    if (!file) {
        REFUSE(error, "cannot be read (%s); copy it to a local disk", failure->message);
        return NULL;
    }
    *bytes = (byte_span){(const uint8_t *)g_mapped_file_get_contents(file),
                         g_mapped_file_get_length(file)};
    return file;
}

char *file_text(const char *path, int max_megabytes, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, max_megabytes, &bytes, error);
    if (!file)
        return NULL;
    if (memchr(bytes.data, 0, bytes.size)) {
        REFUSE(error, "is binary or UTF-16; save it as UTF-8 text");
        return NULL;
    }
    char *text = g_utf8_make_valid((const char *)bytes.data, (gssize)bytes.size);
    char *out = text;
    const long max_lines = (long)max_megabytes * FILE_LINES_PER_MEGABYTE;
    long lines = 0;
    for (const char *in = text + (g_str_has_prefix(text, "\uFEFF") ? 3 : 0); *in; in++) {
        if (*in == '\r' && in[1] == '\n')
            continue;
        *out = (char)(*in == '\r' ? '\n' : *in);
        lines += *out++ == '\n';
    }
    *out = '\0';
    if (lines <= max_lines)
        return text;
    g_free(text);
    REFUSE(error, "the file has %ld lines; give one of at most %ld", lines, max_lines);
    return NULL;
}

alight_status file_blame(const char *path, alight_error *error)
{
    if (!error)
        return ALIGHT_BAD_INPUT;
    const size_t length = strlen(path), shown = MIN(length, 200); /* leaves room for the cause */
    g_autofree char *line =
        g_strconcat(shown < length ? "..." : "", path + length - shown, ": ", error->message, NULL);
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    char *out = error->message;
    const char *last = out + sizeof error->message - 5;
    for (const char *in = valid; *in && out < last; in = g_utf8_next_char(in)) {
        const gunichar letter = g_utf8_get_char(in);
        out += g_unichar_to_utf8(g_unichar_iscntrl(letter) ? '?' : letter, out);
    }
    *out = '\0';
    return ALIGHT_BAD_INPUT;
}

alight_status file_unwritable(const char *path, const char *cause, alight_error *error)
{
    REFUSE(error, "cannot be written (%s); give --out a writable folder with free space", cause);
    file_blame(path, error);
    return ALIGHT_IO_ERROR;
}

char *file_name_key(const char *path)
{
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(path, -1), "\\", '/');
    const char *slash = strrchr(valid, '/');
    g_autofree char *folded = g_utf8_casefold(slash ? slash + 1 : valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}

alight_status file_check_version(const char *kind, double version, int newest, alight_error *error)
{
    if (!(version >= 1) || version != floor(version))
        return REFUSE(error, "is damaged, or is not %s: it states no version, such as %d", kind,
                      newest);
    if (version > newest)
        return REFUSE(error, "is %s of version %g, and this reads up to %d; update Alight", kind,
                      version, newest);
    return ALIGHT_OK;
}
