#include "train/graph/state.h"

#include "train/graph/process.h"

#include <glib.h>
#include <math.h>

static bool holds_buffers(engine_part part)
{
    return part == ENGINE_BUFFERS || part == ENGINE_AVERAGED_BUFFERS;
}

static bridge_shape shape_of(const graph_tensor *tensor)
{
    if (tensor->rank == 4)
        return (bridge_shape){tensor->sides[0], tensor->sides[1], tensor->sides[2],
                              tensor->sides[3]};
    if (tensor->rank == 2)
        return (bridge_shape){tensor->sides[0], tensor->sides[1], 1, 1};
    return (bridge_shape){1, (int64_t)tensor->count, 1, 1};
}

engine_part state_part_of(const graph_tensor *tensor, bool averaged)
{
    if (graph_tensor_trains(tensor))
        return averaged ? ENGINE_AVERAGED_WEIGHTS : ENGINE_WEIGHTS;
    return averaged ? ENGINE_AVERAGED_BUFFERS : ENGINE_BUFFERS;
}

bridge_tensor state_view(engine *runner, engine_part part, int tensor)
{
    return bridge_view(runner->torch, runner->parts[part], runner->offsets[tensor],
                       shape_of(&runner->net->tensors[tensor]));
}

static bridge_tensor span(engine *runner, engine_part part, size_t offset, size_t count)
{
    return bridge_view(runner->torch, runner->parts[part], offset,
                       (bridge_shape){1, (int64_t)count, 1, 1});
}

static bridge_tensor whole(engine *runner, engine_part part)
{
    return span(runner, part, 0, engine_part_size(runner, part));
}

static bridge_tensor borrow_part(engine *runner, engine_part part, const float *values)
{
    const bridge_shape shape = {1, (int64_t)engine_part_size(runner, part), 1, 1};
    return bridge_borrow(runner->torch, values, shape, true);
}

static bridge_tensor borrow_tensor(engine *runner, const graph_tensor *tensor)
{
    return bridge_borrow(runner->torch, tensor->values, shape_of(tensor), false);
}

/* Ends a call, and lets go of the tensors that it made since `mark`. */
static alight_status finish(engine *runner, bridge_tensor mark, alight_error *error)
{
    bridge_release_after(runner->torch, mark);
    return bridge_status(runner->torch, error);
}

/* Each tensor starts on a line of the cache; GPU kernels also ask for such addresses. */
static size_t place(size_t *end, size_t count)
{
    const size_t line = 16, offset = *end;
    *end += (count + line - 1) / line * line;
    return offset;
}

void state_create(engine *runner)
{
    const graph *net = runner->net;
    runner->offsets = g_new0(size_t, net->tensor_count);
    for (int i = 0; i < net->tensor_count; i++)
        if (graph_tensor_trains(&net->tensors[i]) && net->tensors[i].decays)
            runner->offsets[i] = place(&runner->weight_count, net->tensors[i].count);
    runner->decaying_count = runner->weight_count;
    for (int i = 0; i < net->tensor_count; i++) {
        if (!graph_tensor_trains(&net->tensors[i]))
            runner->offsets[i] = place(&runner->buffer_count, net->tensors[i].count);
        else if (!net->tensors[i].decays)
            runner->offsets[i] = place(&runner->weight_count, net->tensors[i].count);
    }

    for (int part = 0; part < ENGINE_PART_COUNT; part++) {
        runner->parts[part] = bridge_zeros(runner->torch, engine_part_size(runner, part));
        process_advise_heap();
    }
    runner->last_lasting = bridge_newest(runner->torch);
    for (int i = 0; i < net->tensor_count; i++)
        bridge_copy(runner->torch, state_view(runner, state_part_of(&net->tensors[i], false), i),
                    borrow_tensor(runner, &net->tensors[i]));
    bridge_copy(runner->torch, runner->parts[ENGINE_AVERAGED_WEIGHTS],
                runner->parts[ENGINE_WEIGHTS]);
    bridge_copy(runner->torch, runner->parts[ENGINE_AVERAGED_BUFFERS],
                runner->parts[ENGINE_BUFFERS]);
}

size_t engine_part_size(const engine *runner, engine_part part)
{
    return holds_buffers(part) ? runner->buffer_count : runner->weight_count;
}

/* Makes a part fit to be read. */
static void settle(engine *runner, engine_part part)
{
    if (part == ENGINE_GRADIENTS && !runner->has_gradients)
        bridge_clear(runner->torch, runner->parts[part]);
}

alight_status engine_get(engine *runner, engine_part part, float *values, alight_error *error)
{
    const bridge_tensor mark = bridge_newest(runner->torch);
    settle(runner, part);
    bridge_copy(runner->torch, borrow_part(runner, part, values), whole(runner, part));
    return finish(runner, mark, error);
}

alight_status engine_set(engine *runner, engine_part part, const float *values, alight_error *error)
{
    const bridge_tensor mark = bridge_newest(runner->torch);
    if (part == ENGINE_GRADIENTS)
        runner->has_gradients = true;
    bridge_copy(runner->torch, whole(runner, part), borrow_part(runner, part, values));
    return finish(runner, mark, error);
}

alight_status engine_store_part(engine *runner, engine_part part, graph *net, alight_error *error)
{
    const bridge_tensor mark = bridge_newest(runner->torch);
    settle(runner, part);
    for (int i = 0; i < runner->net->tensor_count; i++)
        if (graph_tensor_trains(&runner->net->tensors[i]) != holds_buffers(part))
            bridge_copy(runner->torch, borrow_tensor(runner, &net->tensors[i]),
                        state_view(runner, part, i));
    return finish(runner, mark, error);
}

alight_status engine_store(engine *runner, bool averaged, graph *net, alight_error *error)
{
    const engine_part weights = averaged ? ENGINE_AVERAGED_WEIGHTS : ENGINE_WEIGHTS;
    const engine_part buffers = averaged ? ENGINE_AVERAGED_BUFFERS : ENGINE_BUFFERS;
    const alight_status status = engine_store_part(runner, weights, net, error);
    return status == ALIGHT_OK ? engine_store_part(runner, buffers, net, error) : status;
}

static void update_span(engine *runner, size_t offset, size_t count, const engine_update *update,
                        double shrink)
{
    if (count == 0)
        return;
    const bridge_pair weights = {span(runner, ENGINE_WEIGHTS, offset, count),
                                 span(runner, ENGINE_GRADIENTS, offset, count)};
    bridge_adam(runner->torch, weights, span(runner, ENGINE_FIRST_MOMENTS, offset, count),
                span(runner, ENGINE_SECOND_MOMENTS, offset, count), update, shrink);
}

static void update_with_muon(engine *runner, const engine_update *update, double shrink)
{
    const int fewest_rows = 16;
    for (int i = 0; i < runner->net->tensor_count; i++) {
        const graph_tensor *tensor = &runner->net->tensors[i];
        if (!graph_tensor_trains(tensor) || !tensor->decays)
            continue;
        const bridge_pair weights = {state_view(runner, ENGINE_WEIGHTS, i),
                                     state_view(runner, ENGINE_GRADIENTS, i)};
        if (shape_of(tensor).samples < fewest_rows)
            update_span(runner, runner->offsets[i], tensor->count, update, shrink);
        else
            bridge_muon(runner->torch, weights, state_view(runner, ENGINE_FIRST_MOMENTS, i), update,
                        shrink, runner->type);
    }
}

alight_status engine_step(engine *runner, const engine_update *update, double *norm,
                          alight_error *error)
{
    const bridge_tensor mark = bridge_newest(runner->torch);
    settle(runner, ENGINE_GRADIENTS);
    *norm = sqrt(bridge_sum_of_squares(runner->torch, runner->parts[ENGINE_GRADIENTS]));
    if (isfinite(*norm)) {
        const double shrink = update->max_norm > 0 ? fmax(*norm / update->max_norm, 1) : 1;
        engine_update undecayed = *update;
        undecayed.weight_decay = 0;
        if (update->optimiser == ENGINE_MUON)
            update_with_muon(runner, update, shrink);
        else
            update_span(runner, 0, runner->decaying_count, update, shrink);
        update_span(runner, runner->decaying_count, runner->weight_count - runner->decaying_count,
                    &undecayed, shrink);
    }
    runner->has_gradients = runner->can_go_back = false;
    return finish(runner, mark, error);
}

alight_status engine_average(engine *runner, double keep, alight_error *error)
{
    const bridge_tensor *parts = runner->parts;
    bridge_blend(runner->torch, parts[ENGINE_AVERAGED_WEIGHTS], parts[ENGINE_WEIGHTS], keep);
    bridge_blend(runner->torch, parts[ENGINE_AVERAGED_BUFFERS], parts[ENGINE_BUFFERS], keep);
    return bridge_status(runner->torch, error);
}
