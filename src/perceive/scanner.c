#include "base/status.h"
#include "base/worker.h"
#include "geometry/attitude.h"
#include "motion/odometry.h"
#include "perceive/checks.h"
#include "perceive/choice.h"
#include "perceive/flags.h"
#include "perceive/height.h"
#include "perceive/lookout.h"
#include "perceive/mask.h"
#include "perceive/pad_lock.h"
#include "perceive/pad_proof.h"
#include "perceive/pad_size.h"
#include "perceive/pads.h"
#include "perceive/path.h"
#include "perceive/people.h"

#include <stdlib.h>
#include <string.h>

static const double worst_focal_sigma = 0.15;

enum { TRACKED_KINDS = THING_FLAG + 1 };

/* Sized for the largest picture, so that a frame allocates nothing; what a small one leaves
 * untouched is never resident. */
struct alight_scanner {
    alight_options options;
    alight_camera measured_camera;
    double last_time_s;
    int resets;
    worker *helper; /* or NULL */
    lookout eyes;
    look_wish wish;
    outlook now;
    frame_view view;
    ground_frame ground;
    int last_id, site_id;
    site_choice choice;
    surface_list list;
    alight_object objects[ALIGHT_MAX_OBJECTS];
    alight_track told[TRACKED_KINDS][MAX_TRACKS];
    track_book tracks[TRACKED_KINDS];
    pad_lock lock;
    bool unmatched; /* motion could not place this frame */
    flag_book flags;
    sightings seen;
    hazard_map hazards;
    search_log search;
    spot_book book;
    odometry motion;
};

alight_options alight_options_defaults(void)
{
    return (alight_options){.max_slope_deg = 10.0,
                            .radius_m = 1.5,
                            .max_roughness_m = 0.05,
                            .max_obstacle_m = 0.15,
                            .map_lifetime_s = 60.0,
                            .person_distance_m = 5.0,
                            .search_lifetime_s = 30.0,
                            .pad_size_m = NAN,
                            .builtin_model = true,
                            .threads = 1};
}

alight_status alight_scanner_create(const alight_options *options, alight_scanner **out,
                                    alight_error *error)
{
    if (out)
        *out = NULL;
    if (!options || !out)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "options or out is NULL; start from alight_options_defaults()");
    alight_status status = check_options(options, error);
    if (status != ALIGHT_OK)
        return status;
    alight_scanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner)
        return alight_fail(error, ALIGHT_NO_MEMORY, "no memory for a scanner; it needs %zu MB",
                           (sizeof *scanner >> 20) + 1);
    scanner->options = *options;
    scanner->last_time_s = NAN;
    scanner->wish = (look_wish){.height_m = NAN, .site_px = {NAN, NAN}};
    status = lookout_open(&scanner->eyes, options, error);
    if (status != ALIGHT_OK) {
        alight_scanner_destroy(scanner);
        return status;
    }
    if (options->threads > 1 && (scanner->eyes.main || scanner->eyes.detector_count > 0))
        scanner->helper = worker_create();
    *out = scanner;
    return ALIGHT_OK;
}

void alight_scanner_destroy(alight_scanner *scanner)
{
    if (!scanner)
        return;
    worker_destroy(scanner->helper);
    lookout_close(&scanner->eyes);
    free(scanner);
}

static bool same_camera(const alight_camera *a, const alight_camera *b)
{
    bool same = a->width_px == b->width_px && a->height_px == b->height_px &&
                a->fx_px == b->fx_px && a->fy_px == b->fy_px && a->cx_px == b->cx_px &&
                a->cy_px == b->cy_px && a->lens_model == b->lens_model &&
                a->calibrated == b->calibrated;
    for (int i = 0; i < 8; i++)
        same = same && a->distortion[i] == b->distortion[i];
    return same;
}

static alight_why why_no_ground(const alight_scanner *scanner)
{
    const frame_view *view = &scanner->view;
    if (isnan(view->metres_per_unit))
        return ALIGHT_WHY_SCALE;
    if (!view_trusts(view, &view->map->sheets[view->map->newest]))
        return ALIGHT_WHY_NO_PARALLAX;
    const bool untilted =
        scanner->list.count > 0 && scanner->list.surfaces[0].why == ALIGHT_WHY_GRAVITY;
    return untilted ? ALIGHT_WHY_GRAVITY : ALIGHT_WHY_NO_GROUND;
}

static void set_outlook(alight_scanner *scanner, const alight_camera *camera, bool has_view)
{
    const odometry *motion = &scanner->motion;
    const bool scaled = motion->tie.world.scale_sigma < WORST_RELATIVE_SIGMA;
    scanner->view =
        (frame_view){.limits = &scanner->options,
                     .map = &motion->map,
                     .changes = &motion->changes,
                     .world = &motion->tie.world,
                     .now_from_key = rigid_inverse(motion->key_from_now),
                     .optics = {*camera, motion->optics.bend},
                     .metres_per_unit = scaled ? motion->tie.world.metres_per_unit : NAN,
                     .time_s = motion->time_s};
    scanner->now = (outlook){.limits = &scanner->options,
                             .seen = &scanner->seen,
                             .ground = &scanner->ground,
                             .view = has_view ? &scanner->view : NULL,
                             .spots = &scanner->book,
                             .people = &scanner->tracks[THING_PERSON],
                             .pads = &scanner->tracks[THING_PAD],
                             .hazards = &scanner->hazards,
                             .search = &scanner->search,
                             .knows_water = lookout_rules_out_water(scanner->eyes.main)};
}

/* *slot is the sheet that motion's height rests on, or -1. */
static fused_height find_height(const alight_scanner *scanner, const alight_frame *frame,
                                const pad_look *look, estimate pad_m, int *slot)
{
    const estimate none = {NAN, NAN}, locked_m = pad_lock_height_m(&scanner->lock, look, false);
    /* A plain pad that fills the picture leaves motion nothing to measure by. */
    const bool by_lock = (scanner->choice.held || (!scanner->now.view && scanner->lock.fills)) &&
                         locked_m.sigma < WORST_RELATIVE_SIGMA * locked_m.value;
    const height_sources sources = {
        .motion_m = scanner->now.view ? height_measure_m(scanner->now.view, slot) : none,
        .pad_m = pad_m,
        .given_m =
            frame->height_m > 0.0 ? (estimate){frame->height_m, frame->height_sigma_m} : none,
        .still_m = {scanner->seen.height_m.value, scanner->seen.height_m.sigma},
        .carried_m = by_lock ? locked_m : none};
    return fusion_height(&sources, lens_focal_sigma(look->view.optics));
}

static void tell_height(const alight_scanner *scanner, fused_height height, alight_why why_no_view,
                        alight_result *result)
{
    const ground_frame *ground = &scanner->ground;
    const frame_view *view = scanner->now.view;
    if (scanner->choice.held && ground->measured && why_no_view != ALIGHT_WHY_FROZEN &&
        (height.from == ALIGHT_FROM_NOTHING || height.from == ALIGHT_FROM_STILL) &&
        ground_distance(ground_eye(ground), scanner->choice.point) < scanner->options.radius_m) {
        const double height_m = scanner->choice.point.z - ground_eye(ground).z;
        if (height_m > 0.0)
            height = (fused_height){{height_m, hypot(hypot(ground->floor_sigma_m,
                                                           0.5 * scanner->options.max_obstacle_m),
                                                     ground->scale_share * height_m)},
                                    ALIGHT_FROM_CARRIED,
                                    0.0};
    }
    result->height_m = height.height_m.value;
    result->height_sigma_m = height.height_m.sigma;
    result->height_from = height.from;
    if (height.from == ALIGHT_FROM_NOTHING)
        result->why_no_height = !view                          ? why_no_view
                                : isnan(view->metres_per_unit) ? ALIGHT_WHY_SCALE
                                                               : ALIGHT_WHY_NOT_BELOW;
}

/* Puts what the frame shows on the ground. A frozen one shows nothing of the present. Video in
 * which neither motion, the lock nor the models make anything out may be dark or blurred, and rules
 * nobody out. */
static void remember(alight_scanner *scanner, const pad_look *look, alight_why why_no_view,
                     estimate box_height_m)
{
    const alight_options *limits = &scanner->options;
    const ground_frame *ground = &scanner->ground;
    const bool frozen = why_no_view == ALIGHT_WHY_FROZEN;
    const bool murky = frozen || (scanner->unmatched && !scanner->lock.locked && ground->video &&
                                  scanner->seen.thing_count == 0);
    /* Nobody may be forgotten while the search that found them still counts. */
    const double person_s = fmax(limits->map_lifetime_s, 2.0 * limits->search_lifetime_s);
    track_book *pads = &scanner->tracks[THING_PAD];
    const int held_id = scanner->choice.held ? scanner->choice.id : 0;
    for (int kind = 0; kind < TRACKED_KINDS; kind++) {
        const int held = tracks_index(pads, held_id);
        const bool person = kind == THING_PERSON;
        const track_rules rules = {
            (thing_kind)kind,  person ? person_s : limits->map_lifetime_s, held_id,
            &scanner->last_id, held < 0 ? NULL : &pads->tracks[held],      person ? murky : frozen};
        tracks_update(&scanner->tracks[kind], ground, &scanner->seen, &rules);
    }
    const int chosen = tracks_index(pads, scanner->choice.id);
    pad_proof_update(pads, &look->view, ground);
    if (chosen >= 0)
        pad_lock_place(&scanner->lock, look, ground, &pads->tracks[chosen], box_height_m);
    flags_update(&scanner->flags, &scanner->tracks[THING_FLAG], ground, look->pose);
    hazards_update(&scanner->hazards, ground, frozen ? NULL : &scanner->seen.hazards, murky,
                   limits->radius_m);
    search_update(&scanner->search, ground, murky ? NULL : &scanner->seen, limits);
    const vec3 site_key = choice_follow(&scanner->choice, ground);
    people_rule_out(&scanner->tracks[THING_PERSON], ground, &scanner->search, scanner->choice.point,
                    limits);
    if (scanner->now.view && !limits->pads_only)
        spots_update(scanner->now.view, &scanner->book, site_key,
                     scanner->choice.held && !scanner->choice.was_fine);
    pads_measure(pads, &scanner->tracks[THING_PERSON], ground, scanner->motion.map.serial, limits);
}

static int tell_tracks(alight_scanner *scanner, thing_kind kind)
{
    const track_book *book = &scanner->tracks[kind];
    const ground_frame *ground = &scanner->ground;
    int count = 0;
    for (const track *t = book->tracks; t < book->tracks + book->count; t++) {
        if (kind == THING_PERSON && !track_counts(t)) /* the choice takes pads by their index */
            continue;
        alight_track *told = &scanner->told[kind][count++];
        *told = track_describe(t, ground,
                               kind == THING_PERSON ? people_zone_m(t, ground) : t->radius_m);
        told->veto = kind == THING_PAD ? pads_veto(t, &scanner->now) : ALIGHT_WHY_NONE;
        if (kind == THING_FLAG)
            flags_describe(&scanner->flags, &ground->optics, &ground->last_pose, told);
    }
    return count;
}

static void list_things(alight_scanner *scanner, alight_result *result)
{
    surfaces_list(&scanner->now, &scanner->list);
    result->surfaces = scanner->list.surfaces;
    result->surface_count = scanner->list.count;
    result->objects = scanner->objects;
    result->object_count = sightings_objects(&scanner->seen, scanner->objects);
    result->people = scanner->told[THING_PERSON];
    result->person_count = tell_tracks(scanner, THING_PERSON);
    result->pads = scanner->told[THING_PAD];
    result->pad_count = tell_tracks(scanner, THING_PAD);
    result->flags = scanner->told[THING_FLAG];
    result->flag_count = tell_tracks(scanner, THING_FLAG);
}

/* The last site is searched even while it is vetoed: that is how a false alarm is found out. */
static void wish_next_look(alight_scanner *scanner)
{
    const ground_frame *ground = &scanner->ground;
    const double stretch = ground_stretch(ground), lean_m = 0.8;
    const vec3 site = rigid_apply(ground->now_from_ground, scanner->choice.point);
    const bool at_hand = ground->metric && lens_sees(&ground->optics, site, 0.0);
    scanner->wish = (look_wish){
        .turn = scanner->wish.turn + 1,
        .height_m = ground->measured ? (ground->below.z - ground_eye(ground).z) * stretch : NAN,
        .site_px = at_hand ? lens_pixel(&ground->optics, vec3_project(site)) : (vec2){NAN, NAN},
        .site_depth_m = site.z * stretch,
        .reach_m = (people_least_gap_m(&scanner->options) * stretch + lean_m) * stretch};
}

/* Takes a frame in. Returns the sheet that motion's height rests on, or -1. */
static int take_in(alight_scanner *scanner, const alight_frame *frame, alight_why why_no_view,
                   alight_result *result)
{
    const frame_view *view = scanner->now.view;
    const lens *optics = &scanner->view.optics;
    const site_choice *choice = &scanner->choice;
    const bool live = why_no_view != ALIGHT_WHY_FROZEN;
    const pad_look look = {{frame->colour.pixels ? &frame->colour : &frame->image, optics,
                            attitude_ned_from_camera(&frame->pose)},
                           &frame->pose,
                           &scanner->seen,
                           scanner->motion.time_s};
    pad_lock_follow(&scanner->lock, &look, live && choice->on_pad ? choice->id : 0);
    const estimate box_m = pad_size_height_m(&scanner->seen, look.view.picture, optics,
                                             ground_gravity(view, &frame->pose),
                                             live ? scanner->options.pad_size_m : NAN);
    const estimate locked_m = pad_lock_height_m(&scanner->lock, &look, true);
    const estimate pad_m = isnan(locked_m.value) ? box_m : locked_m;
    if (pad_m.sigma < WORST_RELATIVE_SIGMA * pad_m.value) {
        result->pad_height_m = pad_m.value;
        result->pad_height_sigma_m = pad_m.sigma;
    }
    int slot = -1;
    const fused_height height = live ? find_height(scanner, frame, &look, pad_m, &slot)
                                     : (fused_height){.height_m = {NAN, NAN}};
    ground_advance(&scanner->ground,
                   &(ground_step){view, why_no_view, &frame->pose, *optics, height, look.time_s,
                                  scanner->wish.video, choice->held});
    remember(scanner, &look, why_no_view, box_m);
    tell_height(scanner, height, why_no_view, result);
    result->search_range_m = search_range_m(&scanner->ground, &scanner->seen);
    return slot;
}

static void judge(alight_scanner *scanner, const alight_frame *frame, alight_why why_no_view,
                  alight_result *result)
{
    set_outlook(scanner, &frame->camera, why_no_view == ALIGHT_WHY_NONE);
    const frame_view *view = scanner->now.view;
    const int height_slot = take_in(scanner, frame, why_no_view, result);
    list_things(scanner, result);

    site_choice *choice = &scanner->choice;
    result->why_no_site = why_no_view;
    if (why_no_view != ALIGHT_WHY_FROZEN && why_no_view != ALIGHT_WHY_LENS)
        result->why_no_site = choice_make(choice, &scanner->now, result->pads,
                                          view ? why_no_ground(scanner) : why_no_view,
                                          &scanner->last_id, &result->site);
    result->has_site = result->why_no_site == ALIGHT_WHY_NONE;
    if (result->has_site && view && !scanner->options.pads_only)
        surfaces_admit_site(view, &result->site, &scanner->list);
    scanner->site_id = result->has_site ? result->site.id : 0;
    relief_map *map = &scanner->motion.map;
    for (int slot = 0; view && slot < MAP_SHEETS; slot++) {
        const bool in_use = (result->has_site || choice->held) && choice->serial > 0;
        map->held[slot] = slot == height_slot || (in_use && slot == choice->slot);
        map->sheets[slot].contradicted = false;
    }
    if (result->has_site && choice->held && !choice->on_pad)
        spots_pin(&scanner->book, choice->slot, choice->disc);
    wish_next_look(scanner);
}

typedef struct {
    alight_scanner *scanner;
    const alight_frame *frame;
    alight_error *error;
    alight_status status;
} look_job;

static void look(void *argument)
{
    look_job *job = argument;
    alight_scanner *scanner = job->scanner;
    job->status =
        lookout_look(&scanner->eyes, job->frame, &scanner->wish, &scanner->seen, job->error);
}

alight_status alight_scanner_scan(alight_scanner *scanner, const alight_frame *frame,
                                  alight_result *result, alight_error *error)
{
    if (result)
        *result = (alight_result){.height_m = NAN,
                                  .height_sigma_m = NAN,
                                  .pad_height_m = NAN,
                                  .pad_height_sigma_m = NAN,
                                  .search_range_m = NAN,
                                  .turn_rad = {NAN, NAN, NAN}};
    if (!scanner || !frame || !result)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "scanner, frame or result is NULL; give all three");
    const alight_status status = check_frame(frame, scanner->last_time_s, error);
    if (status != ALIGHT_OK)
        return status;
    scanner->wish.video = frame->pose.time_s - scanner->last_time_s <= VIDEO_STEP_S;
    scanner->last_time_s = fmax(scanner->last_time_s, frame->pose.time_s);

    const int factor = alight_shrink_factor(frame->image.width_px, frame->image.height_px);
    const alight_camera camera = camera_shrunk(&frame->camera, &frame->image, factor);
    if (!same_camera(&camera, &scanner->measured_camera) || frame->resets != scanner->resets) {
        scanner->resets = frame->resets;
        scanner->measured_camera = camera;
        scanner->ground.started = false;
        odometry_reset(&scanner->motion, &camera, scanner->options.max_obstacle_m * 2.0 / 3.0,
                       0.5 * scanner->options.radius_m);
    }
    look_job job = {scanner, frame, error, ALIGHT_OK};
    worker_start(scanner->helper, look, &job);
    alight_why why =
        odometry_step(&scanner->motion, &frame->image, factor, &frame->pose,
                      (vec3){frame->spin_radps[0], frame->spin_radps[1], frame->spin_radps[2]});
    worker_finish(scanner->helper);
    scanner->unmatched = why == ALIGHT_WHY_NO_MATCH;
    if (why == ALIGHT_WHY_NONE && lens_focal_sigma(&scanner->motion.optics) > worst_focal_sigma)
        why = ALIGHT_WHY_LENS;
    if (why != ALIGHT_WHY_FROZEN && why != ALIGHT_WHY_LENS &&
        pad_lock_blinds(&scanner->lock, &scanner->motion.map))
        why = ALIGHT_WHY_NO_PARALLAX;
    const vec3 turn_rad = scanner->motion.turn_rad;
    memcpy(result->turn_rad, (double[]){turn_rad.x, turn_rad.y, turn_rad.z},
           sizeof result->turn_rad);
    scanner->now.ground = NULL; /* nothing to paint */
    if (job.status == ALIGHT_OK)
        judge(scanner, frame, why, result);
    return job.status;
}

bool alight_scanner_hold_site(alight_scanner *scanner, int id)
{
    const int pad = scanner ? tracks_index(&scanner->tracks[THING_PAD], id) : -1;
    if (pad < 0 && (!scanner || id == 0 || id != scanner->site_id))
        return false;
    if (pad >= 0) {
        choice_aim_at_pad(&scanner->choice, &scanner->tracks[THING_PAD].tracks[pad]);
        scanner->site_id = 0; /* the choice no longer has it */
    }
    scanner->choice.held = true;
    return true;
}

void alight_scanner_release_site(alight_scanner *scanner, bool avoid)
{
    if (scanner)
        choice_release(&scanner->choice, avoid);
}

alight_path alight_scanner_path(const alight_scanner *scanner, double north_m, double east_m,
                                double down_m, double margin_m)
{
    return path_survey(scanner ? &scanner->now : &(outlook){0}, (vec3){north_m, east_m, down_m},
                       margin_m);
}

void alight_scanner_mask(const alight_scanner *scanner, uint8_t *mask, int width_px, int height_px)
{
    if (!mask || width_px <= 0 || height_px <= 0)
        return;
    memset(mask, ALIGHT_MASK_UNMEASURED, (size_t)width_px * height_px);
    if (scanner && scanner->now.ground)
        mask_paint(&scanner->now, &scanner->list, mask, width_px, height_px);
}
