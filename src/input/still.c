#include "input/still.h"

#include <string.h>

enum { MAX_MEGABYTES = 1000 };

typedef struct {
    const char *signature;
    size_t signature_size;
    alight_status (*header)(byte_span, stored_header *, alight_error *);
    alight_status (*decode)(byte_span, bool, picture *, alight_error *);
} still_format;

static const still_format *format_of(byte_span file)
{
    static const still_format formats[] = {
        {"\xFF\xD8\xFF", 3, still_jpeg_header, still_jpeg_decode},
        {"\x89PNG", 4, still_png_header, still_png_decode},
        {"II*\0", 4, still_tiff_header, still_tiff_decode},
        {"MM\0*", 4, still_tiff_header, still_tiff_decode},
        {"II+\0", 4, still_tiff_header, still_tiff_decode},
        {"MM\0+", 4, still_tiff_header, still_tiff_decode}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (file.size >= formats[i].signature_size &&
            memcmp(file.data, formats[i].signature, formats[i].signature_size) == 0)
            return &formats[i];
    return NULL;
}

bool still_has_extension(const char *path)
{
    static const char *const extensions[] = {".jpg", ".jpeg", ".png", ".tif", ".tiff", NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    return g_strv_contains(extensions, extension);
}

bool still_has_signature(const char *path)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, MAX_MEGABYTES, &bytes, NULL);
    return file && format_of(bytes);
}

alight_status still_damaged(const char *format, const char *cause, alight_error *error)
{
    return REFUSE(
        error,
        "the %s file is cut short, damaged or of a rare kind (%.150s); copy it again from "
        "the camera, or save it as an ordinary %s",
        format, cause, format);
}

/* *file is the caller's to unref, also on failure. */
static const still_format *open_still(const char *path, GMappedFile **file, byte_span *bytes,
                                      alight_error *error)
{
    *file = file_map(path, MAX_MEGABYTES, bytes, error);
    const still_format *format = *file ? format_of(*bytes) : NULL;
    if (*file && !format)
        REFUSE(error, "is not a JPEG, PNG or TIFF picture; convert it to one, or leave it out");
    return format;
}

/* Lens and attitude belong to the sensor, and a camera that looks down sets the orientation tag at
 * random, so the stored pixels are kept. But sensors are wider than tall: a tall picture whose tag
 * makes it wide was turned after it was taken, and is turned back. */
static int turns_to_sensor(const stored_header *stored)
{
    if (stored->width_px >= stored->height_px)
        return 0;
    if (stored->tags.orientation == 8)
        return 3;
    return stored->tags.orientation == 6 ? 1 : 0;
}

/* A picture that stays tall was turned one way or the other. Its tags then tell how far the view is
 * from straight down, but not toward which edge. */
static void forget_direction(reading *pose)
{
    double *of = pose->of;
    const bool has_gimbal = !isnan(of[GIMBAL_PITCH_DEG]);
    const double off_nadir_deg =
        has_gimbal ? fabs(of[GIMBAL_PITCH_DEG] + 90.0) : hypot(of[ROLL_DEG], of[PITCH_DEG]);
    of[YAW_DEG] = of[GIMBAL_YAW_DEG] = NAN;
    if (isnan(off_nadir_deg))
        return;
    of[ROLL_DEG] = of[PITCH_DEG] = of[GIMBAL_ROLL_DEG] = 0.0;
    of[GIMBAL_PITCH_DEG] = has_gimbal ? -90.0 : NAN;
    of[TILT_SIGMA_DEG] = hypot(of[TILT_SIGMA_DEG], off_nadir_deg);
}

alight_status still_read_stored(const char *path, stored_header *header, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = NULL;
    const still_format *format = open_still(path, &file, &bytes, error);
    *header = (stored_header){.tags = tags_unknown()};
    return format ? format->header(bytes, header, error) : ALIGHT_BAD_INPUT;
}

alight_status still_read_header(const char *path, still_header *header, alight_error *error)
{
    stored_header stored;
    if (still_read_stored(path, &stored, error) ||
        picture_check_size(stored.width_px, stored.height_px, error))
        return ALIGHT_BAD_INPUT;
    const int orientation = stored.tags.orientation;
    if (orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7)
        return REFUSE(
            error, "is stored as a mirror image (EXIF orientation %d); use the camera's original",
            orientation);
    const int turns = turns_to_sensor(&stored);
    *header = (still_header){.width_px = (int)(turns ? stored.height_px : stored.width_px),
                             .height_px = (int)(turns ? stored.width_px : stored.height_px),
                             .quarter_turns = turns,
                             .tags = stored.tags};
    if (header->height_px > header->width_px)
        forget_direction(&header->tags.pose);
    return ALIGHT_OK;
}

static void turn_in_place(pixel_buffer *buffer, int quarter_turns, pixel_buffer *scratch)
{
    alight_image image = buffer->image;
    picture_turn(&image, quarter_turns, scratch);
    pixel_buffer_swap(buffer, scratch);
}

int still_turns_to_upright(const still_header *header)
{
    const int orientation = header->tags.orientation;
    const int from_stored = (orientation == 6) + 2 * (orientation == 3) + 3 * (orientation == 8);
    return (from_stored - header->quarter_turns + 4) % 4;
}

void still_turn_upright(still_header *header)
{
    const int turns = still_turns_to_upright(header);
    const int from_stored = (header->quarter_turns + turns) % 4;
    if (turns % 2)
        *header = (still_header){header->height_px, header->width_px, .tags = header->tags};
    header->quarter_turns = from_stored;
}

alight_status still_decode(const char *path, const still_header *header, bool want_colour,
                           picture *out, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = NULL;
    const still_format *format = open_still(path, &file, &bytes, error);
    if (!format || format->decode(bytes, want_colour, out, error))
        return ALIGHT_BAD_INPUT;
    if (header->quarter_turns && !out->no_grey)
        turn_in_place(&out->grey, header->quarter_turns, &out->scratch);
    if (header->quarter_turns && want_colour)
        turn_in_place(&out->colour, header->quarter_turns, &out->scratch);
    return ALIGHT_OK;
}
