#include "train/loop/network.h"

#include "infer/cells.h"
#include "infer/keys.h"
#include "input/files.h"
#include "run/scratch.h"
#include "train/weights/weights.h"

static alight_status load_parent(const train_run *run, int backbone_end, alight_error *error)
{
    const char *listed = safetensors_metadata(run->parent, KEY_NAMES);
    json_auto_t *names = listed ? json_loads(listed, 0, NULL) : NULL;
    g_autofree const char **old_classes = SCRATCH(const char *, json_array_size(names) + 1);
    for (size_t i = 0; i < json_array_size(names); i++)
        old_classes[i] = json_string_value(json_array_get(names, i));
    const bool does_all = run->architecture->task == ALIGHT_TASK_ALL;
    const bool detects = does_all || run->architecture->task == ALIGHT_TASK_DETECT;
    const weights_classes classes = {does_all ? CELL_FIRST_CLASS : NET_BOX_FIELDS, old_classes,
                                     task_class_names(run->task)};
    weights_tally tally;
    if (weights_load_model(run->net, backbone_end, run->parent, detects ? &classes : NULL, &tally,
                           error))
        return file_blame(run->settings.from, error);
    for (const char **name = old_classes; detects && *name; name++)
        if (!g_strv_contains(classes.of_graph, *name))
            run_note(run, "The data has no \"%.60s\", so the new model will find none.", *name);
    if (detects)
        run_note(run, "Fine-tuning %s; classes kept: %d, new: %d.", run->settings.from,
                 tally.classes_kept, run->shape.class_count - tally.classes_kept);
    else
        run_note(run, "Fine-tuning %s; tensors kept: %d, new: %d.", run->settings.from,
                 tally.loaded, tally.fresh);
    return ALIGHT_OK;
}

static alight_status load_weights(const train_run *run, int backbone_end, alight_error *error)
{
    const char *source = run->settings.weights;
    graph_initialise(run->net, (uint64_t)run->settings.seed);
    if (run->parent)
        return load_parent(run, backbone_end, error);
    if (!source || g_ascii_strcasecmp(source, "none") == 0)
        return ALIGHT_OK;
    if (!run->architecture->imagenet)
        return REFUSE(error,
                      "%s has no ImageNet backbone for --weights; give --from for an Alight "
                      "model",
                      run->settings.arch);
    source = g_ascii_strcasecmp(source, "imagenet") == 0 ? run->architecture->imagenet : source;
    run_note(run, "Starting from %s (--weights none starts at random).", source);
    return weights_load_backbone(run->net, backbone_end, source, error);
}

/* A layer's name, or the start of several names, such as "layer2". */
static int last_node_named(const graph *net, const char *name)
{
    const size_t length = strlen(name);
    for (int i = net->node_count - 1; i >= 0; i--)
        if (g_str_has_prefix(net->nodes[i].name, name) && strchr(".", net->nodes[i].name[length]))
            return i;
    return GRAPH_NONE;
}

static alight_status freeze(graph *net, const char *name, int backbone_end, alight_error *error)
{
    const int last =
        g_ascii_strcasecmp(name, "backbone") == 0 ? backbone_end : last_node_named(net, name);
    if (last == GRAPH_NONE)
        return REFUSE(error,
                      "--freeze is \"%.60s\", which names no layer; give backbone, or a name "
                      "such as %s",
                      name, net->tensors[net->tensor_count / 2].name);
    graph_freeze_through(net, last);
    if (graph_trainable_count(net) == 0)
        return REFUSE(error, "--freeze %.60s leaves nothing to train; give an earlier layer", name);
    return ALIGHT_OK;
}

engine_options network_engine_options(const train_run *run)
{
    const char *device = run->settings.device, *precision = run->settings.precision;
    return (engine_options){.device = g_str_equal(device, "cpu")    ? ENGINE_CPU
                                      : g_str_equal(device, "cuda") ? ENGINE_CUDA
                                                                    : ENGINE_ANY_DEVICE,
                            .gpu = run->ranks->local_rank,
                            .precision = g_str_equal(precision, "fp32")   ? ENGINE_FLOAT32
                                         : g_str_equal(precision, "bf16") ? ENGINE_BFLOAT16
                                                                          : ENGINE_FASTEST,
                            .threads = run->threads,
                            .seed = (uint64_t)run->settings.seed};
}

alight_status network_prepare(train_run *run, alight_error *error)
{
    net_options *shape = &run->shape;
    settings_size(&run->settings, &shape->width_px, &shape->height_px);
    shape->class_count = (int)g_strv_length((char **)task_class_names(run->task));
    shape->camera_angle = run->settings.camera_angle;
    task_target(run->task, &shape->target_mean, &shape->target_scale);
    int backbone_end = GRAPH_NONE;
    run->net = net_build(run->architecture, shape, &backbone_end, error);
    if (!run->net ||
        (run->settings.freeze && freeze(run->net, run->settings.freeze, backbone_end, error)))
        return ALIGHT_BAD_INPUT;
    const engine_options options = network_engine_options(run);
    alight_status status =
        run_has(run, RUN_CHECKPOINT) ? ALIGHT_OK : load_weights(run, backbone_end, error);
    status = status ? status : engine_create(run->net, &options, &run->runner, error);
    if (status == ALIGHT_OK)
        run->machine = run->ranks->count == 1 ? g_strdup(engine_description(run->runner))
                                              : g_strdup_printf("%d ranks of %s", run->ranks->count,
                                                                engine_description(run->runner));
    return status;
}
