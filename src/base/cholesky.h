/* Symmetric positive definite systems, row-major. Only the lower triangle is used. */
#ifndef ALIGHT_BASE_CHOLESKY_H
#define ALIGHT_BASE_CHOLESKY_H

#include <stdbool.h>

/* Replaces the matrix by L, where L * transpose(L) is the matrix. The zeros that a row starts with
 * are skipped, so a banded matrix is cheap. False if it is not positive definite. */
bool cholesky_factor(double *matrix, int size);

/* Replaces vector by inverse(matrix) * vector. */
void cholesky_solve(const double *factor, int size, double *vector);

/* Replaces vector by inverse(transpose(L)) * vector. For an information matrix, the unit vectors
 * turn into independent errors of one standard deviation. */
void cholesky_back_substitute(const double *factor, int size, double *vector);

#endif
