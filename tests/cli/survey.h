/* Input files for the program: a rendered flight north over a level field, past one house. */
#ifndef ALIGHT_TESTS_CLI_SURVEY_H
#define ALIGHT_TESTS_CLI_SURVEY_H

enum { SURVEY_PHOTOS = 6, SURVEY_HEIGHT_M = 20, SURVEY_WIDTH_PX = 640, SURVEY_HEIGHT_PX = 480 };
enum { SURVEY_VIDEO_FRAMES = 45, SURVEY_FRAMES_PER_S = 30 };

/* Where north 0, east 0 is, and the length of a degree there on WGS 84. */
#define SURVEY_LAT_DEG 45.0
#define SURVEY_LON_DEG (-93.0)
#define SURVEY_M_PER_LAT_DEG 111131.78
#define SURVEY_M_PER_LON_DEG 78846.84

/* Motion alone: the pictures are of no real ground. */
#define PHOTOS_LOCAL "photos --fov 70 --telemetry local.csv --model none"
#define PHOTOS_GPS "photos --fov 70 --telemetry gps.csv --model none"
#define VIDEO_LOCAL "clip.y4m --fov 70 --telemetry clip.csv --model none"

/* A cmocka group fixture. It enters a scratch folder and writes photos/p0.png and so on, local.csv
 * and gps.csv for them, and clip.y4m with clip.csv. */
int survey_enter(void **state);

#endif
