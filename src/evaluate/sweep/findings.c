#include "evaluate/sweep/findings.h"

#include "evaluate/sweep/sentence.h"
#include "sim/targets/skeleton.h"

static facet_list facets_of(int kind)
{
    static const facet_list lists[BY_COUNT] = {
        [BY_POSE] = {1, {ORBIT_POSE}},
        [BY_SUN] = {1, {ORBIT_SUN_DEG}},
        [BY_POSE_SUN] = {2, {ORBIT_POSE, ORBIT_SUN_DEG}},
        [BY_REGION] = {1, {FACET_REGION}},
        [BY_POSE_REGION] = {2, {ORBIT_POSE, FACET_REGION}},
        [BY_CHARACTER] = {1, {ORBIT_CHARACTER}},
        [BY_SIZE] = {1, {FACET_SIZE}},
        [BY_HEIGHT] = {1, {ORBIT_HEIGHT_M}},
        [BY_POSE_HEIGHT] = {2, {ORBIT_POSE, ORBIT_HEIGHT_M}},
        [BY_BEARING] = {2, {FACET_NADIR, ORBIT_BEARING_DEG}},
        [BY_POSE_BEARING] = {3, {ORBIT_POSE, FACET_NADIR, ORBIT_BEARING_DEG}}};
    if (kind < BY_MAPS || kind > BY_POSE_SUN_MAPS)
        return lists[kind];
    facet_list map = lists[kind - BY_MAPS];
    map.of[map.count++] = ORBIT_HEIGHT_M;
    map.of[map.count++] = ORBIT_RADIUS_M;
    return map;
}

/* The worst case of each kind, so that the pictures are not all neighbours on one orbit. */
enum { KINDS = POSE_COUNT * REGION_COUNT };

typedef struct {
    double badness[KINDS]; /* 0 where there is none */
    int index[KINDS];
} worst_cases;

static void offer(worst_cases *worst, const sweep_results *results, int frame, int index,
                  double badness)
{
    const int kind =
        results_index(results, frame, ORBIT_POSE) * REGION_COUNT + results->frames[frame].region;
    if (badness > worst->badness[kind]) {
        worst->badness[kind] = badness;
        worst->index[kind] = index;
    }
}

static int take_worst(worst_cases *worst, int *indices, int most)
{
    for (int count = 0; count < most; count++) {
        int first = 0;
        for (int kind = 1; kind < KINDS; kind++)
            first = worst->badness[kind] > worst->badness[first] ? kind : first;
        if (worst->badness[first] == 0)
            return count;
        indices[count] = worst->index[first];
        worst->badness[first] = 0;
    }
    return most;
}

/* A miss is the worse the larger the person, and a false alarm the higher its score. */
static void find_worst(const sweep_results *results, int model, model_findings *found)
{
    const model_results *own = &results->models[model];
    worst_cases misses = {0}, alarms = {0};
    for (int i = 0; i < (int)results->truths->len; i++) {
        const int frame = g_array_index(results->truths, true_box, i).picture;
        if (!boxes_is_found(own->matches, i, own->threshold))
            offer(&misses, results, frame, i, results->frames[frame].span_px);
    }
    for (int i = 0; i < (int)own->found->len; i++) {
        const found_box *box = &g_array_index(own->found, found_box, i);
        if (box->score >= own->threshold && boxes_is_false(own->matches, i))
            offer(&alarms, results, box->picture, i, box->score);
    }
    found->miss_count = take_worst(&misses, found->misses, WORST_MISSES);
    found->false_alarm_count = take_worst(&alarms, found->false_alarms, WORST_FALSE_ALARMS);
}

sweep_findings findings_make(const sweep_results *results, const json_t *about,
                             const requirement *wanted, int requirement_count)
{
    sweep_findings findings = {results, about,
                               .checks = gate_judge(results, wanted, requirement_count)};
    for (int kind = 0; kind < BY_COUNT; kind++)
        findings.splits[kind] =
            results_split(results, facets_of(kind), NULL, kind <= BY_POSE || kind == BY_REGION);
    for (int model = 0; model < results->model_count; model++) {
        findings.models[model].sentence =
            sentence_about(results->plan, breakdown_at(&findings.splits[BY_NOTHING], model, 0),
                           breakdown_at(&findings.splits[BY_POSE_HEIGHT], model, 0),
                           breakdown_at(&findings.splits[BY_POSE_REGION], model, 0));
        find_worst(results, model, &findings.models[model]);
    }
    return findings;
}

void findings_clear(sweep_findings *findings)
{
    for (int kind = 0; kind < BY_COUNT; kind++)
        breakdown_clear(&findings->splits[kind]);
    for (int model = 0; model < SWEEP_MAX_MODELS; model++)
        g_free(findings->models[model].sentence);
    g_clear_pointer(&findings->checks, g_array_unref);
}

double findings_cell_mean(const sweep_findings *findings, split_kind kind, int model, int group)
{
    if (kind >= BY_MAPS)
        return NAN;
    const breakdown *map = &findings->splits[BY_MAPS + kind];
    const int cells = map->group_count / findings->splits[kind].group_count;
    double sum = 0;
    int count = 0;
    for (int cell = 0; cell < cells; cell++) {
        const sweep_score *score = breakdown_at(map, model, group * cells + cell);
        sum += score->people ? score->ap50.value : 0;
        count += score->people > 0;
    }
    return count ? sum / count : NAN;
}
