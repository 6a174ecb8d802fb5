#include "dataset/label/copy_jpeg.h"

#include <libexif/exif-data.h>
#include <turbojpeg.h>

static const ExifByteOrder order = EXIF_BYTE_ORDER_INTEL;

/* Returns the entry's bytes, all zero. libexif frees them with free(). */
static unsigned char *add_entry(ExifData *exif, ExifIfd directory, int tag, ExifFormat format,
                                unsigned count)
{
    ExifEntry *entry = exif_entry_new();
    if (!entry)
        g_error("out of memory"); /* as any of GLib's allocations would end */
    entry->tag = (ExifTag)tag;
    entry->format = format;
    entry->components = count;
    entry->size = count * exif_format_get_size(format);
    unsigned char *bytes = entry->data = g_malloc0(entry->size);
    exif_content_add_entry(exif->ifd[directory], entry);
    exif_entry_unref(entry);
    return bytes;
}

static void add_rational(ExifData *exif, ExifIfd directory, int tag, double number)
{
    const ExifLong denominator = number < 4e6 ? 1000 : 1;
    exif_set_rational(add_entry(exif, directory, tag, EXIF_FORMAT_RATIONAL, 1), order,
                      (ExifRational){(ExifLong)llround(number * denominator), denominator});
}

static void append_exif(GString *file, const alight_image *copy, const copy_plan *plan)
{
    ExifData *exif = exif_data_new();
    if (!exif)
        g_error("out of memory");
    exif_data_set_byte_order(exif, order);
    exif_data_set_data_type(exif, EXIF_DATA_TYPE_COMPRESSED);
    exif_data_fix(exif); /* adds what the standard demands */
    unsigned char *version =
        add_entry(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_VERSION_ID, EXIF_FORMAT_BYTE, 4);
    version[0] = version[1] = 2;
    add_entry(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE_REF, EXIF_FORMAT_BYTE, 1);
    add_rational(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE, plan->adjusted_height_m);

    /* Only the focal length in pixels means anything: it is written as a 10 mm wide sensor's. */
    const double px_per_cm = copy->width_px,
                 focal_px = plan->adjusted_height_m / plan->ground_m_per_px;
    add_rational(exif, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH, 10 * focal_px / px_per_cm);
    add_rational(exif, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, px_per_cm);
    add_rational(exif, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION, px_per_cm);
    exif_set_short(
        add_entry(exif, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, 1),
        order, 3);
    const ExifTag sides[] = {EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        exif_content_remove_entry(exif->ifd[EXIF_IFD_EXIF],
                                  exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], sides[i]));
        exif_set_long(add_entry(exif, EXIF_IFD_EXIF, sides[i], EXIF_FORMAT_LONG, 1), order,
                      (ExifLong)copy->width_px);
    }

    unsigned char *block = NULL;
    unsigned size = 0;
    exif_data_save_data(exif, &block, &size);
    const unsigned char marker[] = {0xFF, 0xE1, (size + 2) >> 8, (size + 2) & 0xFF};
    g_string_append_len(file, (const char *)marker, sizeof marker);
    g_string_append_len(file, (const char *)block, size);
    free(block);
    exif_data_unref(exif);
}

alight_status copy_encode(const alight_image *copy, const copy_plan *plan, GString *file,
                          alight_error *error)
{
    enum { QUALITY = 95, START_BYTES = 2 };
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    alight_status status = ALIGHT_OK;
    if (encoder &&
        tjCompress2(encoder, copy->pixels, copy->width_px, (int)copy->stride_bytes, copy->height_px,
                    TJPF_RGB, &jpeg, &size, TJSAMP_420, QUALITY, 0) == 0) {
        g_string_append_len(g_string_truncate(file, 0), (const char *)jpeg, START_BYTES);
        append_exif(file, copy, plan);
        g_string_append_len(file, (const char *)jpeg + START_BYTES, (gssize)size - START_BYTES);
    } else {
        status = alight_fail(error, ALIGHT_NO_MEMORY,
                             "a copy cannot be encoded (%s); give a "
                             "smaller --size",
                             tjGetErrorStr2(encoder));
    }
    tjFree(jpeg);
    tjDestroy(encoder);
    return status;
}
