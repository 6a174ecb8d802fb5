#include "dataset/mix.h"
#include "fixtures.h"
#include "input/harness.h"

/* Ten flights of two pictures, each with a box of every class. */
static void put_part(const char *path, const char *const *classes, bool has_split)
{
    g_autoptr(GString) table = g_string_new("image,xmin,ymin,xmax,ymax,class,group,split\n");
    for (int i = 0; i < 20; i++)
        for (const char *const *name = classes; *name; name++)
            g_string_append_printf(table, "%d.jpg,10,10,30,30,%s,f%d,%s\n", i, *name, i / 2,
                                   has_split && i >= 10 ? "test" : "train");
    put_file(path, table->str);
}

static dataset *try_mix(const char *parts, alight_error *error)
{
    put_part("sets/a.csv", (const char *[]){"0", "rider", "dog", NULL}, false);
    put_part("sets/b.csv", (const char *[]){"pad", "person", NULL}, true);
    g_mkdir_with_parents("sets/bare", 0777);
    write_site_photo("sets/bare/lawn.jpg", 0, 100, NULL);
    g_autofree char *text = g_strdup_printf("{\"alight_mix\": 1, \"parts\": [%s]}", parts);
    put_file("sets/mix.json", g_strdelimit(text, "'", '"'));
    assert_true(mix_is_file("sets/mix.json"));
    dataset_notes notes = {0};
    dataset *mix = mix_read("sets/mix.json", &(split_plan){.percent = {0, 80, 20}}, &notes, error);
    notes_clear(&notes);
    return mix;
}

TEST(parts_merge_with_their_own_splits_and_classes)
{
    alight_error error;
    g_autoptr(dataset) mix =
        try_mix("{'name': 'a', 'data': 'a.csv', 'share': 4, 'keep_px': 640, 'credit': 'CC0',"
                " 'rename': {'0': 'person', 'rider': '?person', 'dog': ''}},"
                "{'name': 'b', 'data': 'b.csv'},"
                "{'name': 'c', 'data': 'bare', 'absent': ['pad'], 'split': 'train', 'share': 0.5}",
                &error);
    if (!mix)
        fail_msg("%s", error.message);
    assert_int_equal(mix->class_count, 2);
    assert_string_equal(mix->classes[0].name, "person");
    assert_int_equal(split_count(mix, SPLIT_TRAIN), 16 + 10 + 1);
    assert_int_equal(split_count(mix, SPLIT_VAL), 4);
    assert_int_equal(split_count(mix, SPLIT_TEST), 10);
    for (int i = 0; i < 20; i += 2)
        assert_int_equal(mix->images[i].split, mix->images[i + 1].split);

    const dataset_image *a = image_named(mix, "a/3.jpg"), *b = image_named(mix, "b/3.jpg");
    const dataset_image *c = image_named(mix, "c/lawn.jpg");
    assert_string_not_equal(a->group, b->group);
    assert_int_equal(a->box_count, 2);
    assert_true(a->boxes[0].class_index == 0 && !a->boxes[0].difficult);
    assert_true(a->boxes[1].class_index == 0 && a->boxes[1].difficult);
    assert_true(b->boxes[0].class_index == 1 && b->boxes[1].class_index == 0);
    assert_near(fields_number(a->fields, "weight"), 4.0 / 16, 0);
    assert_near(fields_number(b->fields, "weight"), 1.0 / 10, 0);
    assert_near(fields_number(a->fields, "keep_px"), 640, 0);
    assert_near(fields_number(c->fields, "keep_px"), 1024, 0);
    assert_string_equal(fields_find(a->fields, "unlabelled")->text, "pad");
    assert_true(mix_labels_class(b, "pad") && mix_labels_class(b, "person"));
    assert_true(mix_labels_class(c, "pad") && !mix_labels_class(c, "person"));
    assert_int_equal(c->width_px, 160);
    assert_contains(fields_find(mix->fields, "credits")->text, "CC0");
    assert_unreadable("sets/mix.json", (dataset_read_options){0}, "mix.json", "is a mix");
}

TEST(faults_name_the_part_and_the_fix)
{
    static const char *const cases[][2] = {
        {"", "has no parts"},
        {"{'name': 'a', 'data': 'a.csv'},", "line 1 is not JSON"},
        {"{'data': 'a.csv'}", "part 1: has no \"name\""},
        {"{'name': 'a', 'data': 'gone'}", "part \"a\": its \"data\", sets/gone, is not there"},
        {"{'name': 'a', 'data': 'a.csv', 'shares': 2}", "unknown key \"shares\""},
        {"{'name': 'a', 'data': 'a.csv', 'share': 0}", "\"share\" is out of range"},
        {"{'name': 'a', 'data': 'a.csv', 'split': '80/20'}", "train, val or test"},
        {"{'name': 'a', 'data': 'a.csv', 'absent': 'pad'}", "no list of names"},
        {"{'name': 'a', 'data': 'a.csv', 'absent': ['dog']}", "0.jpg has a \"dog\""},
        {"{'name': 'a', 'data': 'a.csv', 'rename': {'cat': ''}}", "(0, rider, dog)"},
        {"{'name': 'a', 'data': 'a.csv', 'rename': {'0': 'Dog'}}", "another spelling"},
        {"{'name': 'a', 'data': 'a.csv'}, {'name': 'a', 'data': 'b.csv'}", "used twice"},
        {"{'name': 'c', 'data': 'bare'}", "\"absent\" for bare pictures"},
        {"{'name': 'c', 'data': 'bare', 'absent': []}", "\"split\": \"train\""},
        {"{'name': 'c', 'data': 'bare', 'absent': [], 'split': 'train'},"
         "{'name': 'd', 'data': './bare', 'absent': [], 'split': 'test'}",
         "c/lawn.jpg in train and d/lawn.jpg in test"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        alight_error error;
        assert_null(try_mix(cases[i][0], &error));
        assert_contains(error.message, "sets/mix.json: ");
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(parts_merge_with_their_own_splits_and_classes),
        SCRATCH_TEST(faults_name_the_part_and_the_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
