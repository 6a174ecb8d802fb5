#include "train/weights/weights.h"

#include "infer/builtin.h"
#include "run/scratch.h"
#include "train/export/unfold.h"
#include "train/weights/hub.h"

#include <math.h>

enum { MAX_ONNX_MEGABYTES = 2000 };

/* Sides of 1 do not count: a linear layer may be stored as a 1x1 convolution, and a vector with its
 * broadcast axes. */
static bool same_shape(const graph_tensor *tensor, const safetensor *stored)
{
    for (int ours = 0, theirs = 0;; ours++, theirs++) {
        while (ours < tensor->rank && tensor->sides[ours] == 1)
            ours++;
        while (theirs < stored->rank && stored->shape[theirs] == 1)
            theirs++;
        if (ours == tensor->rank || theirs == stored->rank)
            return ours == tensor->rank && theirs == stored->rank;
        if (tensor->sides[ours] != stored->shape[theirs])
            return false;
    }
}

static const safetensor *counterpart(const safetensors *file, const graph_tensor *tensor)
{
    const safetensor *stored = safetensors_find(file, tensor->name);
    return stored && same_shape(tensor, stored) ? stored : NULL;
}

static float *read_values(const safetensor *stored)
{
    float *values = g_new(float, safetensor_count(stored));
    safetensors_read(stored, values);
    return values;
}

static bool is_finite(const safetensor *stored)
{
    g_autofree float *values = read_values(stored);
    const size_t count = safetensor_count(stored);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

/* Flags the tensors of nodes up to `last`, but for fixed constants. Free it with g_free. */
static bool *tensors_through(const graph *net, int last)
{
    bool *flags = SCRATCH(bool, net->tensor_count);
    for (const graph_node *node = net->nodes; node <= net->nodes + last; node++) {
        const int tensors[] = {node->weight, node->bias, node->mean, node->variance};
        for (size_t i = 0; i < G_N_ELEMENTS(tensors); i++)
            if (tensors[i] != GRAPH_NONE)
                flags[tensors[i]] = node->op != GRAPH_CONSTANT || !net->tensors[tensors[i]].buffer;
    }
    return flags;
}

static alight_status check_file(const graph *net, const bool *needed, const safetensors *file,
                                alight_error *error)
{
    for (int i = 0; i < net->tensor_count; i++) {
        const char *name = net->tensors[i].name;
        const safetensor *stored = safetensors_find(file, name);
        if (needed[i] && !counterpart(file, &net->tensors[i]))
            return REFUSE(error,
                          "its tensor %s %s; give weights of the architecture that is trained",
                          name, stored ? "has another shape" : "is missing");
        if (stored && !is_finite(stored))
            return REFUSE(error, "its tensor %s is not finite; give other weights", name);
    }
    return ALIGHT_OK;
}

alight_status weights_load_backbone(graph *net, int backbone_end, const char *source,
                                    alight_error *error)
{
    g_autofree bool *needed = tensors_through(net, backbone_end);
    if (!memchr(needed, true, (size_t)net->tensor_count)) {
        REFUSE(error, "this architecture has no backbone to load; train it without weights");
        return file_blame(source, error);
    }
    const bool remote = hub_is_name(source) && !g_file_test(source, G_FILE_TEST_EXISTS);
    g_autofree char *path = remote ? hub_fetch(source, error) : g_strdup(source);
    if (!path)
        return ALIGHT_IO_ERROR;
    safetensors *file;
    alight_status status = safetensors_open(path, &file, error);
    if (status != ALIGHT_OK)
        return status;
    if (check_file(net, needed, file, error) != ALIGHT_OK)
        status = file_blame(source, error);
    for (int i = 0; status == ALIGHT_OK && i < net->tensor_count; i++)
        if (needed[i])
            safetensors_read(safetensors_find(file, net->tensors[i].name), net->tensors[i].values);
    safetensors_close(file);
    return status;
}

alight_status weights_open_model(const char *path, safetensors **out, alight_error *error)
{
    *out = NULL;
    if (builtin_is_named(path)) {
        byte_span own;
        own.data = builtin_file(path, &own.size);
        g_autoptr(GBytes) bytes = unfold_model(own, error);
        return bytes ? safetensors_from_bytes(bytes, path, out, error) : file_blame(path, error);
    }
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".safetensors"))
        return safetensors_open(path, out, error);
    g_autofree char *onnx = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, "model.onnx", NULL)
                                : g_strdup(path);
    byte_span span;
    g_autoptr(GMappedFile) mapped = file_map(onnx, MAX_ONNX_MEGABYTES, &span, error);
    g_autoptr(GBytes) bytes = mapped ? unfold_model(span, error) : NULL;
    return bytes ? safetensors_from_bytes(bytes, onnx, out, error) : file_blame(onnx, error);
}

/* Flags the tensors that have a row for each output channel: those of the filters that give the
 * levels, and of the constants applied after them. */
static bool *head_tensors(const graph *net)
{
    bool *flags = SCRATCH(bool, net->tensor_count);
    for (int i = 0; i < net->output_count; i++) {
        if (!g_str_has_prefix(net->outputs[i].name, "level"))
            continue;
        const graph_node *node = &net->nodes[net->outputs[i].node];
        for (; node->source_count == 2; node = &net->nodes[node->sources[0]])
            if (net->nodes[node->sources[1]].op == GRAPH_CONSTANT)
                flags[net->nodes[node->sources[1]].weight] = true;
        if (node->weight != GRAPH_NONE)
            flags[node->weight] = true;
        if (node->bias != GRAPH_NONE)
            flags[node->bias] = true;
    }
    return flags;
}

/* For each field of a box, the model's field that means the same, or -1. */
typedef struct {
    int fields, model_fields;
    int *from;
} field_map;

static field_map match_fields(const weights_classes *classes, int *classes_kept)
{
    const int first = classes->box_fields;
    field_map map = {first + (int)g_strv_length((char **)classes->of_graph),
                     first + (int)g_strv_length((char **)classes->of_model), NULL};
    map.from = g_new(int, map.fields);
    for (int field = 0; field < map.fields; field++) {
        map.from[field] = field < first ? field : -1;
        for (int old = first; map.from[field] < 0 && old < map.model_fields; old++)
            if (g_str_equal(classes->of_graph[field - first], classes->of_model[old - first])) {
                map.from[field] = old;
                ++*classes_kept;
            }
    }
    return map;
}

static bool load_head(graph_tensor *tensor, const safetensor *stored, const field_map *map)
{
    const size_t row = tensor->count / (size_t)tensor->sides[0];
    const size_t boxes = (size_t)(tensor->sides[0] / map->fields);
    if (!stored || safetensor_count(stored) != boxes * map->model_fields * row)
        return false;
    g_autofree float *values = read_values(stored);
    for (size_t box = 0; box < boxes; box++)
        for (int field = 0; field < map->fields; field++)
            if (map->from[field] >= 0)
                memcpy(tensor->values + (box * map->fields + field) * row,
                       values + (box * map->model_fields + map->from[field]) * row,
                       row * sizeof *values);
    return true;
}

static bool load_whole(graph_tensor *tensor, const safetensors *model)
{
    const safetensor *stored = counterpart(model, tensor);
    if (stored)
        safetensors_read(stored, tensor->values);
    return stored;
}

alight_status weights_load_model(graph *net, int backbone_end, const safetensors *model,
                                 const weights_classes *classes, weights_tally *tally,
                                 alight_error *error)
{
    *tally = (weights_tally){0};
    g_autofree bool *needed = tensors_through(net, backbone_end);
    const alight_status status = check_file(net, needed, model, error);
    if (status != ALIGHT_OK)
        return status;
    const field_map map = classes ? match_fields(classes, &tally->classes_kept) : (field_map){0};
    g_autofree bool *head = head_tensors(net);
    for (int i = 0; i < net->tensor_count; i++) {
        graph_tensor *tensor = &net->tensors[i];
        const bool loaded = classes && head[i]
                                ? load_head(tensor, safetensors_find(model, tensor->name), &map)
                                : load_whole(tensor, model);
        ++*(loaded ? &tally->loaded : &tally->fresh);
    }
    g_free(map.from);
    return ALIGHT_OK;
}
