/* Files, each under a line with its name and parted by a form feed. One file is read by its name,
 * and several as a folder. What was read must be read again from every format that takes it. */
#include "dataset/mix_parts.h"
#include "dataset/write.h"
#include "fuzz.h"

static const char *const names[] = {"a.json",
                                    "a.csv",
                                    "a.xml",
                                    "mix.json",
                                    "data.yaml",
                                    "obj.data",
                                    "classes.txt",
                                    "train.txt",
                                    "Annotations/a.xml",
                                    "ImageSets/Main/val.txt",
                                    "obj.names",
                                    "labels/a.txt",
                                    "labels/val/b.txt",
                                    NULL};

/* NULL if a name is none of those. */
static const char *unpack(byte_span input)
{
    /* With this folder beside them, no settings lead the reader to another. */
    fuzz_put("set/labels/.keep", fuzz_text(""));
    const char *path = NULL;
    while (input.size > 0) {
        const char *name = fuzz_take_line(&input);
        if (!g_strv_contains(names, name))
            return NULL;
        const uint8_t *end = memchr(input.data, '\f', input.size);
        const size_t size = end ? (size_t)(end - input.data) : input.size;
        g_autofree char *relative = g_build_filename("set", name, NULL);
        const char *file = fuzz_put(relative, (byte_span){input.data, size});
        path = path ? fuzz_path("set") : file;
        input = (byte_span){input.data + size + (end != NULL), input.size - size - (end != NULL)};
    }
    return path;
}

static alight_status read_set(const char *path, dataset **set, alight_error *error)
{
    dataset_read_options options = {.width_px = 640, .height_px = 480};
    dataset_notes notes = {0};
    const alight_status status = dataset_read(path, &options, set, &notes, error);
    notes_clear(&notes);
    return status;
}

static void require_round_trip(const char *path, dataset_format format)
{
    g_autoptr(dataset) set = NULL, again = NULL; /* writing renames things, so each has its own */
    REQUIRE(read_set(path, &set, NULL) == ALIGHT_OK);
    const char *out = fuzz_path(format_name(format));
    staging stage;
    dataset_notes notes = {0};
    alight_error error;
    REQUIRE(staging_begin(&stage, out, NULL, &error) == ALIGHT_OK);
    const alight_status status =
        staging_end(&stage, dataset_write(set, format, false, &stage, &notes, &error), &error);
    notes_clear(&notes);
    if (status)
        return;
    if (read_set(out, &again, &error))
        fuzz_fail(error.message, __FILE__, __LINE__);
    REQUIRE(again->image_count == set->image_count);
    REQUIRE(again->box_count == set->box_count || format == FORMAT_YOLO); /* which has no crowds */
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    const char *path = unpack(input);
    if (!path)
        return REFUSE(error, "names no file");
    if (g_str_has_suffix(path, "mix.json")) { /* whose parts may be anywhere, and are not read */
        json_auto_t *file = NULL;
        g_autoptr(GArray) parts = mix_parts_read(path, &file, error);
        return parts ? ALIGHT_OK : ALIGHT_BAD_INPUT;
    }
    g_autoptr(dataset) set = NULL;
    if (read_set(path, &set, error))
        return ALIGHT_BAD_INPUT;
    static const dataset_format formats[] = {FORMAT_COCO, FORMAT_CSV, FORMAT_VOC, FORMAT_YOLO};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        require_round_trip(path, formats[i]);
    return ALIGHT_OK;
}
