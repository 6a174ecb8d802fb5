/* `alight synth` as a user runs it: repeatable, resumable, and careful with folders. */
#include "cli/program.h"
#include "input/still.h"
#include "sim/synth/frames.h"

#include <glib/gstdio.h>

/* Several worlds, so that threads and ranks both share worlds and take their own. */
#define STILLS "synth pads --world corridor --size 101x98 --count 70 --seed 7 --out "
#define FLIGHT "synth flight --world desert --size 320x240 --fps 2 --count 8 --hour 11 --out "

static void succeed(const char *arguments)
{
    const outcome *result = run(arguments);
    if (result->status != 0)
        fail_msg("%s: %s", arguments, result->err);
}

static void expect_same(const char *folder, const char *other)
{
    for (int i = 0; i < 2; i++) {
        g_autofree char *a = g_build_filename(folder, i ? "images" : "", NULL);
        g_autofree char *b = g_build_filename(other, i ? "images" : "", NULL);
        g_autofree char *first = fingerprint(a), *second = fingerprint(b);
        assert_string_equal(first, second);
    }
    g_autofree char *unfinished = g_build_filename(other, ".alight-unfinished", NULL);
    assert_false(g_file_test(unfinished, G_FILE_TEST_EXISTS));
}

static void pictures_say_that_they_are_rendered(G_GNUC_UNUSED void **state)
{
    succeed("synth pads --world corridor --size 101x98 --count 1 --out marked");
    still_header header;
    assert_int_equal(still_read_header("marked/images/000000.jpg", &header, NULL), ALIGHT_OK);
    assert_true(header.tags.rendered);
    assert_int_equal(still_read_header(ALIGHT_DOCS "/demo.jpg", &header, NULL), ALIGHT_OK);
    assert_false(header.tags.rendered);
}

static int rendered_by(const char *arguments)
{
    const outcome *result = run(arguments);
    assert_int_equal(result->status, 0);
    json_t *lines = parse_lines(result->out);
    assert_int_equal(json_array_size(lines), 1);
    const int rendered = (int)number_at(json_array_get(lines, 0), "rendered");
    json_decref(lines);
    return rendered;
}

static void refuse(const char *arguments, int status, const char *words)
{
    const outcome *result = run(arguments);
    assert_int_equal(result->status, status);
    assert_int_equal(count_lines(result->err), 1);
    expect_text(result->err, words);
    assert_string_equal(result->out, "");
}

static int make_references(void **state)
{
    return scratch_enter(state) || run(STILLS "one --threads 1")->status ||
           run(FLIGHT "flight --threads 1")->status;
}

static void threads_do_not_change_a_byte(void **state)
{
    (void)state;
    succeed(STILLS "three --threads 3");
    expect_same("one", "three");
    succeed(FLIGHT "flight-3 --threads 3");
    expect_same("flight", "flight-3");
}

static void ranks_do_not_change_a_byte(void **state)
{
    (void)state;
    g_autofree char *program = g_shell_quote(ALIGHT_PROGRAM);
    g_autofree char *line = g_strdup_printf("-n 2 %s " STILLS "ranks --threads 2", program);
    const outcome *result = finish(start_under_mpi(line));
    assert_int_equal(result->status, 0);
    assert_int_equal(count_lines(result->out), 1);
    expect_text(result->out, "70 rendered");
    expect_same("one", "ranks");
}

static void frames_in_memory_are_those_on_disk(void **state)
{
    (void)state;
    synth_options options = synth_defaults();
    options.recipe = "pads";
    options.world = "corridor";
    options.width_px = 101;
    options.height_px = 98;
    for (options.seed = 7; options.seed <= 8; options.seed++) {
        synth_source *source = synth_open(&options, NULL);
        synth_worker *worker = synth_worker_new(source);
        synth_frame frame;
        assert_int_equal(synth_stage(worker, 43, &frame, NULL), ALIGHT_OK);
        assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
        g_autofree char *file = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents("one/images/000043.jpg", &file, &size, NULL));
        assert_int_equal(size == frame.jpeg.size && !memcmp(file, frame.jpeg.data, size),
                         options.seed == 7);
        synth_worker_free(worker);
        synth_close(source);
    }
}

/* Once a few frames are on disk, and frozen there. */
static GSubprocess *start_and_pause(const char *arguments, const char *awaited)
{
    GSubprocess *child = start(arguments, (surroundings){0});
    for (int waited_ms = 0; !g_file_test(awaited, G_FILE_TEST_EXISTS); waited_ms++) {
        assert_true(waited_ms < 60000);
        g_usleep(1000);
    }
    g_subprocess_send_signal(child, SIGSTOP);
    return child;
}

static void a_killed_run_resumes(void **state)
{
    (void)state;
    GSubprocess *child = start_and_pause(STILLS "killed --threads 1", "killed/images/000005.jpg");
    g_autoptr(GSubprocess) rival = start(STILLS "killed", (surroundings){0});
    const bool ended = await_end(rival);
    g_subprocess_force_exit(child);
    assert_int_equal(finish(child)->status, -SIGKILL);
    assert_true(ended);
    expect_text(finish(g_steal_pointer(&rival))->err, "another alight synth is writing there");

    assert_false(g_file_test("killed/annotations.json", G_FILE_TEST_EXISTS));
    assert_true(g_file_set_contents("killed/images/000002.jpg", "cut short", -1, NULL));
    const int rendered = rendered_by(STILLS "killed --json --threads 2");
    assert_true(rendered >= 2 && rendered <= 66);
    expect_same("one", "killed");
}

static void a_truth_map_that_was_cut_short_is_made_again(void **state)
{
    (void)state;
    const char *command = STILLS "maps --count 3 --truth-maps --json";
    assert_int_equal(rendered_by(command), 3);
    g_autofree char *before = fingerprint("maps/truth");
    assert_true(g_file_set_contents("maps/truth/000001.npy", "cut short", -1, NULL));
    assert_int_equal(rendered_by(command), 1);
    g_autofree char *after = fingerprint("maps/truth");
    assert_string_equal(after, before);
}

static void an_interrupted_run_says_how_to_go_on(void **state)
{
    (void)state;
    GSubprocess *child =
        start_and_pause(STILLS "stopped --count 9999", "stopped/images/000001.jpg");
    g_subprocess_send_signal(child, SIGINT);
    g_subprocess_send_signal(child, SIGCONT);
    const outcome *result = finish(child);
    assert_int_equal(result->status, -SIGINT);
    expect_text(result->err, "again to resume");
}

static void a_full_disk_leaves_no_half_written_file(void **state)
{
    (void)state;
    const outcome *result = finish(start(
        STILLS "full", (surroundings){.limit_bytes = 12000})); /* room for all but the labels */
    assert_int_equal(result->status, 1);
    expect_text(result->err, "full/annotations.json: cannot be written");
    g_autofree char *files = list_files("full");
    assert_string_equal(files, "run.json");
    assert_int_equal(rendered_by(STILLS "full --json"), 0);
    expect_same("one", "full");
    assert_int_equal(g_remove("full/images/000033.jpg"), 0);
    assert_int_equal(rendered_by(STILLS "full --json"), 1);
    expect_same("one", "full");
}

static void other_runs_and_files_are_left_alone(void **state)
{
    (void)state;
    g_autofree char *before = fingerprint("one");
    refuse(STILLS "one --seed 8", 1, "differs in \"seed\"");
    refuse(STILLS "one --hour 9", 1, "differs in \"hour\"");
    refuse(STILLS "one --textures flight/images", 1, "differs in \"input files\"");
    refuse(STILLS "one/images", 1, "holds other files");
    refuse(STILLS "one/run.json", 1, "cannot be written");
    g_autofree char *after = fingerprint("one");
    assert_string_equal(before, after);
}

static void a_run_that_cannot_start_does_not_keep_its_folder(void **state)
{
    (void)state;
    refuse("synth flight --world corridor --speed 50 --out low", 1, "hits something");
    succeed("synth flight --world corridor --size 96x96 --count 2 --out low");
}

static void wrong_usage_gets_one_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "give one recipe"},
        {"roofs pads --out x", "give one recipe"},
        {"rooves --out x", "roofs, slabs, terrain, people, pads, mixed, flight"},
        {"roofs", "--out"},
        {"roofs --out x --count 0", "--count"},
        {"roofs --out x --seed -1", "--seed"},
        {"roofs --out x --size 640", "WIDTHxHEIGHT"},
        {"roofs --out x --size 64x64", "96 to 8192"},
        {"roofs --out x --height 50:25", "--height"},
        {"roofs --out x --height nan", "--height"},
        {"roofs --out x --preset nope", "method-1"},
        {"roofs --out x --world moon", "village"},
        {"roofs --out x --quality best", "draft"},
        {"roofs --out x --fps 2", "for flights"},
        {"roofs --out x --model a.obj", "places no models"},
        {"people --out x --preset orbit --frames-per-world 2", "leave out --frames-per-world"},
        {"flight --out x --frames-per-world 2", "leave out --frames-per-world"},
        {"flight --out x --fps 0", "--fps"},
        {"flight --out x --path loop", "survey"},
        {"flight --out x --camera c.yaml --fov 60", "leave one out"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("synth ", cases[i][0], NULL);
        refuse(arguments, 2, cases[i][1]);
    }
    refuse("synth roofs --out x --textures nowhere", 1, "nowhere");
    refuse("synth flight --out x --camera one/run.json", 1, "one/run.json");
    refuse("synth people --out x --model nothing.glb", 1, "nothing.glb");
    assert_false(g_file_test("x", G_FILE_TEST_EXISTS));
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    assert_true(options_in_manual("synth --help", ALIGHT_DOCS "/simulate.md") > SYNTH_NUMBER_COUNT);
}

static void scan_measures_a_flight_as_it_is_written(void **state)
{
    (void)state;
    const outcome *result = run(
        "scan flight/images --camera flight/camera.yaml --telemetry flight/telemetry.csv --json");
    assert_int_equal(result->status, 0);
    json_t *lines = parse_lines(result->out), *labels = load_json("flight/annotations.json");
    assert_int_equal(json_array_size(lines), 8);
    for (size_t i = 4; i < 8; i++) {
        const double true_m =
            number_at(json_array_get(json_object_get(labels, "images"), i), "clearance_m");
        assert_double_equal(number_at(json_array_get(lines, i), "height_m") / true_m, 1, 0.05);
    }
    json_decref(lines);
    json_decref(labels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_say_that_they_are_rendered),
        cmocka_unit_test(threads_do_not_change_a_byte),
        cmocka_unit_test(ranks_do_not_change_a_byte),
        cmocka_unit_test(frames_in_memory_are_those_on_disk),
        cmocka_unit_test(a_killed_run_resumes),
        cmocka_unit_test(a_truth_map_that_was_cut_short_is_made_again),
        cmocka_unit_test(an_interrupted_run_says_how_to_go_on),
        cmocka_unit_test(a_full_disk_leaves_no_half_written_file),
        cmocka_unit_test(other_runs_and_files_are_left_alone),
        cmocka_unit_test(a_run_that_cannot_start_does_not_keep_its_folder),
        cmocka_unit_test(wrong_usage_gets_one_line),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(scan_measures_a_flight_as_it_is_written)};
    return cmocka_run_group_tests(tests, make_references, scratch_leave);
}
