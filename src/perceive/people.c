#include "perceive/people.h"

/* A place is given up after it was looked at in vain for this long, and this often. */
static const double patience_s = 3.0;
enum { PATIENCE_FRAMES = 3 };

static const double same_person_m = 0.75;

/* What a frame adds to the time for which someone was missed. The clock starts again with a new
 * camera. */
static double look_s(const people_book *book, double time_s)
{
    return fmin(fmax(time_s - book->time_s, 0.0), patience_s / PATIENCE_FRAMES);
}

/* Where a ray meets the level of a point. NAN if it points away. */
static vec3 at_level_of(vec3 point, vec3 origin, vec3 ray, vec3 down)
{
    const double along = vec3_dot(vec3_sub(point, origin), down) / vec3_dot(ray, down);
    return vec3_step(origin, ray, along > 0.0 ? along : NAN);
}

/* On the newest relief that was measured there, or else on the newest main plane. */
static vec3 meet_ground(const frame_view *view, vec3 origin, vec3 ray)
{
    const vec3 plane = sheet_plane_key(&view->map->sheets[view->map->newest]);
    const double along = (1.0 - vec3_dot(plane, origin)) / vec3_dot(plane, ray);
    vec3 ground = vec3_step(origin, ray, along > 0.0 ? along : NAN);
    int serial = 0;
    for (const sheet *layer = view->map->sheets; layer < view->map->sheets + MAP_SHEETS; layer++) {
        if (layer->serial <= serial)
            continue;
        const rigid sheet_from_eye =
            rigid_mul(rigid_inverse(layer->key_from_sheet), (rigid){mat3_identity(), origin});
        vec3 point;
        const int cell = sheet_cast(layer, &sheet_from_eye, ray, &point);
        if (cell >= 0 && layer->ground.states[cell] == CELL_MEASURED) {
            ground = rigid_apply(layer->key_from_sheet, point);
            serial = layer->serial;
        }
    }
    return ground;
}

/* The feet are at the side of the box that is nearest to straight down. Someone who lies reaches
 * over all of the box; seen aslant, the box's own size bounds that better. */
static bool place(const frame_view *view, alight_box box, person *out)
{
    const rigid key_from_now = rigid_inverse(view->now_from_key);
    const vec3 origin = key_from_now.translation, down = alignment_down_key(view->world);
    enum { SIDE = 3, POINTS = SIDE * SIDE };
    vec3 rays[POINTS];
    int lowest = 0;
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            const vec2 pixel = {box.x_px - 0.5 + 0.5 * column * box.width_px,
                                box.y_px - 0.5 + 0.5 * row * box.height_px};
            rays[i] = mat3_apply(key_from_now.rotation,
                                 vec3_unit(vec2_ray(lens_ideal(&view->optics, pixel))));
            if (isnan(rays[i].z))
                return false;
            lowest = vec3_dot(rays[i], down) > vec3_dot(rays[lowest], down) ? i : lowest;
        }
    const vec3 feet = meet_ground(view, origin, rays[lowest]);
    double over_box = 0.0;
    for (int i = 0; i < POINTS; i++) {
        const double away = level_distance(at_level_of(feet, origin, rays[i], down), feet, down);
        over_box = fmax(over_box, isnan(away) ? INFINITY : away);
    }
    const double box_size =
        vec3_norm(vec3_sub(rays[0], rays[POINTS - 1])) * vec3_norm(vec3_sub(feet, origin));
    *out = (person){.feet = feet,
                    .seen_from = origin,
                    .reach = fmin(over_box, box_size),
                    .seen_s = view->time_s,
                    .seen_now = true};
    return isfinite(vec3_norm(feet));
}

/* Takes the place of the nearest earlier sighting, if there is one at the same spot. */
static bool enter(people_book *book, const frame_view *view, person found)
{
    const vec3 down = alignment_down_key(view->world);
    double nearest = fmax(same_person_m / view->metres_per_unit, 0.5 * found.reach);
    int index = book->count;
    for (int i = 0; i < book->count; i++) {
        const double away = level_distance(book->people[i].feet, found.feet, down);
        if (!book->people[i].seen_now && away < nearest) {
            nearest = away;
            index = i;
        }
    }
    if (index == MAX_PEOPLE)
        return false;
    book->people[index] = found;
    book->count = max_int(book->count, index + 1);
    return true;
}

/* Returns how many places were lost with the map. */
static int follow_key(people_book *book, const frame_view *view)
{
    const relief_map *map = view->map;
    const int lost = map->sheets[book->slot].serial == book->serial ? 0 : book->count;
    book->count -= lost;
    const rigid new_from_old =
        rigid_mul(map->sheets[book->slot].key_from_sheet, book->sheet_from_key);
    for (person *p = book->people; p < book->people + book->count; p++) {
        p->feet = rigid_apply(new_from_old, p->feet);
        p->seen_from = rigid_apply(new_from_old, p->seen_from);
        p->seen_now = false;
    }
    book->slot = map->newest;
    book->serial = map->sheets[map->newest].serial;
    book->sheet_from_key = rigid_inverse(map->sheets[map->newest].key_from_sheet);
    return lost;
}

/* At the picture's edge, too little of someone may show for a detector. */
static bool in_plain_view(const frame_view *view, const person *p)
{
    const vec3 feet = rigid_apply(view->now_from_key, p->feet);
    const double margin_px =
        fmin(p->reach / feet.z * view->optics.camera.fx_px, 0.25 * view->optics.camera.height_px);
    return lens_sees(&view->optics, feet, margin_px);
}

/* Out of view, a place is kept as long as the relief is. */
static void forget_the_gone(people_book *book, const frame_view *view)
{
    int kept = 0;
    for (int i = 0; i < book->count; i++) {
        person p = book->people[i];
        if (!p.seen_now && in_plain_view(view, &p))
            p.missed_s += look_s(book, view->time_s);
        if (p.missed_s < patience_s && view->time_s - p.seen_s <= view->limits->map_lifetime_s)
            book->people[kept++] = p;
    }
    book->count = kept;
}

void people_note_unplaced(people_book *book, int count, double time_s)
{
    book->unplaced_wait_s = count > 0 ? patience_s : book->unplaced_wait_s - look_s(book, time_s);
    book->time_s = time_s;
}

void people_update(people_book *book, const frame_view *view, const alight_object *seen, int count)
{
    int unplaced = follow_key(book, view);
    for (int i = 0; i < count; i++) {
        person found;
        unplaced += !(place(view, seen[i].box, &found) && enter(book, view, found));
    }
    forget_the_gone(book, view);
    people_note_unplaced(book, unplaced, view->time_s);
}

/* Along the line from the outline's middle, which is exact for a single point. */
static double gap_to_outline(vec3 from, vec3 middle, const vec3 *points, int count, vec3 down)
{
    const vec3 offset = vec3_sub(from, middle);
    const vec3 level = vec3_step(offset, down, -vec3_dot(offset, down));
    const double distance = vec3_norm(level);
    double extent = 0.0;
    for (int i = 0; i < count; i++)
        extent = fmax(extent, vec3_dot(vec3_sub(points[i], middle), level) / distance);
    return distance - extent;
}

double people_gap_m(const frame_view *view, const vec3 *points_key, int count)
{
    const people_book *book = view->people;
    if (book->unplaced_wait_s > 0.0)
        return 0.0;
    const vec3 down = alignment_down_key(view->world);
    vec3 middle = {0, 0, 0};
    for (int i = 0; i < count; i++)
        middle = vec3_step(middle, points_key[i], 1.0 / count);
    double gap = INFINITY;
    for (const person *p = book->people; p < book->people + book->count; p++) {
        /* The relief under them may be wrong, so they also count as standing at this level. */
        const vec3 here = at_level_of(middle, p->seen_from, vec3_sub(p->feet, p->seen_from), down);
        gap = fmin(gap, fmin(gap_to_outline(p->feet, middle, points_key, count, down),
                             gap_to_outline(here, middle, points_key, count, down)) -
                            p->reach);
    }
    /* At the small end of the scale's interval. */
    return gap * view->metres_per_unit * (1.0 - INTERVAL_SIGMAS * view->world->scale_sigma);
}
