/* Precision only matters where a hit raises recall, so it is recorded at the hits alone. */
#include "evaluate/precision.h"

#include "run/scratch.h"

#include <glib.h>
#include <math.h>

typedef struct {
    int *seen[CASE_COUNT]; /* at each hit: the hits and false alarms so far */
    int hits[CASE_COUNT];
    int early_hits[2]; /* over all bounds, by a picture's best detection and by its best ten */
} tally;

static void count_hits(const scored_class *kind, const ranking *ranks, tally *counts)
{
    int unmatched[SIZE_COUNT] = {0}, matched[CASE_COUNT] = {0};
    for (int place = 0; place < kind->found_count; place++) {
        const outcome result = kind->found[ranking_at(ranks, place)].result;
        const uint64_t heeded = ~(uint64_t)result.ignored;
        if (!result.is_matched) {
            for (int size = 0; size < SIZE_COUNT; size++)
                unmatched[size] += (int)(heeded >> (BOUND_COUNT * size) & 1);
            continue;
        }
        for (int i = 0; i < CASE_COUNT; i++)
            matched[i] += (int)(heeded >> i & 1);
        for (uint64_t rest = result.hits; rest; rest &= rest - 1) {
            const int i = __builtin_ctzll(rest);
            counts->seen[i][counts->hits[i]++] = matched[i] + unmatched[i / BOUND_COUNT];
        }
        const int bounds_met = __builtin_popcountll(result.hits & ALL_BOUNDS);
        counts->early_hits[0] += result.rank < 1 ? bounds_met : 0;
        counts->early_hits[1] += result.rank < 10 ? bounds_met : 0;
    }
}

/* The best precision at each recall or above, and its mean. Recalls are rounded as
 * numpy.linspace(0, 1, 101) has them. */
static double sample_curve(const int *seen, int hits, int truths, double *curve)
{
    double best = 0, sum = 0;
    for (int point = BOXES_CURVE_POINTS - 1; point >= 0; point--) {
        for (; hits > 0 && (double)hits / truths >= point * 0.01; hits--)
            best = MAX(best, (double)hits / seen[hits - 1]);
        curve[point] = best;
        sum += best;
    }
    return sum / BOXES_CURVE_POINTS;
}

static void fill_coco(scored_class *kind, const tally *counts)
{
    double *coco = kind->coco;
    for (int size = 0; size < SIZE_COUNT; size++) {
        const int truths = kind->truths_of_size[size];
        double ap[BOUND_COUNT] = {0}, ap_sum = 0, hit_sum = 0, unused[BOXES_CURVE_POINTS];
        for (int bound = 0; bound < BOUND_COUNT; bound++) {
            const int i = BOUND_COUNT * size + bound;
            if (counts->hits[i])
                ap[bound] = sample_curve(counts->seen[i], counts->hits[i], truths,
                                         i == 0 ? kind->curve : unused);
            ap_sum += ap[bound];
            hit_sum += counts->hits[i];
        }
        coco[size ? 2 + size : 0] = truths ? ap_sum / BOUND_COUNT : NAN;
        coco[8 + size] = truths ? hit_sum / BOUND_COUNT / truths : NAN;
        for (int i = 0; size == 0 && i < 2; i++) {
            coco[1 + i] = truths ? ap[i ? 5 : 0] : NAN;
            coco[6 + i] = truths ? (double)counts->early_hits[i] / BOUND_COUNT / truths : NAN;
        }
    }
}

/* A threshold cannot part equal scores, so only the last of a run is a choice. */
static void find_best_f1(scored_class *kind, const ranking *ranks)
{
    double best = 0, hits = 0, seen = 0;
    for (int place = 0; place < kind->found_count; place++) {
        const outcome *result = &kind->found[ranking_at(ranks, place)].result;
        hits += (int)(result->hits & 1);
        seen += !(result->ignored & 1);
        if (hits > best * (seen + kind->truth_count) &&
            (place + 1 == kind->found_count ||
             ranks->scores[ranking_at(ranks, place + 1)] < result->score)) {
            best = hits / (seen + kind->truth_count);
            kind->best_precision = hits / seen;
            kind->best_recall = hits / kind->truth_count;
        }
    }
}

/* Without interpolation, AP is the sum over hits j of p_j = hits_j / seen_j, divided by the number
 * of true boxes. More weight on a false alarm lowers each later p_j by p_j / seen_j; on a hit it
 * adds its own p and raises each later one by (1 - p_j) / seen_j. */
static void find_influences(scored_class *kind, const ranking *ranks, tally *counts)
{
    const double truths = kind->truth_count;
    const double scale = (truths > 1 ? sqrt(truths / (truths - 1)) : 1) / truths;
    double raised[BOUND_COUNT] = {0}, lowered[BOUND_COUNT] = {0}, all_lowered = 0;
    double precision_sum = 0, precision_sum50 = 0;
    for (int place = kind->found_count - 1; place >= 0; place--) {
        scored_detection *found = &kind->found[ranking_at(ranks, place)];
        const outcome result = found->result;
        double on_ap50 = result.ignored & 1 ? 0 : -lowered[0];
        double on_ap = result.is_matched || result.ignored & 1 ? 0 : -all_lowered;
        for (int bound = 0; result.is_matched && bound < BOUND_COUNT; bound++) {
            double influence = result.ignored >> bound & 1 ? 0 : -lowered[bound];
            if (result.hits >> bound & 1) {
                const int hits = counts->hits[bound]--;
                const double share = 1.0 / counts->seen[bound][hits - 1], precision = hits * share;
                raised[bound] += (1 - precision) * share;
                lowered[bound] += precision * share;
                all_lowered += precision * share;
                precision_sum += precision;
                precision_sum50 += bound ? 0 : precision;
                influence = precision + raised[bound];
            }
            on_ap += influence;
            on_ap50 = bound ? on_ap50 : influence;
        }
        found->on_ap50 = (float)(on_ap50 * scale);
        found->on_ap = (float)(on_ap * scale / BOUND_COUNT);
    }
    kind->truth_on_ap50 = -precision_sum50 / truths * scale;
    kind->truth_on_ap = -precision_sum / truths * scale / BOUND_COUNT;
}

void precision_measure(scored_class *kind, ranking *ranks)
{
    tally counts = {0};
    if (kind->truth_count == 0) {
        fill_coco(kind, &counts);
        return;
    }
    double *scores = ranking_begin(ranks, kind->found_count);
    for (int i = 0; i < kind->found_count; i++)
        scores[i] = kind->found[i].result.score;
    ranking_sort(ranks, kind->found_count);
    g_autofree int *seen = SCRATCH(int, (size_t)CASE_COUNT * kind->truth_count);
    for (int i = 0; i < CASE_COUNT; i++)
        counts.seen[i] = seen + (size_t)i * kind->truth_count;
    count_hits(kind, ranks, &counts);
    fill_coco(kind, &counts);
    find_best_f1(kind, ranks);
    find_influences(kind, ranks, &counts);
}
