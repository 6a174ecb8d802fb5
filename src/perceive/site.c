#include "perceive/site.h"

#include "perceive/people.h"
#include "perceive/verdict.h"

static const double view_margin_px = 4.0;

typedef struct {
    int slot;
    spot disc; /* perhaps a smaller one inside the spot */
    estimate slope_deg;
    double score;
    bool people_in_the_way; /* of any disc that was considered */
} offer;

static bool in_view(const frame_view *view, rigid now_from_sheet, vec3 point)
{
    return lens_sees(&view->optics, rigid_apply(now_from_sheet, point), view_margin_px);
}

/* Any disc inside a clear one is clear. */
static spot moved_within(spot disc, vec3 centre)
{
    centre = vec3_step(centre, disc.plane,
                       (1.0 - vec3_dot(disc.plane, centre)) / vec3_dot(disc.plane, disc.plane));
    disc.radius -= vec3_norm(vec3_sub(centre, disc.centre));
    disc.centre = centre;
    return disc;
}

/* How far its centre can move, and leave room to land. */
static double spare_radius(const frame_view *view, spot disc)
{
    return fmax(disc.radius - 1.05 * view->limits->radius_m / view->metres_per_unit, 0.0);
}

static double gap_to_people_m(const frame_view *view, const sheet *layer, spot disc)
{
    const vec3 centre_key = rigid_apply(layer->key_from_sheet, disc.centre);
    return people_gap_m(view, &centre_key, 1);
}

/* Low down, a wide disc can fill the picture while its centre is outside. */
static spot pulled_into_view(const frame_view *view, rigid now_from_sheet, spot disc)
{
    const vec3 ahead =
        rigid_apply(rigid_inverse(now_from_sheet),
                    plane_point(plane_moved(now_from_sheet, disc.plane), (vec2){0, 0}));
    const vec3 way = vec3_sub(ahead, disc.centre);
    return moved_within(
        disc, vec3_step(disc.centre, way, fmin(spare_radius(view, disc) / vec3_norm(way), 1.0)));
}

/* The disc less what has changed since the key picture. */
static double unchanged_radius(const frame_view *view, const sheet *layer, spot disc)
{
    const vec3 centre = rigid_apply(layer->key_from_sheet, disc.centre),
               down = alignment_down_key(view->world);
    for (int i = 0; i < view->changes->count; i++) {
        const vec3 point = view->changes->points_key[i];
        const double room = level_distance(point, centre, down) - view->changes->reach * point.z;
        disc.radius = room < disc.radius ? room : disc.radius;
    }
    return disc.radius;
}

/* Room counts most, by its logarithm. Ground is preferred to what stands on it, level to sloping,
 * and a recent sheet to an old one. */
static void consider(const frame_view *view, int slot, spot disc, double bonus, offer *best)
{
    const sheet *layer = &view->map->sheets[slot];
    const alight_options *limits = view->limits;
    disc.radius = unchanged_radius(view, layer, disc);
    if (!(disc.radius * view->metres_per_unit >= limits->radius_m))
        return;
    const double gap_m = gap_to_people_m(view, layer, disc);
    const double radius_m = fmin(disc.radius * view->metres_per_unit, gap_m);
    disc.radius = radius_m / view->metres_per_unit;
    if (gap_m < fmax(limits->person_distance_m, limits->radius_m)) {
        best->people_in_the_way = true;
        return;
    }
    const estimate slope_deg = verdict_slope_deg(view, layer, disc.plane, disc.shape_sigma_rad);
    const double worst_slope_deg = slope_deg.value + INTERVAL_SIGMAS * slope_deg.sigma;
    const double score = log(radius_m) - 0.5 * worst_slope_deg / limits->max_slope_deg -
                         fmin(fmax(disc.lift * view->metres_per_unit - 1.0, 0.0), 1.0) -
                         0.1 * (view->map->serial - layer->serial) + bonus;
    if (score > best->score && verdict_against(slope_deg, limits->max_slope_deg) == ALIGHT_SAFE &&
        in_view(view, view_now_from_sheet(view, layer), disc.centre))
        *best = (offer){slot, disc, slope_deg, score, best->people_in_the_way};
}

/* A wide disc with someone in it may have room toward its rim. */
static void consider_off_centre(const frame_view *view, int slot, spot disc, offer *best)
{
    enum { RINGS = 3, BEARINGS = 8 };
    const vec3 u = vec3_perpendicular(vec3_unit(disc.plane));
    const vec3 v = vec3_cross(vec3_unit(disc.plane), u);
    for (int ring = 1; ring <= RINGS; ring++)
        for (int i = 0; i < BEARINGS; i++) {
            const double angle_rad = 2.0 * M_PI * i / BEARINGS;
            const vec3 way = vec3_step(vec3_scale(u, cos(angle_rad)), v, sin(angle_rad));
            const vec3 centre =
                vec3_step(disc.centre, way, spare_radius(view, disc) * ring / RINGS);
            consider(view, slot, moved_within(disc, centre), 0.0, best);
        }
}

static void consider_sheet(const frame_view *view, int slot, const sheet_spots *found,
                           vec3 last_centre_key, offer *best)
{
    const sheet *layer = &view->map->sheets[slot];
    const rigid now_from_sheet = view_now_from_sheet(view, layer);
    const vec3 last_centre = rigid_apply(rigid_inverse(layer->key_from_sheet), last_centre_key);
    for (int i = 0; i < found->count; i++) {
        const spot disc = found->spots[i];
        const bool seen = in_view(view, now_from_sheet, disc.centre);
        consider(view, slot, seen ? disc : pulled_into_view(view, now_from_sheet, disc), 0.0, best);
        if (vec3_norm(vec3_sub(last_centre, disc.centre)) < disc.radius)
            consider(view, slot, moved_within(disc, last_centre), 0.5, best);
        if (gap_to_people_m(view, layer, disc) <
            disc.radius * view->metres_per_unit + view->limits->person_distance_m)
            consider_off_centre(view, slot, disc, best);
    }
}

static alight_site describe(const frame_view *view, const offer *best)
{
    const sheet *layer = &view->map->sheets[best->slot];
    const alignment *world = view->world;
    const rigid now_from_sheet = view_now_from_sheet(view, layer);
    const vec3 centre = best->disc.centre, centre_now = rigid_apply(now_from_sheet, centre);
    const vec2 pixel = lens_pixel(&view->optics, vec3_project(centre_now));
    const vec3 offset_m =
        vec3_scale(mat3_apply(world->ned_from_key, rigid_apply(layer->key_from_sheet, centre)),
                   view->metres_per_unit);
    const double sigma_m =
        sqrt(square(hypot(offset_m.x, offset_m.y)) *
                 (square(world->scale_sigma) + square(fmin(world->yaw_sigma_rad, M_SQRT2))) +
             square(offset_m.z * world->tilt_sigma_rad) +
             square(layer->drift_sigma * view->metres_per_unit));
    /* Without north, the offset has a length and no direction. */
    const double heading_known = world->yaw_sigma_rad < 0.5 ? 1.0 : NAN;
    alight_site site = {.place.x_px = pixel.x,
                        .place.y_px = pixel.y,
                        .radius_m = best->disc.radius * view->metres_per_unit,
                        .slope_deg = best->slope_deg.value,
                        .slope_sigma_deg = best->slope_deg.sigma,
                        .place.north_m = world->position_m[0] + offset_m.x * heading_known,
                        .place.east_m = world->position_m[1] + offset_m.y * heading_known,
                        .place.down_m = world->position_m[2] + offset_m.z};
    site.place.sigma_m = isnan(site.place.north_m) ? NAN : sigma_m;

    const vec3 down = view_down_sheet(view, layer), plane = best->disc.plane;
    const vec3 u = vec3_perpendicular(down), v = vec3_cross(down, u);
    for (int i = 0; i < ALIGHT_OUTLINE_POINTS; i++) {
        const double angle_rad = 2.0 * M_PI * i / ALIGHT_OUTLINE_POINTS;
        const vec3 level = vec3_step(vec3_scale(u, cos(angle_rad)), v, sin(angle_rad));
        const vec3 along = vec3_step(level, down, -vec3_dot(plane, level) / vec3_dot(plane, down));
        const vec2 rim = lens_pixel_clamped(
            &view->optics,
            rigid_apply(now_from_sheet, vec3_step(centre, along, best->disc.radius)));
        site.outline_px[i][0] = rim.x;
        site.outline_px[i][1] = rim.y;
    }
    return site;
}

alight_why site_choose(const frame_view *view, const spot_book *book, site_choice *choice,
                       alight_site *site)
{
    const sheet *sheets = view->map->sheets;
    const bool remembered = choice->serial > 0 && sheets[choice->slot].serial == choice->serial;
    const vec3 last_centre_key =
        remembered ? rigid_apply(sheets[choice->slot].key_from_sheet, choice->centre)
                   : (vec3){NAN, NAN, NAN};
    offer best = {.slot = -1, .score = -INFINITY};
    for (int slot = 0; slot < MAP_SHEETS; slot++)
        if (view_trusts(view, &sheets[slot]) && book->sheets[slot].serial == sheets[slot].serial)
            consider_sheet(view, slot, &book->sheets[slot], last_centre_key, &best);
    if (best.slot < 0)
        return best.people_in_the_way ? ALIGHT_WHY_PERSON : ALIGHT_WHY_NO_GROUND;
    *choice = (site_choice){best.slot, sheets[best.slot].serial, best.disc.centre};
    *site = describe(view, &best);
    return ALIGHT_WHY_NONE;
}
