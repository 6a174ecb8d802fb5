#include "train/loop/presets.h"

#include "infer/model.h"

#include <glib.h>

typedef struct {
    const char *arch, *split;
    int epochs, epoch_steps, batch;
    double rate, beta1, average;
    const char *weights;
    double decay, clip; /* with a decay, the optimiser is Muon */
} preset;

/* The slope paper and the SSD7 paper give no rate. YOLOv7's momentum and average are its makers'.
 */
static const preset presets[] = {
    {"alight", "97/3", 30, 2000, 16, 1e-2, 0.9, 0.999, "none", 0.02, 10},
    {"confirmer", "95/5", 80, 0, 128, 2e-2, 0.9, 0.999, "none", 0.02, 10},
    {"ssd7", "80/20", 100, 1000, 16, 1e-3, 0.9, 0.999, "none", 0, 0},
    {"yolov7", "70/10/20", 300, 0, 16, 1e-2, 0.937, 0.9999, "none", 0, 0},
    {"yolov7-tiny", "70/10/20", 300, 0, 16, 1e-2, 0.937, 0.9999, "none", 0, 0},
    {"mlp", "70/10/20", 300, 0, 32, 1e-3, 0.9, 0.999, "none", 0, 0},
    {"vgg16", "70/10/20", 300, 0, 32, 1e-4, 0.9, 0.999, "none", 0, 0},
    {"convnext", "70/10/20", 300, 0, 32, 2e-4, 0.9, 0.999, "none", 0, 0},
    {"efficientnet", "70/10/20", 300, 0, 32, 1e-3, 0.9, 0.999, "none", 0, 0},
    {"resnet50", "80/20", 200, 0, 16, 5e-5, 0.9, 0.999, "imagenet", 0, 0},
};

static const preset *preset_of(const char *arch)
{
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        if (g_str_equal(presets[i].arch, arch))
            return &presets[i];
    g_error("the architecture %s has no preset", arch);
}

const char *preset_task(const net_architecture *architecture)
{
    return model_task_names[architecture->task];
}

train_settings preset_settings(const net_architecture *architecture)
{
    const preset *paper = preset_of(architecture->name);
    g_autofree char *size = g_strdup_printf("%dx%d", architecture->published.width_px,
                                            architecture->published.height_px);
    return (train_settings){.arch = architecture->name,
                            .task = preset_task(architecture),
                            .size = g_intern_string(size),
                            .weights = paper->weights,
                            .epochs = paper->epochs,
                            .epoch_steps = paper->epoch_steps,
                            .batch = paper->batch,
                            .crop_padding = architecture->task == ALIGHT_TASK_SLOPE ? 0.15 : 0,
                            .optimiser = paper->decay > 0 ? "muon" : "adam",
                            .weight_decay = paper->decay,
                            .clip = paper->clip,
                            .rate = paper->rate,
                            .beta1 = paper->beta1,
                            .schedule = "cosine",
                            .warmup = 0.03,
                            .final_rate = 0.01,
                            .average = paper->average,
                            .precision = "auto",
                            .device = "auto",
                            .checkpoint_steps = 1000,
                            .calibration = 128,
                            .cache_mb = 4000};
}

const char *preset_split(const char *arch)
{
    return preset_of(arch)->split;
}
