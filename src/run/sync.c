#define _GNU_SOURCE
#include "run/sync.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

bool sync_folder(const char *folder)
{
    g_autofd int held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return held >= 0 && syncfs(held) == 0;
}
