#ifndef ALIGHT_DATASET_LABEL_OFFLINE_H
#define ALIGHT_DATASET_LABEL_OFFLINE_H

#include <alight/alight.h>

/* Has the kernel refuse new sockets to this thread and those it starts, for good. A local file can
 * send GDAL to any address, through dozens of drivers, and GDAL has no one switch against that. */
alight_status offline_begin(alight_error *error);

#endif
