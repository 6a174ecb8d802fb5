#include "mission/journal.h"

#include "input/errand.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

enum { MAX_BACKLOG_BYTES = 16 << 20, SYNC_INTERVAL_US = 500000 };

struct journal {
    int descriptor;
    FILE *stream;
    errand *thread;

    GMutex lock; /* for the rest */
    GCond changed;
    GByteArray *backlog;
    bool is_closing;
    int fault;
};

static ssize_t accept_bytes(void *data, const char *bytes, size_t size)
{
    journal *file = data;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&file->lock);
    if (!file->fault && file->backlog->len + size > MAX_BACKLOG_BYTES)
        file->fault = ENOBUFS;
    if (!file->fault)
        g_byte_array_append(file->backlog, (const guint8 *)bytes, (guint)size);
    g_cond_signal(&file->changed);
    return (ssize_t)size;
}

static int write_all(int descriptor, const GByteArray *bytes)
{
    for (size_t done = 0; done < bytes->len;) {
        const ssize_t count = write(descriptor, bytes->data + done, bytes->len - done);
        if (count < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

/* Swaps in an empty backlog. False if this is the last. */
static bool take_backlog(journal *file, GByteArray **bytes, gint64 until_us)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&file->lock);
    if (file->backlog->len == 0 && !file->is_closing)
        g_cond_wait_until(&file->changed, &file->lock, until_us);
    GByteArray *empty = g_byte_array_set_size(*bytes, 0);
    *bytes = file->backlog;
    file->backlog = empty;
    return !file->is_closing;
}

static void write_backlogs(void *data)
{
    journal *file = data;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    gint64 sync_us = 0;
    int fault = 0;
    for (bool goes_on = true; goes_on && !fault;) {
        goes_on = take_backlog(file, &bytes, sync_us);
        fault = write_all(file->descriptor, bytes);
        if (goes_on && !fault && g_get_monotonic_time() < sync_us)
            continue;
        /* EINVAL is a file system that has no such call. */
        if (fdatasync(file->descriptor) != 0 && errno != EINVAL && !fault)
            fault = errno;
        sync_us = g_get_monotonic_time() + SYNC_INTERVAL_US;
    }
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&file->lock);
    file->fault = fault ? fault : file->fault;
}

journal *journal_open(int descriptor)
{
    journal *file = g_new0(journal, 1);
    file->descriptor = descriptor;
    file->backlog = g_byte_array_new();
    g_mutex_init(&file->lock);
    g_cond_init(&file->changed);
    file->stream = fopencookie(file, "w", (cookie_io_functions_t){.write = accept_bytes});
    if (!file->stream)
        g_error("out of memory"); /* as any of GLib's allocations would end */
    file->thread = errand_start("journal", write_backlogs, file);
    return file;
}

FILE *journal_stream(const journal *file)
{
    return file->stream;
}

int journal_fault(journal *file)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&file->lock);
    return file->fault;
}

int journal_close(journal *file)
{
    (void)fclose(file->stream);
    g_mutex_lock(&file->lock);
    file->is_closing = true;
    g_cond_signal(&file->changed);
    g_mutex_unlock(&file->lock);
    if (!errand_finish(file->thread))
        return ETIMEDOUT;
    const int fault = file->fault;
    (void)close(file->descriptor); /* all of it is on disk already */
    g_byte_array_unref(file->backlog);
    g_mutex_clear(&file->lock);
    g_cond_clear(&file->changed);
    g_free(file);
    return fault;
}
