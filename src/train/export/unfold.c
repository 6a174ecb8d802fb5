#include "train/export/unfold.h"

#include "infer/keys.h"
#include "input/numbers.h"
#include "train/export/operators.h"
#include "train/weights/safetensors.h"

/* A filter's weights are in the model once, folded. These tensors, named after them, undo that; all
 * others are kept whole. */
#define GAINS_SUFFIX ":gains"
#define MIDDLES_SUFFIX ":middles"

Onnx__TrainingInfoProto *unfold_describe(const draft *file, const graph *original,
                                         const folding *folded)
{
    const draft kept = draft_beside(file, "unfolded");
    for (int i = 0; i < original->tensor_count; i++) {
        const graph_tensor *tensor = &original->tensors[i];
        const fold_record record = folded->records[i];
        if (!record.gains) {
            draft_tensor(&kept, tensor->name, DRAFT_FLOAT, operators_tensor_shape(tensor),
                         tensor->values);
            continue;
        }
        const int outputs = tensor->sides[0], inputs = tensor->sides[1];
        draft_tensor(&kept, draft_text(file, "%s" GAINS_SUFFIX, tensor->name), DRAFT_FLOAT,
                     (draft_shape){1, {outputs}}, record.gains);
        if (!record.merged)
            continue;
        const size_t kernels = (size_t)outputs * (size_t)inputs;
        float *middles = draft_alloc(file, kernels * sizeof *middles);
        for (size_t k = 0; k < kernels; k++)
            middles[k] = tensor->values[kernel_middle(k, tensor->count / kernels)];
        draft_tensor(&kept, draft_text(file, "%s" MIDDLES_SUFFIX, tensor->name), DRAFT_FLOAT,
                     (draft_shape){2, {outputs, inputs}}, middles);
    }
    Onnx__TrainingInfoProto *info = DRAFT_NEW(file, training_info_proto);
    info->initialization = kept.graph;
    return info;
}

/* Its values are protobuf-c's own allocation, and so aligned. */
static bool view_tensor(const Onnx__TensorProto *from, draft_type type, safetensor *view)
{
    if (!from || from->data_type != (int32_t)type || from->n_dims < 1 || from->n_dims > 4)
        return false;
    *view = (safetensor){from->name, (int)from->n_dims, .values = from->raw_data.data};
    size_t bytes = type == DRAFT_FLOAT ? sizeof(float) : 1;
    for (int axis = 0; axis < view->rank; axis++) {
        view->shape[axis] = from->dims[axis];
        if (from->dims[axis] < 1 || __builtin_mul_overflow(bytes, from->dims[axis], &bytes))
            return false;
    }
    return bytes == from->raw_data.len;
}

static const Onnx__TensorProto *find_tensor(GHashTable *by_name, const char *name,
                                            const char *suffix)
{
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    return g_hash_table_lookup(by_name, key);
}

/* NULL unless it is that many floats. */
static const float *floats_of(const Onnx__TensorProto *tensor, size_t count)
{
    safetensor view;
    return view_tensor(tensor, DRAFT_FLOAT, &view) && safetensor_count(&view) == count ? view.values
                                                                                       : NULL;
}

typedef struct {
    draft memory;
    GHashTable *running, *kept; /* tensors by name */
} model_reader;

static bool unfold_filter(const model_reader *reader, const char *name, safetensor *out)
{
    const Onnx__TensorProto *stored = find_tensor(reader->running, name, "");
    const bool int8 = view_tensor(stored, DRAFT_INT8, out);
    if ((!int8 && !view_tensor(stored, DRAFT_FLOAT, out)) || out->rank < 2)
        return false;
    const size_t count = safetensor_count(out), channels = (size_t)out->shape[0];
    const size_t kernels = channels * (size_t)out->shape[1], fan_in = count / channels;
    const Onnx__TensorProto *merged = find_tensor(reader->kept, name, MIDDLES_SUFFIX);
    const float *middles = floats_of(merged, kernels);
    const float *gains = floats_of(find_tensor(reader->kept, name, GAINS_SUFFIX), channels);
    const float *steps =
        floats_of(find_tensor(reader->running, name, OPERATORS_STEPS_SUFFIX), channels);
    if (!gains || (int8 && !steps) || (merged && !middles))
        return false;

    float *values = draft_alloc(&reader->memory, count * sizeof *values);
    for (size_t c = 0; c < channels; c++)
        for (size_t i = c * fan_in; gains[c] != 0 && i < (c + 1) * fan_in; i++)
            values[i] = (int8 ? ((const int8_t *)out->values)[i] * steps[c]
                              : ((const float *)out->values)[i]) /
                        gains[c];
    for (size_t k = 0; middles && k < kernels; k++)
        values[kernel_middle(k, count / kernels)] = middles[k];
    out->values = values;
    return true;
}

static GHashTable *index_tensors(const Onnx__GraphProto *holder)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < holder->n_initializer; i++)
        if (holder->initializer[i]->name)
            g_hash_table_insert(by_name, holder->initializer[i]->name, holder->initializer[i]);
    return by_name;
}

static bool gather_tensors(const model_reader *reader, const Onnx__GraphProto *kept,
                           GArray *tensors)
{
    for (size_t i = 0; i < kept->n_initializer; i++) {
        const char *name = kept->initializer[i]->name;
        safetensor tensor;
        if (!name || !view_tensor(kept->initializer[i], DRAFT_FLOAT, &tensor) ||
            find_tensor(reader->kept, name, "") != kept->initializer[i])
            return false;
        if (g_str_has_suffix(name, GAINS_SUFFIX)) {
            g_autofree char *weights = g_strndup(name, strlen(name) - strlen(GAINS_SUFFIX));
            if (!unfold_filter(reader, weights, &tensor))
                return false;
        }
        if (!g_str_has_suffix(name, MIDDLES_SUFFIX))
            g_array_append_val(tensors, tensor);
    }
    return true;
}

static GBytes *as_safetensors(const GArray *tensors, const char *const *metadata)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return NULL;
    const bool written =
        safetensors_write(stream, (const safetensor *)tensors->data, (int)tensors->len, metadata);
    if (fclose(stream) == 0 && written)
        return g_bytes_new_take(bytes, size);
    g_free(bytes);
    return NULL;
}

static GBytes *unfold_parsed(const Onnx__ModelProto *model, alight_error *error)
{
    g_autoptr(GPtrArray) metadata = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    const char *format = NULL;
    for (size_t i = 0; i < model->n_metadata_props; i++) {
        const Onnx__StringStringEntryProto *entry = model->metadata_props[i];
        if (!entry->key || !entry->value)
            continue;
        g_ptr_array_add(metadata, entry->key);
        g_ptr_array_add(metadata, entry->value);
        if (g_str_equal(entry->key, KEY_FORMAT))
            format = entry->value;
    }
    if (format &&
        file_check_version("a model", text_number(format), (int)text_number(MODEL_FORMAT), error))
        return NULL;
    if (!format || model->n_training_info != 1 || !model->training_info[0]->initialization) {
        REFUSE(error, "it holds no weights to train from; give a model as `alight train` wrote it");
        return NULL;
    }
    const Onnx__GraphProto *kept = model->training_info[0]->initialization;
    g_autoptr(GHashTable) running = index_tensors(model->graph), kept_by_name = index_tensors(kept);
    model_reader reader = {draft_begin(NULL), running, kept_by_name};
    g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(safetensor));
    GBytes *bytes = gather_tensors(&reader, kept, tensors)
                        ? as_safetensors(tensors, (const char *const *)metadata->pdata)
                        : NULL;
    draft_release(&reader.memory);
    if (!bytes)
        REFUSE(error,
               "its weights were changed or damaged; give a model as `alight train` wrote it");
    return bytes;
}

GBytes *unfold_model(byte_span onnx, alight_error *error)
{
    Onnx__ModelProto *model = onnx__model_proto__unpack(NULL, onnx.size, onnx.data);
    GBytes *bytes = NULL;
    if (model && model->graph)
        bytes = unfold_parsed(model, error);
    else
        REFUSE(error, "it is not a whole ONNX file; give a model.onnx that `alight train` wrote");
    onnx__model_proto__free_unpacked(model, NULL);
    return bytes;
}
