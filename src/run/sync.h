/* What makes a folder of many small files outlast a power cut. */
#ifndef ALIGHT_RUN_SYNC_H
#define ALIGHT_RUN_SYNC_H

#include <stdbool.h>

/* Forces its whole file system to disk, which is far quicker than file by file. False with errno.
 */
bool sync_folder(const char *folder);

#endif
