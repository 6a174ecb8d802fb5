/* A whole training run, from a dataset to ONNX files and a report. */
#ifndef ALIGHT_TRAIN_LOOP_TRAIN_H
#define ALIGHT_TRAIN_LOOP_TRAIN_H

#include "run/ranks.h"
#include "train/loop/settings.h"

typedef struct {
    double share, epoch, loss;
    double samples_per_s, left_s; /* NAN until they are known */
    const json_t *validation;     /* the latest, or NULL */
    bool just_validated, is_best;
} train_progress;

/* All but wants_stop are called on rank 0 alone. Notes may quote users' text. */
typedef struct {
    void (*note)(const char *text);
    void (*progress)(const train_progress *progress);
    bool (*wants_stop)(void);
} train_listener;

typedef struct {
    typed_settings typed;
    const char *folder;
    bool resume;
    bool finish; /* train no further: export the best model so far */
    int threads; /* 0: as when the run began, or this rank's share of the cores */
    train_listener listener;
} train_request;

/* Whether the request is wrong as typed, whatever the files hold. */
alight_status train_check_usage(const train_request *request, alight_error *error);

/* Every rank calls it, and all get the same status. On rank 0, *results becomes what report.json
 * holds; it is NULL if the run was asked to stop. */
alight_status train(const train_request *request, const rank_group *ranks, json_t **results,
                    alight_error *error);

#endif
