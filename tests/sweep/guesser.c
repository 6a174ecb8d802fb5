#include "sweep/guesser.h"

#include "core/checks.h"

#include <glib.h>

/* Protocol buffers, with the field numbers of onnx.proto. */

static void put_varint(GString *message, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(message, (char)(value | 0x80));
    g_string_append_c(message, (char)value);
}

static GString *with_number(GString *message, int field, int value)
{
    put_varint(message, (guint64)field << 3);
    put_varint(message, (guint64)value);
    return message;
}

/* Takes the part. */
static GString *with(GString *message, int field, GString *part)
{
    put_varint(message, (guint64)field << 3 | 2);
    put_varint(message, part->len);
    g_string_append_len(message, part->str, (gssize)part->len);
    g_string_free(part, TRUE);
    return message;
}

static GString *blank(void)
{
    return g_string_new(NULL);
}

enum { FLOAT32 = 1 };

static GString *row(const char *name, const float values[6])
{
    GString *tensor = with_number(with_number(with_number(blank(), 1, 1), 1, 1), 1, 6);
    with(with_number(tensor, 2, FLOAT32), 8, g_string_new(name));
    return with(tensor, 9, g_string_new_len((const char *)values, 6 * sizeof *values));
}

static GString *port(const char *name, const int *dims)
{
    GString *shape = blank();
    for (; *dims; dims++)
        with(shape, 1, with_number(blank(), 1, *dims));
    GString *type = with(blank(), 1, with(with_number(blank(), 1, FLOAT32), 2, shape));
    return with(with(blank(), 1, g_string_new(name)), 2, type);
}

static GString *node(const char *operation, const char *a, const char *b, const char *result)
{
    GString *message = with(blank(), 1, g_string_new(a));
    if (b)
        with(message, 1, g_string_new(b));
    return with(with(message, 2, g_string_new(result)), 4, g_string_new(operation));
}

void guesser_save(const char *path, int side_px, alight_box box)
{
    const float guess[6] = {(float)box.x_px,
                            (float)box.y_px,
                            (float)(box.x_px + box.width_px),
                            (float)(box.y_px + box.height_px),
                            0.5F,
                            0};
    enum { INTEGER = 2 };
    GString *no_dims = with_number(with(blank(), 1, g_string_new("keepdims")), 20, INTEGER);
    GString *graph =
        with(blank(), 1,
             with(node("ReduceMean", "images", NULL, "mean"), 5, with_number(no_dims, 3, 0)));
    with(graph, 1, node("Mul", "mean", "gain", "change"));
    with(graph, 1, node("Add", "change", "guess", "boxes"));
    with(graph, 2, g_string_new("guesser"));
    with(graph, 5, row("gain", (float[6]){[4] = 0.25F}));
    with(graph, 5, row("guess", guess));
    with(graph, 11, port("images", (int[]){1, 3, side_px, side_px, 0}));
    with(graph, 12, port("boxes", (int[]){1, 1, 6, 0}));
    g_autoptr(GString) model =
        with(with(with_number(blank(), 1, 8), 7, graph), 8, with_number(blank(), 2, 13));
    assert_true(g_file_set_contents(path, model->str, (gssize)model->len, NULL));
}
