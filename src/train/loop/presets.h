/* Each architecture's published settings, and ours where its paper is silent. */
#ifndef ALIGHT_TRAIN_LOOP_PRESETS_H
#define ALIGHT_TRAIN_LOOP_PRESETS_H

#include "train/loop/settings.h"
#include "train/nets/nets.h"

train_settings preset_settings(const net_architecture *architecture);

/* The shares for data that has no split of its own. */
const char *preset_split(const char *arch);

/* "detect", "slope" or "height" */
const char *preset_task(const net_architecture *architecture);

#endif
