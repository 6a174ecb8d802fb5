#include "sim/synth/folder.h"

#include "input/files.h"
#include "sim/synth/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Holds files that are being written, and the frames' records. */
static const char unfinished[] = ".alight-unfinished";

alight_status folder_fail(const run_folder *folder, const char *name, alight_error *error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return file_unwritable(path, cause, error);
}

static char *partial_path(const run_folder *folder, const char *name)
{
    g_autofree char *leaf = g_path_get_basename(name);
    return g_strdup_printf("%s/%s/%s.partial", folder->path, unfinished, leaf);
}

FILE *folder_open(const run_folder *folder, const char *name, alight_error *error)
{
    g_autofree char *partial = partial_path(folder, name);
    FILE *stream = fopen(partial, "wbe");
    if (!stream)
        folder_fail(folder, name, error);
    return stream;
}

/* Frames are not forced to disk one by one: one that a power cut shortens is made again. */
alight_status folder_close(const run_folder *folder, const char *name, FILE *stream,
                           alight_status status, alight_error *error)
{
    if (!stream)
        return ALIGHT_IO_ERROR;
    g_autofree char *partial = partial_path(folder, name);
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    const bool is_frame = strchr(name, '/');
    const bool written = !fflush(stream) && !ferror(stream) && (is_frame || !fsync(fileno(stream)));
    if (fclose(stream) != 0 || !written || (status == ALIGHT_OK && rename(partial, path) != 0))
        status = status == ALIGHT_OK ? folder_fail(folder, name, error) : status;
    return status;
}

static alight_status save(const run_folder *folder, const char *name, const void *bytes,
                          size_t size, alight_error *error)
{
    FILE *stream = folder_open(folder, name, error);
    if (stream)
        (void)fwrite(bytes, 1, size, stream);
    return folder_close(folder, name, stream, ALIGHT_OK, error);
}

static alight_status save_json(const run_folder *folder, const char *name, const json_t *value,
                               size_t flags, alight_error *error)
{
    FILE *stream = folder_open(folder, name, error);
    if (stream && json_dumpf(value, stream, flags) == 0)
        (void)fputc('\n', stream);
    return folder_close(folder, name, stream, ALIGHT_OK, error);
}

static json_t *load_json(const run_folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return json_load_file(path, 0, NULL);
}

/* -1 if it is not there. */
static goffset size_of(const run_folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    GStatBuf status;
    return g_stat(path, &status) == 0 ? status.st_size : -1;
}

static json_t *describe_run(const run_folder *folder)
{
    synth_options options = *synth_source_options(folder->source);
    json_t *run =
        json_pack("{ss ss ss ss* sI sI s[ii] ss sb sb ss* ss}", "alight", alight_version(),
                  "recipe", options.recipe, "preset", options.preset, "world", options.world,
                  "seed", (json_int_t)options.seed, "count", (json_int_t)options.count, "size",
                  options.width_px, options.height_px, "quality", quality_names[options.quality],
                  "clean", options.clean, "truth-maps", folder->truth_maps, "path",
                  options.fly ? flight_path_names[options.flight.path] : NULL, "input files",
                  synth_source_digest(folder->source));
    for (int i = 0; i < SYNTH_NUMBER_COUNT; i++) {
        const synth_number *number = &synth_numbers[i];
        const double *value = synth_number_in(&options, number);
        if (!isnan(*value) && (options.fly || !number->flight_only))
            json_object_set_new(run, number->name,
                                number->is_range ? json_pack("[ff]", value[0], value[1])
                                                 : json_real(*value));
    }
    return run;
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
        if (!g_str_equal(name, unfinished))
            return false;
    return true;
}

static alight_status check_owner(const run_folder *folder, json_t *run, alight_error *error)
{
    if (is_empty(folder->path))
        return ALIGHT_OK;
    json_t *owner = load_json(folder, "run.json");
    const char *key = first_difference(run, owner);
    key = key ? key : first_difference(owner, run);
    if (!json_object_get(owner, "alight"))
        REFUSE(error, "%s: holds other files; give --out a new or empty folder", folder->path);
    else if (key)
        REFUSE(error,
               "%s: holds another run, which differs in \"%.40s\" (see its run.json); repeat that "
               "run's options to resume it, or give --out a new folder",
               folder->path, key);
    json_decref(owner);
    return key ? ALIGHT_BAD_INPUT : ALIGHT_OK;
}

static alight_status make_folder(const run_folder *folder, const char *name, alight_error *error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return g_mkdir_with_parents(path, 0777) == 0 ? ALIGHT_OK : folder_fail(folder, name, error);
}

alight_status folder_claim(run_folder *folder, alight_error *error)
{
    if (make_folder(folder, "", error))
        return ALIGHT_IO_ERROR;
    g_autofd int lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return folder_fail(folder, "", error);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return REFUSE(error,
                      "%s: another alight synth is writing there; wait for it, or give --out "
                      "a new folder",
                      folder->path);
    json_t *run = describe_run(folder);
    alight_status status = check_owner(folder, run, error);
    if (status == ALIGHT_OK) {
        folder->lock = g_steal_fd(&lock);
        if (make_folder(folder, unfinished, error) ||
            save_json(folder, "run.json", run, JSON_INDENT(2), error) ||
            make_folder(folder, "images", error) ||
            (folder->truth_maps && make_folder(folder, "truth", error)))
            status = ALIGHT_IO_ERROR;
    }
    json_decref(run);
    return status;
}

static bool remove_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return remove(path) == 0;
}

void folder_release(run_folder *folder)
{
    if (folder->lock < 0)
        return;
    const bool complete = folder_is_complete(folder);
    const bool barren = !complete && remove_in(folder->path, "images");
    if (complete || barren) {
        g_autofree char *path = g_build_filename(folder->path, unfinished, NULL);
        g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
        for (const char *name; dir && (name = g_dir_read_name(dir));)
            remove_in(path, name);
        remove_in(folder->path, unfinished);
    }
    if (barren) {
        if (folder->truth_maps)
            remove_in(folder->path, "truth");
        remove_in(folder->path, "run.json");
    }
    g_clear_fd(&folder->lock, NULL);
}

bool folder_is_complete(const run_folder *folder)
{
    return size_of(folder, "annotations.json") > 0;
}

char *folder_frame_name(const run_folder *folder, long index, const char *extension)
{
    const int digits = synth_source_options(folder->source)->count > 1000000 ? 8 : 6;
    return g_strdup_printf("%0*ld.%s", digits, index, extension);
}

static char *frame_file(const run_folder *folder, const char *under, long index,
                        const char *extension)
{
    g_autofree char *name = folder_frame_name(folder, index, extension);
    return g_build_filename(under, name, NULL);
}

json_t *folder_load_record(const run_folder *folder, long index)
{
    g_autofree char *name = frame_file(folder, unfinished, index, "json");
    return load_json(folder, name);
}

bool folder_has_frame(const run_folder *folder, long index)
{
    g_autofree char *image = frame_file(folder, "images", index, "jpg");
    g_autofree char *maps = frame_file(folder, "truth", index, "npy");
    const goffset size = size_of(folder, image);
    const goffset maps_size = record_truth_maps_bytes(synth_source_options(folder->source));
    if (size <= 0 || (folder->truth_maps && size_of(folder, maps) != maps_size))
        return false;
    if (folder_is_complete(folder))
        return true;
    json_t *record = folder_load_record(folder, index);
    const bool whole = json_integer_value(json_object_get(record, "bytes")) == size;
    json_decref(record);
    return whole;
}

alight_status folder_save_frame(const run_folder *folder, const synth_frame *frame,
                                alight_error *error)
{
    g_autofree char *image = frame_file(folder, "images", frame->index, "jpg");
    if (save(folder, image, frame->jpeg.data, frame->jpeg.size, error))
        return ALIGHT_IO_ERROR;
    if (folder->truth_maps) {
        g_autofree char *name = frame_file(folder, "truth", frame->index, "npy");
        g_autoptr(GString) maps = record_truth_maps(frame);
        if (save(folder, name, maps->str, maps->len, error))
            return ALIGHT_IO_ERROR;
    }
    g_autofree char *name = frame_file(folder, unfinished, frame->index, "json");
    json_t *record = record_of_frame(synth_source_options(folder->source), frame);
    const alight_status status = save_json(folder, name, record, JSON_COMPACT, error);
    json_decref(record);
    return status;
}
