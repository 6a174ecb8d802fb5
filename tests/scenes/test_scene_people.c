/* People keep sites away. Their boxes come from the true pose, as a perfect detector's would. */
#include "support/optics.h"
#include "tally.h"

typedef struct {
    trial run;
    scene *world;
    xyz feet_m;
    int frames, sites;
    double least_gap_m; /* from a site to the feet */
} watch;

static watch watch_open(scene *world, const trial_setup *setup)
{
    return (watch){.run = trial_open(world, setup), .world = world};
}

static void watch_close(watch *w)
{
    trial_close(&w->run);
    free(w->world);
}

/* Around a body 0.5 m wide and 1.8 m tall. False unless all of it is in the picture. */
static bool true_box(const watch *w, alight_box *box)
{
    const viewpoint view = optics_viewpoint(&w->run.pictured);
    const alight_camera *lens = &w->run.setup.lens;
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
#pragma GCC unroll 8 /* GCC 12 for Arm crashes on vectorising it */
    for (int corner = 0; corner < 8; corner++) {
        const xyz part = {corner & 1 ? 0.25 : -0.25, corner & 2 ? 0.25 : -0.25,
                          corner & 4 ? -1.8 : 0};
        const xyz ray = xyz_along(xyz_along(w->feet_m, part, 1), view.centre_m, -1);
        const double depth = xyz_dot(ray, view.forward);
        const double x = lens->cx_px + 0.5 + lens->fx_px * xyz_dot(ray, view.right) / depth;
        const double y = lens->cy_px + 0.5 + lens->fy_px * xyz_dot(ray, view.down) / depth;
        left = fmin(left, x);
        right = fmax(right, x);
        top = fmin(top, y);
        bottom = fmax(bottom, y);
    }
    *box = (alight_box){left, top, right - left, bottom - top};
    return left >= 0 && top >= 0 && right <= lens->width_px && bottom <= lens->height_px;
}

static xyz true_site_m(const watch *w)
{
    const alight_site *site = &w->run.result.site;
    return trace_pixel(w->world, &w->run.setup.lens, &w->run.pictured, site->place.x_px,
                       site->place.y_px)
        .point_m;
}

/* Tells of the person, under this name, in each frame that shows them. NULL tells nothing. */
static void fly(watch *w, trial_leg leg, const char *class_name)
{
    w->frames = leg.frames;
    w->sites = 0;
    w->least_gap_m = INFINITY;
    for (int frame = 0; frame < leg.frames; frame++) {
        trial_advance(&w->run, &leg);
        alight_object object = {.score = 0.9, .class_name = class_name};
        w->run.frame.objects = &object;
        w->run.frame.object_count = class_name && true_box(w, &object.box);
        assert_int_equal(trial_scan(&w->run), ALIGHT_OK);
        assert_int_equal(w->run.result.object_count, w->run.frame.object_count);
        w->run.frame.objects = NULL;
        if (!w->run.result.has_site)
            continue;
        const xyz site_m = true_site_m(w);
        w->sites++;
        w->least_gap_m =
            fmin(w->least_gap_m, hypot(site_m.x - w->feet_m.x, site_m.y - w->feet_m.y));
    }
}

/* Flies until there is a site, and stands the person on it. */
static void stand_on_the_site(watch *w)
{
    const trial_setup *setup = &w->run.setup;
    fly(w, tally_video(setup, 1.5, -setup->start.down_m / 5), NULL);
    assert_true(w->run.result.has_site);
    w->feet_m = true_site_m(w);
}

/* Low down, someone on a site that is off to the side would not be all in the picture. */
static void stand_below(watch *w)
{
    stand_on_the_site(w);
    w->feet_m = (xyz){w->run.truth.north_m, w->run.truth.east_m, 0};
}

static void the_site_moves_away(void **state)
{
    (void)state;
    for (int pitch_deg = 0; pitch_deg <= 30; pitch_deg += 30) {
        trial_setup setup = tally_setup(9000 + pitch_deg, 25);
        setup.start.mount_pitch_deg = pitch_deg;
        watch w = watch_open(tally_ground(&setup, 3), &setup);
        stand_on_the_site(&w);
        fly(&w, tally_video(&setup, 0.1, 3), "dog");
        assert_true(w.least_gap_m < 1);
        fly(&w, tally_video(&setup, 1.5, 3), "Person");
        assert_true(w.least_gap_m >= 5);
        assert_int_equal(w.sites, w.frames);
        assert_int_equal(w.run.result.surfaces[0].why, ALIGHT_WHY_PERSON);
        watch_close(&w);
    }
}

static void a_miss_frees_no_ground_but_leaving_does(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9100, 5);
    watch w = watch_open(tally_ground(&setup, 0), &setup);
    stand_below(&w);
    fly(&w, tally_video(&setup, 0.2, 0), "person");
    fly(&w, tally_video(&setup, 2.5, -0.3), NULL);
    assert_int_equal(w.sites, 0);
    assert_int_equal(w.run.result.why_no_site, ALIGHT_WHY_PERSON);
    assert_int_equal(w.run.result.surfaces[0].verdict, ALIGHT_UNSAFE);
    fly(&w, tally_video(&setup, 1, -0.3), NULL);
    assert_true(w.run.result.has_site);
    watch_close(&w);
}

/* Low down, the picture is narrower than the distance to keep. */
static void out_of_view_is_not_gone(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9200, 5);
    watch w = watch_open(tally_ground(&setup, 0), &setup);
    stand_below(&w);
    fly(&w, tally_video(&setup, 0.04, 0), "person");
    assert_int_equal(w.run.result.object_count, 1);
    fly(&w, tally_photos(&setup, 20, 0.7), "person");
    assert_true(w.sites > 0);
    assert_true(w.least_gap_m >= 5);
    watch_close(&w);
}

/* Before there is parallax, nobody has a place on the ground. One miss frees none of it, however
 * long after the sighting the next photo is taken. */
static void seen_before_the_map(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9300, 25);
    trial_leg photo = tally_photos(&setup, 1, 4);
    photo.seconds = 5;
    for (int told = 0; told < 2; told++) {
        watch w = watch_open(tally_ground(&setup, 0), &setup);
        fly(&w, photo, told ? "pedestrian" : NULL);
        for (int missed = 1; missed <= 3; missed++) {
            fly(&w, photo, NULL);
            assert_int_equal(w.run.result.why_no_site,
                             told && missed < 3 ? ALIGHT_WHY_PERSON : ALIGHT_WHY_NONE);
        }
        watch_close(&w);
    }
}

static void finding_another_frees_no_ground(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9350, 25);
    watch w = watch_open(tally_ground(&setup, 0), &setup);
    fly(&w, tally_photos(&setup, 1, 4), "person");
    w.feet_m = xyz_along(w.feet_m, xyz_bearing(setup.start.yaw_deg), 12);
    fly(&w, tally_photos(&setup, 1, 4), "person");
    assert_int_equal(w.run.result.object_count, 1);
    assert_int_equal(w.run.result.why_no_site, ALIGHT_WHY_PERSON);
    watch_close(&w);
}

static void a_crowd_and_bad_boxes(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9400, 25);
    watch w = watch_open(tally_ground(&setup, 0), &setup);
    stand_on_the_site(&w);
    /* All in one corner, with more cars before them than the result can hold. */
    enum { COUNT = 3 * ALIGHT_MAX_OBJECTS };
    static alight_object crowd[COUNT];
    for (int i = 0; i < COUNT; i++)
        crowd[i] = (alight_object){{4, 4, 9, 9}, 0.5, 0, i < COUNT / 2 ? "car" : "people"};
    const trial_leg leg = tally_video(&setup, 0.04, 3);
    trial_advance(&w.run, &leg);
    w.run.frame.objects = crowd;
    w.run.frame.object_count = COUNT;
    assert_int_equal(trial_scan(&w.run), ALIGHT_OK);
    assert_int_equal(w.run.result.object_count, ALIGHT_MAX_OBJECTS);
    assert_string_equal(w.run.result.objects[ALIGHT_MAX_OBJECTS - 1].class_name, "people");
    assert_int_equal(w.run.result.why_no_site, ALIGHT_WHY_PERSON);

    /* Finding again those who have a place says nothing of those for whom there was none. */
    trial_advance(&w.run, &leg);
    w.run.frame.objects = crowd + COUNT - ALIGHT_MAX_OBJECTS / 2;
    w.run.frame.object_count = ALIGHT_MAX_OBJECTS / 2;
    assert_int_equal(trial_scan(&w.run), ALIGHT_OK);
    assert_int_equal(w.run.result.why_no_site, ALIGHT_WHY_PERSON);

    w.run.frame.objects = crowd;
    crowd[7].box.x_px = NAN;
    assert_int_equal(trial_scan(&w.run), ALIGHT_BAD_INPUT);
    crowd[0].class_name = NULL;
    assert_int_equal(trial_scan(&w.run), ALIGHT_BAD_INPUT);
    watch_close(&w);
}

static void names_for_people(void **state)
{
    (void)state;
    const char *people[] = {"person", "PERSONS", "Pedestrian", "person_sitting", "walking man"};
    const char *others[] = {"manhole", "snowman", "personal watercraft", "", NULL};
    for (size_t i = 0; i < sizeof people / sizeof *people; i++) {
        assert_true(alight_class_is_person(people[i]));
        assert_false(alight_class_is_person(others[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_site_moves_away),
        cmocka_unit_test(a_miss_frees_no_ground_but_leaving_does),
        cmocka_unit_test(out_of_view_is_not_gone),
        cmocka_unit_test(seen_before_the_map),
        cmocka_unit_test(finding_another_frees_no_ground),
        cmocka_unit_test(a_crowd_and_bad_boxes),
        cmocka_unit_test(names_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
