#include "evaluate/sweep/log.h"

#include "evaluate/boxes.h"
#include "evaluate/sweep/facets.h"
#include "evaluate/sweep/panel.h"
#include "input/files.h"
#include "run/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define PART_PREFIX "frames-"

static json_t *box_json(alight_box box)
{
    return json_pack("[ffff]", box.x_px, box.y_px, box.width_px, box.height_px);
}

char *log_line(const sweep_log *log, int frame, const sweep_picture *picture, GArray *const *people)
{
    const orbit_cell cell = orbit_cell_at(&log->plan->grid, log->plan->shots[frame].view);
    json_t *line = json_pack("{si}", "frame", frame), *found = json_array();
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++)
        json_object_set_new(line, sweep_axes[axis].key, plan_value_json(axis, cell.at[axis]));
    json_object_set_new(line, "region", json_string(picture->region));
    json_object_set_new(line, "person",
                        picture->has_person ? box_json(picture->person) : json_null());
    for (int model = 0; model < log->model_count; model++) {
        json_t *boxes = json_array();
        for (guint i = 0; i < people[model]->len; i++) {
            const alight_object *object = &g_array_index(people[model], alight_object, i);
            json_t *box = box_json(object->box);
            json_array_append_new(box, json_real(object->score));
            json_array_append_new(boxes, box);
        }
        json_array_append_new(found, boxes);
    }
    json_object_set_new(line, "found", found);
    char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(6));
    char *ended = g_strconcat(text, "\n", NULL);
    free(text);
    json_decref(line);
    return ended;
}

alight_status log_append(const sweep_log *log, int *part, const char *line, alight_error *error)
{
    if (*part < 0) {
        g_autofree char *path =
            g_build_filename(log->folder, CLAIM_UNFINISHED, PART_PREFIX "XXXXXX", NULL);
        *part = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    }
    for (ssize_t written = 0; *line; line += written) {
        written = *part < 0 ? -1 : write(*part, line, strlen(line));
        if (written < 0)
            return claim_fail(log->folder, SWEEP_LOG_NAME, error);
    }
    return ALIGHT_OK;
}

alight_status log_close_part(const sweep_log *log, int *part, alight_error *error)
{
    const int closing = g_steal_fd(part);
    return closing < 0 || close(closing) == 0 ? ALIGHT_OK
                                              : claim_fail(log->folder, SWEEP_LOG_NAME, error);
}

/* ---- Reading ---- */

typedef struct {
    const sweep_log *log;
    GPtrArray *files; /* mapped */
    byte_span rest;   /* of the last one */
    GArray *people[SWEEP_MAX_MODELS];
} log_reader;

static log_reader reader_new(const sweep_log *log)
{
    log_reader reader = {
        .log = log, .files = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref)};
    for (int i = 0; i < log->model_count; i++)
        reader.people[i] = g_array_new(FALSE, FALSE, sizeof(found_box));
    return reader;
}

static void reader_clear(log_reader *reader)
{
    g_ptr_array_unref(reader->files);
    for (int i = 0; i < reader->log->model_count; i++)
        g_array_unref(reader->people[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(log_reader, reader_clear)

static alight_status reader_open(log_reader *reader, const char *path, alight_error *error)
{
    enum { MAX_MEGABYTES = 1 << 20 };
    GMappedFile *file = file_map(path, MAX_MEGABYTES, &reader->rest, error);
    if (!file)
        return ALIGHT_BAD_INPUT;
    g_ptr_array_add(reader->files, file);
    return ALIGHT_OK;
}

/* With its newline; of no size once there is no whole line left. */
static byte_span next_line(log_reader *reader)
{
    const uint8_t *start = reader->rest.data, *end = memchr(start, '\n', reader->rest.size);
    const size_t size = end ? (size_t)(end + 1 - start) : 0;
    reader->rest = (byte_span){start + size, reader->rest.size - size};
    return (byte_span){start, size};
}

static bool read_box(json_t *numbers, alight_box *box)
{
    return json_unpack(numbers, "[FFFF]", &box->x_px, &box->y_px, &box->width_px,
                       &box->height_px) == 0;
}

static bool read_people(json_t *boxes, int frame, GArray *people)
{
    g_array_set_size(people, (guint)json_array_size(boxes));
    for (guint i = 0; i < people->len; i++) {
        json_t *numbers = json_array_get(boxes, i), *score = json_array_get(numbers, 4);
        found_box *found = &g_array_index(people, found_box, i);
        *found = (found_box){.picture = frame, .score = json_number_value(score)};
        if (!json_is_number(score) || !read_box(numbers, &found->box))
            return false;
    }
    return json_is_array(boxes);
}

static bool read_entry(log_reader *reader, byte_span line, log_entry *entry)
{
    const sweep_log *log = reader->log;
    json_t *object = json_loadb((const char *)line.data, line.size, 0, NULL);
    json_t *person = NULL, *found = NULL;
    const char *region = NULL;
    *entry = (log_entry){.people = reader->people};
    bool good = json_unpack(object, "{si ss so so}", "frame", &entry->frame, "region", &region,
                            "person", &person, "found", &found) == 0 &&
                entry->frame >= 0 && entry->frame < log->plan->frame_count &&
                g_strv_contains(region_names, region) &&
                json_array_size(found) == (size_t)log->model_count;
    entry->has_person = !json_is_null(person);
    good = good && (!entry->has_person || read_box(person, &entry->person));
    while (good && !g_str_equal(region, region_names[entry->region]))
        entry->region++;
    for (int i = 0; good && i < log->model_count; i++)
        good = read_people(json_array_get(found, (size_t)i), entry->frame, reader->people[i]);
    json_decref(object);
    return good;
}

/* Each frame's line, or one of no size. The caller frees the array; the lines are the reader's. */
static byte_span *gather_parts(log_reader *reader)
{
    byte_span *lines = g_new0(byte_span, reader->log->plan->frame_count);
    g_autofree char *folder = g_build_filename(reader->log->folder, CLAIM_UNFINISHED, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        alight_error unread;
        if (!g_str_has_prefix(name, PART_PREFIX) || reader_open(reader, path, &unread))
            continue;
        log_entry entry;
        for (byte_span line; (line = next_line(reader)).size > 0;)
            if (read_entry(reader, line, &entry))
                lines[entry.frame] = line;
    }
    return lines;
}

bool log_is_merged(const sweep_log *log)
{
    g_autofree char *path = g_build_filename(log->folder, SWEEP_LOG_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void log_find_done(const sweep_log *log, bool *done)
{
    g_auto(log_reader) reader = reader_new(log);
    g_autofree byte_span *lines = log_is_merged(log) ? NULL : gather_parts(&reader);
    for (int frame = 0; frame < log->plan->frame_count; frame++)
        done[frame] = !lines || lines[frame].size > 0;
}

static char *first_line(const sweep_log *log)
{
    return g_strdup_printf("{\"format\":\"alight sweep\",\"version\":%d,\"frames\":%d}\n",
                           SWEEP_LOG_VERSION, log->plan->frame_count);
}

alight_status log_merge(const sweep_log *log, alight_error *error)
{
    if (log_is_merged(log))
        return ALIGHT_OK;
    g_auto(log_reader) reader = reader_new(log);
    g_autofree byte_span *lines = gather_parts(&reader);
    for (int frame = 0; frame < log->plan->frame_count; frame++)
        if (lines[frame].size == 0)
            return alight_fail(error, ALIGHT_IO_ERROR,
                               "%s: frame %d was taken but is not there; give all ranks one shared "
                               "folder, and run the same command again",
                               log->folder, frame);
    FILE *stream = claim_open(log->folder, SWEEP_LOG_NAME, error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    g_autofree char *first = first_line(log);
    (void)fputs(first, stream);
    for (int frame = 0; frame < log->plan->frame_count; frame++)
        (void)fwrite(lines[frame].data, 1, lines[frame].size, stream);
    return claim_close(log->folder, SWEEP_LOG_NAME, stream, ALIGHT_OK, error);
}

alight_status log_read(const sweep_log *log, void (*visit)(const log_entry *entry, void *context),
                       void *context, alight_error *error)
{
    g_auto(log_reader) reader = reader_new(log);
    g_autofree char *path = g_build_filename(log->folder, SWEEP_LOG_NAME, NULL);
    g_autofree char *first = first_line(log);
    if (reader_open(&reader, path, error))
        return ALIGHT_BAD_INPUT;
    const byte_span head = next_line(&reader);
    if (head.size != strlen(first) || memcmp(head.data, first, head.size) != 0)
        return REFUSE(error, "%s: is not this run's log in version %d; remove it to sweep again",
                      path, SWEEP_LOG_VERSION);
    for (int frame = 0; frame < log->plan->frame_count; frame++) {
        log_entry entry;
        if (!read_entry(&reader, next_line(&reader), &entry) || entry.frame != frame)
            return REFUSE(error,
                          "%s: line %d is damaged; restore the file, or remove it to sweep again",
                          path, frame + 2);
        visit(&entry, context);
    }
    return ALIGHT_OK;
}
