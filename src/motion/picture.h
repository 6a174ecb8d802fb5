/* A frame prepared for matching: its detail, and on demand the features in it. */
#ifndef ALIGHT_MOTION_PICTURE_H
#define ALIGHT_MOTION_PICTURE_H

#include "image/pyramid.h"

enum {
    MAX_FEATURES = 2048,
    FEATURE_LEVEL = 1,     /* of the pyramid */
    FEATURE_MARGIN_PX = 10 /* at that level */
};

typedef struct {
    int16_t x_px, y_px; /* at FEATURE_LEVEL */
} feature;

typedef struct {
    pyramid detail;
    double skew_sigma; /* what a rolling shutter may have left in it */
    bool has_features;
    int feature_count;
    int leading_count; /* the first features are the strongest of their neighbourhoods */
    feature features[MAX_FEATURES];
} picture;

/* Finds blobs, spread evenly so that faint ground counts as much as vivid trees. Runs only once. */
void picture_find_features(picture *image);

static inline vec2 feature_pixel(feature point)
{
    return pyramid_rescale((vec2){point.x_px, point.y_px}, -FEATURE_LEVEL);
}

#endif
