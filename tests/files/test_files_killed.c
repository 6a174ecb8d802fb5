/* What a kill or a full disk leaves. The other commands' own tests have theirs. */
#include "cli/program.h"
#include "dataset/fixtures.h"

#include <glib/gstdio.h>
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool die_halfway(double share, G_GNUC_UNUSED long done)
{
    return share < 0.5 || raise(SIGKILL) != 0;
}

/* VOC has a file for each picture, so half of them are a dataset too. */
static void write_until_killed(const char *folder)
{
    g_autoptr(dataset) set = must_read(ALIGHT_KEPT "/coco", (dataset_read_options){0}, NULL);
    const pid_t child = fork();
    if (child == 0) {
        staging stage;
        dataset_notes notes = {0};
        _exit(staging_begin(&stage, folder, die_halfway, NULL) ||
              dataset_write(set, FORMAT_VOC, true, &stage, &notes, NULL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void assert_unfinished(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_unreadable(found.gl_pathv[0], (dataset_read_options){0}, found.gl_pathv[0],
                      "is unfinished");
    globfree(&found);
}

static void half_a_dataset_does_not_pass_for_one(G_GNUC_UNUSED void **state)
{
    write_until_killed("new");
    assert_false(g_file_test("new", G_FILE_TEST_EXISTS));
    assert_unfinished("new.partial-*");

    assert_int_equal(g_mkdir("empty", 0777), 0);
    write_until_killed("empty");
    assert_unfinished("empty");
    assert_unfinished("empty/partial-*");
    expect_text(run("convert '" ALIGHT_KEPT "/coco' --to voc --out empty")->err, "is unfinished");
    assert_unfinished("empty");
}

static void a_folder_that_was_there_is_left_without_a_mark(G_GNUC_UNUSED void **state)
{
    static const char command[] = "convert '" ALIGHT_KEPT "/coco' --to coco --out there";
    assert_int_equal(g_mkdir("there", 0777), 0);
    assert_int_equal(finish(start(command, (surroundings){.limit_bytes = 5000}))->status, 1);
    assert_int_equal(run(command)->status, 0);
    g_autofree char *files = list_files("there");
    assert_string_equal(files, "annotations.json");
}

static void trials_on_a_full_disk_leave_nothing(G_GNUC_UNUSED void **state)
{
    const outcome *ran =
        finish(start("fly --seed 2000 --size 128x96 --max-flight 1 --trials 1 --out flown",
                     (surroundings){.limit_bytes = 200}));
    expect_text(ran->err, "cannot be written");
    assert_int_equal(ran->status, 1);
    g_autofree char *files = list_files("flown");
    assert_string_equal(files, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_a_dataset_does_not_pass_for_one),
        cmocka_unit_test(a_folder_that_was_there_is_left_without_a_mark),
        cmocka_unit_test(trials_on_a_full_disk_leave_nothing)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
