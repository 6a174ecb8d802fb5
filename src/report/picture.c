#include "report/picture.h"

#include "base/status.h"
#include "report/outfile.h"

#include <glib.h>
#include <turbojpeg.h>

alight_status picture_save(cairo_surface_t *drawing, const char *folder, const char *input_name,
                           alight_error *error)
{
    const int quality = 88, format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? TJPF_BGRX : TJPF_XRGB;
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    outfile file;
    alight_status status = ALIGHT_OK;
    tjhandle encoder = tjInitCompress();
    /* Colour at full resolution keeps thin marks sharp. */
    if (!encoder ||
        tjCompress2(encoder, cairo_image_surface_get_data(drawing),
                    cairo_image_surface_get_width(drawing), cairo_image_surface_get_stride(drawing),
                    cairo_image_surface_get_height(drawing), format, &jpeg, &size, TJSAMP_444,
                    quality, 0) != 0)
        status = alight_fail(error, ALIGHT_NO_MEMORY, "%s: cannot encode its picture (%s)",
                             input_name, tjGetErrorStr2(encoder));
    if (status == ALIGHT_OK)
        status = outfile_open(&file, folder, input_name, "jpg", error);
    if (status == ALIGHT_OK) {
        (void)fwrite(jpeg, 1, size, file.stream);
        status = outfile_commit(&file, error);
    }
    tjFree(jpeg);
    tjDestroy(encoder);
    return status;
}
