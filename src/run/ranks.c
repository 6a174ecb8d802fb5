#include "run/ranks.h"

#include "input/module.h"

#include <glib.h>

alight_status ranks_join(rank_group *group, alight_error *error)
{
    *group = (rank_group){.count = 1, .local_count = 1};
    /* Even loading MPI takes a third of a second, so it waits for a launcher's mark. */
    if (!g_getenv("PMI_RANK") && !g_getenv("PMIX_RANK"))
        return ALIGHT_OK;
    const mpi_functions *(*functions)(void) = NULL;
    if (module_load("MPI", ALIGHT_MPI_MODULE, "alight_mpi_functions", (void **)&functions, error))
        return ALIGHT_BAD_INPUT;
    group->mpi = functions();
    group->mpi->join(&group->rank, &group->count, &group->local_rank, &group->local_count);
    return ALIGHT_OK;
}

void ranks_leave(const rank_group *group)
{
    if (group->mpi)
        group->mpi->leave();
}

alight_status ranks_agree(const rank_group *group, alight_status status, alight_error *error)
{
    if (!group->mpi)
        return status;
    const int first = (int)group->mpi->least(status == ALIGHT_OK ? group->count : group->rank);
    if (first < group->count) {
        group->mpi->broadcast(&status, sizeof status, first);
        group->mpi->broadcast(error, sizeof *error, first);
    }
    return status;
}

long ranks_sum(const rank_group *group, long value)
{
    return group->mpi ? group->mpi->sum(value) : value;
}

void ranks_add(const rank_group *group, double *values, int count)
{
    if (group && group->mpi)
        group->mpi->add(values, count);
}

void ranks_add_floats(const rank_group *group, float *values, int count)
{
    if (group && group->mpi)
        group->mpi->add_floats(values, count);
}

void ranks_broadcast(const rank_group *group, void *bytes, int size)
{
    ranks_share(group, bytes, size, 0);
}

void ranks_share(const rank_group *group, void *bytes, int size, int from_rank)
{
    if (group && group->mpi)
        group->mpi->broadcast(bytes, size, from_rank);
}
