#include "evaluate/sweep/facets.h"

const char *const region_names[] = {"large target", "small target", "nadir", "eye level", NULL};

static const int band_starts_px[] = {0, 8, 12, 16, 24, 32, 48, 96};
enum { BAND_COUNT = G_N_ELEMENTS(band_starts_px) };

const char *facet_key(facet which)
{
    static const char *const others[] = {"region", "nadir", "size_px"};
    return which < ORBIT_AXES ? sweep_axes[which].key : others[which - ORBIT_AXES];
}

int facet_value_count(const sweep_plan *plan, facet which)
{
    static const int others[] = {REGION_COUNT, 2, BAND_COUNT};
    return which < ORBIT_AXES ? plan->grid.axes[which].count : others[which - ORBIT_AXES];
}

int facet_size_band(double span_px)
{
    int band = BAND_COUNT - 1;
    while (band > 0 && span_px < band_starts_px[band])
        band--;
    return band;
}

char *facet_text(const sweep_plan *plan, facet which, int index)
{
    g_assert(index >= 0);
    if (which < ORBIT_AXES)
        return plan_value_text((orbit_coordinate)which, plan->grid.axes[which].values[index]);
    if (which == FACET_REGION)
        return g_strdup(region_names[index]);
    if (which == FACET_NADIR)
        return g_strdup(index ? "inside" : "outside");
    return index + 1 < BAND_COUNT
               ? g_strdup_printf("%d to %d", band_starts_px[index], band_starts_px[index + 1])
               : g_strdup_printf("from %d", band_starts_px[index]);
}

int facets_group_count(const sweep_plan *plan, const facet_list *facets)
{
    int groups = 1;
    for (int i = 0; i < facets->count; i++)
        groups *= facet_value_count(plan, facets->of[i]);
    return groups;
}

int facets_index_in(const sweep_plan *plan, const facet_list *facets, int group, facet which)
{
    for (int i = facets->count - 1; i >= 0; i--) {
        const int values = facet_value_count(plan, facets->of[i]);
        if (facets->of[i] == which)
            return group % values;
        group /= values;
    }
    return -1;
}

char *facets_label(const sweep_plan *plan, const facet_list *facets, int group)
{
    GString *label = g_string_new(NULL);
    for (int i = 0; i < facets->count; i++) {
        const facet which = facets->of[i];
        g_autofree char *text =
            facet_text(plan, which, facets_index_in(plan, facets, group, which));
        g_string_append(label, i ? ", " : "");
        if (which < ORBIT_AXES && (sweep_axes[which].unit || g_ascii_isdigit(*text)))
            g_string_append_printf(label, "%s ", sweep_axes[which].option);
        g_string_append(label, text);
        if (which < ORBIT_AXES && sweep_axes[which].unit)
            g_string_append(label, sweep_axes[which].unit);
        else if (which > FACET_REGION)
            g_string_append(label, which == FACET_SIZE ? " px" : " nadir");
    }
    return g_string_free(label, FALSE);
}
