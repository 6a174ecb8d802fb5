/* COCO's greedy matching, for all 40 cases at once. In order of score, a detection takes the free
 * true box that it overlaps most, and one that does not count only if there is no other. */
#include "evaluate/matches.h"

#include "evaluate/ranking.h"
#include "run/parallel.h"
#include "run/scratch.h"

#include <float.h>
#include <glib.h>
#include <math.h>

enum { PICTURES_PER_JOB = 256 };

typedef struct {
    double iou;
    uint64_t reach; /* the cases whose bound that meets */
    int truth;
} candidate;

typedef struct {
    box_matches *matches;
    uint64_t *taken;    /* of each true box */
    int *next_of_class; /* of each true box, in its picture; or -1 */
} matching;

typedef struct {
    int first_truth; /* or -1 */
    int found_count;
} class_in_picture;

static uint64_t cases_of_area(double area_px2)
{
    static const double ranges[SIZE_COUNT][2] = {
        {0, 1e10}, {0, 32 * 32}, {32 * 32, 96 * 96}, {96 * 96, 1e10}};
    uint64_t cases = 0;
    for (int size = 0; size < SIZE_COUNT; size++)
        cases |= ((area_px2 >= ranges[size][0]) & (area_px2 <= ranges[size][1])) * ALL_BOUNDS
                 << (BOUND_COUNT * size);
    return cases;
}

/* The bounds are rounded as numpy.linspace(0.5, 0.95, 10) has them. */
static uint64_t cases_of_iou(double iou)
{
    uint64_t cases = iou >= 0.95 ? 1U << (BOUND_COUNT - 1) : 0;
    for (int bound = 0; bound < BOUND_COUNT - 1; bound++)
        cases |= (uint64_t)(iou >= bound * ((0.95 - 0.5) / 9) + 0.5) << bound;
    cases |= cases << BOUND_COUNT;
    return cases | cases << (2 * BOUND_COUNT);
}

double boxes_overlap(const alight_box *found, const alight_box *truth, bool crowd)
{
    const double width = MIN(found->x_px + found->width_px, truth->x_px + truth->width_px) -
                         MAX(found->x_px, truth->x_px);
    const double height = MIN(found->y_px + found->height_px, truth->y_px + truth->height_px) -
                          MAX(found->y_px, truth->y_px);
    const double shared = MAX(width, 0.0) * MAX(height, 0.0);
    const double own = found->width_px * found->height_px;
    const double whole = crowd ? own : own + truth->width_px * truth->height_px - shared;
    return shared / MAX(whole, DBL_MIN);
}

/* Best first, and of equal ones the later true box. */
static int list_candidates(const matching *job, const found_box *found, int truth,
                           candidate *candidates)
{
    int count = 0;
    for (; truth >= 0; truth = job->next_of_class[truth]) {
        const true_box *box = &job->matches->set.truths[truth];
        const double iou = boxes_overlap(&found->box, &box->box, box->crowd);
        if (!(iou >= 0.5))
            continue;
        int place = count++;
        for (; place > 0 && candidates[place - 1].iou <= iou; place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = (candidate){iou, cases_of_iou(iou), truth};
    }
    return count;
}

static void match_one(const matching *job, int index, class_in_picture *kind, candidate *candidates)
{
    box_matches *matches = job->matches;
    const found_box *found = &matches->set.found[index];
    if (kind->found_count == BOXES_MAX_FOUND) {
        matches->outcomes[index] = (outcome){.score = found->score, .rank = BOXES_MAX_FOUND};
        return;
    }
    const int count = list_candidates(job, found, kind->first_truth, candidates);
    uint64_t hits = 0, absorbed = 0;
    for (int i = 0; i < count; i++) {
        const int truth = candidates[i].truth;
        const uint64_t won =
            candidates[i].reach & matches->counted[truth] & ~job->taken[truth] & ~hits;
        job->taken[truth] |= won;
        hits |= won;
        if (won & 1)
            matches->finders[truth] = index;
    }
    for (int i = 0; i < count; i++) {
        const int truth = candidates[i].truth;
        const uint64_t won = candidates[i].reach & ~matches->counted[truth] & ~job->taken[truth] &
                             ~(hits | absorbed);
        job->taken[truth] |= matches->set.truths[truth].crowd ? 0 : won;
        absorbed |= won;
    }
    const uint64_t outside = ~cases_of_area(found->box.width_px * found->box.height_px);
    matches->outcomes[index] = (outcome){.score = found->score,
                                         .hits = hits,
                                         .rank = (uint64_t)kind->found_count++,
                                         .ignored = absorbed | (outside & ~hits),
                                         .is_matched = (hits | absorbed) != 0};
}

static void match_picture(const matching *job, int picture, class_in_picture *classes,
                          ranking *ranks)
{
    box_matches *matches = job->matches;
    const box_set *set = &matches->set;
    const int *truths = matches->truths.members + matches->truths.starts[picture];
    const int *found = matches->found.members + matches->found.starts[picture];
    const int truth_count = matches->truths.starts[picture + 1] - matches->truths.starts[picture];
    const int found_count = matches->found.starts[picture + 1] - matches->found.starts[picture];
    double *scores = ranking_begin(ranks, found_count);
    for (int i = 0; i < found_count; i++) {
        scores[i] = set->found[found[i]].score;
        classes[set->found[found[i]].class_index] = (class_in_picture){-1, 0};
    }
    for (int i = truth_count - 1; i >= 0; i--) {
        const true_box *truth = &set->truths[truths[i]];
        const double area_px2 =
            isnan(truth->area_px2) ? truth->box.width_px * truth->box.height_px : truth->area_px2;
        matches->counted[truths[i]] =
            truth->crowd || truth->difficult ? 0 : cases_of_area(area_px2);
        matches->finders[truths[i]] = -1;
        job->next_of_class[truths[i]] = classes[truth->class_index].first_truth;
        classes[truth->class_index].first_truth = truths[i];
    }
    ranking_sort(ranks, found_count);
    g_autofree candidate *candidates = SCRATCH(candidate, truth_count);
    for (int i = 0; i < found_count; i++) {
        const int index = found[ranking_at(ranks, i)];
        match_one(job, index, &classes[set->found[index].class_index], candidates);
    }
}

static void match_pictures(void *context, int index, int worker)
{
    (void)worker;
    const matching *job = context;
    const box_set *set = &job->matches->set;
    g_autofree class_in_picture *classes = SCRATCH(class_in_picture, set->class_count);
    ranking ranks = {0};
    const int first = index * PICTURES_PER_JOB;
    for (int i = first; i < MIN(first + PICTURES_PER_JOB, set->picture_count); i++)
        match_picture(job, i, classes, &ranks);
    ranking_clear(&ranks);
}

static int picture_of(const box_set *set, bool of_truths, int index)
{
    return of_truths ? set->truths[index].picture : set->found[index].picture;
}

static picture_lists list_by_picture(const box_set *set, bool of_truths)
{
    const int count = of_truths ? set->truth_count : set->found_count;
    const picture_lists lists = {g_new0(int, set->picture_count + 2), g_new0(int, count + 1)};
    for (int i = 0; i < count; i++)
        lists.starts[picture_of(set, of_truths, i) + 2]++;
    for (int i = 0; i < set->picture_count; i++)
        lists.starts[i + 2] += lists.starts[i + 1];
    for (int i = 0; i < count; i++)
        lists.members[lists.starts[picture_of(set, of_truths, i) + 1]++] = i;
    return lists;
}

box_matches *boxes_match(const box_set *set, int threads)
{
    box_matches *matches = g_new(box_matches, 1);
    *matches = (box_matches){.set = *set,
                             .truths = list_by_picture(set, true),
                             .found = list_by_picture(set, false),
                             .outcomes = g_new(outcome, set->found_count),
                             .counted = g_new(uint64_t, set->truth_count),
                             .finders = g_new(int, set->truth_count)};
    g_autofree uint64_t *taken = SCRATCH(uint64_t, set->truth_count);
    g_autofree int *next_of_class = SCRATCH(int, set->truth_count);
    parallel_run(threads, (set->picture_count + PICTURES_PER_JOB - 1) / PICTURES_PER_JOB,
                 match_pictures, &(matching){matches, taken, next_of_class});
    return matches;
}

void box_matches_free(box_matches *matches)
{
    if (!matches)
        return;
    g_free(matches->truths.starts);
    g_free(matches->truths.members);
    g_free(matches->found.starts);
    g_free(matches->found.members);
    g_free(matches->outcomes);
    g_free(matches->counted);
    g_free(matches->finders);
    g_free(matches);
}

int boxes_finder_of(const box_matches *matches, int truth)
{
    return matches->finders[truth];
}

bool boxes_is_found(const box_matches *matches, int truth, double min_score)
{
    const int finder = matches->finders[truth];
    return finder >= 0 && matches->set.found[finder].score >= min_score;
}

bool boxes_is_false(const box_matches *matches, int found)
{
    const outcome *result = &matches->outcomes[found];
    return result->rank < BOXES_MAX_FOUND && !((result->hits | result->ignored) & 1);
}
