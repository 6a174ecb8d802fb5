/* The folder that synth fills with frames. */
#ifndef ALIGHT_SIM_SYNTH_FOLDER_H
#define ALIGHT_SIM_SYNTH_FOLDER_H

#include "run/claim.h"
#include "sim/synth/frames.h"

typedef struct {
    const char *path;
    const synth_source *source;
    bool truth_maps;
    int lock; /* a descriptor; -1 unless claimed */
} run_folder;

/* By one process of the run, which must release it whatever the result. Releasing removes a run
 * that has no frame. */
alight_status folder_claim(run_folder *folder, alight_error *error);
void folder_release(run_folder *folder);

/* "000012.jpg". The caller frees it. */
char *folder_frame_name(const run_folder *folder, long index, const char *extension);

/* These may be called from any thread or process. */
bool folder_has_frame(const run_folder *folder, long index);
alight_status folder_save_frame(const run_folder *folder, const synth_frame *frame,
                                alight_error *error);
json_t *folder_load_record(const run_folder *folder, long index); /* NULL if there is none */

/* Whether annotations.json, the last file, is there. */
bool folder_is_complete(const run_folder *folder);

#endif
