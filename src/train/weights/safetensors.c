#include "train/weights/safetensors.h"

#include "input/files.h"

#include <errno.h>
#include <math.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { LENGTH_BYTES = 8, MAX_HEADER_BYTES = 16 << 20, MAX_MEGABYTES = 16000 };
static const char metadata_key[] = "__metadata__";

typedef enum { TYPE_F32, TYPE_F16, TYPE_BF16, TYPE_OTHER } value_type;
static const struct {
    const char *name;
    uint64_t bytes;
} types[] = {{"F32", 4}, {"F16", 2}, {"BF16", 2}};

typedef struct {
    safetensor tensor; /* first, so that a pointer to it leads back here */
    value_type type;
} stored;

struct safetensors {
    GBytes *bytes;
    json_t *header;
    GHashTable *by_name;
};

size_t safetensor_count(const safetensor *tensor)
{
    size_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= (size_t)tensor->shape[axis];
    return count;
}

static char *header_text(const safetensor *tensors, int count, const char *const *metadata)
{
    json_auto_t *header = json_object();
    json_t *strings = json_object();
    json_object_set_new(header, metadata_key, strings);
    for (; metadata && *metadata; metadata += 2)
        if (json_object_set_new(strings, metadata[0], json_string(metadata[1])) != 0)
            return NULL;
    json_int_t begin = 0;
    for (const safetensor *tensor = tensors; tensor < tensors + count; tensor++) {
        json_t *shape = json_array();
        for (int axis = 0; axis < tensor->rank; axis++)
            json_array_append_new(shape, json_integer(tensor->shape[axis]));
        const json_int_t end = begin + (json_int_t)(safetensor_count(tensor) * sizeof(float));
        json_object_set_new(header, tensor->name,
                            json_pack("{ss so s[II]}", "dtype", types[TYPE_F32].name, "shape",
                                      shape, "data_offsets", begin, end));
        begin = end;
    }
    return json_object_size(header) == (size_t)count + 1 ? json_dumps(header, JSON_COMPACT) : NULL;
}

bool safetensors_write(FILE *stream, const safetensor *tensors, int count,
                       const char *const *metadata)
{
    g_autofree char *header = header_text(tensors, count, metadata);
    if (!header) { /* text that is not UTF-8, or one name given twice */
        errno = EINVAL;
        return false;
    }
    const uint64_t aligned = (strlen(header) + 7) / 8 * 8;
    bool written = fwrite(&aligned, LENGTH_BYTES, 1, stream) == 1 &&
                   fprintf(stream, "%-*s", (int)aligned, header) > 0;
    for (int i = 0; written && i < count; i++) {
        const size_t values = safetensor_count(&tensors[i]);
        written = fwrite(tensors[i].values, sizeof(float), values, stream) == values;
    }
    return written;
}

static bool read_shape(const json_t *shape, safetensor *tensor, uint64_t *count)
{
    if (!json_is_array(shape) || json_array_size(shape) > SAFETENSORS_MAX_RANK)
        return false;
    tensor->rank = (int)json_array_size(shape);
    *count = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        const json_t *side = json_array_get(shape, axis);
        tensor->shape[axis] = json_integer_value(side);
        if (!json_is_integer(side) || tensor->shape[axis] < 0 ||
            __builtin_mul_overflow(*count, tensor->shape[axis], count))
            return false;
    }
    return true;
}

/* NULL, or what is wrong. */
static const char *read_entry(json_t *entry, const char *data, uint64_t data_bytes, stored *out)
{
    const char *type_name;
    json_t *shape;
    json_int_t begin, end;
    uint64_t count, bytes;
    if (json_unpack(entry, "{ss so s[II!]}", "dtype", &type_name, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        !read_shape(shape, &out->tensor, &count) || begin < 0 || end < begin)
        return "a tensor's description is malformed";
    if ((uint64_t)end > data_bytes)
        return "it is cut short";
    out->tensor.values = data + begin;
    for (out->type = TYPE_F32; out->type < TYPE_OTHER; out->type++)
        if (g_str_equal(type_name, types[out->type].name))
            break;
    if (out->type != TYPE_OTHER && (__builtin_mul_overflow(count, types[out->type].bytes, &bytes) ||
                                    bytes != (uint64_t)(end - begin)))
        return "a tensor's shape does not match its size";
    return NULL;
}

/* NULL, or what is wrong. */
static const char *read_header(safetensors *file)
{
    const char *bytes = g_bytes_get_data(file->bytes, NULL);
    const uint64_t size = g_bytes_get_size(file->bytes);
    uint64_t length;
    if (size <= LENGTH_BYTES || bytes[LENGTH_BYTES] != '{')
        return "it is in another format";
    memcpy(&length, bytes, LENGTH_BYTES);
    if (length > MAX_HEADER_BYTES)
        return "its header is over 16 MB";
    if (length > size - LENGTH_BYTES)
        return "it is cut short";
    file->header = json_loadb(bytes + LENGTH_BYTES, length, JSON_REJECT_DUPLICATES, NULL);
    if (!file->header)
        return "its header is not valid JSON";

    const uint64_t data_at = LENGTH_BYTES + length;
    const char *name;
    json_t *entry;
    json_object_foreach(file->header, name, entry)
    {
        if (g_str_equal(name, metadata_key))
            continue;
        stored found = {.tensor.name = name};
        const char *fault = read_entry(entry, bytes + data_at, size - data_at, &found);
        if (fault)
            return fault;
        if (found.type != TYPE_OTHER)
            g_hash_table_insert(file->by_name, (char *)name, g_memdup2(&found, sizeof found));
    }
    return NULL;
}

alight_status safetensors_from_bytes(GBytes *bytes, const char *path, safetensors **out,
                                     alight_error *error)
{
    safetensors *file = g_new0(safetensors, 1);
    file->bytes = g_bytes_ref(bytes);
    file->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const char *fault = read_header(file);
    *out = fault ? NULL : file;
    if (!fault)
        return ALIGHT_OK;
    safetensors_close(file);
    REFUSE(error, "%s; give a whole .safetensors file", fault);
    return file_blame(path, error);
}

alight_status safetensors_open(const char *path, safetensors **out, alight_error *error)
{
    *out = NULL;
    byte_span span;
    g_autoptr(GMappedFile) mapped = file_map(path, MAX_MEGABYTES, &span, error);
    if (!mapped)
        return file_blame(path, error);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
    return safetensors_from_bytes(bytes, path, out, error);
}

void safetensors_close(safetensors *file)
{
    if (!file)
        return;
    g_hash_table_unref(file->by_name);
    json_decref(file->header);
    g_bytes_unref(file->bytes);
    g_free(file);
}

const safetensor *safetensors_find(const safetensors *file, const char *name)
{
    return g_hash_table_lookup(file->by_name, name);
}

const char *safetensors_metadata(const safetensors *file, const char *key)
{
    return json_string_value(json_object_get(safetensors_all_metadata(file), key));
}

const json_t *safetensors_all_metadata(const safetensors *file)
{
    return json_object_get(file->header, metadata_key);
}

static float from_f16(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = ldexpf(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static float from_bf16(uint16_t bits)
{
    const union {
        uint32_t bits;
        float value;
    } wide = {(uint32_t)bits << 16};
    return wide.value;
}

void safetensors_read(const safetensor *found, float *values)
{
    const value_type type = ((const stored *)found)->type;
    const size_t count = safetensor_count(found);
    if (type == TYPE_F32) {
        memcpy(values, found->values, count * sizeof *values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t bits; /* the file need not be aligned */
        memcpy(&bits, (const char *)found->values + i * sizeof bits, sizeof bits);
        values[i] = type == TYPE_F16 ? from_f16(bits) : from_bf16(bits);
    }
}
