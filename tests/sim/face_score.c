#include "face_score.h"

#include <math.h>

enum { WIDE_PX = 24, LEAST_SHARED_PX = 100, STRAIGHT = 5, DIAGONAL = 7 };

typedef struct {
    int area_px, deepest, shared_px[ALIGHT_MAX_SURFACES];
    double slope_sum_deg;
} sighting;

GHashTable *face_scores_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

/* Each pixel's chamfer distance from the edge of its face. */
static int *find_depths(const face_truth *truth)
{
    const int width = truth->width_px, count = width * truth->height_px;
    const int steps[4] = {1, width, width - 1, width + 1};
    int *depths = g_new0(int, count);
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int n = width + 1; n < count - width - 1; n++) {
            const int i = sign > 0 ? n : count - 1 - n;
            if (truth->faces[i] < 0 || i % width == 0 || i % width == width - 1)
                continue;
            int depth = sign > 0 ? G_MAXINT : depths[i];
            for (int k = 0; k < 4; k++) {
                const int other = i - sign * steps[k];
                const int base = truth->faces[other] == truth->faces[i] ? depths[other] : 0;
                depth = MIN(depth, base + (k < 2 ? STRAIGHT : DIAGONAL));
            }
            depths[i] = depth;
        }
    }
    return depths;
}

static void score_sighting(face_score *face, const sighting *seen, const alight_result *result,
                           const int *surface_areas_px, int frame)
{
    const double width_px = 2.0 * seen->deepest / STRAIGHT - 1.0;
    face->wide_frames += width_px > WIDE_PX;
    if (width_px > face->widest_px) {
        face->widest_px = width_px;
        face->true_deg = seen->slope_sum_deg / seen->area_px;
    }
    int best = 0, measured_px = 0;
    for (int i = 0; i < result->surface_count; i++) {
        measured_px += seen->shared_px[i];
        best = seen->shared_px[i] > seen->shared_px[best] ? i : best;
    }
    const int shared_px = seen->shared_px[best];
    const bool covers = shared_px >= MAX(seen->area_px / 4, measured_px / 2);
    const bool lies_on = 4 * shared_px >= 3 * surface_areas_px[best];
    if (shared_px >= LEAST_SHARED_PX && (covers || lies_on) &&
        result->surfaces[best].slope_sigma_deg < face->sigma_deg) {
        face->slope_deg = result->surfaces[best].slope_deg;
        face->sigma_deg = result->surfaces[best].slope_sigma_deg;
        face->frame = frame;
    }
}

void face_scores_add(GHashTable *scores, const face_truth *truth, const alight_scanner *scanner,
                     const alight_result *result)
{
    const int count = truth->width_px * truth->height_px;
    g_autoptr(GHashTable) sightings = face_scores_new();
    int *depths = find_depths(truth);
    g_autofree uint8_t *mask = g_malloc(count);
    alight_scanner_mask(scanner, mask, truth->width_px, truth->height_px);
    int surface_areas_px[UINT8_MAX + 1] = {0};
    for (int i = 0; i < count; i++) {
        surface_areas_px[mask[i]]++;
        if (truth->faces[i] < 0)
            continue;
        sighting *seen = g_hash_table_lookup(sightings, GINT_TO_POINTER(truth->faces[i]));
        if (!seen) {
            seen = g_new0(sighting, 1);
            g_hash_table_insert(sightings, GINT_TO_POINTER(truth->faces[i]), seen);
        }
        seen->area_px++;
        seen->slope_sum_deg += truth->slopes_deg[i];
        seen->deepest = MAX(seen->deepest, depths[i]);
        if (mask[i] < result->surface_count)
            seen->shared_px[mask[i]]++;
    }
    g_free(depths);
    GHashTableIter each;
    gpointer number = NULL, seen = NULL;
    for (g_hash_table_iter_init(&each, sightings); g_hash_table_iter_next(&each, &number, &seen);) {
        face_score *face = g_hash_table_lookup(scores, number);
        if (!face) {
            face = g_new(face_score, 1);
            *face = (face_score){.slope_deg = INFINITY, .sigma_deg = INFINITY};
            g_hash_table_insert(scores, number, face);
        }
        score_sighting(face, seen, result, surface_areas_px, truth->index);
    }
}
