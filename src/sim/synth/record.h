/* A frame's labels as JSON, which is how they wait on disk until the run's files are written. */
#ifndef ALIGHT_SIM_SYNTH_RECORD_H
#define ALIGHT_SIM_SYNTH_RECORD_H

#include "sim/synth/frames.h"

/* A new object: "group", "image" (its fields), "objects", "bytes" (the JPEG's size) and, in a
 * flight, the rows "telemetry" and "truth". */
json_t *record_of_frame(const synth_options *options, const synth_frame *frame);

/* The truth of each pixel, as a NumPy file. */
GString *record_truth_maps(const synth_frame *frame);
goffset record_truth_maps_bytes(const synth_options *options);

#endif
