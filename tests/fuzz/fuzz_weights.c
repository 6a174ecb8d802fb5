/* What `train --from` opens: a safetensors file, or an ONNX file that Alight wrote. */
#include "fuzz.h"
#include "train/export/unfold.h"
#include "train/nets/nets.h"
#include "train/weights/safetensors.h"

static void read_tensors(const safetensors *file, GBytes *bytes)
{
    const char *data = g_bytes_get_data(bytes, NULL);
    json_auto_t *header =
        json_loadb(data + 8, g_bytes_get_size(bytes) - 8, JSON_DISABLE_EOF_CHECK, NULL);
    REQUIRE(header);
    for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at)) {
        const safetensor *found = safetensors_find(file, json_object_iter_key(at));
        if (!found)
            continue;
        REQUIRE(safetensor_count(found) <= g_bytes_get_size(bytes));
        g_autofree float *values = g_new(float, MAX(safetensor_count(found), 1));
        safetensors_read(found, values);
    }
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    const bool is_onnx = input.size <= 8 || input.data[8] != '{';
    g_autoptr(GBytes) bytes =
        is_onnx ? unfold_model(input, error) : g_bytes_new(input.data, input.size);
    safetensors *file = NULL;
    if (!bytes || safetensors_from_bytes(bytes, "a", &file, error))
        return ALIGHT_BAD_INPUT;
    read_tensors(file, bytes);
    net_options options = {0};
    (void)net_described(safetensors_all_metadata(file), &options);
    safetensors_close(file);
    return ALIGHT_OK;
}
