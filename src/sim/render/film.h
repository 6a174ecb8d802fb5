/* What the rays brought back, one plane for each quantity. */
#ifndef ALIGHT_SIM_RENDER_FILM_H
#define ALIGHT_SIM_RENDER_FILM_H

#include <stdint.h>

/* Pixel (x, y) is at y * stride + x. The truth is that of the ray through the pixel's centre. */
typedef struct {
    int width_px, height_px, stride;
    float *light[3];  /* linear red, green and blue, anti-aliased */
    int *object;      /* 0 is the sky; scene_label() gives the class */
    float *depth_m;   /* along the camera's axis; INFINITY for the sky */
    float *normal[3]; /* the triangle's, toward the camera: east, north, up; 0 for the sky */
} sim_film;

#endif
