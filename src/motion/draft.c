#include "motion/draft.h"

static void align_pictures(sheet_draft *d, int part)
{
    (void)part;
    parallax_align(&d->parallax);
}

static void sweep_downward(sheet_draft *d, int part)
{
    sweep_down(&d->parallax.search, &d->parallax.sweep, part);
}

static void sweep_upward(sheet_draft *d, int part)
{
    (void)part;
    sweep_up(&d->parallax.search, &d->parallax.sweep, d->parallax.rises);
}

static void refine_relief(sheet_draft *d, int part)
{
    parallax_refine(&d->parallax, part);
}

static void find_regions(sheet_draft *d, int part)
{
    const relief *ground = &d->layer.ground;
    facet_set *faces = &d->layer.faces;
    faces->count = part == 0 ? regions_find(ground, d->lengths.flatness, &d->regions, faces->labels)
                             : regions_split(ground, &d->regions, faces->labels, faces->count);
}

static void measure_facets(sheet_draft *d, int part)
{
    (void)part;
    sheet *layer = &d->layer;
    facets_measure(&layer->ground, &d->parallax.task.view, d->lengths, &d->regions, &layer->faces);
    polish_list_blocks(layer->ground.grid, &layer->faces, &d->blocks);
}

static void sharpen_facets(sheet_draft *d, int part)
{
    const polish_task task = {d->parallax.new_image, d->layer.ground.grid, &d->parallax.task.optics,
                              d->history};
    polish_facets(&task, &d->blocks, part, &d->layer.faces);
}

/* Costs are in proportion to each other only: about microseconds, for 640x480 on a desktop core. */
static const struct {
    void (*run)(sheet_draft *, int part);
    int part, cost;
} stages[] = {
    {align_pictures, 0, 500}, {sweep_downward, 0, 200}, {sweep_downward, 1, 250},
    {sweep_downward, 2, 250}, {sweep_upward, 0, 125},   {refine_relief, 0, 450},
    {refine_relief, 1, 400},  {refine_relief, 2, 475},  {find_regions, 0, 450},
    {find_regions, 1, 200},   {measure_facets, 0, 275}, {sharpen_facets, 0, 200},
    {sharpen_facets, 1, 200}, {sharpen_facets, 2, 200},
};

enum {
    STAGE_COUNT = sizeof stages / sizeof *stages,
    READING_COST = 600 /* of the search for sites, in the frame that completes a sheet */
};

_Static_assert(SWEEP_PARTS == 3 && REFINEMENTS == 3 && POLISH_PARTS == 3, "list every part");

void sheet_draft_start(sheet_draft *draft, const parallax_task *task, facet_lengths lengths,
                       const key_history *history, int slices)
{
    draft->slices_left = slices;
    draft->next_stage = 0;
    draft->lengths = lengths;
    draft->history = history;
    parallax_start(&draft->parallax, task, &draft->layer.ground);
}

bool sheet_draft_advance(sheet_draft *draft, bool finish)
{
    int budget = READING_COST;
    for (int i = draft->next_stage; i < STAGE_COUNT; i++)
        budget += stages[i].cost;
    draft->slices_left = finish ? 0 : draft->slices_left - 1;
    budget /= draft->slices_left + 1;
    for (int i = draft->next_stage; i < STAGE_COUNT && 2 * budget >= stages[i].cost; i++) {
        stages[i].run(draft, stages[i].part);
        budget -= stages[i].cost;
        draft->next_stage++;
    }
    return draft->slices_left == 0;
}
