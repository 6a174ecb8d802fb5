/* Writes a dataset in any of the formats, and notes what that format cannot hold. */
#ifndef ALIGHT_DATASET_WRITE_H
#define ALIGHT_DATASET_WRITE_H

#include "dataset/read.h"
#include "dataset/staging.h"

/* Pictures and fields whose names the output cannot have are renamed in the dataset itself. With
 * copy_pictures, those that were found are copied to where the format expects them. */
alight_status dataset_write(dataset *set, dataset_format format, bool copy_pictures,
                            const staging *stage, dataset_notes *notes, alight_error *error);

#endif
