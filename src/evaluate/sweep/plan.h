/* Which frames a sweep takes: one of the person from each view of a grid, and from some views a
 * second one without them. */
#ifndef ALIGHT_EVALUATE_SWEEP_PLAN_H
#define ALIGHT_EVALUATE_SWEEP_PLAN_H

#include "sim/synth/options.h"
#include "sim/targets/orbit.h"

enum { SWEEP_MAX_VIEWS = 10000000, SWEEP_MAX_VALUES = 1000 };

typedef enum { SWEEP_VARIED, SWEEP_PAPER } sweep_preset;
extern const char *const sweep_preset_names[]; /* NULL-terminated */

typedef struct {
    const char *option; /* on the command line and in selections */
    const char *key;    /* in JSON and CSV */
    const char *unit;   /* after a value in a sentence; NULL where values have names */
    double least, most;
} sweep_axis;

extern const sweep_axis sweep_axes[ORBIT_AXES];

typedef struct {
    int view; /* a frame of the grid */
    bool empty;
} sweep_shot;

typedef struct {
    orbit_grid grid;
    double empty_share; /* of the views */
    uint64_t seed;
    const char *world; /* NULL: the desert */
    int width_px, height_px;
    render_quality quality;

    /* Once settled. An empty frame comes right after the one with the person. */
    sweep_shot *shots;
    int frame_count, view_count;
} sweep_plan;

sweep_plan plan_new(sweep_preset preset);
void plan_clear(sweep_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sweep_plan, plan_clear)

/* Values, names and FIRST:LAST:STEP ranges, parted by commas. */
alight_status plan_read_axis(sweep_plan *plan, orbit_coordinate axis, const char *text,
                             alight_error *error);

/* Refuses what is out of range, and lists the frames. */
alight_status plan_settle(sweep_plan *plan, alight_error *error);

/* The preset must outlive the options. */
synth_options plan_synth_options(const sweep_plan *plan, const recipe_preset *preset);

/* All that decides the frames. */
json_t *plan_describe(const sweep_plan *plan);

/* The number that a name such as "prone" or a number stands for; NAN if none. */
double plan_value_of(orbit_coordinate axis, const char *text);

/* "prone", "hiker" or "12.5". The caller frees it. */
char *plan_value_text(orbit_coordinate axis, double value);
json_t *plan_value_json(orbit_coordinate axis, double value);

/* What may be typed for an axis, to end a message with. The caller frees it. */
char *plan_choices(orbit_coordinate axis);

#endif
