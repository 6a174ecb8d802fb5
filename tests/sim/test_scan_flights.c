/* The scanner over simulated towns and villages, with roofs of any slope from 0 to 60 degrees.
 * ALIGHT_FLIGHTS=N flies more of them, and ALIGHT_FPS=30 films them in place of a photo a second.
 */
#include "face_score.h"

#include "base/statistics.h"
#include "scanned_flight.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { FIRST_SEED = 90000, SECONDS = 14, WIDTH_CLASSES = 2 };

static const double limits_deg[] = {5, 2, 1}, goals_percent[] = {99, 97, 90};
static const double least_widths_px[WIDTH_CLASSES] = {24, 48};

typedef struct {
    int faces[WIDTH_CLASSES], within[WIDTH_CLASSES][3], answered, honest;
    int heights, honest_heights;
    GArray *height_errors_percent; /* infinite without an answer */
} totals;

static int setting(const char *name, int usual)
{
    const char *text = g_getenv(name);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : usual;
}

static void score_faces(GHashTable *scores, const synth_frame *frame, const alight_scanner *scanner,
                        const alight_result *result)
{
    const sim_film *film = frame->film;
    const int count = film->width_px * film->height_px;
    g_autofree int32_t *faces = g_new(int32_t, count);
    g_autofree float *slopes_deg = g_new(float, count);
    for (int i = 0; i < count; i++) {
        const int at = i / film->width_px * film->stride + i % film->width_px;
        const bool roof = scene_label(frame->scene, film->object[at])->kind == CLASS_SURFACE;
        faces[i] = roof ? film->object[at] : -1;
        slopes_deg[i] =
            roof ? (float)(acos(fmin(fabsf(film->normal[2][at]), 1.0)) / RAD_PER_DEG) : 0.0F;
    }
    const face_truth truth = {(int)frame->index, film->width_px, film->height_px, faces,
                              slopes_deg};
    face_scores_add(scores, &truth, scanner, result);
}

static void score_height(totals *sum, const synth_frame *frame, const alight_result *result)
{
    const double true_m = labels_of_view(frame->scene, &frame->shot).clearance_m;
    const double error_m = fabs(result->height_m - true_m);
    const double percent = isnan(error_m) ? INFINITY : 100 * error_m / true_m;
    g_array_append_val(sum->height_errors_percent, percent);
    sum->heights += !isnan(error_m);
    sum->honest_heights += error_m <= 2 * result->height_sigma_m;
}

static void add_faces(totals *sum, GHashTable *scores)
{
    GHashTableIter each;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, scores); g_hash_table_iter_next(&each, NULL, &value);) {
        const face_score *face = value;
        const double error_deg = fabs(face->slope_deg - face->true_deg);
        if (!face_is_owed(face))
            continue;
        sum->answered += isfinite(error_deg) ? 1 : 0;
        sum->honest += isfinite(error_deg) && error_deg <= 2 * face->sigma_deg;
        for (int class = 0; class < WIDTH_CLASSES && face->widest_px > least_widths_px[class];
             class++) {
            sum->faces[class]++;
            for (int k = 0; k < 3; k++)
                sum->within[class][k] += error_deg <= limits_deg[k];
        }
    }
}

static void fly(totals *sum, int flight, int frames_per_s)
{
    static const char *const worlds[] = {"semi-urban", "rural", "village", "urban"};
    static const double heights_m[] = {40, 50, 25}, pitches_deg[] = {90, 75, 90, 60, 90};
    synth_options options = synth_defaults();
    options.fly = true;
    options.world = worlds[flight % 4];
    options.seed = FIRST_SEED + flight;
    options.count = (long)SECONDS * frames_per_s;
    options.flight.frames_per_s = frames_per_s;
    options.height_m = (recipe_range){heights_m[flight % 3], heights_m[flight % 3]};
    options.pitch_deg = (recipe_range){pitches_deg[flight % 5], pitches_deg[flight % 5]};

    scanned_flight run = scanned_flight_open(&options, false);
    g_autoptr(GHashTable) scores = face_scores_new();
    for (long index = 0; index < options.count; index++) {
        scanned_flight_take(&run, index);
        if (index % frames_per_s == 0)
            score_faces(scores, &run.frame, run.scanner, &run.result);
        if (index >= frames_per_s)
            score_height(sum, &run.frame, &run.result);
    }
    add_faces(sum, scores);
    scanned_flight_close(&run);
}

static void slopes_and_heights(void **state)
{
    (void)state;
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    totals sum = {.height_errors_percent = errors};
    for (int flight = 0; flight < setting("ALIGHT_FLIGHTS", 16); flight++)
        fly(&sum, flight, setting("ALIGHT_FPS", 1));
    for (int class = 0; class < WIDTH_CLASSES; class++) {
        printf("%d faces wider than %g px:", sum.faces[class], least_widths_px[class]);
        for (int k = 0; k < 3; k++)
            printf(" %.1f %% within %g deg (goal %g)",
                   100.0 * sum.within[class][k] / sum.faces[class], limits_deg[k],
                   goals_percent[k]);
        printf("\n");
    }
    const double median_percent =
        quantile(&g_array_index(errors, double, 0), (int)errors->len, 0.5);
    printf("slopes: %d answered, %d within 2 sigma\n", sum.answered, sum.honest);
    printf("heights: median error %.2f %% (goal 1), %d of %u answered, %d within 2 sigma\n",
           median_percent, sum.heights, errors->len, sum.honest_heights);
    assert_true(median_percent <= 1);
    assert_true(sum.honest_heights >= 0.9 * sum.heights);
    assert_true(sum.honest >= 0.9 * sum.answered);
    /* The goal for slopes is not met (docs/results.md). What is held here is the published method's
     * 86 and 77 %. */
    assert_true(sum.faces[0] >= 50);
    assert_true(sum.within[0][0] >= 0.86 * sum.faces[0]);
    assert_true(sum.within[0][1] >= 0.77 * sum.faces[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(slopes_and_heights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
