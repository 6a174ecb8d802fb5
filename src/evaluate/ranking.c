/* A radix sort on the upper half of each score's bits, and on the lower where those are equal.
 * An item is that half above its index, so no two are equal. */
#include "evaluate/ranking.h"

#include <glib.h>
#include <string.h>

double *ranking_begin(ranking *ranks, int count)
{
    if (count > ranks->capacity) {
        ranking_clear(ranks);
        *ranks =
            (ranking){g_new(double, count), g_new(uint64_t, count), g_new(uint64_t, count), count};
    }
    return ranks->scores;
}

void ranking_clear(ranking *ranks)
{
    g_free(ranks->scores);
    g_free(ranks->order);
    g_free(ranks->spare);
    *ranks = (ranking){0};
}

/* Bits that rise as the score falls. */
static uint64_t falling_bits(double score)
{
    score += 0.0; /* -0 is 0 */
    uint64_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return bits >> 63 ? bits : ~bits & (UINT64_MAX >> 1);
}

static void sort_by_counting_lesser(uint64_t *items, uint64_t *spare, int count)
{
    for (int i = 0; i < count; i++) {
        int place = 0;
        for (int j = 0; j < count; j++)
            place += items[j] < items[i];
        spare[place] = items[i];
    }
    memcpy(items, spare, (size_t)count * sizeof *items);
}

static void sort_by_digits(uint64_t *items, uint64_t *spare, int count)
{
    int starts[4][256] = {{0}};
    for (int i = 0; i < count; i++)
        for (int digit = 0; digit < 4; digit++)
            starts[digit][items[i] >> (32 + 8 * digit) & 255]++;
    for (int digit = 0; digit < 4; digit++) {
        for (int value = 0, start = 0; value < 256; value++) {
            start += starts[digit][value];
            starts[digit][value] = start - starts[digit][value];
        }
        const uint64_t *from = digit % 2 ? spare : items;
        uint64_t *to = digit % 2 ? items : spare;
        for (int i = 0; i < count; i++)
            to[starts[digit][from[i] >> (32 + 8 * digit) & 255]++] = from[i];
    }
}

static void sort_items(uint64_t *items, uint64_t *spare, int count)
{
    int in_order = 1;
    while (in_order < count && items[in_order - 1] < items[in_order])
        in_order++;
    if (in_order < count)
        (count < 40 ? sort_by_counting_lesser : sort_by_digits)(items, spare, count);
}

void ranking_sort(ranking *ranks, int count)
{
    uint64_t *items = ranks->order;
    for (int i = 0; i < count; i++)
        items[i] = falling_bits(ranks->scores[i]) >> 32 << 32 | (uint32_t)i;
    sort_items(items, ranks->spare, count);
    for (int first = 0, end = 1; end < count; first = end++) {
        while (end < count && items[end] >> 32 == items[first] >> 32)
            end++;
        if (end - first == 1)
            continue;
        for (int i = first; i < end; i++)
            items[i] = falling_bits(ranks->scores[(uint32_t)items[i]]) << 32 | (uint32_t)items[i];
        sort_items(items + first, ranks->spare, end - first);
    }
}
