#include "sim/synth/ranks.h"

#include <glib.h>
#include <mpi.h>

rank_group ranks_join(void)
{
    /* Starting MPI takes time and opens ports, so it waits for a launcher's mark. */
    rank_group group = {.count = 1, .launched = g_getenv("PMI_RANK") || g_getenv("PMIX_RANK")};
    if (group.launched) {
        int provided = 0;
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &group.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &group.count);
    }
    return group;
}

void ranks_leave(const rank_group *group)
{
    if (group->launched)
        MPI_Finalize();
}

alight_status ranks_agree(const rank_group *group, alight_status status, alight_error *error)
{
    if (!group->launched)
        return status;
    const int own = status == ALIGHT_OK ? group->count : group->rank;
    int first = 0, code = (int)status;
    MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first < group->count) {
        MPI_Bcast(&code, 1, MPI_INT, first, MPI_COMM_WORLD);
        MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, first, MPI_COMM_WORLD);
    }
    return (alight_status)code;
}

long ranks_sum(const rank_group *group, long value)
{
    long sum = value;
    if (group->launched)
        MPI_Allreduce(&value, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}
