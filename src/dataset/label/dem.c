#include "dataset/label/dem.h"

#include "dataset/paths.h"
#include "input/files.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>

/* Land lies between these. Anything else is a mark for a void that the file does not declare. */
#define LOWEST_M (-500.0)
#define HIGHEST_M 9000.0

enum { SAMPLES = 128 }; /* along the side of a window, at most */

struct elevation_model {
    GDALDatasetH file;
    GDALRasterBandH band;
    OGRSpatialReferenceH crs;
    OGRCoordinateTransformationH map_from_wgs84;
    double cell_from_map[6];
    double scale_m, offset_m; /* from a stored value */
    int columns, rows;
};

double dem_unit_m(const char *name)
{
    static const struct {
        const char *names;
        double unit_m;
    } units[] = {{"|m|metre|meter|metres|meters|", 1.0},
                 {"|ft|foot|feet|international foot|", 0.3048},
                 {"|us-ft|ftus|us survey foot|us survey feet|foot_us|", 1200.0 / 3937.0},
                 {"|dm|decimetre|decimeter|", 0.1},
                 {"|cm|centimetre|centimeter|", 0.01},
                 {"|mm|millimetre|millimeter|", 0.001}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *word = g_strconcat("|", lower, "|", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strstr(units[i].names, word))
            return units[i].unit_m;
    return NAN;
}

static GDALDatasetH open_raster(const char *path)
{
    return GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, NULL, NULL,
                      NULL);
}

/* Archives also hold previews and masks, which have no place on the map or no heights. */
static alight_status open_zipped(elevation_model *dem, const char *path, alight_error *error)
{
    g_autofree char *archive = g_strconcat("/vsizip/", path, NULL);
    char **names = VSIReadDirRecursive(archive);
    int count = 0;
    for (char **name = names; name && *name && count < 2; name++) {
        g_autofree char *inner = g_strconcat(archive, "/", *name, NULL);
        const bool is_part = path_ends_in(inner, ".adf") || path_ends_in(inner, ".ovr");
        GDALDatasetH file = is_part ? NULL : open_raster(inner);
        const bool usable = file && GDALGetRasterCount(file) == 1 &&
                            GDALGetGeoTransform(file, dem->cell_from_map) == CE_None;
        if (usable && count++ == 0)
            dem->file = file;
        else if (file)
            GDALClose(file);
    }
    CSLDestroy(names);
    return count == 1 ? ALIGHT_OK
                      : REFUSE(error,
                               "the archive has %s; unpack it and name the file, or join "
                               "tiles with gdalbuildvrt",
                               count ? "several rasters" : "no elevation model that can be read");
}

static alight_status open_file(elevation_model *dem, const char *given, alight_error *error)
{
    size_t size_bytes = 0;
    if (!g_file_test(given, G_FILE_TEST_IS_DIR) && file_check(given, &size_bytes, error))
        return ALIGHT_BAD_INPUT;
    /* An absolute path is never taken for a driver's prefix or an address. */
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_build_filename(g_path_is_absolute(given) ? "/" : here, given, NULL);
    if (path_ends_in(path, ".zip"))
        return open_zipped(dem, path, error);
    g_autofree char *name = g_strconcat(path_ends_in(path, ".gz") ? "/vsigzip/" : "", path, NULL);
    dem->file = open_raster(name);
    return dem->file
               ? ALIGHT_OK
               : REFUSE(error, "GDAL does not read it as a raster; give a GeoTIFF, an .hgt "
                               "tile under its own name, or another file that gdalinfo opens");
}

static alight_status read_placement(elevation_model *dem, const char *crs, alight_error *error)
{
    double map_from_cell[6];
    if (GDALGetGeoTransform(dem->file, map_from_cell) != CE_None ||
        !GDALInvGeoTransform(map_from_cell, dem->cell_from_map))
        return REFUSE(error, "does not say where on Earth it is; give a georeferenced file");
    OGRSpatialReferenceH own = GDALGetSpatialRef(dem->file);
    dem->crs = crs || !own ? OSRNewSpatialReference(NULL) : OSRClone(own);
    if (crs && OSRSetFromUserInput(dem->crs, crs) != OGRERR_NONE)
        return REFUSE(error, "--dem-crs is not a coordinate system; give one such as EPSG:32636");
    OSRSetAxisMappingStrategy(dem->crs, OAMS_TRADITIONAL_GIS_ORDER);
    OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
    if (crs || own)
        dem->map_from_wgs84 = OCTNewCoordinateTransformation(wgs84, dem->crs);
    OSRRelease(wgs84);
    return dem->map_from_wgs84 ? ALIGHT_OK
                               : REFUSE(error, "has no coordinate system that GPS positions can be "
                                               "put into; give --dem-crs, such as EPSG:32636");
}

static alight_status read_unit(elevation_model *dem, double unit_m, alight_error *error)
{
    const char *name = GDALGetRasterUnitType(dem->band);
    if (isnan(unit_m) && *name) {
        unit_m = dem_unit_m(name);
        if (isnan(unit_m))
            return REFUSE(error, "its heights are in \"%.40s\"; give --dem-unit m, ft or us-ft",
                          name);
    } else if (isnan(unit_m) && OSRIsVertical(dem->crs)) {
        unit_m = OSRGetTargetLinearUnits(dem->crs, "VERT_CS", NULL);
    } else if (isnan(unit_m)) {
        unit_m = 1.0;
        if (OSRIsProjected(dem->crs) && OSRGetLinearUnits(dem->crs, NULL) != 1.0)
            return REFUSE(error, "its map is not in metres, and it does not say what its heights "
                                 "are in; give --dem-unit m, ft or us-ft");
    }
    dem->scale_m = GDALGetRasterScale(dem->band, NULL) * unit_m;
    dem->offset_m = GDALGetRasterOffset(dem->band, NULL) * unit_m;
    return ALIGHT_OK;
}

static alight_status read_band(elevation_model *dem, alight_error *error)
{
    dem->band = GDALGetRasterCount(dem->file) > 0 ? GDALGetRasterBand(dem->file, 1) : NULL;
    if (!dem->band)
        return REFUSE(error, "holds several rasters; take the heights out with gdal_translate");
    if (GDALGetRasterColorInterpretation(dem->band) == GCI_RedBand ||
        GDALGetRasterColorInterpretation(dem->band) == GCI_PaletteIndex)
        return REFUSE(error, "is a colour picture; give a raster of heights");
    dem->columns = GDALGetRasterXSize(dem->file);
    dem->rows = GDALGetRasterYSize(dem->file);
    return ALIGHT_OK;
}

alight_status dem_open(const dem_options *options, elevation_model **out, alight_error *error)
{
    CPLSetErrorHandler(CPLQuietErrorHandler);
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"); /* a file beside the user's */
    CPLSetConfigOption("CPL_ZIP_ENCODING", "UTF-8");
    OSRSetPROJEnableNetwork(FALSE);
    GDALSetCacheMax(64 << 20);
    GDALAllRegister();
    elevation_model *dem = g_new0(elevation_model, 1);
    *out = NULL;
    if (open_file(dem, options->path, error) || read_band(dem, error) ||
        read_placement(dem, options->crs, error) || read_unit(dem, options->unit_m, error)) {
        dem_close(dem);
        return file_blame(options->path, error);
    }
    *out = dem;
    return ALIGHT_OK;
}

void dem_close(elevation_model *dem)
{
    if (!dem)
        return;
    OCTDestroyCoordinateTransformation(dem->map_from_wgs84);
    if (dem->crs)
        OSRRelease(dem->crs);
    if (dem->file)
        GDALClose(dem->file);
    g_free(dem);
}

/* The first cell spans 0 to 1. NAN where the projection does not reach. */
static void find_cell(elevation_model *dem, geo_point point, double *column, double *row)
{
    double x = point.lon_deg, y = point.lat_deg;
    if (!OCTTransform(dem->map_from_wgs84, 1, &x, &y, NULL))
        x = y = NAN;
    GDALApplyGeoTransform(dem->cell_from_map, x, y, column, row);
    if (*column < 0 && OSRIsGeographic(dem->crs)) { /* some count longitude from 0 to 360 */
        double turned = 0;
        GDALApplyGeoTransform(dem->cell_from_map, x + 360, y, &turned, row);
        *column = turned < dem->columns ? turned : *column;
    }
}

/* Samples a window of cells into width by height heights, NAN for voids. False if it is damaged. */
static bool read_window(elevation_model *dem, const int window[4], int width, int height,
                        double *heights_m)
{
    uint8_t valid[SAMPLES * SAMPLES];
    if (GDALRasterIO(dem->band, GF_Read, window[0], window[1], window[2], window[3], heights_m,
                     width, height, GDT_Float64, 0, 0) != CE_None ||
        GDALRasterIO(GDALGetMaskBand(dem->band), GF_Read, window[0], window[1], window[2],
                     window[3], valid, width, height, GDT_Byte, 0, 0) != CE_None)
        return false;
    for (int i = 0; i < width * height; i++) {
        const double height_m = heights_m[i] * dem->scale_m + dem->offset_m;
        heights_m[i] = valid[i] && height_m > LOWEST_M && height_m < HIGHEST_M ? height_m : NAN;
    }
    return true;
}

alight_status dem_ground(elevation_model *dem, geo_point point, double *ground_m,
                         alight_error *error)
{
    double column = 0, row = 0, heights_m[4];
    find_cell(dem, point, &column, &row);
    if (!(column >= 0 && column < dem->columns && row >= 0 && row < dem->rows))
        return REFUSE(error,
                      "is at %.6f, %.6f, outside the elevation model; give one that covers it",
                      point.lat_deg, point.lon_deg);
    const int left = (int)fmax(column - 0.5, 0), top = (int)fmax(row - 0.5, 0);
    const int width = MIN(2, dem->columns - left), height = MIN(2, dem->rows - top);
    /* GDAL's message is not passed on: it may quote an address with its key. */
    if (!read_window(dem, (int[]){left, top, width, height}, width, height, heights_m))
        return REFUSE(error,
                      "is over a part of the elevation model that is damaged, missing or not "
                      "on this computer; give a whole local copy");
    if (isnan(heights_m[((int)row - top) * width + (int)column - left]))
        return REFUSE(error, "is over a void in the elevation model; fill it, or give a model that "
                             "has this ground");
    double sum_m = 0, total = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double weight =
                fmax(1 - fabs(left + x + 0.5 - column), 0) * fmax(1 - fabs(top + y + 0.5 - row), 0);
            if (!isnan(heights_m[y * width + x])) {
                sum_m += weight * heights_m[y * width + x];
                total += weight;
            }
        }
    *ground_m = sum_m / total;
    return ALIGHT_OK;
}

void dem_widen_range(elevation_model *dem, geo_point point, double radius_m, double *low_m,
                     double *high_m)
{
    double left = dem->columns, top = dem->rows, right = 0, bottom = 0;
    for (int corner = 0; corner < 4; corner++) {
        const geo_offset offset = {corner & 1 ? radius_m : -radius_m,
                                   corner & 2 ? radius_m : -radius_m};
        double column = 0, row = 0;
        find_cell(dem, geodesy_point(point, offset), &column, &row);
        left = fmin(left, fmax(floor(column), 0));
        top = fmin(top, fmax(floor(row), 0));
        right = fmax(right, fmin(ceil(column), dem->columns));
        bottom = fmax(bottom, fmin(ceil(row), dem->rows));
    }
    const int window[] = {(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
    const int width = MIN(window[2], SAMPLES), height = MIN(window[3], SAMPLES);
    g_autofree double *heights_m = g_new(double, SAMPLES *SAMPLES);
    if (width <= 0 || height <= 0 || !read_window(dem, window, width, height, heights_m))
        return;
    for (int i = 0; i < width * height; i++) {
        *low_m = fmin(*low_m, heights_m[i]);
        *high_m = fmax(*high_m, heights_m[i]);
    }
}
