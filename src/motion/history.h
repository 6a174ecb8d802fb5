/* The last few key pictures, kept so that a small face can be measured over a long baseline. */
#ifndef ALIGHT_MOTION_HISTORY_H
#define ALIGHT_MOTION_HISTORY_H

#include "geometry/rigid.h"
#include "image/grey.h"

enum { HISTORY_KEYS = 6 };

typedef struct {
    grey detail; /* level 0; points into pixels */
    rigid past_from_key;
    uint8_t pixels[GREY_MAX_PIXELS];
} past_key;

typedef struct {
    int count, next;
    past_key keys[HISTORY_KEYS]; /* a ring */
} key_history;

/* Copies the key that is being left behind, and makes the new one the reference. */
void history_advance(key_history *history, grey old_detail, rigid old_from_new);

/* 0 is the key before the current one; age is less than count. */
static inline const past_key *history_key(const key_history *history, int age)
{
    return &history->keys[(history->next + HISTORY_KEYS - 1 - age) % HISTORY_KEYS];
}

#endif
