/* Sorts by score, best first, keeping the order of equal ones. */
#ifndef ALIGHT_EVALUATE_RANKING_H
#define ALIGHT_EVALUATE_RANKING_H

#include <stdint.h>

/* Zero is an empty one. It keeps its memory from one sort to the next. */
typedef struct {
    double *scores;
    uint64_t *order, *spare;
    int capacity;
} ranking;

/* Room for the scores, which the caller fills in. None may be NAN. */
double *ranking_begin(ranking *ranks, int count);
void ranking_sort(ranking *ranks, int count);
void ranking_clear(ranking *ranks);

/* The index of the score that came at this place. */
static inline int ranking_at(const ranking *ranks, int place)
{
    return (int)(uint32_t)ranks->order[place];
}

#endif
