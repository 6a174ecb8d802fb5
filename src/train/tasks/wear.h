/* What lenses, sensors and codecs do to a picture, beside its colour. */
#ifndef ALIGHT_TRAIN_TASKS_WEAR_H
#define ALIGHT_TRAIN_TASKS_WEAR_H

#include "base/random.h"
#include "image/resize.h"

/* Now and then blurs or sharpens packed RGB pixels, bends their tone curve, or adds noise. */
void wear(const planes *canvas, random_stream *random);

#endif
