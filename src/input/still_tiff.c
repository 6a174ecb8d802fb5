#include "input/still.h"

#include <string.h>
#include <tiffio.h>

typedef struct {
    byte_span file;
    uint64_t position;
    char cause[1024]; /* the size that TIFFRGBAImageOK asks for */
    uint32_t width_px, height_px;
} tiff_reader;

static tmsize_t read_bytes(thandle_t handle, void *out, tmsize_t size)
{
    tiff_reader *reader = handle;
    if (reader->position >= reader->file.size)
        return 0;
    const size_t count = MIN((size_t)size, reader->file.size - reader->position);
    memcpy(out, reader->file.data + reader->position, count);
    reader->position += count;
    return (tmsize_t)count;
}

static toff_t size_of(thandle_t handle)
{
    return ((tiff_reader *)handle)->file.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_reader *reader = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_CUR ? reader->position : reader->file.size;
    reader->position = offset;
    return offset;
}

static int keep_open(G_GNUC_UNUSED thandle_t handle)
{
    return 0;
}

/* Keeps the first message in cause, if there is one to keep it in. */
G_GNUC_PRINTF(4, 0)
static int note(G_GNUC_UNUSED TIFF *tiff, void *cause, G_GNUC_UNUSED const char *module,
                const char *format, va_list arguments)
{
    if (cause && !*(char *)cause)
        (void)g_vsnprintf(cause, 200, format, arguments);
    return 1;
}

static TIFF *open_tiff(tiff_reader *reader, alight_error *error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, note, reader->cause);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)1 << 30);
    TIFF *tiff = TIFFClientOpenExt("TIFF", "rm", reader, read_bytes, read_bytes, seek, keep_open,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff) {
        still_damaged("TIFF", reader->cause, error);
        return NULL;
    }
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &reader->width_px);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &reader->height_px);
    return tiff;
}

alight_status still_tiff_header(byte_span file, stored_header *header, alight_error *error)
{
    tiff_reader reader = {.file = file};
    TIFF *tiff = open_tiff(&reader, error);
    if (!tiff)
        return ALIGHT_BAD_INPUT;
    header->width_px = reader.width_px;
    header->height_px = reader.height_px;
    tags_read_exif(&header->tags, file);
    uint32_t xmp_size = 0, kind = 0;
    const uint8_t *xmp = NULL;
    if (TIFFGetField(tiff, TIFFTAG_XMLPACKET, &xmp_size, &xmp))
        tags_read_xmp(&header->tags, (byte_span){xmp, xmp_size});
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    TIFFClose(tiff);
    if (kind & FILETYPE_REDUCEDIMAGE)
        return REFUSE(error, "starts with a preview, as raw files do; export it as JPEG or TIFF");
    return ALIGHT_OK;
}

static uint16_t field(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* Whether the rows are already grey or RGB samples of 8 or 16 bits. */
static bool has_plain_rows(TIFF *tiff)
{
    const int bits = field(tiff, TIFFTAG_BITSPERSAMPLE), colours = field(tiff, TIFFTAG_PHOTOMETRIC);
    const int channels = field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    return !TIFFIsTiled(tiff) && (bits == 8 || bits == 16) &&
           field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
           field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
           ((channels == 1 && colours == PHOTOMETRIC_MINISBLACK) ||
            (channels == 3 && colours == PHOTOMETRIC_RGB));
}

static bool read_plain(TIFF *tiff, int width_px, int height_px, pixel_buffer *out)
{
    const bool wide = field(tiff, TIFFTAG_BITSPERSAMPLE) == 16;
    const alight_pixel_format format =
        field(tiff, TIFFTAG_SAMPLESPERPIXEL) == 3 ? ALIGHT_RGB8 : ALIGHT_GREY8;
    if (wide)
        pixel_buffer_shape_16(out, width_px, height_px, format);
    else
        pixel_buffer_shape(out, width_px, height_px, format);
    for (int y = 0; y < height_px; y++)
        if (TIFFReadScanline(tiff, out->bytes + y * TIFFScanlineSize(tiff), (uint32_t)y, 0) < 0)
            return false;
    if (wide)
        pixel_buffer_narrow(out);
    return true;
}

static bool read_converted(TIFF *tiff, tiff_reader *reader, pixel_buffer *out)
{
    const size_t count = (size_t)reader->width_px * reader->height_px;
    uint32_t *packed = g_new(uint32_t, count);
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    const bool whole = TIFFReadRGBAImageOriented(tiff, reader->width_px, reader->height_px, packed,
                                                 field(tiff, TIFFTAG_ORIENTATION), 1);
    uint8_t *rgb =
        pixel_buffer_shape(out, (int)reader->width_px, (int)reader->height_px, ALIGHT_RGB8);
    for (size_t i = 0; whole && i < count; i++) {
        *rgb++ = TIFFGetR(packed[i]);
        *rgb++ = TIFFGetG(packed[i]);
        *rgb++ = TIFFGetB(packed[i]);
    }
    g_free(packed);
    return whole;
}

alight_status still_tiff_decode(byte_span file, bool want_colour, picture *out, alight_error *error)
{
    tiff_reader reader = {.file = file};
    TIFF *tiff = open_tiff(&reader, error);
    if (!tiff)
        return ALIGHT_BAD_INPUT;
    alight_status status = picture_admit(out, reader.width_px, reader.height_px, error);
    if (status == ALIGHT_OK && !has_plain_rows(tiff) && !TIFFRGBAImageOK(tiff, reader.cause))
        status = REFUSE(error,
                        "is a TIFF but no photo, perhaps an elevation model (%.80s); give photos "
                        "of 8 or 16 bits, or their folder",
                        reader.cause);
    if (status == ALIGHT_OK) {
        if (has_plain_rows(tiff)
                ? read_plain(tiff, (int)reader.width_px, (int)reader.height_px, &out->scratch)
                : read_converted(tiff, &reader, &out->scratch))
            picture_from_scratch(out, want_colour);
        else
            status = still_damaged("TIFF", reader.cause, error);
    }
    TIFFClose(tiff);
    return status;
}
