#include "base/cholesky.h"

#include "base/dot.h"
#include "base/simd.h"

#include <math.h>

ALIGHT_VECTORISED bool cholesky_factor(double *matrix, int size)
{
    for (ptrdiff_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        ptrdiff_t first = 0;
        while (first < i && row[first] == 0.0)
            first++;
        for (ptrdiff_t j = first; j <= i; j++) {
            const double *other = matrix + j * size;
            const double rest = row[j] - dot(row + first, other + first, j - first);
            if (j == i && !(rest > 0.0 && isfinite(rest)))
                return false;
            row[j] = j == i ? sqrt(rest) : rest / other[j];
        }
    }
    return true;
}

ALIGHT_VECTORISED void cholesky_back_substitute(const double *factor, int size, double *vector)
{
    for (ptrdiff_t i = size - 1; i >= 0; i--) {
        const double *row = factor + i * size;
        const double solved = vector[i] / row[i];
        vector[i] = solved;
        for (ptrdiff_t k = 0; k < i; k++)
            vector[k] -= row[k] * solved;
    }
}

ALIGHT_VECTORISED void cholesky_solve(const double *factor, int size, double *vector)
{
    for (ptrdiff_t i = 0; i < size; i++) {
        const double *row = factor + i * size;
        vector[i] = (vector[i] - dot(row, vector, i)) / row[i];
    }
    cholesky_back_substitute(factor, size, vector);
}
