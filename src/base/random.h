/* Seeded random numbers (SplitMix64: Steele, Lea and Flood, 2014). A stream is a value: copy it to
 * replay it, and fork it so that one part's draws never move another's. */
#ifndef ALIGHT_BASE_RANDOM_H
#define ALIGHT_BASE_RANDOM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} random_stream;

static inline uint64_t random_scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(random_stream *stream)
{
    return random_scramble(stream->state += 0x9e3779b97f4a7c15U);
}

static inline random_stream random_seeded(uint64_t seed)
{
    random_stream stream = {seed};
    return (random_stream){random_bits(&stream)};
}

/* An independent stream for each key. The parent does not advance. */
static inline random_stream random_fork(const random_stream *parent, uint64_t key)
{
    return random_seeded(parent->state ^ random_seeded(~key).state);
}

/* low <= result < high */
static inline double random_uniform(random_stream *stream, double low, double high)
{
    return low + (high - low) * (double)(random_bits(stream) >> 11) * 0x1p-53;
}

/* As likely in each octave between two positive bounds. */
static inline double random_log_uniform(random_stream *stream, double low, double high)
{
    return low * pow(high / low, random_uniform(stream, 0, 1));
}

/* 0 to count - 1 */
static inline int random_below(random_stream *stream, int count)
{
    return (int)(((random_bits(stream) >> 32) * (uint64_t)count) >> 32);
}

static inline bool random_chance(random_stream *stream, double probability)
{
    return random_uniform(stream, 0, 1) < probability;
}

static inline double random_normal(random_stream *stream, double mean, double sigma)
{
    const double radius = sqrt(-2 * log(1 - random_uniform(stream, 0, 1)));
    return mean + sigma * radius * cos(random_uniform(stream, 0, 2 * M_PI));
}

/* A hash of a lattice point, in 32-bit steps that vectorise. */
static inline uint32_t random_hash(uint32_t x, uint32_t y, uint32_t seed)
{
    uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca77U + seed;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

#endif
