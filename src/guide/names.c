#include <alight/guide.h>

#define PICK(list, index) ((size_t)(index) < sizeof(list) / sizeof *(list) ? (list)[index] : "")

const char *alight_target_name(alight_target target)
{
    static const char *const names[] = {"pad", "flag", "site"};
    return PICK(names, target);
}

const char *alight_state_name(alight_state state)
{
    static const char *const names[] = {
        [ALIGHT_STATE_STANDBY] = "standby",
        [ALIGHT_STATE_ADVISE] = "advise",
        [ALIGHT_STATE_TAKE_OFF] = "take_off",
        [ALIGHT_STATE_FIND_FLAG] = "find_flag",
        [ALIGHT_STATE_TO_FLAG] = "to_flag",
        [ALIGHT_STATE_SEARCH] = "search",
        [ALIGHT_STATE_APPROACH] = "approach",
        [ALIGHT_STATE_SURVEY] = "survey",
        [ALIGHT_STATE_INSPECT] = "inspect",
        [ALIGHT_STATE_CENTRE] = "centre",
        [ALIGHT_STATE_DESCEND] = "descend",
        [ALIGHT_STATE_HOLD] = "hold",
        [ALIGHT_STATE_LAND] = "land",
        [ALIGHT_STATE_LANDED] = "landed",
        [ALIGHT_STATE_HANDED_BACK] = "handed_back",
        [ALIGHT_STATE_OVERRIDDEN] = "overridden",
    };
    return PICK(names, state);
}

const char *alight_command_name(alight_command command)
{
    static const char *const names[] = {"none",     "ready", "take_off",
                                        "velocity", "land",  "hand_back"};
    return PICK(names, command);
}

/* Each text fits one MAVLink status line after the name of a state. */
static const struct {
    const char *name, *text;
} reasons[] = {
    [ALIGHT_REASON_NONE] = {"none", ""},
    [ALIGHT_REASON_NOT_OFFERED] = {"not_offered", "switch to GUIDED or OFFBOARD"},
    [ALIGHT_REASON_ON_GROUND] = {"on_ground", "not in the air"},
    [ALIGHT_REASON_NO_TELEMETRY] = {"no_telemetry", "no fresh position or attitude"},
    [ALIGHT_REASON_NO_PICTURES] = {"no_pictures", "the camera is late or frozen"},
    [ALIGHT_REASON_NO_FLAG] = {"no_flag", "no flag found"},
    [ALIGHT_REASON_NO_TARGET] = {"no_target", "nowhere to land found"},
    [ALIGHT_REASON_LOST] = {"lost", "the site is lost from view"},
    [ALIGHT_REASON_PERSON] = {"person", "someone is near the site"},
    [ALIGHT_REASON_UNSAFE] = {"unsafe", "the site is not safe"},
    [ALIGHT_REASON_NOT_CLEARED] = {"not_cleared", "the site is not cleared"},
    [ALIGHT_REASON_OFF_CENTRE] = {"off_centre", "not over the site"},
    [ALIGHT_REASON_BATTERY] = {"battery", "the battery is at its reserve"},
    [ALIGHT_REASON_TIME] = {"time", "out of time"},
    [ALIGHT_REASON_TAKEOVER] = {"takeover", "pilot or failsafe took over"},
};

const char *alight_reason_name(alight_reason reason)
{
    return (size_t)reason < sizeof reasons / sizeof *reasons ? reasons[reason].name : "";
}

const char *alight_reason_text(alight_reason reason)
{
    return (size_t)reason < sizeof reasons / sizeof *reasons ? reasons[reason].text : "";
}

bool alight_state_is_final(alight_state state)
{
    return state >= ALIGHT_STATE_LANDED;
}
