#include "make_photo.h"

#include <libexif/exif-data.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include <jpeglib.h>

/* The caller frees the samples. Fills in the default size. */
static uint8_t *paint(photo *spec, size_t *row_bytes)
{
    if (!spec->width_px) {
        spec->width_px = 160;
        spec->height_px = 120;
    }
    const size_t channels = spec->grey ? 1 : 3, row_samples = channels * spec->width_px;
    const int tint[3] = {spec->grey ? 0 : PHOTO_TINT, -PHOTO_TINT / 2, 0};
    *row_bytes = row_samples * (spec->gain_16 ? 2 : 1);
    void *samples = g_malloc_n((size_t)spec->height_px, *row_bytes);
    for (size_t i = 0; i < row_samples * spec->height_px; i++) {
        const int level = quarter_level((int)(i % row_samples / channels), (int)(i / row_samples),
                                        spec->width_px, spec->height_px) +
                          tint[i % channels];
        if (spec->gain_16)
            ((uint16_t *)samples)[i] = (uint16_t)(spec->offset_16 + spec->gain_16 * level);
        else
            ((uint8_t *)samples)[i] = (uint8_t)level;
    }
    return samples;
}

static uint8_t *add_entry(ExifContent *directory, int tag, ExifFormat format, size_t count)
{
    ExifEntry *entry = exif_entry_new();
    entry->tag = (ExifTag)tag;
    entry->format = format;
    entry->components = count;
    entry->size = (unsigned)count * exif_format_get_size(format);
    uint8_t *data = entry->data = calloc(entry->size, 1);
    exif_content_add_entry(directory, entry);
    exif_entry_unref(entry);
    return data;
}

static void add_text(ExifContent *directory, int tag, const char *text)
{
    if (text)
        g_strlcpy((char *)add_entry(directory, tag, EXIF_FORMAT_ASCII, strlen(text) + 1), text,
                  strlen(text) + 1);
}

static void add_short(ExifContent *directory, int tag, int value)
{
    if (value)
        exif_set_short(add_entry(directory, tag, EXIF_FORMAT_SHORT, 1),
                       exif_data_get_byte_order(directory->parent), (ExifShort)value);
}

static void add_rationals(ExifContent *directory, int tag, const double *values, size_t count)
{
    if (count == 1 && *values == 0.0)
        return;
    uint8_t *data = add_entry(directory, tag, EXIF_FORMAT_RATIONAL, count);
    for (size_t i = 0; i < count; i++)
        exif_set_rational(data + 8 * i, exif_data_get_byte_order(directory->parent),
                          (ExifRational){(ExifLong)lround(values[i] * 1e4), 10000});
}

static void add_coordinate(ExifContent *gps, int tag, double value_deg, const char *hemisphere)
{
    const double seconds = fabs(value_deg) * 3600.0;
    const double parts[] = {floor(seconds / 3600.0), fmod(floor(seconds / 60.0), 60.0),
                            fmod(seconds, 60.0)};
    add_text(gps, tag - 1, hemisphere);
    add_rationals(gps, tag, parts, 3);
}

static void add_dji_note(ExifContent *exif, float pitch_deg, float yaw_deg)
{
    uint8_t note[] = {3,  0, 1,  0, 2, 0, 4, 0, 0, 0, 'D', 'J', 'I', 0, /* the maker */
                      9,  0, 11, 0, 1, 0, 0, 0, 0, 0, 0,   0,           /* the camera's pitch */
                      10, 0, 11, 0, 1, 0, 0, 0, 0, 0, 0,   0};          /* and yaw */
    memcpy(note + 22, &pitch_deg, 4);
    memcpy(note + 34, &yaw_deg, 4);
    memcpy(add_entry(exif, EXIF_TAG_MAKER_NOTE, EXIF_FORMAT_UNDEFINED, sizeof note), note,
           sizeof note);
}

/* Starts with JPEG's six-byte label. The caller frees it. */
static uint8_t *exif_block(const photo *spec, unsigned *size)
{
    ExifData *data = exif_data_new();
    exif_data_set_byte_order(data,
                             spec->big_endian ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
    ExifContent *exif = data->ifd[EXIF_IFD_EXIF], *gps = data->ifd[EXIF_IFD_GPS];
    add_text(data->ifd[EXIF_IFD_0], EXIF_TAG_MODEL, spec->model);
    add_short(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION, spec->orientation);
    add_text(exif, EXIF_TAG_DATE_TIME_ORIGINAL, spec->time);
    add_text(exif, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, spec->subseconds);
    add_text(exif, EXIF_TAG_OFFSET_TIME_ORIGINAL, spec->zone);
    add_short(exif, EXIF_TAG_PIXEL_X_DIMENSION, spec->tagged_width_px);
    add_short(exif, EXIF_TAG_PIXEL_Y_DIMENSION, spec->tagged_height_px);
    add_short(exif, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM, spec->focal_35_mm);
    add_rationals(exif, EXIF_TAG_FOCAL_LENGTH, &spec->focal_mm, 1);
    add_rationals(exif, EXIF_TAG_DIGITAL_ZOOM_RATIO, &spec->zoom, 1);
    add_rationals(exif, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, &spec->px_per_inch[0], 1);
    add_rationals(exif, EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION, &spec->px_per_inch[1], 1);
    if (spec->note_yaw_deg != 0.0F)
        add_dji_note(exif, spec->note_pitch_deg, spec->note_yaw_deg);
    if (spec->has_gps) {
        add_coordinate(gps, EXIF_TAG_GPS_LATITUDE, spec->lat_deg, spec->lat_deg < 0 ? "S" : "N");
        add_coordinate(gps, EXIF_TAG_GPS_LONGITUDE, spec->lon_deg, spec->lon_deg < 0 ? "W" : "E");
        add_rationals(gps, EXIF_TAG_GPS_ALTITUDE, &(double){fabs(spec->alt_m)}, 1);
        if (spec->alt_m < 0)
            *add_entry(gps, EXIF_TAG_GPS_ALTITUDE_REF, EXIF_FORMAT_BYTE, 1) = 1;
    }
    uint8_t *block = NULL;
    exif_data_save_data(data, &block, size);
    exif_data_unref(data);
    return block;
}

static char *xmp_packet(const photo *spec)
{
    return g_strdup_printf(
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
        "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
        "xmlns:d='http://www.dji.com/drone-dji/1.0/' "
        "xmlns:s='http://ns.sensefly.com/sensefly/1.0/' %s>%s</rdf:Description>"
        "</rdf:RDF></x:xmpmeta>",
        spec->dji ? spec->dji : "", spec->sensefly ? spec->sensefly : "");
}

const char *write_jpeg(const char *path, photo spec)
{
    size_t row_bytes = 0;
    g_autofree uint8_t *samples = paint(&spec, &row_bytes);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&codec);
    uint8_t *file = NULL;
    unsigned long file_size = 0;
    jpeg_mem_dest(&codec, &file, &file_size);
    codec.image_width = (JDIMENSION)spec.width_px;
    codec.image_height = (JDIMENSION)spec.height_px;
    codec.input_components = spec.grey ? 1 : 3;
    codec.in_color_space = spec.grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec);
    if (spec.interlaced)
        jpeg_simple_progression(&codec);
    jpeg_start_compress(&codec, TRUE);

    unsigned exif_size = 0;
    uint8_t *exif = exif_block(&spec, &exif_size);
    jpeg_write_marker(&codec, JPEG_APP0 + 1, exif, exif_size);
    free(exif);
    g_autofree char *packet = xmp_packet(&spec);
    g_autoptr(GString) xmp = g_string_new("http://ns.adobe.com/xap/1.0/");
    g_string_append(g_string_append_c(xmp, '\0'), packet);
    jpeg_write_marker(&codec, JPEG_APP0 + 1, (const JOCTET *)xmp->str, (unsigned)xmp->len);

    for (int y = 0; y < spec.height_px; y++)
        jpeg_write_scanlines(&codec, &(JSAMPROW){samples + y * row_bytes}, 1);
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    assert_true(g_file_set_contents_full(path, (char *)file, (gssize)file_size,
                                         G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    free(file);
    return path;
}

const char *write_png(const char *path, photo spec)
{
    size_t row_bytes = 0;
    g_autofree uint8_t *samples = paint(&spec, &row_bytes);
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, spec.width_px, spec.height_px, spec.gain_16 ? 16 : 8,
                 spec.grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, spec.interlaced, 0, 0);
    png_write_info(png, info);
    png_set_swap(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (int y = 0; y < spec.height_px; y++)
            png_write_row(png, samples + y * row_bytes);

    unsigned exif_size = 0;
    uint8_t *exif = exif_block(&spec, &exif_size);
    png_set_eXIf_1(png, info, exif_size - 6, exif + 6);
    free(exif);
    g_autofree char *packet = xmp_packet(&spec);
    png_set_text(png, info,
                 &(png_text){.compression = PNG_ITXT_COMPRESSION_NONE,
                             .key = "XML:com.adobe.xmp",
                             .text = packet},
                 1);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(file ? fclose(file) : EOF, 0);
    return path;
}

static void write_tiff_pixels(TIFF *tiff, const photo *spec, uint8_t *samples, size_t row_bytes)
{
    if (spec->interlaced) { /* one tile, so the sides must be multiples of 16 */
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, spec->width_px);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, spec->height_px);
        assert_true(TIFFWriteTile(tiff, samples, 0, 0, 0, 0) > 0);
        return;
    }
    for (int y = 0; y < spec->height_px; y++)
        assert_int_equal(TIFFWriteScanline(tiff, samples + y * row_bytes, (uint32_t)y, 0), 1);
}

const char *write_tiff(const char *path, photo spec)
{
    size_t row_bytes = 0;
    uint8_t *samples = paint(&spec, &row_bytes);
    g_autofree char *packet = xmp_packet(&spec);
    TIFF *tiff = TIFFOpen(path, spec.big_endian ? "wb" : "wl");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, spec.width_px);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, spec.height_px);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, spec.gain_16 ? 16 : 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, spec.grey ? 1 : 3);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, spec.grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, MAX(spec.orientation, 1));
    TIFFSetField(tiff, TIFFTAG_XMLPACKET, (uint32_t)strlen(packet), packet);
    write_tiff_pixels(tiff, &spec, samples, row_bytes);
    g_free(samples);
    TIFFWriteDirectory(tiff);

    uint64_t exif_offset = 0;
    TIFFCreateEXIFDirectory(tiff);
    TIFFSetField(tiff, EXIFTAG_FOCALLENGTHIN35MMFILM, spec.focal_35_mm);
    if (spec.time)
        TIFFSetField(tiff, EXIFTAG_DATETIMEORIGINAL, spec.time);
    TIFFWriteCustomDirectory(tiff, &exif_offset);
    TIFFSetDirectory(tiff, 0);
    TIFFSetField(tiff, TIFFTAG_EXIFIFD, exif_offset);
    TIFFClose(tiff);
    return path;
}
