#include "evaluate/sweep/sentence.h"

#include "sim/targets/skeleton.h"

static const char *const places[REGION_COUNT] = {[REGION_LARGE] = "as large targets",
                                                 [REGION_SMALL] = "as small targets",
                                                 [REGION_NADIR] = "near nadir",
                                                 [REGION_EYE_LEVEL] = "at eye level"};

/* Never rounded to all or to none. */
static void append_share(GString *text, const sweep_score *score)
{
    const int percent = (int)lround(100.0 * score->hits / score->people);
    if (percent == 100 && score->hits < score->people)
        g_string_append(text, "over 99 %");
    else if (percent > 0)
        g_string_append_printf(text, "%d %%", percent);
    else
        g_string_append(text, score->hits ? "under 1 %" : "none");
}

/* Appends item `index` of `count` to a list such as "a, b and c". */
static void append_item(GString *text, const char *item, int index, int count)
{
    g_string_append_printf(text, "%s%s",
                           index == 0          ? ""
                           : index + 1 < count ? ", "
                                               : " and ",
                           item);
}

/* The first of the heights at all of which most are missed; `count` if there is none. */
static int blind_from(const sweep_score *by_height, int count)
{
    while (count > 0 && 2 * by_height[count - 1].hits < by_height[count - 1].people)
        count--;
    return count;
}

/* "squatting and prone people from 20 m up"; NULL if no pose is lost from just that height. */
static char *height_clause(const sweep_plan *plan, const int *from, int height)
{
    const orbit_axis *heights = &plan->grid.axes[ORBIT_HEIGHT_M];
    const int poses = plan->grid.axes[ORBIT_POSE].count;
    int count = 0;
    for (int pose = 0; pose < poses; pose++)
        count += from[pose] == height;
    if (count == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int pose = 0, listed = 0; pose < poses; pose++) {
        g_autofree char *name = facet_text(plan, ORBIT_POSE, pose);
        if (from[pose] == height)
            append_item(text, name, listed++, count);
    }
    if (height == 0 && heights->count > 1)
        g_string_append(text, " people at every height");
    else
        g_string_append_printf(text,
                               heights->count > 1 ? " people from %g m up" : " people at %g m",
                               heights->values[height]);
    return g_string_free(text, FALSE);
}

static bool append_heights(GString *text, const sweep_plan *plan, const sweep_score *by_height)
{
    const int heights = plan->grid.axes[ORBIT_HEIGHT_M].count;
    int from[POSE_COUNT] = {0};
    for (int pose = 0; pose < plan->grid.axes[ORBIT_POSE].count; pose++)
        from[pose] = blind_from(by_height + pose * heights, heights);
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (int height = heights - 1; height >= 0; height--) {
        char *clause = height_clause(plan, from, height);
        if (clause)
            g_ptr_array_add(clauses, clause);
    }
    g_string_append(text, clauses->len ? "; it misses most " : "");
    for (int i = 0; i < (int)clauses->len; i++) {
        g_string_append(text, i == 0 ? "" : i + 1 < (int)clauses->len ? ", most " : ", and most ");
        g_string_append(text, clauses->pdata[i]);
    }
    return clauses->len > 0;
}

static void append_weakest_region(GString *text, const sweep_plan *plan,
                                  const sweep_score *by_region)
{
    const sweep_score *weakest = NULL;
    int filled = 0;
    for (int i = 0; i < plan->grid.axes[ORBIT_POSE].count * REGION_COUNT; i++) {
        const sweep_score *score = &by_region[i];
        filled += score->people > 0;
        if (score->people &&
            (!weakest || (long)score->hits * weakest->people < (long)weakest->hits * score->people))
            weakest = score;
    }
    if (filled < 2)
        return;
    const int group = (int)(weakest - by_region);
    g_autofree char *pose = facet_text(plan, ORBIT_POSE, group / REGION_COUNT);
    g_string_append_printf(text, "; it is weakest on %s people %s, where it finds ", pose,
                           places[group % REGION_COUNT]);
    append_share(text, weakest);
}

char *sentence_about(const sweep_plan *plan, const sweep_score *all, const sweep_score *by_height,
                     const sweep_score *by_region)
{
    GString *text = g_string_new("finds ");
    if (all->hits == 0 || all->hits == all->people) {
        g_string_append(text, all->hits ? "the person in every view" : "no one");
    } else {
        append_share(text, all);
        g_string_append(text, " of people");
        if (!append_heights(text, plan, by_height))
            append_weakest_region(text, plan, by_region);
    }
    if (all->false_alarms > all->hits && all->hits > 0)
        g_string_append(text, "; most of what it reports is false");
    g_string_append_c(text, '.');
    return g_string_free(text, FALSE);
}
