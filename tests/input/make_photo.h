/* Writes test photos with the formats' own libraries. Each function returns path. */
#ifndef ALIGHT_TESTS_INPUT_MAKE_PHOTO_H
#define ALIGHT_TESTS_INPUT_MAKE_PHOTO_H

#include "harness.h"

enum { PHOTO_TINT = 30 }; /* red is this much over a quarter's level, and green half of it under */

/* What is zero is left out. */
typedef struct {
    int width_px, height_px; /* 160 by 120 */
    bool grey, interlaced;   /* interlaced: progressive for JPEG, tiled for TIFF */
    int gain_16, offset_16;  /* 16-bit samples of offset_16 + gain_16 * level */

    bool big_endian;
    const char *model, *time, *subseconds, *zone;
    int orientation, tagged_width_px, tagged_height_px, focal_35_mm;
    double focal_mm, zoom, px_per_inch[2];
    bool has_gps;
    double lat_deg, lon_deg, alt_m;
    float note_pitch_deg, note_yaw_deg; /* DJI's maker note */
    const char *dji;                    /* XMP attributes, as d:Name='value' */
    const char *sensefly;               /* XMP elements, as <s:Name>value</s:Name> */
} photo;

const char *write_jpeg(const char *path, photo spec);
const char *write_png(const char *path, photo spec);  /* with its metadata after the pixels */
const char *write_tiff(const char *path, photo spec); /* of EXIF, only focal_35_mm and time */

#endif
