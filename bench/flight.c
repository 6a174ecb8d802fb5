/* Flies a rendered flight over a suburb, for the benchmark's scripts.
 *
 *   bench_flight scan   FLIGHT FRAMES WIDTH             a CSV row for each call of the scanner
 *   bench_flight render FLIGHT FRAMES WIDTH TELEMETRY   raw RGB frames; telemetry and truth as CSV
 *
 * Pictures are 4:3, with a 70 degree view. */
#include "support/dice.h"
#include "support/optics.h"
#include "support/trial.h"
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *name;
    double height_m, step_s, speed_mps, sink_mps;
} flight_plan;

static const flight_plan PLANS[] = {
    {"slow", 30, 1.0 / 30, 2, 0},
    {"fast", 30, 1.0 / 30, 15, 0},
    {"descent", 35, 1.0 / 30, 0.3, 2},
    {"survey", 50, 3, 6, 0},
};

/* The track is a circle that starts at the origin, so a flight of any length stays in the suburb.
 */
static const double CIRCLE_RADIUS_M = 200;

static scene *build_suburb(void)
{
    scene *world = scene_create(1, 0, 0);
    uint32_t dice = 1;
    for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 6) {
        const double aside_m = dice_between(&dice, 9, 18) * (bearing_deg % 12 ? 1 : -1);
        const xyz centre_m = {0, CIRCLE_RADIUS_M, 0};
        const xyz house_m =
            xyz_along(centre_m, xyz_bearing(bearing_deg), CIRCLE_RADIUS_M + aside_m);
        const xyz tree_m = xyz_along(centre_m, xyz_bearing(bearing_deg), CIRCLE_RADIUS_M - aside_m);
        scene_add_house(world, (scene_plot){house_m.x, house_m.y, 11, 8, 7 * bearing_deg}, 3, 30);
        if (bearing_deg % 18 == 0)
            scene_add_tree(world, tree_m.x, tree_m.y, 3.5, 9);
    }
    return world;
}

static void advance(trial *run, const flight_plan *plan)
{
    const double step_m = plan->speed_mps * plan->step_s;
    trial_leg leg = {.frames = 1,
                     .seconds = plan->step_s,
                     .move_m = xyz_along((xyz){0}, xyz_bearing(run->course.yaw_deg), step_m),
                     .turn_deg = step_m / CIRCLE_RADIUS_M / RAD_PER_DEG};
    leg.move_m.z = run->course.down_m < -5 ? plan->sink_mps * plan->step_s : 0;
    trial_advance(run, &leg);
}

static double now_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * now.tv_sec + 1e-6 * now.tv_nsec;
}

static double resident_kib(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        g_error("cannot read /proc/self/statm");
    char *after_size = NULL;
    (void)g_ascii_strtod(text, &after_size);
    return g_ascii_strtod(after_size, NULL) * sysconf(_SC_PAGESIZE) / 1024;
}

static void scan(trial *run, const flight_plan *plan, int frames)
{
    printf("cpu_ms,wall_ms,height_m,true_height_m,has_site,resident_kib\n");
    for (int frame = 0; frame < frames; frame++) {
        advance(run, plan);
        const double cpu_start_ms = now_ms(CLOCK_PROCESS_CPUTIME_ID);
        const double wall_start_ms = now_ms(CLOCK_MONOTONIC);
        if (trial_scan(run) != ALIGHT_OK)
            g_error("%s", run->error.message);
        const double wall_ms = now_ms(CLOCK_MONOTONIC) - wall_start_ms;
        const double cpu_ms = now_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms;
        printf("%.4f,%.4f,%.3f,%.3f,%d,%.0f\n", cpu_ms, wall_ms, run->result.height_m,
               trial_true_height_m(run), run->result.has_site, resident_kib());
    }
}

static void render(trial *run, const flight_plan *plan, int frames, const char *telemetry_path)
{
    g_autoptr(GString) rows =
        g_string_new("time_s,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg,true_height_m\n");
    run->setup.colour = true;
    for (int frame = 0; frame < frames; frame++) {
        advance(run, plan);
        const alight_pose *pose = &run->frame.pose;
        g_string_append_printf(rows, "%.4f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f\n",
                               frame * plan->step_s, pose->north_m, pose->east_m, pose->down_m,
                               pose->roll_deg, pose->pitch_deg, pose->yaw_deg,
                               trial_true_height_m(run));
        const alight_image *image = &run->frame.image;
        for (int y = 0; y < image->height_px; y++)
            if (fwrite(image->pixels + y * image->stride_bytes, 3 * (size_t)image->width_px, 1,
                       stdout) != 1)
                g_error("cannot write a frame");
    }
    if (!g_file_set_contents(telemetry_path, rows->str, -1, NULL))
        g_error("cannot write %s", telemetry_path);
}

static const flight_plan *find_plan(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PLANS); i++)
        if (g_str_equal(PLANS[i].name, name))
            return &PLANS[i];
    return NULL;
}

int main(int argc, char **argv)
{
    const bool scans = argc == 5 && g_str_equal(argv[1], "scan");
    const bool renders = argc == 6 && g_str_equal(argv[1], "render");
    const flight_plan *plan = scans || renders ? find_plan(argv[2]) : NULL;
    gint64 frames = 0;
    gint64 width_px = 0;
    if (!plan || !g_ascii_string_to_signed(argv[3], 10, 1, 1000000, &frames, NULL) ||
        !g_ascii_string_to_signed(argv[4], 10, 128, 8192, &width_px, NULL)) {
        g_printerr("usage: bench_flight scan|render slow|fast|descent|survey FRAMES WIDTH "
                   "[TELEMETRY]\n");
        return 2;
    }
    scene *world = build_suburb();
    trial_setup setup = trial_defaults(1, plan->height_m);
    setup.camera = setup.lens = optics_pinhole((int)width_px, (int)width_px * 3 / 4, 70);
    trial run = trial_open(world, &setup);
    if (scans)
        scan(&run, plan, (int)frames);
    else
        render(&run, plan, (int)frames, argv[5]);
    trial_close(&run);
    free(world);
    return 0;
}
