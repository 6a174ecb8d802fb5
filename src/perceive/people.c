#include "perceive/people.h"

/* Someone who was watched standing for a while, or is only faint, is taken to shift, and anyone
 * else to walk. Past the limit, their old place says no more about them than about anyone who was
 * never seen. */
static const double shifting_mps = 0.1, standing_s = 2.0;
static const double farthest_shift_m = 0.6, farthest_walk_m = 5.0;

static const double same_site_m = 0.5;

static double zone_m(const track *person, const ground_frame *ground, bool absent)
{
    const bool stays = absent || person->faint || person->seen_s - person->rest_s >= standing_s;
    const double unseen_s = ground->time_s - person->seen_s;
    return person->radius_m + person->slack_m +
           (stays ? fmin(shifting_mps * unseen_s, farthest_shift_m)
                  : fmin(WALKING_MPS * unseen_s, farthest_walk_m));
}

double people_zone_m(const track *person, const ground_frame *ground)
{
    return zone_m(person, ground, false);
}

void people_rule_out(track_book *people, const ground_frame *ground, const search_log *search,
                     vec3 site, const alight_options *limits)
{
    for (track *p = people->tracks; p < people->tracks + people->count; p++) {
        const double since_s = p->seen_s + farthest_walk_m / WALKING_MPS;
        const double gap_m = ground_distance(p->point, site) - people_zone_m(p, ground);
        vec3 unsearched;
        if (!p->confirmed && ground->video && since_s < ground->time_s &&
            gap_m < people_least_gap_m(limits) * ground_stretch(ground) + same_site_m &&
            !(ground_distance(p->absent_from, site) < same_site_m) &&
            search_covers(search, ground, site, limits, since_s, &unsearched))
            p->absent_from = site;
    }
}

bool people_are_within(const track_book *people, const ground_frame *ground, vec3 point,
                       double distance_m)
{
    for (const track *p = people->tracks; p < people->tracks + people->count; p++)
        if (!p->faint && ground->time_s - p->seen_s < standing_s && ground->metric &&
            ground_distance(p->point, point) < distance_m + p->radius_m)
            return true;
    return false;
}

/* Along the line from the outline's middle, which is exact for a single point. */
static double gap_to_outline(vec3 from, vec3 middle, const vec3 *points, int count)
{
    const vec3 level = {from.x - middle.x, from.y - middle.y, 0.0};
    const double distance = vec3_norm(level);
    double extent = 0.0;
    for (int i = 0; count > 1 && i < count; i++)
        extent = fmax(extent, vec3_dot(vec3_sub(points[i], middle), level) / distance);
    return distance - extent;
}

double people_gap_m(const track_book *people, const ground_frame *ground, const vec3 *points,
                    int count)
{
    if (people->unplaced > 0.0)
        return 0.0;
    vec3 middle = {0, 0, 0};
    for (int i = 0; i < count; i++)
        middle = vec3_step(middle, points[i], 1.0 / count);
    double gap = INFINITY;
    for (const track *p = people->tracks; p < people->tracks + people->count; p++) {
        if (!track_counts(p))
            continue;
        /* The relief under them may be wrong, so they also count as standing at this level. */
        const vec3 body = vec3_step(p->point, p->to_middle, p->radius_m);
        const vec3 here = ground_at_level_of(middle, p->seen_from, vec3_sub(body, p->seen_from));
        const double away = fmin(gap_to_outline(body, middle, points, count),
                                 gap_to_outline(here, middle, points, count)) +
                            p->to_spare * p->radius_m;
        const bool absent = count == 1 && ground_distance(p->absent_from, middle) < same_site_m;
        gap = fmin(gap, ground->metric ? away - zone_m(p, ground, absent) : 0.0);
    }
    return gap / ground_stretch(ground);
}
