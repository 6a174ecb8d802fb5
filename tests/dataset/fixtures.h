/* Datasets, elevation models and photos for the tests, in the working directory. */
#ifndef ALIGHT_TESTS_DATASET_FIXTURES_H
#define ALIGHT_TESTS_DATASET_FIXTURES_H

#include "dataset/label/label.h"
#include "dataset/write.h"

/* Makes the file's folders too. Returns path. */
const char *put_file(const char *path, const char *text);
char *file_contents(const char *path);

/* Skips the test without the shared data. The caller frees the path. */
char *shared_path(const char *relative);

/* These fail the test if they are refused. notes may be NULL. */
dataset *must_read(const char *path, dataset_read_options options, dataset_notes *notes);
void must_write(dataset *set, dataset_format format, const char *folder, dataset_notes *notes);

/* The dataset is refused in one line that names the file, has the cause and ends in a fix. */
void assert_unreadable(const char *path, dataset_read_options options, const char *file,
                       const char *cause);

/* The sum of the counts of the notes that have this text in them. */
long note_count(const dataset_notes *notes, const char *part);

const dataset_image *image_named(const dataset *set, const char *name);
void assert_box(const dataset_box *box, alight_box expected, double tolerance_px);

/* A GeoTIFF of 100 by 100 cells whose values are base + per_x * x + per_y * y, where x and y are
 * the map's coordinates from the raster's middle. What is zero is left out. */
typedef struct {
    const char *crs, *unit;
    double middle_x, middle_y, cell;
    double base, per_x, per_y, scale, offset;
    double hole; /* the value of the 10 by 10 cells around the middle */
    bool hole_is_declared;
} test_dem;
const char *write_dem(const char *path, test_dem spec);

#define SITE_LAT_DEG 47.0
#define SITE_LON_DEG 9.0

/* Level ground for a kilometre around the site. */
const char *write_level_dem(const char *path, double ground_m);

/* A 160 by 120 photo over the site with a 20 mm equivalent lens. dji is XMP attributes, or NULL. */
const char *write_site_photo(const char *path, int second, double alt_m, const char *dji);

#endif
