/* A frame's scene as files that blender_peer.py reads. */
#ifndef ALIGHT_BENCH_SIMULATE_EXPORT_H
#define ALIGHT_BENCH_SIMULATE_EXPORT_H

#include "sim/synth/frames.h"

alight_status export_frame(synth_worker *worker, long index, const char *folder,
                           alight_error *error);

#endif
