/* A picture inside a page, with boxes drawn over it. */
#ifndef ALIGHT_REPORT_PAGE_PHOTO_H
#define ALIGHT_REPORT_PAGE_PHOTO_H

#include "report/page/page.h"

typedef enum {
    PHOTO_TRUTH, /* solid white */
    PHOTO_MISS,  /* solid yellow: truth that was not found */
    PHOTO_HIT,   /* dashed blue: a detection */
    PHOTO_FALSE  /* dashed red: a detection of nothing */
} photo_role;

typedef struct {
    alight_box box;
    photo_role role;
    const char *label; /* or NULL */
} photo_box;

typedef struct {
    const char *title, *note;
    alight_image image;
    alight_box focus; /* if it has a size, only it and its surroundings are shown, enlarged */
    const photo_box *boxes;
    int box_count;
} photo;

/* Embeds it as a JPEG of at most 640 pixels a side, with a legend of the roles that it shows. */
void page_photo(page *sheet, const photo *shown);

#endif
