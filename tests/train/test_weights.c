/* safetensors files, the hub's cache and downloads, and starting from another model. */
#include "input/harness.h"
#include "run/scratch.h"
#include "train/net_trial.h"
#include "train/weights/hub.h"
#include "train/weights/weights.h"

#include <gio/gio.h>
#include <math.h>

static const char *write_bytes(const char *path, const void *bytes, size_t size)
{
    assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    return path;
}

/* Apostrophes in the header stand for quotation marks. */
static GString *file_with(const char *header, const void *data, size_t size)
{
    const uint64_t length = strlen(header);
    g_autofree char *json = g_strdelimit(g_strdup(header), "'", '"');
    GString *file = g_string_new_len((const char *)&length, sizeof length);
    return g_string_append_len(g_string_append(file, json), data, (gssize)size);
}

TEST(half_precision_is_read_as_ieee_754_defines_it)
{
    const uint16_t bits[] = {0x3c00, 0xc000, 0x7bff, 0x0001, 0x03ff, 0xfc00,
                             0x3f80, 0xc2f7, 0,      0,      0,      0};
    g_autoptr(GString) bytes = file_with("{'h':{'dtype':'F16','shape':[2,3],'data_offsets':[0,12]},"
                                         "'b':{'dtype':'BF16','shape':[2],'data_offsets':[12,16]},"
                                         "'n':{'dtype':'I64','shape':[],'data_offsets':[16,24]},"
                                         "'__metadata__':{'k':'v','odd':3}}",
                                         bits, sizeof bits);
    safetensors *file;
    assert_int_equal(safetensors_open(write_bytes("a", bytes->str, bytes->len), &file, NULL),
                     ALIGHT_OK);
    const float expected[] = {1, -2, 65504, 0x1p-24f, 1023 * 0x1p-24f, -INFINITY, 1, -123.5f};
    float values[8];
    safetensors_read(safetensors_find(file, "h"), values);
    safetensors_read(safetensors_find(file, "b"), values + 6);
    assert_memory_equal(values, expected, sizeof expected);
    assert_null(safetensors_find(file, "n"));
    assert_string_equal(safetensors_metadata(file, "k"), "v");
    assert_null(safetensors_metadata(file, "odd"));
    safetensors_close(file);
}

static void assert_not_opened(const char *path, const char *cause)
{
    safetensors *file;
    alight_error error;
    assert_int_equal(weights_open_model(path, &file, &error), ALIGHT_BAD_INPUT);
    assert_null(file);
    assert_true(g_str_has_prefix(error.message, path));
    assert_contains(error.message, cause);
}

TEST(damaged_safetensors_are_refused)
{
    static const char *const cases[][2] = {
        {"{'t':{'dtype':'F32','shape':[3],'data_offsets':[0,12]}}", "cut short"},
        {"{'t':{'dtype':'F32','shape':[3],'data_offsets':[0,8]}}", "does not match"},
        {"{'t':{'dtype':'F32','shape':[4611686018427387906],'data_offsets':[0,8]}}",
         "does not match"},
        {"{'t':{'dtype':'F32','shape':[4294967296,4294967296],'data_offsets':[0,0]}}", "malformed"},
        {"{'t':{'dtype':'F32','shape':[-1,-2],'data_offsets':[0,8]}}", "malformed"},
        {"{'t':{'dtype':'F32','shape':[2.0],'data_offsets':[0,8]}}", "malformed"},
        {"{'t':{'dtype':'F32','shape':[2],'data_offsets':[-8,0]}}", "malformed"},
        {"{'t':{'dtype':'F32','shape':[2],'data_offsets':[8,0]}}", "malformed"},
        {"{'t':{'dtype':'F32','shape':[1,1,1,1,1,1,1,1,2],'data_offsets':[0,8]}}", "malformed"},
        {"{'t':7}", "malformed"},
        {"{'t':", "not valid JSON"},
        {"PK", "another format"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) bytes = file_with(cases[i][0], "12345678", 8);
        assert_not_opened(write_bytes("a.safetensors", bytes->str, bytes->len), cases[i][1]);
    }
    assert_not_opened(write_bytes("a.safetensors", "\x40\0\0\0\0\0\0\0{}", 10), "cut short");
    assert_not_opened(write_text("a.safetensors", "12345678{}"), "over 16 MB");
    assert_not_opened(write_text("a.safetensors", ""), "empty");
    assert_not_opened("absent.safetensors", "cannot be read");
}

static graph *small_network(const char *name, int class_count, uint64_t seed, int *backbone_end)
{
    const net_options options = {64, 64, .class_count = class_count};
    return trial_enliven(net_build(net_find(name), &options, backbone_end, NULL), seed);
}

static const char *write_tensors(const char *path, const graph *net, int count)
{
    g_autofree safetensor *tensors = SCRATCH(safetensor, count);
    for (int i = 0; i < count; i++) {
        const graph_tensor *own = &net->tensors[i];
        tensors[i] = (safetensor){own->name, own->rank, .values = own->values};
        for (int axis = 0; axis < own->rank; axis++)
            tensors[i].shape[axis] = own->sides[axis];
    }
    FILE *stream = fopen(path, "wb");
    const bool written = stream && safetensors_write(stream, tensors, count, NULL);
    assert_true(stream && fclose(stream) == 0 && written);
    return path;
}

static float first_value(const graph *net, const char *name)
{
    return net->tensors[graph_find_tensor(net, name)].values[0];
}

TEST(a_backbone_is_loaded_whole_or_not_at_all)
{
    int end;
    graph *from = small_network("ssd7", 2, 1, NULL), *net = small_network("ssd7", 2, 2, &end);
    const float own = first_value(net, "layer1.conv.weight");
    alight_error error;
    write_tensors("part", from, graph_find_tensor(from, "layer7.bn.running_var"));
    assert_int_equal(weights_load_backbone(net, end, "part", &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "part: its tensor layer7.bn.running_var is missing");

    write_tensors("whole", from, from->tensor_count);
    graph_tensor *changed = &from->tensors[graph_find_tensor(from, "layer2.conv.weight")];
    changed->values[5] = NAN;
    write_tensors("nan", from, from->tensor_count);
    assert_int_equal(weights_load_backbone(net, end, "nan", &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "not finite");
    changed->sides[0] = 32, changed->sides[1] = 48;
    write_tensors("turned", from, from->tensor_count);
    assert_int_equal(weights_load_backbone(net, end, "turned", &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "another shape");
    assert_true(first_value(net, "layer1.conv.weight") == own);

    assert_int_equal(weights_load_backbone(net, end, "whole", &error), ALIGHT_OK);
    assert_true(first_value(net, "layer7.bn.running_var") ==
                first_value(from, "layer7.bn.running_var"));
    assert_true(first_value(net, "head.0.weight") != first_value(from, "head.0.weight"));
    graph_destroy(from);
    graph_destroy(net);
}

/* The largest difference between two detectors in one field of every box of the finest level. */
static double field_difference(const graph *a, int field_a, const graph *b, int field_b, int boxes)
{
    const trial_inputs inputs = trial_inputs_for(a, 5);
    g_autoptr(GArray) from_a = trial_run_graph(a, &inputs), from_b = trial_run_graph(b, &inputs);
    const graph_shape shape = graph_output_shape(a, 0);
    const int cells = shape.width * shape.height;
    const int fields_a = shape.channels / boxes,
              fields_b = graph_output_shape(b, 0).channels / boxes;
    double largest = 0;
    for (int box = 0; box < boxes; box++)
        for (int cell = 0; cell < cells; cell++)
            largest = fmax(
                largest,
                fabsf(g_array_index(from_a, float, (box * fields_a + field_a) * cells + cell) -
                      g_array_index(from_b, float, (box * fields_b + field_b) * cells + cell)));
    g_free(inputs.planes);
    return largest;
}

static void assert_classes_carry_over(const char *name, int boxes)
{
    int end;
    graph *old = small_network(name, 2, 1, NULL), *net = small_network(name, 3, 2, &end);
    safetensors *model;
    weights_tally tally;
    trial_export("model.onnx", old, NULL, (export_options){0});
    assert_int_equal(weights_open_model("model.onnx", &model, NULL), ALIGHT_OK);
    const weights_classes classes = {NET_BOX_FIELDS, (const char *const[]){"flag", "pad", NULL},
                                     (const char *const[]){"pad", "car", "dog", NULL}};
    assert_int_equal(weights_load_model(net, end, model, &classes, &tally, NULL), ALIGHT_OK);
    assert_int_equal(tally.classes_kept, 1);
    assert_true(field_difference(old, 2, net, 2, boxes) < 1e-4);
    assert_true(field_difference(old, 6, net, 5, boxes) < 1e-4);
    assert_true(field_difference(old, 6, net, 6, boxes) > 0.05);
    assert_true(field_difference(old, 5, net, 6, boxes) > 0.05);
    safetensors_close(model);
    graph_destroy(old);
    graph_destroy(net);
}

TEST(classes_keep_their_weights_by_name)
{
    assert_classes_carry_over("ssd7", 4);
    assert_classes_carry_over("yolov7-tiny", 3);
}

TEST(damaged_and_foreign_models_are_refused)
{
    graph *net = small_network("ssd7", 1, 1, NULL);
    g_autoptr(GBytes) whole = export_onnx(net, &(export_options){0}, NULL);
    gsize size;
    const char *bytes = g_bytes_get_data(whole, &size);
    assert_not_opened(write_bytes("a.onnx", bytes, size / 2), "not a whole ONNX file");
    static const char *const edits[][3] = {
        {"alight_format", "others_format", "no weights to train from"},
        {"alight_format\x12\x01"
         "1",
         "alight_format\x12\x01"
         "2",
         "a model of version 2"},
        {"layer3.conv.weight:gains", "layer9.conv.weight:gains", "damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *edited = g_memdup2(bytes, size);
        const size_t length = strlen(edits[i][0]);
        for (char *at = edited; at + length <= edited + size; at++)
            if (memcmp(at, edits[i][0], length) == 0)
                memcpy(at, edits[i][1], length);
        assert_not_opened(write_bytes("a.onnx", edited, size), edits[i][2]);
    }
    assert_not_opened(".", "model.onnx: cannot be read");
    graph_destroy(net);
}

/* A hub on loopback that gives one answer. */
typedef struct {
    GSocketListener *listener;
    GString *answer;
    char request[512];
} mock_hub;

static void *answer_once(void *context)
{
    mock_hub *hub = context;
    g_autoptr(GSocket) client = g_socket_listener_accept_socket(hub->listener, NULL, NULL, NULL);
    g_socket_receive(client, hub->request, sizeof hub->request - 1, NULL, NULL);
    g_socket_send(client, hub->answer->str, hub->answer->len, NULL, NULL);
    return NULL;
}

static char *fetch_from(const char *status, const GString *body, size_t sent, alight_error *error)
{
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    assert_true(g_socket_listener_add_address(listener, any_port, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    g_autofree char *endpoint = g_strdup_printf(
        "http://127.0.0.1:%u/", g_inet_socket_address_get_port((GInetSocketAddress *)bound));
    g_setenv("HF_ENDPOINT", endpoint, TRUE);
    g_autoptr(GString) answer = g_string_new(NULL);
    g_string_printf(answer, "HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n", status, body->len);
    mock_hub hub = {listener, g_string_append_len(answer, body->str, (gssize)sent), ""};
    GThread *server = g_thread_new("hub", answer_once, &hub);
    char *path = hub_fetch("maker/net.a1", error);
    g_thread_join(server);
    assert_contains(hub.request, "GET /maker/net.a1/resolve/main/model.safetensors ");
    return path;
}

static void assert_fetched(char *path, const char *expected)
{
    assert_non_null(path);
    assert_string_equal(path, expected);
    g_free(path);
}

TEST(only_a_whole_download_is_kept)
{
    g_autoptr(GString) body =
        file_with("{'t':{'dtype':'F32','shape':[2],'data_offsets':[0,8]}}", "12345678", 8);
    g_autoptr(GString) page = g_string_new("<html>Sign in to this network</html>");
    alight_error error;
    assert_null(fetch_from("404 Not Found", page, page->len, &error));
    assert_contains(error.message, "404");
    assert_null(fetch_from("200 OK", page, page->len, &error));
    assert_contains(error.message, "other than weights");
    assert_null(fetch_from("200 OK", body, body->len - 1, &error));
    assert_contains(error.message, "could not be downloaded");
    g_autoptr(GDir) folder = g_dir_open("cache/alight/maker", 0, NULL);
    assert_null(g_dir_read_name(folder));

    const char *cached = "cache/alight/maker/net.a1.safetensors";
    assert_fetched(fetch_from("200 OK", body, body->len, &error), cached);
    g_setenv("HF_HUB_OFFLINE", "1", TRUE);
    assert_fetched(hub_fetch("maker/net.a1", &error), cached);
    assert_null(hub_fetch("maker/other", &error));
    assert_contains(error.message, "HF_HUB_OFFLINE");

    g_mkdir_with_parents("hub/models--maker--other/refs", 0777);
    g_mkdir_with_parents("hub/models--maker--other/snapshots/abc", 0777);
    write_text("hub/models--maker--other/refs/main", "abc");
    const char *shared = write_text("hub/models--maker--other/snapshots/abc/model.safetensors", "");
    assert_fetched(hub_fetch("maker/other", &error), shared);
}

TEST(a_mistyped_path_is_not_sent_to_the_hub)
{
    assert_true(hub_is_name("timm/resnet50.a1_in1k"));
    static const char *const paths[] = {"runs/a.safetensors",
                                        "runs/model.ONNX",
                                        "../a",
                                        "a/..",
                                        "/a/b",
                                        "a/b/c",
                                        "a",
                                        "a/b?c",
                                        "a/b\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_false(hub_is_name(paths[i]));
}

int main(void)
{
    g_setenv("XDG_CACHE_HOME", "cache", TRUE); /* in each test's own folder */
    g_setenv("HF_HUB_CACHE", "hub", TRUE);
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    g_unsetenv("HF_HUB_OFFLINE");
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(half_precision_is_read_as_ieee_754_defines_it),
        SCRATCH_TEST(damaged_safetensors_are_refused),
        SCRATCH_TEST(a_backbone_is_loaded_whole_or_not_at_all),
        SCRATCH_TEST(classes_keep_their_weights_by_name),
        SCRATCH_TEST(damaged_and_foreign_models_are_refused),
        SCRATCH_TEST(only_a_whole_download_is_kept),
        cmocka_unit_test(a_mistyped_path_is_not_sent_to_the_hub),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
