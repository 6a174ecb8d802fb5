/* All that the guide knows, and how each input adds to it. */
#ifndef ALIGHT_GUIDE_MEMORY_H
#define ALIGHT_GUIDE_MEMORY_H

#include "guide/follower.h"
#include "guide/level.h"
#include "guide/options.h"
#include "perceive/rules.h"

enum { MOST_FLAGS = 3 };

/* What stands in the way of a descent. */
typedef struct {
    alight_reason reason;
    alight_why why;
} fault;

/* A search for people by turning on the spot. */
typedef struct {
    double from_deg, turned_deg; /* the second is 0 until it begins */
    double began_s, time_s;      /* the second is when it last went on */
} survey_turn;

/* The site that is being tried. */
typedef struct {
    int id; /* 0 if there is none */
    bool on_pad;
    bool proven;  /* as a pad */
    bool reached; /* the approach is over */
    bool stale;   /* its search for people may expire on the way down */
    follower place;
    double radius_m;
    double shown_s;    /* when a frame last showed it */
    double facing_deg; /* the bearing from which a camera that looks ahead comes down on it */
    fault refusal;     /* by the newest frame */
    unsigned missing;  /* likewise */
    double cleared_s, searched_s; /* when nothing, and when no search for people, was missing */
    survey_turn turn;
    double spent;        /* of the patience for it; it is given up at 1 */
    double spent_vetoed; /* the part of that which went on holds */
} attempt;

/* The flag that is being flown to. */
typedef struct {
    int id;
    vec3 point_m; /* NAN until one is found */
    double radius_m;
    bool reached;
    vec3 reached_m;                           /* where the vehicle was then */
    int passed_count, passed_ids[MOST_FLAGS]; /* of those with no pad beside them */
    vec2 lead_m;   /* something that may be a flag or its pad, and is worth a closer look */
    double lead_s; /* when that last showed */
} flag_hunt;

struct alight_guide {
    alight_guide_options options;
    alight_options limits;

    alight_state state;
    fault cause;
    double entered_s;
    alight_guide_output last;

    double time_s, step_s;
    alight_vehicle vehicle;
    bool has_telemetry;
    vec3 at_m;        /* the vehicle's centre, at the level of its camera */
    vec2 lean;        /* where the wind tips body down, for each metre down */
    double reset_s;   /* frames from before this are in another frame of reference */
    bool barred;      /* overridden before it had control: it must be offered afresh */
    bool was_landing; /* the autopilot has taken up the guide's Land */

    alight_sight sight; /* the newest that is not frozen */
    int frame;
    double frame_s;   /* of the newest, frozen or not */
    double offered_s; /* since when the scanner has had a site without a break, or NAN */
    fault trouble;    /* now; of the senses, or else of the site */
    double calm_s;    /* since the last trouble */

    double control_s; /* when it took control */
    vec3 home_m;      /* where */
    double home_yaw_deg;
    double floor_down_m;  /* of the camera as it stood for take-off, or NAN */
    double ground_down_m; /* or NAN */
    bool ground_measured;
    vec2 ground_at_m;    /* where it was taken */
    double level_down_m; /* at which it travels */

    flag_hunt flag;

    attempt site;
    int tried, avoided_count;
    vec2 avoided_m[MAX_AVOIDED];
    int avoided_ids[MAX_AVOIDED];
    int vetoed_pad_id; /* a proven one that was given up for vetoes; or 0 */
    vec2 vetoed_pad_m;
    fault last_refusal;

    int leg;           /* of the search pattern */
    double searched_s; /* for a flag, and then afresh for a site */
    double orbit_deg;
    double blocked_s; /* for which the search has had no free way */
    double hovered_s; /* at the commit height */
    double blind_s;   /* held for want of pictures or telemetry, in all */
    double deaf_s;    /* without telemetry, on end */
    double stalled_s; /* on the way to the flag */
};

void memory_start(alight_guide *guide);
void memory_update(alight_guide *guide, const alight_guide_input *input);

/* The camera's height over ground that was measured about here, or NAN. */
double memory_under_m(const alight_guide *guide);

static inline vec3 memory_site_m(const alight_guide *guide)
{
    return follower_point_m(&guide->site.place, guide->time_s);
}

/* Of the camera, over the site if there is one; or NAN. */
static inline double memory_height_m(const alight_guide *guide)
{
    return (guide->site.id ? guide->site.place.point_m.z : guide->ground_down_m) - guide->at_m.z;
}

static inline double memory_state_s(const alight_guide *guide)
{
    return guide->time_s - guide->entered_s;
}

static inline bool fault_is_blindness(fault trouble)
{
    return trouble.reason == ALIGHT_REASON_NO_TELEMETRY ||
           trouble.reason == ALIGHT_REASON_NO_PICTURES;
}

#endif
