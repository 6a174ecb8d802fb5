#include "sim/render/packets.h"

#include "base/simd.h"

#include <string.h>

/* A packet is a row of arrays, each with four bytes for a ray. */
enum { HALF = 8, HALF_BYTES = 4 * HALF };

_Static_assert(sizeof(struct RTCRayHit16) == 2 * sizeof(struct RTCRayHit8), "no padding");

static inline void take_half(void *narrow, size_t bytes, const void *wide, int half)
{
    for (size_t at = 0; at < bytes; at += HALF_BYTES)
        memcpy((char *)narrow + at, (const char *)wide + 2 * at + (size_t)half * HALF_BYTES,
               HALF_BYTES);
}

static inline void return_half(const void *narrow, size_t bytes, void *wide, int half)
{
    for (size_t at = 0; at < bytes; at += HALF_BYTES)
        memcpy((char *)wide + 2 * at + (size_t)half * HALF_BYTES, (const char *)narrow + at,
               HALF_BYTES);
}

ALIGHT_VECTORISED void packet_intersect(const sim_scene *scene, const int *valid,
                                        struct RTCRayHit16 *query)
{
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (scene->traces_sixteen) {
        rtcIntersect16(valid, scene->tracer, query, &arguments);
        return;
    }
    for (int half = 0; half < 2; half++, valid += HALF) {
        struct RTCRayHit8 narrow;
        take_half(&narrow, sizeof narrow, query, half);
        rtcIntersect8(valid, scene->tracer, &narrow, &arguments);
        return_half(&narrow, sizeof narrow, query, half);
    }
}

ALIGHT_VECTORISED void packet_occlude(const sim_scene *scene, const int *valid,
                                      struct RTCRay16 *rays, bool coherent)
{
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    if (scene->traces_sixteen) {
        rtcOccluded16(valid, scene->tracer, rays, &arguments);
        return;
    }
    for (int half = 0; half < 2; half++, valid += HALF) {
        struct RTCRay8 narrow;
        take_half(&narrow, sizeof narrow, rays, half);
        rtcOccluded8(valid, scene->tracer, &narrow, &arguments);
        return_half(narrow.tfar, sizeof narrow.tfar, rays->tfar, half);
    }
}
