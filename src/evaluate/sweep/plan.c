#include "evaluate/sweep/plan.h"

#include "input/files.h"
#include "input/numbers.h"
#include "sim/targets/person.h"

const char *const sweep_preset_names[] = {"varied", "paper", NULL};

const sweep_axis sweep_axes[ORBIT_AXES] = {
    [ORBIT_CHARACTER] = {"character", "character", NULL, 0, SWEEP_MAX_VALUES - 1},
    [ORBIT_POSE] = {"pose", "pose", NULL, 0, POSE_COUNT - 1},
    [ORBIT_SUN_DEG] = {"sun", "sun_elevation_deg", "°", 0, 90},
    [ORBIT_HEIGHT_M] = {"height", "height_m", " m", 0.5, 500},
    [ORBIT_RADIUS_M] = {"radius", "radius_m", " m", 0, 100},
    [ORBIT_BEARING_DEG] = {"bearing", "bearing_deg", "°", -360, 360}};

/* Takes the values, which are the plan's from then on. */
static void set_axis(sweep_plan *plan, orbit_coordinate axis, const double *values, int count)
{
    g_free((void *)plan->grid.axes[axis].values);
    plan->grid.axes[axis] = (orbit_axis){.count = count, .values = values};
}

sweep_plan plan_new(sweep_preset preset)
{
    const recipe_preset published = orbit_preset(&orbit_published);
    sweep_plan plan = {.grid = orbit_published,
                       .seed = synth_defaults().seed,
                       .width_px = published.width_px,
                       .height_px = published.height_px};
    if (preset == SWEEP_VARIED) {
        plan.grid.axes[ORBIT_BEARING_DEG] = (orbit_axis){.first = 0, .step = 45, .count = 8};
        plan.grid.off_centre = 1;
        plan.empty_share = 0.1;
    }
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++) {
        const orbit_axis steps = plan.grid.axes[axis];
        double *values = g_new(double, steps.count);
        for (int i = 0; i < steps.count; i++)
            values[i] = orbit_value(&steps, i);
        set_axis(&plan, axis, values, steps.count);
    }
    return plan;
}

void plan_clear(sweep_plan *plan)
{
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++)
        set_axis(plan, axis, NULL, 0);
    g_clear_pointer(&plan->shots, g_free);
}

/* NULL for a value that has no name. */
static const char *name_of(orbit_coordinate axis, int value)
{
    if (axis == ORBIT_POSE && value < POSE_COUNT)
        return pose_name((pose_kind)value);
    return axis == ORBIT_CHARACTER && value < LOOK_CHARACTERS ? look_character(value).name : NULL;
}

double plan_value_of(orbit_coordinate axis, const char *text)
{
    for (int i = 0; name_of(axis, i); i++)
        if (g_ascii_strcasecmp(text, name_of(axis, i)) == 0)
            return i;
    const double value = axis == ORBIT_POSE ? NAN : text_number(text);
    return sweep_axes[axis].unit || (value >= 0 && value == rint(value)) ? value : NAN;
}

char *plan_value_text(orbit_coordinate axis, double value)
{
    const char *name = name_of(axis, (int)value);
    return name ? g_strdup(name) : g_strdup_printf("%g", value);
}

json_t *plan_value_json(orbit_coordinate axis, double value)
{
    if (sweep_axes[axis].unit)
        return json_real(value);
    g_autofree char *text = plan_value_text(axis, value);
    return json_string(text);
}

char *plan_choices(orbit_coordinate axis)
{
    const sweep_axis *about = &sweep_axes[axis];
    if (about->unit)
        return g_strdup_printf("numbers from %g to %g", about->least, about->most);
    GString *text = g_string_new(NULL);
    for (int i = 0; name_of(axis, i); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", name_of(axis, i));
    if (axis == ORBIT_CHARACTER)
        g_string_append_printf(text, ", or %d to %g for random people", LOOK_CHARACTERS,
                               about->most);
    return g_string_free(text, FALSE);
}

/* Appends one value or range. */
static alight_status read_item(orbit_coordinate axis, const char *item, GArray *values,
                               alight_error *error)
{
    const sweep_axis *about = &sweep_axes[axis];
    g_auto(GStrv) parts = g_strsplit(item, ":", 3);
    const guint count = g_strv_length(parts);
    const double first = count ? plan_value_of(axis, g_strstrip(parts[0])) : NAN;
    const double last = count > 1 ? plan_value_of(axis, g_strstrip(parts[1])) : first;
    const double step = count > 2 ? plan_value_of(axis, parts[2]) : 1;
    if (!(first >= about->least && first <= about->most && last <= about->most)) {
        g_autofree char *choices = plan_choices(axis);
        return REFUSE(error, "--%s has \"%.30s\"; give %s, parted by commas", about->option, item,
                      choices);
    }
    if (last < first || !(step > 0) || (count == 2 && about->unit))
        return REFUSE(error, "--%s has \"%.30s\"; give a rising range as FIRST:LAST:STEP",
                      about->option, item);
    const double steps = floor((last - first) / step + 1e-9);
    if (values->len + steps >= SWEEP_MAX_VALUES)
        return REFUSE(error, "--%s has over %d values; take longer steps", about->option,
                      SWEEP_MAX_VALUES);
    for (int i = 0; i <= (int)steps; i++) {
        /* Rounded, so that a value is the same however it was reached. */
        double thousandths = round(1000 * (first + step * i));
        if (axis == ORBIT_BEARING_DEG)
            thousandths = fmod(thousandths + 360000, 360000);
        const double value = fabs(thousandths) / 1000;
        g_array_append_val(values, value);
    }
    return ALIGHT_OK;
}

static int compare_values(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

alight_status plan_read_axis(sweep_plan *plan, orbit_coordinate axis, const char *text,
                             alight_error *error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_auto(GStrv) items = g_strsplit(*text ? text : " ", ",", -1);
    for (char **item = items; *item; item++)
        if (read_item(axis, *item, values, error))
            return ALIGHT_BAD_INPUT;
    g_array_sort(values, compare_values);
    double *sorted = g_new(double, values->len);
    int count = 0;
    for (guint i = 0; i < values->len; i++)
        if (count == 0 || sorted[count - 1] != g_array_index(values, double, i))
            sorted[count++] = g_array_index(values, double, i);
    set_axis(plan, axis, sorted, count);
    return ALIGHT_OK;
}

synth_options plan_synth_options(const sweep_plan *plan, const recipe_preset *preset)
{
    synth_options options = synth_defaults();
    options.recipe = recipe_people.name;
    options.own_preset = preset;
    options.world = plan->world;
    options.seed = plan->seed;
    options.width_px = plan->width_px;
    options.height_px = plan->height_px;
    options.quality = plan->quality;
    options.fov_deg = (recipe_range){plan->grid.fov_deg, plan->grid.fov_deg};
    return options;
}

/* Steps of the golden ratio spread evenly over any part of the grid, and keep time with no axis. */
static void list_shots(sweep_plan *plan)
{
    plan->shots = g_new(sweep_shot, 2 * (gsize)plan->view_count);
    for (int view = 0; view < plan->view_count; view++) {
        plan->shots[plan->frame_count++] = (sweep_shot){view, false};
        if ((uint32_t)view * 0x9e3779b9U * 0x1p-32 < plan->empty_share)
            plan->shots[plan->frame_count++] = (sweep_shot){view, true};
    }
}

alight_status plan_settle(sweep_plan *plan, alight_error *error)
{
    const orbit_grid *grid = &plan->grid;
    double views = 1;
    for (int i = 0; i < ORBIT_AXES; i++)
        views *= grid->axes[i].count;
    if (views > SWEEP_MAX_VIEWS)
        return REFUSE(error, "the grid has %.0f views, and the most is %d; take longer steps",
                      views, SWEEP_MAX_VIEWS);
    if (grid->axes[ORBIT_HEIGHT_M].values[0] < 2.5 && grid->axes[ORBIT_RADIUS_M].values[0] < 1.5)
        return REFUSE(error, "the camera would touch the person; keep --height from 2.5 m, or "
                             "--radius from 1.5 m");
    if (!(grid->off_centre >= 0 && grid->off_centre <= 1))
        return REFUSE(error, "--off-centre is %g; give 0 to 1", grid->off_centre);
    if (!(plan->empty_share >= 0 && plan->empty_share <= 1))
        return REFUSE(error, "--empty is %g; give a share from 0 to 1", plan->empty_share);
    if (!(fabs(grid->sun_azimuth_deg) <= 360))
        return REFUSE(error, "--sun-bearing is %g; give -360 to 360", grid->sun_azimuth_deg);

    const recipe_preset own = orbit_preset(grid), *preset = NULL;
    const sim_recipe *recipe = NULL;
    synth_options options = plan_synth_options(plan, &own);
    if (synth_resolve(&options, &recipe, &preset, error))
        return ALIGHT_BAD_INPUT;
    plan->world = options.world;
    plan->view_count = (int)views;
    list_shots(plan);
    return ALIGHT_OK;
}

json_t *plan_describe(const sweep_plan *plan)
{
    json_t *settings =
        json_pack("{ss sI s[ii] ss sf sf sf sf}", "world", plan->world ? plan->world : "desert",
                  "seed", (json_int_t)plan->seed, "size", plan->width_px, plan->height_px,
                  "quality", quality_names[plan->quality], "fov_deg", plan->grid.fov_deg,
                  "sun_bearing_deg", plan->grid.sun_azimuth_deg, "off_centre",
                  plan->grid.off_centre, "empty", plan->empty_share);
    for (orbit_coordinate axis = 0; axis < ORBIT_AXES; axis++) {
        const orbit_axis *steps = &plan->grid.axes[axis];
        json_t *values = json_array();
        for (int i = 0; i < steps->count; i++)
            json_array_append_new(values, plan_value_json(axis, steps->values[i]));
        json_object_set_new(settings, sweep_axes[axis].key, values);
    }
    return settings;
}
