#include "train/loop/checkpoint.h"

#include "input/files.h"
#include "input/numbers.h"
#include "run/claim.h"
#include "train/weights/safetensors.h"

#include <zlib.h>

#define KEY_VERSION "alight_checkpoint"

static const char *const part_names[ENGINE_PART_COUNT] = {
    [ENGINE_WEIGHTS] = "weights",
    [ENGINE_BUFFERS] = "buffers",
    [ENGINE_FIRST_MOMENTS] = "first_moments",
    [ENGINE_SECOND_MOMENTS] = "second_moments",
    [ENGINE_AVERAGED_WEIGHTS] = "averaged_weights",
    [ENGINE_AVERAGED_BUFFERS] = "averaged_buffers"};

/* The engine's parts, in arrays of their own, and then the graph's tensors. */
typedef struct {
    safetensor *tensors;
    engine_part parts[ENGINE_PART_COUNT];
    int part_count, count;
} contents;

static contents contents_create(const train_run *run)
{
    contents all = {.tensors = g_new0(safetensor, ENGINE_PART_COUNT + run->net->tensor_count)};
    for (engine_part part = 0; part < ENGINE_PART_COUNT; part++) {
        const size_t size = engine_part_size(run->runner, part);
        const bool is_average = part == ENGINE_AVERAGED_WEIGHTS || part == ENGINE_AVERAGED_BUFFERS;
        if (!part_names[part] || size == 0 || (is_average && run->settings.average == 0))
            continue;
        all.parts[all.part_count++] = part;
        all.tensors[all.count++] =
            (safetensor){part_names[part], 1, {(int64_t)size}, g_new(float, size)};
    }
    for (int i = 0; i < run->net->tensor_count; i++) {
        const graph_tensor *tensor = &run->net->tensors[i];
        safetensor *best = &all.tensors[all.count++];
        *best = (safetensor){.name = tensor->name, .rank = tensor->rank, .values = tensor->values};
        for (int side = 0; side < tensor->rank; side++)
            best->shape[side] = tensor->sides[side];
    }
    return all;
}

static void contents_clear(contents *all)
{
    for (int i = 0; i < all->part_count; i++)
        g_free((void *)all->tensors[i].values);
    g_free(all->tensors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contents, contents_clear)

static char *checksum(const contents *all, const char *state)
{
    uLong sum = crc32_z(0, (const Bytef *)state, strlen(state));
    for (int i = 0; i < all->count; i++)
        sum = crc32_z(sum, all->tensors[i].values,
                      safetensor_count(&all->tensors[i]) * sizeof(float));
    return g_strdup_printf("%08lx", sum);
}

static bool all_finite(const safetensor *tensor)
{
    const float *values = tensor->values;
    const size_t count = safetensor_count(tensor);
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) <= G_MAXFLOAT;
    return finite;
}

/* Packing takes the members and unpacking their addresses, in one order. */
#define STATE_FORMAT "{sI sO sO si s[ff] s[ffff] s[fffffff]}"
#define STATE_MEMBERS(of)                                                                          \
    "step", of step, "losses", of losses, "validations", of validations, "best", of best,          \
        "validated", of validated_share, of validated_s, "loss_sums", of since_point.sum,          \
        of since_point.steps, of since_validation.sum, of since_validation.steps, "clock",         \
        of clock.spent_s, of clock.share, of clock.delivery_s, of clock.first_pace_s,              \
        of clock.pace_s, of clock.validation_s, of clock.checkpoint_s

alight_status checkpoint_save(const train_run *run, bool *finite, alight_error *error)
{
    g_auto(contents) all = contents_create(run);
    for (int i = 0; i < all.part_count; i++) {
        const alight_status status =
            engine_get(run->runner, all.parts[i], (float *)all.tensors[i].values, error);
        *finite = *finite && (status || all_finite(&all.tensors[i]));
        if (status || !*finite)
            return status;
    }
    json_auto_t *state = json_pack(STATE_FORMAT, STATE_MEMBERS(run->state.));
    g_autofree char *text = json_dumps(state, JSON_COMPACT);
    g_autofree char *sum = checksum(&all, text);
    g_autofree char *version = g_strdup_printf("%d", RUN_FORMAT);
    const char *const metadata[] = {KEY_VERSION, version,      "run",   run->identity,
                                    "machine",   run->machine, "state", text,
                                    "crc32",     sum,          NULL};
    const char *folder = run->request->folder;
    FILE *stream = claim_open(folder, RUN_CHECKPOINT, error);
    const bool failed = stream && !safetensors_write(stream, all.tensors, all.count, metadata);
    return claim_close(folder, RUN_CHECKPOINT, stream,
                       failed ? claim_fail(folder, RUN_CHECKPOINT, error) : ALIGHT_OK, error);
}

static bool read_whole(const safetensors *file, const contents *all, run_state *state)
{
    for (int i = 0; i < all->count; i++) {
        const safetensor *found = safetensors_find(file, all->tensors[i].name);
        if (!found || safetensor_count(found) != safetensor_count(&all->tensors[i]))
            return false;
        safetensors_read(found, (float *)all->tensors[i].values);
    }
    const char *text = safetensors_metadata(file, "state");
    g_autofree char *sum = text ? checksum(all, text) : NULL;
    if (!sum || g_strcmp0(sum, safetensors_metadata(file, "crc32")) != 0)
        return false;
    json_auto_t *stored = json_loads(text, 0, NULL);
    g_clear_pointer(&state->losses, json_decref);
    g_clear_pointer(&state->validations, json_decref);
    return json_unpack(stored, STATE_FORMAT, STATE_MEMBERS(&state->)) == 0;
}

/* A checksum says nothing of a file that was edited with care. */
static bool is_usable(const run_state *state)
{
    const json_int_t most_steps = (json_int_t)1e15; /* the settings allow no more */
    const size_t count = json_array_size(state->validations);
    for (size_t i = 0; i < count; i++) {
        const size_t figures =
            json_object_size(json_object_get(json_array_get(state->validations, i), "score"));
        if (figures < 1 || figures > TASK_MAX_FIGURES)
            return false;
    }
    return state->step >= 0 && state->step <= most_steps && json_is_array(state->losses) &&
           json_is_array(state->validations) && state->best >= -1 && state->best < (int)count;
}

static alight_status restore(train_run *run, const safetensors *file, alight_error *error)
{
    g_auto(contents) all = contents_create(run);
    if (file_check_version("a checkpoint", text_number(safetensors_metadata(file, KEY_VERSION)),
                           RUN_FORMAT, error))
        return ALIGHT_BAD_INPUT;
    if (g_strcmp0(safetensors_metadata(file, "run"), run->identity) != 0)
        return REFUSE(error, "belongs to another run than the " RUN_RECORD " beside it; put back "
                             "the one that was changed");
    if (!read_whole(file, &all, &run->state))
        return REFUSE(error, "is damaged: its checksum does not match; put back a copy, or delete "
                             "it to begin the run again");
    if (!is_usable(&run->state))
        return REFUSE(error, "its step or its validations make no sense; put back a copy that was "
                             "not changed");
    for (int i = 0; i < all.part_count; i++)
        if (engine_set(run->runner, all.parts[i], all.tensors[i].values, error))
            return ALIGHT_BAD_INPUT;
    const char *machine = safetensors_metadata(file, "machine");
    if (machine && !g_str_equal(machine, run->machine))
        run_note(run,
                 "It was saved on %s, so the weights will not be bit for bit those of an "
                 "unbroken run.",
                 machine);
    return ALIGHT_OK;
}

alight_status checkpoint_load(train_run *run, alight_error *error)
{
    g_autofree char *path = run_path(run, RUN_CHECKPOINT);
    safetensors *file = NULL;
    alight_status status = safetensors_open(path, &file, error);
    if (status == ALIGHT_OK && restore(run, file, error))
        status = file_blame(path, error);
    safetensors_close(file);
    return status;
}
