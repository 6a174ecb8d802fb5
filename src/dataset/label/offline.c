#include "dataset/label/offline.h"

#include "base/status.h"

#include <errno.h>
#include <glib.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

alight_status offline_begin(alight_error *error)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {G_N_ELEMENTS(steps), steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter) == 0)
        return ALIGHT_OK;
    return alight_fail(error, ALIGHT_IO_ERROR,
                       "this system has no seccomp (%s) to keep GDAL off the network; if you trust "
                       "the elevation model, give --allow-network",
                       g_strerror(errno));
}
