/* libexif knows the tags and their encodings. Its loader stops at 64 kB, short of a TIFF file's
 * directories, and does not know DJI's maker note, so entries are looked up in place. */
#include "input/tags.h"

#include "input/numbers.h"

#include <libexif/exif-tag.h>
#include <libexif/exif-utils.h>
#include <string.h>

enum { ENTRY_BYTES = 12, DJI_CAMERA_PITCH = 9, DJI_CAMERA_YAW = 10, DJI_CAMERA_ROLL = 11 };

typedef struct {
    byte_span tiff;
    ExifByteOrder order;
    size_t offset; /* 0: there is none */
} directory;

typedef struct {
    ExifFormat format;
    size_t count; /* 0: absent, or not inside the file */
    const uint8_t *data;
} entry;

static bool holds(byte_span bytes, size_t offset, size_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset;
}

static entry find(directory in, int tag)
{
    if (!in.offset || !holds(in.tiff, in.offset, 2))
        return (entry){0};
    size_t at = in.offset + 2;
    for (int left = exif_get_short(in.tiff.data + in.offset, in.order);
         left > 0 && holds(in.tiff, at, ENTRY_BYTES); left--, at += ENTRY_BYTES) {
        const uint8_t *raw = in.tiff.data + at;
        if (exif_get_short(raw, in.order) != tag)
            continue;
        const int format = exif_get_short(raw + 2, in.order), sub_directory = 13;
        entry found = {format == sub_directory ? EXIF_FORMAT_LONG : (ExifFormat)format,
                       exif_get_long(raw + 4, in.order), NULL};
        const size_t size = found.count * exif_format_get_size(found.format);
        const size_t offset = size <= 4 ? at + 8 : exif_get_long(raw + 8, in.order);
        if (!size || !holds(in.tiff, offset, size))
            break;
        found.data = in.tiff.data + offset;
        return found;
    }
    return (entry){0};
}

static double number_at(directory in, int tag, size_t index)
{
    const entry found = find(in, tag);
    if (index >= found.count)
        return NAN;
    const uint8_t *data = found.data + index * exif_format_get_size(found.format);
    switch (found.format) {
    case EXIF_FORMAT_BYTE:
        return *data;
    case EXIF_FORMAT_SHORT:
        return exif_get_short(data, in.order);
    case EXIF_FORMAT_LONG:
        return exif_get_long(data, in.order);
    case EXIF_FORMAT_RATIONAL: {
        const ExifRational value = exif_get_rational(data, in.order);
        return value.denominator ? (double)value.numerator / value.denominator : NAN;
    }
    case EXIF_FORMAT_SRATIONAL: {
        const ExifSRational value = exif_get_srational(data, in.order);
        return value.denominator ? (double)value.numerator / value.denominator : NAN;
    }
    case EXIF_FORMAT_FLOAT: {
        const union {
            uint32_t bits;
            float value;
        } word = {exif_get_long(data, in.order)};
        return isfinite(word.value) ? word.value : NAN;
    }
    default:
        return NAN;
    }
}

static double number(directory in, int tag)
{
    return number_at(in, tag, 0);
}

/* EXIF writes 0 for a length that it does not know. */
static double positive(directory in, int tag)
{
    const double value = number(in, tag);
    return value > 0.0 ? value : NAN;
}

static char *text(directory in, int tag, char *out, size_t size)
{
    const entry found = find(in, tag);
    (void)g_snprintf(out, size, "%.*s", (int)MIN(found.count, size),
                     found.count ? (const char *)found.data : "");
    return g_strstrip(out);
}

static directory child(directory in, int tag)
{
    const double offset = positive(in, tag);
    in.offset = offset < (double)in.tiff.size ? (size_t)offset : 0;
    return in;
}

static double capture_time_s(directory exif)
{
    char stamp[24], zone[8], fraction[16] = "0.";
    if (strlen(text(exif, EXIF_TAG_DATE_TIME_ORIGINAL, stamp, sizeof stamp)) < 19)
        return NAN;
    stamp[4] = stamp[7] = '-';
    stamp[19] = '\0';
    text(exif, EXIF_TAG_OFFSET_TIME_ORIGINAL, zone, sizeof zone);
    g_autofree char *iso = g_strconcat(stamp, g_ascii_isdigit(zone[*zone != 0]) ? zone : "Z", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, NULL);
    text(exif, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, fraction + 2, sizeof fraction - 2);
    return time ? (double)g_date_time_to_unix(time) + fmax(text_number(fraction), 0.0) : NAN;
}

/* hemispheres is "NS" or "EW". Without its letter a coordinate is not known. */
static double coordinate_deg(directory gps, int tag, int hemisphere_tag, const char *hemispheres)
{
    char letter[4];
    const char side = g_ascii_toupper(*text(gps, hemisphere_tag, letter, sizeof letter));
    const double size_deg = number(gps, tag) + fmax(number_at(gps, tag, 1), 0.0) / 60.0 +
                            fmax(number_at(gps, tag, 2), 0.0) / 3600.0;
    if (side == hemispheres[1])
        return -fabs(size_deg);
    return side == hemispheres[0] ? size_deg : NAN;
}

static void read_gps(directory gps, reading *pose)
{
    char status[4];
    if (*text(gps, EXIF_TAG_GPS_STATUS, status, sizeof status) == 'V') /* void */
        return;
    reading_set_fix(pose,
                    coordinate_deg(gps, EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF, "NS"),
                    coordinate_deg(gps, EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF, "EW"));
    pose->of[HORIZONTAL_SIGMA_M] = GPS_SIGMA_M;
    const double alt_m = number(gps, EXIF_TAG_GPS_ALTITUDE);
    if (fabs(alt_m) < 1e5 && (alt_m != 0.0 || !isnan(pose->of[LAT_DEG])))
        pose->of[ABSOLUTE_ALT_M] =
            number(gps, EXIF_TAG_GPS_ALTITUDE_REF) == 1.0 ? -fabs(alt_m) : alt_m;
}

/* The note is a bare little-endian directory that starts with the maker's name. */
static void read_dji_note(directory exif, reading *pose)
{
    const entry found = find(exif, EXIF_TAG_MAKER_NOTE);
    if (!found.count)
        return;
    const directory note = {exif.tiff, EXIF_BYTE_ORDER_INTEL,
                            (size_t)(found.data - exif.tiff.data)};
    char maker[8];
    if (g_str_equal(text(note, 1, maker, sizeof maker), "DJI"))
        reading_set_gimbal(pose, (euler_angles){number(note, DJI_CAMERA_ROLL),
                                                number(note, DJI_CAMERA_PITCH),
                                                number(note, DJI_CAMERA_YAW)});
}

static double focal_plane_unit_mm(directory exif)
{
    const double unit = number(exif, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT);
    const double unit_mm[] = {NAN, NAN, 25.4, 10.0, 1.0, 0.001};
    if (isnan(unit))
        return 25.4;
    return unit >= 0.0 && unit <= 5.0 ? unit_mm[(int)unit] : NAN;
}

photo_tags tags_unknown(void)
{
    return (photo_tags){.tagged_width_px = NAN,
                        .tagged_height_px = NAN,
                        .original_width_px = NAN,
                        .focal_mm = NAN,
                        .focal_35_mm = NAN,
                        .digital_zoom = NAN,
                        .sensor_px_per_mm = NAN,
                        .design_focal_px = NAN,
                        .design_centre_x_px = NAN,
                        .design_centre_y_px = NAN,
                        .dewarp = {NAN},
                        .pose = reading_unknown()};
}

void tags_read_exif(photo_tags *tags, byte_span tiff)
{
    if (tiff.size < 8)
        return;
    const ExifByteOrder order =
        *tiff.data == 'M' ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL;
    if (exif_get_short(tiff.data + 2, order) != 42)
        return;
    const directory first = {tiff, order, exif_get_long(tiff.data + 4, order)};
    const directory exif = child(first, EXIF_TAG_EXIF_IFD_POINTER);
    text(first, EXIF_TAG_MAKE, tags->make, sizeof tags->make);
    text(first, EXIF_TAG_MODEL, tags->model, sizeof tags->model);
    const double orientation = positive(first, EXIF_TAG_ORIENTATION);
    tags->orientation = orientation <= 8.0 ? (int)orientation : 0;
    tags->tagged_width_px = positive(exif, EXIF_TAG_PIXEL_X_DIMENSION);
    tags->tagged_height_px = positive(exif, EXIF_TAG_PIXEL_Y_DIMENSION);
    tags->original_width_px =
        positive(child(exif, EXIF_TAG_INTEROPERABILITY_IFD_POINTER), EXIF_TAG_RELATED_IMAGE_WIDTH);
    tags->focal_mm = positive(exif, EXIF_TAG_FOCAL_LENGTH);
    tags->focal_35_mm = positive(exif, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM);
    tags->digital_zoom = positive(exif, EXIF_TAG_DIGITAL_ZOOM_RATIO);
    /* Pixels are square. FLIR writes the sensor's width and height in these two tags instead. */
    const double across = positive(exif, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION);
    if (!(fabs(positive(exif, EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION) / across - 1.0) > 0.05))
        tags->sensor_px_per_mm = across / focal_plane_unit_mm(exif);
    tags->pose.of[TIME_S] = capture_time_s(exif);
    read_gps(child(first, EXIF_TAG_GPS_INFO_IFD_POINTER), &tags->pose);
    read_dji_note(exif, &tags->pose);
    if (g_str_equal(tags->make, "DJI")) /* whose "GPS" altitude follows the barometer */
        tags->pose.of[ABSOLUTE_ALT_SIGMA_M] = BAROMETER_SIGMA_M;
}
