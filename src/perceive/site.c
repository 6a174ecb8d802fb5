#include "perceive/site.h"

#include "perceive/people.h"
#include "perceive/verdict.h"

static const double view_margin_px = 4.0;
static const double fine_bonus = 5.0, staying_bonus = 0.5, shifting_cost = 2.0;

typedef struct {
    const outlook *now;
    const site_request *request;
    site_offer offer; /* the best so far */
    double score;
} contest;

static bool in_view(const frame_view *view, rigid now_from_sheet, vec3 point)
{
    return lens_sees(&view->optics, rigid_apply(now_from_sheet, point), view_margin_px);
}

/* How far its centre can move, and leave room to land. */
static double spare_radius(const frame_view *view, spot disc)
{
    return fmax(disc.radius - 1.05 * view->limits->radius_m / view->metres_per_unit, 0.0);
}

static vec3 on_ground(const outlook *now, int slot, spot disc)
{
    return ground_from_key(now->ground,
                           rigid_apply(now->view->map->sheets[slot].key_from_sheet, disc.centre));
}

/* Low down, a wide disc can fill the picture while its centre is outside. */
static spot pulled_into_view(const frame_view *view, rigid now_from_sheet, spot disc)
{
    const vec3 ahead =
        rigid_apply(rigid_inverse(now_from_sheet),
                    plane_point(plane_moved(now_from_sheet, disc.plane), (vec2){0, 0}));
    const vec3 way = vec3_sub(ahead, disc.centre);
    return spot_within(
        disc, vec3_step(disc.centre, way, fmin(spare_radius(view, disc) / vec3_norm(way), 1.0)));
}

/* A person is the reason that matters most. */
static void note_veto(contest *best, alight_why why)
{
    if (best->offer.why != ALIGHT_WHY_NONE && best->offer.why != ALIGHT_WHY_PERSON)
        best->offer.why = why;
}

/* Room counts most, by its logarithm, after a measurement that could clear it. Ground is preferred
 * to what stands on it, level to sloping, and a recent sheet to an old one. */
static void consider(contest *best, int slot, spot disc, double bonus)
{
    const outlook *now = best->now;
    const frame_view *view = now->view;
    const sheet *layer = &view->map->sheets[slot];
    const alight_options *limits = view->limits;
    const double unit_m = view->metres_per_unit;
    const vec3 centre = on_ground(now, slot, disc);
    if (!(disc.radius * unit_m >= limits->radius_m) ||
        (!best->request->only_there && site_is_avoided(best->request, centre, limits)))
        return;
    alight_why hazard = ALIGHT_WHY_NONE;
    const double hazard_gap_m = hazards_gap_m(now->hazards, now->ground, centre, &hazard);
    const double gap_m = people_gap_m(now->people, now->ground, &centre, 1);
    if (gap_m < people_least_gap_m(limits))
        hazard = ALIGHT_WHY_PERSON;
    if (hazard == ALIGHT_WHY_PERSON || hazard_gap_m < limits->radius_m) {
        note_veto(best, hazard);
        return;
    }
    const double unchanged =
        view_unchanged_room(view, rigid_apply(layer->key_from_sheet, disc.centre), 0.0);
    const double radius_m = fmin(fmin(disc.radius, unchanged) * unit_m, fmin(gap_m, hazard_gap_m));
    if (!(radius_m >= limits->radius_m))
        return;
    const bool fine = disc.fine_radius * unit_m >= limits->radius_m;
    const estimate slope_deg = verdict_slope_deg(view, layer, disc.plane, disc.shape_sigma_rad);
    const double worst_slope_deg = slope_deg.value + INTERVAL_SIGMAS * slope_deg.sigma;
    const double score = log(radius_m) - 0.5 * worst_slope_deg / limits->max_slope_deg -
                         fmin(fmax(disc.lift * unit_m - 1.0, 0.0), 1.0) -
                         0.1 * (view->map->serial - layer->serial) + fine_bonus * fine + bonus;
    if (score > best->score && verdict_against(slope_deg, limits->max_slope_deg) == ALIGHT_SAFE &&
        (best->request->only_there ||
         in_view(view, view_now_from_sheet(view, layer), disc.centre))) {
        best->offer = (site_offer){ALIGHT_WHY_NONE, slot, disc, radius_m, slope_deg, fine};
        best->score = score;
    }
}

/* A wide disc with someone or a pond in it may have room toward its rim. */
static void consider_off_centre(contest *best, int slot, spot disc)
{
    enum { RINGS = 3, BEARINGS = 8 };
    const vec3 u = vec3_perpendicular(vec3_unit(disc.plane));
    const vec3 v = vec3_cross(vec3_unit(disc.plane), u);
    for (int ring = 1; ring <= RINGS; ring++)
        for (int i = 0; i < BEARINGS; i++) {
            const double angle_rad = 2.0 * M_PI * i / BEARINGS;
            const vec3 way = vec3_step(vec3_scale(u, cos(angle_rad)), v, sin(angle_rad));
            const vec3 centre =
                vec3_step(disc.centre, way, spare_radius(best->now->view, disc) * ring / RINGS);
            consider(best, slot, spot_within(disc, centre), 0.0);
        }
}

static bool is_encroached(const contest *best, int slot, spot disc)
{
    const outlook *now = best->now;
    const vec3 centre = on_ground(now, slot, disc);
    const double radius_m = disc.radius * now->view->metres_per_unit;
    alight_why hazard = ALIGHT_WHY_NONE;
    return people_gap_m(now->people, now->ground, &centre, 1) <
               radius_m + now->limits->person_distance_m ||
           hazards_gap_m(now->hazards, now->ground, centre, &hazard) < 0.7 * radius_m ||
           site_is_avoided(best->request, centre, now->limits);
}

/* The nearest centre around which the landing disc lies in the fine part of a spot. */
static void consider_shifted(contest *best, int slot, spot disc, vec3 last_centre)
{
    const frame_view *view = best->now->view;
    spot fine = disc;
    fine.radius = fmin(disc.radius, disc.fine_radius);
    const vec3 way = vec3_sub(last_centre, disc.centre);
    const spot shifted = spot_within(
        disc, vec3_step(disc.centre, way, fmin(spare_radius(view, fine) / vec3_norm(way), 1.0)));
    const double moved_m = vec3_norm(vec3_sub(shifted.centre, last_centre)) * view->metres_per_unit;
    if (shifted.fine_radius * view->metres_per_unit >= view->limits->radius_m &&
        moved_m < best->request->slack_m)
        consider(best, slot, shifted, -shifting_cost);
}

static void consider_sheet(contest *best, int slot, vec3 last_centre_key)
{
    const frame_view *view = best->now->view;
    const sheet *layer = &view->map->sheets[slot];
    const sheet_spots *found = &best->now->spots->sheets[slot];
    const rigid now_from_sheet = view_now_from_sheet(view, layer);
    const vec3 last_centre = rigid_apply(rigid_inverse(layer->key_from_sheet), last_centre_key);
    for (int i = 0; i < found->count; i++) {
        const spot disc = found->spots[i];
        if (vec3_norm(vec3_sub(last_centre, disc.centre)) < disc.radius)
            consider(best, slot, spot_within(disc, last_centre), staying_bonus);
        if (best->request->only_there) {
            consider_shifted(best, slot, disc, last_centre);
            continue;
        }
        const bool seen = in_view(view, now_from_sheet, disc.centre);
        consider(best, slot, seen ? disc : pulled_into_view(view, now_from_sheet, disc), 0.0);
        if (is_encroached(best, slot, disc))
            consider_off_centre(best, slot, disc);
    }
}

bool site_is_avoided(const site_request *request, vec3 point, const alight_options *limits)
{
    for (int i = 0; i < request->avoided_count; i++)
        if (ground_distance(request->avoided[i], point) < limits->radius_m)
            return true;
    return false;
}

site_offer site_find(const outlook *now, const site_request *request)
{
    const frame_view *view = now->view;
    const sheet *sheets = view->map->sheets;
    contest best = {now, request, {.why = ALIGHT_WHY_NO_GROUND}, -INFINITY};
    if (isnan(view->metres_per_unit))
        return best.offer;
    const vec3 last_centre_key = ground_to_key(now->ground, request->last_centre);
    for (int slot = 0; slot < MAP_SHEETS; slot++)
        if (view_trusts(view, &sheets[slot]) &&
            now->spots->sheets[slot].serial == sheets[slot].serial)
            consider_sheet(&best, slot, last_centre_key);
    return best.offer;
}
