#include "evaluate/fly/summary.h"

#include "base/statistics.h"
#include "evaluate/figures_json.h"
#include "evaluate/fly/trace.h"

enum { SUMMARY_VERSION = 1 };

static void clear_tally(void *tally)
{
    g_free(((ending_tally *)tally)->ending);
}

static void tally_ending(GArray *endings, const trial_result *result)
{
    g_autofree char *ending = trace_ending(result);
    guint at = 0;
    while (at < endings->len &&
           !g_str_equal(g_array_index(endings, ending_tally, at).ending, ending))
        at++;
    if (at == endings->len)
        g_array_append_vals(endings, &(ending_tally){.ending = g_steal_pointer(&ending)}, 1);
    ending_tally *tally = &g_array_index(endings, ending_tally, at);
    *(result->score.landable ? &tally->landable : &tally->not_landable) += 1;
}

static int commonest_first(const void *first, const void *second)
{
    const ending_tally *a = first, *b = second;
    return b->landable + b->not_landable - a->landable - a->not_landable;
}

static double quantile_of(GArray *values, double share)
{
    return values->len ? quantile((double *)values->data, (int)values->len, share) : NAN;
}

trials_summary summary_make(const trial_settings *settings, const trial_result *results, int count)
{
    trials_summary summary = {.settings = settings,
                              .results = results,
                              .trials = count,
                              .sink_max_m = NAN,
                              .endings = g_array_new(FALSE, FALSE, sizeof(ending_tally))};
    g_array_set_clear_func(summary.endings, clear_tally);
    g_autoptr(GArray) misses_m = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) times_s = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < count; i++) {
        const landing_score *score = &results[i].score;
        summary.landable += score->landable;
        summary.landed += score->outcome == OUTCOME_LANDED;
        summary.astray += score->outcome == OUTCOME_ASTRAY;
        summary.unsafe += score->outcome == OUTCOME_UNSAFE;
        summary.walk_ins += !isnan(score->sink_m);
        summary.sink_max_m = fmax(summary.sink_max_m, score->sink_m);
        if (!isnan(score->miss_m))
            g_array_append_val(misses_m, score->miss_m);
        if (score->outcome == OUTCOME_LANDED)
            g_array_append_val(times_s, score->flight_s);
        tally_ending(summary.endings, &results[i]);
    }
    g_array_sort(summary.endings, commonest_first);
    summary.miss_median_m = quantile_of(misses_m, 0.5);
    summary.miss_p95_m = quantile_of(misses_m, 0.95);
    summary.landing_median_s = quantile_of(times_s, 0.5);
    return summary;
}

void summary_clear(trials_summary *summary)
{
    g_clear_pointer(&summary->endings, g_array_unref);
}

static json_t *trial_json(const trial_result *result)
{
    const landing_score *score = &result->score;
    g_autofree char *ending = trace_ending(result);
    json_t *trial = json_pack("{sI ss ss ss? sb ss ss? ss si}", "trial", (json_int_t)result->number,
                              "world", result->world, "story", landing_story_names[result->story],
                              "pad", *result->pad ? result->pad : NULL, "landable", score->landable,
                              "outcome", outcome_names[score->outcome], "fault",
                              score->fault ? fault_names[score->fault] : NULL, "ending", ending,
                              "frames", result->frames);
    json_object_set_new(trial, "camera_tilts", json_boolean(result->camera_tilts));
    const struct {
        const char *key;
        double value;
    } figures[] = {{"pad_size_m", result->pad_size_m},
                   {"gust_mps", result->gust_mps},
                   {"latency_s", result->latency_s},
                   {"measured_latency_s", result->measured_latency_s},
                   {"flight_s", score->flight_s},
                   {"miss_m", score->miss_m},
                   {"impact_mps", score->impact_mps},
                   {"slope_deg", score->place.slope_deg},
                   {"roughness_m", score->place.roughness_m},
                   {"person_m", score->place.person_m},
                   {"clearance_m", score->place.clearance_m},
                   {"walk_in_height_m", score->walker_shown_height_m},
                   {"sink_m", score->sink_m}};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        json_object_set_new(trial, figures[i].key, figure_json(figures[i].value));
    return trial;
}

json_t *summary_json(const trials_summary *summary)
{
    const landing_request *request = &summary->settings->request;
    json_t *trials = json_array();
    for (int i = 0; i < summary->trials; i++)
        json_array_append_new(trials, trial_json(&summary->results[i]));
    return json_pack(
        "{si si si si si so so si so so ss sI si so}", "trials", summary->trials, "landable",
        summary->landable, "landed", summary->landed, "unsafe", summary->unsafe, "astray",
        summary->astray, "miss_median_m", figure_json(summary->miss_median_m), "miss_p95_m",
        figure_json(summary->miss_p95_m), "walk_ins", summary->walk_ins, "sink_max_m",
        figure_json(summary->sink_max_m), "landing_median_s",
        figure_json(summary->landing_median_s), "target", landing_target_names[request->target],
        "seed", (json_int_t)request->seed, "version", SUMMARY_VERSION, "results", trials);
}

char *summary_text(const trials_summary *summary)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "%d of %d trial%s had a place to land, and %d landed there; %d ended unsafely.",
                    summary->landable, summary->trials, summary->trials == 1 ? "" : "s",
                    summary->landed, summary->unsafe);
    if (!isnan(summary->miss_median_m))
        g_string_append_printf(text,
                               " The median miss is %.1f cm, and the 95th percentile %.1f cm.",
                               100 * summary->miss_median_m, 100 * summary->miss_p95_m);
    if (summary->walk_ins)
        g_string_append_printf(
            text, " Someone walked in on %d, and the vehicle sank at most %.2f m more.",
            summary->walk_ins, summary->sink_max_m);
    return g_string_free(text, FALSE);
}
