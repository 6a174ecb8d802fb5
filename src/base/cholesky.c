#include "base/cholesky.h"

#include <math.h>
#include <stddef.h>

bool cholesky_factor(double *matrix, int size)
{
    for (ptrdiff_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        ptrdiff_t first = 0;
        while (first < i && row[first] == 0.0)
            first++;
        for (ptrdiff_t j = first; j <= i; j++) {
            const double *other = matrix + j * size;
            double rest = row[j];
            for (ptrdiff_t k = first; k < j; k++)
                rest -= row[k] * other[k];
            if (j == i && !(rest > 0.0 && isfinite(rest)))
                return false;
            row[j] = j == i ? sqrt(rest) : rest / other[j];
        }
    }
    return true;
}

void cholesky_back_substitute(const double *factor, int size, double *vector)
{
    for (ptrdiff_t i = size - 1; i >= 0; i--) {
        const double *row = factor + i * size;
        const double solved = vector[i] / row[i];
        vector[i] = solved;
        for (ptrdiff_t k = 0; k < i; k++)
            vector[k] -= row[k] * solved;
    }
}

void cholesky_solve(const double *factor, int size, double *vector)
{
    for (ptrdiff_t i = 0; i < size; i++) {
        const double *row = factor + i * size;
        double rest = vector[i];
        for (ptrdiff_t k = 0; k < i; k++)
            rest -= row[k] * vector[k];
        vector[i] = rest / row[i];
    }
    cholesky_back_substitute(factor, size, vector);
}
