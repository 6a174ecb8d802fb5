#include "perceive/tracks.h"

#include "perceive/close_look.h"

/* A place is given up after it was looked at in vain for this long for each sighting, up to a
 * limit, and in no fewer frames than these. */
static const double patience_each_s = 0.5, most_patience_s = 3.0;
static const double most_per_frame = 0.34;

static const double weak_evidence = 0.34;
static const double large_px = 3.0 * PERSON_LEAST_PX; /* of the model's input */
static const double confirming_evidence = 3.0, confirming_s = 0.2, confirming_score = 0.45;
static const double unconfirmed_lifetime_s = 5.0; /* out of view, in video */

static const double clutter_watch_s = 3.0; /* for which something must stay faint */

static const double same_place_m = 0.75, same_place_rad = 0.03;
static const double ranging_rad = 0.04, worst_ranging_m = 2.0;
static const double pinned_memory_s = 5.0;
static const double longest_stride_m = 1.0;
static const double widest_pad_m = 20.0, head_m = 0.2;
static const double aloft_heights = 20.0; /* how far off something above the horizon is put */

static double depth_of(const ground_frame *ground, vec3 point)
{
    return rigid_apply(ground->now_from_ground, point).z;
}

/* The feet are at the side of the box that is nearest to straight down. Someone who lies reaches
 * over all of the box; seen aslant, the box's own size bounds that better. */
static void place_person(const ground_frame *ground, alight_box box, track *out)
{
    enum { SIDE = 3, POINTS = SIDE * SIDE };
    const vec3 eye = ground_eye(ground);
    vec3 rays[POINTS];
    int lowest = 0;
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            rays[i] = ground_ray(ground, box_point(box, 0.5 * column, 0.5 * row));
            lowest = rays[i].z > rays[lowest].z || isnan(rays[i].z) ? i : lowest;
        }
    out->point = ground_meet(ground, rays[lowest]);
    const vec3 middle = ground_at_level_of(out->point, eye, rays[POINTS / 2]);
    double over_box = 0.0, around_middle = 0.0;
    for (int i = 0; i < POINTS; i++) {
        const vec3 at = ground_at_level_of(out->point, eye, rays[i]);
        over_box = fmax(over_box, isnan(at.x) ? INFINITY : ground_distance(at, out->point));
        around_middle = fmax(around_middle, ground_distance(at, middle));
    }
    out->radius_m = fmin(over_box, vec3_norm(vec3_sub(rays[0], rays[POINTS - 1])) *
                                       vec3_norm(vec3_sub(out->point, eye)));
    if (isfinite(over_box) && around_middle < out->radius_m) {
        out->to_middle = vec3_scale(vec3_sub(middle, out->point), 1.0 / out->radius_m);
        out->to_spare = 1.0 - around_middle / out->radius_m;
    }
}

static void place_marker(const ground_frame *ground, const sighting *found, track *out)
{
    const vec3 eye = ground_eye(ground), ray = ground_ray(ground, found->centre_px);
    const alight_box box = found->object.box;
    out->point = ground_meet(ground, ray);
    out->aloft = isnan(out->point.z) && found->kind == THING_FLAG;
    if (out->aloft)
        out->point = vec3_step(eye, ray, aloft_heights * (ground->below.z - eye.z));
    out->radius_m = 0.5 * fmax(box.width_px, box.height_px) / ground->optics.camera.fx_px *
                    depth_of(ground, out->point);
}

static bool place(const ground_frame *ground, const sighting *found, track *out)
{
    *out = (track){.seen_from = ground_eye(ground),
                   .scale_share = ground->scale_share,
                   .first_s = ground->time_s,
                   .seen_s = ground->time_s,
                   .rest_s = ground->time_s,
                   .pinned_s = -INFINITY,
                   .evidence = found->weak ? weak_evidence : 1.0,
                   .score = found->object.score,
                   .shown = found,
                   .faint = found->kind == THING_PERSON && found->zoom > 0.0 && ground->video &&
                            found->object.score < PERSON_FAIR_SCORE,
                   .absent_from = {NAN, NAN, NAN},
                   .relief.slope_deg = {NAN, NAN}};
    if (found->kind == THING_PERSON)
        place_person(ground, found->object.box, out);
    else
        place_marker(ground, found, out);
    const alight_box box = found->object.box;
    const bool large =
        found->kind == THING_PERSON && fmax(box.width_px, box.height_px) * found->zoom >= large_px;
    out->large = large && !found->weak;
    out->stepping_in = large && found->weak && sighting_is_cut(found, &ground->optics.camera);
    out->rest = out->point;
    out->lift_m = ground_lift(ground, out->point);
    out->sharpness = found->zoom / depth_of(ground, out->point);
    return isfinite(out->lift_m + out->radius_m);
}

/* Across the line of sight, which an error in the height does not change. */
static double aside_m(vec3 point, vec3 eye, vec3 sight)
{
    return vec3_norm(vec3_cross(vec3_unit(vec3_sub(point, eye)), sight));
}

static track *find_earlier(track_book *book, const ground_frame *ground, thing_kind kind,
                           const track *found)
{
    const vec3 eye = ground_eye(ground), sight = vec3_sub(found->point, eye);
    const double range_m = vec3_norm(sight);
    track *nearest = NULL;
    double least = 1.0;
    for (track *t = book->tracks; t < book->tracks + book->count; t++) {
        if (t->shown || vec3_dot(vec3_sub(t->point, eye), sight) <= 0.0)
            continue;
        const double walked_m = fmin(WALKING_MPS * (found->seen_s - t->seen_s), longest_stride_m);
        const double near_m = kind == THING_PERSON ? fmax(same_place_m, found->radius_m) + walked_m
                                                   : fmax(fmax(found->radius_m, t->radius_m),
                                                          same_place_rad * range_m);
        const double apart = aside_m(t->point, eye, sight) / (near_m + t->slack_m);
        if (apart < least) {
            least = apart;
            nearest = t;
        }
    }
    return nearest;
}

/* Far off and from low down, a pixel at the feet is a long way along the line of sight. So they
 * rest at the nearest place that they were seen in, and one who comes nearer does not rest. */
static bool is_at_rest(const track *t, vec3 point, const ground_frame *ground)
{
    const vec3 sight = vec3_sub(point, ground_eye(ground)), moved = vec3_sub(point, t->rest);
    const double away_m = hypot(sight.x, sight.y), allowed_m = same_place_m + t->slack_m;
    const double ranging_m = fmin(ranging_rad * square(away_m) / fabs(sight.z), worst_ranging_m);
    const double across_m = fabs(moved.x * sight.y - moved.y * sight.x) / away_m;
    const double moved_m = ground_distance(point, t->rest);
    const bool recedes = moved.x * sight.x + moved.y * sight.y > 0.0;
    return moved_m < allowed_m || (recedes && across_m < allowed_m && moved_m < ranging_m);
}

/* A track that is far too large catches other things, and must not lend them its proof. */
static bool is_same_pad(const track *t, const track *found)
{
    const vec3 sight = vec3_sub(found->point, found->seen_from);
    return aside_m(t->point, found->seen_from, sight) <
           fmax(2.0 * found->radius_m, same_place_rad * vec3_norm(sight)) + t->slack_m;
}

static void renew(track *t, track found, const ground_frame *ground, bool only_in_part)
{
    found.id = t->id;
    const bool rests = is_at_rest(t, found.point, ground);
    found.watched_s = rests ? t->watched_s : 0.0;
    if (t->faint && (t->missed >= 1.0 || (!found.faint && !track_counts(t)))) {
        *t = found; /* what it was before says nothing of who is there now */
        return;
    }
    found.first_s = t->first_s;
    found.relief = t->relief;
    /* The middle of what shows of a pad is not its centre. */
    const bool stays = only_in_part && found.seen_s - t->pinned_s < pinned_memory_s;
    const bool same_pad = stays || is_same_pad(t, &found);
    found.proof = same_pad || t->proof.refuted ? t->proof : (pad_proof){0};
    found.large |= t->large;
    found.stepping_in |= t->stepping_in;
    found.faint &= t->faint;
    found.evidence += t->evidence;
    found.score += (t->score - found.score) * (1.0 - fmax(1.0 / ceil(found.evidence), 0.1));
    found.pinned_s = t->pinned_s;
    if (only_in_part && same_pad)
        found.radius_m = fmax(found.radius_m, t->radius_m);
    if (stays) {
        found.point = t->point;
        found.lift_m = t->lift_m;
    }
    if (rests) {
        found.rest = t->rest;
        found.rest_s = t->rest_s;
    }
    /* Photos are further apart, and so less likely to share a mistake. */
    found.confirmed = t->confirmed || (found.evidence >= confirming_evidence - !ground->video &&
                                       found.seen_s - found.first_s >= confirming_s &&
                                       found.score >= confirming_score);
    *t = found;
}

/* A field is too large for a pad, and the letter on a pad that was just entered is not another. */
static bool is_no_pad(const track_book *book, const ground_frame *ground, const track *found)
{
    for (const track *t = book->tracks; t < book->tracks + book->count; t++)
        if (t->shown &&
            ground_distance(t->point, found->point) < fmax(t->radius_m, found->radius_m))
            return true;
    return ground->metric && found->radius_m > widest_pad_m / 2 * ground_stretch(ground);
}

/* Smaller than a head, even on the ground and with the scale's doubt. One that the picture's edge
 * cuts may be a foot. */
static bool is_no_person(const ground_frame *ground, const sighting *seen, const track *found)
{
    const alight_camera *camera = &ground->optics.camera;
    const alight_box box = seen->object.box;
    const double span_m = fmax(box.width_px, box.height_px) / camera->fx_px *
                          vec3_norm(vec3_sub(found->point, found->seen_from));
    return ground->measured && span_m * ground_stretch(ground) < head_m &&
           !sighting_is_cut(seen, camera);
}

/* From the survey's height a small pad looks like a head, in a box of about its own size. Someone
 * who hides it grows too large to pass, well before the vehicle is near. */
static bool is_held_pad(const track *pad, const ground_frame *ground, const sighting *seen)
{
    if (!pad || !pad->confirmed || ground->afresh || !(seen->zoom > 0.0))
        return false;
    const vec3 now = rigid_apply(ground->now_from_ground, pad->point);
    const double radius_px = pad->radius_m / now.z * ground->optics.camera.fx_px;
    const double span_px = fmax(seen->object.box.width_px, seen->object.box.height_px);
    return span_px * seen->zoom < large_px && span_px > radius_px &&
           seen->object.score < PERSON_FAIR_SCORE && span_px < 3.4 * radius_px + 4.0 &&
           vec2_distance(seen->centre_px, lens_pixel_clamped(&ground->optics, now)) <
               radius_px + 4.0;
}

static bool enter(track_book *book, const ground_frame *ground, const sighting *seen,
                  const track_rules *rules)
{
    track found;
    if (rules->blind || !place(ground, seen, &found))
        return false;
    if ((rules->kind == THING_PAD && is_no_pad(book, ground, &found)) ||
        (rules->kind == THING_PERSON &&
         (is_no_person(ground, seen, &found) || is_held_pad(rules->held_pad, ground, seen))))
        return true;
    track *earlier = find_earlier(book, ground, rules->kind, &found);
    if (earlier) {
        renew(earlier, found, ground,
              rules->kind == THING_PAD && sighting_is_cut(seen, &ground->optics.camera));
    } else if (book->count < MAX_TRACKS) {
        found.id = ++*rules->last_id;
        book->tracks[book->count++] = found;
    } else {
        return false;
    }
    return true;
}

/* What was placed by a guessed height moves along its ray once the height is better known. */
static void carry(track *t, const ground_frame *ground)
{
    t->slack_m = fmax(t->slack_m, ground->slack_m);
    if (t->aloft)
        return;
    const vec3 sight = vec3_sub(t->point, t->seen_from);
    const vec3 better = ground_on_plane(ground, t->seen_from, sight);
    if (ground_knows_better(ground, t->scale_share) && !isnan(better.z)) {
        t->radius_m *= vec3_norm(vec3_sub(better, t->seen_from)) / vec3_norm(sight);
        t->point = t->rest = better;
        t->lift_m = 0.0;
        t->scale_share = ground->scale_share;
    }
    /* Over a long descent, a small error of scale would leave it in the air. */
    t->point.z += ground_lift(ground, t->point) - t->lift_m;
}

typedef enum { LOOK_NONE, LOOK_AS_BEFORE, LOOK_SEARCHING } look_grade;

/* At the edge of a look too little may show for a detector, and a coarser look may miss what a
 * closer one found. */
static look_grade grade_look(const track *t, thing_kind kind, const ground_frame *ground,
                             const sightings *seen)
{
    const alight_camera *camera = &ground->optics.camera;
    const vec3 now = rigid_apply(ground->now_from_ground, t->point);
    /* Low down, someone whose feet are in the picture may lean out of it. */
    const double waist_m =
        kind == THING_PERSON && ground->metric ? fmin(PERSON_WAIST_M, 0.3 * now.z) : 0.0;
    const vec3 waist =
        rigid_apply(ground->now_from_ground, vec3_step(t->point, (vec3){0, 0, -1}, waist_m));
    if (!lens_sees(&ground->optics, now, 0.0) || !lens_sees(&ground->optics, waist, 0.0))
        return LOOK_NONE;
    const vec2 pixel = lens_pixel(&ground->optics, vec3_project(now));
    const double px_per_m = camera->fx_px / now.z;
    const double margin_px =
        fmin(t->radius_m * px_per_m, kind == THING_PERSON ? 0.25 * camera->height_px : INFINITY);
    look_grade grade = LOOK_NONE;
    for (const search_pass *pass = seen->passes; pass < seen->passes + seen->pass_count; pass++) {
        if (box_cut_sides((alight_box){pixel.x, pixel.y, 0, 0}, pass->region, margin_px))
            continue;
        const double span_m = kind == THING_PERSON ? PERSON_SPAN_M : t->radius_m;
        if (ground->metric && span_m * px_per_m >= pass->least_person_px)
            return LOOK_SEARCHING;
        grade = pass->zoom / now.z >= 0.7 * t->sharpness ? LOOK_AS_BEFORE : grade;
    }
    return grade;
}

static double patience_s(double evidence)
{
    return fmin(patience_each_s * fmax(evidence, 1.0), most_patience_s);
}

static double missed_in(const ground_frame *ground, double patience)
{
    return fmin(ground->step_s / patience, most_per_frame);
}

bool track_counts(const track *t)
{
    return (t->evidence >= 1.0 || t->stepping_in) &&
           !(t->faint && (t->missed >= 1.0 || (t->watched_s >= clutter_watch_s && !t->large)));
}

/* Something faint is kept though it is gone, so that it is known when it flickers again. */
static void forget_the_gone(track_book *book, const ground_frame *ground, const sightings *seen,
                            const track_rules *rules)
{
    int kept = 0;
    for (int i = 0; i < book->count; i++) {
        track *t = &book->tracks[i];
        const bool doubtful =
            ground->video && !t->large &&
            (t->evidence < confirming_evidence || t->seen_s - t->first_s < 0.9 * confirming_s);
        t->sight = rigid_apply(ground->now_from_ground, t->point);
        const look_grade look = rules->blind ? LOOK_NONE : grade_look(t, rules->kind, ground, seen);
        if (!t->shown && !rules->blind && (t->evidence < 1.0 || look != LOOK_NONE))
            t->missed += missed_in(ground, patience_s(t->evidence));
        if (look == LOOK_SEARCHING && ground->measured && ground->video)
            t->watched_s += ground->step_s;
        const double unseen_s = ground->time_s - t->seen_s;
        if (unseen_s > fmin(rules->lifetime_s, doubtful ? unconfirmed_lifetime_s : INFINITY))
            t->missed = 1.0;
        const bool known = t->faint && unseen_s < rules->lifetime_s && kept < MAX_TRACKS / 4;
        if (t->missed < 1.0 || known || t->id == rules->kept_id)
            book->tracks[kept++] = *t;
    }
    book->count = kept;
}

static void wait_for_unplaced(track_book *book, double patience)
{
    book->unplaced_patience_s =
        fmax(patience, book->unplaced > 0.0 ? book->unplaced_patience_s : 0.0);
    book->unplaced = 1.0;
}

/* The ground's frame has started afresh, as when the first height comes. From one video frame to
 * the next, a pad or a flag is still about where the picture had it. False if that is not on the
 * ground. */
static bool keep_in_sight(track *t, const ground_frame *ground)
{
    const vec3 ray = mat3_apply(ground->ground_from_now.rotation, t->sight);
    t->seen_from = ground_eye(ground);
    t->point = t->rest =
        t->aloft ? vec3_add(t->seen_from, ray) : ground_on_plane(ground, t->seen_from, ray);
    const double range_m = vec3_norm(vec3_sub(t->point, t->seen_from));
    t->radius_m *= range_m / vec3_norm(ray);
    t->sharpness *= vec3_norm(ray) / range_m;
    t->slack_m = 0.1 * range_m;
    t->scale_share = ground->scale_share;
    t->lift_m = 0.0;
    return !isnan(range_m);
}

void tracks_update(track_book *book, const ground_frame *ground, const sightings *seen,
                   const track_rules *rules)
{
    int kept = 0;
    for (track *t = book->tracks; t < book->tracks + book->count; t++) {
        t->shown = NULL;
        t->pattern = (pad_pattern){0};
        if (!ground->afresh)
            carry(t, ground);
        if (!ground->afresh ||
            (rules->kind != THING_PERSON && ground->video && keep_in_sight(t, ground)))
            book->tracks[kept++] = *t;
        else if (track_counts(t))
            wait_for_unplaced(book, patience_s(t->evidence));
    }
    book->count = kept;
    if (book->unplaced > 0.0 && !rules->blind)
        book->unplaced -= missed_in(ground, book->unplaced_patience_s);
    for (const sighting *s = seen->things; s < seen->things + seen->thing_count; s++)
        if (s->kind == rules->kind && !enter(book, ground, s, rules) && !s->weak)
            wait_for_unplaced(book, most_patience_s);
    forget_the_gone(book, ground, seen, rules);
}

void track_pin(track *pad, const ground_frame *ground, vec3 point, double radius_m)
{
    pad->point = point;
    pad->seen_from = ground_eye(ground);
    pad->sight = rigid_apply(ground->now_from_ground, point);
    pad->radius_m = radius_m;
    pad->lift_m = ground_lift(ground, point);
    pad->scale_share = ground->scale_share;
    pad->slack_m = 0.0;
    pad->pinned_s = ground->time_s;
    if (pad->proof.proven) {
        pad->seen_s = ground->time_s;
        pad->missed = 0.0;
    }
}

int tracks_index(const track_book *book, int id)
{
    for (int i = 0; i < book->count; i++)
        if (book->tracks[i].id == id)
            return i;
    return -1;
}

alight_track track_describe(const track *t, const ground_frame *ground, double radius_m)
{
    const double drift_m =
        t->seen_s == ground->time_s
            ? 0.0
            : hypot(t->slack_m, t->scale_share * ground_distance(t->point, t->seen_from));
    return (alight_track){.id = t->id,
                          .place = ground_place(ground, t->point, t->aloft ? NAN : drift_m),
                          .radius_m = ground->metric && !t->aloft ? radius_m : NAN,
                          .unseen_s = ground->time_s - t->seen_s,
                          .confirmed = t->confirmed,
                          .proven = t->proof.proven};
}
