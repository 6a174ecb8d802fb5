/* Weights by their name on the Hugging Face hub. */
#ifndef ALIGHT_TRAIN_WEIGHTS_HUB_H
#define ALIGHT_TRAIN_WEIGHTS_HUB_H

#include <alight/alight.h>

/* OWNER/MODEL, as the hub spells them, and not the name of a weights file. */
bool hub_is_name(const char *text);

/* The path of that model's model.safetensors, to be freed with g_free; NULL on failure. It is taken
 * from the hub's own cache or from Alight's, or else downloaded into Alight's. Honours HF_ENDPOINT,
 * HF_HUB_OFFLINE, HF_HUB_CACHE, HF_HOME and XDG_CACHE_HOME. */
char *hub_fetch(const char *name, alight_error *error);

#endif
