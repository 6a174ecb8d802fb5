#include "fixtures.h"
#include "input/harness.h"

enum { WORLDS = 200, VIEWS = 5, PICTURES = WORLDS * VIEWS };

/* The world is a picture's group, or else the field of this name. */
static dataset *make_worlds(const char *field_name, bool backwards)
{
    dataset *set = dataset_create();
    for (int i = 0; i < PICTURES; i++) {
        const int number = backwards ? PICTURES - 1 - i : i, world = number / VIEWS;
        g_autofree char *name = g_strdup_printf("%d.jpg", number);
        g_autofree char *group = g_strdup_printf("w%d", world);
        const dataset_field field = field_number(field_name, world);
        dataset_add_image(set, &(dataset_image){.name = name,
                                                .group = field_name ? NULL : group,
                                                .fields = {&field, field_name != NULL}});
    }
    return set;
}

static alight_status divide(dataset *set, const char *shares, const char *by, guint32 seed,
                            alight_error *error)
{
    split_plan plan = {.by = by, .seed = seed};
    dataset_notes notes = {0};
    assert_int_equal(split_parse(shares, &plan, NULL), ALIGHT_OK);
    const alight_status status = split_apply(set, &plan, &notes, error);
    notes_clear(&notes);
    return status;
}

static int size_of(const dataset *set, dataset_split split)
{
    int size = 0;
    for (int i = 0; i < set->image_count; i++)
        size += set->images[i].split == split;
    return size;
}

static int count_strays(const dataset *set)
{
    int strays = 0;
    for (int i = 0; i < set->image_count; i++)
        strays += set->images[i].split != set->images[i - i % VIEWS].split;
    return strays;
}

TEST(a_world_stays_on_one_side)
{
    const char *const cases[][2] = {
        {NULL, NULL}, {"world_id", NULL}, {"source", "group"}, {"site", "site"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(dataset) set = make_worlds(cases[i][0], false);
        assert_int_equal(divide(set, "70/10/20", cases[i][1], 0, NULL), ALIGHT_OK);
        assert_int_equal(count_strays(set), 0);
        assert_int_equal(size_of(set, SPLIT_TRAIN), 700);
        assert_int_equal(size_of(set, SPLIT_VAL), 100);
        assert_int_equal(size_of(set, SPLIT_TEST), 200);
    }
}

TEST(a_random_split_parts_worlds)
{
    g_autoptr(dataset) set = make_worlds(NULL, false);
    assert_int_equal(divide(set, "80/20", "random", 0, NULL), ALIGHT_OK);
    assert_true(size_of(set, SPLIT_TRAIN) == 800 && size_of(set, SPLIT_VAL) == 200);
    assert_near(count_strays(set), 800 * 2 * 0.8 * 0.2, 60);
}

TEST(the_seed_decides_and_the_order_does_not)
{
    g_autoptr(dataset) set = make_worlds(NULL, false);
    g_autoptr(dataset) backwards = make_worlds(NULL, true);
    for (guint32 seed = 1; seed <= 2; seed++) {
        divide(set, "80/20", NULL, 1, NULL);
        divide(backwards, "80/20", NULL, seed, NULL);
        int differences = 0;
        for (int i = 0; i < PICTURES; i++)
            differences += set->images[i].split != backwards->images[PICTURES - 1 - i].split;
        assert_true(seed == 1 ? differences == 0 : differences > 100);
    }
}

TEST(no_side_is_left_empty)
{
    g_autoptr(dataset) set = dataset_create();
    alight_error error;
    for (const char *const *group = (const char *[]){"a", "a", "b", NULL}; *group; group++)
        dataset_add_image(set, &(dataset_image){.name = "p.jpg", .group = *group});
    assert_int_equal(divide(set, "70/10/20", NULL, 0, &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "cannot be split 3 ways");
    assert_int_equal(divide(set, "80/20", "site", 0, &error), ALIGHT_BAD_INPUT);
    assert_contains(error.message, "no field \"site\"");
    assert_int_equal(divide(set, "99/1", NULL, 0, NULL), ALIGHT_OK);
    assert_int_not_equal(set->images[0].split, set->images[2].split);
    for (const char *const *bad =
             (const char *[]){"", "100", "70/20", "0.8/0.2", "120/-20", "a/b", NULL};
         *bad; bad++)
        assert_int_equal(split_parse(*bad, &(split_plan){0}, NULL), ALIGHT_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_stays_on_one_side),
        cmocka_unit_test(a_random_split_parts_worlds),
        cmocka_unit_test(the_seed_decides_and_the_order_does_not),
        cmocka_unit_test(no_side_is_left_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
