#include "evaluate/sweep/results.h"

#include "run/parallel.h"

static void add_frame(const log_entry *entry, void *context)
{
    sweep_results *results = context;
    const sweep_shot shot = results->plan->shots[entry->frame];
    frame_facts *facts = &results->frames[entry->frame];
    const alight_box box = entry->has_person ? entry->person : (alight_box){0};
    *facts =
        shot.empty ? facts[-1] : (frame_facts){entry->region, fmax(box.width_px, box.height_px)};
    results->characters[entry->frame] = results_index(results, entry->frame, ORBIT_CHARACTER);
    const true_box truth = {.box = box, .picture = entry->frame, .area_px2 = NAN};
    if (!shot.empty)
        g_array_append_val(results->truths, truth);
    for (int i = 0; i < results->model_count; i++)
        g_array_append_vals(results->models[i].found, entry->people[i]->data,
                            entry->people[i]->len);
}

alight_status results_load(sweep_results *results, const sweep_log *log, const model_panel *panel,
                           int threads, alight_error *error)
{
    const int frame_count = log->plan->frame_count;
    *results = (sweep_results){.plan = log->plan,
                               .threads = threads,
                               .frames = g_new0(frame_facts, frame_count),
                               .characters = g_new(int, frame_count),
                               .truths = g_array_new(FALSE, FALSE, sizeof(true_box)),
                               .model_count = panel->count};
    for (int i = 0; i < panel->count; i++)
        results->models[i] = (model_results){panel->models[i].name, panel_threshold(panel, i),
                                             g_array_new(FALSE, FALSE, sizeof(found_box)), NULL};
    if (log_read(log, add_frame, results, error))
        return ALIGHT_BAD_INPUT;
    for (model_results *model = results->models; model < results->models + panel->count; model++) {
        const box_set set = {.truths = (const true_box *)results->truths->data,
                             .found = (const found_box *)model->found->data,
                             .truth_count = (int)results->truths->len,
                             .found_count = (int)model->found->len,
                             .picture_count = frame_count,
                             .class_count = 1,
                             .groups = results->characters};
        model->matches = boxes_match(&set, threads);
    }
    return ALIGHT_OK;
}

void results_clear(sweep_results *results)
{
    for (int i = 0; i < results->model_count; i++) {
        box_matches_free(results->models[i].matches);
        g_array_unref(results->models[i].found);
    }
    g_clear_pointer(&results->truths, g_array_unref);
    g_free(results->characters);
    g_free(results->frames);
}

int results_index(const sweep_results *results, int frame, facet which)
{
    const frame_facts *facts = &results->frames[frame];
    if (which < ORBIT_AXES)
        return orbit_index_at(&results->plan->grid, results->plan->shots[frame].view,
                              (orbit_coordinate)which);
    if (which == FACET_SIZE)
        return facet_size_band(facts->span_px);
    return which == FACET_REGION ? facts->region : facts->region == REGION_NADIR;
}

/* The frames of each group lie together, in order. */
typedef struct {
    const sweep_results *results;
    breakdown *split;
    int *starts, *frames;
} grouping;

static int group_of(const sweep_results *results, const facet_list *facets, int frame)
{
    int group = 0;
    for (int i = 0; i < facets->count; i++)
        group = group * facet_value_count(results->plan, facets->of[i]) +
                results_index(results, frame, facets->of[i]);
    return group;
}

static void score_group(void *context, int job, G_GNUC_UNUSED int worker)
{
    const grouping *groups = context;
    const breakdown *split = groups->split;
    const int model = job / split->group_count, group = job % split->group_count;
    const model_results *own = &groups->results->models[model];
    const box_query query = {.pictures = groups->frames + groups->starts[group],
                             .picture_count = groups->starts[group + 1] - groups->starts[group],
                             .min_score = own->threshold};
    const box_figures figures = boxes_score(own->matches, &query, NULL);
    split->scores[job] =
        (sweep_score){query.picture_count, figures.truths,  figures.hits,   figures.false_alarms,
                      figures.ap50,        figures.ap50_95, figures.recall, figures.precision};
    if (split->curves)
        memcpy(breakdown_curve(split, model, group), figures.curve, sizeof figures.curve);
}

breakdown results_split(const sweep_results *results, facet_list facets, const bool *chosen,
                        bool with_curves)
{
    const int frame_count = results->plan->frame_count;
    const int group_count = facets_group_count(results->plan, &facets);
    const int jobs = group_count * results->model_count;
    int *of_frame = g_new0(int, frame_count), *frames = g_new0(int, frame_count);
    g_autofree int *starts = g_new0(int, group_count + 2);
    for (int frame = 0; frame < frame_count; frame++) {
        of_frame[frame] = !chosen || chosen[frame] ? group_of(results, &facets, frame) : -1;
        if (of_frame[frame] >= 0)
            starts[of_frame[frame] + 2]++;
    }
    for (int group = 2; group <= group_count; group++)
        starts[group] += starts[group - 1];
    for (int frame = 0; frame < frame_count; frame++) /* moves each start to its own place */
        if (of_frame[frame] >= 0)
            frames[starts[of_frame[frame] + 1]++] = frame;

    breakdown split = {facets, group_count, g_new(sweep_score, jobs),
                       with_curves ? g_new(double, (gsize)jobs *BOXES_CURVE_POINTS) : NULL};
    parallel_run(results->threads, jobs, score_group, &(grouping){results, &split, starts, frames});
    g_free(frames);
    g_free(of_frame);
    return split;
}

void breakdown_clear(breakdown *split)
{
    g_free(split->scores);
    g_free(split->curves);
}
