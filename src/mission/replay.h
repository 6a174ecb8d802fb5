/* Runs today's guide on a logged flight's inputs, and compares what it decides with the log. */
#ifndef ALIGHT_MISSION_REPLAY_H
#define ALIGHT_MISSION_REPLAY_H

#include <alight/guide.h>

#include <jansson.h>

typedef struct {
    long steps, differing_steps;
    char recorded_by[32]; /* the version of Alight */
    int missing_fields;   /* that the guide reads, and the log lacks: they keep their defaults */
    bool cut_short;       /* it has no summary: a kill, a power cut or a full disk */
    /* The first step that differs, if any. */
    long line;
    double time_s;       /* from the first step */
    json_t *differences; /* an array of {field, recorded, replayed}; the caller frees it */
} replay_result;

/* on_event gets each of the log's events, borrowed. The message names the file. */
alight_status replay_log(const char *path, void (*on_event)(void *context, const json_t *event),
                         void *context, replay_result *result, alight_error *error);

#endif
