/* What a run is asked to do. One table serves the options, the presets and the run's record. */
#ifndef ALIGHT_TRAIN_LOOP_SETTINGS_H
#define ALIGHT_TRAIN_LOOP_SETTINGS_H

#include <alight/alight.h>

#include <jansson.h>

/* docs/train.md explains each. Texts last as long as the process, and are NULL when not set. */
typedef struct {
    const char *arch, *task, *size;
    const char *data, *format, *images, *origin, *classes, *only;
    const char *split, *split_by;
    const char *weights, *from, *freeze;
    const char *optimiser, *schedule, *augment, *loss, *precision, *device;
    int epochs; /* 0: as many as the minutes allow */
    int epoch_steps, batch, seed, split_seed, checkpoint_steps, cache_mb, calibration;
    double minutes, rate, final_rate, warmup, beta1, weight_decay, clip, average, crop_padding;
    bool camera_angle;
} train_settings;

typedef enum {
    SETTING_WHOLE,
    SETTING_NUMBER,
    SETTING_FLAG,
    SETTING_CHOICE,
    SETTING_TEXT,
    SETTING_PATH
} setting_kind;

typedef struct {
    const char *name;
    const char *unit; /* for --help; of a choice, the words with | between them */
    const char *help;
    setting_kind kind;
    size_t offset;
    double low, high;
    bool may_change; /* in a resumed run */
} setting;

enum { SETTING_COUNT = 38 };
extern const setting setting_table[SETTING_COUNT];

/* What was typed for each row of the table, or NULL. */
typedef struct {
    char *texts[SETTING_COUNT];
} typed_settings;

/* name is one of the table's. */
alight_status settings_set(train_settings *settings, const char *name, const char *text,
                           alight_error *error);
alight_status settings_apply(train_settings *settings, const typed_settings *typed,
                             alight_error *error);

/* A new object. */
json_t *settings_json(const train_settings *settings);
alight_status settings_from_json(const json_t *object, train_settings *settings,
                                 alight_error *error);

/* Fails, naming the first setting that differs and may not. */
alight_status settings_require_same(const train_settings *begun, const train_settings *now,
                                    alight_error *error);

/* The size setting's two numbers. */
void settings_size(const train_settings *settings, int *width_px, int *height_px);

#endif
