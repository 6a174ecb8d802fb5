#include "mission/flight_log.h"

#include "input/files.h"
#include "link/tlog.h"
#include "mission/fields.h"
#include "mission/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct flight_log {
    char *folder, *path;
    journal *steps, *packets; /* both NULL if they could not be made */
    int fault;
};

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* Gives 0 or an errno. */
static int claim(flight_log *log, const char *stem)
{
    g_autofree char *steps_path = g_strconcat(stem, ".jsonl", NULL);
    g_autofree char *packets_path = g_strconcat(stem, ".tlog", NULL);
    const int steps = create(steps_path), packets = steps < 0 ? -1 : create(packets_path);
    if (packets < 0) {
        const int cause = errno;
        if (steps >= 0) {
            (void)close(steps);
            (void)unlink(steps_path);
        }
        return cause;
    }
    log->path = g_steal_pointer(&steps_path);
    log->steps = journal_open(steps);
    log->packets = journal_open(packets);
    return 0;
}

/* A computer without a clock battery starts at the same time again, so names may be taken. */
static int create_files(flight_log *log, GDateTime *now)
{
    if (g_mkdir_with_parents(log->folder, 0777) != 0)
        return errno;
    g_autofree char *name = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    g_autofree char *stem = g_build_filename(log->folder, name, NULL);
    int fault = claim(log, stem);
    for (int copy = 2; fault == EEXIST; copy++) {
        g_autofree char *numbered = g_strdup_printf("%s-%d", stem, copy);
        fault = claim(log, numbered);
    }
    const int folder = open(log->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder); /* the names, too, must outlast a power cut */
        (void)close(folder);
    }
    return fault;
}

void flight_log_event(flight_log *log, const json_t *event)
{
    if (!log->steps)
        return;
    FILE *stream = journal_stream(log->steps);
    (void)json_dumpf(event, stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    (void)fputc('\n', stream);
    (void)fflush(stream);
}

flight_log *flight_log_open(const char *folder, const alight_guide_options *options,
                            const alight_options *limits)
{
    flight_log *log = g_new0(flight_log, 1);
    log->folder = g_strdup(folder);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    log->fault = create_files(log, now);
    g_autofree char *began = g_date_time_format_iso8601(now);
    json_auto_t *header =
        json_pack("{ss si ss ss so so so so}", "format", FLIGHT_LOG_FORMAT, "version",
                  FLIGHT_LOG_VERSION, "alight", alight_version(), "began", began, "options",
                  fields_object_json(alight_guide_option_fields(), options), "limits",
                  fields_object_json(alight_guide_limit_fields(), limits), "in",
                  fields_names_json(alight_guide_input_fields()), "out",
                  fields_names_json(alight_guide_output_fields()));
    flight_log_event(log, header);
    return log;
}

const char *flight_log_path(const flight_log *log)
{
    return log->path;
}

void flight_log_packet(flight_log *log, const uint8_t *bytes, size_t size)
{
    if (log->packets)
        (void)tlog_write(journal_stream(log->packets), g_get_real_time(), bytes, size);
}

void flight_log_step(flight_log *log, const alight_guide_input *input,
                     const alight_guide_output *output)
{
    if (!log->steps)
        return;
    json_auto_t *step =
        json_pack("{so so}", "in", fields_array_json(alight_guide_input_fields(), input), "out",
                  fields_array_json(alight_guide_output_fields(), output));
    flight_log_event(log, step);
    (void)fflush(journal_stream(log->packets));
}

static void note_fault(flight_log *log, int fault)
{
    log->fault = log->fault ? log->fault : fault;
}

static bool explain_fault(const flight_log *log, alight_error *error)
{
    if (log->fault)
        file_unwritable(log->folder,
                        log->fault == ENOBUFS ? "the disk is too slow" : g_strerror(log->fault),
                        error);
    return log->fault != 0;
}

bool flight_log_fault(flight_log *log, alight_error *error)
{
    if (log->steps) {
        note_fault(log, journal_fault(log->steps));
        note_fault(log, journal_fault(log->packets));
    }
    return explain_fault(log, error);
}

bool flight_log_close(flight_log *log, alight_error *error)
{
    if (log->steps) {
        note_fault(log, journal_close(log->steps));
        note_fault(log, journal_close(log->packets));
    }
    const bool whole = !explain_fault(log, error);
    g_free(log->folder);
    g_free(log->path);
    g_free(log);
    return whole;
}
