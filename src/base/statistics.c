#include "base/statistics.h"

#include "base/vec.h"

/* Hoare's selection: linear time, and no allocation, which qsort does not promise. */
double quantile(double *values, int count, double share)
{
    const int rank = clamp_int((int)(share * count), 0, count - 1);
    int low = 0, high = count - 1;
    while (low < high) {
        const double pivot = values[rank];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                const double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        if (j < rank)
            low = i;
        if (i > rank)
            high = j;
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
