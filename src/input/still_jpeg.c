#include "input/still.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct codec;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    char cause[JMSG_LENGTH_MAX];
} jpeg_reader;

static void give_up(j_common_ptr codec)
{
    jpeg_reader *reader = codec->client_data;
    codec->err->format_message(codec, reader->cause);
    longjmp(reader->escape, 1);
}

/* libjpeg only warns of lost data, and paints the rest of the picture grey. */
static void heed_warning(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    const bool in_pixels = ((j_decompress_ptr)codec)->input_scan_number > 0;
    const bool padding = !in_pixels || codec->err->msg_parm.i[0] < 16;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
                      code == JWRN_BOGUS_PROGRESSION || (code == JWRN_EXTRANEOUS_DATA && !padding)))
        give_up(codec);
}

/* Each scan of a progressive file is a pass over the whole picture; encoders write about ten. */
static void limit_scans(j_common_ptr codec)
{
    jpeg_reader *reader = codec->client_data;
    if (reader->codec.input_scan_number > 100) {
        g_strlcpy(reader->cause, "over 100 progressive scans", sizeof reader->cause);
        longjmp(reader->escape, 1);
    }
}

typedef alight_status jpeg_job(j_decompress_ptr codec, void *result, alight_error *error);

/* Reads the header, then does the job. */
static alight_status run(jpeg_reader *reader, byte_span file, jpeg_job *job, void *result,
                         alight_error *error)
{
    *reader = (jpeg_reader){.progress.progress_monitor = limit_scans};
    reader->codec.err = jpeg_std_error(&reader->errors);
    reader->codec.client_data = reader;
    reader->errors.error_exit = give_up;
    reader->errors.emit_message = heed_warning;
    if (setjmp(reader->escape)) {
        jpeg_destroy_decompress(&reader->codec);
        return still_damaged("JPEG", reader->cause, error);
    }
    jpeg_create_decompress(&reader->codec);
    reader->codec.progress = &reader->progress;
    jpeg_mem_src(&reader->codec, file.data, file.size);
    jpeg_save_markers(&reader->codec, JPEG_APP0 + 1, 0xFFFF);
    jpeg_save_markers(&reader->codec, JPEG_COM, sizeof TAGS_RENDERED);
    jpeg_read_header(&reader->codec, TRUE);
    const alight_status status = job(&reader->codec, result, error);
    jpeg_destroy_decompress(&reader->codec);
    return status;
}

static byte_span segment(j_decompress_ptr codec, const char *label, size_t label_size)
{
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next)
        if (marker->data_length > label_size && memcmp(marker->data, label, label_size) == 0)
            return (byte_span){marker->data + label_size, marker->data_length - label_size};
    return (byte_span){0};
}

static alight_status describe(j_decompress_ptr codec, void *result,
                              G_GNUC_UNUSED alight_error *error)
{
    static const char exif[] = "Exif\0", xmp[] = "http://ns.adobe.com/xap/1.0/";
    stored_header *header = result;
    header->width_px = codec->image_width;
    header->height_px = codec->image_height;
    tags_read_exif(&header->tags, segment(codec, exif, sizeof exif));
    tags_read_xmp(&header->tags, segment(codec, xmp, sizeof xmp));
    header->tags.rendered = segment(codec, TAGS_RENDERED, strlen(TAGS_RENDERED)).data != NULL;
    return ALIGHT_OK;
}

static JDIMENSION margin_px(JDIMENSION side_px, int middle_px)
{
    return middle_px > 0 && (int)side_px > middle_px ? (side_px - (JDIMENSION)middle_px) / 2 : 0;
}

static void read_pixels(j_decompress_ptr codec, alight_pixel_format format, int divisor,
                        int middle_px, pixel_buffer *out)
{
    codec->out_color_space = format == ALIGHT_RGB8 ? JCS_RGB : JCS_GRAYSCALE;
    codec->scale_num = 1;
    codec->scale_denom = (unsigned)divisor;
    jpeg_start_decompress(codec);
    const JDIMENSION left_px = margin_px(codec->output_width, middle_px),
                     top_px = margin_px(codec->output_height, middle_px),
                     width_px = codec->output_width - 2 * left_px,
                     height_px = codec->output_height - 2 * top_px;
    JDIMENSION from_px = left_px, across_px = width_px; /* libjpeg widens these to whole blocks */
    jpeg_crop_scanline(codec, &from_px, &across_px);
    jpeg_skip_scanlines(codec, top_px);
    uint8_t *pixels =
        pixel_buffer_shape(out, (int)across_px, (int)height_px + (top_px > 0), format);
    for (JSAMPROW row = pixels; codec->output_scanline < codec->output_height;
         row += out->image.stride_bytes) {
        /* Lost bytes show only at the end, and a skip to the very end would decode nothing. */
        if (codec->output_scanline == top_px + height_px)
            jpeg_skip_scanlines(codec, top_px - 1);
        jpeg_read_scanlines(codec, &row, 1);
    }
    jpeg_finish_decompress(codec);
    out->image.pixels += (size_t)(left_px - from_px) * (size_t)codec->output_components;
    out->image.width_px = (int)width_px;
    out->image.height_px = (int)height_px;
}

/* Luma alone, shrunk inside the inverse transform. */
static alight_status read_grey(j_decompress_ptr codec, void *result, alight_error *error)
{
    if (picture_admit(result, codec->image_width, codec->image_height, error))
        return ALIGHT_BAD_INPUT;
    const int factor = alight_shrink_factor((int)codec->image_width, (int)codec->image_height);
    int divisor = 8;
    while (factor % divisor != 0)
        divisor /= 2;
    read_pixels(codec, ALIGHT_GREY8, divisor, 0, result);
    return ALIGHT_OK;
}

static alight_status read_colour(j_decompress_ptr codec, void *result, alight_error *error)
{
    if (picture_admit(result, codec->image_width, codec->image_height, error))
        return ALIGHT_BAD_INPUT;
    picture *out = result;
    const int factor =
        out->full_size ? 1
                       : picture_colour_factor((int)codec->image_width, (int)codec->image_height);
    int divisor = 1;
    while (divisor < MIN(factor, 8))
        divisor *= 2;
    read_pixels(codec, ALIGHT_RGB8, divisor, out->middle_px, &out->colour);
    return ALIGHT_OK;
}

alight_status still_jpeg_header(byte_span file, stored_header *header, alight_error *error)
{
    jpeg_reader reader;
    return run(&reader, file, describe, header, error);
}

alight_status still_jpeg_decode(byte_span file, bool want_colour, picture *out, alight_error *error)
{
    jpeg_reader reader;
    const alight_status status =
        out->no_grey ? ALIGHT_OK : run(&reader, file, read_grey, &out->grey, error);
    return status || !want_colour ? status : run(&reader, file, read_colour, out, error);
}
