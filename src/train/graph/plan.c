#include "train/graph/plan.h"

#include <glib.h>

static bool is_filter(const graph_node *node)
{
    return node->op == GRAPH_CONV || node->op == GRAPH_LINEAR;
}

plan *plan_create(const graph *net, bridge_type type)
{
    plan *steps = g_new0(plan, net->node_count);
    for (int i = 0; i < net->node_count; i++) {
        steps[i].type = type;
        for (int j = 0; j < net->nodes[i].source_count; j++) {
            steps[net->nodes[i].sources[j]].readers++;
            steps[net->nodes[i].sources[j]].last_reader = i;
        }
    }
    /* bfloat16 has 8 bits, too few for a box or an angle. So float32 runs from each output back to
     * the filter that made it. */
    for (int i = 0; i < net->output_count; i++) {
        plan *step = &steps[net->outputs[i].node];
        *step = (plan){BRIDGE_FLOAT32, step->readers + 1, net->node_count};
    }
    for (int i = net->node_count - 1; i >= 0; i--)
        if (steps[i].type == BRIDGE_FLOAT32 && !is_filter(&net->nodes[i]))
            for (int j = 0; j < net->nodes[i].source_count; j++)
                steps[net->nodes[i].sources[j]].type = BRIDGE_FLOAT32;
    return steps;
}
