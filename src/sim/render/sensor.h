/* What a camera makes of the light: motion blur, exposure, colour, sharpness, noise and JPEG. */
#ifndef ALIGHT_SIM_RENDER_SENSOR_H
#define ALIGHT_SIM_RENDER_SENSOR_H

#include "input/files.h"
#include "sim/render/film.h"
#include "sim/render/shot.h"

typedef struct sim_developer sim_developer; /* working memory for one thread */

sim_developer *developer_new(void);
void developer_free(sim_developer *developer);

/* Results are the developer's, until it is given another film. */
alight_status developer_jpeg(sim_developer *developer, const sim_film *film, const sim_shot *shot,
                             byte_span *jpeg, alight_error *error);

/* The last JPEG, decoded: exactly what a reader of the file would get. */
alight_status developer_pixels(sim_developer *developer, alight_image *image, alight_error *error);

#endif
