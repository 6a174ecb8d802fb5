#include "base/statistics.h"

#include "base/vec.h"

#include <stdbool.h>

/* Moves the values under the pivot, or not over it, to the front, and counts them. It swaps every
 * value, which costs less than the branch that could not be predicted. */
static inline int partition(double *values, int count, double pivot, bool or_equal)
{
    int front = 0;
    for (int i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? !(value > pivot) : value < pivot;
    }
    return front;
}

/* Quickselect: linear time, and no allocation, which qsort does not promise. */
double quantile(double *values, int count, double share)
{
    int rank = clamp_int((int)(share * count), 0, count - 1);
    while (count > 1) {
        const double pivot = values[rank];
        int front = partition(values, count, pivot, false);
        if (rank < front) {
            count = front;
            continue;
        }
        if (front == 0) /* the pivot is the least, and perhaps many times over */
            front = partition(values, count, pivot, true);
        if (rank < front)
            return pivot;
        values += front;
        count -= front;
        rank -= front;
    }
    return values[rank];
}

double robust_sigma(double *values, int count, double *median)
{
    *median = quantile(values, count, 0.5);
    for (int i = 0; i < count; i++)
        values[i] = fabs(values[i] - *median);
    return 1.4826 * quantile(values, count, 0.5);
}

double worst_sigma(double xx, double xy, double yy)
{
    return sqrt(0.5 * (xx + yy) + hypot(0.5 * (xx - yy), xy));
}
