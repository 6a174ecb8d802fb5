/* The sum of the products of two lists. */
#ifndef ALIGHT_BASE_DOT_H
#define ALIGHT_BASE_DOT_H

#include <stddef.h>

/* A fixed number of partial sums gives one result on every vector width. */
static inline double dot(const double *a, const double *b, ptrdiff_t count)
{
    enum { LANES = 16 };
    double sum = 0.0;
    if (count >= LANES) {
        double lanes[LANES] = {0};
        for (ptrdiff_t i = 0; i + LANES <= count; i += LANES) {
#pragma GCC unroll 4 /* unrolled whole, it would be vectorised across i instead */
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] += a[i + lane] * b[i + lane];
        }
        for (int lane = 0; lane < LANES / 4; lane++)
            sum += (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
    }
    for (ptrdiff_t i = count - count % LANES; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif
