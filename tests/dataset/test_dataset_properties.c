/* Seeded random datasets come back from each format with all that docs/datasets.md says it holds.
 */
#include "base/random.h"
#include "fixtures.h"
#include "input/harness.h"

enum { DRAWS = 25, PICTURES = 4, WIDTH_PX = 4000, HEIGHT_PX = 3000 };

/* Of pieces that mean something to one format or another. The caller frees it. */
static char *draw_text(random_stream *random)
{
    static const char *const pieces[] = {
        "a", "\u00E9", "\u5C4B", ",",   ";", "\"",  "'",   "<",    "&", "=",   "#",      ": ",
        "[", "{",      "-",      "007", "1", "1e3", "2,5", "true", "|", "a b", "\uFFFE", "\\"};
    GString *text = g_string_new(NULL);
    for (int count = 1 + random_below(random, 3); count > 0; count--)
        g_string_append(text, pieces[random_below(random, G_N_ELEMENTS(pieces))]);
    return g_strstrip(g_string_free(text, FALSE));
}

static void add_box(dataset *set, int index, random_stream *random)
{
    g_autofree char *name = draw_text(random), *note = draw_text(random);
    const dataset_field fields[] = {field_number("slope_deg", random_uniform(random, 0, 90)),
                                    field_text("note", note)};
    dataset_box box = {.class_index = dataset_class_named(set, name), .fields = {fields, 2}};
    box.box.x_px = random_uniform(random, 0, WIDTH_PX - 1000);
    box.box.y_px = random_uniform(random, 0, HEIGHT_PX - 1000);
    box.box.width_px = random_log_uniform(random, 2, 1000);
    box.box.height_px = random_log_uniform(random, 2, 1000);
    box.difficult = random_chance(random, 0.3);
    dataset_add_box(set, index, &box);
}

static dataset *draw_dataset(int seed)
{
    random_stream random = random_seeded((uint64_t)seed);
    dataset *set = dataset_create();
    for (int i = 0; i < PICTURES; i++) {
        g_autofree char *name = g_strdup_printf("p\u00E9 %d.JPG", i), *group = draw_text(&random);
        const dataset_field height = field_number("height_m", random_log_uniform(&random, 1, 999));
        const dataset_image image = {.name = name,
                                     .width_px = WIDTH_PX,
                                     .height_px = HEIGHT_PX,
                                     .group = group,
                                     .split = (dataset_split)(SPLIT_TRAIN + (seed + i) % 3),
                                     .fields = {&height, 1}};
        const int index = dataset_add_image(set, &image);
        for (int count = random_below(&random, 4) + (i == 0); count > 0; count--)
            add_box(set, index, &random);
    }
    dataset_finish(set);
    return set;
}

static void assert_same_fields(dataset_fields read, dataset_fields written)
{
    for (const dataset_field *field = written.items; field < written.items + written.count; field++)
        if (field->kind == FIELD_NUMBER) {
            assert_near(fields_number(read, field->name), field->number, 0);
        } else {
            assert_int_equal(fields_find(read, field->name)->kind, field->kind);
            assert_string_equal(fields_find(read, field->name)->text, field->text);
        }
}

static void assert_comes_back(int seed, dataset_format format, double tolerance_px)
{
    g_autoptr(dataset) set = draw_dataset(seed), given = draw_dataset(seed);
    g_autofree char *folder = g_strdup_printf("%s-%d", format_name(format), seed);
    must_write(given, format, folder, NULL);
    g_autoptr(dataset) read = must_read(folder, (dataset_read_options){.sizes_from = set}, NULL);
    const bool has_fields = format != FORMAT_YOLO && format != FORMAT_DARKNET;
    assert_int_equal(read->image_count, set->image_count);
    assert_int_equal(read->class_count, set->class_count);
    for (int i = 0; i < set->class_count; i++)
        assert_string_equal(read->classes[i].name, set->classes[i].name);
    for (const dataset_image *was = set->images; was < set->images + PICTURES; was++) {
        const dataset_image *is = image_named(read, was->name);
        assert_int_equal(is->split, was->split);
        assert_int_equal(is->box_count, was->box_count);
        if (has_fields) {
            assert_string_equal(is->group, was->group);
            assert_same_fields(is->fields, was->fields);
        }
        for (int k = 0; k < was->box_count; k++) {
            assert_box(&is->boxes[k], was->boxes[k].box, tolerance_px);
            assert_int_equal(is->boxes[k].class_index, was->boxes[k].class_index);
            if (has_fields) {
                assert_int_equal(is->boxes[k].difficult, was->boxes[k].difficult);
                assert_same_fields(is->boxes[k].fields, was->boxes[k].fields);
            }
        }
    }
}

TEST(datasets_come_back)
{
    for (int seed = 0; seed < DRAWS; seed++) {
        assert_comes_back(seed, FORMAT_COCO, 0);
        assert_comes_back(seed, FORMAT_CSV, 0);
        assert_comes_back(seed, FORMAT_VOC, 1);
        assert_comes_back(seed, FORMAT_YOLO, 0.01);
        assert_comes_back(seed, FORMAT_DARKNET, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(datasets_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
