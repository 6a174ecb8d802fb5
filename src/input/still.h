/* One JPEG, PNG or TIFF file, known by its first bytes. Messages do not name the file. */
#ifndef ALIGHT_INPUT_STILL_H
#define ALIGHT_INPUT_STILL_H

#include "input/picture.h"
#include "input/tags.h"

typedef struct {
    int width_px, height_px; /* of the picture as it is delivered */
    int quarter_turns;       /* clockwise, from the stored one */
    photo_tags tags;
} still_header;

bool still_has_extension(const char *path);
bool still_has_signature(const char *path);

/* Reads no pixels. */
alight_status still_read_header(const char *path, still_header *header, alight_error *error);

/* Clockwise quarter turns from the picture as it is delivered to the one that a viewer shows. */
int still_turns_to_upright(const still_header *header);

/* Makes it describe the picture as a viewer shows it, and not as the sensor recorded it. */
void still_turn_upright(still_header *header);

/* The grey image may be smaller than the header says, by a divisor of alight_shrink_factor(). */
alight_status still_decode(const char *path, const still_header *header, bool want_colour,
                           picture *out, alight_error *error);

/* ---- The formats. Each checks the picture's size before it decodes. ---- */

typedef struct {
    int64_t width_px, height_px;
    photo_tags tags;
} stored_header;

/* The header as it is in the file, of whatever size and orientation. */
alight_status still_read_stored(const char *path, stored_header *header, alight_error *error);

alight_status still_jpeg_header(byte_span file, stored_header *header, alight_error *error);
alight_status still_jpeg_decode(byte_span file, bool want_colour, picture *out,
                                alight_error *error);
alight_status still_png_header(byte_span file, stored_header *header, alight_error *error);
alight_status still_png_decode(byte_span file, bool want_colour, picture *out, alight_error *error);
alight_status still_tiff_header(byte_span file, stored_header *header, alight_error *error);
alight_status still_tiff_decode(byte_span file, bool want_colour, picture *out,
                                alight_error *error);

/* The message for a file that its library gave up on. */
alight_status still_damaged(const char *format, const char *cause, alight_error *error);

#endif
