/* Gathers a subset's boxes by class, and takes the means over classes. */
#include "evaluate/precision.h"
#include "run/parallel.h"
#include "run/scratch.h"

#include <glib.h>
#include <math.h>

typedef struct {
    const box_matches *matches;
    const box_query *query;
    int slot_count;
    const int *pictures; /* of each slot */
    sampling_units units;
    scored_class *classes;
    ranking *ranks; /* of each worker */
    box_figures *per_class;
} box_subset;

/* Counts each class's boxes, and copies them too once it has room for them. Returns how many
 * detections that reach min_score were left out. */
static int gather(const box_subset *subset)
{
    int unscored = 0;
    const box_matches *matches = subset->matches;
    const picture_lists truths = matches->truths, found = matches->found;
    for (int slot = 0; slot < subset->slot_count; slot++) {
        const int picture = subset->pictures[slot];
        for (int i = truths.starts[picture]; i < truths.starts[picture + 1]; i++) {
            const uint64_t counted = matches->counted[truths.members[i]];
            scored_class *kind =
                &subset->classes[matches->set.truths[truths.members[i]].class_index];
            if (kind->truth_slots && counted)
                kind->truth_slots[kind->truth_count] = slot;
            kind->truth_count += counted != 0;
            for (int size = 0; size < SIZE_COUNT; size++)
                kind->truths_of_size[size] += (int)(counted >> (BOUND_COUNT * size) & 1);
        }
        for (int i = found.starts[picture]; i < found.starts[picture + 1]; i++) {
            const outcome *result = &matches->outcomes[found.members[i]];
            scored_class *kind = &subset->classes[matches->set.found[found.members[i]].class_index];
            if (result->rank == BOXES_MAX_FOUND) {
                unscored += result->score >= subset->query->min_score;
                continue;
            }
            if (kind->found)
                kind->found[kind->found_count] = (scored_detection){*result, slot, 0, 0};
            kind->found_count++;
        }
    }
    return unscored;
}

/* The mean over the classes that have true boxes; returns how many do. */
static int average(const scored_class *classes, int class_count, box_figures *figures)
{
    int scored = 0;
    for (int figure = 0; figure < BOXES_COCO_FIGURES; figure++) {
        double sum = 0, count = 0;
        for (int i = 0; i < class_count; i++) {
            sum += isnan(classes[i].coco[figure]) ? 0 : classes[i].coco[figure];
            count += !isnan(classes[i].coco[figure]);
        }
        figures->coco[figure] = count > 0 ? sum / count : -1;
    }
    for (int i = 0; i < class_count; i++) {
        scored += classes[i].truth_count > 0;
        figures->best_precision += classes[i].best_precision;
        figures->best_recall += classes[i].best_recall;
        for (int point = 0; point < BOXES_CURVE_POINTS; point++)
            figures->curve[point] += classes[i].curve[point];
    }
    const double divisor = scored ? (double)scored : NAN;
    figures->best_precision /= divisor;
    figures->best_recall /= divisor;
    for (int point = 0; point < BOXES_CURVE_POINTS; point++)
        figures->curve[point] /= divisor;
    return scored;
}

static box_figures summarise(const box_subset *subset, const scored_class *classes, int class_count)
{
    const sampling_units *units = &subset->units;
    box_figures figures = {.unit_count = units->count, .units_are_groups = units->are_groups};
    const int scored = average(classes, class_count, &figures), room = subset->slot_count;
    const double weight = scored ? 1.0 / scored : 0;
    g_autofree double *on_ap50 = SCRATCH(double, room), *on_ap = SCRATCH(double, room);
    g_autofree int *truths = SCRATCH(int, room), *hits = SCRATCH(int, room);
    g_autofree int *claims = SCRATCH(int, room);
    double doubt = 0; /* a mean over classes rests mostly on the rare ones */
    for (const scored_class *kind = classes; kind < classes + class_count; kind++) {
        figures.truths += kind->truth_count;
        doubt += kind->truth_count ? weight * weight / kind->truth_count : 0;
        for (int i = 0; i < kind->truth_count; i++) {
            truths[kind->truth_slots[i]]++;
            on_ap50[kind->truth_slots[i]] += weight * kind->truth_on_ap50;
            on_ap[kind->truth_slots[i]] += weight * kind->truth_on_ap;
        }
        for (int i = 0; i < kind->found_count; i++) {
            const scored_detection *found = &kind->found[i];
            const int claim =
                (found->result.score >= subset->query->min_score) & !(found->result.ignored & 1);
            const int hit = claim & (int)(found->result.hits & 1);
            claims[found->slot] += claim;
            hits[found->slot] += hit;
            figures.hits += hit;
            figures.false_alarms += claim - hit;
            on_ap50[found->slot] += weight * found->on_ap50;
            on_ap[found->slot] += weight * found->on_ap;
        }
    }
    figures.precision = estimate_ratio(hits, claims, units);
    figures.recall = estimate_ratio(hits, truths, units);
    const double trials = scored ? 1 / doubt : 0;
    figures.ap50 = estimate_share(scored ? figures.coco[1] : NAN, on_ap50, trials, units);
    figures.ap50_95 = estimate_share(scored ? figures.coco[0] : NAN, on_ap, trials, units);
    return figures;
}

static void measure_class(void *context, int index, int worker)
{
    const box_subset *subset = context;
    precision_measure(&subset->classes[index], &subset->ranks[worker]);
    if (subset->per_class)
        subset->per_class[index] = summarise(subset, &subset->classes[index], 1);
}

box_figures boxes_score(const box_matches *matches, const box_query *query, box_figures *per_class)
{
    const box_set *set = &matches->set;
    const int slot_count = query->pictures ? query->picture_count : set->picture_count;
    const int threads = MAX(query->threads, 1);
    g_autofree int *pictures = SCRATCH(int, slot_count), *groups = SCRATCH(int, slot_count);
    for (int i = 0; i < slot_count; i++) {
        pictures[i] = query->pictures ? query->pictures[i] : i;
        groups[i] = set->groups ? set->groups[pictures[i]] : 0;
    }
    g_autofree scored_class *classes = SCRATCH(scored_class, set->class_count);
    g_autofree ranking *ranks = SCRATCH(ranking, threads);
    box_subset subset = {.matches = matches,
                         .query = query,
                         .slot_count = slot_count,
                         .pictures = pictures,
                         .units = units_choose(pictures, groups, slot_count),
                         .classes = classes,
                         .ranks = ranks,
                         .per_class = per_class};
    const int unscored = gather(&subset);
    size_t found_count = 0, truth_count = 0;
    for (int i = 0; i < set->class_count; i++) {
        found_count += classes[i].found_count;
        truth_count += classes[i].truth_count;
    }
    g_autofree scored_detection *found = SCRATCH(scored_detection, found_count);
    g_autofree int *truth_slots = SCRATCH(int, truth_count);
    for (int i = 0; i < set->class_count; i++) {
        found_count -= classes[i].found_count;
        truth_count -= classes[i].truth_count;
        classes[i] =
            (scored_class){.found = found + found_count, .truth_slots = truth_slots + truth_count};
    }
    gather(&subset);
    parallel_run(threads, set->class_count, measure_class, &subset);
    box_figures figures = summarise(&subset, classes, set->class_count);
    figures.unscored = unscored;
    for (int i = 0; i < threads; i++)
        ranking_clear(&ranks[i]);
    units_clear(&subset.units);
    return figures;
}
