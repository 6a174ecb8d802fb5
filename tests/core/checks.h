#ifndef ALIGHT_CORE_CHECKS_H
#define ALIGHT_CORE_CHECKS_H

#include "base/vec.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fails on NAN too. */
#define assert_near(value, expected, tolerance)                                                    \
    assert_true(fabs((value) - (expected)) <= (tolerance))
#define assert_near3(value, x, y, z, tolerance)                                                    \
    assert_true(vec3_norm(vec3_sub(value, (vec3){x, y, z})) <= (tolerance))

#endif
