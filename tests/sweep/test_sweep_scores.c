/* The plan, the scores, the gate and the sentence, on logs whose right answers are known. */
#include "cli/program.h"
#include "core/checks.h"
#include "evaluate/sweep/findings.h"
#include "run/claim.h"
#include "sim/targets/skeleton.h"

static void read_axis(sweep_plan *plan, orbit_coordinate axis, const char *text)
{
    assert_int_equal(plan_read_axis(plan, axis, text, NULL), ALIGHT_OK);
}

static void the_papers_preset_is_its_grid(G_GNUC_UNUSED void **state)
{
    g_auto(sweep_plan) plan = plan_new(SWEEP_PAPER);
    assert_int_equal(plan_settle(&plan, NULL), ALIGHT_OK);
    assert_int_equal(plan.frame_count, 24 * 43200);
    assert_true(plan.grid.off_centre == 0);
    for (long view = 0; view < plan.frame_count; view += 997) {
        const orbit_cell own = orbit_cell_at(&plan.grid, view);
        const orbit_cell published = orbit_cell_at(&orbit_published, view);
        assert_memory_equal(&own, &published, sizeof own);
    }
}

static void every_cell_of_the_default_has_empty_frames(G_GNUC_UNUSED void **state)
{
    g_auto(sweep_plan) plan = plan_new(SWEEP_VARIED);
    assert_int_equal(plan_settle(&plan, NULL), ALIGHT_OK);
    assert_int_in_range(plan.frame_count - plan.view_count, 4600, 4616);
    int empty[3][10][6] = {0};
    for (const sweep_shot *shot = plan.shots; shot < plan.shots + plan.frame_count; shot++)
        empty[orbit_index_at(&plan.grid, shot->view, ORBIT_POSE)]
             [orbit_index_at(&plan.grid, shot->view, ORBIT_HEIGHT_M)]
             [orbit_index_at(&plan.grid, shot->view, ORBIT_RADIUS_M)] += shot->empty;
    for (int i = 0; i < 3 * 10 * 6; i++) /* a tenth of 256 views */
        assert_int_in_range(empty[i / 60][i / 6 % 10][i % 6], 16, 36);
}

static void ranges_are_read_as_typed(G_GNUC_UNUSED void **state)
{
    static const struct {
        orbit_coordinate axis;
        int count;
        const char *text;
        double values[4];
    } good[] = {{ORBIT_HEIGHT_M, 4, "40, 5:16:5,10", {5, 10, 15, 40}},
                {ORBIT_RADIUS_M, 4, "0:0.3:0.1", {0, 0.1, 0.2, 0.3}},
                {ORBIT_BEARING_DEG, 4, "-90:360:90", {0, 90, 180, 270}},
                {ORBIT_POSE, 2, "Walking,STANDING", {POSE_STANDING, POSE_WALKING}},
                {ORBIT_CHARACTER, 4, "child,hiker,8:9", {0, 7, 8, 9}}};
    g_auto(sweep_plan) plan = plan_new(SWEEP_PAPER);
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        read_axis(&plan, good[i].axis, good[i].text);
        const orbit_axis *axis = &plan.grid.axes[good[i].axis];
        assert_int_equal(axis->count, good[i].count);
        assert_memory_equal(axis->values, good[i].values, (size_t)axis->count * sizeof(double));
    }
    static const char *const bad[] = {"",    "5,",       "5:50", "50:5:5",   "5:50:0", "5:50:-5",
                                      "5 m", "5:50:5:1", "nan",  "1:9:1e-9", "0",      "5:1e9:1e8"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        alight_error error;
        assert_int_equal(plan_read_axis(&plan, ORBIT_HEIGHT_M, bad[i], &error), ALIGHT_BAD_INPUT);
        expect_text(error.message, "--height has");
    }
    assert_int_equal(plan_read_axis(&plan, ORBIT_CHARACTER, "1.5", NULL), ALIGHT_BAD_INPUT);
}

/* The score that an imagined model gives the middle of a frame, where the person is; 0 for none. */
typedef double imagined_model(orbit_cell cell, bool empty);

typedef struct {
    sweep_plan plan;
    sweep_model model;
    sweep_results results;
    sweep_findings findings;
} imagined_sweep;

/* Three poses from 10 to 40 m up and 10 or 30 m away: never at eye level from 30 m up. The person
 * is 480 pixels tall over the height, and every view has an empty frame too. */
static imagined_sweep *imagine(imagined_model *score_of)
{
    imagined_sweep *sweep = g_new0(imagined_sweep, 1);
    sweep_plan *plan = &sweep->plan;
    *plan = plan_new(SWEEP_VARIED);
    static const char *const axes[] = {"hiker",    "standing:prone", "35",
                                       "10:40:10", "10,30",          "0,90"};
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++)
        read_axis(plan, axis, axes[axis]);
    plan->empty_share = 1;
    assert_int_equal(plan_settle(plan, NULL), ALIGHT_OK);

    g_autofree char *folder = g_mkdtemp(g_strdup("log-XXXXXX"));
    assert_int_equal(claim_subfolder(folder, CLAIM_UNFINISHED, NULL), ALIGHT_OK);
    const sweep_log log = {folder, plan, 1};
    g_autoptr(GArray) people = g_array_new(FALSE, FALSE, sizeof(alight_object));
    int part = -1;
    for (int frame = plan->frame_count - 1; frame >= 0; frame--) {
        const sweep_shot shot = plan->shots[frame];
        const orbit_cell cell = orbit_cell_at(&plan->grid, shot.view);
        const double up_m = cell.at[ORBIT_HEIGHT_M], away_m = cell.at[ORBIT_RADIUS_M];
        const sweep_picture picture = {
            .region = orbit_region(atan2(up_m, away_m) / RAD_PER_DEG, hypot(up_m, away_m)),
            .has_person = !shot.empty,
            .person = {250, 250, 5, 480 / up_m}};
        const alight_object found = {.box = picture.person, .score = score_of(cell, shot.empty)};
        g_array_append_vals(g_array_set_size(people, 0), &found, found.score > 0);
        g_autofree char *line = log_line(&log, frame, &picture, &people);
        assert_int_equal(log_append(&log, &part, line, NULL), ALIGHT_OK);
    }
    assert_false(log_close_part(&log, &part, NULL) || log_merge(&log, NULL));
    sweep->model = (sweep_model){.spec.options.min_score = 0.5, .name = "m"};
    const model_panel panel = {.models = &sweep->model, .count = 1};
    assert_int_equal(results_load(&sweep->results, &log, &panel, 2, NULL), ALIGHT_OK);
    sweep->findings = findings_make(&sweep->results, NULL, NULL, 0);
    return sweep;
}

static void forget(imagined_sweep *sweep)
{
    findings_clear(&sweep->findings);
    results_clear(&sweep->results);
    plan_clear(&sweep->plan);
    g_free(sweep);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(imagined_sweep, forget)

static double perfect(G_GNUC_UNUSED orbit_cell cell, bool empty)
{
    return empty ? 0 : 0.9;
}

static double blind(G_GNUC_UNUSED orbit_cell cell, G_GNUC_UNUSED bool empty)
{
    return 0;
}

static double loses_the_prone(orbit_cell cell, bool empty)
{
    return perfect(cell,
                   empty || (cell.at[ORBIT_POSE] == POSE_PRONE && cell.at[ORBIT_HEIGHT_M] > 25));
}

static double doubts_the_low(orbit_cell cell, bool empty)
{
    const bool low = cell.at[ORBIT_POSE] != POSE_STANDING || cell.at[ORBIT_HEIGHT_M] == 40;
    return empty ? 0 : low ? 0.4 : 0.9;
}

/* It misses all at 20 m and none above, so no "from 20 m up" would be true. */
static double has_a_gap(orbit_cell cell, bool empty)
{
    return perfect(
        cell, empty || (cell.at[ORBIT_POSE] == POSE_SQUATTING && cell.at[ORBIT_HEIGHT_M] == 20));
}

static double prefers_sand(orbit_cell cell, bool empty)
{
    return empty ? 0.95 : loses_the_prone(cell, false);
}

static void the_sentence_is_true(G_GNUC_UNUSED void **state)
{
    static const struct {
        imagined_model *model;
        const char *sentence;
    } cases[] = {
        {perfect, "finds the person in every view."},
        {blind, "finds no one."},
        {loses_the_prone, "finds 83 % of people; it misses most prone people from 30 m up."},
        {doubts_the_low, "finds 25 % of people; it misses most standing people from 40 m up, and "
                         "most squatting and prone people at every height."},
        {has_a_gap, "finds 92 % of people; it is weakest on squatting people as small targets, "
                    "where it finds 67 %."},
        {prefers_sand, "finds 83 % of people; it misses most prone people from 30 m up; most of "
                       "what it reports is false."}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(imagined_sweep) sweep = imagine(cases[i].model);
        assert_string_equal(sweep->findings.models[0].sentence, cases[i].sentence);
    }
}

static void maps_show_where_it_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(imagined_sweep) sweep = imagine(loses_the_prone);
    const breakdown *map = &sweep->findings.splits[BY_MAPS + BY_POSE];
    assert_int_equal(map->group_count, 3 * 4 * 2);
    for (int cell = 0; cell < map->group_count; cell++) {
        const sweep_score *score = breakdown_at(map, 0, cell);
        assert_int_equal(score->frames, 4);
        assert_int_equal(score->people, 2);
        assert_near(score->ap50.value, cell >= 20 ? 0 : 1, 1e-9);
    }
    assert_near(findings_cell_mean(&sweep->findings, BY_POSE, 0, POSE_PRONE), 0.5, 1e-9);
    /* Half the cells lack one pose in three, and so reach 67 of the 101 points of recall. */
    assert_near(findings_cell_mean(&sweep->findings, BY_SUN, 0, 0), (1 + 67.0 / 101) / 2, 1e-9);

    /* One from nadir and one small target, both the larger of those that it missed. */
    const model_findings *worst = &sweep->findings.models[0];
    assert_int_equal(worst->miss_count, 2);
    for (int i = 0; i < 2; i++)
        assert_near(g_array_index(sweep->results.truths, true_box, worst->misses[i]).box.height_px,
                    16, 0);
    assert_int_equal(worst->false_alarm_count, 0);
}

/* "+" for each check that passes, "-" for each that fails and "0" for one without people. */
static void expect_checks(const imagined_sweep *sweep, const char *text, const char *expected)
{
    requirement wanted;
    alight_error error;
    if (requirement_read(&wanted, text, &sweep->plan, &sweep->model, 1, &error))
        fail_msg("%s", error.message);
    g_autoptr(GArray) checks = gate_judge(&sweep->results, &wanted, 1);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (guint i = 0; i < checks->len; i++) {
        const gate_check *check = &g_array_index(checks, gate_check, i);
        g_string_append_c(marks, check->passed ? '+' : check->people ? '-' : '0');
    }
    if (!g_str_equal(marks->str, expected))
        fail_msg("%s gave %s, not %s", text, marks->str, expected);
}

static void the_gate_holds_each_named_part_to_its_bound(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"ap50>=0.8", "+"},
        {"AP50 >= 85%", "-"},
        {"ap50>=0.9,pose=each", "++-"},
        {"ap50>=0.9,prone,height<30", "+"},
        {"ap50>=0.9,prone,height<=30", "-"},
        {"ap50>=0.9,prone,height=each,height>10", "+--"},
        {"ap50>=0.9,prone,region=each", "+--+"},
        {"eye-level>=0.9", "+"},
        {"nadir>=0.9", "-"},
        {"detection-rate>=1,region=Large_Target,model=m", "+"},
        {"detection-rate>1,large target", "-"},
        {"ap50>=0.9,prone,size>16", "+"},
        {"ap50>=0.9,prone,size>=16", "-"},
        {"ap50>=0.9,pose=each,region=each,size>=24", "++++++++++++"},
        {"precision>=0,prone,height=40", "-"},
        /* Where there is no frame, not even a bound of 0 is met. */
        {"ap50>=0,size<12", "0"},
        {"ap50>=0,size>30,size<20", "0"},
        {"ap50>=0,region=each,height>=30", "0++0"}};
    g_autoptr(imagined_sweep) sweep = imagine(loses_the_prone);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_checks(sweep, cases[i][0], cases[i][1]);
}

/* Among people of 48 pixels, 12 false alarms outrank the 12 hits. */
static void empty_frames_count_with_their_views(G_GNUC_UNUSED void **state)
{
    g_autoptr(imagined_sweep) sweep = imagine(prefers_sand);
    expect_checks(sweep, "ap50>=0.49,size>=48", "+");
    expect_checks(sweep, "ap50>=0.51,size>=48", "-");
    assert_int_equal(breakdown_at(&sweep->findings.splits[BY_NOTHING], 0, 0)->false_alarms, 48);
}

static void a_requirement_that_cannot_be_checked_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {{"", "has no bound"},
                                           {"nadir", "has no bound"},
                                           {"ap50", "quotes included"},
                                           {"ap50>=50", "from 0 to 1"},
                                           {"ap50<=0.5", "from 0 to 1"},
                                           {"ap50>=nan", "from 0 to 1"},
                                           {"ap50>=.5,ap>=.6", "two bounds"},
                                           {"ap50>=.5,nadirr", "is no region"},
                                           {"ap50>=.5,", "is no region"},
                                           {"ap50>=.5,region=sky", "give region=nadir"},
                                           {"ap50>=.5,walking", "no pose of this sweep"},
                                           {"ap50>=.5,height>40", "no height of this"},
                                           {"ap50>=.5,nadir,eye-level", "no region of this"},
                                           {"ap50>=.5,pose>prone", "pose takes each"},
                                           {"ap50>=.5,size=12", "size>=12"},
                                           {"ap50>=.5,model=other", "model=m"},
                                           {"ap50>=.5,colour=red", "is unknown"}};
    g_autoptr(imagined_sweep) sweep = imagine(perfect);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        requirement wanted;
        alight_error error;
        assert_int_equal(
            requirement_read(&wanted, cases[i][0], &sweep->plan, &sweep->model, 1, &error),
            ALIGHT_BAD_INPUT);
        expect_text(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_papers_preset_is_its_grid),
        cmocka_unit_test(every_cell_of_the_default_has_empty_frames),
        cmocka_unit_test(ranges_are_read_as_typed),
        cmocka_unit_test(the_sentence_is_true),
        cmocka_unit_test(maps_show_where_it_fails),
        cmocka_unit_test(the_gate_holds_each_named_part_to_its_bound),
        cmocka_unit_test(empty_frames_count_with_their_views),
        cmocka_unit_test(a_requirement_that_cannot_be_checked_is_refused)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
