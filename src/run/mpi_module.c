/* The only code that links MPI, loaded under mpirun alone. */
#include "run/ranks.h"

#include <mpi.h>

static void join(int *rank, int *count, int *local_rank, int *local_count)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, local_rank);
    MPI_Comm_size(machine, local_count);
    MPI_Comm_free(&machine);
}

static long reduce(long value, MPI_Op operation)
{
    long result = 0;
    MPI_Allreduce(&value, &result, 1, MPI_LONG, operation, MPI_COMM_WORLD);
    return result;
}

static long least(long value)
{
    return reduce(value, MPI_MIN);
}

static long sum(long value)
{
    return reduce(value, MPI_SUM);
}

static void broadcast(void *bytes, int size, int from_rank)
{
    MPI_Bcast(bytes, size, MPI_BYTE, from_rank, MPI_COMM_WORLD);
}

static void add(double *values, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void add_floats(float *values, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

static void leave(void)
{
    MPI_Finalize();
}

const mpi_functions *alight_mpi_functions(void)
{
    static const mpi_functions functions = {join, least, sum, broadcast, leave, add, add_floats};
    return &functions;
}
