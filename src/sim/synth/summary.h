/* The files that describe a whole run, written from its frames' records in constant memory. */
#ifndef ALIGHT_SIM_SYNTH_SUMMARY_H
#define ALIGHT_SIM_SYNTH_SUMMARY_H

#include "sim/synth/folder.h"

/* camera.yaml, telemetry.csv and truth.csv. */
alight_status summary_write_flight(const run_folder *folder, const alight_camera *camera,
                                   alight_error *error);

alight_status summary_write_annotations(const run_folder *folder, alight_error *error);

#endif
