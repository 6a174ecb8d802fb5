#include "link/settings.h"

#include <glib.h>

enum { ADVICE = 1, GUIDE = 2, RANGE = 4, GIMBAL = 8, INDOORS = 16, ALWAYS = ADVICE | GUIDE };

typedef enum { BETWEEN, ONE_OF, ANY_BIT, NO_BIT, OVER_COMMIT } test_kind;

typedef struct {
    const char *name;
    test_kind kind;
    double low, high; /* BETWEEN; for OVER_COMMIT, low is the margin */
    unsigned bits;    /* for ONE_OF, one for each value */
} setting_test;

#define WITHIN(name, low, high) {name, BETWEEN, low, high, 0}
#define IS(name, value) WITHIN(name, value, value)
#define EITHER(name, a, b) {name, ONE_OF, 0, 0, 1U << (a) | 1U << (b)}
#define OVER(name, margin_m) {name, OVER_COMMIT, margin_m, 0, 0}
#define BITS(name, kind, bits) {name, kind, 0, 0, bits}

typedef struct {
    unsigned uses; /* any of these */
    setting_test test;
    setting_verdict failing;
    const char *advice;
    setting_test unless; /* optional: while this holds, the rule does not */
    bool optional;       /* some versions or builds lack the parameter, and then need nothing */
} setting_rule;

#define ONCE "Alight has applied the camera's mounting already"

static const setting_rule ardupilot_rules[] = {
    {ADVICE, IS("PLND_ENABLED", 1), SETTING_WRONG,
     .advice = "set it to 1 and reboot, or landing targets are ignored"},
    {ADVICE, IS("PLND_TYPE", 1), SETTING_WRONG,
     .advice = "set it to 1 and reboot, to take landing targets over MAVLink"},
    {ADVICE, WITHIN("PLND_LAG", 0, 0.05), SETTING_DOUBTFUL,
     .advice = "set it to 0.02 and reboot: Alight has taken out the camera's latency already"},
    {ADVICE, IS("PLND_YAW_ALIGN", 0), SETTING_WRONG, .advice = "set it to 0: " ONCE},
    {ADVICE, IS("PLND_CAM_POS_X", 0), SETTING_WRONG, .advice = "set it to 0: " ONCE},
    {ADVICE, IS("PLND_CAM_POS_Y", 0), SETTING_WRONG, .advice = "set it to 0: " ONCE},
    {ADVICE, IS("PLND_CAM_POS_Z", 0), SETTING_WRONG, .advice = "set it to 0: " ONCE},
    {ALWAYS, WITHIN("PLND_STRICT", 0, 1), SETTING_DOUBTFUL,
     "set it to 1: at 2 a landing that has no target may hover until the battery is empty",
     IS("PLND_ENABLED", 0), true},
    {GUIDE, OVER("PLND_ALT_MIN", 0.1), SETTING_DOUBTFUL,
     "above the commit height, or LAND may pause there to look for a target", IS("PLND_ENABLED", 0),
     true},
    {GUIDE, WITHIN("GUID_TIMEOUT", 0.3, 1), SETTING_WRONG,
     .advice = "set it to 1: if Alight stops, the vehicle keeps sinking for this many seconds"},
    {GUIDE, BITS("GUID_OPTIONS", NO_BIT, 1U << 4 | 1U << 5), SETTING_WRONG,
     .advice = "clear bits 4 and 5, or the vehicle drifts with the wind"},
    {INDOORS, EITHER("EK3_SRC1_VELXY", 5, 6), SETTING_DOUBTFUL,
     "indoors the vehicle needs a position source: fit optical flow, and set it to 5",
     .unless = EITHER("EK3_SRC1_POSXY", 4, 6)},
    {INDOORS, WITHIN("FLOW_TYPE", 1, INFINITY), SETTING_WRONG,
     "set it to the optical flow sensor's type, since EK3_SRC1_VELXY is 5",
     .unless = BITS("EK3_SRC1_VELXY", ONE_OF, ~(1U << 5))},
    {RANGE, IS("RNGFND1_TYPE", 10), SETTING_WRONG,
     "set it to 10 and reboot, to take the range over MAVLink; or RNGFND2_TYPE, if it is in use",
     .unless = IS("RNGFND2_TYPE", 10)},
    {RANGE, IS("RNGFND1_ORIENT", 25), SETTING_WRONG, "set it to 25, down",
     .unless = IS("RNGFND2_TYPE", 10)},
    {GIMBAL, WITHIN("MNT1_TYPE", 1, INFINITY), SETTING_WRONG,
     .advice = "set it to the gimbal's type and reboot, or the camera cannot be tilted"},
    {GIMBAL, WITHIN("MNT1_PITCH_MIN", -180, -90), SETTING_WRONG,
     .advice = "set it to -90, so that the camera can look straight down"},
};

#define FORWARD "set it to 1 and reboot, or Alight's warnings may not reach the ground station"

static const setting_rule px4_rules[] = {
    {ADVICE, EITHER("RTL_PLD_MD", 1, 2), SETTING_DOUBTFUL,
     .advice = "set it to 1, or Return ignores the pad, as plain Land always does"},
    {ADVICE, OVER("PLD_FAPPR_ALT", 0), SETTING_DOUBTFUL,
     .advice = "or the vehicle climbs to search when the pad leaves the picture"},
    {ADVICE, WITHIN("PLD_BTOUT", 0.5, 2), SETTING_DOUBTFUL,
     .advice = "set it to 2: the vehicle sinks for this many seconds after Alight withdraws a pad"},
    {GUIDE, IS("MAV_FWDEXTSP", 1), SETTING_WRONG,
     .advice = "set it to 1, or setpoints are ignored"},
    {GUIDE, WITHIN("COM_OF_LOSS_T", 0.3, 1), SETTING_WRONG,
     .advice = "set it to 1: if Alight stops, the vehicle keeps sinking for this many seconds"},
    {GUIDE, EITHER("COM_OBL_RC_ACT", 0, 5), SETTING_WRONG,
     .advice = "set it to 5, Hold, or indoors to 0, Position, so that the vehicle stops if Alight "
               "does"},
    {GUIDE, WITHIN("MAN_OVERRIDE_SPD", 0, 10), SETTING_WRONG,
     "set it to 1, so that the sticks take the vehicle back", .optional = true},
    {GUIDE, BITS("COM_RC_OVERRIDE", ANY_BIT, 1U << 1), SETTING_WRONG,
     "set it to 3, so that the sticks take the vehicle back", .optional = true},
    {ALWAYS, IS("MAV_0_FORWARD", 1), SETTING_DOUBTFUL, FORWARD, IS("MAV_0_CONFIG", 0), true},
    {ALWAYS, IS("MAV_1_FORWARD", 1), SETTING_DOUBTFUL, FORWARD, IS("MAV_1_CONFIG", 0), true},
    {INDOORS, WITHIN("SYS_HAS_NUM_OF", 1, INFINITY), SETTING_DOUBTFUL,
     "indoors the vehicle needs a position source: fit optical flow, and set it to 1",
     .unless = BITS("EKF2_EV_CTRL", ANY_BIT, 1U << 0 | 1U << 2)},
    {INDOORS, IS("EKF2_OF_CTRL", 1), SETTING_WRONG, "set it to 1, or the optical flow is not used",
     IS("SYS_HAS_NUM_OF", 0), true},
    {RANGE, WITHIN("EKF2_RNG_CTRL", 0, 1), SETTING_DOUBTFUL,
     .advice = "set it to 1: Alight's range comes only while it sees the pad"},
    {GIMBAL, EITHER("MNT_MODE_IN", 0, 4), SETTING_WRONG,
     .advice = "set it to 4 and reboot, or the camera cannot be tilted"},
};

_Static_assert(G_N_ELEMENTS(ardupilot_rules) <= SETTINGS_MAX &&
                   G_N_ELEMENTS(px4_rules) <= SETTINGS_MAX,
               "each rule may give a finding");

static const double rounding = 1e-6; /* values come as floats */

static double least_height_m(const setting_test *test, const settings_use *use)
{
    return fmax(use->commit_height_m, 0.5) + test->low - rounding;
}

static bool holds(const setting_test *test, double value, const settings_use *use)
{
    const bool whole = value >= 0 && value <= INT32_MAX;
    switch (test->kind) {
    case BETWEEN:
        return value >= test->low - rounding && value <= test->high + rounding;
    case ONE_OF:
        return whole && value < 32 && (test->bits >> (unsigned)value & 1);
    case ANY_BIT:
        return whole && ((unsigned)value & test->bits);
    case NO_BIT:
        return whole && !((unsigned)value & test->bits);
    default:
        return value >= least_height_m(test, use);
    }
}

static setting_finding judge(const setting_rule *rule, double value, const settings_use *use)
{
    setting_finding finding = {.name = rule->test.name, .value = value};
    if (holds(&rule->test, value, use))
        return finding;
    finding.verdict = rule->failing;
    if (isnan(value))
        text_add(&finding.advice, "the autopilot did not give it; once it has it, ");
    if (rule->test.kind == OVER_COMMIT)
        text_add(&finding.advice, "set it to %.1f, ",
                 ceil(least_height_m(&rule->test, use) * 10) / 10);
    text_add(&finding.advice, "%s", rule->advice);
    return finding;
}

int settings_review(vehicle_link *link, const settings_use *use,
                    setting_finding findings[SETTINGS_MAX])
{
    const link_autopilot autopilot = link_state(link)->autopilot;
    if (autopilot == LINK_NO_AUTOPILOT)
        return -1;
    const bool px4 = autopilot == LINK_PX4;
    const setting_rule *rules = px4 ? px4_rules : ardupilot_rules;
    const size_t rule_count = px4 ? G_N_ELEMENTS(px4_rules) : G_N_ELEMENTS(ardupilot_rules);
    const unsigned uses = (use->guide ? GUIDE : ADVICE) | (use->range ? RANGE : 0) |
                          (use->gimbal ? GIMBAL : 0) | (use->indoors ? INDOORS : 0);
    int count = 0;
    bool pending = false;
    for (const setting_rule *rule = rules; rule < rules + rule_count; rule++) {
        if (!(rule->uses & uses))
            continue;
        double value = NAN, other = NAN;
        if (rule->unless.name) {
            if (link_read_parameter(link, rule->unless.name, &other) == LINK_PARAMETER_PENDING) {
                pending = true;
                continue;
            }
            if (holds(&rule->unless, other, use))
                continue;
        }
        pending |= link_read_parameter(link, rule->test.name, &value) == LINK_PARAMETER_PENDING;
        if (!isnan(value) || !rule->optional)
            findings[count++] = judge(rule, value, use);
    }
    return pending ? -1 : count;
}
