#include "motion/history.h"

#include <string.h>

void history_advance(key_history *history, grey old_detail, rigid old_from_new)
{
    past_key *added = &history->keys[history->next];
    memcpy(added->pixels, old_detail.pixels, (size_t)old_detail.width_px * old_detail.height_px);
    added->detail = (grey){added->pixels, old_detail.width_px, old_detail.height_px};
    added->past_from_key = rigid_identity();
    history->next = (history->next + 1) % HISTORY_KEYS;
    history->count = min_int(history->count + 1, HISTORY_KEYS);
    for (int i = 0; i < HISTORY_KEYS; i++)
        history->keys[i].past_from_key = rigid_mul(history->keys[i].past_from_key, old_from_new);
}
