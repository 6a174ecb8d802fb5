#include "input/still.h"

#include <png.h>
#include <string.h>

static byte_span after_label(byte_span bytes, const char *label, size_t label_size)
{
    if (bytes.size <= label_size || memcmp(bytes.data, label, label_size) != 0)
        return (byte_span){0};
    return (byte_span){bytes.data + label_size, bytes.size - label_size};
}

/* Metadata may follow the pixels, where libpng reaches it only by inflating them. This steps over
 * them instead. */
alight_status still_png_header(byte_span file, stored_header *header, alight_error *error)
{
    enum { SIGNATURE_BYTES = 8, FRAMING_BYTES = 12 };
    static const char xmp_label[] = "XML:com.adobe.xmp\0\0\0\0"; /* not compressed, no language */
    if (file.size < 24 || memcmp(file.data + 12, "IHDR", 4) != 0)
        return still_damaged("PNG", "no header", error);
    header->width_px = png_get_uint_32(file.data + 16);
    header->height_px = png_get_uint_32(file.data + 20);
    byte_span exif = {0}, xmp = {0};
    for (size_t at = SIGNATURE_BYTES;
         at + FRAMING_BYTES <= file.size && !(exif.size && xmp.size);) {
        const uint8_t *type = file.data + at + 4;
        const byte_span chunk = {type + 4, png_get_uint_32(file.data + at)};
        at += FRAMING_BYTES + chunk.size;
        if (at > file.size || !g_ascii_isalpha(*type))
            break;
        if (memcmp(type, "eXIf", 4) == 0)
            exif = chunk;
        else if (memcmp(type, "iTXt", 4) == 0 && !xmp.size)
            xmp = after_label(chunk, xmp_label, sizeof xmp_label);
    }
    tags_read_exif(&header->tags, exif);
    tags_read_xmp(&header->tags, xmp);
    return ALIGHT_OK;
}

static void give_up(png_structp png, png_const_charp cause)
{
    still_damaged("PNG", cause, png_get_error_ptr(png));
    png_longjmp(png, 1);
}

static void ignore_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp text)
{
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    byte_span *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "it ends early");
    memcpy(out, rest->data, size);
    *rest = (byte_span){rest->data + size, rest->size - size};
}

static alight_status read_pixels(png_structp png, png_infop info, picture *out, alight_error *error)
{
    png_read_info(png, info);
    const png_uint_32 width_px = png_get_image_width(png, info);
    const png_uint_32 height_px = png_get_image_height(png, info);
    if (picture_admit(out, width_px, height_px, error))
        return ALIGHT_BAD_INPUT;
    png_set_expand(png);
    png_set_strip_alpha(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const bool wide = png_get_bit_depth(png, info) == 16;
    const alight_pixel_format format =
        png_get_channels(png, info) == 3 ? ALIGHT_RGB8 : ALIGHT_GREY8;
    if (wide)
        pixel_buffer_shape_16(&out->scratch, (int)width_px, (int)height_px, format);
    else
        pixel_buffer_shape(&out->scratch, (int)width_px, (int)height_px, format);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height_px; y++)
            png_read_row(png, out->scratch.bytes + y * png_get_rowbytes(png, info), NULL);
    if (wide)
        pixel_buffer_narrow(&out->scratch);
    return ALIGHT_OK;
}

static alight_status read_guarded(png_structp png, png_infop info, picture *out,
                                  alight_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return ALIGHT_BAD_INPUT;
    return read_pixels(png, info, out, error);
}

alight_status still_png_decode(byte_span file, bool want_colour, picture *out, alight_error *error)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    const alight_status status =
        info ? read_guarded(png, info, out, error)
             : alight_fail(error, ALIGHT_NO_MEMORY, "out of memory; close other programs");
    png_destroy_read_struct(&png, &info, NULL);
    if (status == ALIGHT_OK)
        picture_from_scratch(out, want_colour);
    return status;
}
