#include "fixtures.h"

#include "input/make_photo.h"

#include <gdal.h>
#include <ogr_srs_api.h>

const char *put_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    return write_text(path, text);
}

char *file_contents(const char *path)
{
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("%s cannot be read", path);
    return text;
}

char *shared_path(const char *relative)
{
    if (!g_file_test(ALIGHT_SHARED_DATA, G_FILE_TEST_IS_DIR)) {
        print_message("skipped: it needs ../shared/data\n");
        skip();
    }
    return g_build_filename(ALIGHT_SHARED_DATA, relative, NULL);
}

dataset *must_read(const char *path, dataset_read_options options, dataset_notes *notes)
{
    dataset *set = NULL;
    dataset_notes unheeded = {0};
    alight_error error;
    if (dataset_read(path, &options, &set, notes ? notes : &unheeded, &error))
        fail_msg("%s", error.message);
    notes_clear(&unheeded);
    return set;
}

void must_write(dataset *set, dataset_format format, const char *folder, dataset_notes *notes)
{
    dataset_notes unheeded = {0};
    staging stage;
    alight_error error;
    alight_status status = staging_begin(&stage, folder, NULL, &error);
    if (status == ALIGHT_OK)
        status = dataset_write(set, format, true, &stage, notes ? notes : &unheeded, &error);
    if (staging_end(&stage, status, &error))
        fail_msg("%s", error.message);
    notes_clear(&unheeded);
}

void assert_unreadable(const char *path, dataset_read_options options, const char *file,
                       const char *cause)
{
    dataset *set = NULL;
    dataset_notes notes = {0};
    alight_error error;
    if (dataset_read(path, &options, &set, &notes, &error) != ALIGHT_BAD_INPUT)
        fail_msg("%s was read, despite: %s", path, cause);
    notes_clear(&notes);
    assert_null(set);
    assert_contains(error.message, file);
    assert_contains(error.message, cause);
    assert_contains(error.message, "; ");
    assert_null(strchr(error.message, '\n'));
}

long note_count(const dataset_notes *notes, const char *part)
{
    long count = 0;
    for (guint i = 0; notes->items && i < notes->items->len; i++) {
        const dataset_note *note = notes->items->pdata[i];
        count += strstr(note->text, part) ? note->count : 0;
    }
    return count;
}

const dataset_image *image_named(const dataset *set, const char *name)
{
    for (int i = 0; i < set->image_count; i++)
        if (g_str_equal(set->images[i].name, name))
            return &set->images[i];
    fail_msg("no picture is called \"%s\"", name);
    abort();
}

void assert_box(const dataset_box *box, alight_box expected, double tolerance_px)
{
    assert_near(box->box.x_px, expected.x_px, tolerance_px);
    assert_near(box->box.y_px, expected.y_px, tolerance_px);
    assert_near(box->box.width_px, expected.width_px, tolerance_px);
    assert_near(box->box.height_px, expected.height_px, tolerance_px);
}

const char *write_dem(const char *path, test_dem spec)
{
    enum { SIDE = 100 };
    GDALAllRegister();
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GTiff"), path, SIDE, SIDE, 1, GDT_Float64, NULL);
    GDALSetGeoTransform(file, (double[]){spec.middle_x - 50 * spec.cell, spec.cell, 0,
                                         spec.middle_y + 50 * spec.cell, 0, -spec.cell});
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    if (spec.crs) {
        assert_int_equal(OSRSetFromUserInput(crs, spec.crs), OGRERR_NONE);
        GDALSetSpatialRef(file, crs);
    }
    OSRRelease(crs);
    GDALRasterBandH band = GDALGetRasterBand(file, 1);
    if (spec.unit)
        GDALSetRasterUnitType(band, spec.unit);
    if (spec.scale != 0) {
        GDALSetRasterScale(band, spec.scale);
        GDALSetRasterOffset(band, spec.offset);
    }
    if (spec.hole_is_declared)
        GDALSetRasterNoDataValue(band, spec.hole);
    g_autofree double *values = g_new(double, SIDE *SIDE);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const double x = column - 49.5, y = 49.5 - row;
            values[row * SIDE + column] =
                spec.hole != 0 && fmax(fabs(x), fabs(y)) < 5
                    ? spec.hole
                    : spec.base + (spec.per_x * x + spec.per_y * y) * spec.cell;
        }
    assert_int_equal(
        GDALRasterIO(band, GF_Write, 0, 0, SIDE, SIDE, values, SIDE, SIDE, GDT_Float64, 0, 0),
        CE_None);
    GDALClose(file);
    return path;
}

const char *write_level_dem(const char *path, double ground_m)
{
    return write_dem(path, (test_dem){.crs = "EPSG:4326",
                                      .middle_x = SITE_LON_DEG,
                                      .middle_y = SITE_LAT_DEG,
                                      .cell = 0.0003,
                                      .base = ground_m});
}

const char *write_site_photo(const char *path, int second, double alt_m, const char *dji)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    g_autofree char *time = g_strdup_printf("2024:05:01 12:%02d:%02d", second / 60, second % 60);
    return write_jpeg(path, (photo){.model = "T1",
                                    .time = time,
                                    .focal_35_mm = 20,
                                    .has_gps = true,
                                    .lat_deg = SITE_LAT_DEG,
                                    .lon_deg = SITE_LON_DEG,
                                    .alt_m = alt_m,
                                    .dji = dji});
}
