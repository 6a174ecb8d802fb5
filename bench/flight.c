/* Times the whole frame through the library, built-in model included, for the benchmark's scripts.
 *
 *   bench_flight replay FOLDER THREADS                  a CSV row for each frame of `synth flight`
 *   bench_flight scan   FLIGHT FRAMES WIDTH             the same over a suburb, for any length
 *   bench_flight render FLIGHT FRAMES WIDTH TELEMETRY   raw RGB frames; telemetry and truth as CSV
 *
 * The suburb's pictures are 4:3, with a 70 degree view. */
#include "input/source.h"
#include "stopwatch.h"
#include "support/dice.h"
#include "support/optics.h"
#include "support/trial.h"
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *name;
    double height_m, step_s, speed_mps;
} flight_plan;

static const flight_plan PLANS[] = {
    {"fast", 30, 1.0 / 30, 15},
    {"survey", 50, 3, 6},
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
    const trial_leg leg = {.frames = 1,
                           .seconds = plan->step_s,
                           .move_m = xyz_along((xyz){0}, xyz_bearing(run->course.yaw_deg), step_m),
                           .turn_deg = step_m / CIRCLE_RADIUS_M / RAD_PER_DEG};
    trial_advance(run, &leg);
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

static const char HEADING[] = "cpu_ms,wall_ms,height_m,has_site,objects,resident_kib\n";

static void time_frame(alight_scanner *scanner, const alight_frame *frame)
{
    alight_result result;
    alight_error error;
    const double cpu_start_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    const double wall_start_ms = clock_ms(CLOCK_MONOTONIC);
    if (alight_scanner_scan(scanner, frame, &result, &error) != ALIGHT_OK)
        g_error("%s", error.message);
    const double wall_ms = clock_ms(CLOCK_MONOTONIC) - wall_start_ms;
    const double cpu_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms;
    printf("%.4f,%.4f,%.3f,%d,%d,%.0f\n", cpu_ms, wall_ms, result.height_m, result.has_site,
           result.object_count, resident_kib());
}

/* Each frame comes as RGB pixels, straight from the decoder. */
static void replay(const char *folder, int threads)
{
    g_autofree char *images = g_build_filename(folder, "images", NULL);
    g_autofree char *camera = g_build_filename(folder, "camera.yaml", NULL);
    g_autofree char *telemetry = g_build_filename(folder, "telemetry.csv", NULL);
    const source_options files = {.camera_path = camera,
                                  .fov_deg = NAN,
                                  .telemetry_path = telemetry,
                                  .want_colour = true,
                                  .full_colour = true,
                                  .threads = 1};
    alight_options options = alight_options_defaults();
    options.threads = threads;
    frame_source *source = NULL;
    alight_scanner *scanner = NULL;
    alight_error error;
    if (source_open((const char *[]){images}, 1, &files, &source, &error) != ALIGHT_OK ||
        alight_scanner_create(&options, &scanner, &error) != ALIGHT_OK)
        g_error("%s", error.message);
    printf(HEADING);
    source_frame next;
    for (source_event event; (event = source_next(source, &next, &error)) != SOURCE_END;) {
        if (event == SOURCE_REFUSED)
            g_error("%s", error.message);
        time_frame(scanner, &next.frame);
    }
    alight_scanner_destroy(scanner);
    source_close(source);
}

static void scan(trial *run, const flight_plan *plan, int frames)
{
    printf(HEADING);
    for (int frame = 0; frame < frames; frame++) {
        advance(run, plan);
        time_frame(run->scanner, &run->frame);
    }
}

static void render(trial *run, const flight_plan *plan, int frames, const char *telemetry_path)
{
    g_autoptr(GString) rows =
        g_string_new("time_s,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg,true_height_m\n");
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
    gint64 threads = 0;
    if (argc == 4 && g_str_equal(argv[1], "replay") &&
        g_ascii_string_to_signed(argv[3], 10, 1, 2, &threads, NULL)) {
        replay(argv[2], (int)threads);
        return 0;
    }
    const bool scans = argc == 5 && g_str_equal(argv[1], "scan");
    const bool renders = argc == 6 && g_str_equal(argv[1], "render");
    const flight_plan *plan = scans || renders ? find_plan(argv[2]) : NULL;
    gint64 frames = 0;
    gint64 width_px = 0;
    if (!plan || !g_ascii_string_to_signed(argv[3], 10, 1, 1000000, &frames, NULL) ||
        !g_ascii_string_to_signed(argv[4], 10, 128, 8192, &width_px, NULL)) {
        g_printerr("usage: bench_flight replay FOLDER 1|2\n"
                   "       bench_flight scan|render fast|survey FRAMES WIDTH [TELEMETRY]\n");
        return 2;
    }
    scene *world = build_suburb();
    trial_setup setup = trial_defaults(1, plan->height_m);
    setup.camera = setup.lens = optics_pinhole((int)width_px, (int)width_px * 3 / 4, 70);
    setup.colour = true;
    setup.options.builtin_model = scans;
    trial run = trial_open(world, &setup);
    if (scans)
        scan(&run, plan, (int)frames);
    else
        render(&run, plan, (int)frames, argv[5]);
    trial_close(&run);
    free(world);
    return 0;
}
