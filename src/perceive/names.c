#include <alight/alight.h>

const char *alight_verdict_name(alight_verdict verdict)
{
    return verdict == ALIGHT_SAFE ? "safe" : verdict == ALIGHT_UNSAFE ? "unsafe" : "unknown";
}

typedef struct {
    const char *name, *text;
} wording;

static wording wording_of(alight_why why)
{
    static const wording wordings[] = {
        [ALIGHT_WHY_NONE] = {"none", "nothing is wrong"},
        [ALIGHT_WHY_SLOPE] = {"slope", "the slope may be over the limit"},
        [ALIGHT_WHY_ROUGHNESS] = {"roughness", "the ground may be too rough"},
        [ALIGHT_WHY_SIZE] = {"size", "no clear patch is large enough"},
        [ALIGHT_WHY_RESOLUTION] = {"resolution", "too far away to see small obstacles"},
        [ALIGHT_WHY_TEXTURE] = {"texture", "too faint or restless to be firm ground"},
        [ALIGHT_WHY_GRAVITY] = {"gravity", "the camera's tilt is not known well enough"},
        [ALIGHT_WHY_SCALE] = {"scale", "no scale: needs position, or a climb or descent"},
        [ALIGHT_WHY_LENS] = {"lens", "this lens needs a calibration"},
        [ALIGHT_WHY_NO_PARALLAX] = {"no_parallax", "no parallax yet"},
        [ALIGHT_WHY_NO_MATCH] = {"no_match", "too little in common with the last picture"},
        [ALIGHT_WHY_FROZEN] = {"frozen", "the picture is frozen"},
        [ALIGHT_WHY_TELEMETRY] = {"telemetry", "telemetry contradicts the pictures"},
        [ALIGHT_WHY_NO_GROUND] = {"no_ground", "no measured ground is level and clear"},
        [ALIGHT_WHY_NOT_BELOW] = {"not_below", "nothing is measured straight below"},
        [ALIGHT_WHY_PERSON] = {"person", "a person is near"},
        [ALIGHT_WHY_GUESS] = {"guess", "guessed from one picture, not measured"},
        [ALIGHT_WHY_WATER] = {"water", "there is water"},
        [ALIGHT_WHY_VEGETATION] = {"vegetation", "there is tall vegetation"},
        [ALIGHT_WHY_VEHICLE] = {"vehicle", "there is a vehicle"},
        [ALIGHT_WHY_OBSTACLE] = {"obstacle", "something is in the way"},
        [ALIGHT_WHY_LOST] = {"lost", "the site's pad or place is lost"},
        [ALIGHT_WHY_NOT_A_PAD] = {"not_a_pad", "from close by, it does not look like a pad"},
    };
    const bool known = (size_t)why < sizeof wordings / sizeof *wordings;
    return known ? wordings[why] : (wording){"unknown", "unknown"};
}

const char *alight_why_name(alight_why why)
{
    return wording_of(why).name;
}

const char *alight_why_text(alight_why why)
{
    return wording_of(why).text;
}

static wording wording_of_missing(alight_missing bit)
{
    switch (bit) {
    case ALIGHT_MISSING_RELIEF:
        return (wording){"relief", "small obstacles"};
    case ALIGHT_MISSING_HAZARDS:
        return (wording){"hazards", "water"};
    case ALIGHT_MISSING_PEOPLE:
        return (wording){"people", "people"};
    case ALIGHT_MISSING_PAD:
        return (wording){"pad", "a false pad"};
    }
    return (wording){"unknown", "unknown"};
}

const char *alight_missing_name(alight_missing bit)
{
    return wording_of_missing(bit).name;
}

const char *alight_missing_text(alight_missing bit)
{
    return wording_of_missing(bit).text;
}
