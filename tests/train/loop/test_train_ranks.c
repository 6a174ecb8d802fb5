/* Data-parallel training under mpirun. */
#include "toy.h"

#include <math.h>

#define STEPS                                                                                      \
    " --data toy --batch 5 --epoch-steps 3 --epochs 1 --precision fp32 --calibration 0 --threads " \
    "1"

static int set_up(void **state)
{
    const int status = scratch_enter(state);
    toy_write("toy", (toy_plan){.count = 24, .has_split = true});
    return status;
}

/* The second rank has a folder of its own to work in, where `toy` may be something else. */
static const outcome *run_on_two(const char *arguments, const char *second_folder)
{
    g_autofree char *program = g_shell_quote(ALIGHT_PROGRAM), *here = g_get_current_dir();
    g_autofree char *line = g_strdup_printf("-n 1 %s %s : -n 1 -wdir '%s/%s' %s %s", program,
                                            arguments, here, second_folder, program, arguments);
    return finish(start_under_mpi(line));
}

static double relative_distance(const GArray *one, const GArray *other)
{
    double apart = 0, length = 0;
    assert_int_equal(one->len, other->len);
    for (guint i = 0; i < one->len; i++) {
        apart += pow(g_array_index(one, float, i) - g_array_index(other, float, i), 2);
        length += pow(g_array_index(one, float, i), 2);
    }
    return sqrt(apart / length);
}

/* Adam's step hides a gradient's scale, and its moments do not. */
static void expect_ranks_to_agree(const char *name, const char *options)
{
    g_autofree char *alone = g_strconcat(name, "-1", NULL), *shared = g_strconcat(name, "-2", NULL);
    expect_run(0, "train %s --out %s" STEPS, options, alone);
    g_autofree char *arguments = g_strdup_printf("train %s --out %s --json" STEPS, options, shared);
    const outcome *result = run_on_two(arguments, ".");
    expect_text(result->err, "2 ranks");
    assert_int_equal(result->status, 0);
    assert_int_equal(count_lines(result->out), 1);
    static const char *const parts[] = {"weights", "first_moments", "second_moments"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GArray) one = checkpoint_values(alone, parts[i]),
                          two = checkpoint_values(shared, parts[i]);
        print_message("%s %s: %.2g apart\n", name, parts[i], relative_distance(one, two));
        assert_true(relative_distance(one, two) < 1e-4);
    }
}

static void two_ranks_equal_one_on_the_joined_batch(void **state)
{
    (void)state;
    expect_ranks_to_agree("mlp", "--arch mlp --size 16");
    /* Frozen batch norm does not look at the batch. The loss divides by the batch's matched boxes.
     */
    expect_ranks_to_agree("ssd", "--arch ssd7 --size 64 --freeze backbone");
}

static void one_rank_failing_ends_them_all(void **state)
{
    (void)state;
    assert_int_equal(g_mkdir_with_parents("empty", 0777), 0);
    const outcome *result = run_on_two("train --arch mlp --out failed" STEPS, "empty");
    assert_int_equal(result->status, 1);
    expect_text(result->err, "empty/toy");
    assert_int_equal(count_lines(result->err), 1);
    assert_false(g_file_test("failed", G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_ranks_equal_one_on_the_joined_batch),
                                       cmocka_unit_test(one_rank_failing_ends_them_all)};
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
