#include "evaluate/sweep/gate.h"

#include "input/files.h"
#include "input/numbers.h"

static const struct {
    const char *word, *key;
    size_t offset;
} figures[] = {{"ap50", "ap50", offsetof(sweep_score, ap50)},
               {"ap", "ap50", offsetof(sweep_score, ap50)},
               {"ap50-95", "ap50_95", offsetof(sweep_score, ap50_95)},
               {"detection-rate", "detection_rate", offsetof(sweep_score, detection_rate)},
               {"recall", "detection_rate", offsetof(sweep_score, detection_rate)},
               {"precision", "precision", offsetof(sweep_score, precision)}};

/* A term such as size>=12. */
typedef struct {
    const char *name, *value;
    bool below, equal, above; /* what it admits */
} term;

typedef struct {
    requirement *wanted;
    const sweep_plan *plan;
    const sweep_model *models;
    int model_count;
    alight_error *error;
} reading;

/* In any letter case, and with a hyphen, an underscore or a space between words. */
static bool is_word(const char *typed, const char *word)
{
    for (; *typed && *word; typed++, word++)
        if (g_ascii_tolower(*typed) != *word && !(strchr("-_ ", *typed) && strchr("-_ ", *word)))
            return false;
    return *typed == *word;
}

static bool admits(const term *part, double value, double limit)
{
    return value < limit ? part->below : value > limit ? part->above : part->equal;
}

static bool is_plain(const term *part)
{
    return !part->below && !part->above;
}

static alight_status read_bound(const reading *state, size_t figure, const term *part)
{
    requirement *wanted = state->wanted;
    const bool percent = g_str_has_suffix(part->value, "%");
    g_autofree char *number = g_strndup(part->value, strlen(part->value) - percent);
    if (wanted->figure)
        return REFUSE(state->error, "has two bounds; give each a --require of its own");
    wanted->figure = figures[figure].key;
    wanted->offset = figures[figure].offset;
    wanted->bound = text_number(number) / (percent ? 100 : 1);
    wanted->strict = !part->equal;
    return part->below || !(wanted->bound >= 0 && wanted->bound <= 1)
               ? REFUSE(state->error, "give a least value from 0 to 1, such as %s>=0.5",
                        figures[figure].word)
               : ALIGHT_OK;
}

static alight_status read_size(const reading *state, const term *part)
{
    requirement *wanted = state->wanted;
    const double span_px = text_number(part->value);
    if (is_plain(part) || isnan(span_px))
        return REFUSE(state->error, "limit the size in pixels, such as size>=12 or size<32");
    const double edge_px =
        part->equal ? span_px : nextafter(span_px, part->above ? INFINITY : -INFINITY);
    wanted->least_px = fmax(wanted->least_px, part->above ? edge_px : 0);
    wanted->most_px = fmin(wanted->most_px, part->below ? edge_px : INFINITY);
    return ALIGHT_OK;
}

static alight_status read_model(const reading *state, const term *part)
{
    bool any = false;
    for (int i = 0; i < state->model_count; i++) {
        state->wanted->skips_model[i] |= !g_str_equal(part->value, state->models[i].name);
        any |= !state->wanted->skips_model[i];
    }
    return any && is_plain(part) ? ALIGHT_OK
                                 : REFUSE(state->error, "name one of the models, such as model=%s",
                                          state->models[0].name);
}

static int region_named(const char *text)
{
    int region = REGION_COUNT - 1;
    while (region >= 0 && !is_word(text, region_names[region]))
        region--;
    return region;
}

static alight_status read_each(const reading *state, facet which)
{
    facet_list *each = &state->wanted->each;
    if (facets_index_in(state->plan, each, 0, which) < 0)
        each->of[each->count++] = which;
    return ALIGHT_OK;
}

static alight_status read_region(const reading *state, const term *part)
{
    if (is_plain(part) && is_word(part->value, "each"))
        return read_each(state, FACET_REGION);
    const int region = region_named(part->value);
    if (region < 0 || !is_plain(part))
        return REFUSE(state->error,
                      "give region=nadir, eye-level, large-target, small-target or each");
    for (int i = 0; i < REGION_COUNT; i++)
        state->wanted->skips[FACET_REGION][i] |= i != region;
    return ALIGHT_OK;
}

static alight_status read_axis(const reading *state, orbit_coordinate axis, const term *part)
{
    if (is_plain(part) && is_word(part->value, "each"))
        return read_each(state, (facet)axis);
    const double limit = plan_value_of(axis, part->value);
    if (isnan(limit) || (!sweep_axes[axis].unit && !is_plain(part))) {
        g_autofree char *choices = plan_choices(axis);
        return REFUSE(state->error, "%s takes each, or %s", sweep_axes[axis].option, choices);
    }
    const orbit_axis *steps = &state->plan->grid.axes[axis];
    for (int i = 0; i < steps->count; i++)
        state->wanted->skips[axis][i] |= !admits(part, steps->values[i], limit);
    return ALIGHT_OK;
}

/* A region, a pose or a character needs no name before it. */
static alight_status read_bare(const reading *state, const char *word)
{
    const term part = {.value = word, .equal = true};
    if (region_named(word) >= 0)
        return read_region(state, &part);
    for (orbit_coordinate axis = ORBIT_CHARACTER; axis <= ORBIT_POSE; axis++)
        if (g_ascii_isalpha(*word) && !isnan(plan_value_of(axis, word)))
            return read_axis(state, axis, &part);
    return REFUSE(
        state->error,
        "\"%.20s\" is no region, pose or character; write as in 'ap50>=0.5,nadir,size>=12', "
        "quotes included",
        word);
}

static alight_status read_term(const reading *state, char *text)
{
    char *sign = text + strcspn(text, "<>=");
    if (!*sign)
        return read_bare(state, g_strstrip(text));
    term part = {.below = *sign == '<', .above = *sign == '>'};
    part.equal = *sign == '=' || sign[1] == '=';
    part.value = g_strstrip(sign + 1 + (sign[1] == '='));
    *sign = '\0';
    part.name = g_strstrip(text);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (is_word(part.name, figures[i].word))
            return read_bound(state, i, &part);
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++)
        if (is_word(part.name, sweep_axes[axis].option))
            return read_axis(state, axis, &part);
    if (is_word(part.name, "region"))
        return read_region(state, &part);
    if (is_word(part.name, "size"))
        return read_size(state, &part);
    if (is_word(part.name, "model"))
        return read_model(state, &part);
    if (region_named(part.name) >= 0 && read_bare(state, part.name) == ALIGHT_OK)
        return read_bound(state, 0, &part); /* nadir>=0.5 */
    return REFUSE(
        state->error,
        "\"%.20s\" is unknown; bound ap50, ap50-95, detection-rate or precision, and choose by "
        "region, pose, sun, height, radius, bearing, character, size or model",
        part.name);
}

static alight_status read_terms(const reading *state)
{
    const requirement *wanted = state->wanted;
    g_auto(GStrv) terms = g_strsplit(wanted->text, ",", -1);
    for (char **text = terms; *text; text++)
        if (read_term(state, *text))
            return ALIGHT_BAD_INPUT;
    if (!wanted->figure)
        return REFUSE(state->error, "has no bound; add one, as in 'ap50>=0.5,nadir'");
    for (facet which = 0; which <= FACET_REGION; which++)
        if (!memchr(wanted->skips[which], false, (size_t)facet_value_count(state->plan, which)))
            return REFUSE(state->error, "no %s of this sweep fits it; widen it, or the grid",
                          which == FACET_REGION ? "region" : sweep_axes[which].option);
    return ALIGHT_OK;
}

alight_status requirement_read(requirement *wanted, const char *text, const sweep_plan *plan,
                               const sweep_model *models, int model_count, alight_error *error)
{
    *wanted = (requirement){.text = text, .least_px = NAN, .most_px = NAN};
    alight_error cause;
    if (read_terms(&(reading){wanted, plan, models, model_count, &cause}))
        return REFUSE(error, "--require \"%.48s\": %s", text, cause.message);
    return ALIGHT_OK;
}

static bool *choose_frames(const sweep_results *results, const requirement *wanted)
{
    bool *chosen = g_new(bool, results->plan->frame_count);
    for (int frame = 0; frame < results->plan->frame_count; frame++) {
        const double span_px = results->frames[frame].span_px;
        chosen[frame] =
            isnan(wanted->least_px) || (span_px >= wanted->least_px && span_px <= wanted->most_px);
        for (facet which = 0; which <= FACET_REGION; which++)
            chosen[frame] &= !wanted->skips[which][results_index(results, frame, which)];
    }
    return chosen;
}

/* False where other terms leave the value out, as in height=each,height<=20. */
static bool is_asked(const sweep_plan *plan, const requirement *wanted, int group)
{
    for (int i = 0; i < wanted->each.count; i++) {
        const facet which = wanted->each.of[i];
        if (wanted->skips[which][facets_index_in(plan, &wanted->each, group, which)])
            return false;
    }
    return true;
}

static void judge(const sweep_results *results, const requirement *wanted, GArray *checks)
{
    bool *chosen = choose_frames(results, wanted);
    g_auto(breakdown) split = results_split(results, wanted->each, chosen, false);
    g_free(chosen);
    for (int model = 0; model < results->model_count; model++)
        for (int group = 0; group < split.group_count; group++) {
            if (wanted->skips_model[model] || !is_asked(results->plan, wanted, group))
                continue;
            const sweep_score *score = breakdown_at(&split, model, group);
            const double value =
                score->people > 0 ? score_figure(score, wanted->offset).value : NAN;
            const gate_check check = {wanted,
                                      results->models[model].name,
                                      facets_label(results->plan, &wanted->each, group),
                                      score->people,
                                      value,
                                      wanted->strict ? value > wanted->bound
                                                     : value >= wanted->bound};
            g_array_append_val(checks, check);
        }
}

static void clear_check(void *check)
{
    g_free(((gate_check *)check)->where);
}

GArray *gate_judge(const sweep_results *results, const requirement *wanted, int count)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(gate_check));
    g_array_set_clear_func(checks, clear_check);
    for (int i = 0; i < count; i++)
        judge(results, &wanted[i], checks);
    return checks;
}

int gate_failures(const GArray *checks)
{
    int failures = 0;
    for (guint i = 0; i < checks->len; i++)
        failures += !g_array_index(checks, gate_check, i).passed;
    return failures;
}
