#include "sim/synth/folder.h"

#include "input/files.h"
#include "sim/synth/record.h"

#include <glib/gstdio.h>

static alight_status save(const run_folder *folder, const char *name, const void *bytes,
                          size_t size, alight_error *error)
{
    FILE *stream = claim_open(folder->path, name, error);
    if (stream)
        (void)fwrite(bytes, 1, size, stream);
    return claim_close(folder->path, name, stream, ALIGHT_OK, error);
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
    if (options.frames_per_world)
        json_object_set_new(run, "frames-per-world", json_integer(options.frames_per_world));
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

alight_status folder_claim(run_folder *folder, alight_error *error)
{
    json_t *run = describe_run(folder);
    alight_status status = claim_folder(folder->path, "synth", run, &folder->lock, error);
    json_decref(run);
    status = status ? status : claim_subfolder(folder->path, "images", error);
    return status || !folder->truth_maps ? status : claim_subfolder(folder->path, "truth", error);
}

void folder_release(run_folder *folder)
{
    if (folder->lock < 0)
        return;
    const bool complete = folder_is_complete(folder);
    const bool barren = !complete && claim_remove(folder->path, "images");
    if (complete || barren)
        claim_remove_unfinished(folder->path);
    if (barren) {
        if (folder->truth_maps)
            claim_remove(folder->path, "truth");
        claim_remove(folder->path, "run.json");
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
    g_autofree char *name = frame_file(folder, CLAIM_UNFINISHED, index, "json");
    return claim_load_json(folder->path, name);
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
    g_autofree char *name = frame_file(folder, CLAIM_UNFINISHED, frame->index, "json");
    json_t *record = record_of_frame(synth_source_options(folder->source), frame);
    const alight_status status = claim_save_json(folder->path, name, record, JSON_COMPACT, error);
    json_decref(record);
    return status;
}
