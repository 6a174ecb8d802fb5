/* Runs the frame source in a scratch folder and keeps what came out. */
#ifndef ALIGHT_TESTS_INPUT_HARNESS_H
#define ALIGHT_TESTS_INPUT_HARNESS_H

#include "input/source.h"
#include <glib.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Unlike cmocka's own comparison, it fails on NAN. */
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __LINE__)
void check_near(double value, double expected, double tolerance, const char *what, int line);
void assert_contains(const char *text, const char *part);

/* A test that runs in an empty folder of its own. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
#define TEST(name) static void name(G_GNUC_UNUSED void **state)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Both return path. */
const char *write_text(const char *path, const char *text);
const char *cut_short(const char *path, double share_kept);

/* Test pictures have four quarters: top left, top right, bottom left, bottom right. */
extern const uint8_t quarter_levels[4];
uint8_t quarter_level(int x_px, int y_px, int width_px, int height_px);

typedef struct {
    source_frame given; /* whose pointers are stale */
    alight_camera camera;
    alight_pose pose;
    char name[64];
    int levels[4]; /* at the middle of each quarter */
    int colour[3]; /* of the last quarter */
    double lat_deg, lon_deg, progress;
} seen_frame;

enum { MAX_SEEN = 128, MAX_REFUSALS = 16 };

typedef struct {
    bool opened;
    int count, refusal_count;
    seen_frame frames[MAX_SEEN];
    alight_error refusals[MAX_REFUSALS]; /* or why the source did not open */
} outcome;

source_options plain_options(void); /* the lens comes from the metadata */
source_options with_fov(void);      /* 90 degrees */
seen_frame look_at(const frame_source *source, const source_frame *frame);

/* Reads everything. The result is valid until the next call. */
#define SCAN(options, ...) scan_inputs(options, (const char *const[]){__VA_ARGS__, NULL})
const outcome *scan_inputs(source_options options, const char *const *inputs);

/* The one frame of an input that is not refused. */
seen_frame only_frame(source_options options, const char *path);

/* One refusal, on one line, that starts with the file, has the cause, and ends in a fix. */
void assert_refusal(const outcome *result, const char *file, const char *cause);

void assert_upright(const seen_frame *frame, int tolerance);

/* Where the camera's axes point, in north-east-down. */
void assert_axes(const alight_pose *pose, vec3 view, vec3 picture_top);

#endif
