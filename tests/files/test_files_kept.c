/* Datasets that the first release wrote still open whole, and a later release's are refused. */
#include "cli/program.h"
#include "core/checks.h"
#include "dataset/fixtures.h"
#include "dataset/mix_parts.h"

enum { PICTURES = 4, BOXES = 59, CLASSES = 4 };

static dataset *read_kept(const char *format)
{
    g_autofree char *path = g_build_filename(ALIGHT_KEPT, format, NULL);
    dataset_notes notes = {0};
    dataset *set = must_read(
        path, (dataset_read_options){.pictures_folder = ALIGHT_KEPT "/coco/images"}, &notes);
    for (guint i = 0; notes.items && i < notes.items->len; i++)
        assert_false(((const dataset_note *)notes.items->pdata[i])->is_loss);
    notes_clear(&notes);
    assert_int_equal(set->image_count, PICTURES);
    assert_int_equal(set->box_count, BOXES);
    assert_int_equal(set->class_count, CLASSES);
    assert_string_equal(set->classes[CLASSES - 1].name, "flag");
    return set;
}

static void assert_numbers(const json_t *written, dataset_fields read, const char *const *names)
{
    for (; *names; names++)
        assert_near(fields_number(read, *names), number_at(written, *names), 0);
}

/* The COCO file is read again by Jansson, which says what each of the others must hold. */
static void every_format_holds_what_was_written(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *name;
        double tolerance_px;
        bool has_fields;
    } formats[] = {{"coco", 0, true}, {"csv", 0, true}, {"voc", 1, true}, {"yolo", 0.02, false}};
    json_auto_t *written = load_json(ALIGHT_KEPT "/coco/annotations.json");
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        g_autoptr(dataset) set = read_kept(formats[f].name);
        for (int i = 0, next = 0; i < PICTURES; i++) {
            const json_t *listed = json_array_get(json_object_get(written, "images"), i);
            const dataset_image *image =
                image_named(set, json_string_value(json_object_get(listed, "file_name")));
            assert_non_null(image->path);
            if (formats[f].has_fields) {
                assert_numbers(listed, image->fields,
                               (const char *[]){"height_m", "pitch_deg", "fov_deg", NULL});
                assert_string_equal(image->group,
                                    json_string_value(json_object_get(listed, "group")));
                assert_string_equal(fields_find(image->fields, "hazards")->text,
                                    json_string_value(json_object_get(listed, "hazards")));
            }
            for (int k = 0; k < image->box_count; k++) {
                json_t *label = json_array_get(json_object_get(written, "annotations"), next++);
                alight_box box;
                assert_int_equal(json_unpack(label, "{s[FFFF]}", "bbox", &box.x_px, &box.y_px,
                                             &box.width_px, &box.height_px),
                                 0);
                assert_box(&image->boxes[k], box, formats[f].tolerance_px);
                if (formats[f].has_fields)
                    assert_numbers(label, image->boxes[k].fields,
                                   (const char *[]){"slope_deg", "depth_m", NULL});
            }
        }
    }
}

static void a_dataset_states_its_version_once(G_GNUC_UNUSED void **state)
{
    assert_int_equal(run("convert '" ALIGHT_KEPT "/coco' --to coco --out again")->status, 0);
    json_auto_t *again = load_json("again/annotations.json");
    assert_near(number_at(again, "alight_dataset"), 1, 0);
}

static void newer_files_are_refused(G_GNUC_UNUSED void **state)
{
    put_file("new.json", "{\"alight_dataset\": 2, \"images\": \"in a new form\"}");
    assert_unreadable("new.json", (dataset_read_options){0}, "new.json",
                      "a dataset of version 2, and this reads up to 1; update Alight");
    json_auto_t *mix = NULL;
    alight_error error;
    assert_null(mix_parts_read(put_file("mix.json", "{\"alight_mix\": 2}"), &mix, &error));
    expect_text(error.message, "a mix of version 2, and this reads up to 1; update Alight");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format_holds_what_was_written),
                                       cmocka_unit_test(a_dataset_states_its_version_once),
                                       cmocka_unit_test(newer_files_are_refused)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
