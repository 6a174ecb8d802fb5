#include "train/graph/process.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* In LLVM's and Intel's OpenMP, whose threads would spin for 200 ms. GNU's spin only briefly. */
__attribute__((weak)) void kmp_set_defaults(const char *settings);

static char *advised_end;

void process_prepare(void)
{
    if (advised_end)
        return;
    advised_end = sbrk(0);
    /* malloc() would map each large tensor afresh, and every step would fault all their pages in.
     * The heap grows in long strides, so that most of it is advised before it is touched. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, 256 << 20);

    /* Long enough to bridge two ops. A thread that spins on takes the core from the data loader, or
     * from the very thread that it waits for. */
    if (kmp_set_defaults && !getenv("OMP_WAIT_POLICY") && !getenv("KMP_BLOCKTIME"))
        kmp_set_defaults("KMP_BLOCKTIME=100us");
}

void process_advise_heap(void)
{
    char *end = sbrk(0);
    if (end <= advised_end)
        return;
    char *start = advised_end - (uintptr_t)advised_end % (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise(start, (size_t)(end - start), MADV_HUGEPAGE); /* only advice */
    advised_end = end;
}
