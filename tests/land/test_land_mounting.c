/* The check's solver and its verdicts, on points of level ground that are projected with the test
 * support's own camera axes. */
#include "input/harness.h"
#include "mission/findings.h"
#include "support/optics.h"

typedef struct {
    euler_angles mount;
    double latency_s, focal_ratio;
    double k1; /* radial distortion that the check is not told of */
    bool mirrored, stabilised, never_yaws;
} bench;

static alight_pose pose_at(const bench *setup, double time_s)
{
    alight_pose pose = alight_pose_unknown();
    pose.roll_deg = 15 * sin(4.1 * time_s);
    pose.pitch_deg = -10 + 20 * sin(2.9 * time_s + 1);
    pose.yaw_deg = remainder(170 + 30 * sin(3.5 * time_s + 2), 360);
    if (setup->never_yaws)
        pose.pitch_deg = pose.yaw_deg = 0.0;
    /* At arm's length, so that each tilt also moves the camera. */
    pose.north_m = 0.01 * pose.pitch_deg;
    pose.east_m = 0.01 * pose.roll_deg;
    pose.down_m = -1.5;
    pose.mount_roll_deg = setup->mount.roll_deg;
    pose.mount_pitch_deg = setup->mount.pitch_deg;
    pose.mount_yaw_deg = setup->mount.yaw_deg;
    return pose;
}

static vec2 observe(const bench *setup, const viewpoint *view, xyz ground_m, GRand *noise)
{
    const xyz ray = xyz_along(ground_m, view->centre_m, -1);
    const double depth = xyz_dot(ray, view->forward);
    const vec2 ideal = {xyz_dot(ray, view->right) / depth, xyz_dot(ray, view->down) / depth};
    if (!(depth > 0 && fabs(ideal.x) < 0.7 && fabs(ideal.y) < 0.5))
        return (vec2){NAN, NAN};
    const double gain = setup->focal_ratio * (1 + setup->k1 * (square(ideal.x) + square(ideal.y)));
    return (vec2){(setup->mirrored ? -gain : gain) * ideal.x +
                      g_rand_double_range(noise, -1e-3, 1e-3),
                  gain * ideal.y + g_rand_double_range(noise, -1e-3, 1e-3)};
}

/* Every twentieth point is a false match. */
static picture_span film(const bench *setup, double from_s, double to_s, GRand *noise)
{
    const alight_pose poses[] = {pose_at(setup, from_s),
                                 pose_at(setup, setup->stabilised ? from_s : to_s)};
    const viewpoint from = optics_viewpoint(&poses[0]), to = optics_viewpoint(&poses[1]);
    picture_span span = {.pixel = 1 / 300.0, .corner = 0.86 * setup->focal_ratio};
    point_pairs pairs = {0};
    for (int tries = 0; tries < 1000 && span.count < 100; tries++) {
        const xyz ray = optics_to_world(&from, (xyz){g_rand_double_range(noise, -0.7, 0.7),
                                                     g_rand_double_range(noise, -0.5, 0.5), 1});
        const xyz ground_m = xyz_along(from.centre_m, ray, -from.centre_m.z / ray.z);
        const int i = span.count;
        span.from[i] = observe(setup, &from, ground_m, noise);
        span.to[i] = observe(setup, &to, ground_m, noise);
        span.to[i].x += i % 20 == 0 ? 0.03 : 0.0;
        if (isfinite(span.from[i].x + span.to[i].x)) {
            point_pairs_add(&pairs, span.from[i], span.to[i]);
            span.count++;
        }
    }
    span.to_from_from = homography_refine(&pairs, mat3_identity(), 2.0, 2 * span.pixel);
    return span;
}

/* Eight seconds, with jitter, lost frames and a stamp that is far out. */
static check_evidence gather(bench setup)
{
    mounting *record = mounting_create();
    g_autoptr(GRand) noise = g_rand_new_with_seed(7);
    for (int i = 0; i < 400; i++) {
        const alight_pose pose = pose_at(&setup, i / 50.0);
        mounting_add_attitude(record, i / 50.0,
                              (euler_angles){pose.roll_deg, pose.pitch_deg, pose.yaw_deg});
    }
    for (int i = 0; i < 40; i++) {
        picture_span span = film(&setup, i / 5.0, (i + (i == 17 ? 2 : 1)) / 5.0, noise);
        span.from_s = i / 5.0 + setup.latency_s + g_rand_double_range(noise, -0.002, 0.002);
        span.to_s = span.from_s + 0.2;
        if (i % 12 != 0)
            mounting_add_span(record, &span);
    }
    const check_evidence evidence = {
        .vehicle = {.autopilot = LINK_PX4, .connected = true, .attitude_hz = 50, .position_hz = 25},
        .scans = {.scanned = 240, .scanning_s = 2.4, .camera = optics_pinhole(640, 480, 70)},
        .filming_s = 8.0,
        .followed = 236,
        .lacking_axis = mounting_lacking_axis(record),
        .fit = mounting_solve(record)};
    mounting_destroy(record);
    return evidence;
}

static void expect_finding(const check_evidence *evidence, const char *topic, const char *verdict,
                           const char *part)
{
    mission_plan plan = {.guiding = alight_guide_defaults()};
    plan.guiding.latency_s = 0.0;
    json_auto_t *findings = findings_make(&plan, evidence);
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(findings, i), "topic")),
                        topic))
            found = json_array_get(findings, i);
    assert_non_null(found);
    assert_contains(json_string_value(json_object_get(found, "text")), part);
    assert_string_equal(json_string_value(json_object_get(found, "verdict")), verdict);
    assert_int_equal(findings_pass(findings), !g_str_equal(verdict, "wrong"));
}

TEST(mount_latency_and_focal_length_are_measured_together)
{
    const bench cases[] = {{.mount = {0, 0, 0}, .latency_s = 0.0, .focal_ratio = 1.0},
                           {.mount = {0, 0, -90}, .latency_s = 0.08, .focal_ratio = 0.7},
                           {.mount = {0, 45, 0}, .latency_s = 0.2, .focal_ratio = 1.0},
                           {.mount = {-12, 30, 140}, .latency_s = 0.55, .focal_ratio = 1.3},
                           {.latency_s = 0.1, .focal_ratio = 1.0, .k1 = -0.1},
                           {.latency_s = 0.1, .focal_ratio = 1.8, .k1 = 0.05},
                           {.mount = {0, 45, 0}, .latency_s = 0.1, .focal_ratio = 1.3, .k1 = -0.05},
                           {.mount = {0, 60, 0}, .latency_s = 0.1, .focal_ratio = 0.8}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const check_evidence evidence = gather(cases[i]);
        assert_int_equal(evidence.lacking_axis, -1);
        assert_near(evidence.fit.mount.roll_deg, cases[i].mount.roll_deg, 1.0);
        assert_near(evidence.fit.mount.pitch_deg, cases[i].mount.pitch_deg, 1.0);
        assert_near(evidence.fit.mount.yaw_deg, cases[i].mount.yaw_deg, 1.0);
        assert_near(evidence.fit.latency_s, cases[i].latency_s, 0.006);
        assert_near(evidence.fit.focal_ratio, cases[i].focal_ratio, 0.02);
    }
}

TEST(each_fault_gets_its_own_advice)
{
    const struct {
        bench setup;
        const char *topic, *verdict, *part;
    } cases[] = {{{.focal_ratio = 1}, "mount", "good", "as given"},
                 {{.mount.yaw_deg = 180, .focal_ratio = 1}, "mount", "wrong", "--mount=0,0,180"},
                 {{.mount.yaw_deg = -90, .focal_ratio = 1}, "mount", "wrong", "--mount=0,0,-90"},
                 {{.mirrored = true, .focal_ratio = 1}, "mount", "wrong", "mirror"},
                 {{.stabilised = true, .focal_ratio = 1}, "mount", "wrong", "do not turn with"},
                 {{.never_yaws = true, .focal_ratio = 1}, "mount", "wrong", "tip its nose"},
                 {{.focal_ratio = 0.7}, "calibration", "wrong", "about 90 degrees"},
                 {{.latency_s = 0.15, .focal_ratio = 1}, "latency", "doubtful", "--latency 0.15"},
                 {{.latency_s = 0.7, .focal_ratio = 1}, "latency", "wrong", "buffering"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const check_evidence evidence = gather(cases[i].setup);
        expect_finding(&evidence, cases[i].topic, cases[i].verdict, cases[i].part);
    }
}

TEST(the_vehicle_and_the_camera_are_judged_too)
{
    const check_evidence good = gather((bench){.focal_ratio = 1});
    check_evidence evidence = good;
    evidence.vehicle.position_hz = 0;
    expect_finding(&evidence, "position", "doubtful", "optical flow");
    evidence.vehicle.attitude_hz = 4;
    expect_finding(&evidence, "attitude", "wrong", "faster link");
    evidence = good;
    evidence.setting_count = -1;
    expect_finding(&evidence, "parameters", "wrong", "not checked");
    evidence = good;
    evidence.followed = 20;
    expect_finding(&evidence, "camera", "wrong", "focus");
    evidence.frozen = 200;
    expect_finding(&evidence, "camera", "wrong", "does not change");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mount_latency_and_focal_length_are_measured_together),
        cmocka_unit_test(each_fault_gets_its_own_advice),
        cmocka_unit_test(the_vehicle_and_the_camera_are_judged_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
